/* AAPCS with its VFP variant: which registers and stack slots carry arguments. */
#include "targets/arm/internal.h"

enum { CORE_REGISTERS = 4, SINGLE_REGISTERS = 16, MAX_HOMOGENEOUS = 4, WORD = 4, DOUBLEWORD = 8 };

ir_type arm_held_as(const lowering *lower, ir_type type) {
    if (ir_is_vector(type))
        return lower_has_feature(lower, "neon") ? neon_held_as(type) : IR_NO_TYPE;
    return ir_bits(type) <= (ir_is_float(type) ? 64 : 32) ? type : IR_NO_TYPE;
}

static bool uses_vfp(const ir_signature *signature) {
    return !signature->variadic && signature->convention != CONVENTION_AAPCS;
}

ir_type arm_passed_as(const lowering *lower, const ir_signature *signature, const ir_argument *argument) {
    ir_type type = argument->type;
    if (!uses_vfp(signature) && (ir_is_float(type) || ir_is_vector(type)) && ir_size(type) <= 128)
        return ir_int(ir_size(type));
    if (ir_is_vector(type))
        return neon_passed_as(argument);
    if (argument->attributes & IR_ONE_LANE && type == IR_I64 && uses_vfp(signature))
        return IR_F64;
    return is_extended_to_word(argument) ? IR_I32 : arm_held_as(lower, type);
}

typedef struct {
    uint32_t next_core;
    uint32_t singles_taken; /* a bit for each; a later argument may fill a gap */
    uint32_t stack_size;
} allocation;

/* How many core or single-precision registers a part takes, which is also its words on the stack. */
static uint32_t words_of(const ir_argument *part) {
    return ir_size(part->type) > 64 ? 4 : ir_size(part->type) > 32 || ir_is_vector(part->type) ? 2 : 1;
}

static const char *vfp_register(uint32_t single, uint32_t words) {
    static const char *const singles[] = {"$s0", "$s1", "$s2",  "$s3",  "$s4",  "$s5",  "$s6",  "$s7",
                                          "$s8", "$s9", "$s10", "$s11", "$s12", "$s13", "$s14", "$s15"};
    static const char *const doubles[] = {"$d0", "$d1", "$d2", "$d3", "$d4", "$d5", "$d6", "$d7"};
    static const char *const quads[] = {"$q0", "$q1", "$q2", "$q3"};
    return (words == 1 ? singles : words == 2 ? doubles : quads)[single / words];
}

static void place_on_stack(allocation *used, argument_location *location, uint32_t size, uint32_t alignment) {
    location->offset = align_up(used->stack_size, alignment);
    used->stack_size = location->offset + size;
}

/* The parts take the first run of free registers. If there is none, they and all later floats go on the stack. */
static void place_floats(allocation *used, const ir_argument *part, argument_location *locations, uint32_t count) {
    uint32_t words = words_of(part);
    uint32_t run = (1U << words * count) - 1;
    uint32_t first = 0;
    while (first + words * count <= SINGLE_REGISTERS && used->singles_taken & run << first)
        first += words;
    bool fits = first + words * count <= SINGLE_REGISTERS;
    used->singles_taken |= fits ? run << first : UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        if (fits)
            locations[i].reg = vfp_register(first + i * words, words);
        else
            place_on_stack(used, &locations[i], WORD * words, words > 1 ? DOUBLEWORD : WORD);
    }
}

/* The parts may straddle the registers and the stack, as long as nothing is on the stack yet. */
static void place_words(allocation *used, argument_location *locations, uint32_t count, uint32_t alignment) {
    static const char *const names[] = {"$r0", "$r1", "$r2", "$r3"};
    used->next_core = align_up(used->next_core, alignment / WORD);
    if (used->stack_size && used->next_core + count > CORE_REGISTERS)
        used->next_core = CORE_REGISTERS;
    for (uint32_t i = 0; i < count; i++) {
        if (used->next_core < CORE_REGISTERS)
            locations[i].reg = names[used->next_core++];
        else
            place_on_stack(used, &locations[i], WORD, i ? WORD : alignment);
    }
}

