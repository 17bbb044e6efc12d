/* The generic rules, all together, on random programs. Proofs check each rule alone; this checks that they settle, that
 * they bring every program down to what the least target has, and that no class holds two different values. */
#include "driver/embedded.h"
#include "ir/eval.h"
#include "rules/rewrite.h"
#include "support/random.h"
#include "support/text.h"
#include "tests/unit/test.h"

#include <stdlib.h>

enum { MEMORY_BYTES = 64, MAX_VALUES = 40, MAX_EXPANSIONS = 12, MAX_NODES = 6000, MAX_MATCHES = 20000 };

typedef struct {
    arena *mem;
    value_graph *graph;
    const egraph *classes;
    random_source source;
    uint32_t word, seed;
    eclass values[MAX_VALUES], state;
    uint32_t count, inputs;
    uint32_t widths[3];
    bool spent_budget;
} program;

static ir_type type_of(const program *made, eclass value) {
    return graph_info(made->graph, value)->type;
}

/* Making programs. */

static uint128 random_number(random_source *source, uint32_t bits) {
    uint128 any = (uint128)random_next(source) << 64 | random_next(source);
    switch (random_below(source, 8)) {
    case 0: return any;
    case 1: return ir_low_bits(random_below(source, bits + 1)) << (random_below(source, 2) ? 0 : any % 16);
    case 2: return (uint128)1 << any % bits % 128;
    case 3: return -(any % 12);
    case 4: return any % bits;
    case 5: return any % 5 * 8;
    case 6: return any >> random_below(source, 128);
    default: return any % 8;
    }
}

static eclass new_input(program *made, ir_type type) {
    if (ir_bits(type) <= made->word) {
        ir_facts facts = ir_facts_unknown(type);
        return graph_leaf(made->graph, IR_INPUT, type, made->inputs++, &facts);
    }
    eclass parts[] = {new_input(made, ir_lo_type(type)), new_input(made, ir_hi_type(type))};
    return graph_add(made->graph, IR_PAIR, type, parts);
}

/* Recent values are likelier, so that programs are deep. */
static eclass some_value(program *made, ir_type type) {
    if (random_below(&made->source, 4) == 0)
        return graph_constant(made->graph, type, random_number(&made->source, ir_bits(type)));
    for (uint32_t index = made->count; index-- > 0;)
        if (type_of(made, made->values[index]) == type && random_below(&made->source, 3))
            return made->values[index];
    return made->values[made->count++] = new_input(made, type);
}

static ir_type some_type(program *made) {
    uint32_t choice = random_below(&made->source, 8);
    return choice ? ir_int(made->widths[choice % 4 % 3]) : IR_I1;
}

static void add_access(program *made, ir_type type) {
    ir_type pointer = ir_int(made->word);
    eclass offset = graph_constant(made->graph, pointer, (uint128)random_below(&made->source, 4) * ir_bits(type) / 8);
    eclass address = graph_add(made->graph, IR_ADD, pointer, (eclass[]){made->values[0], offset});
    eclass access = graph_constant(made->graph, IR_I64, 0);
    if (random_below(&made->source, 2)) {
        made->values[made->count++] = graph_add(made->graph, IR_LOAD, type, (eclass[]){made->state, address, access});
        return;
    }
    eclass operands[] = {made->state, address, some_value(made, type), access};
    made->state = graph_add(made->graph, IR_STORE, IR_STATE, operands);
}

