#include "targets/common/neon.h"

#include "targets/common/common.h"

enum { OP = 16 };

static int32_t field(uint32_t mode, uint64_t byte) {
    return (int32_t)(mode << 8 | (byte & 255));
}

/* One byte in each word or halfword, with zeros around it or with ones below it. */
static int32_t encode_shifted(uint32_t word) {
    for (uint32_t at = 0; at < 4; at++)
        if ((word & ~(255U << 8 * at)) == 0)
            return field(2 * at, word >> 8 * at);
    for (uint32_t at = 0; at < 2; at++) {
        if ((word & ~(0xff00ffU << 8 * at)) == 0 && word >> 16 == (word & 0xffff))
            return field(NEON_HALFWORDS + 2 * at, word >> 8 * at);
        if ((word & ~(0xff00U << 8 * at)) == ir_low_bits(8 * (at + 1)))
            return field(NEON_ONES_BELOW + at, word >> 8 * (at + 1));
    }
    return -1;
}

static int32_t encode_word(uint32_t word) {
    if (word == (word & 255) * 0x01010101U)
        return field(NEON_BYTES, word);
    if (encode_shifted(word) >= 0)
        return encode_shifted(word);
    if (encode_shifted(~word) >= 0)
        return encode_shifted(~word) | OP << 8;
    uint32_t exponent = word >> 25 & 63;
    bool is_float = (word & 0x7ffff) == 0 && (exponent == 31 || exponent == 32);
    return is_float ? field(NEON_FLOATS, (word >> 24 & 128) | (word >> 19 & 127)) : -1;
}

/* Each byte is all ones or all zeros. */
static int32_t encode_byte_mask(uint64_t bits) {
    uint32_t chosen = 0;
    for (uint32_t at = 0; at < 8; at++) {
        uint64_t byte = bits >> 8 * at & 255;
        if (byte != 0 && byte != 255)
            return -1;
        chosen |= (uint32_t)(byte & 1) << at;
    }
    return field(OP | NEON_BYTES, chosen);
}

int128 neon_immediate(const int128 *arguments) {
    uint64_t bits = (uint64_t)arguments[0];
    if (bits != (uint64_t)((uint128)arguments[0] >> 64))
        return -1;
    int32_t mask = encode_byte_mask(bits);
    return mask >= 0 || bits >> 32 != (uint32_t)bits ? mask : encode_word((uint32_t)bits);
}
