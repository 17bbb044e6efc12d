/* The cheapest acyclic DAG of a costed graph. A node that several others use is paid for once. */
#pragma once
#include "support/diag.h"
#include "support/vec.h"

#include <stdbool.h>

#define EXTRACT_NONE UINT32_MAX

typedef struct {
    uint32_t eclass;
    uint32_t first_child, child_count; /* a run of extract_graph.children; a class may repeat */
    double cost;                       /* not negative; INFINITY forbids the node */
} extract_node;

/* Nodes may come in any order. Among equally cheap choices, earlier nodes are preferred. */
typedef struct {
    uint32_t class_count;
    VEC(extract_node) nodes;
    index_vec children; /* classes */
    index_vec roots;    /* classes; they may repeat */
} extract_graph;

typedef struct {
    uint32_t *choices; /* for each class, its node; EXTRACT_NONE if the roots do not reach it */
    double cost;
    double lower_bound;
    bool optimal; /* only when proved */
} extraction;

/* For each class, whether it has an acyclic term without forbidden nodes. */
bool *extract_feasible(arena *mem, const extract_graph *graph);

/* Sharing-aware choice and local search, in near-linear time. False if some root has no acyclic term. */
bool extract_fast(arena *mem, const extract_graph *graph, extraction *result);
/* Likewise, without the second start that doubles the time of a large graph. */
bool extract_fast_once(arena *mem, const extract_graph *graph, extraction *result);

typedef struct {
    uint64_t work;  /* a count, so that the answer repeats; 0 for no limit */
    double seconds; /* 0 for no limit; with a limit, the solver runs in a child process */
} extract_limits;

/* Never worse than extract_fast. Stopped by a limit, it gives its best answer and a lower bound. */
bool extract_exact(arena *mem, const extract_graph *graph, extract_limits limits, extraction *result);
/* extract_exact loads CBC when a graph first needs it, and stops short if it cannot. This loads it now, or says why
 * not. */
bool extract_load_solver(diag *error);
