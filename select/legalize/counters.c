/* Carries out the pass reuse-counters: see ir/passes/counters.h. */
#include "select/legalize/prepare.h"

enum { MOST_DOMINATORS = 16 };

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
    const counter *found = lower->counters ? &lower->counters[old] : NULL;
    /* llc sinks a step that only the phi reads. */
    if (!found || !found->step || (lower->uses[found->step] == 1 && !found->stepping_access))
        return IR_NONE;
    if (lower->restored[old] && lower->out->nodes.items[lower->restored[old]].block == lower->place.block)
        return lower->restored[old];
    ir_value advanced = new_value(lower, found);
    if (advanced == IR_NONE)
        return IR_NONE;
    /* Without the pin, rules would find the old value again. */
    ir_value pinned = LOWER(lower, IR_PIN, lowered_type(lower, advanced), advanced);
    return lower->restored[old] = lower_offset(lower, pinned, -found->amount);
}

ir_value lower_repeated_step(const lowering *lower, ir_value old) {
    const ir_function *in = lower->in;
    const ir_node *node = &in->nodes.items[old];
    const counter *found = lower->counters && node->op == IR_ADD ? &lower->counters[node->args[0]] : NULL;
    if (!found || found->step != old || !found->stepping_access || found->stepping_access > old)
        return IR_NONE;
    return lower->lowered[in->nodes.items[found->stepping_access].args[1]];
}
