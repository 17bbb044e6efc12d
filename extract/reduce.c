#include "extract/reduce.h"

#include <stdlib.h>

enum { MOST_PASSES = 12, MOST_COMPARISONS = 512 };

/* One pass copies a graph, children first, leaving out what it can. */
typedef struct {
    graph_index index;
    const uint32_t *origins;
    const bool *feasible, *circular;
    bool *needed;
    double *folded_cost; /* what a folded class adds to its users; negative for other classes */
    uint32_t *choices;
    derived_graph out;
    uint32_t *marks; /* for each class, the last node of `out` that was compared and has it as a child */
    uint32_t comparisons;
} reducer;

static bool is_viable(const reducer *self, uint32_t id) {
    each_child (child, &self->index, id)
        if (!self->feasible[*child])
            return false;
    return !self->circular[id];
}

/* A needed class becomes a root, so an edge to it matters only if it could be part of a cycle. */
static void copy_option(reducer *self, uint32_t id) {
    const graph_index *index = &self->index;
    const option *source = &index->options[id];
    extract_graph *graph = &self->out.graph;
    extract_node node = {source->eclass, graph->children.count, 0, source->cost};
    each_child (child, index, id) {
        bool may_cycle = index->component[*child] == index->component[source->eclass];
        if (self->folded_cost[*child] >= 0 && !may_cycle)
            node.cost += self->folded_cost[*child];
        else if (may_cycle || !self->needed[*child])
            vec_push(index->mem, &graph->children, *child);
    }
    node.child_count = graph->children.count - node.first_child;
    vec_push(index->mem, &graph->nodes, node);
    vec_push(index->mem, &self->out.origins, self->origins[source->node]);
}

/* Whether `rival` costs no more, and needs no class that the marked node does not. Of twins, the earlier wins. */
static bool dominates(const reducer *self, const extract_node *rival, const extract_node *marked) {
    if (rival->cost > marked->cost || rival->child_count > marked->child_count)
        return false;
    for (uint32_t i = 0; i < rival->child_count; i++)
        if (self->marks[self->out.graph.children.items[rival->first_child + i]] != self->comparisons)
            return false;
    return rival < marked || rival->cost < marked->cost || rival->child_count < marked->child_count;
}

static bool is_dominated(reducer *self, const extract_node *node, const extract_node *rivals, uint32_t count) {
    self->comparisons++;
    for (uint32_t i = 0; i < node->child_count; i++)
        self->marks[self->out.graph.children.items[node->first_child + i]] = self->comparisons;
    for (uint32_t i = 0; i < count && i < MOST_COMPARISONS; i++)
        if (dominates(self, &rivals[i], node))
            return true;
    return false;
}

/* Applies to the nodes from `first` on, which are one class. */
static void drop_dominated(reducer *self, uint32_t first) {
    derived_graph *out = &self->out;
    uint32_t count = out->graph.nodes.count - first;
    if (count < 2)
        return;
    const extract_node *rivals = arena_copy(self->index.mem, out->graph.nodes.items + first, count * sizeof *rivals);
    uint32_t end = first;
    for (uint32_t i = 0; i < count; i++) {
        if (is_dominated(self, &rivals[i], rivals, count))
            continue;
        out->graph.nodes.items[end] = rivals[i];
        out->origins.items[end++] = out->origins.items[first + i];
    }
    out->graph.nodes.count = out->origins.count = end;
}

static bool has_one_parent(const graph_index *index, uint32_t eclass) {
    uint32_t only = EXTRACT_NONE;
    each_user (user, index, eclass) {
        uint32_t parent = index->options[*user].eclass;
        if (index->component[parent] == EXTRACT_NONE)
            continue;
        if (only != EXTRACT_NONE && parent != only)
            return false;
        only = parent;
    }
    return true;
}

/* A class that has come down to one leaf is decided. Its cost moves into its users if it cannot be paid twice. */
static void copy_class(reducer *self, uint32_t eclass) {
    const graph_index *index = &self->index;
    derived_graph *out = &self->out;
    uint32_t first = out->graph.nodes.count;
    each_option (each, index, eclass)
        if (is_viable(self, each))
            copy_option(self, each);
    drop_dominated(self, first);
    if (self->needed[eclass]) {
        vec_push(index->mem, &out->graph.roots, eclass);
        return;
    }
    if (out->graph.nodes.count != first + 1 || vec_last(&out->graph.nodes).child_count)
        return;
    double cost = vec_last(&out->graph.nodes).cost;
    if (cost == 0 || has_one_parent(index, eclass)) {
        self->folded_cost[eclass] = cost;
        self->choices[eclass] = vec_last(&out->origins);
    }
}