static void add_operation(program *made) {
    static const ir_op common[] = {IR_ADD,    IR_ADD,  IR_SUB,  IR_MUL,   IR_AND, IR_AND, IR_OR,
                                   IR_XOR,    IR_SHL,  IR_LSHR, IR_ASHR,  IR_EQ,  IR_ULT, IR_SLT,
                                   IR_SELECT, IR_ZEXT, IR_SEXT, IR_TRUNC, IR_LOAD};
    ir_op op = random_below(&made->source, 3) ? common[random_below(&made->source, COUNT_OF(common))]
                                              : (ir_op)(IR_ADD + random_below(&made->source, IR_TRUNC - IR_ADD + 1));
    ir_type type = some_type(made);
    if (op == IR_LOAD && ir_bits(type) % 8 == 0)
        add_access(made, type);
    ir_typing typing = ir_ops[op].typing;
    bool carries = typing == TYPING_CARRY_IN || typing == TYPING_CARRY_OUT;
    ir_type types[] = {op == IR_SELECT ? IR_I1 : type, type, carries ? IR_I1 : type};
    ir_type result = typing == TYPING_INT_TEST || typing == TYPING_CARRY_OUT ? IR_I1 : type;
    if (typing == TYPING_CONVERT)
        result = some_type(made);
    bool too_wide =
        op >= IR_UDIV && op <= IR_FSHR && (op <= IR_SREM || op >= IR_ROTR) && ir_bits(type) > 2 * made->word;
    if (op == IR_LOAD || too_wide || !ir_op_accepts(op, result, types))
        return;
    eclass operands[IR_MAX_ARITY] = {0};
    for (uint32_t index = 0; index < ir_ops[op].arity; index++)
        operands[index] = some_value(made, types[index]);
    made->values[made->count++] = graph_add(made->graph, op, result, operands);
}

static void make_program(program *made) {
    static const uint32_t widths[] = {8, 8, 16, 16, 32, 32, 32, 32, 64, 64, 64, 128, 5, 24, 33, 48, 65, 96, 136};
    for (size_t index = 0; index < COUNT_OF(made->widths); index++)
        made->widths[index] = widths[random_below(&made->source, COUNT_OF(widths))];
    ir_facts none = ir_facts_unknown(IR_STATE);
    made->state = graph_leaf(made->graph, IR_START, IR_STATE, 0, &none);
    made->values[made->count++] = new_input(made, ir_int(made->word));
    for (uint32_t size = 4 + random_below(&made->source, 16); made->count < size;)
        add_operation(made);
}

/* The least target. */

static bool is_constant(const program *made, eclass value) {
    return graph_info(made->graph, value)->is_constant;
}

static bool has_node(const program *made, eclass value, ir_op op, const bool *covered) {
    for (enode_id id = egraph_first_node(made->classes, value); id != ENODE_NONE;
         id = egraph_next_node(made->classes, id)) {
        const enode *node = egraph_node(made->classes, id);
        if (node->op == op && covered[node->args[0]] && covered[node->args[1]])
            return true;
    }
    return false;
}

static bool has_instruction(const program *made, const enode *node, const bool *covered) {
    uint32_t bits = ir_bits(node->arity ? type_of(made, node->args[node->op == IR_STORE ? 2 : 0]) : node->sort);
    bool native = bits == 32 || bits == made->word;
    switch (node->op) {
    case IR_CONST:
    case IR_INPUT:
    case IR_START:
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_SELECT:
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC: return bits <= made->word && ir_bits(node->sort) <= made->word;
    case IR_LOAD: return __builtin_popcount(ir_bits(node->sort)) == 1 && ir_bits(node->sort) <= made->word;
    case IR_STORE: return __builtin_popcount(bits) == 1 && bits <= made->word;
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        if (is_constant(made, node->args[1]))
            return bits <= made->word && (native || node->op == IR_SHL) &&
                   graph_info(made->graph, node->args[1])->constant < bits;
        return native && graph_info(made->graph, node->args[1])->facts.umax < bits &&
               has_node(made, node->args[1], IR_AND, covered);
    case IR_UMULH:
    case IR_SMULH:
    case IR_CTLZ:
    case IR_CTTZ:
    case IR_BSWAP:
    case IR_BITREVERSE:
    case IR_UDIV:
    case IR_SDIV:
    case IR_EQ:
    case IR_NE:
    case IR_ULT:
    case IR_ULE:
    case IR_SLT:
    case IR_SLE: return native;
    default: return false;
    }
}

