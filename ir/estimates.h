/* What passes and selection assume where they must decide before there are instructions to price. Cost files give them.
 */
#pragma once

typedef enum {
#define ESTIMATE(enumerator, name) ESTIMATE_##enumerator,
#include "ir/estimates.def"
#undef ESTIMATE
    ESTIMATE_COUNT,
} cost_estimate;
