/* Phis of conditions. A mask is one register for the whole wave, and an instruction that writes it spoils the bits of
 * inactive lanes. So where some lanes already wait in a phi's block, a later predecessor merges its bits into theirs.
 */
#include "targets/amdgpu/reshape.h"

static void carry_around(reshaper *copy, uint32_t exit_phi, uint32_t latch, uint32_t header) {
    ir_phi phi = {.node = IR_NONE};
    vec_each (predecessor, &copy->in->blocks.items[header].predecessors)
        vec_push(copy->mem, &phi.inputs, (ir_phi_input){IR_NONE, *predecessor});
    vec_push(copy->mem, &copy->carried[header], (carried_mask){copy->out->phis.count, exit_phi, latch});
    vec_push(copy->mem, &copy->out->phis, phi);
}

static bool is_structured(const reshaper *copy, uint32_t latch, uint32_t header) {
    const ir_function *in = copy->in;
    return in->blocks.items[latch].loop == header && !ir_loop_contains(in, header, copy->plan->parks[latch]);
}

void masks_plan(reshaper *copy) {
    const ir_function *in = copy->in;
    const uint32_t *parks = copy->plan->parks;
    for (uint32_t latch = 0; latch < in->blocks.count; latch++) {
        uint32_t header = amdgpu_divergent_loop(in, parks, latch);
        if (header != IR_NONE && !is_structured(copy, latch, header))
            lower_refuse(copy->lower, "a divergent loop that is not structured");
    }
    for (uint32_t index = 0; index < in->phis.count; index++) {
        const ir_node *node = &in->nodes.items[in->phis.items[index].node];
        if (ir_lane_type(node->type) != IR_I1)
            continue;
        vec_each (input, &in->phis.items[index].inputs) {
            uint32_t header = amdgpu_divergent_loop(in, parks, input->block);
            for (uint32_t lane = 0; header != IR_NONE && header != node->block && lane < ir_lanes(node->type); lane++)
                carry_around(copy, copy->first_phi[index] + lane, input->block, header);
        }
    }
}

void masks_start_block(reshaper *copy) {
    vec_each (mask, &copy->carried[copy->cursor.block]) {
        ir_phi *phi = &copy->out->phis.items[mask->phi];
        phi->node = RESHAPE(copy, IR_PHI, IR_I1, 0);
        vec_last(&copy->out->nodes).entry = mask->phi;
    }
}

static ir_value carried_for(const reshaper *copy, uint32_t header, uint32_t exit_phi) {
    vec_each (mask, &copy->carried[header])
        if (mask->exit_phi == exit_phi)
            return copy->out->phis.items[mask->phi].node;
    return IR_NONE;
}

/* The mask with the bits of the lanes that wait at a phi while `block` runs, or IR_NONE if none do. With `after`,
 * those that the block itself parks count too. */
static ir_value waiting_bits(const reshaper *copy, uint32_t phi, uint32_t block, bool after) {
    const ir_function *in = copy->in;
    uint32_t join = copy->phi_blocks[phi];
    ir_value found = IR_NONE;
    uint32_t latest = 0; /* twice the block that made it, plus 1 if at its end */
    if (amdgpu_dominates(in, join, block))
        return IR_NONE;
    vec_each (input, &copy->out->phis.items[phi].inputs) {
        if (copy->plan->parks[input->block] != join)
            continue;
        uint32_t header = amdgpu_divergent_loop(in, copy->plan->parks, input->block);
        bool waits = header != IR_NONE ? ir_loop_contains(in, header, block)
                                       : (after || input->block != block) && amdgpu_dominates(in, input->block, block);
        uint32_t made = header != IR_NONE ? 2 * header : 2 * input->block + 1;
        if (waits && made >= latest) {
            latest = made;
            found = header != IR_NONE ? carried_for(copy, header, phi) : input->value;
        }
    }
    return found;
}

static bool needs_no_merge(const reshaper *copy, ir_value waiting, ir_value value) {
    if (waiting == IR_NONE || reshaped(copy, waiting)->undefined)
        return true;
    return reshaped(copy, waiting)->op == IR_CONST && reshaped(copy, value)->op == IR_CONST &&
           reshaped(copy, waiting)->constant == reshaped(copy, value)->constant && !reshaped(copy, value)->undefined;
}

ir_value masks_phi_input(reshaper *copy, uint32_t phi, ir_value value) {
    uint32_t block = copy->cursor.block;
    ir_value waiting = waiting_bits(copy, phi, block, false);
    if (!needs_no_merge(copy, waiting, value)) {
        if (reshaped(copy, value)->undefined)
            return waiting;
        return RESHAPE(copy, lower_operator(copy->lower, "merge-lanes"), IR_I1, waiting, value);
    }
    /* A later block must not compute it again, with fewer lanes active. */
    bool is_merged_later = copy->plan->parks[block] == copy->phi_blocks[phi];
    return is_merged_later && reshaped(copy, value)->op != IR_CONST ? RESHAPE(copy, IR_PIN, IR_I1, value) : value;
}

static ir_phi_input *input_from(const ir_phi *phi, uint32_t block) {
    ir_phi_input *input = phi->inputs.items;
    while (input->block != block)
        input++;
    return input;
}

void masks_end_block(reshaper *copy) {
    uint32_t block = copy->cursor.block;
    const ir_phi *phis = copy->out->phis.items;
    vec_each (edge, &copy->in->blocks.items[block].successors)
        vec_each (mask, &copy->carried[edge->block]) {
            ir_value bits = block == mask->latch ? input_from(&phis[mask->exit_phi], block)->value
                                                 : waiting_bits(copy, mask->exit_phi, block, true);
            input_from(&phis[mask->phi], block)->value =
                bits == IR_NONE ? reshape_undefined(copy, IR_I1) : reshape_here(copy, bits);
        }
}
