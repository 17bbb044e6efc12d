// flags(aarch64): -O2 -mcmodel=large -fno-pic
/* Quadruple and half precision, and 128-bit integers, where the target has them. */
// flags: -O2
// flags: -O2 -fno-math-errno -fPIC
#include <math.h>
#include <stdio.h>

#ifdef __SIZEOF_INT128__
__extension__ typedef __int128 widest;
__extension__ typedef unsigned __int128 unsigned_widest;
#else
typedef long long widest;
typedef unsigned long long unsigned_widest;
#endif

static volatile long double samples[] = {0.0L, -0.0L, 1.5L, -2.25L, 1e10L / 3, 7, NAN};
enum { COUNT = sizeof samples / sizeof *samples };

__attribute__((noinline)) static int relations(long double a, long double b) {
    return (a < b) | (a <= b) << 1 | (a == b) << 2 | (a > b) << 3 | (a >= b) << 4 | isunordered(a, b) << 5 |
           islessgreater(a, b) << 6;
}

__attribute__((noinline)) static long double arithmetic(long double a, long double b) {
    return (a > b ? a * b : -a) + fabsl(b) / (copysignl(a, b) - 9) + floorl(a);
}

__attribute__((noinline)) static double conversions(long double a) {
    widest whole = (widest)a * 1000003;
    unsigned_widest magnitude = (unsigned_widest)fabs((double)a);
    return (double)whole + (float)magnitude + (double)(long double)(long long)a + (float)a +
           (double)(long double)(unsigned)magnitude + (double)((long double)whole / 7) + (short)(a / 1e6L);
}

__attribute__((noinline)) static float halves(float a, float b) {
    volatile _Float16 x = (_Float16)a;
    volatile _Float16 y = (_Float16)b;
    volatile _Float16 sum = x + y;
    return x < y ? (float)sum : (float)-x;
}

int main(void) {
    for (int i = 0; i < COUNT; i++)
        for (int j = 0; j < COUNT; j++)
            printf("%02x\n", relations(samples[i], samples[j]));
    for (int i = 0; i < COUNT - 1; i++)
        printf("%Lg %g %g\n", arithmetic(samples[i], samples[(i + 2) % (COUNT - 1)]), conversions(samples[i]),
               halves((float)i / 3, 1.25F));
    return 0;
}
