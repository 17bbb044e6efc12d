/* Searching the target's instructions for a short sequence that computes an expression. */
#pragma once
#include "bench/discover/components.h"

/* Finds the cheapest sequence that is shorter and cheaper than `current`, has at most three instructions, and agrees
 * with `wanted` on some hundreds of inputs. That is no proof. */
bool enumerate_sequences(arena *mem, const component_source *source, const expression *wanted, code_price current,
                         expression *meaning);
