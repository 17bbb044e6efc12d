// Each way to address a variable: local, exported, weak, external, constant and thread-local.
// flags: -O2 -fno-pic
// flags: -O2 -fPIE
// flags: -O2 -fPIC -ffunction-sections -fdata-sections
// flags: -O1 -fPIC -ftls-model=initial-exec -g
#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

#define OPAQUE __attribute__((noinline, weak))

static int64_t hidden[3] = {1, 2, 3};
int16_t exported[5000] = {[4999] = -7};
char unaligned[11] = "0123456789";
const char *const names[] = {"zero", "one", "two"};
int16_t *inside = &exported[4999];
extern int absent __attribute__((weak));

_Thread_local int counter = 10;
static _Thread_local int64_t history[40];

OPAQUE int64_t touch(int index) {
    static uint8_t calls;
    hidden[index] += ++calls;
    exported[index * 2000] -= 3;
    uint64_t word;
    __builtin_memcpy(&word, unaligned + 3, sizeof word);
    return hidden[2] + exported[4000] + exported[4999] + *inside + (int64_t)(word >> 40) + names[index][1];
}

OPAQUE void *count(void *steps) {
#pragma clang loop vectorize(disable)
    for (intptr_t step = 0; step < (intptr_t)steps; step++)
        history[step + 30] = counter++;
    return (void *)(intptr_t)(counter + history[32]);
}

int main(void) {
    for (int index = 0; index < 3; index++)
        printf("%lld\n", (long long)touch(index));
    fprintf(stdout, "%d\n", &absent ? absent : -1);
    count((void *)2);
    pthread_t thread;
    void *theirs = NULL;
    pthread_create(&thread, NULL, count, (void *)5);
    pthread_join(thread, &theirs);
    errno = 0;
    printf("%d %d %lld %d\n", counter, (int)(intptr_t)theirs, (long long)history[31], errno);
}
