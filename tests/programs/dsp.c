/* The DSP intrinsics of arm_acle.h, in both instruction sets. */
// flags: -O2
// flags(arm): -O2 -mthumb
#include <stdio.h>

#ifdef __arm__
#include <arm_acle.h>

#define SHOW(name, ...) printf(#name " %llx\n", (unsigned long long)__##name(__VA_ARGS__))
#define PAIR(name) SHOW(name, a, b)
#define FAMILY(kind)                                                                                                   \
    PAIR(kind##add8), PAIR(kind##add16), PAIR(kind##asx), PAIR(kind##sax), PAIR(kind##sub8), PAIR(kind##sub16)
#define DUAL(kind)                                                                                                     \
    PAIR(smu##kind##d), PAIR(smu##kind##dx), SHOW(sml##kind##d, a, b, c), SHOW(sml##kind##dx, a, b, c),                \
        SHOW(sml##kind##ld, a, b, 5LL * c), SHOW(sml##kind##ldx, a, b, 5LL * c)

__attribute__((noinline)) static void try_all(int a, int b, int c) {
    FAMILY(q), FAMILY(uq), FAMILY(sh), FAMILY(uh), FAMILY(s), FAMILY(u), DUAL(a), DUAL(s);
    PAIR(qadd), PAIR(qsub), PAIR(usad8), PAIR(sxtab16), PAIR(uxtab16), PAIR(smulbt), PAIR(smultb), PAIR(smulwt);
    SHOW(usada8, a, b, c), SHOW(smlabb, a, b, c), SHOW(smlatt, a, b, c), SHOW(smlawb, a, b, c);
    SHOW(sxtb16, a), SHOW(uxtb16, a), SHOW(cls, a);
    SHOW(ssat, a, 1), SHOW(ssat, a, 9), SHOW(ssat, a, 32), SHOW(usat, a, 0), SHOW(usat, a, 31);
    SHOW(ssat16, a, 9), SHOW(usat16, a, 9);
    (void)__usub8(a, b);
    PAIR(sel);
    __yield();
}
#endif

int main(void) {
#ifdef __arm__
    static volatile int inputs[] = {0x7f80ff01, -0x12345678, 0x7fff8000, 3, -200};
    for (int i = 0; i < 5; i++)
        try_all(inputs[i], inputs[(i + 1) % 5], inputs[(i + 3) % 5]);
#endif
    return puts("done") < 0;
}
