#include "extract/solution.h"

/* The local search may take this many steps for each node and edge. */
enum { WORK_PER_ITEM = 64, LEAST_WORK = 100000 };

/* A needed class is free; any other is split among the classes that could use it. */
static float *shares_by_users(const graph_index *index, const bool *needed) {
    float *shares = ARENA_ARRAY(index->mem, float, index->class_count);
    for (uint32_t i = 0; i < index->reachable_count; i++) {
        uint32_t eclass = index->reachable[i];
        if (needed[eclass])
            continue;
        uint32_t parents = 0;
        bool in_cycle = false;
        uint32_t previous = EXTRACT_NONE;
        each_user (user, index, eclass) {
            uint32_t parent = index->options[*user].eclass;
            uint32_t component = index->component[parent];
            parents += parent != previous && component != EXTRACT_NONE;
            in_cycle |= component == index->component[eclass];
            previous = parent;
        }
        parents -= in_cycle; /* a copy of the value, most likely, and no use of it */
        shares[eclass] = parents ? 1 / (float)parents : 1;
    }
    return shares;
}

static extraction read_out(const solution *found, double bound) {
    const graph_index *index = found->index;
    extraction result = {.choices = array_of_none(index->mem, index->class_count), .cost = solution_cost(found)};
    for (uint32_t i = 0; i < index->class_count; i++)
        if (found->classes[i].references)
            result.choices[i] = index->options[found->classes[i].option].node;
    result.optimal = result.cost <= bound;
    result.lower_bound = result.optimal ? result.cost : bound;
    return result;
}

bool extract_fast(arena *mem, const extract_graph *graph, extraction *result) {
    graph_index index = index_graph(mem, graph);
    index_components(&index);
    bool *needed = ARENA_ARRAY(mem, bool, graph->class_count);
    double bound = index_needed_classes(&index, needed);
    first_choice start = choose_bottom_up(&index, shares_by_users(&index, needed));
    vec_each (root, &graph->roots)
        if (start.options[*root] == EXTRACT_NONE)
            return false;
    solution found = solution_new(&index, start);
    solution_improve(&found, needed, LEAST_WORK + WORK_PER_ITEM * ((uint64_t)index.option_count + index.edge_count));
    *result = read_out(&found, bound);
    return true;
}

bool extract_exact(arena *mem, const extract_graph *graph, extract_limits limits, extraction *result) {
    (void)limits;
    return extract_fast(mem, graph, result);
}
