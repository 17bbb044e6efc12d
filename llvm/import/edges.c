/* Gives a block of its own to an unlikely edge that hands a constant to a phi. The constant would otherwise be made
 * before the branch, every time. If it needs no instruction after all, llc removes the block. */
#include "llvm/import/plan.h"

/* Such a block often costs a jump. Outside loops, that is worth its bytes only if the edge is rare. */
static const float MOST_LIKELY_IN_LOOP = 0.5F;
static const float MOST_LIKELY_ELSEWHERE = 0.2F;

/* Lists, for each LLVM block, the pieces that start with a phi to which it gives a constant. */
static index_vec *find_constant_inputs(const plan *flow) {
    importer *im = flow->im;
    index_vec *targets = ARENA_ARRAY(im->scratch, index_vec, im->blocks.count);
    vec_each (block, &im->blocks) {
        const LLVMValueRef *phi = &im->source->instructions[block->first];
        for (; block->piece != IR_NONE && LLVMIsAPHINode(*phi); phi++) {
            for (unsigned i = 0, count = LLVMCountIncoming(*phi); i < count; i++) {
                LLVMValueRef value = LLVMGetIncomingValue(*phi, i);
                if (!LLVMIsAConstant(value) || LLVMIsUndef(value))
                    continue;
                const source_block *from = pointer_map_get(&im->known, LLVMGetIncomingBlock(*phi, i));
                vec_push(im->scratch, &targets[from - im->blocks.items], block->piece);
            }
        }
    }
    return targets;
}

/* `detours` has, for each target that needs one, the target itself or the piece last put before it. */
static void split_edges_of(plan *flow, uint32_t from, float most_likely, uint32_t *detours) {
    for (uint32_t i = 0; i < flow->blocks.items[from].successors.count; i++) {
        ir_edge *edge = &flow->blocks.items[from].successors.items[i];
        if (!detours[edge->block])
            continue;
        detours[edge->block] = edge->block;
        if (edge->probability > most_likely)
            continue;
        uint32_t added = detours[edge->block] = plan_add_piece(flow, from);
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

void plan_constant_edges(plan *flow, const ir_function *graph) {
    importer *im = flow->im;
    const index_vec *targets = find_constant_inputs(flow);
    uint32_t count = flow->pieces.count;
    uint32_t *detours = ARENA_ARRAY(im->scratch, uint32_t, count);
    vec_each (block, &im->blocks) {
        const index_vec *own = &targets[block - im->blocks.items];
        if (!own->count || block->piece == IR_NONE)
            continue;
        float most_likely =
            graph->blocks.items[block->piece].loop == IR_NONE ? MOST_LIKELY_ELSEWHERE : MOST_LIKELY_IN_LOOP;
        vec_each (target, own)
            detours[*target] = *target;
        for (uint32_t at = block->piece; at != IR_NONE && flow->pieces.items[at].origin == block;
             at = flow->pieces.items[at].next)
            if (can_split_edges(flow, at))
                split_edges_of(flow, at, most_likely, detours);
        vec_each (target, own)
            detours[*target] = 0;
    }
}
