// Arithmetic, conversions and comparisons, on ordinary and special values.
// flags: -O2
// flags: -O1 -fno-math-errno
#include <math.h>
#include <stdint.h>
#include <stdio.h>

#define OPAQUE __attribute__((noinline, weak))

/* The sign of a NaN is not specified. */
OPAQUE void show(double value) {
    printf(" %a", isnan(value) ? NAN : value);
}

OPAQUE unsigned relations(double a, double b) {
    return (a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 | !(a > b) << 4 | !(a >= b) << 5 |
           isunordered(a, b) << 6 | islessgreater(a, b) << 7;
}

OPAQUE void pair(double a, double b) {
    float narrow = (float)a;
    printf("%02x", relations(a, b));
    show(a + b), show(a - b), show(a * b), show(a / b), show(-(a * b));
    show(narrow * (float)b), show(fma(a, b, 1.0)), show(a < b ? a : b), show(copysign(a, isnan(b) ? 1 : b));
    putchar('\n');
}

OPAQUE void single(double a) {
    printf("%d %d %d", fpclassify(a), !!isinf(a), !!isnormal((float)a));
    show(fabs(a)), show(sqrt(a)), show(floor(a)), show(ceil(a)), show(trunc(a)), show(round(a)), show(rint(a));
    if (fabs(a) < 2e9)
        printf(" %d %lld %u %llu", (int)a, (long long)(a * 1e6), (unsigned)fabs(a * 2), (unsigned long long)fabs(a));
    putchar('\n');
}

OPAQUE void from_integer(int64_t n) {
    show((double)n), show((float)n), show((double)(uint64_t)n), show((float)(uint32_t)n), show((int16_t)n);
    putchar('\n');
}

int main(void) {
    static const double values[] = {0.0, -0.0, 1, -2.5, 0.1, 1999999999.5, 1e300, 5e-324, INFINITY, -INFINITY, NAN};
    enum { COUNT = sizeof values / sizeof *values };
    for (int first = 0; first < COUNT; first++) {
        single(values[first]);
        for (int second = 0; second < COUNT; second++)
            pair(values[first], values[second]);
    }
    for (int shift = 0; shift < 64; shift += 7)
        from_integer((int64_t)(0xfedcba9876543211 >> shift));
}
