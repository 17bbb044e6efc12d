/* The paths that a run takes through some of a program's functions, as qemu_paths.c finds them. */
#pragma once
#include "bench/run.h"

/* It ends where it begins, so to repeat it is to follow the program. Callees are left out. */
typedef struct {
    uint64_t runs, executed; /* the second counts instructions, over all runs */
    const uint64_t *segments;
    uint64_t length;
} executed_path;

typedef struct {
    const measured_function *code;
    VEC(executed_path) paths;
    const string_vec *segments; /* the instructions of those that the paths name */
} traced_function;

typedef VEC(traced_function *) traced_functions;

/* Runs a linked program under the plugin bench_paths, and sets the paths of each function, whose `code` must be set. */
bool paths_trace(arena *mem, const workload *input, const run_options *options, const char *program,
                 traced_functions functions, execution *run, diag *error);
void path_add_instructions(arena *mem, const traced_function *function, const executed_path *path, string_vec *out);
