/* Gives a block of its own to an edge that hands a constant to a phi. The constant would otherwise be made before the
 * branch, every time, and hold a register on the other paths. If it needs no instruction after all, llc removes the
 * block. */
#include "ir/passes/plan.h"

/* `detours` has, for each target that needs one, the target itself or the subblock last put before it. */
static void split_edges_of(plan *flow, uint32_t from, uint32_t *detours) {
    for (uint32_t i = 0; i < flow->blocks.items[from].successors.count; i++) {
        ir_edge *edge = &flow->blocks.items[from].successors.items[i];
        if (!detours[edge->block])
            continue;
        uint32_t added = detours[edge->block] = plan_add_subblock(flow, from);
        plan_jump(flow, added, edge->block);
        edge->block = added;
    }
    vec_each (target, &flow->blocks.items[from].table)
        *target = detours[*target] ? detours[*target] : *target;
}

static bool can_split_edges(const plan *flow, uint32_t from) {
    const ir_block *block = &flow->blocks.items[from];
    return block->ending == IR_END_BRANCH || block->table.count;
}

void plan_split_edges(plan *flow, uint32_t sources, const index_vec *targets) {
    uint32_t *detours = ARENA_ARRAY(flow->scratch, uint32_t, flow->subblocks.count);
    for (uint32_t first = 0; first < sources; first++) {
        const index_vec *own = &targets[first];
        if (!own->count)
            continue;
        vec_each (target, own)
            detours[*target] = *target;
        const struct source_block *origin = flow->subblocks.items[first].origin;
        for (uint32_t at = first; at != IR_NONE && flow->subblocks.items[at].origin == origin;
             at = flow->subblocks.items[at].next)
            if (can_split_edges(flow, at))
                split_edges_of(flow, at, detours);
        vec_each (target, own)
            detours[*target] = 0;
    }
}
