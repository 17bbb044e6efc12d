// flags(arm): -O0
// flags(aarch64): -O2 -frounding-math -ffp-exception-behavior=strict
/* Each operation on vectors rounds by the mode of the moment, and raises just its own exceptions. */
#include <fenv.h>
#include <stdio.h>

typedef float floats __attribute__((vector_size(16)));
typedef float two_floats __attribute__((vector_size(8)));
typedef double doubles __attribute__((vector_size(16)));
typedef int words __attribute__((vector_size(16)));

static void show(const char *name, words bits) {
    printf("%s %x %x %x %x, raised %x\n", name, bits[0], bits[1], bits[2], bits[3], fetestexcept(FE_ALL_EXCEPT));
    feclearexcept(FE_ALL_EXCEPT);
}

__attribute__((noinline)) static void try_all(floats a, floats b, doubles wide, words whole) {
    feclearexcept(FE_ALL_EXCEPT);
    show("sum", (words)(a + b));
    show("quotient", (words)(a / b));
    show("fused", (words)__builtin_elementwise_fma(a, b, a));
    show("root", (words)__builtin_elementwise_sqrt(b));
    show("equal", a == b);
    show("unequal", a != b);
    show("less", a < b);
    show("at least", a >= b);
    show("from integers", (words) __builtin_convertvector(whole, floats));
    show("to integers", __builtin_convertvector(b, words));
    show("narrowed", (words) __builtin_convertvector(__builtin_convertvector(wide, two_floats), doubles));
}

int main(void) {
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
    static volatile floats inputs[] = {{1, 0.1F, 3e38F, -7}, {3, 0.1F, 3e9F, 0}, {1, __builtin_nanf(""), 2, 4}};
    for (int mode = 0; mode < 3; mode++) {
        fesetround(modes[mode]);
        try_all(inputs[mode ? 0 : 2], inputs[1], (doubles){0.1, 1e300}, (words){16777217, -16777219, 5, mode});
    }
    return 0;
}
