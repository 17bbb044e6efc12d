/* Minimising over variables that are 0 or 1, with CBC. Internal to this folder. */
#pragma once
#include "support/vec.h"

#include <stdbool.h>

typedef struct {
    uint32_t row, column;
    double factor;
} program_term;

typedef struct {
    arena *mem;
    uint32_t column_count;
    double *costs, *least, *most; /* for each column */
    VEC(double) row_most;         /* each row sums to between 0 and this */
    VEC(program_term) terms;
} binary_program;

typedef struct {
    double bound; /* no solution costs less */
    uint32_t branches;
    bool optimal;
    bool values[]; /* of the best solution found */
} program_answer;

/* `start` must be a solution. NULL if the solver failed, or was still running at `deadline`, by clock_seconds. */
const program_answer *program_solve(const binary_program *program, const bool *start, uint32_t most_branches,
                                    double deadline);
