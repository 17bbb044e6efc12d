#include "ir/builder.h"

#include <stdlib.h>

enum { SHUFFLE_LANES = 16, MAX_LOG_ALIGNMENT = 15 };

ir_value ir_build(ir_builder *at, const ir_node *node) {
    ir_function *function = at->function;
    vec_push(function->mem, &function->nodes, *node);
    ir_node *made = &vec_last(&function->nodes);
    made->block = at->block;
    made->location = at->location;
    made->source = at->source;
    return function->nodes.count - 1;
}

ir_value ir_build_op(ir_builder *at, ir_op op, ir_type type, ir_value a, ir_value b, ir_value c, ir_value d) {
    const ir_value operands[] = {a, b, c, d};
    ir_node node = {.op = op, .type = type};
    for (; node.arity < IR_MAX_ARITY && operands[node.arity] != IR_NONE; node.arity++)
        node.args[node.arity] = operands[node.arity];
    return ir_build(at, &node);
}

static ir_value unary(ir_builder *at, ir_op op, ir_type type, ir_value value) {
    return ir_build_op(at, op, type, value, IR_NONE, IR_NONE, IR_NONE);
}

ir_value ir_build_constant(ir_builder *at, ir_type type, uint128 lane) {
    return ir_build(at, &(ir_node){.op = IR_CONST, .type = type, .constant = lane & ir_low_bits(ir_bits(type))});
}

ir_value ir_build_undefined(ir_builder *at, ir_type type) {
    return ir_build(at, &(ir_node){.op = IR_CONST, .type = type, .undefined = true, .constant = 0});
}

ir_value ir_build_bitcast(ir_builder *at, ir_type type, ir_value value) {
    if (ir_built(at, value)->op == IR_BITCAST)
        value = ir_built(at, value)->args[0];
    return ir_built(at, value)->type == type ? value : unary(at, IR_BITCAST, type, value);
}

ir_value ir_build_resize(ir_builder *at, ir_op extension, ir_type type, ir_value value) {
    uint32_t width = ir_bits(ir_built(at, value)->type);
    return width == ir_bits(type) ? value : unary(at, width < ir_bits(type) ? extension : IR_TRUNC, type, value);
}

static ir_value lane_of(ir_builder *at, ir_value vector, uint32_t lane) {
    ir_type type = ir_built(at, vector)->type;
    if (!ir_is_vector(type))
        return vector;
    return ir_build_op(at, IR_EXTRACT, ir_lane_type(type), vector, ir_build_constant(at, IR_I32, lane), IR_NONE,
                       IR_NONE);
}

/* Halves the vector as long as the lanes lie in one half, which costs nothing. */
ir_value ir_build_lanes(ir_builder *at, ir_value vector, uint32_t first, uint32_t count) {
    ir_type type = ir_built(at, vector)->type;
    if (count == ir_lanes(type))
        return vector;
    if (count == 1)
        return lane_of(at, vector, first);
    uint32_t low = ir_lanes(ir_lo_type(type));
    if (first + count <= low)
        return ir_build_lanes(at, unary(at, IR_LO, ir_lo_type(type), vector), first, count);
    if (first >= low)
        return ir_build_lanes(at, unary(at, IR_HI, ir_hi_type(type), vector), first - low, count);
    ir_type wanted = ir_vector(type, count);
    if (ir_lanes(type) <= SHUFFLE_LANES) {
        uint128 indices = 0;
        for (uint32_t lane = 0; lane < count; lane++)
            indices |= (uint128)(first + lane) << 8 * lane;
        return ir_build_op(at, IR_SHUFFLE, wanted, vector, vector, ir_build_constant(at, IR_I128, indices), IR_NONE);
    }
    uint32_t half = ir_lanes(ir_lo_type(wanted));
    ir_value lo = ir_build_lanes(at, vector, first, half);
    return ir_build_op(at, IR_PAIR, wanted, lo, ir_build_lanes(at, vector, first + half, count - half), IR_NONE,
                       IR_NONE);
}

/* Lanes `first` to `first + count` of the values laid end to end. */
static ir_value span_of(ir_builder *at, const ir_value *values, uint32_t first, uint32_t count) {
    for (; first >= ir_lanes(ir_built(at, *values)->type); values++)
        first -= ir_lanes(ir_built(at, *values)->type);
    ir_type own = ir_built(at, *values)->type;
    if (first + count <= ir_lanes(own))
        return ir_build_lanes(at, *values, first, count);
    ir_type type = ir_vector(own, count);
    uint32_t low = ir_lanes(ir_lo_type(type));
    ir_value lo = span_of(at, values, first, low);
    ir_value hi = span_of(at, values, first + low, count - low);
    /* A pair of two scalars could be taken for a wider integer. */
    if (count == 2)
        return ir_build_op(at, IR_INSERT, type, unary(at, IR_SPLAT, type, lo), hi, ir_build_constant(at, IR_I32, 1),
                           IR_NONE);
    return ir_build_op(at, IR_PAIR, type, lo, hi, IR_NONE, IR_NONE);
}

