/* Counting the bits of a 128-bit number. */
#pragma once
#include "ir/type.h"

/* How many bits it takes to write; 0 for 0. */
static inline uint32_t ir_bit_length(uint128 value) {
    if (value >> 64)
        return 128 - (uint32_t)__builtin_clzll((uint64_t)(value >> 64));
    return value ? 64 - (uint32_t)__builtin_clzll((uint64_t)value) : 0;
}

/* At most `bits`. */
static inline uint32_t ir_trailing_zeros(uint128 value, uint32_t bits) {
    uint32_t count = ir_bit_length(value & -value) - 1;
    return count < bits ? count : bits;
}

static inline uint32_t ir_popcount(uint128 value) {
    return (uint32_t)(__builtin_popcountll((uint64_t)value) + __builtin_popcountll((uint64_t)(value >> 64)));
}

/* The bits of a float's infinity. Those of a NaN are greater, once the sign is cleared. */
static inline uint128 ir_float_infinity(uint32_t bits) {
    uint32_t exponent = bits == 16 ? 5 : bits == 32 ? 8 : bits == 64 ? 11 : 15;
    return ir_low_bits(exponent) << (bits - 1 - exponent);
}

/* The bit that tells a quiet NaN from a signalling one. */
static inline uint128 ir_float_quiet_bit(uint32_t bits) {
    uint128 infinity = ir_float_infinity(bits);
    return (infinity & -infinity) >> 1;
}

static inline bool ir_float_is_nan(uint128 value, uint32_t bits) {
    return (value & ir_low_bits(bits - 1)) > ir_float_infinity(bits);
}

static inline bool ir_float_is_signalling(uint128 value, uint32_t bits) {
    return ir_float_is_nan(value, bits) && !(value & ir_float_quiet_bit(bits));
}
