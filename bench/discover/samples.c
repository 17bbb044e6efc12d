#include "bench/discover/samples.h"

#include "ir/bits.h"
#include "ir/sample.h"

typedef struct {
    const expression *code;
    random_source random;
    index_vec inputs, constants, comparisons;
} sampler;

static uint32_t any_of(sampler *self, index_vec nodes) {
    return nodes.items[random_below(&self->random, nodes.count)];
}

/* A nearby value that has the input's facts. */
static uint128 fitted(const expression_node *input, uint128 bits) {
    uint32_t width = ir_bits(input->type);
    const ir_facts *facts = &input->facts;
    uint32_t significant = width + 1 - facts->sign_bits;
    bits = (uint128)ir_sign_extend(bits, significant) & ir_low_bits(width);
    if (width > 64)
        return bits;
    return (bits > facts->umax ? bits % ((uint128)facts->umax + 1) : bits) & ~facts->zeros;
}

static uint128 random_bits(sampler *self) {
    uint128 high = random_next(&self->random);
    return high << 64 | random_next(&self->random);
}

static uint128 any_constant(sampler *self) {
    return self->constants.count ? self->code->items[any_of(self, self->constants)].number : 0;
}

/* Inputs often equal each other or a constant. */
static uint128 draw_edge(sampler *self, ir_type type, const uint128 *values) {
    uint128 near = random_below(&self->random, 2) ? values[any_of(self, self->inputs)] : any_constant(self);
    uint128 noise = random_bits(self);
    uint128 edge = ir_sample_lane(&self->random, ir_lane_type(type));
    uint128 choices[] = {noise,
                         (uint128)((int128)noise >> (127 - ir_bits(type) / 2)),
                         noise % (ir_bits(type) + 1),
                         edge,
                         edge,
                         near,
                         near + noise % 3 - 1};
    return choices[random_below(&self->random, COUNT_OF(choices))];
}

static uint128 near_zero_or_constant(sampler *self) {
    uint128 base = random_below(&self->random, 2) ? any_constant(self) : 0;
    return base + random_below(&self->random, 5) - 2;
}

/* Among so few values, in whole or in each half, coincidences are common. */
static uint128 draw_crowded(sampler *self, ir_type type) {
    uint32_t half = ir_bits(type) / 2;
    uint128 low = near_zero_or_constant(self);
    return half < 32 || random_below(&self->random, 2)
               ? low
               : (low & ir_low_bits(half)) | near_zero_or_constant(self) << half;
}

static void evaluate_node(const expression *code, uint32_t index, sample row) {
    const expression_node *node = &code->items[index];
    uint128 operands[IR_MAX_ARITY] = {0};
    for (uint32_t arg = 0; arg < node->arity; arg++)
        operands[arg] = row.values[node->args[arg]];
    row.values[index] = expression_node_value(code, node, operands);
    ir_type operand = ir_lane_type(code->items[node->args[node->op == IR_SELECT]].type);
    row.is_poison[index] = ir_lane_is_poison(node->op, node->flags, ir_lane_type(node->type), operand, operands);
    row.is_poison[index] |= node->flags & IR_NSZ && !(row.values[index] & ir_low_bits(ir_bits(node->type) - 1));
    for (uint32_t arg = 0; arg < node->arity; arg++)
        if (node->op != IR_SELECT || arg != (operands[0] ? 2U : 1U))
            row.is_poison[index] |= row.is_poison[node->args[arg]];
}

static void evaluate(const expression *code, sample row) {
    for (uint32_t index = 0; index < code->count; index++) {
        if (code->items[index].arity)
            evaluate_node(code, index, row);
        else if (code->items[index].op == IR_CONST)
            row.values[index] = code->items[index].number;
    }
}

/* The leaf at the end of a random path, which avoids constants where it can. */
static uint32_t any_leaf_under(sampler *self, uint32_t index) {
    for (const expression_node *nodes = self->code->items; nodes[index].arity;) {
        uint32_t arg = random_below(&self->random, nodes[index].arity);
        index = nodes[index].args[nodes[nodes[index].args[arg]].op == IR_CONST ? (arg + 1) % nodes[index].arity : arg];
    }
    return index;
}

