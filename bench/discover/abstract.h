/* Stripping an equation of the circumstances in which it was found. */
#pragma once
#include "bench/discover/expression.h"

/* Only the two terms, with the nodes of `from` first, and only the flags that samples take into account. */
equation equation_alone(arena *mem, const equation *found);
/* Makes inputs of subterms, and drops flags and facts, as long as samples agree. Takes and gives an equation alone. */
equation equation_abstracted(arena *mem, const rule_set *rules, const equation *found);
