/* Parameters, calls and returns, in the parts that the calling convention passes. */
#include "select/legalize/prepare.h"

/* An object passed by value travels as words. The callee puts them together again in a slot of its own. */
enum { MAX_BYVAL_BYTES = 4096 };

static void word_types(lowering *lower, const ir_argument *object, type_vec *types) {
    if (object->size > MAX_BYVAL_BYTES) {
        lower_refuse(lower, "a byval argument of more than %d bytes", MAX_BYVAL_BYTES);
        return;
    }
    for (uint32_t bits = 0; bits < 8 * object->size; bits += lower->in->pointer_bits)
        vec_push(lower->mem, types, ir_int(lower->in->pointer_bits));
}

static uint32_t word_alignment(const lowering *lower, const ir_argument *object) {
    uint32_t word = lower->in->pointer_bits / 8;
    return !object->alignment ? 1 : object->alignment < word ? object->alignment : word;
}

static void load_words(lowering *lower, const ir_argument *object, ir_value state, index_vec *parts) {
    uint32_t word = lower->in->pointer_bits / 8;
    ir_value base = lower_use(lower, object->value);
    for (uint32_t at = 0; at < object->size; at += word) {
        uint32_t size = object->size - at < word ? object->size - at : word;
        ir_value read =
            lower_load(lower, state, lower_offset(lower, base, at), ir_int(8 * size), word_alignment(lower, object));
        vec_push(lower->mem, parts, size < word ? LOWER(lower, IR_ZEXT, ir_int(8 * word), read) : read);
    }
}

static ir_value store_words(lowering *lower, const ir_argument *object, ir_value *state, const ir_value **parts) {
    uint32_t word = lower->in->pointer_bits / 8;
    ir_slot slot = {.size = (object->size + word - 1) & ~(word - 1),
                    .alignment = object->alignment > word ? object->alignment : word};
    ir_value base = lower_slot_address(lower, lower_add_slot(lower, slot));
    for (uint32_t at = 0; at < object->size; at += word)
        *state = lower_store(lower, *state, lower_offset(lower, base, at), *(*parts)++, word);
    return base;
}

static ir_arguments split_arguments(lowering *lower, const ir_signature *signature, const ir_arguments *whole) {
    ir_arguments parts = {0};
    type_vec types = {0};
    vec_each (argument, whole) {
        types.count = 0;
        if (argument->attributes & IR_BYVAL)
            word_types(lower, argument, &types);
        else
            part_types(lower, (crossing){.signature = signature, .argument = argument}, argument->type, &types);
        for (uint32_t i = 0; i < types.count; i++) {
            ir_argument part = *argument;
            part.type = types.items[i];
            part.value = IR_NONE;
            if (types.count > 1)
                part.attributes |= i ? PART_OF_SPLIT : PART_OF_SPLIT | PART_FIRST;
            vec_push(lower->mem, &parts, part);
        }
    }
    return parts;
}

static ir_signature split_signature(lowering *lower, const ir_signature *whole) {
    ir_signature parts = *whole;
    parts.arguments = split_arguments(lower, whole, &whole->arguments);
    parts.results = split_arguments(lower, whole, &whole->results);
    return parts;
}

static argument_location unplaced(const lowering *lower, const ir_argument *part, const uint16_t **places) {
    return (argument_location){.place = *places ? *(*places)++ : lower->hooks->home(lower->rules, part->type, true)};
}

call_layout *lay_out_signature(lowering *lower, const ir_signature *signature, const uint16_t *places) {
    call_layout *layout = ARENA_NEW(lower->mem, call_layout);
    vec_each (part, &signature->arguments)
        vec_push(lower->mem, &layout->arguments, unplaced(lower, part, &places));
    vec_each (part, &signature->results)
        vec_push(lower->mem, &layout->results, unplaced(lower, part, &places));
    if (!lower->failed && !lower->hooks->lay_out(lower, signature, layout, lower->why_not))
        lower->failed = true;
    return lower->failed ? NULL : layout;
}

/* Makes a node for each arriving part, and joins them into the values that the old nodes stood for. */
static void receive(lowering *lower, const ir_signature *signature, const ir_arguments *whole, ir_arguments *parts,
                    ir_value call, ir_value *state) {
    ir_value *values = ARENA_ARRAY(lower->mem, ir_value, parts->count);
    for (uint32_t i = 0; i < parts->count; i++) {
        values[i] = lower_entry_node(lower, call == IR_NONE ? IR_PARAMETER : IR_RESULT, parts->items[i].type, i, call);
        parts->items[i].value = values[i];
    }
    vec_each (argument, whole) {
        const ir_value **rest = (const ir_value **)&values;
        ir_value joined =
            argument->attributes & IR_BYVAL
                ? store_words(lower, argument, state, rest)
                : join_parts(lower, (crossing){.signature = signature, .argument = argument}, argument->type, rest);
        if (argument->value != IR_NONE)
            lower->lowered[argument->value] = joined;
    }
}

static void add_incoming_slots(lowering *lower, const ir_signature *signature, call_layout *layout) {
    for (uint32_t i = 0; i < layout->arguments.count; i++) {
        argument_location *location = &layout->arguments.items[i];
        if (location->reg)
            continue;
        uint32_t size = (ir_size(signature->arguments.items[i].type) + 7) / 8;
        location->slot = lower_add_slot(
            lower, (ir_slot){.kind = IR_SLOT_INCOMING, .size = size, .alignment = 4, .offset = location->offset});
    }
}

