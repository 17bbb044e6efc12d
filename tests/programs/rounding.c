// flags(arm): -O0
// flags(aarch64): -O2 -frounding-math -ffp-exception-behavior=strict
#include <fenv.h>
#include <stdio.h>

#define OPAQUE __attribute__((noinline))

OPAQUE static void divides(float a, float b) {
    fesetround(FE_DOWNWARD);
    float low = a / b;
    fesetround(FE_UPWARD);
    float high = a / b;
    fesetround(FE_TONEAREST);
    printf("%a %a\n", low, high);
}

OPAQUE static void converts(long long whole) {
    fesetround(FE_UPWARD);
    double high = (double)whole;
    float narrow = (float)high;
    fesetround(FE_TONEAREST);
    printf("%a %a %d\n", high, narrow, (int)(high * 1e-10));
}

OPAQUE static void compares(double a, double b) {
    feclearexcept(FE_ALL_EXCEPT);
    int equal = a == b;
    int quiet = fetestexcept(FE_INVALID);
    printf("%d %d %d %d %d %d %d ", equal, quiet, a != b, a<b, a <= b, a> b, a >= b);
    printf("%d %d %d\n", !(a < b), !(a >= b), __builtin_isunordered(a, b));
}

OPAQUE static void rounds_long(long double a, int b) {
    fesetround(FE_UPWARD);
    long double high = a / b;
    int mode = __builtin_flt_rounds();
    fesetround(FE_TONEAREST);
    printf("%La %a %d\n", high, (double)high, mode);
}

int main(void) {
    rounds_long(1, 3);
    divides(1, 3);
    converts(0x10000000001);
    const double values[] = {1, 2, __builtin_nan("")};
    for (int i = 0; i < 9; i++)
        compares(values[i / 3], values[i % 3]);
    return 0;
}
