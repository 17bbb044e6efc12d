/* Solving for the bounds of a comparison. */
#pragma once
#include "bench/discover/samples.h"

/* If the samples show the condition `claim->from` to say that node `value` is inside some range, or outside, makes
 * `claim->to` that test. */
bool solve_range(arena *mem, const sample_table *samples, uint32_t value, equation *claim);