/* A tail call's stack arguments take the place of our own, which llc must then not load again. */
static void reuse_incoming_slots(lowering *lower, const ir_signature *signature, call_layout *layout) {
    add_incoming_slots(lower, signature, layout);
    vec_each (slot, &lower->out->slots)
        slot->is_mutable = slot->kind == IR_SLOT_INCOMING;
}

ir_value lower_parameters(lowering *lower, ir_value state) {
    const ir_signature *whole = &lower->in->signature;
    ir_signature *parts = &lower->out->signature;
    *parts = split_signature(lower, whole);
    lower->layout = lay_out_signature(lower, parts, NULL);
    if (!lower->layout)
        return state;
    add_incoming_slots(lower, parts, lower->layout);
    receive(lower, whole, &whole->arguments, &parts->arguments, IR_NONE, &state);
    return lower->hooks->lower_entry ? lower->hooks->lower_entry(lower, state) : state;
}

void lower_returned(lowering *lower, const ir_block *old, ir_block *block) {
    const ir_signature *signature = &lower->in->signature;
    block->returned = (index_vec){0};
    for (uint32_t i = 0; i < old->returned.count; i++)
        split_into_parts(lower, (crossing){.signature = signature, .argument = &signature->results.items[i]},
                         lower_use(lower, old->returned.items[i]), &block->returned);
}

static ir_value library_symbol(lowering *lower, const char *name) {
    ir_symbol symbol = {.name = name, .spelling = arena_printf(lower->mem, "&%s", name), .absolute = -1};
    ir_symbol_descriptor descriptor = {.index = lower->out->symbols.count & 0xffffff, .function = 1};
    vec_push(lower->mem, &lower->out->symbols, symbol);
    return LOWER(lower, IR_SYMBOL, ir_int(lower->out->pointer_bits), lower_constant(lower, IR_I64, descriptor.bits));
}

static bool is_weak_symbol(const ir_function *function, ir_value callee) {
    const ir_node *node = &function->nodes.items[callee];
    return node->op == IR_SYMBOL &&
           ((ir_symbol_descriptor){.bits = (uint64_t)function->nodes.items[node->args[0]].constant}).weak;
}

/* A jump leaves our frame, so its stack arguments must fit where ours were, and the callee must return as we would. */
static bool can_jump(const lowering *lower, const ir_call *call, const call_layout *layout) {
    uint32_t room = lower->hooks->jumps_with_stack && !lower->in->signature.variadic ? lower->layout->stack_size : 0;
    if (!call->tail || call->pure || layout->stack_size > room || is_weak_symbol(lower->out, call->callee))
        return false;
    vec_each (parameter, &lower->in->signature.arguments)
        if (parameter->attributes & IR_BYVAL)
            return false;
    for (uint32_t i = 0; i < layout->results.count && i < lower->layout->results.count; i++)
        if (strcmp(layout->results.items[i].reg, lower->layout->results.items[i].reg) != 0)
            return false;
    return true;
}

static void use_zero_register(const lowering *lower, ir_value part, argument_location *location) {
    const ir_node *node = &lower->out->nodes.items[part];
    if (!location->reg && node->op == IR_CONST && node->constant == 0 && lower->hooks->zero_bank)
        location->place = lower->hooks->zero_bank(location->place);
}

/* An undefined argument leaves its register as it is. */
static void drop_undefined(const lowering *lower, const ir_signature *whole, ir_arguments *parts, call_layout *layout) {
    bool is_one_to_one = parts->count == whole->arguments.count;
    vec_each (part, parts)
        is_one_to_one &= !(part->attributes & PART_OF_SPLIT);
    if (!is_one_to_one)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < parts->count; i++) {
        if (lower->in->nodes.items[whole->arguments.items[i].value].undefined && layout->arguments.items[i].reg)
            continue;
        parts->items[kept] = parts->items[i];
        layout->arguments.items[kept++] = layout->arguments.items[i];
    }
    parts->count = layout->arguments.count = kept;
}

void lower_call(lowering *lower, ir_value old, const char *library_name) {
    const ir_node *node = &lower->in->nodes.items[old];
    const ir_signature *whole = &lower->in->calls.items[node->entry].signature;
    ir_call call = lower->in->calls.items[node->entry];
    call.signature = split_signature(lower, whole);
    call_layout *layout = lay_out_signature(lower, &call.signature, NULL);
    if (!layout)
        return;

    index_vec parts = {0};
    ir_value state = lower->lowered[node->args[0]];
    vec_each (argument, &whole->arguments) {
        if (argument->attributes & IR_BYVAL)
            load_words(lower, argument, state, &parts);
        else
            split_into_parts(lower, (crossing){.signature = whole, .argument = argument},
                             lower_use(lower, argument->value), &parts);
    }
    for (uint32_t i = 0; i < parts.count; i++) {
        call.signature.arguments.items[i].value = parts.items[i];
        use_zero_register(lower, parts.items[i], &layout->arguments.items[i]);
    }
    drop_undefined(lower, whole, &call.signature.arguments, layout);
    call.callee = library_name ? library_symbol(lower, library_name) : lower_use(lower, call.callee);
    call.intrinsic = NULL;
    call.tail = can_jump(lower, &call, layout);
    if (call.tail && layout->stack_size)
        reuse_incoming_slots(lower, &call.signature, layout);
    if (call.must_tail && (!call.tail || whole->variadic))
        lower_refuse(lower, "a musttail call that cannot be a jump");

    ir_value made = lower_entry_node(lower, IR_CALL, IR_STATE, lower->out->calls.count, state);
    lower->lowered[old] = made;
    receive(lower, whole, &whole->results, &call.signature.results, made, &made);
    vec_push(lower->mem, &lower->out->calls, call);
    vec_push(lower->mem, &lower->call_layouts, layout);
}
