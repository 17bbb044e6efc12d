/* Once a loop has advanced a counter or a pointer, reading the old value would cost a copy in every iteration. Such
 * readers take it from the new value instead, which in an address is free. */
#include "select/legalize/prepare.h"

enum { LONGEST_STEP = 128, MOST_DOMINATORS = 16 };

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
        step_size(in, found->step) == step_size(in, node->args[1]))
        found->stepping_access = access;
}

counter *find_counters(const lowering *lower) {
    const ir_function *in = lower->in;
    counter *counters = NULL;
    vec_each (phi, &in->phis) {
        ir_type type = in->nodes.items[phi->node].type;
        ir_value step = type == IR_I32 || type == ir_int(in->pointer_bits) ? find_step(in, phi) : IR_NONE;
        if (step == IR_NONE || lower->hooks->mark_divergence)
            continue;
        counters = counters ? counters : ARENA_ARRAY(lower->mem, counter, in->nodes.count);
        counters[phi->node].step = step;
    }
    for (ir_value value = 0; counters && value < in->nodes.count; value++)
        if (in->nodes.items[value].op == IR_LOAD || in->nodes.items[value].op == IR_STORE)
            note_access(in, counters, value);
    return counters;
}

static bool follows_closely(const ir_function *in, uint32_t block, uint32_t dominator) {
    for (uint32_t steps = 0; steps < MOST_DOMINATORS && block > dominator; steps++) {
        block = in->blocks.items[block].dominator;
        if (block == dominator)
            return true;
    }
    return false;
}

/* The counter's new value, or IR_NONE if the old one is still there to be read. */
static ir_value new_value(lowering *lower, const counter *found) {
    const ir_function *in = lower->in;
    uint32_t block = in->nodes.items[found->step].block;
    if (block != lower->place.block)
        return follows_closely(in, lower->place.block, block) ? lower_use(lower, found->step) : IR_NONE;
    bool has_stepped = found->stepping_access && lower->lowered[found->stepping_access];
    return has_stepped ? lower->lowered[in->nodes.items[found->stepping_access].args[1]] : IR_NONE;
}

ir_value lower_from_step(lowering *lower, ir_value old) {
    counter *found = lower->counters ? &lower->counters[old] : NULL;
    /* llc sinks a step that only the phi reads. */
    if (!found || !found->step || (lower->uses[found->step] == 1 && !found->stepping_access))
        return IR_NONE;
    if (found->restored && lower->out->nodes.items[found->restored].block == lower->place.block)
        return found->restored;
    ir_value advanced = new_value(lower, found);
    if (advanced == IR_NONE)
        return IR_NONE;
    /* Without the pin, rules would find the old value again. */
    ir_value pinned = LOWER(lower, IR_PIN, lowered_type(lower, advanced), advanced);
    return found->restored = lower_offset(lower, pinned, (int64_t)-step_size(lower->in, found->step));
}

ir_value lower_repeated_step(const lowering *lower, ir_value old) {
    const ir_function *in = lower->in;
    const ir_node *node = &in->nodes.items[old];
    const counter *found = lower->counters && node->op == IR_ADD ? &lower->counters[node->args[0]] : NULL;
    if (!found || found->step != old || !found->stepping_access || found->stepping_access > old)
        return IR_NONE;
    return lower->lowered[in->nodes.items[found->stepping_access].args[1]];
}
