/* Carries out the pass reuse-counters: see ir/passes/counters.h. */
#include "select/legalize/prepare.h"

enum { MOST_DOMINATORS = 16 };

static bool follows_closely(const ir_function *in, uint32_t block, uint32_t dominator) {
    for (uint32_t increments = 0; increments < MOST_DOMINATORS && block > dominator; increments++) {
        block = in->blocks.items[block].dominator;
        if (block == dominator)
            return true;
    }
    return false;
}

/* The counter's new value, or IR_NONE if the old one is still there to be read. */
static ir_value new_value(lowering *lower, const counter *found) {
    const ir_function *in = lower->in;
    uint32_t block = in->nodes.items[found->increment].block;
    if (block != lower->cursor.block)
        return follows_closely(in, lower->cursor.block, block) ? lower_use(lower, found->increment) : IR_NONE;
    bool has_advanced = found->incrementing_access && lower->lowered[found->incrementing_access];
    return has_advanced ? lower->lowered[in->nodes.items[found->incrementing_access].args[1]] : IR_NONE;
}

ir_value lower_from_increment(lowering *lower, ir_value old) {
    const counter *found = lower->counters ? &lower->counters[old] : NULL;
    /* llc sinks an increment that only the phi reads. */
    if (!found || !found->increment || (lower->uses[found->increment] == 1 && !found->incrementing_access))
        return IR_NONE;
    if (lower->restored[old] && lower->out->nodes.items[lower->restored[old]].block == lower->cursor.block)
        return lower->restored[old];
    ir_value advanced = new_value(lower, found);
    if (advanced == IR_NONE)
        return IR_NONE;
    /* Without the pin, rules would find the old value again. */
    ir_value pinned = LOWER(lower, IR_PIN, lowered_type(lower, advanced), advanced);
    return lower->restored[old] = lower_offset(lower, pinned, -found->amount);
}

ir_value lower_repeated_increment(const lowering *lower, ir_value old) {
    const ir_function *in = lower->in;
    const ir_node *node = &in->nodes.items[old];
    const counter *found = lower->counters && node->op == IR_ADD ? &lower->counters[node->args[0]] : NULL;
    if (!found || found->increment != old || !found->incrementing_access || found->incrementing_access > old)
        return IR_NONE;
    return lower->lowered[in->nodes.items[found->incrementing_access].args[1]];
}
