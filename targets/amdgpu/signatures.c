/* Parameters, calls and returns without vectors: each lane, or each two 16-bit lanes, is an argument of its own. */
#include "targets/amdgpu/reshape.h"

static bool travels_in_pairs(const reshaper *copy, ir_type type) {
    return ir_is_vector(type) && ir_bits(type) == 16 && lower_has_feature(copy->lower, "gfx9");
}

/* The type of the argument that starts with this lane. Without 16-bit instructions, a half travels as a float. */
static ir_type piece_type(const reshaper *copy, ir_type type, uint32_t lane) {
    if (travels_in_pairs(copy, type) && lane + 1 < ir_lanes(type))
        return ir_vector(type, 2);
    if (ir_lane_type(type) == IR_F16 && !lower_has_feature(copy->lower, "gfx9"))
        return IR_F32;
    return ir_bits(type) > 32 ? ir_int(ir_bits(type)) : ir_lane_type(type);
}

static ir_value converted(reshaper *copy, ir_value value, ir_type to) {
    ir_type from = reshaped(copy, value)->type;
    if (from == to)
        return value;
    return RESHAPE(copy, ir_size(from) == ir_size(to) ? IR_BITCAST : from == IR_F16 ? IR_FPEXT : IR_FPTRUNC, to, value);
}

/* With `sent`, the pieces also get their values. */
static ir_arguments pieces_of(reshaper *copy, const ir_arguments *whole, bool sent) {
    ir_arguments pieces = {0};
    vec_each (argument, whole) {
        for (uint32_t lane = 0; lane < ir_lanes(argument->type); lane += ir_lanes(vec_last(&pieces).type)) {
            ir_argument piece = *argument;
            piece.type = piece_type(copy, argument->type, lane);
            piece.value = IR_NONE;
            if (sent) {
                const ir_value *scalars = copy->copies[argument->value].items + lane;
                piece.value = converted(copy, lanes_join(copy, scalars, ir_lanes(piece.type)), piece.type);
            }
            vec_push(copy->mem, &pieces, piece);
        }
    }
    return pieces;
}

