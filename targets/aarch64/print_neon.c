/* The parts of NEON opcodes that depend on a type. */
#include "targets/aarch64/internal.h"
#include "targets/common/neon.h"

static char size_letter(uint32_t bits) {
    return "bhsd"[__builtin_ctz(bits / 8)];
}

/* `code` is as neon_immediate gives it. */
static void print_move(printer *out, uint32_t code, ir_type type) {
    uint32_t mode = code >> 8 & 15;
    bool inverts = code >> 12;
    int byte = (int)(code & 255);
    const char *move = inverts ? "MVNI" : "MOVI";
    if (mode < NEON_ONES_BELOW) {
        uint32_t bits = mode < NEON_HALFWORDS ? 32 : 16;
        print(out, "{s}v{d}i{d} {d}, {d}", move, neon_register_lanes(type, bits), bits, byte, 4 * (mode & 7));
    } else if (mode < NEON_BYTES) {
        enum { SHIFT_IN_ONES = 256 };
        print(out, "{s}v{d}s_msl {d}, {d}", move, neon_register_lanes(type, 32), byte,
              SHIFT_IN_ONES + 8 * (mode - NEON_ONES_BELOW + 1));
    } else if (mode == NEON_FLOATS) {
        print(out, "FMOVv{d}f32_ns {d}", neon_register_lanes(type, 32), byte);
    } else if (inverts) {
        print(out, "{s} {d}", ir_size(type) > 64 ? "MOVIv2d_ns" : "MOVID", byte);
    } else {
        print(out, "MOVIv{d}b_ns {d}", neon_register_lanes(type, 8), byte);
    }
}

/* neon.rules describes the arrangements. @sub is the subregister of a scalar, and @fpcr what a float operation reads.
 */
bool aarch64_print_neon(printer *out, const char *name, const int128 *arguments) {
    ir_type type = (ir_type)arguments[0];
    uint32_t bits = ir_bits(type);
    if (!strcmp(name, "vi") || !strcmp(name, "vf"))
        print(out, "v{d}{s}{d}", neon_register_lanes(type, bits), name + 1, bits);
    else if (!strcmp(name, "vb"))
        print(out, "v{d}i8", neon_register_lanes(type, 8));
    else if (!strcmp(name, "vs"))
        text_printf(out->out, "v%d%c", neon_register_lanes(type, bits), size_letter(bits));
    else if (!strcmp(name, "sub"))
        text_printf(out->out, "%csub", size_letter(bits));
    else if (!strcmp(name, "fpcr"))
        text_puts(out->out, ir_is_float(type) ? ", implicit $fpcr" : "");
    else if (!strcmp(name, "move-immediate"))
        print_move(out, (uint32_t)arguments[0], (ir_type)arguments[1]);
    else
        return false;
    return true;
}
