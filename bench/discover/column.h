/* Evaluating an expression on the first samples all at once, for lanes of up to 64 bits. */
#pragma once
#include "bench/discover/samples.h"

typedef struct {
    uint64_t at[FIRST_SAMPLES];
} column;

static inline uint64_t lane_mask(ir_type type) {
    return (uint64_t)ir_low_bits(ir_bits(type));
}

void column_fill(column *out, uint64_t number);
bool column_equal(const column *a, const column *b);
bool column_is_constant(const column *values);
void column_evaluate(const expression *plain, const column *const *inputs, column *out);
/* The work of that, in the steps that budgets count. */
uint32_t column_steps(const expression *plain);
