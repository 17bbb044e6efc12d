/* Times blocks of instructions, and prints a CSV file for `eqsel tune fit`. Run it on an idle core:
 *
 *     cc -O1 board.c -o board && taskset -c 0 ./board > board.csv
 *
 * The optional argument is how many times each block runs in one timing (2000). */
#define _POSIX_C_SOURCE 200809L
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* A block is a function of two inputs and a count of rounds. Each round resets the second input, as some blocks step
 * through memory with it. */
#ifdef __aarch64__
#define MODE ".arch armv8.4-a+fp16+crypto\n"
#define ENTER                                                                                                          \
    "stp d8, d9, [sp, #-32]!\n stp d10, d11, [sp, #16]\n mov x12, x2\n mov x13, x1\n"                                  \
    "fmov v0.2d, #1.0\n fmov v1.2d, #1.0\n fmov v2.2d, #1.0\n 1: mov x1, x13\n"
#define LEAVE "subs x12, x12, #1\n b.ne 1b\n ldp d10, d11, [sp, #16]\n ldp d8, d9, [sp], #32\n ret\n"
#else
#define MODE ".arch armv7-a\n .arch_extension idiv\n .fpu neon-vfpv4\n .arm\n"
#define ENTER                                                                                                          \
    "push {r4-r11, lr}\n vpush {d8-d15}\n mov r12, r2\n mov lr, r1\n"                                                  \
    "vmov.f64 d0, #1.0\n vmov.f64 d1, #1.0\n vmov.f64 d2, #1.0\n 1: mov r1, lr\n"
#define LEAVE "subs r12, r12, #1\n bne 1b\n vpop {d8-d15}\n pop {r4-r11, pc}\n"
#endif

#define BLOCK(name, copies, body)                                                                                      \
    block_code name;                                                                                                   \
    __asm__(".pushsection .text\n" MODE ".balign 64\n .type " #name ", %function\n" #name ":\n" ENTER ".rept " #copies \
            "\n" body ".endr\n" LEAVE ".popsection\n")

enum { TIMINGS = 9, DEFAULT_ROUNDS = 2000, MEMORY_WORDS = 4096 };

typedef void block_code(uintptr_t first, uintptr_t second, uintptr_t rounds);

typedef enum {
    NUMBERS,
    POINTER_CHAIN, /* the first points to memory in which every word points back */
    ZEROS,         /* the first is 0, and the second points to zeros */
} block_inputs;

typedef struct {
    block_code *code;
    const char *kind;
    int timing, over; /* indices into `classes`; `over` is -1 unless it is a surcharge */
    int length;
    block_inputs inputs;
} block;

/* Both end with a zeroed entry. The first block is a chain of additions, which take a cycle each. */
extern const char *const classes[];
extern const block blocks[];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double seconds_of(const block *timed, uintptr_t rounds) {
    _Alignas(64) uintptr_t memory[MEMORY_WORDS];
    uintptr_t address = (uintptr_t)memory;
    uintptr_t first = timed->inputs == NUMBERS ? UINTPTR_MAX / 3 : timed->inputs == POINTER_CHAIN ? address : 0;
    for (int word = 0; word < MEMORY_WORDS; word++)
        memory[word] = first;
    double start = now();
    timed->code(first, timed->inputs == NUMBERS ? 1 : timed->inputs == ZEROS ? address : 0, rounds);
    return now() - start;
}

static double least(double a, double b) {
    return a < b ? a : b;
}

/* The clock's rate may drift, so each block is timed in turn with the chain. Disturbances only add time. */
static void print_row(const block *timed, uintptr_t rounds) {
    double own = 1e9;
    double chain = 1e9;
    for (int timing = 0; timing < TIMINGS; timing++) {
        chain = least(chain, seconds_of(blocks, rounds));
        own = least(own, seconds_of(timed, rounds));
    }
    printf("%s x%d,%s,%.3f", classes[timed->timing], timed->length, timed->kind, own / chain * blocks->length);
    for (int column = 0; classes[column]; column++)
        printf(",%d", column == timed->timing || column == timed->over ? timed->length : 0);
    putchar('\n');
}

int main(int count, char **words) {
    long rounds = count > 1 ? strtol(words[1], NULL, 10) : DEFAULT_ROUNDS;
    if (rounds < 1) {
        fputs("usage: board [ROUNDS]\n", stderr);
        return EXIT_FAILURE;
    }
    printf("block,kind,cycles");
    for (int column = 0; classes[column]; column++)
        printf(",%s", classes[column]);
    putchar('\n');
    /* Each block has its own process, which an instruction that the board lacks may end. */
    for (const block *timed = blocks; timed->code; timed++) {
        fflush(stdout);
        if (fork() == 0) {
            print_row(timed, (uintptr_t)rounds);
            return EXIT_SUCCESS;
        }
        int status = 1;
        wait(&status);
        if (status)
            fprintf(stderr, "skipped the %s of %s, which did not run\n", timed->kind, classes[timed->timing]);
    }
    return EXIT_SUCCESS;
}
