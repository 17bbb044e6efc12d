#include "extract/exact.h"

#include <math.h>

/* A set of classes is a word. Bits are positions in graph_index.reachable, so users have higher bits than children. */
enum { MOST_CLASSES = 64, MOST_STEPS = 30000 };

typedef struct {
    const graph_index *index;
    uint64_t *children;            /* for each option */
    double least[MOST_CLASSES];    /* the cheapest option of each class */
    uint32_t chosen[MOST_CLASSES]; /* options */
    uint64_t steps, most_steps;
    extraction *best;
} brancher;

static double least_cost(const brancher *self, uint64_t classes) {
    double cost = 0;
    for (; classes; classes &= classes - 1)
        cost += self->least[__builtin_ctzll(classes)];
    return cost;
}

static bool leads_to(const brancher *self, uint64_t from, uint64_t decided, uint64_t target) {
    for (uint64_t walked = 0, next; !(from & target) && (next = from & decided & ~walked);) {
        walked |= next & -next;
        from |= self->children[self->chosen[__builtin_ctzll(next)]];
    }
    return from & target;
}

static void record(brancher *self, uint64_t decided) {
    const graph_index *index = self->index;
    self->best->cost = 0;
    for (uint32_t position = 0; position < index->reachable_count; position++) {
        const option *chosen = decided >> position & 1 ? &index->options[self->chosen[position]] : NULL;
        self->best->choices[index->reachable[position]] = chosen ? chosen->node : EXTRACT_NONE;
        self->best->cost += chosen ? chosen->cost : 0;
    }
}

/* `bound` counts the decided classes, and the least that the open ones cost. The depth is at most MOST_CLASSES. */
static void branch(brancher *self, uint64_t decided, uint64_t open, double bound) {
    if (!open) {
        record(self, decided);
        return;
    }
    int position = 63 - __builtin_clzll(open);
    uint64_t bit = (uint64_t)1 << position;
    each_option (each, self->index, self->index->reachable[position]) {
        if (++self->steps > self->most_steps)
            return;
        uint64_t added = self->children[each] & ~(decided | open);
        double raised = bound + (self->index->options[each].cost - self->least[position]) + least_cost(self, added);
        if (raised >= self->best->cost * (1 - 1e-12) || leads_to(self, self->children[each], decided, bit))
            continue;
        self->chosen[position] = each;
        branch(self, decided | bit, (open ^ bit) | added, raised);
    }
}

void search_small(const graph_index *index, search_budget *budget, extraction *best) {
    if (index->class_count > MOST_CLASSES)
        return;
    brancher self = {
        .index = index,
        .children = ARENA_ARRAY(index->mem, uint64_t, index->option_count),
        .most_steps = budget->work < MOST_STEPS ? budget->work : MOST_STEPS,
        .best = best,
    };
    uint64_t bits[MOST_CLASSES];
    for (uint32_t position = 0; position < index->reachable_count; position++)
        bits[index->reachable[position]] = (uint64_t)1 << position;
    for (uint32_t position = 0; position < index->reachable_count; position++) {
        self.least[position] = INFINITY;
        each_option (each, index, index->reachable[position]) {
            self.least[position] = fmin(self.least[position], index->options[each].cost);
            each_child (child, index, each)
                self.children[each] |= bits[*child];
        }
    }
    uint64_t roots = 0;
    vec_each (root, &index->roots)
        roots |= bits[*root];
    branch(&self, 0, roots, least_cost(&self, roots));
    budget_spend(budget, self.steps);
    best->optimal = self.steps <= self.most_steps;
}