/* Moves an input by the gap between a comparison's operands, or between their halves. If one operand is a sum with the
 * input, they then meet, or nearly. */
static void approach_boundary(sampler *self, sample row) {
    uint32_t index = any_of(self, self->comparisons);
    const expression_node *comparison = &self->code->items[index];
    uint128 low_half = ir_low_bits(ir_bits(self->code->items[comparison->args[0]].type) / 2);
    uint128 masks[] = {low_half, ~low_half, ~(uint128)0, ~(uint128)0, ~(uint128)0, ~(uint128)0};
    uint128 mask = masks[random_below(&self->random, COUNT_OF(masks))];
    uint128 gap = (row.values[comparison->args[1]] & mask) - (row.values[comparison->args[0]] & mask);
    gap += random_below(&self->random, 2) ? 0 : (uint128)random_below(&self->random, 3) - 1;
    uint32_t input = any_leaf_under(self, index);
    if (self->code->items[input].op != IR_INPUT)
        return;
    bool adds = input == comparison->args[0] || (input != comparison->args[1] && random_below(&self->random, 2));
    row.values[input] = fitted(&self->code->items[input], row.values[input] + (adds ? gap : -gap));
    evaluate(self->code, row);
}

static sample draw(arena *mem, sampler *self) {
    const expression *code = self->code;
    sample row = {ARENA_ARRAY(mem, uint128, code->count), ARENA_ARRAY(mem, bool, code->count)};
    uint32_t manner = random_below(&self->random, 4);
    vec_each (input, &self->inputs)
        row.values[*input] = fitted(&code->items[*input], random_bits(self));
    vec_each (input, &self->inputs) {
        const expression_node *node = &code->items[*input];
        if (manner)
            row.values[*input] =
                fitted(node, manner == 1 ? draw_crowded(self, node->type) : draw_edge(self, node->type, row.values));
    }
    evaluate(code, row);
    for (uint32_t moves = random_below(&self->random, manner == 1 ? 1 : self->comparisons.count + 1); moves; moves--)
        approach_boundary(self, row);
    return row;
}

sample_table samples_new(arena *mem, const expression *code) {
    sampler self = {code, .random = {1}};
    for (uint32_t index = 0; index < code->count; index++) {
        ir_op op = code->items[index].op;
        if (op == IR_INPUT || op == IR_CONST || ir_typing_of(op) == TYPING_INT_TEST)
            vec_push(mem, op == IR_INPUT ? &self.inputs : op == IR_CONST ? &self.constants : &self.comparisons, index);
    }
    sample_table table = {code->count, ARENA_ARRAY(mem, sample, ALL_SAMPLES)};
    for (uint32_t index = 0; index < ALL_SAMPLES; index++)
        table.rows[index] = draw(mem, &self);
    return table;
}

static bool is_nan(ir_type type, uint128 value) {
    return ir_is_float(type) && ir_float_is_nan(value, ir_bits(type));
}

bool sample_is_exact(const expression *code, sample row) {
    for (uint32_t index = 0; index < code->count; index++)
        if (row.is_poison[index] || (code->items[index].arity && is_nan(code->items[index].type, row.values[index])))
            return false;
    return true;
}

bool samples_agree(arena *mem, const rule_set *rules, const sample_table *table, const equation *claim,
                   uint32_t count) {
    expression plain;
    if (!expression_expand(mem, rules, &claim->code, claim->to, table->nodes, &plain))
        return false;
    ir_type type = claim->code.items[claim->from].type;
    for (const sample *row = table->rows; row < table->rows + count; row++) {
        if (row->is_poison[claim->from])
            continue;
        uint128 wanted = row->values[claim->from];
        uint128 value = expression_evaluate(&plain, row->values);
        if (value != wanted && !(is_nan(type, value) && is_nan(type, wanted)))
            return false;
    }
    return true;
}
