#include "ir/passes/counters.h"

enum { LONGEST_STEP = 128 };

static bool is_step_of(const ir_function *in, ir_value value, ir_value phi) {
    const ir_node *node = &in->nodes.items[value];
    return node->op == IR_ADD && node->args[0] == phi && in->nodes.items[node->args[1]].op == IR_CONST;
}

static int128 step_size(const ir_function *in, ir_value step) {
    const ir_node *node = &in->nodes.items[step];
    return ir_sign_extend(in->nodes.items[node->args[1]].constant, ir_bits(node->type));
}

/* The value that every turn of the loop gives the phi, if it is a short step; else IR_NONE. */
static ir_value find_step(const ir_function *in, const ir_phi *phi) {
    const ir_node *node = &in->nodes.items[phi->node];
    ir_value step = IR_NONE;
    vec_each (input, &phi->inputs) {
        if (input->block < node->block)
            continue;
        if (!is_step_of(in, input->value, phi->node) || (step != IR_NONE && step != input->value))
            return IR_NONE;
        step = input->value;
    }
    bool is_short = step != IR_NONE && step_size(in, step) >= -LONGEST_STEP && step_size(in, step) <= LONGEST_STEP;
    return is_short && in->blocks.items[in->nodes.items[step].block].loop == node->block ? step : IR_NONE;
}

/* An access at the new address can make the step itself. Otherwise llc moves the step below the readers in its block.
 */
static void note_access(const ir_function *in, counter *counters, ir_value access) {
    const ir_node *node = &in->nodes.items[access];
    const ir_node *address = &in->nodes.items[node->args[1]];
    if (address->op != IR_ADD || !is_step_of(in, node->args[1], address->args[0]) || address->block != node->block)
        return;
    counter *found = &counters[address->args[0]];
    if (found->step && !found->stepping_access && in->nodes.items[found->step].block == node->block &&
        found->amount == step_size(in, node->args[1]))
        found->stepping_access = access;
}

const counter *ir_find_counters(arena *mem, const ir_function *in) {
    counter *counters = NULL;
    vec_each (phi, &in->phis) {
        ir_type type = in->nodes.items[phi->node].type;
        ir_value step = type == IR_I32 || type == ir_int(in->pointer_bits) ? find_step(in, phi) : IR_NONE;
        if (step == IR_NONE)
            continue;
        counters = counters ? counters : ARENA_ARRAY(mem, counter, in->nodes.count);
        counters[phi->node] = (counter){step, .amount = (int64_t)step_size(in, step)};
    }
    for (ir_value value = 0; counters && value < in->nodes.count; value++)
        if (in->nodes.items[value].op == IR_LOAD || in->nodes.items[value].op == IR_STORE)
            note_access(in, counters, value);
    return counters;
}
