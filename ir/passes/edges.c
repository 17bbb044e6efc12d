/* Gives a block of its own to an unlikely edge that hands a constant to a phi. The constant would otherwise be made
 * before the branch, every time. If it needs no instruction after all, llc removes the block. */
#include "ir/passes/plan.h"

/* Such a block often costs a jump. Outside loops, that is worth its bytes only if the edge is rare. */
static const float MOST_LIKELY_IN_LOOP = 0.5F;
static const float MOST_LIKELY_ELSEWHERE = 0.2F;

/* `detours` has, for each target that needs one, the target itself or the subblock last put before it. */
static void split_edges_of(plan *flow, uint32_t from, float most_likely, uint32_t *detours) {
    for (uint32_t i = 0; i < flow->blocks.items[from].successors.count; i++) {
        ir_edge *edge = &flow->blocks.items[from].successors.items[i];
        if (!detours[edge->block])
            continue;
        detours[edge->block] = edge->block;
        if (edge->probability > most_likely)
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

void plan_split_edges(plan *flow, const ir_function *graph, const index_vec *targets) {
    uint32_t *detours = ARENA_ARRAY(flow->scratch, uint32_t, flow->subblocks.count);
    for (uint32_t first = 0; first < graph->blocks.count; first++) {
        const index_vec *own = &targets[first];
        if (!own->count)
            continue;
        float most_likely = graph->blocks.items[first].loop == IR_NONE ? MOST_LIKELY_ELSEWHERE : MOST_LIKELY_IN_LOOP;
        vec_each (target, own)
            detours[*target] = *target;
        const struct source_block *origin = flow->subblocks.items[first].origin;
        for (uint32_t at = first; at != IR_NONE && flow->subblocks.items[at].origin == origin;
             at = flow->subblocks.items[at].next)
            if (can_split_edges(flow, at))
                split_edges_of(flow, at, most_likely, detours);
        vec_each (target, own)
            detours[*target] = 0;
    }
}
