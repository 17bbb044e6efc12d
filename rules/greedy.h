/* The same rewrites without saturation: each one that pays replaces what it matched. */
#pragma once
#include "rules/rewrite.h"

/* For each operator, roughly what computing it costs: its cheapest instruction, or else its cheapest lowering. `prices`
 * has one for each timing class. */
const double *greedy_operator_prices(arena *mem, const rule_set *set, feature_set features, const double *prices);

typedef struct {
    arena *mem;
    value_graph *graph;
    const rule_matchers *matchers;
    const double *operator_prices;
    rewrite_log *log;
    index_vec *replaced; /* gets the nodes that are hidden; egraph_protect brings one back */
} greedy_job;

/* Combines, lowers and combines again until nothing pays. A lowered value keeps its generic node, since instructions
 * are declared on both. */
saturation_report rewrite_greedily(const greedy_job *job);
/* Rewrites each of these classes once, whether or not that pays. True if any changed. */
bool rewrite_at_any_price(const greedy_job *job, const index_vec *classes);
