/* Copies a function block by block; reshape.h says into what. */
#include "targets/amdgpu/reshape.h"

/* No lane has more private memory than this, so the address of a slot is far from negative. */
enum { MAX_SCRATCH_ADDRESS = (1 << 24) - 1 };

ir_value reshape_node(reshaper *copy, ir_op op, ir_type type, const ir_value *args) {
    ir_node node = copy->cursor;
    node.op = op;
    node.type = type;
    node.arity = copy->lower->rules->operators.items[op].info.arity;
    for (uint32_t i = 0; i < node.arity; i++)
        node.args[i] = reshape_here(copy, args[i]);
    vec_push(copy->mem, &copy->out->nodes, node);
    return copy->out->nodes.count - 1;
}

ir_value reshape_constant(reshaper *copy, ir_type type, uint128 bits) {
    ir_value value = RESHAPE(copy, IR_CONST, type, 0);
    vec_last(&copy->out->nodes).constant = bits;
    return value;
}

ir_value reshape_undefined(reshaper *copy, ir_type type) {
    ir_value value = reshape_constant(copy, type, 0);
    vec_last(&copy->out->nodes).undefined = true;
    return value;
}

ir_value reshape_here(reshaper *copy, ir_value value) {
    const ir_node *node = reshaped(copy, value);
    if (node->op != IR_CONST || node->block == copy->cursor.block)
        return value;
    return node->undefined ? reshape_undefined(copy, node->type) : reshape_constant(copy, node->type, node->constant);
}

typedef struct {
    uint32_t phi, input;
} phi_use;
typedef VEC(phi_use) phi_uses;

/* Makes a phi for each lane or packed pair of them, and gives for each block the old inputs that come from it. */
static phi_uses *plan_phis(reshaper *copy) {
    const ir_function *in = copy->in;
    phi_uses *fed_by = ARENA_ARRAY(copy->mem, phi_uses, in->blocks.count);
    index_vec blocks = {0};
    for (uint32_t index = 0; index < in->phis.count; index++) {
        const ir_phi *old = &in->phis.items[index];
        const ir_node *node = &in->nodes.items[old->node];
        copy->first_phi[index] = copy->out->phis.count;
        for (uint32_t lane = 0; lane < ir_lanes(node->type); lane += lanes_together(copy, node->type)) {
            ir_phi phi = *old;
            phi.inputs.items = arena_copy(copy->mem, old->inputs.items, old->inputs.count * sizeof(ir_phi_input));
            vec_push(copy->mem, &copy->out->phis, phi);
            vec_push(copy->mem, &blocks, node->block);
        }
        for (uint32_t input = 0; input < old->inputs.count; input++)
            vec_push(copy->mem, &fed_by[old->inputs.items[input].block], (phi_use){index, input});
    }
    copy->phi_blocks = blocks.items;
    return fed_by;
}

/* An integer whose top part would be a single bit gets a second one: only a whole condition may become a mask. */
static ir_type phi_type(ir_type lane) {
    return ir_is_int(lane) && ir_bits(lane) > 1 && ir_bits(lane) % 32 == 1 ? ir_int(ir_bits(lane) + 1) : lane;
}

static ir_value phi_input(reshaper *copy, uint32_t phi, ir_value value) {
    const ir_node *node = reshaped(copy, value);
    ir_type type = phi_type(node->type);
    if (type == node->type)
        return type == IR_I1 ? masks_phi_input(copy, phi, value) : value;
    return node->undefined ? reshape_undefined(copy, type) : RESHAPE(copy, IR_ZEXT, type, value);
}

static uint32_t packed_at(uint32_t lane, uint32_t step, uint32_t count) {
    return lane + step <= count ? step : 1;
}

static lanes copy_phi(reshaper *copy, const ir_node *old) {
    lanes made = new_lanes(copy, ir_lanes(old->type));
    uint32_t step = lanes_together(copy, old->type);
    for (uint32_t lane = 0, entry = copy->first_phi[old->entry]; lane < made.count; lane += step, entry++) {
        ir_type type = ir_vector(old->type, packed_at(lane, step, made.count));
        ir_value value = copy->out->phis.items[entry].node = RESHAPE(copy, IR_PHI, phi_type(type), 0);
        vec_last(&copy->out->nodes).entry = entry;
        lanes_split(copy, phi_type(type) == type ? value : RESHAPE(copy, IR_TRUNC, type, value), made.items + lane);
    }
    return made;
}

static void feed_phis(reshaper *copy, const phi_uses *uses) {
    vec_each (use, uses) {
        const ir_phi *old = &copy->in->phis.items[use->phi];
        lanes given = copy->copies[old->inputs.items[use->input].value];
        uint32_t step = lanes_together(copy, copy->in->nodes.items[old->node].type);
        for (uint32_t lane = 0, entry = copy->first_phi[use->phi]; lane < given.count; lane += step, entry++) {
            ir_value packed = lanes_pack(copy, given.items + lane, packed_at(lane, step, given.count));
            ir_value input = phi_input(copy, entry, packed);
            copy->out->phis.items[entry].inputs.items[use->input].value = reshape_here(copy, input);
        }
    }
}

static void copy_node(reshaper *copy, ir_value value) {
    const ir_node *node = &copy->in->nodes.items[value];
    switch (node->op) {
    case IR_PARAMETER: reshape_parameter(copy, value); return;
    case IR_RESULT: return; /* set with the call */
    case IR_CALL: reshape_call(copy, value); return;
    case IR_PHI: copy->copies[value] = copy_phi(copy, node); return;
    default: copy->copies[value] = lanes_of_node(copy, node);
    }
    if (node->op == IR_START)
        masks_start_block(copy);
}

