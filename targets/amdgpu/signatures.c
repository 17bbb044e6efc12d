/* Parameters, calls and returns. A register passes a scalar, or two 16-bit lanes. */
#include "targets/amdgpu/reshape.h"

ir_arguments reshape_arguments(arena *mem, const ir_arguments *old) {
    ir_arguments copy = {0};
    vec_each (argument, old)
        vec_push(mem, &copy, *argument);
    return copy;
}

static ir_value whole(reshaper *copy, ir_value old) {
    return reshape_here(copy, lanes_join(copy, copy->copies[old].items, copy->copies[old].count));
}

void reshape_parameter(reshaper *copy, ir_value old) {
    const ir_node *node = &copy->in->nodes.items[old];
    ir_value value = RESHAPE(copy, IR_PARAMETER, node->type, 0);
    vec_last(&copy->out->nodes).entry = node->entry;
    copy->out->signature.arguments.items[node->entry].value = value;
    copy->copies[old] = lanes_of_vector(copy, value);
}

static ir_value add_call(reshaper *copy, const ir_call *call, ir_value state) {
    ir_value node = RESHAPE(copy, IR_CALL, IR_STATE, state);
    vec_last(&copy->out->nodes).entry = copy->out->calls.count;
    vec_push(copy->mem, &copy->out->calls, *call);
    return node;
}

static ir_value add_result(reshaper *copy, ir_value call, uint32_t position) {
    ir_argument *result = &copy->out->calls.items[reshaped(copy, call)->entry].signature.results.items[position];
    result->value = RESHAPE(copy, IR_RESULT, result->type, call);
    vec_last(&copy->out->nodes).entry = position;
    return result->value;
}

void reshape_returned(reshaper *copy, const ir_block *old, ir_block *block) {
    block->returned = (index_vec){0};
    vec_each (value, &old->returned)
        vec_push(copy->mem, &block->returned, whole(copy, *value));
}

static ir_arguments one_lane_of(reshaper *copy, const ir_arguments *whole, uint32_t lane, bool sent) {
    ir_arguments scalars = {0};
    vec_each (argument, whole) {
        ir_argument scalar = *argument;
        scalar.type = ir_lane_type(argument->type);
        uint32_t index = ir_is_vector(argument->type) ? lane : 0;
        scalar.value = sent ? reshape_here(copy, copy->copies[argument->value].items[index]) : IR_NONE;
        vec_push(copy->mem, &scalars, scalar);
    }
    return scalars;
}

bool amdgpu_takes_words(const char *intrinsic) {
    static const char *const starts[] = {"mfma.", "wmma.", "raw.", "fdot2", "sdot2", "udot2", "cvt.pkrtz"};
    static const char prefix[] = "llvm.amdgcn.";
    if (strncmp(intrinsic, prefix, strlen(prefix)) != 0)
        return false;
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        found |= !strncmp(intrinsic + strlen(prefix), starts[i], strlen(starts[i]));
    return found;
}

ir_type amdgpu_as_words(ir_type type) {
    if (!ir_is_vector(type))
        return type;
    return ir_size(type) % 32 ? ir_int(ir_size(type)) : ir_vector(IR_I32, ir_size(type) / 32);
}

static ir_value call_with_words(reshaper *copy, const ir_call *old, ir_value state) {
    ir_call call = *old;
    call.signature.arguments = reshape_arguments(copy->mem, &old->signature.arguments);
    call.signature.results = reshape_arguments(copy->mem, &old->signature.results);
    vec_each (argument, &call.signature.arguments) {
        argument->type = amdgpu_as_words(argument->type);
        lanes words = lanes_as(copy, copy->copies[argument->value], argument->type);
        argument->value = reshape_here(copy, lanes_join(copy, words.items, words.count));
    }
    vec_each (result, &call.signature.results)
        *result = (ir_argument){.value = IR_NONE, .type = amdgpu_as_words(result->type)};
    ir_value node = add_call(copy, &call, state);
    for (uint32_t i = 0; i < old->signature.results.count; i++) {
        const ir_argument *result = &old->signature.results.items[i];
        if (result->value != IR_NONE)
            copy->copies[result->value] =
                lanes_as(copy, lanes_of_vector(copy, add_result(copy, node, i)), result->type);
    }
    return node;
}

