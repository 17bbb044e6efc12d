/* A graph laid out for the extractors. Internal to this folder. */
#pragma once
#include "extract/extract.h"

/* A node that could be chosen: it is not forbidden, and is not its own child. */
typedef struct {
    double cost;
    uint32_t eclass, node;
    uint32_t first_child, end_child; /* a run of graph_index.children, without repeats */
} option;

typedef struct {
    arena *mem;
    const extract_graph *graph; /* NULL in a trimmed graph's index */
    index_vec roots;
    uint32_t class_count, option_count, edge_count;
    option *options;        /* by class, then in the graph's order */
    uint32_t *first_option; /* for each class, and one past the last */
    uint32_t *children;
    uint32_t *users;      /* the options that have a class as their child */
    uint32_t *first_user; /* for each class, and one past the last */

    /* Strongly connected components of the classes that the roots can reach, children first. */
    uint32_t *component; /* EXTRACT_NONE for any other class */
    uint32_t *reachable; /* sorted by component */
    uint32_t reachable_count;
} graph_index;

#define each_option(name, index, eclass)                                                                               \
    for (uint32_t name = (index)->first_option[eclass], name##_end = (index)->first_option[(eclass) + 1];              \
         (name) < name##_end; (name)++)
#define each_child(name, index, parent)                                                                                \
    for (const uint32_t *(name) = (index)->children + (index)->options[parent].first_child,                            \
                        *name##_end = (index)->children + (index)->options[parent].end_child;                          \
         (name) < name##_end; (name)++)
#define each_user(name, index, eclass)                                                                                 \
    for (const uint32_t *(name) = (index)->users + (index)->first_user[eclass],                                        \
                        *name##_end = (index)->users + (index)->first_user[(eclass) + 1];                              \
         (name) < name##_end; (name)++)

/* Uninitialised. */
#define SCRATCH_ARRAY(mem, type, count) ((type *)arena_alloc_raw((mem), sizeof(type) * (size_t)(count)))

static inline uint32_t *array_of_none(arena *mem, uint32_t count) {
    return memset(SCRATCH_ARRAY(mem, uint32_t, count), 0xff, sizeof(uint32_t) * count);
}

/* Fills in everything but the components. */
graph_index index_graph(arena *mem, const extract_graph *graph);
void index_users(graph_index *index);
void index_components(graph_index *index);

/* `component` is the place in `reachable` at which it starts. */
static inline uint32_t index_component_size(const graph_index *index, uint32_t component) {
    uint32_t end = component + 1;
    while (end < index->reachable_count && index->component[index->reachable[end]] == component)
        end++;
    return end - component;
}

/* The extraction made of those of `choices`, one node for each class, that the roots reach. */
extraction follow_choices(arena *mem, const extract_graph *graph, const uint32_t *choices);

bool *index_feasible_classes(const graph_index *index);

/* Marks classes that every extraction contains, and gives the least that those can cost. */
double index_needed_classes(const graph_index *index, bool *needed);
