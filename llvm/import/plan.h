/* The control flow of a function, laid out before any node is made. Each LLVM block is one piece, or several if its
 * switch or its condition takes more than one branch. Until they are ordered, the first pieces are the LLVM blocks. */
#pragma once
#include "llvm/import/importer.h"

/* What a piece branches on. All but the first three are about a switch's operand. */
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
    LLVMValueRef operand;
    int128 low, high;
    uint64_t mask;
    uint32_t follows; /* for bits and tables: the piece that may already have the distance, or IR_NONE */
} piece_test;

typedef struct {
    source_block *origin;
    piece_test test;
    uint32_t delay;         /* its place among the pieces that test one condition */
    uint32_t next;          /* in the layout; IR_NONE for the last */
    ir_value distance, bit; /* what its test computed for those that follow it, or IR_NONE */
} piece;

typedef struct {
    importer *im;
    VEC(piece) pieces;
    VEC(ir_block) blocks;   /* one for each piece, with only its ending, successors and table */
    uint32_t guard_failure; /* the piece that reports a smashed stack; 0 for none */
    index_vec edge_index;   /* by piece: where it was last put among some piece's successors */
} plan;

/* Follows `after` in the layout, and is a piece of the same block. */
uint32_t plan_add_piece(plan *flow, uint32_t after);
/* Merges it with an earlier edge to the same piece. The weights of a piece's edges may have any scale. */
void plan_add_edge(plan *flow, uint32_t from, uint32_t to, double weight);
void plan_jump(plan *flow, uint32_t from, uint32_t to);
void plan_branch(plan *flow, uint32_t from, piece_test test, ir_edge taken, ir_edge otherwise);

/* These take an edge for each label of the instruction. */
void plan_condition(plan *flow, uint32_t block, LLVMValueRef branch, const ir_edge *edges);
void plan_switch(plan *flow, uint32_t block, LLVMValueRef instruction, const ir_edge *edges);

/* Needs the probabilities of the pieces to be final. */
void plan_constant_edges(plan *flow, const ir_function *graph);

/* Makes the plan, whose blocks are in the order of the pieces. */
void plan_function(plan *flow);
/* Moves the reachable blocks to `ordered`, so that only edges that close a cycle go backward, and otherwise keeps them
 * as `layout` lists them. Returns the new index of each, or IR_NONE. */
uint32_t *plan_order(importer *im, const ir_block *blocks, const index_vec *layout, ir_function *ordered);

static inline LLVMValueRef terminator_of(const plan *flow, uint32_t index) {
    return instruction_at(flow->im, flow->pieces.items[index].origin->last);
}
