// flags: -O2
// flags: -O2 -fPIC -ftls-model=global-dynamic
// flags: -O0 -fstack-protector-all
// flags: -O2 -femulated-tls -mno-unaligned-access
// flags(aarch64): -O2 -fstack-clash-protection -mbranch-protection=standard
// flags(aarch64): -O2 -mcmodel=large -fno-pic -march=armv8.3-a
// flags(aarch64): -O2 -mgeneral-regs-only -ffixed-x18
// flags(arm): -O2 -mlong-calls -fno-pic
#include <stdio.h>
#include <string.h>

#define OPAQUE __attribute__((noinline))

static _Thread_local int calls;
static void *last_caller;

OPAQUE static int is_called_from_the_same_place(void) {
    void *before = last_caller;
    last_caller = __builtin_return_address(0);
    calls++;
    return before == last_caller;
}

OPAQUE static int is_deeper_than(const char *frame) {
    return (char *)__builtin_frame_address(0) < frame;
}

OPAQUE static int sums_pages(size_t size) {
    char bytes[size];
    memset(bytes, 1, size);
    int total = is_deeper_than(bytes);
    for (size_t at = 0; at < size; at += 4096)
        total += ((volatile char *)bytes)[at];
    return total;
}

int main(int count, char **words) {
    for (volatile int i = 0; i < 3; i++)
        printf("%d\n", is_called_from_the_same_place());
    printf("%d %d %d\n", calls, sums_pages(40000 * (size_t)count), words != NULL);
    return 0;
}
