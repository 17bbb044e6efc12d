/* What eqsel's rules already make of an expression. */
#pragma once
#include "bench/discover/expression.h"
#include "select/select.h"

typedef struct {
    value_graph *graph;
    index_vec classes; /* of the expression's nodes */
} closure;

closure closure_new(arena *mem, const select_job *job, const expression *code);
/* Appends a term for each of the values that the rules compute along the way, shallowest first, up to `most` nodes. */
void closure_add_values(arena *mem, const closure *self, expression *code, uint32_t most);
/* Whether the rules show the equation. Its code starts with the closure's, which has `from`. */
bool closure_has(const closure *self, const equation *claim);
