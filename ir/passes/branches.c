/* The pass fold-branches. A branch that facts decide becomes a jump. Blocks that nothing reaches then keep their
 * places, but are emptied, and LLVM removes them. */
#include "ir/passes/branches.h"

/* LLVM's tables refer to these blocks, whatever reaches them. */
static bool has_labelled_blocks(const ir_function *function) {
    vec_each (block, &function->blocks)
        if (block->ending == IR_END_CALL || block->address_taken)
            return true;
    return false;
}

static bool fold_branch(ir_function *function, ir_block *block, const ir_facts *facts) {
    if (block->ending != IR_END_BRANCH || facts[block->condition].umin != facts[block->condition].umax)
        return false;
    ir_edge taken = {block->successors.items[facts[block->condition].umin ? 0 : 1].block, 1};
    block->successors.items = arena_copy(function->mem, &taken, sizeof taken);
    block->successors.count = block->successors.capacity = 1;
    block->state = function->nodes.items[block->state].args[0];
    block->ending = IR_END_JUMP;
    return true;
}

static void empty_unreached_blocks(ir_function *function) {
    bool *reached = ARENA_ARRAY(function->mem, bool, function->blocks.count);
    index_vec pending = {0};
    reached[0] = true;
    vec_push(function->mem, &pending, 0);
    while (pending.count) {
        const ir_block *block = &function->blocks.items[vec_pop(&pending)];
        vec_each (edge, &block->successors) {
            if (!reached[edge->block])
                vec_push(function->mem, &pending, edge->block);
            reached[edge->block] = true;
        }
    }
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        ir_block *block = &function->blocks.items[index];
        if (reached[index])
            continue;
        block->ending = IR_END_UNREACHABLE;
        block->state = block->first;
        block->successors.count = block->table.count = block->returned.count = 0;
    }
}

static bool still_leads(const ir_block *from, uint32_t to) {
    return from->ending == IR_END_JUMP ? from->successors.items[0].block == to : from->ending != IR_END_UNREACHABLE;
}

static void drop_lost_inputs(const ir_function *function, ir_phi *phi) {
    uint32_t kept = 0;
    vec_each (input, &phi->inputs)
        if (still_leads(&function->blocks.items[input->block], function->nodes.items[phi->node].block))
            phi->inputs.items[kept++] = *input;
    phi->inputs.count = kept;
}

void ir_fold_branches(ir_function *function, const ir_facts *facts) {
    bool folded = false;
    if (has_labelled_blocks(function))
        return;
    vec_each (block, &function->blocks)
        folded |= fold_branch(function, block, facts);
    if (!folded)
        return;
    empty_unreached_blocks(function);
    vec_each (phi, &function->phis)
        drop_lost_inputs(function, phi);
}