/* An intrinsic without a rule is refused later, by its name. */
static ir_value call_for_each_lane(reshaper *copy, const ir_call *old, ir_value state) {
    const ir_arguments *results = &old->signature.results;
    uint32_t count = results->count ? ir_lanes(results->items[0].type) : 1;
    vec_each (argument, &old->signature.arguments)
        if (ir_is_vector(argument->type) && ir_lanes(argument->type) != count)
            lower_refuse(copy->lower, "the intrinsic %s", old->intrinsic);
    vec_each (result, results)
        if (result->value != IR_NONE)
            copy->copies[result->value] = new_lanes(copy, count);
    ir_value node = state;
    for (uint32_t lane = 0; lane < count && !copy->lower->failed; lane++) {
        ir_call call = *old;
        call.signature.arguments = one_lane_of(copy, &old->signature.arguments, lane, true);
        call.signature.results = one_lane_of(copy, results, lane, false);
        node = add_call(copy, &call, old->pure ? state : node);
        for (uint32_t i = 0; i < results->count; i++)
            if (results->items[i].value != IR_NONE)
                copy->copies[results->items[i].value].items[lane] = add_result(copy, node, i);
    }
    return node;
}

/* LLVM's lowering reads the stack pointer as if it were a lane's address, and leaves it to selection to make it one. */
static ir_value for_lane(reshaper *copy, ir_value stack_pointer) {
    const lowering *lower = copy->lower;
    if (amdgpu_has_flat_scratch(lower->rules, lower->job->features))
        return stack_pointer;
    uint32_t shift = (uint32_t)__builtin_ctz(amdgpu_wave_size(lower->rules, lower->job->features));
    return RESHAPE(copy, lower_operator(lower, "lane-address"), IR_I32, stack_pointer,
                   reshape_constant(copy, IR_I32, shift));
}

static ir_value call_function(reshaper *copy, const ir_call *old, ir_value state) {
    ir_call call = *old;
    call.callee = old->callee == IR_NONE ? IR_NONE : whole(copy, old->callee);
    if (call.callee != IR_NONE && reshaped(copy, call.callee)->op != IR_SYMBOL)
        call.callee = RESHAPE(copy, lower_operator(copy->lower, "callee"), IR_I64, call.callee);
    call.signature.arguments = reshape_arguments(copy->mem, &old->signature.arguments);
    call.signature.results = reshape_arguments(copy->mem, &old->signature.results);
    vec_each (argument, &call.signature.arguments)
        argument->value = whole(copy, argument->value);
    ir_value node = add_call(copy, &call, state);
    for (uint32_t i = 0; i < old->signature.results.count; i++) {
        ir_value result = add_result(copy, node, i);
        copy->copies[old->signature.results.items[i].value] =
            lanes_of_vector(copy, old->transfer.kind ? result : for_lane(copy, result));
    }
    return node;
}

/* llvm.vector.insert and llvm.vector.extract, whose last argument is a constant lane. False for any other call. */
static bool move_subvector(reshaper *copy, const ir_call *call) {
    bool inserts = intrinsic_is(call->intrinsic, "llvm.vector.insert");
    if (!inserts && !intrinsic_is(call->intrinsic, "llvm.vector.extract"))
        return false;
    const ir_argument *arguments = call->signature.arguments.items;
    const ir_argument *result = call->signature.results.items;
    lanes whole = copy->copies[arguments[0].value];
    uint32_t first = (uint32_t)copy->in->nodes.items[arguments[1 + inserts].value].constant;
    lanes made = {whole.items + first, ir_lanes(result->type)};
    if (inserts) {
        lanes part = copy->copies[arguments[1].value];
        made.items = arena_copy(copy->mem, whole.items, whole.count * sizeof(ir_value));
        memcpy(made.items + first, part.items, part.count * sizeof(ir_value));
    }
    if (result->value != IR_NONE)
        copy->copies[result->value] = made;
    return true;
}

void reshape_call(reshaper *copy, ir_value old) {
    const ir_node *node = &copy->in->nodes.items[old];
    const ir_call *call = &copy->in->calls.items[node->entry];
    ir_value state = copy->copies[node->args[0]].items[0];
    copy->copies[old] = new_lanes(copy, 1);
    if (!call->intrinsic)
        state = call_function(copy, call, state);
    else if (amdgpu_takes_words(call->intrinsic))
        state = call_with_words(copy, call, state);
    else if (!move_subvector(copy, call))
        state = call_for_each_lane(copy, call, state);
    copy->copies[old].items[0] = state;
}
