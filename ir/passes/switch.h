/* The pass lower-switches: from a switch to comparisons, bit tests and jump tables. */
#pragma once
#include "ir/passes/plan.h"

typedef struct {
    uint32_t word_bits;      /* the most values that one set of bit tests covers */
    uint32_t min_jump_table; /* in ranges of cases; 0 forbids tables */
    uint32_t max_jump_table;
    uint32_t min_jump_table_density; /* in percent */
    bool for_min_size;
} switch_limits;

typedef struct {
    int128 value; /* extended by its sign */
    ir_edge edge;
} switch_case;

typedef struct {
    void *operand; /* as in branch_test */
    uint32_t width;
    VEC(switch_case) cases;
    ir_edge fallback;
    bool fallback_unreachable;
} switch_instruction;

/* Ends the subblock `block` in the switch, which has at least one case. */
void plan_switch(plan *flow, uint32_t block, const switch_instruction *instruction, const switch_limits *limits);
/* Makes the condition or the index of a subblock that plan_switch ended. Those that it follows have theirs. */
ir_value ir_build_switch_test(ir_builder *at, const plan *flow, subblock *current, ir_value operand);
/* Whether `value` is from `low` to `high`, counting upward with wrapping. */
ir_value ir_build_range_test(ir_builder *at, ir_value value, uint128 low, uint128 high);
