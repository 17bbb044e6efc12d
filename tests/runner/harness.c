/* Runs under QEMU: calls the functions of a file test as standard input asks, and reports on standard output. */
#define _GNU_SOURCE 1
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

typedef struct {
    uint32_t caller, memory_seed, argument_size, result_size;
} request;

typedef struct {
    uint32_t signal, memory_hash;
} reply;

typedef void caller(const void *arguments, void *results, void *memory);
extern caller *const harness_callers[];

enum { NO_MEMORY, COUNTING_MEMORY };
enum { MEMORY_SIZE = 16 << 10, GUARD_SIZE = 16 << 20, MEMORY_ADDRESS = 0x20000000, VALUES_SIZE = 16 << 10 };

static sigjmp_buf escape; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): a handler has no context */

static void escape_from_fault(int number) {
    siglongjmp(escape, number); /* NOLINT(bugprone-signal-handler) */
}

/* At one address in every program, so that stored pointers compare equal. */
static uint32_t *map_memory(void) {
    char *guarded = mmap((void *)MEMORY_ADDRESS, 2 * GUARD_SIZE + MEMORY_SIZE, PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    mprotect(guarded + GUARD_SIZE, MEMORY_SIZE, PROT_READ | PROT_WRITE);
    return (uint32_t *)(guarded + GUARD_SIZE);
}

static void fill(uint32_t *memory, uint32_t seed) {
    uint32_t state = seed * 0x9e3779b9U;
    for (uint32_t index = 0; index < MEMORY_SIZE / sizeof *memory; index++) {
        state = state * 1664525 + 1013904223;
        memory[index] = seed == COUNTING_MEMORY ? 0x03020100 + 0x04040404 * (index % 64) : state ^ state >> 15;
    }
}

static uint32_t hash(const uint32_t *memory) {
    uint32_t sum = 0;
    for (uint32_t index = 0; index < MEMORY_SIZE / sizeof *memory; index++)
        sum = ((sum << 5 | sum >> 27) ^ memory[index]) * 0x9e3779b9U;
    return sum;
}

static reply answer(const request *asked, const char *arguments, char *results, uint32_t *memory) {
    int fault = sigsetjmp(escape, 0);
    if (fault)
        return (reply){.signal = (uint32_t)fault};
    if (asked->memory_seed != NO_MEMORY)
        fill(memory, asked->memory_seed);
    harness_callers[asked->caller](arguments, results, (char *)memory + MEMORY_SIZE / 2);
    return (reply){.memory_hash = asked->memory_seed != NO_MEMORY ? hash(memory) : 0};
}

/* With an argument, calls take turns at vectors of 128, 256 and 512 bits. */
int main(int count, __attribute__((unused)) char **words) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    for (size_t index = 0; index < sizeof faults / sizeof *faults; index++)
        sigaction(faults[index], &(struct sigaction){.sa_handler = escape_from_fault, .sa_flags = SA_NODEFER}, NULL);
    uint32_t *memory = map_memory();
    char arguments[VALUES_SIZE];
    char results[VALUES_SIZE];
    unsigned long calls = 0;
    for (request asked; fread(&asked, sizeof asked, 1, stdin) == 1;) {
        if (asked.argument_size > VALUES_SIZE || asked.result_size > VALUES_SIZE ||
            fread(arguments, 1, asked.argument_size, stdin) != asked.argument_size)
            return 1;
        if (count > 1 && prctl(PR_SVE_SET_VL, 16UL << calls++ % 3) < 0)
            return 1;
        memset(results, 0, asked.result_size);
        reply given = answer(&asked, arguments, results, memory);
        fwrite(&given, sizeof given, 1, stdout);
        fwrite(results, 1, asked.result_size, stdout);
    }
    return 0;
}
