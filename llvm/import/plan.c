/* From LLVM's blocks to pieces. */
#include "llvm/import/plan.h"

enum { MAX_LOOP_DEPTH = 256 };

static uint32_t new_piece(plan *flow, source_block *origin, uint32_t next) {
    arena *scratch = flow->im->scratch;
    vec_push(scratch, &flow->pieces, (piece){.origin = origin, .next = next, .distance = IR_NONE, .bit = IR_NONE});
    vec_push(scratch, &flow->blocks, (ir_block){.ending = IR_END_UNREACHABLE, .condition = IR_NONE});
    vec_push(scratch, &flow->edge_index, 0);
    return flow->pieces.count - 1;
}

uint32_t plan_add_piece(plan *flow, uint32_t after) {
    uint32_t added = new_piece(flow, flow->pieces.items[after].origin, flow->pieces.items[after].next);
    flow->pieces.items[after].next = added;
    return added;
}

void plan_add_edge(plan *flow, uint32_t from, uint32_t to, double weight) {
    ir_block *block = &flow->blocks.items[from];
    uint32_t *index = &flow->edge_index.items[to];
    if (*index >= block->successors.count || block->successors.items[*index].block != to) {
        *index = block->successors.count;
        vec_push(flow->im->mem, &block->successors, (ir_edge){to, 0});
    }
    block->successors.items[*index].probability += (float)(weight > 0 ? weight : 0);
}

void plan_jump(plan *flow, uint32_t from, uint32_t to) {
    flow->blocks.items[from].ending = IR_END_JUMP;
    plan_add_edge(flow, from, to, 1);
}

void plan_branch(plan *flow, uint32_t from, piece_test test, ir_edge taken, ir_edge otherwise) {
    if (taken.block == otherwise.block) {
        plan_jump(flow, from, taken.block);
        return;
    }
    flow->blocks.items[from].ending = IR_END_BRANCH;
    flow->pieces.items[from].test = test;
    plan_add_edge(flow, from, taken.block, taken.probability);
    plan_add_edge(flow, from, otherwise.block, otherwise.probability);
}

static void check_terminator(importer *im, LLVMValueRef terminator) {
    switch (LLVMGetInstructionOpcode(terminator)) {
    case LLVMBr:
    case LLVMSwitch:
    case LLVMRet:
    case LLVMIndirectBr:
    case LLVMUnreachable: return;
    case LLVMCallBr: import_refuse(im, "callbr");
    case LLVMInvoke: import_refuse(im, "invoke");
    default: import_refuse(im, "exception handling");
    }
}

static bool is_address_taken(LLVMBasicBlockRef block) {
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use; use = LLVMGetNextUse(use))
        if (LLVMIsABlockAddress(LLVMGetUser(use)))
            return true;
    return false;
}

/* An edge costs time for each loop that it leaves. */
static void check_loop_depth(importer *im, const ir_function *graph) {
    uint32_t *depths = ARENA_ARRAY(im->scratch, uint32_t, graph->blocks.count);
    for (uint32_t index = 0; index < graph->blocks.count; index++) {
        uint32_t outer = graph->blocks.items[index].outer_loop;
        depths[index] = outer == IR_NONE ? 1 : depths[outer] + 1;
        if (depths[index] > MAX_LOOP_DEPTH)
            import_refuse(im, "loops nested more than %d deep", MAX_LOOP_DEPTH);
    }
}

