#include "extract/exact.h"

#include "extract/reduce.h"
#include "extract/solver.h"
#include "support/clock.h"

#include <math.h>

static extraction solve_subgraph(arena *mem, const extract_graph *subgraph, search_budget *budget) {
    extraction best;
    extract_fast(mem, subgraph, &best);
    if (best.optimal || clock_seconds() >= budget->deadline)
        return best;
    graph_index index = index_graph(mem, subgraph);
    index_components(&index);
    search_small(&index, budget, &best);
    if (!best.optimal)
        search_with_solver(&index, budget, &best);
    return best;
}

static extraction solve_subgraphs(arena *mem, const extract_graph *graph, search_budget budget) {
    uint32_t *choices = array_of_none(mem, graph->class_count);
    uint32_t count;
    const derived_graph *subgraphs = reduce_to_subgraphs(mem, graph, choices, &count);
    double bound = 0;
    bool optimal = true;
    arena *scratch = arena_new();
    for (const derived_graph *subgraph = subgraphs; count--; subgraph++) {
        extraction best = solve_subgraph(scratch, &subgraph->graph, &budget);
        bound += best.optimal ? best.cost : best.lower_bound;
        optimal &= best.optimal;
        for (uint32_t i = 0; i < subgraph->graph.class_count; i++) {
            if (best.choices[i] == EXTRACT_NONE)
                continue;
            uint32_t node = subgraph->origins.items[best.choices[i]];
            choices[graph->nodes.items[node].eclass] = node;
        }
        arena_reset(scratch);
    }
    arena_free(scratch);
    extraction result = follow_choices(mem, graph, choices);
    result.lower_bound = bound;
    result.optimal = optimal;
    return result;
}

bool extract_exact(arena *mem, const extract_graph *graph, extract_limits limits, extraction *result) {
    search_budget budget = {
        .work = limits.work ? limits.work : UINT64_MAX,
        .deadline = limits.seconds > 0 ? clock_seconds() + limits.seconds : INFINITY,
    };
    if (!extract_fast(mem, graph, result))
        return false;
    if (result->optimal || clock_seconds() >= budget.deadline)
        return true;
    extraction found = solve_subgraphs(mem, graph, budget);
    /* A tie keeps the first answer, which prefers earlier nodes. */
    if (found.cost < result->cost * (1 - 1e-12)) {
        result->choices = found.choices;
        result->cost = found.cost;
    }
    result->optimal = found.optimal;
    result->lower_bound =
        found.optimal ? result->cost : fmin(result->cost, fmax(result->lower_bound, found.lower_bound));
    return true;
}
