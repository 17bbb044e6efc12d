/* The JSON of `eqsel opt --stats`, which docs/opt.md describes. */
#pragma once
#include "driver/selection.h"

void stats_print(const selection *selected, double parse_seconds, text *out);
