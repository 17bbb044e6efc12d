/* Runs generators built on wide products, and on rotations. Needs: librandom123-dev */
#include <inttypes.h>
#include <stdio.h>

/* The library knows of no 32-bit ARM compiler, so this takes the place of its settings. */
#define __gccfeatures_dot_hpp
#define R123_STATIC_INLINE static inline
#define R123_FORCE_INLINE(declaration) declaration __attribute__((always_inline))
#define R123_CUDA_DEVICE
#define R123_ASSERT(condition)
#define R123_BUILTIN_EXPECT(value, likely) __builtin_expect(value, likely)
#define R123_USE_MULHILO64_C99 1
#include <Random123/philox.h>
#include <Random123/threefry.h>

enum { DRAWS = 2000 };

#define GENERATOR(name)                                                                                                \
    uint64_t draw_##name(uint32_t seed) {                                                                              \
        name##_ctr_t counter = {{0}};                                                                                  \
        name##_key_t key = {{seed}};                                                                                   \
        uint64_t sum = 0;                                                                                              \
        for (; counter.v[0] < DRAWS; counter.v[0]++) {                                                                 \
            name##_ctr_t drawn = name(counter, key);                                                                   \
            sum += drawn.v[0] % 1000003 + (drawn.v[1] >> 7);                                                           \
        }                                                                                                              \
        return sum;                                                                                                    \
    }

GENERATOR(philox4x32)
GENERATOR(philox2x64)
GENERATOR(threefry4x32)
GENERATOR(threefry2x64)

int main(int count, char **words) {
    uint32_t seed = (uint32_t)count + !words;
    printf("%" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 "\n", draw_philox4x32(seed), draw_philox2x64(seed),
           draw_threefry4x32(seed), draw_threefry2x64(seed));
    return 0;
}
