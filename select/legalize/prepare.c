/* Copies a function block by block into the form that selection needs. */
#include "select/legalize/prepare.h"

static const widening AS_HELD = {0};

static bool fits_register(const lowering *lower, ir_type type) {
    return type == IR_STATE || lower->hooks->held_as(lower, type) == type;
}

ir_value lower_use(lowering *lower, ir_value old) {
    const ir_node *node = &lower->in->nodes.items[old];
    ir_value restored = node->op == IR_PHI ? lower_from_increment(lower, old) : IR_NONE;
    if (restored != IR_NONE)
        return restored;
    if (node->block == lower->cursor.block)
        return lower->lowered[old];
    if (node->op == IR_CONST)
        return lower_constant(lower, node->type, node->constant);
    const ir_value *parts = lower->parts[old].items;
    return parts ? join_parts(lower, lower->widened[old], node->type, &parts) : lower->lowered[old];
}

static void note_use(lowering *lower, bool *escapes, ir_value value, uint32_t block) {
    if (value == IR_NONE)
        return;
    lower->uses[value]++;
    escapes[value] |= lower->in->nodes.items[value].block != block;
}

/* Counts the uses of each node, and finds those that another block reads. A phi reads in the predecessor. */
static bool *find_escapes(lowering *lower) {
    const ir_function *in = lower->in;
    bool *escapes = ARENA_ARRAY(lower->mem, bool, in->nodes.count);
    vec_each (node, &in->nodes) {
        for (uint32_t i = 0; i < node->arity; i++)
            note_use(lower, escapes, node->args[i], node->block);
        if (node->op != IR_CALL)
            continue;
        const ir_call *call = &in->calls.items[node->entry];
        note_use(lower, escapes, call->callee, node->block);
        vec_each (argument, &call->signature.arguments)
            note_use(lower, escapes, argument->value, node->block);
    }
    vec_each (phi, &in->phis)
        vec_each (input, &phi->inputs)
            note_use(lower, escapes, input->value, input->block);
    for (uint32_t index = 0; index < in->blocks.count; index++) {
        const ir_block *block = &in->blocks.items[index];
        if (block->ending == IR_END_BRANCH || block->ending == IR_END_DISPATCH)
            note_use(lower, escapes, block->condition, index);
        vec_each (value, &block->returned)
            note_use(lower, escapes, *value, index);
    }
    return escapes;
}

typedef struct {
    uint32_t phi, input;
} phi_use;
typedef VEC(phi_use) phi_uses;

typedef struct {
    uint32_t *first_part; /* for each old phi, the first of its new ones */
    phi_uses *fed_by;     /* for each block, the old phi inputs that come from it */
} phi_plan;

/* Makes the entries of the new phis up front, as a predecessor may come before its successor. */
static phi_plan plan_phis(lowering *lower) {
    const ir_function *in = lower->in;
    phi_plan plan = {ARENA_ARRAY(lower->mem, uint32_t, in->phis.count + 1),
                     ARENA_ARRAY(lower->mem, phi_uses, in->blocks.count)};
    type_vec types = {0};
    for (uint32_t index = 0; index < in->phis.count; index++) {
        const ir_phi *old = &in->phis.items[index];
        types.count = 0;
        part_types(lower, lower->widened[old->node], in->nodes.items[old->node].type, &types);
        for (uint32_t part = 0; part < types.count; part++) {
            ir_phi phi = *old;
            phi.inputs.items = arena_copy(lower->mem, old->inputs.items, old->inputs.count * sizeof(ir_phi_input));
            vec_push(lower->mem, &lower->out->phis, phi);
        }
        plan.first_part[index + 1] = lower->out->phis.count;
        for (uint32_t input = 0; input < old->inputs.count; input++)
            vec_push(lower->mem, &plan.fed_by[old->inputs.items[input].block], (phi_use){index, input});
    }
    return plan;
}

static ir_value lower_phi(lowering *lower, const phi_plan *plan, const ir_node *old) {
    type_vec types = {0};
    widening how = lower->widened[lower->in->phis.items[old->entry].node];
    part_types(lower, how, old->type, &types);
    ir_value *parts = ARENA_ARRAY(lower->mem, ir_value, types.count);
    for (uint32_t part = 0; part < types.count; part++) {
        uint32_t entry = plan->first_part[old->entry] + part;
        parts[part] = lower_entry_node(lower, IR_PHI, types.items[part], entry, IR_NONE);
        lower->out->phis.items[entry].node = parts[part];
    }
    return join_parts(lower, how, old->type, (const ir_value **)&parts);
}

