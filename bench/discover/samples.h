/* Test inputs for an expression, with the value of each node. */
#pragma once
#include "bench/discover/expression.h"

enum { FIRST_SAMPLES = 32, ALL_SAMPLES = 768 };

typedef struct {
    uint128 *values;
    bool *is_poison; /* or else it depends on the sign of a zero that `nsz` leaves open */
} sample;

typedef struct {
    uint32_t nodes;
    sample *rows; /* ALL_SAMPLES of them */
} sample_table;

/* `code` has only generic operators. The inputs have their facts. */
sample_table samples_new(arena *mem, const expression *code);
/* Whether each node has just one right value, as neither poison nor a NaN has. */
bool sample_is_exact(const expression *code, sample row);
/* Whether the equation holds on the first `count` samples. Its code starts with the table's, which has `from`. */
bool samples_agree(arena *mem, const rule_set *rules, const sample_table *table, const equation *claim, uint32_t count);
