/* What AArch64's and ARM's NEON share: the encoding of immediates. */
#pragma once
#include "select/emit/emitter.h"

/* For rules. Of a 128-bit pattern: the `op:cmode:imm8` field of the move that makes it, or -1. */
int128 neon_immediate(const int128 *arguments);

/* The first `cmode` of each kind of immediate. Those below are a byte within each word. */
enum { NEON_HALFWORDS = 8, NEON_ONES_BELOW = 12, NEON_BYTES = 14, NEON_FLOATS = 15 };

/* How many lanes of that width the register has that holds a vector. */
static inline int neon_register_lanes(ir_type type, uint32_t bits) {
    return (int)((ir_size(type) > 64 ? 128 : 64) / bits);
}

/* The part of an opcode, such as v4i32, for that register cut into lanes of that width. */
static inline void neon_emit_arrangement(emitter *out, ir_type type, const char *letter, uint32_t bits) {
    emit_fragment(out, "v");
    emit_digits(out, neon_register_lanes(type, bits));
    emit_fragment(out, letter);
    emit_digits(out, bits);
}