static bool is_homogeneous(const ir_argument *parts, const argument_location *locations, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (locations[i].place != locations->place || words_of(&parts[i]) != words_of(parts) ||
            parts[i].attributes & PART_OF_SPLIT)
            return false;
    return locations->place != BANK_GPR && count <= MAX_HOMOGENEOUS;
}

static uint32_t word_alignment(const ir_argument *part) {
    bool wide = part->attributes & IR_BYVAL ? part->alignment > WORD : part->attributes & PART_FIRST;
    return wide ? DOUBLEWORD : WORD;
}

/* A homogeneous aggregate, an array of integers and an object passed by value each stay together. */
static void place_argument(allocation *used, const ir_signature *signature, const ir_argument *parts,
                           argument_location *locations, uint32_t count) {
    bool array = uses_vfp(signature) && parts->attributes & IR_IN_ARRAY;
    for (uint32_t i = 0; i < count; i++)
        array &= locations[i].place == BANK_GPR;
    if (array || parts->attributes & IR_BYVAL) {
        place_words(used, locations, count, word_alignment(parts));
    } else if (is_homogeneous(parts, locations, count)) {
        place_floats(used, parts, locations, count);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            if (locations[i].place == BANK_GPR)
                place_words(used, &locations[i], 1, word_alignment(&parts[i]));
            else
                place_floats(used, &parts[i], &locations[i], 1);
        }
    }
}

static bool can_pass(const lowering *lower, const ir_arguments *parts, diag *why_not) {
    vec_each (part, parts) {
        if (ir_is_vector(part->type) && !lower_has_feature(lower, "neon"))
            return diag_fail(why_not, "a vector argument without NEON");
        if (part->attributes & IR_ONE_LANE && part->type != IR_F64)
            return diag_fail(why_not, "an argument that is a narrow vector of one lane");
        if (part->attributes & PART_OF_SPLIT && !(part->attributes & IR_BYVAL) && part->type != IR_I32 &&
            ir_size(part->type) != 128 && (ir_is_vector(part->type) || ir_is_float(part->type)))
            return diag_fail(why_not, "an argument that is a vector of an odd length");
        if (part->attributes & IR_BYVAL && part->alignment > DOUBLEWORD)
            return diag_fail(why_not, "a byval argument that is aligned to more than 8 bytes");
    }
    return true;
}

static bool place_results(const ir_arguments *parts, argument_location *locations) {
    allocation used = {0};
    for (uint32_t i = 0; i < parts->count; i++) {
        if (locations[i].place == BANK_GPR)
            place_words(&used, &locations[i], 1, WORD);
        else
            place_floats(&used, &parts->items[i], &locations[i], 1);
    }
    return !used.stack_size;
}

bool arm_lay_out(const lowering *lower, const ir_signature *signature, call_layout *layout, diag *why_not) {
    uint32_t convention = signature->convention;
    if (convention != CONVENTION_C && convention != CONVENTION_FAST && convention != CONVENTION_AAPCS &&
        convention != CONVENTION_AAPCS_VFP)
        return diag_fail(why_not, "calling convention %u", convention);
    const ir_arguments *parts = &signature->arguments;
    if (!can_pass(lower, parts, why_not) || !can_pass(lower, &signature->results, why_not))
        return false;
    allocation used = {0};
    for (uint32_t first = 0, end; first < parts->count; first = end) {
        end = end_of_argument(parts, first);
        place_argument(&used, signature, &parts->items[first], &layout->arguments.items[first], end - first);
    }
    layout->stack_size = used.stack_size;
    return place_results(&signature->results, layout->results.items) ||
           diag_fail(why_not, "a result that does not fit the result registers");
}
