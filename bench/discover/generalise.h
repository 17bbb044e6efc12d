/* Stating a found equality for more widths and constants than it was found at. */
#pragma once
#include "bench/discover/discover.h"
#include "bench/discover/expression.h"

/* Fills in `found`, which has its name, with the most general statement that is proved; false if none is. `rules` is a
 * set for trials, and gains those that were tried. */
bool generalise(arena *mem, rule_set *rules, const expression *from, const expression *to, discovered_rule *found);