/* Makes a node for each piece that arrives, and from those the lanes of the old values. */
static void receive(reshaper *copy, const ir_arguments *whole, ir_arguments *pieces, ir_value call) {
    for (uint32_t i = 0; i < pieces->count; i++) {
        pieces->items[i].value = RESHAPE(copy, call == IR_NONE ? IR_PARAMETER : IR_RESULT, pieces->items[i].type, call);
        vec_last(&copy->out->nodes).entry = i;
    }
    const ir_argument *piece = pieces->items;
    vec_each (argument, whole) {
        lanes made = new_lanes(copy, ir_lanes(argument->type));
        for (uint32_t lane = 0; lane < made.count; lane += ir_lanes(piece->type), piece++) {
            ir_type wanted = ir_vector(argument->type, ir_lanes(piece->type));
            lanes_split(copy, converted(copy, piece->value, wanted), made.items + lane);
        }
        if (argument->value != IR_NONE)
            copy->copies[argument->value] = made;
    }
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

static ir_value kernarg_segment(reshaper *copy, ir_value state) {
    ir_call call = {.callee = IR_NONE, .intrinsic = "llvm.amdgcn.kernarg.segment.ptr", .pure = true};
    vec_push(copy->mem, &call.signature.results, (ir_argument){.type = IR_I64});
    return add_result(copy, add_call(copy, &call, state), 0);
}

/* Whole words are loaded, as the scalar unit reads nothing smaller. The segment is aligned to 16 bytes. */
static lanes kernel_argument(reshaper *copy, const ir_argument *argument, ir_value state, ir_value segment) {
    uint32_t offset = copy->plan->explicit_offset + argument->start + argument->offset;
    uint32_t skipped = argument->attributes & IR_BYREF ? 0 : offset % 4;
    ir_value address = RESHAPE(copy, IR_ADD, IR_I64, segment, reshape_constant(copy, IR_I64, offset - skipped));
    if (argument->attributes & IR_BYREF)
        return (lanes){arena_copy(copy->mem, &address, sizeof address), 1};
    ir_access access = {.index = IR_UNNAMED_ACCESS, .space = SPACE_CONSTANT, .invariant = 1};
    access.log_alignment = (unsigned)__builtin_ctz((offset - skipped) | 16) & 15U;
    lanes words = new_lanes(copy, (8 * skipped + ir_size(argument->type) + 31) / 32);
    ir_value descriptor = reshape_constant(copy, IR_I64, access.bits);
    lanes_split(copy, RESHAPE(copy, IR_LOAD, ir_vector(IR_I32, words.count), state, address, descriptor), words.items);
    if (skipped) {
        words = lanes_as(copy, words, ir_vector(IR_I8, 4 * words.count));
        words.items += skipped;
    }
    return lanes_as(copy, words, argument->type);
}

void reshape_parameters(reshaper *copy, ir_value state) {
    const ir_signature *whole = &copy->in->signature;
    ir_signature *pieces = &copy->out->signature;
    *pieces = *whole;
    pieces->results = pieces_of(copy, &whole->results, false);
    pieces->arguments = copy->plan->is_kernel ? (ir_arguments){0} : pieces_of(copy, &whole->arguments, false);
    if (!copy->plan->is_kernel) {
        receive(copy, &whole->arguments, &pieces->arguments, IR_NONE);
        return;
    }
    ir_value segment = whole->arguments.count ? kernarg_segment(copy, state) : IR_NONE;
    vec_each (argument, &whole->arguments)
        copy->copies[argument->value] = kernel_argument(copy, argument, state, segment);
}

void reshape_returned(reshaper *copy, const ir_block *old, ir_block *block) {
    ir_arguments whole = {0};
    for (uint32_t i = 0; i < old->returned.count; i++)
        vec_push(copy->mem, &whole,
                 (ir_argument){.value = old->returned.items[i], .type = copy->in->signature.results.items[i].type});
    ir_arguments pieces = pieces_of(copy, &whole, true);
    block->returned = (index_vec){0};
    vec_each (piece, &pieces)
        vec_push(copy->mem, &block->returned, piece->value);
}

static ir_arguments one_lane_of(reshaper *copy, const ir_arguments *whole, uint32_t lane, bool sent) {
    ir_arguments scalars = {0};
    vec_each (argument, whole) {
        ir_argument scalar = *argument;
        scalar.type = ir_lane_type(argument->type);
        scalar.value = sent ? copy->copies[argument->value].items[ir_is_vector(argument->type) ? lane : 0] : IR_NONE;
        vec_push(copy->mem, &scalars, scalar);
    }
    return scalars;
}

/* The intrinsics that have rules work lane by lane. Any other is refused later, by its name. */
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

/* A callee's address must be the same for the whole wave, which only a symbol's surely is. */
static ir_value call_function(reshaper *copy, const ir_call *old, ir_value state) {
    ir_call call = *old;
    call.tail = false;
    call.callee = copy->copies[old->callee].items[0];
    if (call.must_tail || reshaped(copy, call.callee)->op != IR_SYMBOL)
        lower_refuse(copy->lower, call.must_tail ? "a musttail call" : "an indirect call");
    call.signature.arguments = pieces_of(copy, &old->signature.arguments, true);
    call.signature.results = pieces_of(copy, &old->signature.results, false);
    ir_value node = add_call(copy, &call, state);
    receive(copy, &old->signature.results, &call.signature.results, node);
    return node;
}

/* llvm.vector.insert and llvm.vector.extract, whose last argument is a constant lane. False for any other call. */
static bool move_subvector(reshaper *copy, const ir_call *call) {
    bool inserts = call->intrinsic && intrinsic_is(call->intrinsic, "llvm.vector.insert");
    if (!inserts && !(call->intrinsic && intrinsic_is(call->intrinsic, "llvm.vector.extract")))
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
    if (!move_subvector(copy, call))
        state = call->intrinsic ? call_for_each_lane(copy, call, state) : call_function(copy, call, state);
    copy->copies[old].items[0] = state;
}
