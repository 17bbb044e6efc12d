// Arguments in registers and on the stack; indirect, recursive and tail calls; calls from and to the C library.
// flags: -O2
// flags: -O0
// flags: -Os -fno-pic -fno-omit-frame-pointer
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define OPAQUE __attribute__((noinline, weak))

OPAQUE int64_t integers(int8_t a, uint8_t b, int16_t c, uint16_t d, int32_t e, int64_t f, uint32_t g, int64_t h,
                        int8_t i, uint16_t j, int64_t k, _Bool l) {
    return a + 3 * b + 5 * c + 7 * d + 11LL * e + 13 * f + 17LL * g + 19 * h + 23 * i + 29 * j + 31 * k + l;
}

OPAQUE double floats(float a, double b, float c, float d, double e, int n, double f, double g, float h, double i,
                     double j, float k, double l) {
    return a - b * 2 + c * 3 - d * 4 + e * 5 - n + f * 6 - g * 7 + h * 8 - i * 9 + j * 10 - k * 11 + l * 12;
}

OPAQUE int64_t shuffled(int8_t a, uint8_t b, int16_t c, uint16_t d, int32_t e, int64_t f, uint32_t g, int64_t h,
                        int8_t i, uint16_t j, int64_t k, _Bool l) {
    return integers(i, b, c, j, e, k, g, f, a, d, h, !l);
}

OPAQUE int is_odd(unsigned n);

OPAQUE int is_even(unsigned n) {
    return n == 0 ? 1 : is_odd(n - 1);
}

OPAQUE int is_odd(unsigned n) {
    return n == 0 ? 0 : is_even(n - 1);
}

static __attribute__((noinline)) int ackermann(int m, int n) {
    return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

OPAQUE int apply(int (*function)(unsigned), unsigned n) {
    return function(n + 1);
}

static int descending(const void *left, const void *right) {
    return *(const short *)right - *(const short *)left;
}

OPAQUE void escape(jmp_buf *to, int value) {
    longjmp(*to, value);
}

OPAQUE unsigned sum_of_squares(int count) {
    volatile unsigned squares[count];
    for (int index = 0; index < count; index++)
        squares[index] = index * index;
    unsigned sum = 0;
    while (count--)
        sum += squares[count];
    return sum;
}

int main(void) {
    printf("%lld\n", (long long)integers(-1, 200, -300, 60000, -5, 1LL << 40, 4000000000U, -8, -9, 65535, -11, 1));
    printf("%lld\n", (long long)shuffled(-1, 200, -300, 60000, -5, 1LL << 40, 4000000000U, -8, -9, 65535, -11, 1));
    printf("%a\n", floats(1.5F, 2.25, -3, 4, 5.5, 6, 7, 8, 9.75F, 10, 11, 12, 13));
    printf("%d %d %d %d\n", is_even(1001), apply(is_odd, 8), ackermann(2, 3), sum_of_squares(100));
    static short numbers[] = {3, -1, 4, -15, 9, 26, 5};
    qsort(numbers, 7, sizeof *numbers, descending);
    printf("%d %d %d\n", numbers[0], numbers[3], numbers[6]);
    jmp_buf here;
    volatile int jumps = 0;
    if (setjmp(here) < 3)
        escape(&here, ++jumps);
    printf("%d\n", jumps);
}
