/* AAPCS64: which registers and stack slots carry arguments, and variadic functions. */
#include "targets/aarch64/internal.h"

enum { ARGUMENT_REGISTERS = 8, INTEGER = 0, FLOATING = 1, WORD = 8, QUAD = 16, VA_LIST_SIZE = 32 };

ir_type aarch64_held_as(const lowering *lower, ir_type type) {
    (void)lower;
    if (ir_is_vector(type))
        return neon_held_as(type);
    return ir_is_float(type) || ir_bits(type) <= 64 ? type : IR_NO_TYPE;
}

ir_type aarch64_passed_as(const lowering *lower, const ir_signature *signature, const ir_argument *argument) {
    (void)signature;
    if (ir_is_vector(argument->type))
        return neon_passed_as(argument);
    return is_extended_to_word(argument) ? IR_I32 : aarch64_held_as(lower, argument->type);
}

static const char *register_name(uint16_t bank, uint32_t size, uint32_t number) {
#define NAMES(letter)                                                                                                  \
    {"$" letter "0", "$" letter "1", "$" letter "2", "$" letter "3",                                                   \
     "$" letter "4", "$" letter "5", "$" letter "6", "$" letter "7"}
    static const char *const names[][ARGUMENT_REGISTERS] = {NAMES("w"), NAMES("x"), NAMES("h"),
                                                            NAMES("s"), NAMES("d"), NAMES("q")};
#undef NAMES
    if (bank == BANK_GPR)
        return names[size > 32][number];
    return names[size > 64 ? 5 : size > 32 || bank == BANK_VEC ? 4 : size > 16 ? 3 : 2][number];
}

static uint32_t byte_size(const ir_argument *part, const argument_location *location) {
    uint32_t size = (ir_size(part->type) + 7) / 8;
    return location->place == BANK_VEC && size < WORD ? WORD : size;
}

static bool starts_pair(const ir_argument *part, const argument_location *location) {
    return part->attributes & PART_FIRST && location->place == BANK_GPR && !(part->attributes & IR_BYVAL);
}

static void place_on_stack(call_layout *layout, const ir_argument *part, argument_location *location, bool packed) {
    uint32_t size = byte_size(part, location);
    uint32_t alignment = size > WORD || starts_pair(part, location) || part->alignment > WORD ? QUAD : WORD;
    location->offset = packed ? layout->stack_size : align_up(layout->stack_size, alignment);
    layout->stack_size = location->offset + (part->attributes & IR_BYVAL ? WORD : size);
}

/* The members of an array go all in registers or all on the stack, where they are packed. */
static void place_parts(call_layout *layout, const ir_argument *parts, argument_location *locations, uint32_t count) {
    uint32_t *used = &layout->registers_used[locations->place != BANK_GPR];
    bool in_memory = parts->attributes & IR_BYVAL;
    if (starts_pair(parts, locations))
        *used = align_up(*used, 2);
    if (!in_memory && *used + count > ARGUMENT_REGISTERS) {
        *used = ARGUMENT_REGISTERS;
        in_memory = true;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (in_memory)
            place_on_stack(layout, &parts[i], &locations[i], i > 0);
        else
            locations[i].reg = register_name(locations[i].place, ir_size(parts[i].type), (*used)++);
    }
}

static bool place_all(call_layout *layout, const ir_arguments *parts, argument_location *locations, diag *why_not) {
    for (uint32_t first = 0, end; first < parts->count; first = end) {
        const ir_argument *part = &parts->items[first];
        if (part->attributes & IR_ONE_LANE && ir_size(part->type) != 64)
            return diag_fail(why_not, "an argument that is a narrow vector of one lane");
        if (part->attributes & PART_OF_SPLIT && locations[first].place == BANK_VEC &&
            ir_size(parts->items[end_of_argument(parts, first) - 1].type) != 128)
            return diag_fail(why_not, "an argument that is a vector of an odd length");
        end = part->attributes & (IR_IN_ARRAY | IR_BYVAL) ? end_of_argument(parts, first) : first + 1;
        for (uint32_t i = first; i < end && part->attributes & IR_ONE_LANE; i++)
            locations[i].place = BANK_FPR;
        if (part->attributes & IR_SRET)
            locations[first].reg = "$x8";
        else
            place_parts(layout, part, &locations[first], end - first);
    }
    layout->stack_size = align_up(layout->stack_size, WORD);
    return true;
}