/* Undefined lanes at the end repeat the first, so that widening a vector is one shuffle. */
static ir_value widened(ir_builder *at, ir_value vector, uint32_t lanes) {
    ir_type type = ir_built(at, vector)->type;
    if (!ir_is_vector(type))
        return unary(at, IR_SPLAT, ir_vector(type, lanes), vector);
    uint128 indices = 0;
    for (uint32_t lane = 0; lane < ir_lanes(type); lane++)
        indices |= (uint128)lane << 8 * lane;
    return ir_build_op(at, IR_SHUFFLE, ir_vector(type, lanes), vector, vector, ir_build_constant(at, IR_I128, indices),
                       IR_NONE);
}

/* The vector whose lanes are these values in order, if they were extracted from one that has just those. */
static ir_value origin_of_lanes(const ir_builder *at, const ir_value *values, uint32_t count) {
    ir_value vector = ir_built(at, values[0])->args[0];
    for (uint32_t lane = 0; lane < count; lane++) {
        const ir_node *node = ir_built(at, values[lane]);
        if (node->op != IR_EXTRACT || node->args[0] != vector || ir_built(at, node->args[1])->op != IR_CONST ||
            ir_built(at, node->args[1])->constant != lane)
            return IR_NONE;
    }
    return ir_lanes(ir_built(at, vector)->type) == count ? vector : IR_NONE;
}

ir_value ir_build_concat(ir_builder *at, const ir_value *values, uint32_t count) {
    uint32_t lanes = 0;
    uint32_t defined = 0; /* the lanes up to the last defined one */
    for (uint32_t i = 0; i < count; i++) {
        lanes += ir_lanes(ir_built(at, values[i])->type);
        defined = ir_built(at, values[i])->undefined ? defined : lanes;
    }
    if (!defined || lanes > SHUFFLE_LANES)
        defined = lanes;
    ir_value whole = lanes == count ? origin_of_lanes(at, values, defined) : IR_NONE;
    if (whole == IR_NONE)
        whole = span_of(at, values, 0, defined);
    return defined == lanes ? whole : widened(at, whole, lanes);
}

ir_value ir_build_slot(ir_builder *at, ir_type type, uint32_t slot) {
    ir_slot_descriptor descriptor = {.bits = slot};
    descriptor.log_alignment =
        (unsigned)__builtin_ctz(at->function->slots.items[slot].alignment | 1U << MAX_LOG_ALIGNMENT) & 15U;
    return unary(at, IR_SLOT, type, ir_build_constant(at, IR_I64, descriptor.bits));
}

ir_value ir_build_call(ir_builder *at, const ir_call *call) {
    ir_function *function = at->function;
    ir_value node = ir_build(
        at,
        &(ir_node){.op = IR_CALL, .type = IR_STATE, .arity = 1, .entry = function->calls.count, .args = {at->state}});
    vec_push(function->mem, &function->calls, *call);
    at->state = node;
    const ir_arguments *results = &call->signature.results;
    for (uint32_t i = 0; i < results->count; i++)
        results->items[i].value = ir_build(
            at, &(ir_node){.op = IR_RESULT, .type = results->items[i].type, .arity = 1, .entry = i, .args = {node}});
    return node;
}

void ir_set_return(ir_function *function, ir_block *block, const ir_call *call) {
    function->signature.results = call->signature.arguments;
    block->exit = call->transfer;
    vec_each (result, &call->signature.arguments)
        vec_push(function->mem, &block->returned, result->value);
}

uint32_t ir_add_slot(ir_function *function, const ir_slot *slot) {
    vec_push(function->mem, &function->slots, *slot);
    return function->slots.count - 1;
}

uint32_t ir_add_symbol(ir_function *function, const ir_symbol *symbol) {
    vec_push(function->mem, &function->symbols, *symbol);
    return function->symbols.count - 1;
}

uint32_t ir_add_access(ir_function *function, const ir_access_entry *entry) {
    if (function->accesses.count == IR_UNNAMED_ACCESS)
        return IR_UNNAMED_ACCESS;
    vec_push(function->mem, &function->accesses, *entry);
    return function->accesses.count - 1;
}

void ir_add_argument(ir_function *function, ir_arguments *list, const ir_argument *argument) {
    vec_push(function->mem, list, *argument);
}

void ir_promise_extension(ir_function *function, ir_value value, ir_op extension, uint32_t bits) {
    ir_type wide = function->nodes.items[value].type;
    if (!ir_is_int(wide) || bits >= ir_bits(wide))
        return;
    ir_type narrow = ir_with_lane(wide, ir_int(bits));
    ir_facts any = ir_facts_unknown(narrow);
    ir_facts facts = ir_facts_of(extension, wide, &(ir_operand_facts){.type = narrow, .facts = &any}, 1);
    vec_push(function->mem, &function->promises, (ir_promise){.value = value, .facts = facts});
}

void ir_promise_zeros(ir_function *function, ir_value value, uint64_t zeros) {
    ir_type type = function->nodes.items[value].type;
    ir_facts facts = ir_facts_unknown(type);
    facts.zeros |= zeros;
    ir_facts_tighten(&facts, type);
    vec_push(function->mem, &function->promises, (ir_promise){.value = value, .facts = facts});
}

static int by_value(const void *left, const void *right) {
    ir_value a = ((const ir_promise *)left)->value;
    ir_value b = ((const ir_promise *)right)->value;
    return (a > b) - (a < b);
}

void ir_sort_promises(ir_function *function) {
    if (function->promises.count)
        qsort(function->promises.items, function->promises.count, sizeof(ir_promise), by_value);
}
