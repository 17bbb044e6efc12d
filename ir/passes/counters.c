#include "ir/passes/counters.h"

enum { LONGEST_INCREMENT = 128 };

static bool is_increment_of(const ir_function *in, ir_value value, ir_value phi) {
    const ir_node *node = &in->nodes.items[value];
    return node->op == IR_ADD && node->args[0] == phi && in->nodes.items[node->args[1]].op == IR_CONST;
}

static int128 increment_size(const ir_function *in, ir_value increment) {
    const ir_node *node = &in->nodes.items[increment];
    return ir_sign_extend(in->nodes.items[node->args[1]].constant, ir_bits(node->type));
}

/* The value that every turn of the loop gives the phi, if it is a short increment; else IR_NONE. */
static ir_value find_increment(const ir_function *in, const ir_phi *phi) {
    const ir_node *node = &in->nodes.items[phi->node];
    ir_value increment = IR_NONE;
    vec_each (input, &phi->inputs) {
        if (input->block < node->block)
            continue;
        if (!is_increment_of(in, input->value, phi->node) || (increment != IR_NONE && increment != input->value))
            return IR_NONE;
        increment = input->value;
    }
    bool is_short = increment != IR_NONE && increment_size(in, increment) >= -LONGEST_INCREMENT &&
                    increment_size(in, increment) <= LONGEST_INCREMENT;
    return is_short && in->blocks.items[in->nodes.items[increment].block].loop == node->block ? increment : IR_NONE;
}

/* An access at the new address can do the increment itself. Otherwise llc moves the increment below the readers in its
 * block.
 */
static void note_access(const ir_function *in, counter *counters, ir_value access) {
    const ir_node *node = &in->nodes.items[access];
    const ir_node *address = &in->nodes.items[node->args[1]];
    if (address->op != IR_ADD || !is_increment_of(in, node->args[1], address->args[0]) || address->block != node->block)
        return;
    counter *found = &counters[address->args[0]];
    if (found->increment && !found->incrementing_access && in->nodes.items[found->increment].block == node->block &&
        found->amount == increment_size(in, node->args[1]))
        found->incrementing_access = access;
}

const counter *ir_find_counters(arena *mem, const ir_function *in) {
    counter *counters = NULL;
    vec_each (phi, &in->phis) {
        ir_type type = in->nodes.items[phi->node].type;
        ir_value increment = type == IR_I32 || type == ir_int(in->pointer_bits) ? find_increment(in, phi) : IR_NONE;
        if (increment == IR_NONE)
            continue;
        counters = counters ? counters : ARENA_ARRAY(mem, counter, in->nodes.count);
        counters[phi->node] = (counter){increment, .amount = (int64_t)increment_size(in, increment)};
    }
    for (ir_value value = 0; counters && value < in->nodes.count; value++)
        if (in->nodes.items[value].op == IR_LOAD || in->nodes.items[value].op == IR_STORE)
            note_access(in, counters, value);
    return counters;
}
