/* The functions in which a corpus's training runs spend their time. */
#pragma once
#include "bench/tune/runs.h"

/* Functions that one section would serve. There may be several, as two files can use one name. */
typedef struct {
    const char *name;         /* of the section */
    index_vec members;        /* those that eqsel selects */
    program_function hottest; /* of those */
    double cycles;
} function_group;

typedef VEC(function_group) function_groups;

/* Every function that the programs define. */
bool list_functions(const tuning *subject, const corpus *inputs, program_functions *all, diag *error);
/* Hottest first. `score` is of `all`. The groups' members are added to `hot`, which their indices refer to. */
function_groups find_hot_groups(arena *mem, program_functions all, const run_score *score, program_functions *hot);
double total_cycles(const run_score *score, program_functions functions);
