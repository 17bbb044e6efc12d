/* Atomics as instructions, as calls and as loops of exclusive accesses. */
// flags: -O2
// flags(arm): -O0
// flags(arm): -O0 -mthumb
// flags(aarch64): -O0 -mno-outline-atomics
// flags(aarch64): -O2 -mno-outline-atomics
// flags(aarch64): -O2 -mcpu=neoverse-n1
#include <stdio.h>

#define EXERCISE(name, type)                                                                                           \
    __attribute__((noinline)) static void name(type *cell, type step) {                                                \
        unsigned long long sum = __atomic_exchange_n(cell, step, __ATOMIC_ACQ_REL);                                    \
        sum = 3 * sum + __atomic_fetch_add(cell, step, __ATOMIC_RELAXED);                                              \
        sum = 3 * sum + __atomic_fetch_sub(cell, 5, __ATOMIC_RELEASE);                                                 \
        sum = 3 * sum + __atomic_fetch_and(cell, 0x7d, __ATOMIC_ACQUIRE);                                              \
        sum = 3 * sum + __atomic_fetch_or(cell, 0x82, __ATOMIC_SEQ_CST);                                               \
        sum = 3 * sum + __atomic_fetch_xor(cell, step, __ATOMIC_SEQ_CST);                                              \
        sum = 3 * sum + __atomic_fetch_nand(cell, step, __ATOMIC_SEQ_CST);                                             \
        sum = 3 * sum + __atomic_fetch_max(cell, step, __ATOMIC_SEQ_CST);                                              \
        __atomic_thread_fence(__ATOMIC_SEQ_CST);                                                                       \
        type expected = 1;                                                                                             \
        for (int attempt = 0; attempt < 2; attempt++)                                                                  \
            sum = 3 * sum + __atomic_compare_exchange_n(cell, &expected, 9, 0, __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE);    \
        __atomic_store_n(cell, __atomic_load_n(cell, __ATOMIC_ACQUIRE) + expected, __ATOMIC_RELEASE);                  \
        printf("%llx %llx\n", sum, (unsigned long long)*cell);                                                         \
    }

EXERCISE(bytes, unsigned char)
EXERCISE(halves, unsigned short)
EXERCISE(words, unsigned)
EXERCISE(longs, unsigned long)

int main(int count, char **arguments) {
    (void)arguments;
    bytes(&(unsigned char){200}, (unsigned char)(count + 200));
    halves(&(unsigned short){60000}, (unsigned short)(count + 50000));
    words(&(unsigned){7}, (unsigned)-count);
    longs(&(unsigned long){11}, (unsigned long)-count - 90);
    return 0;
}
