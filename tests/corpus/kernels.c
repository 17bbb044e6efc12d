/* Small loops in which the cost model has choices to make. */
#include <stdint.h>

#define SCALED(name, factor)                                                                                           \
    uint64_t name(const uint64_t *words, int count) {                                                                  \
        uint64_t sum = 1;                                                                                              \
        while (count--)                                                                                                \
            sum = sum * (factor) ^ *words++;                                                                           \
        return sum;                                                                                                    \
    }

SCALED(times_9, 9)
SCALED(times_31, 31)
SCALED(times_33, 33)
SCALED(times_10, 10)
SCALED(times_45, 45)
SCALED(times_255, 255)

#define DIGITS(name, base)                                                                                             \
    uint32_t name(uint32_t number) {                                                                                   \
        uint32_t sum = 0;                                                                                              \
        for (; number; number /= (base))                                                                               \
            sum += number % (base);                                                                                    \
        return sum;                                                                                                    \
    }

DIGITS(digits_7, 7)
DIGITS(digits_10, 10)
DIGITS(digits_60, 60)

uint32_t mix(const uint8_t *bytes, uint32_t count) {
    uint32_t state = 0;
    for (uint32_t index = 0; index < count; index++) {
        state += bytes[index];
        state += state << 10;
        state ^= state >> 6;
    }
    return state;
}

void pack(uint16_t *out, const uint32_t *pixels, int count) {
    for (int index = 0; index < count; index++)
        out[index] =
            (uint16_t)((pixels[index] >> 8 & 0xf800) | (pixels[index] >> 5 & 0x7e0) | (pixels[index] >> 3 & 31));
}

int find(const int *sorted, int count, int wanted) {
    int low = 0;
    while (low < count) {
        int middle = (low + count) / 2;
        if (sorted[middle] < wanted)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
