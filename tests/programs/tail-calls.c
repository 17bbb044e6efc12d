/* Tail calls whose stack arguments overwrite the caller's own. */
// flags: -O2
#include <stdio.h>

#define EIGHT long r0, long r1, long r2, long r3, long r4, long r5, long r6, long r7
#define SAME r0, r1, r2, r3, r4, r5, r6, r7

__attribute__((noinline)) long show(EIGHT, char a, int b, long c, short d) {
    return printf("%ld %d %d %ld %d\n", r0 + r1 + r2 + r3 + r4 + r5 + r6 + r7, a, b, c, d);
}

__attribute__((noinline)) long rotated(EIGHT, char a, int b, long c, short d) {
    return show(SAME, (char)d, a, b, (short)c);
}

__attribute__((noinline)) long partly_kept(EIGHT, char a, int b, long c, short d) {
    if (puts("first") < 0)
        return 0;
    return rotated(SAME, a, (int)c, b, d);
}

__attribute__((noinline)) long needs_more_room(EIGHT, int a) {
    return partly_kept(SAME, (char)a, a * 300, -a, (short)(a + 1));
}

int main(int count, char **arguments) {
    (void)arguments;
    return needs_more_room(1, 2, 3, 4, 5, 6, 7, count, count + 40) < 0;
}