bool aarch64_lay_out(const lowering *lower, const ir_signature *signature, call_layout *layout, diag *why_not) {
    (void)lower;
    uint32_t convention = signature->convention;
    if (convention != CONVENTION_C && convention != CONVENTION_FAST && convention != CONVENTION_COLD)
        return diag_fail(why_not, "calling convention %u", convention);
    call_layout returned = {0};
    if (!place_all(layout, &signature->arguments, layout->arguments.items, why_not) ||
        !place_all(&returned, &signature->results, layout->results.items, why_not))
        return false;
    return !returned.stack_size || diag_fail(why_not, "a result that does not fit the result registers");
}

/* Where a variadic function keeps the argument registers that its named parameters leave. */
typedef struct {
    uint32_t slots[2], sizes[2];
    uint32_t stack_slot;
} save_area;

static ir_value save_registers(lowering *lower, save_area *area, uint32_t kind, ir_value state) {
    uint32_t size = kind == INTEGER ? WORD : QUAD;
    uint16_t bank = kind == INTEGER ? BANK_GPR : BANK_FPR;
    uint32_t first = lower->layout->registers_used[kind];
    area->sizes[kind] = (ARGUMENT_REGISTERS - first) * size;
    area->slots[kind] = lower_add_slot(lower, (ir_slot){.size = area->sizes[kind], .alignment = size});
    ir_value base = lower_slot_address(lower, area->slots[kind]);
    for (uint32_t number = first; number < ARGUMENT_REGISTERS; number++) {
        argument_location location = {.reg = register_name(bank, 8 * size, number), .place = bank};
        ir_value value = lower_add_parameter(lower, kind == INTEGER ? IR_I64 : IR_F128, location);
        state = lower_store(lower, state, lower_offset(lower, base, (int64_t)(number - first) * size), value, size);
    }
    return state;
}

ir_value aarch64_lower_entry(lowering *lower, ir_value state) {
    if (!lower->in->signature.variadic)
        return state;
    save_area *area = ARENA_NEW(lower->mem, save_area);
    lower->target_data = area;
    area->stack_slot = lower_add_slot(lower, (ir_slot){.kind = IR_SLOT_INCOMING,
                                                       .size = WORD,
                                                       .alignment = WORD,
                                                       .offset = lower->layout->stack_size,
                                                       .is_mutable = true});
    return save_registers(lower, area, FLOATING, save_registers(lower, area, INTEGER, state));
}

/* A va_list is the next stack argument, the top of each save area, and the negative offset into each. */
static ir_value start_list(lowering *lower, ir_value state, ir_value list) {
    const save_area *area = lower->target_data;
    uint64_t offsets = (uint64_t)-area->sizes[FLOATING] << 32 | (uint32_t)-area->sizes[INTEGER];
    const ir_value fields[] = {
        lower_slot_address(lower, area->stack_slot),
        lower_offset(lower, lower_slot_address(lower, area->slots[INTEGER]), area->sizes[INTEGER]),
        lower_offset(lower, lower_slot_address(lower, area->slots[FLOATING]), area->sizes[FLOATING]),
        lower_constant(lower, IR_I64, offsets),
    };
    for (uint32_t i = 0; i < COUNT_OF(fields); i++)
        state = lower_store(lower, state, lower_offset(lower, list, (int64_t)i * WORD), fields[i], WORD);
    return state;
}

intrinsic_outcome aarch64_lower_intrinsic(lowering *lower, const ir_call *call, ir_value *state,
                                          ir_value *results) { // NOLINT(readability-non-const-parameter): a hook
    (void)results;
    const ir_argument *arguments = call->signature.arguments.items;
    if (intrinsic_is(call->intrinsic, "llvm.va_start") && lower->target_data)
        *state = start_list(lower, *state, lower_use(lower, arguments[0].value));
    else if (intrinsic_is(call->intrinsic, "llvm.va_copy"))
        *state = copy_words(lower, *state, lower_use(lower, arguments[0].value), lower_use(lower, arguments[1].value),
                            VA_LIST_SIZE);
    else
        return INTRINSIC_UNKNOWN;
    return INTRINSIC_LOWERED;
}
