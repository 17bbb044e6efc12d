/* The math routines that clang turns into intrinsics. */
// flags: -O2 -fno-math-errno
#include <math.h>
#include <stdio.h>

static volatile double samples[] = {0.75, -12.5, 1e10, 0};

int main(void) {
    for (unsigned i = 0; i < sizeof samples / sizeof *samples; i++) {
        double x = samples[i];
        int exponent = 0;
        double whole = 0;
        float small_whole = 0;
        double fraction = frexp(x, &exponent);
        printf("%g %d ", fraction, exponent);
        fraction = frexpf((float)x, &exponent);
        printf("%g %d ", fraction, exponent);
        fraction = modf(x, &whole) + modff((float)x, &small_whole);
        printf("%g %g %g ", fraction, whole, small_whole);
        printf("%.9g %.9g %g %g ", sin(x), cos(x), ldexp(x, 3), pow(fabs(x), 1.5));
        printf("%g %g %lld %lld %g\n", fmin(x, 1), fmaxf((float)x, 1), llround(x), llrint(x), nearbyint(x));
    }
    return 0;
}
