#include "extract/reduce.h"

/* Each class of a component costs a walk of that component. */
enum { MOST_STEPS = 40 * 1000 * 1000 };

typedef struct {
    const graph_index *index;
    const uint32_t *members;
    uint32_t count, component;
    bool *is_entry;      /* a root, or the child of a class in another component */
    uint32_t *inner;     /* for each option, its children in its own component */
    uint32_t *waiting;   /* those of them that have no term yet */
    uint32_t *has_term;  /* for each class, the last class that it was found to do without */
    uint32_t *is_needed; /* for each class, the last class that it was reached without */
    uint32_t *pending;
    bool *circular;
} cycle_finder;

static bool is_member(const cycle_finder *self, uint32_t eclass) {
    return self->index->component[eclass] == self->component;
}

static void mark(cycle_finder *self, uint32_t *marks, uint32_t eclass, uint32_t avoided, uint32_t *count) {
    if (eclass == avoided || marks[eclass] == avoided)
        return;
    marks[eclass] = avoided;
    self->pending[(*count)++] = eclass;
}

/* An option is circular if one of its children has no term without the option's own class. */
static void look_below(cycle_finder *self, uint32_t avoided) {
    const graph_index *index = self->index;
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->count; i++)
        each_option (each, index, self->members[i])
            if (!(self->waiting[each] = self->inner[each]) && !self->circular[each])
                mark(self, self->has_term, self->members[i], avoided, &count);
    while (count) {
        uint32_t eclass = self->pending[--count];
        each_user (user, index, eclass) {
            uint32_t parent = index->options[*user].eclass;
            if (is_member(self, parent) && !--self->waiting[*user] && !self->circular[*user])
                mark(self, self->has_term, parent, avoided, &count);
        }
    }
    each_option (each, index, avoided)
        self->circular[each] |= self->waiting[each] > 0;
}

/* An option is circular if the roots can reach it only through one of its children. */
static void look_above(cycle_finder *self, uint32_t avoided) {
    const graph_index *index = self->index;
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->count; i++)
        if (self->is_entry[self->members[i]])
            mark(self, self->is_needed, self->members[i], avoided, &count);
    while (count) {
        uint32_t eclass = self->pending[--count];
        each_option (each, index, eclass)
            if (!self->circular[each])
                each_child (child, index, each)
                    if (is_member(self, *child))
                        mark(self, self->is_needed, *child, avoided, &count);
    }
    each_user (user, index, avoided) {
        uint32_t parent = index->options[*user].eclass;
        self->circular[*user] |= is_member(self, parent) && self->is_needed[parent] != avoided;
    }
}

/* Gives the number of steps in one walk. */
static uint64_t survey_component(cycle_finder *self) {
    const graph_index *index = self->index;
    uint64_t steps = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        each_user (user, index, self->members[i]) {
            bool inside = is_member(self, index->options[*user].eclass);
            self->inner[*user] += inside;
            self->is_entry[self->members[i]] |=
                !inside && index->component[index->options[*user].eclass] != EXTRACT_NONE;
            steps++;
        }
        steps += index->first_option[self->members[i] + 1] - index->first_option[self->members[i]];
    }
    return steps;
}

bool *find_circular_options(const graph_index *index) {
    cycle_finder self = {
        .index = index,
        .is_entry = ARENA_ARRAY(index->mem, bool, index->class_count),
        .inner = ARENA_ARRAY(index->mem, uint32_t, index->option_count),
        .waiting = SCRATCH_ARRAY(index->mem, uint32_t, index->option_count),
        .has_term = array_of_none(index->mem, index->class_count),
        .is_needed = array_of_none(index->mem, index->class_count),
        .pending = SCRATCH_ARRAY(index->mem, uint32_t, index->class_count),
        .circular = ARENA_ARRAY(index->mem, bool, index->option_count),
    };
    vec_each (root, &index->roots)
        self.is_entry[*root] = true;
    uint64_t steps_left = MOST_STEPS;
    for (; self.component < index->reachable_count; self.component += self.count) {
        self.members = index->reachable + self.component;
        self.count = index_component_size(index, self.component);
        uint64_t steps = self.count > 1 ? survey_component(&self) * self.count : UINT64_MAX;
        if (steps > steps_left)
            continue;
        steps_left -= steps;
        for (uint32_t i = 0; i < self.count; i++) {
            look_below(&self, self.members[i]);
            look_above(&self, self.members[i]);
        }
    }
    return self.circular;
}
