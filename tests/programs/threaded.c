/* An interpreter that jumps through a table of labels. */
// flags: -O2
// flags: -O2 -fPIC
#include <stdio.h>

__attribute__((noinline)) static int interpret(const unsigned char *code, int value) {
    static void *const actions[] = {&&stop, &&twice, &&increment, &&negate};
    goto *actions[*code++];
twice:
    value *= 2;
    goto *actions[*code++];
increment:
    printf("%d\n", value++);
    goto *actions[*code++];
negate:
    value = -value;
    goto *actions[*code++];
stop:
    return value;
}

int main(int count, char **arguments) {
    (void)arguments;
    const unsigned char code[] = {1, 2, 3, 2, 1, (unsigned char)count, 2, 0};
    printf("%d\n", interpret(code + count - 1, 5));
    return 0;
}
