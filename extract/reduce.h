/* Simplifications that keep a cheapest extraction. Internal to this folder. */
#pragma once
#include "extract/index.h"

/* A graph made from another, whose nodes it knows. */
typedef struct {
    extract_graph graph;
    index_vec origins; /* for each node */
} derived_graph;

/* Marks the options that close a cycle in every extraction that has them. It skips components that are too large. */
bool *find_circular_options(const graph_index *index);

/* Gives independent subgraphs, the smallest first, whose origins are nodes of `graph`. A class that is in use but in no
 * subgraph has its node put in `choices`. Every root must have an acyclic term. */
derived_graph *reduce_to_subgraphs(arena *mem, const extract_graph *graph, uint32_t *choices, uint32_t *count);