static void undefined_parts(lowering *lower, widening how, ir_type type, index_vec *parts) {
    type_vec types = {0};
    part_types(lower, how, type, &types);
    vec_each (part_type, &types) {
        vec_push(lower->mem, parts, lower_constant(lower, *part_type, 0));
        vec_last(&lower->out->nodes).undefined = true;
    }
}

static void feed_phis(lowering *lower, const phi_plan *plan) {
    index_vec made = {0};
    vec_each (use, &plan->fed_by[lower->cursor.block]) {
        ir_value old = lower->in->phis.items[use->phi].inputs.items[use->input].value;
        const ir_node *node = &lower->in->nodes.items[old];
        widening how = lower->widened[lower->in->phis.items[use->phi].node];
        widening own = lower->widened[old];
        bool is_alike = how.type == own.type && how.is_signed == own.is_signed;
        const index_vec *parts = lower->parts[old].count && is_alike ? &lower->parts[old] : &made;
        made.count = 0;
        if (node->undefined)
            undefined_parts(lower, how, node->type, &made);
        else if (parts == &made)
            split_into_parts(lower, how, lower_use(lower, old), &made);
        for (uint32_t part = 0; part < parts->count; part++)
            lower->out->phis.items[plan->first_part[use->phi] + part].inputs.items[use->input].value =
                parts->items[part];
    }
}

/* A pin or a keep holds a value in a register, so a larger value gets one for each part. */
static ir_value lower_held(lowering *lower, const ir_node *old) {
    index_vec parts = {0};
    if (old->op == IR_KEEP) {
        ir_value state = lower_use(lower, old->args[0]);
        split_into_parts(lower, AS_HELD, lower_use(lower, old->args[1]), &parts);
        vec_each (part, &parts)
            state = LOWER(lower, IR_KEEP, IR_STATE, state, *part);
        return state;
    }
    split_into_parts(lower, AS_HELD, lower_use(lower, old->args[0]), &parts);
    vec_each (part, &parts)
        *part = LOWER(lower, IR_PIN, lowered_type(lower, *part), *part);
    return join_parts(lower, AS_HELD, old->type, (const ir_value **)&parts.items);
}

ir_value lower_unrefined(lowering *lower, ir_value old) {
    const ir_node *node = &lower->in->nodes.items[old];
    ir_value args[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < node->arity; i++)
        args[i] = lower_use(lower, node->args[i]);
    return lower_node(lower, node->op, node->type, args);
}

static ir_value lower_operation(lowering *lower, ir_value old) {
    ir_value made = lower_repeated_increment(lower, old);
    if (made == IR_NONE && ir_pass_runs(&lower->pipeline, PASS_REFINE))
        made = lower_refined(lower, old);
    return made == IR_NONE ? lower_unrefined(lower, old) : made;
}

static void lower_one(lowering *lower, const phi_plan *plan, ir_value old) {
    const ir_node *node = &lower->in->nodes.items[old];
    ir_value *made = &lower->lowered[old];
    switch (node->op) {
    case IR_PARAMETER: *made = lower_parameter(lower, node); break;
    case IR_RESULT: break; /* set with the call */
    case IR_CONST: *made = lower_constant(lower, node->type, node->constant); break;
    case IR_PHI: *made = lower_phi(lower, plan, node); break;
    case IR_PIN:
    case IR_KEEP: *made = lower_held(lower, node); break;
    case IR_START: *made = LOWER(lower, IR_START, IR_STATE, IR_NONE); break;
    case IR_CALL:
        if (lower->in->calls.items[node->entry].intrinsic)
            lower_intrinsic(lower, old);
        else
            lower_call(lower, old);
        break;
    default: *made = lower_operation(lower, old);
    }
}

static void lower_ending(lowering *lower, const ir_block *old, ir_block *block) {
    block->state = lower->lowered[old->state];
    if (old->ending == IR_END_RETURN)
        lower_returned(lower, old, block);
    if (old->ending != IR_END_BRANCH && old->ending != IR_END_DISPATCH)
        return;
    block->condition = lower_use(lower, old->condition);
    ir_op op = old->ending == IR_END_BRANCH ? IR_BRANCH : old->table.count ? IR_DISPATCH : IR_JUMP;
    block->state = LOWER(lower, op, IR_STATE, block->state, block->condition);
}

