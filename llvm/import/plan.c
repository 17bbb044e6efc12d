/* From LLVM's blocks to subblocks. */
#include "llvm/import/importer.h"

enum { MAX_LOOP_DEPTH = 256 };

static void check_terminator(importer *im, LLVMValueRef terminator) {
    switch (LLVMGetInstructionOpcode(terminator)) {
    case LLVMBr:
    case LLVMSwitch:
    case LLVMRet:
    case LLVMIndirectBr:
    case LLVMCallBr:
    case LLVMInvoke:
    case LLVMUnreachable: return;
    default: import_refuse(im, "exception handling by funclets");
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

/* The reachable LLVM blocks, in order. Sets the `subblock` of each to its index. */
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
    const uint32_t *rank = plan_order(im->scratch, blocks, &layout, &graph);
    for (uint32_t index = 0; index < im->blocks.count; index++) {
        if (rank[index] == IR_NONE && is_address_taken(im->blocks.items[index].ref))
            import_refuse(im, "the address of an unreachable block");
        im->blocks.items[index].subblock = rank[index];
    }
    ir_find_loops(&graph);
    check_loop_depth(im, &graph);
    return graph;
}

static void add_first_subblocks(importer *im, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        plan_new_subblock(&im->flow);
    uint32_t previous = IR_NONE;
    vec_each (block, &im->blocks) {
        if (block->subblock == IR_NONE)
            continue;
        im->flow.subblocks.items[block->subblock].origin = block;
        im->flow.blocks.items[block->subblock].address_taken = is_address_taken(block->ref);
        if (previous != IR_NONE)
            im->flow.subblocks.items[previous].next = block->subblock;
        previous = block->subblock;
    }
}

static void plan_computed_jump(importer *im, uint32_t from, LLVMValueRef terminator, const ir_block *block) {
    im->flow.blocks.items[from].ending = IR_END_DISPATCH;
    im->flow.subblocks.items[from].test =
        (branch_test){.kind = TEST_CONDITION, .operand = LLVMGetOperand(terminator, 0)};
    vec_each (edge, &block->successors)
        plan_add_edge(&im->flow, from, edge->block, edge->probability);
}

static void plan_leaving_call(importer *im, uint32_t from, const ir_block *block) {
    im->flow.blocks.items[from].ending = IR_END_CALL;
    vec_each (edge, &block->successors)
        plan_add_edge(&im->flow, from, edge->block, edge->probability);
}

/* With a stack protector, the return itself is a subblock past the check. */
static void plan_return(importer *im, uint32_t from, LLVMValueRef terminator) {
    static const float smashed = 1.0F / (1 << 20);
    uint32_t returning = from;
    if (host_terminator_notes(im->host, terminator).checks_guard) {
        im->checks_guard = true;
        if (!im->guard_failure)
            im->guard_failure = plan_add_subblock(&im->flow, from);
        returning = plan_add_subblock(&im->flow, from);
        plan_branch(&im->flow, from, (branch_test){.kind = TEST_GUARD}, (ir_edge){im->guard_failure, smashed},
                    (ir_edge){returning, 1 - smashed});
    }
    im->flow.blocks.items[returning].ending = IR_END_RETURN;
}

static void plan_switch_instruction(importer *im, uint32_t from, LLVMValueRef terminator, const ir_edge *edges) {
    const source_block *fallback = im->flow.subblocks.items[edges[0].block].origin;
    LLVMValueRef operand = LLVMGetOperand(terminator, 0);
    switch_instruction read = {.operand = operand,
                               .width = ir_bits(import_type_of(im, operand)),
                               .fallback = edges[0],
                               .fallback_unreachable =
                                   LLVMIsAUnreachableInst(instruction_at(im, fallback->first)) != NULL};
    if (read.width > 128)
        import_refuse(im, "a switch on more than 128 bits");
    for (unsigned i = 1, count = LLVMGetNumSuccessors(terminator); i < count; i++)
        vec_push(
            im->scratch, &read.cases,
            (switch_case){ir_sign_extend(import_integer(LLVMGetSwitchCaseValue(terminator, i)), read.width), edges[i]});
    const switch_limits limits = {im->function->pointer_bits, im->source->min_jump_table, im->source->max_jump_table,
                                  im->source->min_jump_table_density, im->for_min_size};
    plan_switch(&im->flow, from, &read, &limits);
}

/* Lists, by the first subblock of each LLVM block, those that start with a phi to which it gives a constant. */
static index_vec *find_constant_inputs(importer *im) {
    index_vec *targets = ARENA_ARRAY(im->scratch, index_vec, im->blocks.count);
    vec_each (block, &im->blocks) {
        const LLVMValueRef *phi = &im->source->instructions[block->first];
        for (; block->subblock != IR_NONE && LLVMIsAPHINode(*phi); phi++) {
            for (unsigned i = 0, count = LLVMCountIncoming(*phi); i < count; i++) {
                LLVMValueRef value = LLVMGetIncomingValue(*phi, i);
                if (!LLVMIsAConstant(value) || LLVMIsUndef(value))
                    continue;
                const source_block *from = pointer_map_get(&im->known, LLVMGetIncomingBlock(*phi, i));
                if (from->subblock != IR_NONE)
                    vec_push(im->scratch, &targets[from->subblock], block->subblock);
            }
        }
    }
    return targets;
}

void plan_function(importer *im) {
    im->flow = (plan){.mem = im->mem, .scratch = im->scratch};
    ir_function graph = source_graph(im);
    add_first_subblocks(im, graph.blocks.count);
    for (uint32_t index = 0; index < graph.blocks.count; index++) {
        ir_block *block = &graph.blocks.items[index];
        LLVMValueRef terminator = instruction_at(im, im->flow.subblocks.items[index].origin->last);
        plan_normalise(block);
        if (LLVMIsAReturnInst(terminator))
            plan_return(im, index, terminator);
        else if (LLVMIsAInvokeInst(terminator) || LLVMIsACallBrInst(terminator))
            plan_leaving_call(im, index, block);
        else if (block->successors.count == 1)
            plan_jump(&im->flow, index, block->successors.items[0].block);
        else if (LLVMIsAIndirectBrInst(terminator) && block->successors.count)
            plan_computed_jump(im, index, terminator, block);
        else if (LLVMIsASwitchInst(terminator))
            plan_switch_instruction(im, index, terminator, block->successors.items);
        else if (block->successors.count == 2)
            plan_condition(im, index, terminator, block->successors.items);
    }
    vec_each (block, &im->flow.blocks)
        plan_normalise(block);
    if (ir_pass_runs(im->pipeline, PASS_SPLIT_EDGES))
        plan_split_edges(&im->flow, graph.blocks.count, find_constant_inputs(im));
}
