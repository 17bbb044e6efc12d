/* The modelled cycles of what a function executed. */
#pragma once
#include "bench/paths.h"
#include "bench/simulator.h"

/* It may serve any number of builds of `input`. */
simulator path_simulator(arena *mem, const workload *input);
/* Adds each function's cycles to its entry in `cycles`. Reorders the paths. */
bool paths_add_cycles(arena *mem, simulator *mca, traced_functions functions, double *cycles, diag *error);