/* Whether a library routine gives this part of a quotient. */
static bool has_routine(const program *made, const enode *part, const bool *covered) {
    if ((part->op != IR_LO && part->op != IR_HI) || ir_bits(type_of(made, part->args[0])) != 2 * made->word)
        return false;
    for (enode_id id = egraph_first_node(made->classes, part->args[0]); id != ENODE_NONE;
         id = egraph_next_node(made->classes, id)) {
        const enode *node = egraph_node(made->classes, id);
        if ((node->op == IR_UDIV || node->op == IR_SDIV) && has_node(made, node->args[0], IR_PAIR, covered) &&
            has_node(made, node->args[1], IR_PAIR, covered))
            return true;
    }
    return false;
}

static bool covers(const program *made, const enode *node, const bool *covered) {
    if (has_routine(made, node, covered))
        return true;
    for (uint32_t index = 0; index < node->arity; index++)
        if (!covered[node->args[index]] && !is_constant(made, node->args[index]))
            return false;
    return has_instruction(made, node, covered);
}

/* Lists the classes that the least target cannot compute. */
static index_vec uncovered_classes(const program *made, bool *covered) {
    index_vec left = {0};
    for (bool changed = true; changed;) {
        changed = false;
        left.count = 0;
        for (eclass value = 0; value < egraph_id_limit(made->classes); value++) {
            if (covered[value] || egraph_find(made->classes, value) != value)
                continue;
            for (enode_id id = egraph_first_node(made->classes, value); id != ENODE_NONE;
                 id = egraph_next_node(made->classes, id))
                covered[value] = covered[value] || covers(made, egraph_node(made->classes, id), covered);
            changed = changed || covered[value];
            if (!covered[value] && (ir_bits(type_of(made, value)) <= made->word || is_constant(made, value)))
                vec_push(made->mem, &left, value);
        }
    }
    return left;
}

static void add_roots(program *made, eclass value, index_vec *roots) {
    ir_type type = type_of(made, value);
    if (ir_bits(type) <= made->word) {
        vec_push(made->mem, roots, value);
        return;
    }
    add_roots(made, graph_add(made->graph, IR_LO, ir_lo_type(type), &value), roots);
    add_roots(made, graph_add(made->graph, IR_HI, ir_hi_type(type), &value), roots);
}

static void fail_at_node(const program *made, enode_id id, const char *fault) {
    const enode *node = egraph_node(made->classes, id);
    const rule *maker = graph_node_rule(made->graph, id);
    fail_msg("word %u, seed %u: (%s:%s %s) from %s %s", made->word, made->seed, ir_ops[node->op].name,
             ir_type_name(node->sort).chars, node->arity ? ir_type_name(type_of(made, node->args[0])).chars : "",
             maker ? maker->name : "the program", fault);
}

static void select_program(program *made, const rule_matchers *matchers, uint32_t optional_nodes) {
    index_vec roots = {0};
    add_roots(made, made->state, &roots);
    for (uint32_t index = 0; index < made->count; index++)
        add_roots(made, made->values[index], &roots);
    for (uint32_t round = 0;; round++) {
        saturation_report report =
            rewrite_saturate(made->graph, matchers, (saturation_budget){optional_nodes, MAX_MATCHES, UINT32_MAX}, NULL);
        made->spent_budget = made->spent_budget || report.stop != SATURATION_COMPLETE;
        bool *covered = ARENA_ARRAY(made->mem, bool, egraph_id_limit(made->classes));
        index_vec left = uncovered_classes(made, covered);
        while (roots.count && covered[egraph_find(made->classes, vec_last(&roots))])
            roots.count--;
        if (!roots.count)
            return;
        if (round == MAX_EXPANSIONS || !rewrite_expand(made->graph, matchers, left.items, left.count, NULL))
            fail_at_node(made, left.items[0], "is not covered");
    }
}

/* Evaluation. A state is the contents of a small memory, whose addresses wrap around. */

static ir_datum random_datum(random_source *source, ir_type type) {
    if (type != IR_STATE)
        return ir_datum_splat(type, random_number(source, ir_bits(type)));
    ir_datum memory = {.type = type};
    for (size_t index = 0; index < MEMORY_BYTES / 8; index++)
        memory.words[index] = random_next(source);
    return memory;
}

