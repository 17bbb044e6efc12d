#include "extract/munch.h"

#include "extract/solution.h"

#include <math.h>

typedef struct {
    double size, cost;
} bite;

typedef struct {
    const graph_index *index;
    munch_guide guide;
    uint32_t *ranks; /* a class may use only those of lower rank, which rules out cycles */
    bite *bites;     /* of each class's choice */
} muncher;

static bool has_children_below(const muncher *self, uint32_t id, uint32_t rank) {
    each_child (child, self->index, id)
        if (self->ranks[*child] >= rank)
            return false;
    return true;
}

static bite appraise(const muncher *self, uint32_t id) {
    const option *each = &self->index->options[id];
    bite found = {self->guide.sizes[each->node], each->cost};
    each_child (child, self->index, id) {
        found.size += self->guide.folded[*child] ? self->bites[*child].size : 0;
        found.cost += self->guide.shared[*child] ? 0 : self->bites[*child].cost;
    }
    found.cost = fmin(found.cost, ESTIMATE_CEILING);
    return found;
}

static uint32_t largest_option(muncher *self, uint32_t eclass) {
    uint32_t best = EXTRACT_NONE;
    bite *most = &self->bites[eclass];
    each_option (each, self->index, eclass) {
        if (!has_children_below(self, each, self->ranks[eclass]))
            continue;
        bite next = appraise(self, each);
        if (best == EXTRACT_NONE || next.size > most->size || (next.size == most->size && next.cost < most->cost)) {
            best = each;
            *most = next;
        }
    }
    return best;
}

/* An option that is only a view of a class with no other choice, as one result of an instruction is. */
static bool is_free_view(const muncher *self, const solution *live, uint32_t id) {
    const graph_index *index = self->index;
    const option *each = &index->options[id];
    if (each->cost > 0 || each->end_child - each->first_child != 1)
        return false;
    uint32_t viewed = index->children[each->first_child];
    uint32_t only = index->first_option[viewed];
    return live->classes[viewed].references && self->guide.folded[viewed] &&
           index->first_option[viewed + 1] == only + 1 && has_children_below(self, only, self->ranks[each->eclass]);
}

/* What a chosen instruction gives anyway is not computed again. */
static void reuse_results(const muncher *self, first_choice *chosen) {
    solution live = solution_new(self->index, *chosen);
    for (uint32_t rank = 0; rank < chosen->count; rank++)
        each_option (each, self->index, chosen->order[rank])
            if (is_free_view(self, &live, each))
                chosen->options[chosen->order[rank]] = each;
}

bool extract_munch(arena *mem, const extract_graph *graph, munch_guide guide, extraction *result) {
    graph_index index = index_graph(mem, graph);
    index_components(&index);
    first_choice chosen = choose_bottom_up(&index, guide.shared, INFINITY);
    vec_each (root, &graph->roots)
        if (chosen.options[*root] == EXTRACT_NONE)
            return false;
    muncher self = {&index, guide, array_of_none(mem, graph->class_count), ARENA_ARRAY(mem, bite, graph->class_count)};
    for (uint32_t rank = 0; rank < chosen.count; rank++) {
        uint32_t eclass = chosen.order[rank];
        self.ranks[eclass] = rank;
        chosen.options[eclass] = largest_option(&self, eclass);
    }
    reuse_results(&self, &chosen);
    for (uint32_t rank = 0; rank < chosen.count; rank++)
        chosen.options[chosen.order[rank]] = index.options[chosen.options[chosen.order[rank]]].node;
    *result = follow_choices(mem, graph, chosen.options);
    return true;
}
