/* The control flow of a function, laid out before any node is made. Each source block is one subblock, or several if
 * its switch or its condition takes more than one branch. Until they are ordered, the first subblocks are the source
 * blocks.
 */
#pragma once
#include "ir/builder.h"

/* What a subblock branches on. All but the first three are about a switch's operand. */
typedef enum {
    TEST_NONE,
    TEST_CONDITION,
    TEST_GUARD,   /* the stack protector's value has been overwritten */
    TEST_BELOW,   /* it is less than `low` */
    TEST_RANGE,   /* it is from `low` to `high` */
    TEST_EITHER,  /* it is `low` or `high`, which differ in one bit */
    TEST_OUTSIDE, /* it is not from `low` to `high` */
    TEST_BITS,    /* given that it is, `mask` has the bit for its distance from `low` */
    TEST_TABLE,   /* no test: that distance is the index */
} test_kind;

typedef struct {
    test_kind kind;
    void *operand; /* the importer's name for it */
    int128 low, high;
    uint64_t mask;
    uint32_t follows; /* for bits and tables: the subblock that may already have the distance, or IR_NONE */
} branch_test;

typedef struct {
    struct source_block *origin; /* the importer's */
    branch_test test;
    uint32_t delay;         /* its position among the subblocks that test one condition */
    uint32_t next;          /* in the layout; IR_NONE for the last */
    ir_value distance, bit; /* what its test computed for those that follow it, or IR_NONE */
} subblock;

typedef struct {
    arena *mem, *scratch; /* the first is the function's, and gets the successors and tables */
    VEC(subblock) subblocks;
    VEC(ir_block) blocks; /* one for each subblock, with only its ending, successors and table */
    index_vec edge_index; /* by subblock: where it was last put among some subblock's successors */
} plan;

/* It has no origin, and is not in the layout. */
uint32_t plan_new_subblock(plan *flow);
/* Follows `after` in the layout, and is a subblock of the same block. */
uint32_t plan_add_subblock(plan *flow, uint32_t after);
/* Merges it with an earlier edge to the same subblock. The weights of a subblock's edges may have any scale. */
void plan_add_edge(plan *flow, uint32_t from, uint32_t to, double weight);
void plan_jump(plan *flow, uint32_t from, uint32_t to);
void plan_branch(plan *flow, uint32_t from, branch_test test, ir_edge taken, ir_edge otherwise);
/* Turns the weights of its edges into probabilities. */
void plan_normalise(ir_block *block);

/* The pass split-edges. `targets` lists, for each of the source blocks, those that start with a phi to which it gives a
 * constant. */
void plan_split_edges(plan *flow, uint32_t sources, const index_vec *targets);

/* Moves the reachable blocks to `ordered`, so that only edges that close a cycle go backward, and otherwise keeps them
 * as `layout` lists them. Returns the new index of each, or IR_NONE. */
uint32_t *plan_order(arena *scratch, const ir_block *blocks, const index_vec *layout, ir_function *ordered);
