/* The part of a graph in which there is something to choose. Internal to this folder. */
#pragma once
#include "extract/index.h"

typedef struct {
    graph_index
        index; /* without components; its classes are numbered afresh, but its options name the source's nodes */
    uint32_t *choices; /* for each class of the source: its node, if that needs no search */
} trimmed_graph;

/* One cheap pass, which leaves out: classes that are a free leaf, or a free name for another class; nodes that no
 * extraction can have, such as a copy of a copy of their own class; and nodes that an earlier one is as good as. */
trimmed_graph trim_graph(arena *mem, const extract_graph *source);
