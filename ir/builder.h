/* Appending nodes to the last block of a function. */
#pragma once
#include "ir/function.h"

typedef struct {
    ir_function *function;
    uint32_t block, location, source; /* of new nodes */
    ir_value state;                   /* of memory, after the nodes so far */
} ir_builder;

ir_value ir_build(ir_builder *at, const ir_node *node);
/* Unused operands are IR_NONE. */
ir_value ir_build_op(ir_builder *at, ir_op op, ir_type type, ir_value a, ir_value b, ir_value c, ir_value d);
ir_value ir_build_constant(ir_builder *at, ir_type type, uint128 lane);
ir_value ir_build_undefined(ir_builder *at, ir_type type);
ir_value ir_build_bitcast(ir_builder *at, ir_type type, ir_value value);
/* Truncates each lane, or extends it by `extension`. */
ir_value ir_build_resize(ir_builder *at, ir_op extension, ir_type type, ir_value value);
/* `count` lanes from `first` on. */
ir_value ir_build_lanes(ir_builder *at, ir_value vector, uint32_t first, uint32_t count);
/* The lanes of all the values, in order. */
ir_value ir_build_concat(ir_builder *at, const ir_value *values, uint32_t count);
ir_value ir_build_slot(ir_builder *at, ir_type type, uint32_t slot);
/* Also makes a node for each result. */
ir_value ir_build_call(ir_builder *at, const ir_call *call);

/* Makes a block return the arguments of `call`, by its transfer. */
void ir_set_return(ir_function *function, ir_block *block, const ir_call *call);

uint32_t ir_add_slot(ir_function *function, const ir_slot *slot);
uint32_t ir_add_symbol(ir_function *function, const ir_symbol *symbol);
/* IR_UNNAMED_ACCESS once the table is full. */
uint32_t ir_add_access(ir_function *function, const ir_access_entry *entry);
void ir_add_argument(ir_function *function, ir_arguments *list, const ir_argument *argument);
/* Promises that `value` is an extension from `bits` bits. */
void ir_promise_extension(ir_function *function, ir_value value, ir_op extension, uint32_t bits);
/* Promises that these bits of `value`, an integer, are zero. */
void ir_promise_zeros(ir_function *function, ir_value value, uint64_t zeros);
/* Puts the promises in the order of their values, once all are made. */
void ir_sort_promises(ir_function *function);

static inline const ir_node *ir_built(const ir_builder *at, ir_value value) {
    return &at->function->nodes.items[value];
}
