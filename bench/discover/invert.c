#include "bench/discover/invert.h"

#include "support/random.h"

enum { TRIALS = 4, SELECTOR_CODES = 16 };

typedef struct {
    const component *maker;
    uint32_t hole;
    const column *operands[IR_MAX_ARITY];
    uint64_t steps;
} prober;

static column probe(prober *self, uint64_t number) {
    column operand;
    column result;
    column_fill(&operand, number);
    self->operands[self->hole] = &operand;
    column_evaluate(&self->maker->plain, self->operands, &result);
    self->operands[self->hole] = NULL;
    self->steps += self->maker->steps + 2;
    return result;
}

/* Cares for the bits on which all the values that will do agree. */
static bool invert_by_cases(prober *self, const column *wanted, specification *needed) {
    uint64_t mask = lane_mask(needed->type);
    column zeros = {0};
    column ones = {0};
    for (uint64_t number = 0; number <= mask; number++) {
        column result = probe(self, number);
        for (uint32_t test = 0; test < FIRST_SAMPLES; test++) {
            uint64_t fits = result.at[test] == wanted->at[test] ? mask : 0;
            zeros.at[test] |= ~number & fits;
            ones.at[test] |= number & fits;
        }
    }
    for (uint32_t test = 0; test < FIRST_SAMPLES; test++) {
        if (!(zeros.at[test] | ones.at[test]))
            return false;
        needed->care.at[test] = zeros.at[test] ^ ones.at[test];
        needed->wanted.at[test] = ones.at[test] & needed->care.at[test];
    }
    return true;
}

static bool invert_by_offset(prober *self, const column *wanted, specification *needed) {
    column base = probe(self, 0);
    column next = probe(self, 1);
    uint64_t mask = lane_mask(needed->type);
    for (uint32_t test = 0; test < FIRST_SAMPLES; test++)
        needed->wanted.at[test] = (wanted->at[test] - base.at[test]) * (next.at[test] - base.at[test]) & mask;
    column_fill(&needed->care, mask);
    return true;
}

static uint64_t shifted_right(uint64_t bits, int distance) {
    return distance >= 0 ? bits >> distance : bits << -distance;
}

static bool invert_by_bits(prober *self, const column *wanted, specification *needed) {
    uint64_t mask = lane_mask(needed->type);
    column base = probe(self, 0);
    column full = probe(self, mask);
    for (uint32_t test = 0; test < FIRST_SAMPLES; test++)
        if ((wanted->at[test] ^ base.at[test]) & ~(full.at[test] ^ base.at[test]))
            return false;
    int top = (int)ir_bits(needed->type) - 1;
    column lowest = probe(self, 1);
    column highest = probe(self, (uint64_t)1 << top);
    for (uint32_t test = 0; test < FIRST_SAMPLES; test++) {
        uint64_t low = lowest.at[test] ^ base.at[test];
        uint64_t high = highest.at[test] ^ base.at[test];
        int distance = low ? __builtin_ctzll(low) : high ? __builtin_ctzll(high) - top : 0;
        needed->care.at[test] = shifted_right(full.at[test] ^ base.at[test], distance) & mask;
        needed->wanted.at[test] = shifted_right(wanted->at[test] ^ base.at[test], distance) & mask;
    }
    return true;
}

/* A mask of the bytes in which two columns never differ. */
static uint64_t equal_bytes(const column *a, const column *b) {
    uint64_t differing = 0;
    for (uint32_t test = 0; test < FIRST_SAMPLES; test++)
        differing |= a->at[test] ^ b->at[test];
    uint64_t equal = 0;
    for (uint64_t byte = 0xff; byte; byte <<= 8)
        equal |= differing & byte ? 0 : byte;
    return equal;
}

static bool invert_by_bytes(prober *self, const column *wanted, specification *needed) {
    uint64_t mask = lane_mask(needed->type);
    uint64_t open = mask;
    uint64_t constant = 0;
    for (uint64_t code = 0; code < SELECTOR_CODES && open; code++) {
        uint64_t spread = code * (mask / 0xff);
        column result = probe(self, spread);
        uint64_t settled = open & equal_bytes(&result, wanted);
        constant |= spread & settled;
        open &= ~settled;
    }
    column_fill(&needed->wanted, constant);
    column_fill(&needed->care, mask);
    return !open;
}

bool invert(const component *maker, uint32_t hole, inverse_method method, const column *const *operands,
            const column *wanted, specification *needed, uint64_t *steps) {
    prober self = {maker, .hole = hole};
    memcpy((void *)self.operands, (const void *)operands, maker->arity * sizeof *operands);
    needed->type = maker->operand_types[hole];
    bool possible = method == INVERSE_BY_CASES    ? invert_by_cases(&self, wanted, needed)
                    : method == INVERSE_BY_OFFSET ? invert_by_offset(&self, wanted, needed)
                    : method == INVERSE_BY_BITS   ? invert_by_bits(&self, wanted, needed)
                                                  : invert_by_bytes(&self, wanted, needed);
    *steps += self.steps;
    return possible;
}

static bool passes_trial(const component *maker, uint32_t hole, inverse_method method, random_source *random) {
    column values[IR_MAX_ARITY];
    const column *operands[IR_MAX_ARITY] = {0};
    for (uint32_t arg = 0; arg < maker->arity; arg++) {
        ir_type type = maker->operand_types[arg];
        bool is_small = maker->operand_kinds[arg] >= OPERAND_AMOUNT && ir_bits(type) > CODE_BITS;
        for (uint32_t test = 0; test < FIRST_SAMPLES; test++)
            values[arg].at[test] =
                is_small ? random_below(random, ir_bits(type)) : random_next(random) & lane_mask(type);
        operands[arg] = &values[arg];
    }
    if (method == INVERSE_BY_BYTES) /* with the lowest codes, as higher ones may repeat them */
        column_fill(&values[hole], random_next(random) & lane_mask(maker->operand_types[hole]) / 0xff * 7);
    column result;
    column_evaluate(&maker->plain, operands, &result);
    specification needed;
    if (!invert(maker, hole, method, operands, &result, &needed, &(uint64_t){0}))
        return false;
    uint64_t cared = 0;
    uint64_t wrong = 0;
    for (uint32_t test = 0; test < FIRST_SAMPLES; test++) {
        cared |= needed.care.at[test];
        wrong |= (needed.wanted.at[test] ^ values[hole].at[test]) & needed.care.at[test];
    }
    return cared && !wrong;
}

inverse_method inverse_of(const component *maker, uint32_t hole) {
    if (maker->operand_kinds[hole] >= OPERAND_AMOUNT)
        return INVERSE_NONE;
    if (ir_bits(maker->operand_types[hole]) <= CODE_BITS)
        return INVERSE_BY_CASES;
    inverse_method last = hole == 2 && maker->op >= IR_GENERIC_OPS ? INVERSE_BY_BYTES : INVERSE_BY_BITS;
    for (inverse_method method = INVERSE_BY_OFFSET; method <= last; method++) {
        random_source random = {1};
        uint32_t passed = 0;
        while (passed < TRIALS && passes_trial(maker, hole, method, &random))
            passed++;
        if (passed == TRIALS)
            return method;
    }
    return INVERSE_NONE;
}
