#include "extract/index.h"

#include <math.h>

static bool is_usable(const extract_graph *graph, const extract_node *node) {
    for (uint32_t i = 0; i < node->child_count; i++)
        if (graph->children.items[node->first_child + i] == node->eclass)
            return false;
    return node->cost < INFINITY;
}

/* Turns the size of each run into its end. Filling the runs backwards then leaves their starts. */
static uint32_t sizes_to_ends(uint32_t *sizes, uint32_t count) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        sizes[i] = total += sizes[i];
    return sizes[count] = total;
}

static void index_options(graph_index *index, const uint32_t *usable, uint32_t usable_count) {
    const extract_graph *graph = index->graph;
    size_t edges = 0;
    for (uint32_t i = 0; i < usable_count; i++) {
        const extract_node *node = &graph->nodes.items[usable[i]];
        index->first_option[node->eclass]++;
        edges += node->child_count;
    }
    index->option_count = sizes_to_ends(index->first_option, index->class_count);
    index->options = SCRATCH_ARRAY(index->mem, option, usable_count);
    index->children = SCRATCH_ARRAY(index->mem, uint32_t, edges);

    uint32_t *last_user = array_of_none(index->mem, index->class_count);
    uint32_t end = 0;
    while (usable_count) {
        uint32_t id = usable[--usable_count];
        const extract_node *node = &graph->nodes.items[id];
        uint32_t first = end;
        for (uint32_t i = 0; i < node->child_count; i++) {
            uint32_t child = graph->children.items[node->first_child + i];
            if (last_user[child] == id)
                continue;
            last_user[child] = id;
            index->children[end++] = child;
        }
        index->options[--index->first_option[node->eclass]] = (option){node->cost, node->eclass, id, first, end};
    }
    index->edge_count = end;
}

void index_users(graph_index *index) {
    index->first_user = ARENA_ARRAY(index->mem, uint32_t, index->class_count + 1);
    for (uint32_t edge = 0; edge < index->edge_count; edge++)
        index->first_user[index->children[edge]]++;
    sizes_to_ends(index->first_user, index->class_count);
    index->users = SCRATCH_ARRAY(index->mem, uint32_t, index->edge_count);
    for (uint32_t user = index->option_count; user--;)
        each_child (child, index, user)
            index->users[--index->first_user[*child]] = user;
}