static void lower_block(lowering *lower, const phi_plan *plan, const bool *escapes, uint32_t index) {
    const ir_block *old = &lower->in->blocks.items[index];
    ir_block *block = &lower->out->blocks.items[index];
    block->first = lower->out->nodes.count;
    for (ir_value value = old->first; value < old->end && !lower->failed; value++) {
        const ir_node *node = &lower->in->nodes.items[value];
        lower->cursor = (ir_node){.block = index, .location = node->location, .source = node->source};
        lower_one(lower, plan, value);
        if (node->type == IR_STATE && !(node->op == IR_CALL && lower->in->calls.items[node->entry].pure))
            lower->state = value;
        if (!lower->failed && escapes[value] && node->op != IR_CONST &&
            (lower->widened[value].type || !fits_register(lower, node->type)))
            split_into_parts(lower, lower->widened[value], lower->lowered[value], &lower->parts[value]);
    }
    if (lower->failed)
        return;
    lower->cursor.location = old->location;
    feed_phis(lower, plan);
    lower_ending(lower, old, block);
    block->end = lower->out->nodes.count;
}

/* A promise holds only once its instruction has run, so it must not move to an earlier value. */
static void carry_promises(lowering *lower) {
    vec_each (promise, &lower->in->promises) {
        ir_value value = lower->lowered[promise->value];
        if (lower->out->nodes.items[value].source == lower->in->nodes.items[promise->value].source)
            vec_push(lower->mem, &lower->out->promises, (ir_promise){.value = value, .facts = promise->facts});
    }
    ir_sort_promises(lower->out);
}

static void carry_watches(lowering *lower) {
    vec_each (watch, &lower->in->watches)
        vec_push(lower->mem, &lower->out->watches,
                 (ir_watch){watch->original, lower->lowered[watch->value], watch->first_bit});
}

static ir_function *empty_copy(arena *mem, const ir_function *in) {
    ir_function *out = ir_function_without_code(mem, in);
    out->nodes.capacity = in->nodes.count + in->nodes.count / 4 + in->blocks.count;
    out->nodes.items = arena_alloc_raw(mem, out->nodes.capacity * sizeof(ir_node));
    return out;
}

static void decide_crossings(lowering *lower) {
    const ir_function *in = lower->in;
    float unfolded = (float)lower->job->costs->estimates[ESTIMATE_UNFOLDED_EXTENSIONS];
    lower->widened = ir_pass_runs(&lower->pipeline, PASS_WIDEN)
                         ? ir_choose_widenings(lower->mem, in, &lower->pipeline.options, unfolded, &lower->facts)
                         : ARENA_ARRAY(lower->mem, widening, in->nodes.count);
    if (ir_pass_runs(&lower->pipeline, PASS_REUSE_COUNTERS))
        lower->counters = ir_find_counters(lower->mem, in);
    if (lower->counters)
        lower->restored = ARENA_ARRAY(lower->mem, ir_value, in->nodes.count);
}

static bool legalize(lowering *lower) {
    const ir_function *in = lower->in;
    lower->out = empty_copy(lower->mem, in);
    lower_signature(lower);
    lower->lowered = ARENA_ARRAY(lower->mem, ir_value, in->nodes.count);
    lower->parts = ARENA_ARRAY(lower->mem, index_vec, in->nodes.count);
    lower->uses = ARENA_ARRAY(lower->mem, uint32_t, in->nodes.count);
    const bool *escapes = find_escapes(lower);
    decide_crossings(lower);
    phi_plan plan = plan_phis(lower);
    for (uint32_t index = 0; index < in->blocks.count && !lower->failed; index++)
        lower_block(lower, &plan, escapes, index);
    if (lower->failed)
        return false;
    carry_promises(lower);
    carry_watches(lower);
    return true;
}

bool lower_function(lowering *lower) {
    const select_job *job = lower->job;
    lower->pipeline = (ir_pipeline){job->selector->target->pass_options(lower->rules, job->features), job->monitor};
    lower->pipeline.options.skipped |= job->costs->disabled;
    if (lower->hooks->accepts && !lower->hooks->accepts(lower, lower->why_not))
        return false;
    if (lower->hooks->reshape)
        lower->in = lower->hooks->reshape(lower);
    return !lower->failed && ir_pass_finish(&lower->pipeline, PASS_RESHAPE, lower->in, lower->why_not) &&
           legalize(lower) && ir_pass_finish(&lower->pipeline, PASS_LEGALIZE, lower->out, lower->why_not);
}
