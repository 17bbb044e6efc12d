#include "bench/discover/constants.h"

#include "bench/discover/components.h"
#include "ir/bits.h"

enum { MOST_CONSTANTS = 24 };

typedef struct {
    arena *mem;
    expression *code;
    ir_type type;
    uint32_t limit; /* on the nodes of `code` */
} guesser;

static void guess(guesser *self, uint128 number) {
    if (self->code->count < self->limit)
        expression_constant(self->mem, self->code, self->type, number);
}

/* Of an amount, its complement and its mask; of a mask, its position and its length. */
static void guess_fields(guesser *self, const expression_node *constant) {
    uint128 c = constant->number;
    uint32_t bits = ir_bits(constant->type);
    guess(self, c);
    guess(self, c < bits ? bits - c : ir_popcount(c));
    guess(self, c < bits ? (uint128)1 << c : ir_trailing_zeros(c, bits));
    guess(self, -c);
}

static void guess_neighbours(guesser *self, const expression_node *constant) {
    uint128 c = constant->number;
    uint32_t bits = ir_bits(constant->type);
    guess(self, ~c);
    guess(self, c + 1);
    guess(self, c - 1);
    guess(self, c < bits ? ir_low_bits(bits - (uint32_t)c) : c >> ir_trailing_zeros(c, bits - 1));
}

static void guess_combinations(guesser *self, uint128 a, uint128 b) {
    guess(self, a + b);
    guess(self, a - b);
    guess(self, b < 64 ? a << b : a & b);
    guess(self, b < 64 ? a >> b : a ^ b);
    guess(self, a * b);
}

static void guess_integers(guesser *self, const expression *constants) {
    guess(self, 1);
    guess(self, ~(uint128)0);
    guess(self, ir_bits(self->type) - 1);
    vec_each (constant, constants)
        guess_fields(self, constant);
    vec_each (constant, constants)
        guess_neighbours(self, constant);
    vec_each (first, constants)
        vec_each (second, constants)
            if (first != second)
                guess_combinations(self, first->number, second->number);
}

void add_likely_constants(arena *mem, expression *code, uint32_t own, ir_type type) {
    expression constants = {0};
    for (const expression_node *node = code->items; node < code->items + own; node++)
        if (node->op == IR_CONST && ir_bits(node->type) > 1 &&
            (ir_is_int(type) ? ir_is_int(node->type) : node->type == type))
            vec_push(mem, &constants, *node);
    guesser self = {mem, code, type, code->count + MOST_CONSTANTS};
    guess(&self, 0);
    if (ir_bits(type) <= CODE_BITS)
        for (uint32_t number = 1; number <= lane_mask(type); number++)
            guess(&self, number);
    else if (ir_is_int(type))
        guess_integers(&self, &constants);
    else
        vec_each (constant, &constants)
            guess(&self, constant->number ^ (uint128)1 << (ir_bits(type) - 1));
}
