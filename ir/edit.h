/* Inserting nodes into a finished function, and removing them. New nodes wait in a list of their own, so that the
 * numbers and the addresses of the old ones hold until the edit is committed. */
#pragma once
#include "ir/function.h"

typedef struct {
    ir_node node;
    ir_value before; /* an old node of its block, or IR_NONE for the block's end */
} ir_insertion;

typedef struct {
    ir_function *function;
    VEC(ir_insertion) insertions;
} ir_editor;

/* A place that reads a value. */
typedef struct {
    ir_value *operand;
    ir_value user;  /* the node, call or phi; IR_NONE for the end of a block */
    uint32_t block; /* where it is read: for a phi, the predecessor */
} ir_use;

typedef void ir_use_visitor(void *context, ir_use use);
void ir_each_use(ir_function *function, ir_use_visitor *visit, void *context);

/* Nodes with the same `before` keep the order in which they were inserted. Only plain operators may be, and
 * phis whose entries the caller adds. */
ir_value ir_insert(ir_editor *edit, ir_node node, ir_value before);
/* Numbers all nodes in program order again. */
void ir_commit(ir_editor *edit);
/* Removes the integer arithmetic and the phis that nothing else needs, with their watches. */
void ir_sweep(ir_function *function);

/* One that edits of the function leave as it is. */
ir_function *ir_snapshot(const ir_function *function);

static inline bool ir_is_inserted(const ir_editor *edit, ir_value value) {
    return value >= edit->function->nodes.count;
}

static inline const ir_node *ir_edited_node(const ir_editor *edit, ir_value value) {
    uint32_t old = edit->function->nodes.count;
    return value < old ? &edit->function->nodes.items[value] : &edit->insertions.items[value - old].node;
}
