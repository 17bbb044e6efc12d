/* Constants that a cheaper form of an expression may need. */
#pragma once
#include "bench/discover/expression.h"

/* Appends some of this type that follow from the constants among the first `own` nodes, likeliest first. */
void add_likely_constants(arena *mem, expression *code, uint32_t own, ir_type type);
