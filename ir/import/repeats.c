/* Finds comparisons of the values that the branch before them has just compared. If both subtract in the same order,
 * llc can keep the flags and drop the second. */
#include "ir/import/importer.h"

static bool compares_integers(const ir_function *function, const ir_node *node) {
    return ir_ops[node->op].typing == TYPING_INT_TEST && function->nodes.items[node->args[0]].op != IR_CONST &&
           function->nodes.items[node->args[1]].op != IR_CONST;
}

/* The agreed order has the earlier value first. */
static void agree_on_order(ir_node *node) {
    bool is_equality = node->op == IR_EQ || node->op == IR_NE;
    ir_value first = node->args[0];
    if (is_equality || first > node->args[1])
        node->flags |= IR_REPEATED;
    if (is_equality && first > node->args[1]) {
        node->args[0] = node->args[1];
        node->args[1] = first;
    }
}

void import_mark_repeats(ir_function *function) {
    ir_node *nodes = function->nodes.items;
    vec_each (block, &function->blocks) {
        if (block->predecessors.count != 1)
            continue;
        const ir_block *before = &function->blocks.items[block->predecessors.items[0]];
        if (before->ending != IR_END_BRANCH || !compares_integers(function, &nodes[before->condition]))
            continue;
        ir_node *first = &nodes[before->condition];
        for (ir_node *node = nodes + block->first; node < nodes + block->end; node++) {
            if (!compares_integers(function, node))
                continue;
            if ((node->args[0] == first->args[0] && node->args[1] == first->args[1]) ||
                (node->args[0] == first->args[1] && node->args[1] == first->args[0])) {
                agree_on_order(first);
                agree_on_order(node);
            }
            break;
        }
    }
}
