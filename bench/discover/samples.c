#include "bench/discover/samples.h"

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

/* Inputs often equal each other or a constant, in whole or in one half. */
static uint128 draw_input(sampler *self, ir_type type, const uint128 *values) {
    uint128 other = values[any_of(self, self->inputs)];
    uint128 constant = self->constants.count ? self->code->items[any_of(self, self->constants)].number : 0;
    uint128 near = random_below(&self->random, 2) ? other : constant;
    uint128 noise = random_bits(self);
    uint128 low_half = ir_low_bits(ir_bits(type) / 2);
    uint128 choices[] = {noise,
                         noise,
                         (uint128)((int128)noise >> (128 - ir_bits(type) / 2 - 1)),
                         noise % (ir_bits(type) + 1),
                         ir_sample_lane(&self->random, ir_lane_type(type)),
                         ir_sample_lane(&self->random, ir_lane_type(type)),
                         near,
                         near + noise % 3 - 1,
                         near ^ (noise & (noise >> 127 ? low_half : ~low_half))};
    return choices[random_below(&self->random, COUNT_OF(choices))];
}

static void evaluate_node(const expression *code, uint32_t index, sample row) {
    const expression_node *node = &code->items[index];
    uint128 operands[IR_MAX_ARITY] = {0};
    for (uint32_t arg = 0; arg < node->arity; arg++)
        operands[arg] = row.values[node->args[arg]];
    row.values[index] = expression_node_value(code, node, operands);
    ir_type operand = ir_lane_type(code->items[node->args[node->op == IR_SELECT]].type);
    row.is_poison[index] = ir_lane_is_poison(node->op, node->flags, ir_lane_type(node->type), operand, operands);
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

/* Moves an input by the gap between a comparison's operands. If one is a sum with it, they then meet, or nearly. */
static void approach_boundary(sampler *self, sample row) {
    const expression_node *comparison = &self->code->items[any_of(self, self->comparisons)];
    uint128 gap = row.values[comparison->args[0]] - row.values[comparison->args[1]];
    gap += random_below(&self->random, 2) ? 0 : (uint128)random_below(&self->random, 3) - 1;
    uint32_t input = any_of(self, self->inputs);
    row.values[input] =
        fitted(&self->code->items[input], row.values[input] + (random_below(&self->random, 2) ? gap : -gap));
    evaluate(self->code, row);
}

static sample draw(arena *mem, sampler *self) {
    const expression *code = self->code;
    sample row = {ARENA_ARRAY(mem, uint128, code->count), ARENA_ARRAY(mem, bool, code->count)};
    bool is_noise = random_below(&self->random, 4) == 0;
    vec_each (input, &self->inputs)
        row.values[*input] = fitted(&code->items[*input], random_bits(self));
    vec_each (input, &self->inputs)
        if (!is_noise)
            row.values[*input] = fitted(&code->items[*input], draw_input(self, code->items[*input].type, row.values));
    evaluate(code, row);
    for (uint32_t moves = self->comparisons.count ? random_below(&self->random, 3) : 0; moves; moves--)
        approach_boundary(self, row);
    return row;
}

typedef enum { WANT_NEW_OUTCOME, WANT_NEW_COMBINATION, WANT_NO_POISON, WANT_COUNT } preference;

/* A bit for each condition. */
static uint64_t outcomes(const expression *code, sample row) {
    uint64_t bits = 0;
    for (uint32_t index = 0; index < code->count; index++)
        if (ir_bits(code->items[index].type) == 1)
            bits = bits << 1 | (uint64_t)row.values[index];
    return bits;
}

static bool is_wanted(const expression *code, const sample *chosen, uint32_t count, sample row, preference wanted) {
    if (memchr(row.is_poison, true, code->count))
        return false;
    uint64_t own = outcomes(code, row);
    uint64_t unseen = UINT64_MAX;
    uint32_t repeats = 0;
    for (uint32_t index = 0; index < count; index++) {
        uint64_t differences = own ^ outcomes(code, chosen[index]);
        unseen &= differences;
        repeats += !differences;
    }
    return wanted == WANT_NEW_OUTCOME ? unseen != 0 : wanted == WANT_NO_POISON || repeats < 3;
}

static void choose_first(const expression *code, sample *rows) {
    uint32_t chosen = 0;
    for (preference wanted = 0; wanted < WANT_COUNT; wanted++) {
        for (uint32_t index = chosen; index < ALL_SAMPLES && chosen < FIRST_SAMPLES; index++) {
            sample row = rows[index];
            if (is_wanted(code, rows, chosen, row, wanted)) {
                rows[index] = rows[chosen];
                rows[chosen++] = row;
            }
        }
    }
}

sample_table samples_new(arena *mem, const expression *code) {
    sampler self = {code, .random = {1}};
    for (uint32_t index = 0; index < code->count; index++) {
        ir_op op = code->items[index].op;
        if (op == IR_INPUT || op == IR_CONST || ir_typing_of(op) == TYPING_INT_TEST)
            vec_push(mem, op == IR_INPUT ? &self.inputs : op == IR_CONST ? &self.constants : &self.comparisons, index);
    }
    self.comparisons.count = self.inputs.count ? self.comparisons.count : 0;
    sample_table table = {code->count, ARENA_ARRAY(mem, sample, ALL_SAMPLES)};
    for (uint32_t index = 0; index < ALL_SAMPLES; index++)
        table.rows[index] = draw(mem, &self);
    choose_first(code, table.rows);
    return table;
}

bool samples_agree(arena *mem, const rule_set *rules, const sample_table *table, const equation *claim,
                   uint32_t count) {
    expression plain;
    if (!expression_expand(mem, rules, &claim->code, claim->to, table->nodes, &plain))
        return false;
    for (const sample *row = table->rows; row < table->rows + count; row++)
        if (!row->is_poison[claim->from] && expression_evaluate(&plain, row->values) != row->values[claim->from])
            return false;
    return true;
}
