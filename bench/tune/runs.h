/* Scoring a cost model by the cycles that each function takes when a corpus's programs run. */
#pragma once
#include "bench/simulator.h"
#include "bench/tune/journal.h"

typedef struct {
    uint32_t program; /* in the corpus's files */
    const char *name; /* in the IR */
} program_function;

typedef VEC(program_function) program_functions;

typedef struct {
    double *cycles;   /* for each function that was asked for */
    bool *is_llvms;   /* likewise: eqsel left it to LLVM */
    uint32_t printed; /* a digest of the programs' output */
} run_score;

typedef struct {
    const corpus *corpus;
    const rule_set *rules;
    journal *saved;
    simulator *simulators; /* one for each program, with its own arena */
} runner;

runner runner_open(const corpus *inputs, const rule_set *rules, journal *saved);
void runner_close(runner *self);
/* Builds each program, and runs it with each line of arguments. Fails if one exits with a status other than 0. */
bool runner_score(arena *mem, const runner *self, const cost_model *model, string_vec runs, program_functions functions,
                  run_score *score, diag *error);
