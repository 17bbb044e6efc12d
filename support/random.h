/* Seeded pseudo-random numbers (SplitMix64): the same on every machine. */
#pragma once
#include <stdint.h>

typedef struct {
    uint64_t state;
} random_source;

static inline uint64_t random_next(random_source *source) {
    source->state += 0x9e3779b97f4a7c15U;
    uint64_t mixed = source->state;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31;
}

/* From 0 up to, but not including, `bound`. */
static inline uint32_t random_below(random_source *source, uint32_t bound) {
    return (uint32_t)((random_next(source) >> 32) * bound >> 32);
}
