/* Importing a snippet of LLVM's IR, and running what comes out. */
#pragma once
#include "driver/imports.h"
#include "ir/eval.h"
#include "ir/verify.h"
#include "support/words.h"
#include "tests/unit/test.h"

#include <stdio.h>

#define AARCH64 "target triple = \"aarch64-unknown-linux-gnu\"\n"
#define ARM "target triple = \"armv7a-unknown-linux-gnueabihf\"\n"

/* The state of each test. */
typedef struct {
    arena *mem;
    codegen_options options;
    module *module; /* the last one parsed */
    const session *session;
    const char *why_not;
} fixture;

static inline int set_up(void **state) {
    arena *mem = arena_new();
    fixture *test = *state = ARENA_NEW(mem, fixture);
    *test = (fixture){.mem = mem, .options = {.level = 2, .relocation_model = "pic"}};
    /* These passes would simplify the snippets before the importer saw them. */
    words_add(mem, &test->options.extra_flags, "-aarch64-enable-atomic-cfg-tidy=0", "-disable-cgp", "-disable-lsr",
              NULL);
    words_add(mem, &test->options.extra_flags, "-aarch64-min-jump-table-entries=4", NULL);
    return 0;
}

static inline int tear_down(void **state) {
    fixture *test = *state;
    if (test->module)
        module_free(test->module);
    arena_free(test->mem);
    return 0;
}

/* Declares a test whose body has `test`, its fixture. */
#define IMPORT_TEST(name)                                                                                              \
    static void name##_body(fixture *test);                                                                            \
    static void name(void **state) {                                                                                   \
        name##_body(*state);                                                                                           \
    }                                                                                                                  \
    static void name##_body(fixture *test)
#define LISTED(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

/* The first function of `source` after LLVM's IR passes, or NULL if it is refused. It lasts until the next call. */
static inline const ir_function *try_import(fixture *test, const char *source) {
    diag error;
    if (test->module)
        module_free(test->module);
    test->module = module_open(&(ir_input){"test.ll", source, strlen(source)}, &test->options, &error);
    if (!test->module)
        fail_msg("line %u: %s", error.line, error.message);
    if (!test->session || test->session->target != test->module->target)
        test->session = session_new(test->mem, test->module->target, &(session_options){0}, &error);
    const imported_module *imported = module_import(test->module, test->session, NULL, &error);
    if (!imported)
        fail_msg("%s", error.message);
    test->why_not = imported->functions.items[0].why_not;
    return imported->functions.items[0].job.function;
}

static inline const ir_function *import(fixture *test, const char *source) {
    const ir_function *function = try_import(test, source);
    if (!function)
        fail_msg("refused: %s", test->why_not);
    diag fault;
    if (!ir_verify(function, &fault))
        fail_msg("%s", fault.message);
    return function;
}

static inline uint32_t count_of(const ir_function *function, ir_op op) {
    uint32_t count = 0;
    vec_each (node, &function->nodes)
        count += node->op == op;
    return count;
}

static inline const ir_node *nth(const ir_function *function, ir_op op, uint32_t skipped) {
    vec_each (node, &function->nodes)
        if (node->op == op && skipped-- == 0)
            return node;
    fail_msg("too few %s nodes", ir_ops[op].name);
    return NULL;
}

static inline uint64_t constant_operand(const ir_function *function, const ir_node *node, uint32_t index) {
    assert_int_equal(function->nodes.items[node->args[index]].op, IR_CONST);
    return (uint64_t)function->nodes.items[node->args[index]].constant;
}

typedef struct {
    const ir_function *function;
    ir_datum *values;
    uint8_t *memory; /* what addresses count from */
} machine;

static inline uint64_t word_of(const machine *cpu, ir_value value) {
    return cpu->values[value].words[0];
}

static inline void run_node(machine *cpu, ir_value value, const uint128 *arguments, uint32_t previous) {
    const ir_node *node = &cpu->function->nodes.items[value];
    ir_datum *result = &cpu->values[value];
    ir_datum operands[IR_MAX_ARITY];
    for (uint32_t i = 0; i < node->arity; i++)
        operands[i] = cpu->values[node->args[i]];
    if (node->op == IR_CONST || node->op == IR_PARAMETER) {
        *result = ir_datum_splat(node->type, node->op == IR_CONST ? node->constant : arguments[node->entry]);
    } else if (node->op == IR_PHI) {
        vec_each (input, &cpu->function->phis.items[node->entry].inputs)
            if (input->block == previous)
                *result = cpu->values[input->value];
    } else if (node->op == IR_LOAD) {
        *result = (ir_datum){.type = node->type};
        memcpy(result->words, cpu->memory + word_of(cpu, node->args[1]), ir_size(node->type) / 8);
    } else if (node->op == IR_STORE) {
        memcpy(cpu->memory + word_of(cpu, node->args[1]), operands[2].words, ir_size(operands[2].type) / 8);
    } else {
        assert_true(ir_eval(node->op, node->type, operands, result));
    }
}

/* Runs a function that has no loops or calls, and gives the last register that it returns. Each argument
 * fills all the lanes of one register. */
static inline ir_datum run(const ir_function *function, const uint128 *arguments, void *memory) {
    machine cpu = {function, test_calloc(function->nodes.count, sizeof(ir_datum)), memory};
    const ir_block *block = function->blocks.items;
    for (uint32_t previous = IR_NONE;;) {
        for (ir_value value = block->first + 1; value < block->end; value++)
            run_node(&cpu, value, arguments, previous);
        if (block->ending == IR_END_RETURN)
            break;
        assert_int_not_equal(block->ending, IR_END_UNREACHABLE);
        previous = (uint32_t)(block - function->blocks.items);
        uint64_t condition = block->ending == IR_END_JUMP ? 1 : word_of(&cpu, block->condition);
        assert_true(block->ending != IR_END_DISPATCH || condition < block->table.count);
        block = &function->blocks.items[block->ending == IR_END_DISPATCH ? block->table.items[condition]
                                                                         : block->successors.items[!condition].block];
    }
    ir_datum result = block->returned.count ? cpu.values[vec_last(&block->returned)] : (ir_datum){0};
    test_free(cpu.values);
    return result;
}

static inline uint64_t run_on(const ir_function *function, uint128 first, uint128 second) {
    return run(function, (uint128[]){first, second}, NULL).words[0];
}
