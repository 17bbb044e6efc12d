#include "bench/discover/space.h"

#include "bench/discover/components.h"
#include "bench/discover/constants.h"
#include "bench/discover/coverage.h"
#include "bench/discover/price.h"

enum { MOST_DERIVED_NODES = 24 };

static uint32_t add_half(arena *mem, expression *code, ir_op op, uint32_t index) {
    expression_node whole = code->items[index];
    ir_type type = op == IR_LO ? ir_lo_type(whole.type) : ir_hi_type(whole.type);
    if (whole.op == IR_CONST)
        return expression_constant(mem, code, type,
                                   whole.number >> (op == IR_LO ? 0 : ir_bits(whole.type) - ir_bits(type)));
    return expression_add(mem, code, (expression_node){.op = op, .arity = 1, .type = type, .args = {index}});
}

/* Whether values of this type are kept in two registers. */
static bool has_free_halves(arena *mem, const select_job *job, ir_type type) {
    if (!ir_is_int(type) || ir_is_vector(type) || ir_bits(type) <= 32)
        return false;
    window half = {0};
    uint32_t whole =
        expression_add(mem, &half.code, (expression_node){0, IR_INPUT, .type = type, .facts = ir_facts_unknown(type)});
    vec_push(mem, &half.results, add_half(mem, &half.code, IR_HI, whole));
    return window_price(job, &half).price < 0.5;
}

/* Instructions often want a condition the other way round, and can negate a float for nothing. */
static void add_negations(arena *mem, expression *code) {
    for (uint32_t index = 0, count = code->count; index < count; index++) {
        ir_type type = code->items[index].type;
        if (code->items[index].op == IR_CONST)
            continue;
        if (ir_is_float(type))
            expression_add(mem, code, (expression_node){.op = IR_FNEG, .arity = 1, .type = type, .args = {index}});
        else if (ir_bits(type) == 1)
            expression_add(
                mem, code,
                (expression_node){
                    .op = IR_XOR, .arity = 2, .type = type, .args = {index, expression_constant(mem, code, type, 1)}});
    }
}

search_space search_space_new(arena *mem, const select_job *job, const window *subject) {
    search_space space = {job, expression_clone(mem, &subject->code), .window_nodes = subject->code.count};
    for (uint32_t index = 0; index < space.window_nodes; index++) {
        if (has_free_halves(mem, job, space.code.items[index].type)) {
            add_half(mem, &space.code, IR_LO, index);
            add_half(mem, &space.code, IR_HI, index);
        }
    }
    space.samples = samples_new(mem, &space.code);
    choose_first_samples(&space.code, &space.samples);
    space.known = closure_new(mem, job, &space.code);
    type_list types = component_types(mem, job->selector->rules, &space.code);
    vec_each (type, &types)
        add_likely_constants(mem, &space.code, space.samples.nodes, *type);
    closure_add_values(mem, &space.known, &space.code, MOST_DERIVED_NODES);
    add_negations(mem, &space.code);
    return space;
}