static void copy_block(reshaper *copy, uint32_t index, const phi_uses *feeds) {
    const ir_block *old = &copy->in->blocks.items[index];
    ir_block *block = &copy->out->blocks.items[index];
    block->first = copy->out->nodes.count;
    for (ir_value value = old->first; value < old->end && !copy->lower->failed; value++) {
        const ir_node *node = &copy->in->nodes.items[value];
        copy->cursor = (ir_node){.block = index, .location = node->location, .source = node->source};
        copy_node(copy, value);
    }
    if (copy->lower->failed)
        return;
    feed_phis(copy, feeds);
    masks_end_block(copy);
    block->state = copy->copies[old->state].items[0];
    if (old->ending == IR_END_BRANCH || old->ending == IR_END_DISPATCH)
        block->condition = reshape_here(copy, copy->copies[old->condition].items[0]);
    reshape_returned(copy, old, block);
    block->end = copy->out->nodes.count;
}

static void mark_used(bool *used, ir_value value) {
    if (value != IR_NONE)
        used[value] = true;
}

static bool *used_outside_nodes(const reshaper *copy) {
    const ir_function *out = copy->out;
    bool *used = ARENA_ARRAY(copy->mem, bool, out->nodes.count);
    vec_each (call, &out->calls) {
        mark_used(used, call->callee);
        vec_each (argument, &call->signature.arguments)
            mark_used(used, argument->value);
    }
    vec_each (phi, &out->phis)
        vec_each (input, &phi->inputs)
            mark_used(used, input->value);
    vec_each (block, &out->blocks) {
        if (block->ending == IR_END_BRANCH || block->ending == IR_END_DISPATCH)
            mark_used(used, block->condition);
        vec_each (value, &block->returned)
            mark_used(used, *value);
    }
    return used;
}

/* A lane that was taken out for nothing would count as a use of its vector, and keep a product from fusing. */
static void drop_unused_lanes(reshaper *copy) {
    bool *used = used_outside_nodes(copy);
    for (ir_value value = copy->out->nodes.count; value-- > 0;) {
        ir_node *node = &copy->out->nodes.items[value];
        if (!used[value] && (node->op == IR_LO || node->op == IR_HI))
            *node = (ir_node){IR_CONST,
                              .type = node->type,
                              .undefined = true,
                              .block = node->block,
                              .location = node->location,
                              .source = node->source};
        for (uint32_t i = 0; i < node->arity; i++)
            used[node->args[i]] = true;
    }
}

static void add_promise(reshaper *copy, ir_value value, ir_facts facts) {
    ir_function *out = copy->out;
    vec_push(copy->mem, &out->promises, (ir_promise){.value = value, .facts = facts});
}

static void copy_promises(reshaper *copy) {
    const ir_function *in = copy->in;
    ir_facts slot = ir_facts_unknown(IR_I32);
    slot.umax = MAX_SCRATCH_ADDRESS;
    ir_facts_tighten(&slot, IR_I32);
    uint32_t next = 0;
    for (ir_value value = 0; value < in->nodes.count; value++) {
        lanes made = copy->copies[value];
        if (in->nodes.items[value].op == IR_SLOT)
            add_promise(copy, made.items[0], slot);
        for (; next < in->promises.count && in->promises.items[next].value == value; next++)
            for (uint32_t lane = 0; lane < made.count; lane++)
                if (reshaped(copy, made.items[lane])->source == in->nodes.items[value].source &&
                    !reshaped(copy, made.items[lane])->undefined)
                    add_promise(copy, made.items[lane], in->promises.items[next].facts);
    }
}

/* A condition may have become a mask of lanes, which is no thread's value. */
static void copy_watches(reshaper *copy) {
    vec_each (watch, &copy->in->watches) {
        ir_type type = copy->in->nodes.items[watch->value].type;
        lanes made = copy->copies[watch->value];
        for (uint32_t lane = 0; ir_bits(type) > 1 && lane < made.count; lane++)
            if (reshaped(copy, made.items[lane])->type == ir_lane_type(type) &&
                !reshaped(copy, made.items[lane])->undefined)
                vec_push(copy->mem, &copy->out->watches,
                         (ir_watch){watch->original, made.items[lane], watch->first_bit + lane * ir_bits(type)});
    }
}

const ir_function *amdgpu_reshape(lowering *lower) {
    const ir_function *in = lower->in;
    amdgpu_function *plan = lower->target_data = ARENA_NEW(lower->mem, amdgpu_function);
    plan->parks = amdgpu_find_parking(lower->mem, in);
    ir_function *out = ir_function_without_code(lower->mem, in);
    out->signature = (ir_signature){reshape_arguments(lower->mem, &in->signature.arguments), in->signature.results};
    reshaper copy = {lower->mem,
                     lower,
                     plan,
                     in,
                     out,
                     .copies = ARENA_ARRAY(lower->mem, lanes, in->nodes.count),
                     .first_phi = ARENA_ARRAY(lower->mem, uint32_t, in->phis.count),
                     .carried = ARENA_ARRAY(lower->mem, carried_masks, in->blocks.count)};
    const phi_uses *fed_by = plan_phis(&copy);
    masks_plan(&copy);
    for (uint32_t index = 0; index < in->blocks.count && !lower->failed; index++)
        copy_block(&copy, index, &fed_by[index]);
    if (!lower->failed) {
        drop_unused_lanes(&copy);
        copy_promises(&copy);
        copy_watches(&copy);
        ir_sort_promises(out);
    }
    return copy.out;
}
