/* How the time and memory of selection grow with the size of a function.
 * Usage: scale [SHAPE [one|many [INSTRUCTIONS]]] */
#include "bench/shapes.h"
#include "driver/compile.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SMALL = 10000, GROWTH = 10 };
static const char HEADER[] = "target triple = \"aarch64-unknown-linux-gnu\"\n"
                             "target datalayout = \"e-m:e-i64:64-i128:128-n32:64-S128\"\n";

typedef struct {
    double seconds, mebibytes;
} usage;

static usage used_so_far(void) {
    struct rusage used;
    getrusage(RUSAGE_SELF, &used);
    return (usage){(double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                       (1e-6 * (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec)),
                   (double)used.ru_maxrss / 1024};
}

static _Noreturn void fail(const char *message) {
    fprintf(stderr, "scale: %s\n", message);
    exit(EXIT_FAILURE);
}

/* The time is that of the pass, and the memory also that of LLVM's passes before it. */
static usage select_shape(uint32_t shape, bool many_blocks, uint32_t instructions) {
    arena *mem = arena_new();
    text source = {.mem = mem};
    text_puts(&source, HEADER);
    shape_write(shape, instructions, many_blocks, &source);
    const compile_options options = {.codegen.level = 2, .selection.forbid_fallback = true, .emit = EMIT_NOTHING};
    usage before = used_so_far();
    compilation result;
    diag error;
    if (!compile(mem, &(ir_input){"generated", text_string(&source), source.length}, &options, &result, &error))
        fail(error.message);
    return (usage){result.selected->seconds, used_so_far().mebibytes - before.mebibytes};
}

/* A process's peak of memory never falls, so each measurement has its own. */
static usage measure(uint32_t shape, bool many_blocks, uint32_t instructions) {
    int ends[2];
    usage result = {0};
    fflush(stdout);
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child == 0) {
        result = select_shape(shape, many_blocks, instructions);
        _exit(write(ends[1], &result, sizeof result) != sizeof result);
    }
    if (child < 0 || close(ends[1]) || read(ends[0], &result, sizeof result) != sizeof result)
        fail("a measurement failed");
    close(ends[0]);
    waitpid(child, NULL, 0);
    return result;
}

static void print_row(uint32_t shape, bool many_blocks, uint32_t size) {
    usage small = measure(shape, many_blocks, size);
    usage large = measure(shape, many_blocks, GROWTH * size);
    printf("%-11s %-6s %8.3f %8.3f %6.1f   %8.1f %8.1f %6.1f\n", shape_names[shape], many_blocks ? "many" : "one",
           small.seconds, large.seconds, large.seconds / small.seconds, small.mebibytes, large.mebibytes,
           large.mebibytes / small.mebibytes);
}

int main(int count, char **words) {
    unsigned long size = count > 3 ? strtoul(words[3], NULL, 10) : SMALL;
    if (count > 4 || size < 100 || size > (unsigned long)GROWTH * SMALL)
        fail("usage: scale [SHAPE [one|many [INSTRUCTIONS]]], with 100 to 100000 instructions");
    printf("%-18s %24s   %24s\n%-11s %-6s", "", "CPU seconds", "MiB", "shape", "blocks");
    printf(" %8lu %8lu  ratio   %8lu %8lu  ratio\n", size, GROWTH * size, size, GROWTH * size);
    uint32_t rows = 0;
    for (uint32_t row = 0; shape_names[row / 2]; row++) {
        if ((count > 1 && strcmp(words[1], shape_names[row / 2]) != 0) ||
            (count > 2 && strcmp(words[2], row % 2 ? "many" : "one") != 0))
            continue;
        print_row(row / 2, row % 2, (uint32_t)size);
        rows++;
    }
    if (!rows)
        fail("the shapes are arithmetic, memory, i128, flags, chain and switch, in 'one' block or 'many'");
    return EXIT_SUCCESS;
}
