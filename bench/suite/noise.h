/* Repeatable inputs, and a checksum of outputs. */
#pragma once
#include <stddef.h>
#include <stdint.h>

static inline uint32_t noise_below(uint32_t *state, uint32_t bound) {
    *state = *state * 1664525U + 1013904223U;
    return (*state >> 8) % bound;
}

static inline uint32_t checksum(uint32_t sum, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        sum = sum * 31 + ((const unsigned char *)bytes)[i];
    return sum;
}
