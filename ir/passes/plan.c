#include "ir/passes/plan.h"

uint32_t plan_new_subblock(plan *flow) {
    arena *scratch = flow->scratch;
    vec_push(scratch, &flow->subblocks, (subblock){.next = IR_NONE, .distance = IR_NONE, .bit = IR_NONE});
    vec_push(scratch, &flow->blocks, (ir_block){.ending = IR_END_UNREACHABLE, .condition = IR_NONE});
    vec_push(scratch, &flow->edge_index, 0);
    return flow->subblocks.count - 1;
}

uint32_t plan_add_subblock(plan *flow, uint32_t after) {
    uint32_t added = plan_new_subblock(flow);
    flow->subblocks.items[added].origin = flow->subblocks.items[after].origin;
    flow->subblocks.items[added].next = flow->subblocks.items[after].next;
    flow->subblocks.items[after].next = added;
    return added;
}

void plan_add_edge(plan *flow, uint32_t from, uint32_t to, double weight) {
    ir_block *block = &flow->blocks.items[from];
    uint32_t *index = &flow->edge_index.items[to];
    if (*index >= block->successors.count || block->successors.items[*index].block != to) {
        *index = block->successors.count;
        vec_push(flow->mem, &block->successors, (ir_edge){to, 0});
    }
    block->successors.items[*index].probability += (float)(weight > 0 ? weight : 0);
}

void plan_jump(plan *flow, uint32_t from, uint32_t to) {
    flow->blocks.items[from].ending = IR_END_JUMP;
    plan_add_edge(flow, from, to, 1);
}

void plan_branch(plan *flow, uint32_t from, branch_test test, ir_edge taken, ir_edge otherwise) {
    if (taken.block == otherwise.block) {
        plan_jump(flow, from, taken.block);
        return;
    }
    flow->blocks.items[from].ending = IR_END_BRANCH;
    flow->subblocks.items[from].test = test;
    plan_add_edge(flow, from, taken.block, taken.probability);
    plan_add_edge(flow, from, otherwise.block, otherwise.probability);
}

void plan_normalise(ir_block *block) {
    float total = 0;
    vec_each (edge, &block->successors)
        total += edge->probability;
    vec_each (edge, &block->successors)
        edge->probability = total > 0 ? edge->probability / total : 1 / (float)block->successors.count;
}
