/* Asking Z3 about claims. Its effort is counted in steps, so answers do not depend on the machine. */
#pragma once
#include "rules/prove/trial.h"

/* Remembers the formulas that it has been given. */
typedef struct solver solver;

solver *solver_new(arena *mem);
void solver_free(solver *z3);

/* Whether an earlier call was given a claim with the same formula. */
bool solver_has_seen(solver *z3, arena *scratch, const claim *subject);

typedef enum {
    SOLVE_PROVED,
    SOLVE_REFUTED,
    SOLVE_TOO_HARD,
    SOLVE_UNREADABLE,
    SOLVE_TOO_ABSTRACT, /* only of one tactic: more steps would not help it */
} solve_answer;

/* `effort` scales the number of steps allowed. A refutation is described in `counterexample`. */
solve_answer solver_prove(solver *z3, arena *scratch, const claim *subject, uint32_t effort, text *counterexample);

typedef enum { GUARDS_NEVER_PASS, GUARDS_PASS, GUARDS_MAY_PASS } guards_answer;

/* Looks for inputs that pass the guards. Any that it finds become the trial's values. */
guards_answer solver_pass_guards(solver *z3, arena *scratch, trial *run);