graph_index index_graph(arena *mem, const extract_graph *graph) {
    uint32_t *usable = SCRATCH_ARRAY(mem, uint32_t, graph->nodes.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        if (is_usable(graph, &graph->nodes.items[i]))
            usable[count++] = i;
    graph_index index = {.mem = mem, .graph = graph, .roots = graph->roots, .class_count = graph->class_count};
    index.first_option = ARENA_ARRAY(mem, uint32_t, graph->class_count + 1);
    index_options(&index, usable, count);
    index_users(&index);
    return index;
}

/* One step of Tarjan's walk. */
typedef struct {
    uint32_t eclass, option, edge;
    uint32_t lowest; /* the earliest visit that this class leads back to */
} visit;

typedef struct {
    graph_index *index;
    uint32_t *visited_at; /* from 1 */
    uint32_t clock;
    uint32_t *open, open_count; /* visited, but in no component yet */
    visit *path;
    uint32_t depth;
} component_walk;

static void enter(component_walk *walk, uint32_t eclass) {
    walk->visited_at[eclass] = ++walk->clock;
    walk->open[walk->open_count++] = eclass;
    walk->path[walk->depth++] = (visit){eclass, walk->index->first_option[eclass], 0, walk->clock};
}

static uint32_t next_unvisited_child(const component_walk *walk, visit *top) {
    const graph_index *index = walk->index;
    for (; top->option < index->first_option[top->eclass + 1]; top->option++, top->edge = 0) {
        const option *parent = &index->options[top->option];
        while (parent->first_child + top->edge < parent->end_child) {
            uint32_t child = index->children[parent->first_child + top->edge++];
            if (!walk->visited_at[child])
                return child;
            if (index->component[child] == EXTRACT_NONE && walk->visited_at[child] < top->lowest)
                top->lowest = walk->visited_at[child];
        }
    }
    return EXTRACT_NONE;
}

static void leave(component_walk *walk) {
    graph_index *index = walk->index;
    visit left = walk->path[--walk->depth];
    if (left.lowest < walk->visited_at[left.eclass]) {
        visit *parent = &walk->path[walk->depth - 1];
        parent->lowest = left.lowest < parent->lowest ? left.lowest : parent->lowest;
        return;
    }
    uint32_t component = index->reachable_count;
    for (uint32_t member = EXTRACT_NONE; member != left.eclass;) {
        member = walk->open[--walk->open_count];
        index->component[member] = component;
        index->reachable[index->reachable_count++] = member;
    }
}

void index_components(graph_index *index) {
    index->component = array_of_none(index->mem, index->class_count);
    index->reachable = SCRATCH_ARRAY(index->mem, uint32_t, index->class_count);
    component_walk walk = {
        .index = index,
        .visited_at = ARENA_ARRAY(index->mem, uint32_t, index->class_count),
        .open = SCRATCH_ARRAY(index->mem, uint32_t, index->class_count),
        .path = SCRATCH_ARRAY(index->mem, visit, index->class_count),
    };
    vec_each (root, &index->roots) {
        if (!walk.visited_at[*root])
            enter(&walk, *root);
        while (walk.depth) {
            uint32_t child = next_unvisited_child(&walk, &walk.path[walk.depth - 1]);
            if (child == EXTRACT_NONE)
                leave(&walk);
            else
                enter(&walk, child);
        }
    }
}

double index_needed_classes(const graph_index *index, bool *needed) {
    uint32_t *pending = SCRATCH_ARRAY(index->mem, uint32_t, index->class_count);
    uint32_t *streak_end = array_of_none(index->mem, index->class_count);
    uint32_t count = 0;
    vec_each (root, &index->roots) {
        if (!needed[*root])
            pending[count++] = *root;
        needed[*root] = true;
    }
    double bound = 0;
    while (count) {
        uint32_t eclass = pending[--count];
        uint32_t first = index->first_option[eclass];
        double cheapest = INFINITY;
        /* A child is needed if its streak of users runs from the first option to the last. */
        each_option (each, index, eclass) {
            cheapest = index->options[each].cost < cheapest ? index->options[each].cost : cheapest;
            each_child (child, index, each) {
                if (needed[*child] || (each != first && streak_end[*child] != each - 1))
                    continue;
                streak_end[*child] = each;
                if (each + 1 == each_end) {
                    needed[*child] = true;
                    pending[count++] = *child;
                }
            }
        }
        bound += cheapest;
    }
    return bound;
}

bool *index_feasible_classes(const graph_index *index) {
    bool *feasible = ARENA_ARRAY(index->mem, bool, index->class_count);
    uint32_t *waiting = SCRATCH_ARRAY(index->mem, uint32_t, index->option_count);
    uint32_t *ready = SCRATCH_ARRAY(index->mem, uint32_t, index->option_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < index->option_count; i++) {
        waiting[i] = index->options[i].end_child - index->options[i].first_child;
        if (!waiting[i])
            ready[count++] = i;
    }
    while (count) {
        uint32_t eclass = index->options[ready[--count]].eclass;
        if (feasible[eclass])
            continue;
        feasible[eclass] = true;
        each_user (user, index, eclass)
            if (--waiting[*user] == 0)
                ready[count++] = *user;
    }
    return feasible;
}

bool *extract_feasible(arena *mem, const extract_graph *graph) {
    graph_index index = index_graph(mem, graph);
    return index_feasible_classes(&index);
}

extraction follow_choices(arena *mem, const extract_graph *graph, const uint32_t *choices) {
    extraction result = {.choices = array_of_none(mem, graph->class_count)};
    index_vec pending = {0};
    vec_each (root, &graph->roots)
        vec_push(mem, &pending, *root);
    while (pending.count) {
        uint32_t eclass = vec_pop(&pending);
        if (result.choices[eclass] != EXTRACT_NONE)
            continue;
        result.choices[eclass] = choices[eclass];
        const extract_node *node = &graph->nodes.items[choices[eclass]];
        result.cost += node->cost;
        for (uint32_t i = 0; i < node->child_count; i++)
            vec_push(mem, &pending, graph->children.items[node->first_child + i]);
    }
    return result;
}
