#include "extract/first_choice.h"

#include <math.h>

typedef struct {
    double estimate;
    uint32_t node, option;
} candidate;

typedef struct {
    const graph_index *index;
    const bool *needed;
    double split_above;
    first_choice chosen;
    double *price;     /* of a chosen class, to one user */
    uint32_t *waiting; /* for each option in a cycle, its children in that cycle that have no choice yet */
    VEC(candidate) heap;
} chooser;

static bool precedes(candidate a, candidate b) {
    return a.estimate < b.estimate || (a.estimate == b.estimate && a.node < b.node);
}

static void heap_push(chooser *self, candidate added) {
    vec_push(self->index->mem, &self->heap, added);
    candidate *heap = self->heap.items;
    uint32_t at = self->heap.count - 1;
    for (; at && precedes(added, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
}

static candidate heap_pop(chooser *self) {
    candidate *heap = self->heap.items;
    candidate first = heap[0];
    candidate moved = vec_pop(&self->heap);
    uint32_t at = 0;
    for (uint32_t below = 1; below < self->heap.count; below = 2 * at + 1) {
        below += below + 1 < self->heap.count && precedes(heap[below + 1], heap[below]);
        if (!precedes(heap[below], moved))
            break;
        heap[at] = heap[below];
        at = below;
    }
    heap[at] = moved;
    return first;
}

/* The estimate is infinite if some child has no choice. */
static inline candidate appraise(const chooser *self, uint32_t id) {
    const option *each = &self->index->options[id];
    candidate result = {each->cost, each->node, id};
    each_child (child, self->index, id)
        result.estimate += self->price[*child];
    return result;
}

static uint32_t count_parents(const graph_index *index, uint32_t eclass) {
    uint32_t parents = 0;
    bool in_cycle = false;
    uint32_t previous = EXTRACT_NONE;
    each_user (user, index, eclass) {
        uint32_t parent = index->options[*user].eclass;
        parents += parent != previous && index->component[parent] != EXTRACT_NONE;
        in_cycle |= index->component[parent] == index->component[eclass];
        previous = parent;
    }
    parents -= in_cycle; /* a copy of the value, most likely, and no use of it */
    return parents ? parents : 1;
}

static void settle(chooser *self, uint32_t eclass, candidate best) {
    self->chosen.options[eclass] = best.option;
    self->chosen.order[self->chosen.count++] = eclass;
    double price = best.estimate < ESTIMATE_CEILING ? best.estimate : ESTIMATE_CEILING;
    if (self->needed[eclass])
        price = 0;
    self->price[eclass] = price > self->split_above ? price / count_parents(self->index, eclass) : price;
}

static void choose_alone(chooser *self, uint32_t eclass) {
    candidate best = {.estimate = INFINITY};
    each_option (each, self->index, eclass) {
        candidate next = appraise(self, each);
        if (next.estimate < best.estimate)
            best = next;
    }
    if (best.estimate < INFINITY)
        settle(self, eclass, best);
}

static void offer_options_that_leave_cycle(chooser *self, uint32_t eclass) {
    const graph_index *index = self->index;
    candidate best = {.estimate = INFINITY};
    each_option (each, index, eclass) {
        self->waiting[each] = 0;
        each_child (child, index, each)
            self->waiting[each] += index->component[*child] == index->component[eclass];
        if (self->waiting[each])
            continue;
        candidate next = appraise(self, each);
        if (next.estimate < best.estimate)
            best = next;
    }
    if (best.estimate < INFINITY)
        heap_push(self, best);
}

/* Knuth's form of Dijkstra's algorithm: a class may use only those settled before it. */
static void choose_in_cycle(chooser *self, const uint32_t *members, uint32_t count) {
    const graph_index *index = self->index;
    for (uint32_t i = 0; i < count; i++)
        offer_options_that_leave_cycle(self, members[i]);
    while (self->heap.count) {
        candidate best = heap_pop(self);
        uint32_t eclass = index->options[best.option].eclass;
        if (self->chosen.options[eclass] != EXTRACT_NONE)
            continue;
        settle(self, eclass, best);
        each_user (user, index, eclass) {
            uint32_t parent = index->options[*user].eclass;
            if (index->component[parent] != index->component[eclass] || self->chosen.options[parent] != EXTRACT_NONE ||
                --self->waiting[*user])
                continue;
            candidate next = appraise(self, *user);
            if (next.estimate < INFINITY)
                heap_push(self, next);
        }
    }
}

first_choice choose_bottom_up(const graph_index *index, const bool *needed, double split_above) {
    chooser self = {
        .index = index,
        .needed = needed,
        .split_above = split_above,
        .chosen.options = array_of_none(index->mem, index->class_count),
        .chosen.order = SCRATCH_ARRAY(index->mem, uint32_t, index->reachable_count),
        .price = SCRATCH_ARRAY(index->mem, double, index->class_count),
        .waiting = SCRATCH_ARRAY(index->mem, uint32_t, index->option_count),
    };
    for (uint32_t i = 0; i < index->class_count; i++)
        self.price[i] = INFINITY;
    for (uint32_t first = 0, size; first < index->reachable_count; first += size) {
        size = index_component_size(index, first);
        if (size == 1)
            choose_alone(&self, index->reachable[first]);
        else
            choose_in_cycle(&self, index->reachable + first, size);
    }
    return self.chosen;
}