static derived_graph reduce_once(arena *mem, const derived_graph *source, uint32_t *choices) {
    uint32_t class_count = source->graph.class_count;
    reducer self = {
        .index = index_graph(mem, &source->graph),
        .origins = source->origins.items,
        .needed = ARENA_ARRAY(mem, bool, class_count),
        .folded_cost = SCRATCH_ARRAY(mem, double, class_count),
        .out.graph.class_count = class_count,
        .marks = ARENA_ARRAY(mem, uint32_t, class_count),
    };
    self.choices = choices;
    index_components(&self.index);
    index_needed_classes(&self.index, self.needed);
    self.feasible = index_feasible_classes(&self.index);
    self.circular = find_circular_options(&self.index);
    for (uint32_t i = 0; i < class_count; i++)
        self.folded_cost[i] = -1;
    for (uint32_t i = 0; i < self.index.reachable_count; i++)
        copy_class(&self, self.index.reachable[i]);
    return self.out;
}

/* Numbers the classes connected to `root` from 0, and lists them in `members`. */
static uint32_t gather_subgraph(const graph_index *index, uint32_t root, uint32_t *numbers, uint32_t *members) {
    uint32_t count = 0;
    members[numbers[root] = count++] = root;
    for (uint32_t i = 0; i < count; i++) {
        each_option (each, index, members[i])
            each_child (child, index, each)
                if (numbers[*child] == EXTRACT_NONE)
                    members[numbers[*child] = count++] = *child;
        each_user (user, index, members[i]) {
            uint32_t parent = index->options[*user].eclass;
            if (numbers[parent] == EXTRACT_NONE && index->component[parent] != EXTRACT_NONE)
                members[numbers[parent] = count++] = parent;
        }
    }
    return count;
}

static int by_size(const void *left, const void *right) {
    const derived_graph *a = left;
    const derived_graph *b = right;
    if (a->origins.count != b->origins.count)
        return a->origins.count < b->origins.count ? -1 : 1;
    return (a->origins.items[0] > b->origins.items[0]) - (a->origins.items[0] < b->origins.items[0]);
}

static derived_graph *split(arena *mem, arena *scratch, const derived_graph *source, uint32_t *count) {
    graph_index index = index_graph(scratch, &source->graph);
    index_components(&index);
    uint32_t *numbers = array_of_none(scratch, index.class_count);
    uint32_t *members = SCRATCH_ARRAY(scratch, uint32_t, index.class_count);
    bool *is_root = ARENA_ARRAY(scratch, bool, index.class_count);
    vec_each (root, &source->graph.roots)
        is_root[*root] = true;
    VEC(derived_graph) subgraphs = {0};
    vec_each (root, &source->graph.roots) {
        if (numbers[*root] != EXTRACT_NONE)
            continue;
        derived_graph subgraph = {.graph.class_count = gather_subgraph(&index, *root, numbers, members)};
        extract_graph *graph = &subgraph.graph;
        for (uint32_t i = 0; i < graph->class_count; i++) {
            if (is_root[members[i]])
                vec_push(mem, &graph->roots, i);
            each_option (each, &index, members[i]) {
                const option *node = &index.options[each];
                vec_push(mem, &graph->nodes,
                         (extract_node){i, graph->children.count, node->end_child - node->first_child, node->cost});
                vec_push(mem, &subgraph.origins, source->origins.items[node->node]);
                each_child (child, &index, each)
                    vec_push(mem, &graph->children, numbers[*child]);
            }
        }
        vec_push(mem, &subgraphs, subgraph);
    }
    if (subgraphs.count)
        qsort(subgraphs.items, subgraphs.count, sizeof *subgraphs.items, by_size);
    *count = subgraphs.count;
    return subgraphs.items;
}

derived_graph *reduce_to_subgraphs(arena *mem, const extract_graph *graph, uint32_t *choices, uint32_t *count) {
    arena *current = arena_new();
    derived_graph reduced = {.graph = *graph};
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        vec_push(current, &reduced.origins, i);
    for (uint32_t pass = 0; pass < MOST_PASSES; pass++) {
        uint64_t size = (uint64_t)reduced.graph.nodes.count + reduced.graph.children.count;
        arena *next = arena_new();
        reduced = reduce_once(next, &reduced, choices);
        arena_free(current);
        current = next;
        if ((uint64_t)reduced.graph.nodes.count + reduced.graph.children.count >= size - size / 256)
            break;
    }
    derived_graph *subgraphs = split(mem, current, &reduced, count);
    arena_free(current);
    return subgraphs;
}
