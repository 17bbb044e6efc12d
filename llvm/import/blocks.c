/* Filling the planned blocks with nodes: instructions, the tests that end subblocks, and the inputs of phis. */
#include "llvm/import/importer.h"

/* Gives each phi its entries, and hands its inputs to the blocks that they come from. Each block's moves are then
 * sorted by target. */
static void distribute_phi_inputs(importer *im, source_block *block) {
    for (uint32_t index = block->first; LLVMIsAPHINode(instruction_at(im, index)); index++) {
        LLVMValueRef phi = instruction_at(im, index);
        binding *bound = &im->bindings[index];
        bound->first_phi = im->function->phis.count;
        for (uint32_t parts = import_shape(im, LLVMTypeOf(phi))->count; parts > 0; parts--)
            vec_push(im->mem, &im->function->phis, (ir_phi){.node = IR_NONE});
        for (unsigned i = 0, count = LLVMCountIncoming(phi); i < count; i++) {
            source_block *from = pointer_map_get(&im->known, LLVMGetIncomingBlock(phi, i));
            if (from->moves.count == 0 || vec_last(&from->moves).phi != bound)
                vec_push(im->scratch, &from->moves, (phi_move){LLVMGetIncomingValue(phi, i), bound, block});
        }
    }
}

static uint32_t first_move_to(const source_block *from, const source_block *target) {
    uint32_t low = 0;
    for (uint32_t high = from->moves.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (from->moves.items[middle].target < target)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void feed_phis(importer *im, const source_block *from, const source_block *target) {
    for (uint32_t i = first_move_to(from, target); i < from->moves.count && from->moves.items[i].target == target;
         i++) {
        const phi_move *move = &from->moves.items[i];
        const ir_value *values = import_binding(im, move->value)->parts;
        for (uint32_t k = 0, count = import_shape(im, LLVMTypeOf(move->value))->count; k < count; k++)
            vec_push(im->mem, &im->function->phis.items[move->phi->first_phi + k].inputs,
                     (ir_phi_input){values[k], im->block});
    }
}

static ir_value make_test(importer *im, subblock *current) {
    const branch_test *test = &current->test;
    if (test->kind == TEST_NONE)
        return IR_NONE;
    if (test->kind == TEST_GUARD)
        return import_guard_is_broken(im);
    ir_value operand = value_of(im, test->operand);
    ir_builder at = import_builder(im);
    return test->kind == TEST_CONDITION ? operand : ir_build_switch_test(&at, &im->flow, current, operand);
}

static void move_to(importer *im, uint32_t instruction) {
    im->instruction = instruction;
    im->location = instruction + 1;
}

static void import_body(importer *im, const source_block *origin, uint32_t delay) {
    if (im->block == 0)
        import_parameters(im);
    for (uint32_t index = origin->first; index < origin->last && !im->has_jumped; index++) {
        if (im->bindings[index].absorbed || im->bindings[index].delay != delay)
            continue;
        move_to(im, index);
        import_instruction(im);
    }
}

/* An address may take a load or a call, which must come before the block can be left. */
static void end_with_call(importer *im, const source_block *origin, LLVMValueRef call) {
    vec_each (move, &origin->moves)
        if (LLVMIsAConstant(move->value))
            (void)import_binding(im, move->value);
    import_leaving_call(im, call);
}

/* `subblocks` gives the subblock of each block. */
static void fill_block(importer *im, const uint32_t *subblocks) {
    ir_block *block = &im->function->blocks.items[im->block];
    subblock *current = &im->flow.subblocks.items[subblocks[im->block]];
    const source_block *origin = current->origin;
    block->source = origin->ref;
    block->is_split = subblocks[im->block] != origin->subblock;

    im->instruction = block->is_split ? origin->last : origin->first;
    im->location = 0;
    im->has_jumped = false;
    block->first = im->start = im->state = emit(im, (ir_node){.op = IR_START, .type = IR_STATE});
    if (!block->is_split || current->delay)
        import_body(im, origin, current->delay);

    move_to(im, origin->last);
    block->location = im->location;
    LLVMValueRef terminator = instruction_at(im, origin->last);
    terminator_notes notes = host_terminator_notes(im->host, terminator);
    block->uniform_branch = notes.uniform;
    block->condition = make_test(im, current);
    if (block->ending == IR_END_RETURN && !im->has_jumped)
        import_return(im, terminator, block);
    else if (block->ending == IR_END_CALL)
        end_with_call(im, origin, terminator);
    else if (im->block && subblocks[im->block] == im->guard_failure)
        import_guard_failure(im);
    else if (notes.traps)
        im->state = emit1(im, IR_TRAP, IR_STATE, im->state);
    vec_each (edge, &block->successors) {
        const source_block *target = im->flow.subblocks.items[subblocks[edge->block]].origin;
        if (target->subblock == subblocks[edge->block])
            feed_phis(im, origin, target);
    }
    block->state = im->state;
    block->end = im->function->nodes.count;
}

/* LLVM's frequency of a block flows on through its subblocks, which come after it. */
static void set_frequencies(const importer *im) {
    static const float least = 1e-6F;
    ir_block *blocks = im->function->blocks.items;
    vec_each (block, &im->function->blocks) {
        if (!block->is_split)
            block->frequency = host_block_frequency(im->host, block->source);
        block->frequency = block->frequency > least ? block->frequency : least;
        vec_each (edge, &block->successors)
            if (blocks[edge->block].is_split)
                blocks[edge->block].frequency += block->frequency * edge->probability;
    }
}

void import_blocks(importer *im) {
    plan_function(im);
    index_vec layout = {0};
    for (uint32_t index = 0; index != IR_NONE; index = im->flow.subblocks.items[index].next) {
        im->flow.blocks.items[index].layout = layout.count;
        vec_push(im->scratch, &layout, index);
    }
    const uint32_t *rank = plan_order(im->scratch, im->flow.blocks.items, &layout, im->function);
    uint32_t *subblocks = ARENA_ARRAY(im->scratch, uint32_t, layout.count);
    for (uint32_t index = 0; index < layout.count; index++)
        if (rank[index] != IR_NONE)
            subblocks[rank[index]] = index;

    vec_each (block, &im->blocks)
        if (block->subblock != IR_NONE && rank[block->subblock] != IR_NONE)
            distribute_phi_inputs(im, block);
    for (im->block = 0; im->block < im->function->blocks.count; im->block++)
        fill_block(im, subblocks);
    ir_find_loops(im->function);
    set_frequencies(im);
}
