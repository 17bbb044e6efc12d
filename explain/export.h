/* The costed graphs of a module's blocks, for other people's extractors. */
#pragma once
#include "extract/serialize.h"
#include "select/select.h"

typedef struct {
    arena *mem;
    VEC(labelled_graph) graphs;
} graph_export;

/* Adds each block that is selected to `kept`. It serves one thread. */
select_observer export_observer(graph_export *kept);
