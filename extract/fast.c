#include "extract/exact.h"
#include "extract/solution.h"
#include "extract/trim.h"

#include <float.h>
#include <math.h>

/* The local search may take this many steps for each node and edge. */
enum { WORK_PER_ITEM = 64, LEAST_WORK = 100000 };
/* A graph of this many nodes gets a second start, in which every shared class is split among its users. */
enum { LARGE_GRAPH = 512 };
/* Sums of the same costs in different orders may differ by this share. */
static const double ROUNDING = 1e-12;

/* A term that costs more than the whole graph has surely paid many times for what it shares. */
static double total_cost(const graph_index *index) {
    double total = 0;
    for (uint32_t i = 0; i < index->option_count; i++)
        total += index->options[i].cost;
    return total;
}

/* `choices` has the nodes of the classes that the search did not see. */
static extraction read_out(const solution *found, const extract_graph *graph, uint32_t *choices, double bound) {
    const graph_index *index = found->index;
    for (uint32_t i = 0; i < index->class_count; i++) {
        if (!found->classes[i].references)
            continue;
        uint32_t node = index->options[found->classes[i].option].node;
        choices[graph->nodes.items[node].eclass] = node;
    }
    extraction result = follow_choices(index->mem, graph, choices);
    result.optimal = result.cost <= bound * (1 + ROUNDING);
    result.lower_bound = result.optimal ? result.cost : bound;
    return result;
}

static solution search_from(const graph_index *index, first_choice start, const bool *needed, double bound) {
    solution found = solution_new(index, start);
    if (solution_cost(&found) > bound * (1 + ROUNDING))
        solution_improve(&found, needed,
                         LEAST_WORK + WORK_PER_ITEM * ((uint64_t)index->option_count + index->edge_count));
    return found;
}

static bool extract(arena *mem, const extract_graph *graph, bool may_start_again, extraction *result) {
    trimmed_graph trimmed = trim_graph(mem, graph);
    graph_index *index = &trimmed.index;
    index_components(index);
    bool *needed = ARENA_ARRAY(mem, bool, index->class_count);
    double bound = index_needed_classes(index, needed);
    first_choice start = choose_bottom_up(index, needed, total_cost(index));
    vec_each (root, &index->roots)
        if (start.options[*root] == EXTRACT_NONE)
            return false;
    solution found = search_from(index, start, needed, bound);
    if (may_start_again && index->option_count >= LARGE_GRAPH && solution_cost(&found) > bound) {
        solution other = search_from(index, choose_bottom_up(index, needed, 0), needed, bound);
        if (solution_cost(&other) < solution_cost(&found))
            found = other;
    }
    *result = read_out(&found, graph, trimmed.choices, bound);
    return true;
}

bool extract_fast(arena *mem, const extract_graph *graph, extraction *result) {
    return extract(mem, graph, true, result);
}

bool extract_fast_once(arena *mem, const extract_graph *graph, extraction *result) {
    return extract(mem, graph, false, result);
}

extraction extract_near(const graph_index *index, const bool *favoured) {
    graph_index biased = *index;
    biased.options = arena_copy(index->mem, index->options, index->option_count * sizeof *index->options);
    for (uint32_t i = 0; i < index->option_count; i++)
        biased.options[i].cost = favoured[i] ? 0 : biased.options[i].cost + DBL_MIN;
    bool *needed = ARENA_ARRAY(index->mem, bool, index->class_count);
    double bound = index_needed_classes(index, needed);
    solution found = search_from(index, choose_bottom_up(&biased, needed, INFINITY), needed, bound);
    return read_out(&found, index->graph, array_of_none(index->mem, index->class_count), bound);
}
