/* This target's own `{@name …}` in templates. */
#include "targets/aarch64/internal.h"
#include "targets/common/neon.h"

static bool is_wide(int128 type) {
    return ir_size((ir_type)type) > 32;
}

/* One of four spellings, for 8 to 64 bits. */
static void print_sized(emitter *out, const char *const spellings[4], uint32_t bits) {
    if (bits >= 8 && bits <= 64 && !(bits & (bits - 1)))
        emit_fragment(out, spellings[__builtin_ctz(bits / 8)]);
    else
        out->is_invalid = true;
}

static void print_general_letter(emitter *out, const int128 *type) {
    emit_fragment(out, is_wide(*type) ? "X" : "W");
}

static void print_zero_register(emitter *out, const int128 *type) {
    emit_physical(out, is_wide(*type) ? "xzr" : "wzr", 0);
}

static void print_float_letter(emitter *out, const int128 *type) {
    emit_fragment(out, is_wide(*type) ? "D" : ir_size((ir_type)*type) > 16 ? "S" : "H");
}

static void print_idle_letter(emitter *out, const int128 *none) {
    (void)none;
    emit_fragment(out, out->flags_idle ? "S" : "");
}

static void print_idle_flags(emitter *out, const int128 *none) {
    (void)none;
    if (out->flags_idle)
        emit_physical(out, "nzcv", MIR_IMPLICIT | MIR_DEFINES | MIR_DEAD);
}

/* A failed comparison may need to acquire although success does not. */
static void print_ordered(emitter *out, const int128 *arguments) {
    ir_access access = {.bits = (uint64_t)arguments[0]};
    bool acquires = access.ordering != IR_MONOTONIC && access.ordering != IR_RELEASE;
    if (arguments[2] && access.index != IR_UNNAMED_ACCESS)
        acquires |= out->function->ir->accesses.items[access.index].failure_ordering > IR_MONOTONIC;
    emit_fragment(out, acquires ? "A" : "");
    emit_fragment(out, access.ordering >= IR_RELEASE ? "L" : "");
    print_sized(out, (const char *const[]){"B", "H", "W", "X"}, ir_size((ir_type)arguments[1]));
}

static void print_integer_lanes(emitter *out, const int128 *type) {
    neon_emit_arrangement(out, (ir_type)*type, "i", ir_bits((ir_type)*type));
}

static void print_float_lanes(emitter *out, const int128 *type) {
    neon_emit_arrangement(out, (ir_type)*type, "f", ir_bits((ir_type)*type));
}

static void print_byte_lanes(emitter *out, const int128 *type) {
    neon_emit_arrangement(out, (ir_type)*type, "i", 8);
}

static void print_lettered_lanes(emitter *out, ir_type type, uint32_t bits) {
    emit_fragment(out, "v");
    emit_digits(out, neon_register_lanes(type, bits));
    print_sized(out, (const char *const[]){"b", "h", "s", "d"}, bits);
}

static void print_structure_lanes(emitter *out, const int128 *type) {
    print_lettered_lanes(out, (ir_type)*type, ir_bits((ir_type)*type));
}

static void print_scalar_subregister(emitter *out, const int128 *type) {
    print_sized(out, (const char *const[]){"bsub", "hsub", "ssub", "dsub"}, ir_bits((ir_type)*type));
}

static void print_element_letter(emitter *out, const int128 *type) {
    print_sized(out, (const char *const[]){"B", "H", "S", "D"}, ir_bits((ir_type)*type));
}

static void print_container_letter(emitter *out, const int128 *type) {
    print_sized(out, (const char *const[]){"B", "H", "S", "D"}, 128 / ir_lanes((ir_type)*type));
}

static void print_memory_letter(emitter *out, const int128 *type) {
    print_sized(out, (const char *const[]){"B", "H", "W", "D"}, ir_bits((ir_type)*type));
}

static void print_unpacked_suffix(emitter *out, const int128 *type) {
    if (ir_size((ir_type)*type) >= 128)
        return;
    emit_fragment(out, "_");
    print_container_letter(out, type);
}

static void print_float_control(emitter *out, const int128 *type) {
    if (ir_is_float((ir_type)*type))
        emit_physical(out, "fpcr", MIR_IMPLICIT);
}

/* Gives the move's shift operand, or -1 if it has none. */
static int print_move_opcode(emitter *out, uint32_t mode, bool inverts, ir_type type) {
    enum { SHIFT_IN_ONES = 256 };
    if (mode == NEON_FLOATS) {
        emit_fragment(out, ir_size(type) > 64 ? "FMOVv4f32_ns" : "FMOVv2f32_ns");
        return -1;
    }
    if (mode == NEON_BYTES) {
        static const char *const moves[2][2] = {{"MOVIv8b_ns", "MOVIv16b_ns"}, {"MOVID", "MOVIv2d_ns"}};
        emit_fragment(out, moves[inverts][ir_size(type) > 64]);
        return -1;
    }
    emit_fragment(out, inverts ? "MVNI" : "MOVI");
    if (mode < NEON_ONES_BELOW) {
        neon_emit_arrangement(out, type, "i", mode < NEON_HALFWORDS ? 32 : 16);
        return 4 * (int)(mode & 7);
    }
    print_lettered_lanes(out, type, 32);
    emit_fragment(out, "_msl");
    return SHIFT_IN_ONES + 8 * (int)(mode - NEON_ONES_BELOW + 1);
}

static void print_move(emitter *out, const int128 *arguments) {
    uint32_t code = (uint32_t)arguments[0];
    int shift = print_move_opcode(out, code >> 8 & 15, code >> 12, (ir_type)arguments[1]);
    emit_immediate(out, code & 255);
    if (shift >= 0)
        emit_immediate(out, shift);
}

/* neon.rules and sve.rules describe the arrangements. */
const template_printer aarch64_printers[] = {
    {{"wx", "t", PRINTS_FRAGMENT, ""}, print_general_letter},
    {{"zr", "t", PRINTS_OPERANDS, "r"}, print_zero_register},
    {{"hsd", "t", PRINTS_FRAGMENT, ""}, print_float_letter},
    {{"idle-s", "", PRINTS_FRAGMENT, ""}, print_idle_letter},
    {{"idle-flags", "", PRINTS_OPERANDS, ""}, print_idle_flags},
    /* The end of an LSE opcode, as in LDADDALW. The number says whether it compares. */
    {{"ordered", "atn", PRINTS_FRAGMENT, ""}, print_ordered},
    {{"vi", "t", PRINTS_FRAGMENT, ""}, print_integer_lanes},
    {{"vf", "t", PRINTS_FRAGMENT, ""}, print_float_lanes},
    {{"vb", "t", PRINTS_FRAGMENT, ""}, print_byte_lanes},
    {{"vs", "t", PRINTS_FRAGMENT, ""}, print_structure_lanes},
    {{"sub", "t", PRINTS_FRAGMENT, ""}, print_scalar_subregister},
    {{"z", "t", PRINTS_FRAGMENT, ""}, print_element_letter},
    {{"zc", "t", PRINTS_FRAGMENT, ""}, print_container_letter},
    {{"zm", "t", PRINTS_FRAGMENT, ""}, print_memory_letter},
    {{"unpacked", "t", PRINTS_FRAGMENT, ""}, print_unpacked_suffix},
    {{"fpcr", "t", PRINTS_OPERANDS, ""}, print_float_control},
    /* The number is as neon_immediate gives it. */
    {{"move-immediate", "nt", PRINTS_INSTRUCTION, "i*"}, print_move},
    {.print = NULL},
};
