/* Figures from the assembly that llc prints. */
#pragma once
#include "bench/measure.h"

/* These make llc label the end of each block, and print its frequency. They do not change the code. */
#define BLOCK_MAP_FLAGS "-basic-block-address-map", "-pgo-analysis-map=bb-freq"

/* Adds each function with its blocks, instructions, registers and spills. */
void assembly_read(arena *mem, const target_tools *machine, const char *assembly, measurement *result);
/* Has llvm-mca estimate the cycles of each block. */
bool estimate_cycles(const workload *input, measurement *measured, diag *error);