/* The reachable LLVM blocks, in order. Sets the `piece` of each to its index. */
static ir_function source_graph(importer *im) {
    ir_block *blocks = ARENA_ARRAY(im->scratch, ir_block, im->blocks.count);
    index_vec layout = {0};
    for (uint32_t index = 0; index < im->blocks.count; index++) {
        LLVMValueRef terminator = instruction_at(im, im->blocks.items[index].last);
        check_terminator(im, terminator);
        for (unsigned i = 0, count = LLVMGetNumSuccessors(terminator); i < count; i++) {
            const source_block *target = pointer_map_get(&im->known, LLVMGetSuccessor(terminator, i));
            vec_push(im->scratch, &blocks[index].successors,
                     (ir_edge){(uint32_t)(target - im->blocks.items),
                               count > 1 ? host_edge_probability(im->host, im->blocks.items[index].ref, i) : 1});
        }
        vec_push(im->scratch, &layout, index);
    }
    ir_function graph = {.mem = im->scratch};
    const uint32_t *rank = plan_order(im, blocks, &layout, &graph);
    for (uint32_t index = 0; index < im->blocks.count; index++) {
        if (rank[index] == IR_NONE && is_address_taken(im->blocks.items[index].ref))
            import_refuse(im, "the address of an unreachable block");
        im->blocks.items[index].piece = rank[index];
    }
    ir_find_loops(&graph);
    check_loop_depth(im, &graph);
    return graph;
}

static void add_first_pieces(plan *flow, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        new_piece(flow, NULL, IR_NONE);
    uint32_t previous = IR_NONE;
    vec_each (block, &flow->im->blocks) {
        if (block->piece == IR_NONE)
            continue;
        flow->pieces.items[block->piece].origin = block;
        flow->blocks.items[block->piece].address_taken = is_address_taken(block->ref);
        if (previous != IR_NONE)
            flow->pieces.items[previous].next = block->piece;
        previous = block->piece;
    }
}

static void normalise(ir_block *block) {
    float total = 0;
    vec_each (edge, &block->successors)
        total += edge->probability;
    vec_each (edge, &block->successors)
        edge->probability = total > 0 ? edge->probability / total : 1 / (float)block->successors.count;
}

static void plan_computed_jump(plan *flow, uint32_t from, LLVMValueRef terminator, const ir_block *block) {
    flow->blocks.items[from].ending = IR_END_DISPATCH;
    flow->pieces.items[from].test = (piece_test){.kind = TEST_CONDITION, .operand = LLVMGetOperand(terminator, 0)};
    vec_each (edge, &block->successors)
        plan_add_edge(flow, from, edge->block, edge->probability);
}

/* With a stack protector, the return itself is a piece past the check. */
static void plan_return(plan *flow, uint32_t from, LLVMValueRef terminator) {
    static const float smashed = 1.0F / (1 << 20);
    uint32_t returning = from;
    if (host_terminator_notes(flow->im->host, terminator).checks_guard) {
        flow->im->checks_guard = true;
        if (!flow->guard_failure)
            flow->guard_failure = plan_add_piece(flow, from);
        returning = plan_add_piece(flow, from);
        plan_branch(flow, from, (piece_test){.kind = TEST_GUARD}, (ir_edge){flow->guard_failure, smashed},
                    (ir_edge){returning, 1 - smashed});
    }
    flow->blocks.items[returning].ending = IR_END_RETURN;
}

void plan_function(plan *flow) {
    ir_function graph = source_graph(flow->im);
    add_first_pieces(flow, graph.blocks.count);
    for (uint32_t index = 0; index < graph.blocks.count; index++) {
        ir_block *block = &graph.blocks.items[index];
        LLVMValueRef terminator = terminator_of(flow, index);
        normalise(block);
        if (LLVMIsAReturnInst(terminator))
            plan_return(flow, index, terminator);
        else if (block->successors.count == 1)
            plan_jump(flow, index, block->successors.items[0].block);
        else if (LLVMIsAIndirectBrInst(terminator) && block->successors.count)
            plan_computed_jump(flow, index, terminator, block);
        else if (LLVMIsASwitchInst(terminator))
            plan_switch(flow, index, terminator, block->successors.items);
        else if (block->successors.count == 2)
            plan_condition(flow, index, terminator, block->successors.items);
    }
    vec_each (block, &flow->blocks)
        normalise(block);
    if (flow->im->options->split_edges)
        plan_constant_edges(flow, &graph);
}
