/* Encodings of immediates that are too irregular for the rule language. */
#include "targets/aarch64/internal.h"
#include "targets/common/neon.h"

static uint64_t rotate_right(uint64_t value, uint32_t amount, uint32_t width) {
    return amount ? (value >> amount | value << (width - amount)) & (uint64_t)ir_low_bits(width) : value;
}

/* A logical immediate is a rotated run of ones, repeated. Gives its N:immr:imms field, or -1. */
static int32_t encode_logical(uint64_t value, uint32_t width) {
    value &= (uint64_t)ir_low_bits(width);
    if (value == 0 || value == ir_low_bits(width))
        return -1;
    while (width > 2 && rotate_right(value, width / 2, width) == value) {
        width /= 2;
        value &= (uint64_t)ir_low_bits(width);
    }
    uint32_t ones = (uint32_t)__builtin_popcountll(value);
    uint32_t start = (uint32_t)__builtin_ctzll(value & ~rotate_right(value, width - 1, width));
    if (rotate_right(value, start, width) != ir_low_bits(ones))
        return -1;
    return (int32_t)((uint32_t)(width == 64) << 12 | (width - start) % width << 6 |
                     ((~(2 * width - 1) | (ones - 1)) & 63));
}

static int128 logical_immediate(const int128 *arguments) {
    return encode_logical((uint64_t)arguments[0], arguments[1] > 32 ? 64 : 32);
}

static uint32_t halfwords_unlike(uint64_t value, uint64_t other, uint32_t width) {
    uint32_t count = 0;
    for (uint32_t at = 0; at < width; at += 16)
        count += ((value ^ other) >> at & 0xffff) != 0;
    return count;
}

/* Some start that differs from the value in few halfwords, then a MOVK for each. */
static int128 move_count(const int128 *arguments) {
    uint64_t value = (uint64_t)arguments[0];
    uint32_t width = arguments[1] > 32 ? 64 : 32;
    uint32_t from_zeros = halfwords_unlike(value, 0, width);
    uint32_t from_ones = halfwords_unlike(value, UINT64_MAX, width);
    uint32_t best = from_zeros < from_ones ? from_zeros : from_ones;
    if (best <= 1 || encode_logical(value, width) >= 0)
        return 1;
    for (uint32_t at = 0; at < width && best > 2; at += 16) {
        uint64_t repeated = (value >> at & 0xffff) * 0x0001000100010001U;
        uint32_t count = 1 + halfwords_unlike(value, repeated, width);
        if (count < best && encode_logical(repeated, width) >= 0)
            best = count;
    }
    return best;
}

const rule_native aarch64_natives[] = {
    {"logical-immediate", 2, logical_immediate}, /* of a value and a width */
    {"move-count", 2, move_count},               /* likewise: the instructions that make it */
    {"neon-immediate", 1, neon_immediate},
    {0},
};