static ir_datum evaluate_access(const enode *node, const ir_datum *operands) {
    ir_datum memory = operands[0];
    ir_datum value = node->op == IR_LOAD ? (ir_datum){.type = node->sort} : operands[2];
    for (uint32_t index = 0; index < ir_bits(value.type) / 8; index++) {
        uint8_t *cell = (uint8_t *)memory.words + (operands[1].words[0] + index) % MEMORY_BYTES;
        uint8_t *byte = (uint8_t *)value.words + index;
        *cell = *byte = node->op == IR_LOAD ? *cell : *byte;
    }
    return node->op == IR_LOAD ? value : memory;
}

static ir_datum evaluate(program *made, const enode *node, const ir_datum *operands) {
    if (node->op == IR_CONST) {
        uint128 lane = 0;
        memcpy(&lane, node->args, sizeof lane);
        return ir_datum_splat(node->sort, lane);
    }
    if (node->arity == 0)
        return random_datum(&made->source, node->sort);
    if (node->op == IR_LOAD || node->op == IR_STORE)
        return evaluate_access(node, operands);
    ir_datum value;
    assert_true(ir_eval(node->op, node->sort, operands, &value));
    return value;
}

/* Every node follows some node of each operand's class, hidden and duplicate ones included. */
static void check_classes(program *made) {
    uint32_t limit = egraph_id_limit(made->classes);
    ir_datum *values = ARENA_ARRAY(made->mem, ir_datum, limit);
    for (enode_id id = 0; id < limit; id++) {
        const enode *node = egraph_node(made->classes, id);
        ir_datum operands[IR_MAX_ARITY];
        for (uint32_t index = 0; index < node->arity; index++)
            operands[index] = values[egraph_find(made->classes, node->args[index])];
        ir_datum value = evaluate(made, node, operands);
        ir_datum *known = &values[egraph_find(made->classes, id)];
        if (known->type != IR_NO_TYPE && memcmp(known->words, value.words, sizeof value.words) != 0)
            fail_at_node(made, id, "differs from its class");
        *known = value;
    }
}

static void check_programs(uint32_t word, uint32_t optional_nodes) {
    arena *mem = arena_new();
    rule_set *set = rule_set_new(mem, embedded_files, (const rule_native[]){{0}});
    const char *source = arena_printf(
        mem, "version 1\nfunction (word) %u\nfunction (accesses-pairs?) 1\ninclude \"rules/generic.rules\"\n", word);
    diag error = {0};
    if (!rule_set_read(set, "least.rules", source, strlen(source), &error))
        fail_msg("%s:%u: %s", error.file, error.line, error.message);
    const rule_matchers *matchers = rule_matchers_new(mem, set, NULL);
    const char *asked = getenv("EQSEL_TEST_PROGRAMS");
    uint32_t count = asked ? (uint32_t)strtoul(asked, NULL, 10) : 400;
    arena *scratch = arena_new();
    uint32_t unfinished = 0;
    for (uint32_t seed = 0; seed < count; seed++) {
        program made = {
            .mem = scratch, .graph = graph_new(scratch, set, 0), .source = {seed}, .word = word, .seed = seed};
        made.classes = graph_egraph(made.graph);
        make_program(&made);
        select_program(&made, matchers, optional_nodes);
        for (uint32_t trial = 0; trial < 3; trial++)
            check_classes(&made);
        unfinished += made.spent_budget;
        arena_reset(scratch);
    }
    /* A value with only two possibilities has very many forms, and the widest products are large in any form. */
    assert_true(optional_nodes == 0 || unfinished < count / 20);
    arena_free(scratch);
    arena_free(mem);
}

TEST(required_rules_suffice_for_32_bits) {
    check_programs(32, 0);
}

TEST(required_rules_suffice_for_64_bits) {
    check_programs(64, 0);
}

TEST(all_rules_saturate_for_32_bits) {
    check_programs(32, MAX_NODES);
}

TEST(all_rules_saturate_for_64_bits) {
    check_programs(64, MAX_NODES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(required_rules_suffice_for_32_bits),
        cmocka_unit_test(required_rules_suffice_for_64_bits),
        cmocka_unit_test(all_rules_saturate_for_32_bits),
        cmocka_unit_test(all_rules_saturate_for_64_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
