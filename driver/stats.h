/* The JSON of `eqsel opt --stats`, which docs/opt.md describes. */
#pragma once
#include "driver/selection.h"

void stats_print(const selection_plan *plan, const selection *selected, double finish_seconds, text *out);
