/* Finds comparisons and subtractions of the values that the branch before them has just compared. If both subtract in
 * the same order, llc can do it once. */
#include "ir/passes/passes.h"

static bool compares_integers(const ir_function *function, const ir_node *node) {
    return ir_typing_of(node->op) == TYPING_INT_TEST && function->nodes.items[node->args[0]].op != IR_CONST &&
           function->nodes.items[node->args[1]].op != IR_CONST;
}

static bool has_same_operands(const ir_node *a, const ir_node *b) {
    return (a->args[0] == b->args[0] && a->args[1] == b->args[1]) ||
           (a->args[0] == b->args[1] && a->args[1] == b->args[0]);
}

static void subtract_from(ir_node *comparison, ir_value minuend) {
    bool is_equality = comparison->op == IR_EQ || comparison->op == IR_NE;
    ir_value first = comparison->args[0];
    comparison->flags = is_equality || first != minuend ? IR_REPEATED : 0;
    if (is_equality && first != minuend) {
        comparison->args[0] = minuend;
        comparison->args[1] = first;
    }
}

/* Only a block's first comparison can find the flags as the branch left them. */
static void agree_with(ir_function *function, const ir_block *block, ir_node *branch) {
    bool flags_survive = true;
    for (ir_value value = block->first; value < block->end; value++) {
        ir_node *node = &function->nodes.items[value];
        if (node->op == IR_SUB && has_same_operands(node, branch)) {
            subtract_from(branch, node->args[0]);
        } else if (flags_survive && compares_integers(function, node) && has_same_operands(node, branch)) {
            bool is_swapped = branch->flags & IR_REPEATED && branch->op != IR_EQ && branch->op != IR_NE;
            ir_value minuend = branch->args[is_swapped];
            subtract_from(branch, minuend);
            subtract_from(node, minuend);
        }
        flags_survive &= ir_typing_of(node->op) != TYPING_INT_TEST;
    }
}

void ir_mark_repeats(ir_function *function, const ir_pass_options *options) {
    (void)options;
    vec_each (block, &function->blocks) {
        if (block->predecessors.count != 1)
            continue;
        const ir_block *before = &function->blocks.items[block->predecessors.items[0]];
        if (before->ending == IR_END_BRANCH && compares_integers(function, &function->nodes.items[before->condition]))
            agree_with(function, block, &function->nodes.items[before->condition]);
    }
}
