/* The copy of a function that the selector sees. A GPU's registers hold one word for each thread, so its vectors are
 * lists of scalars, and its conditions are masks of lanes. */
#pragma once
#include "targets/amdgpu/internal.h"

/* The scalars that stand for one value. */
typedef struct {
    ir_value *items;
    uint32_t count;
} lanes;

/* A phi at the head of a divergent loop that keeps a condition for the lanes that have left it. */
typedef struct {
    uint32_t phi, exit_phi, latch;
} carried_mask;
typedef VEC(carried_mask) carried_masks;

typedef struct {
    arena *mem;
    lowering *lower;
    amdgpu_function *plan;
    const ir_function *in;
    ir_function *out;
    ir_node cursor;         /* the block, location and source that new nodes get */
    lanes *copies;          /* for each node of `in` */
    uint32_t *first_phi;    /* for each phi of `in`, the one that its first lane has */
    uint32_t *phi_blocks;   /* for each phi of `out` that is a copy */
    carried_masks *carried; /* for each block */
} reshaper;

/* reshape.c */
ir_value reshape_node(reshaper *copy, ir_op op, ir_type type, const ir_value *args);
#define RESHAPE(copy, op, type, ...) reshape_node((copy), (op), (type), (const ir_value[IR_MAX_ARITY]){__VA_ARGS__})
ir_value reshape_constant(reshaper *copy, ir_type type, uint128 bits);
ir_value reshape_undefined(reshaper *copy, ir_type type);
/* A lane may be a constant of the block that made its vector, and each block needs its own. */
ir_value reshape_here(reshaper *copy, ir_value value);

static inline const ir_node *reshaped(const reshaper *copy, ir_value value) {
    return &copy->out->nodes.items[value];
}

static inline lanes new_lanes(const reshaper *copy, uint32_t count) {
    return (lanes){ARENA_ARRAY(copy->mem, ir_value, count), count};
}

/* lanes.c */
/* The lanes of any node but a parameter, a phi, a call or its result. */
lanes lanes_of_node(reshaper *copy, const ir_node *old);
/* One vector of these scalars, and the reverse. */
ir_value lanes_join(reshaper *copy, const ir_value *scalars, uint32_t count);
void lanes_split(reshaper *copy, ir_value vector, ir_value *scalars);
lanes lanes_of_vector(reshaper *copy, ir_value vector);
/* How many lanes of such a vector one instruction computes on: 1 or 2. */
uint32_t lanes_together(const reshaper *copy, ir_type type);
/* Joins that many. Two that are one constant become its splat. */
ir_value lanes_pack(reshaper *copy, const ir_value *scalars, uint32_t count);
/* The same bits as lanes of another type. */
lanes lanes_as(reshaper *copy, lanes from, ir_type type);

/* signatures.c */
ir_arguments reshape_arguments(arena *mem, const ir_arguments *old);
void reshape_parameter(reshaper *copy, ir_value old);
void reshape_call(reshaper *copy, ir_value old);
void reshape_returned(reshaper *copy, const ir_block *old, ir_block *block);

/* lane_masks.c */
/* Adds the phis that carry masks around divergent loops; then in each block their nodes, and its inputs to them. */
void masks_plan(reshaper *copy);
void masks_start_block(reshaper *copy);
void masks_end_block(reshaper *copy);
/* What the current block gives a phi of conditions, whose lanes in this block have `value`. */
ir_value masks_phi_input(reshaper *copy, uint32_t phi, ir_value value);
