/* The cycles that llvm-mca gives to sequences of instructions, each repeated as if it were a loop. */
#pragma once
#include "bench/workload.h"

typedef struct region region;

/* Set the first three fields, and zero the others. */
typedef struct {
    arena *mem;
    const workload *input;
    uint32_t iterations;
    region *by_digest;
    VEC(region *) pending;
    text source; /* of those, in an arena of its own */
} simulator;

/* Where simulator_run will put the cycles of one iteration. Sequences that differ only in their labels are simulated
 * once in the simulator's life. */
const double *simulator_add(simulator *self, string_vec instructions);
bool simulator_run(simulator *self, diag *error);

/* Appends the flags that name the workload's target to llvm-mc or llvm-mca. */
void add_assembler_flags(arena *mem, const workload *input, string_vec *words);
