/* Maximal munch: the choice of a greedy selector, as a baseline. */
#pragma once
#include "extract/extract.h"

typedef struct {
    const double *sizes; /* for each node, how much it covers; a negative one is a last resort */
    const bool *folded;  /* for each class: it is part of its user, so its size adds to that one's */
    const bool *shared;  /* for each class: it is computed anyway, so it costs a user nothing */
} munch_guide;

/* Takes each class's largest node, and of those the cheapest. False if some root has no acyclic term. */
bool extract_munch(arena *mem, const extract_graph *graph, munch_guide guide, extraction *result);
