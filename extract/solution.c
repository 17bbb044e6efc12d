#include "extract/solution.h"

#include <math.h>

/* These keep a switch short, however large the graph. */
enum { MOST_LEAVING = 8, MOST_RELEASED_WITHOUT_GAIN = 64, MOST_CYCLE_STEPS = 4096 };

/* A change may give a class a better move from this many levels below. */
enum { REACH = 2 };

static void set_levels(const solution *self) {
    for (uint32_t rank = 0; rank < self->start.count; rank++) {
        class_state *state = &self->classes[self->start.order[rank]];
        if (state->references)
            each_child (child, self->index, state->option)
                if (self->classes[*child].level >= state->level)
                    state->level = self->classes[*child].level + 1;
    }
}

solution solution_new(const graph_index *index, first_choice start) {
    solution self = {
        .index = index,
        .start = start,
        .classes = SCRATCH_ARRAY(index->mem, class_state, index->class_count),
        .banned = EXTRACT_NONE,
        .pending = SCRATCH_ARRAY(index->mem, uint32_t, index->class_count + 1),
    };
    for (uint32_t i = 0; i < index->class_count; i++)
        self.classes[i] =
            (class_state){.marginal = INFINITY, .option = start.options[i], .rank = EXTRACT_NONE, .changed = true};
    vec_each (root, &index->roots)
        self.classes[*root].references = 1;
    for (uint32_t rank = start.count; rank--;) {
        class_state *state = &self.classes[start.order[rank]];
        state->rank = rank;
        if (state->references)
            each_child (child, index, state->option)
                self.classes[*child].references++;
    }
    set_levels(&self);
    return self;
}

double solution_cost(const solution *self) {
    double cost = 0;
    for (uint32_t i = 0; i < self->index->class_count; i++)
        if (self->classes[i].references)
            cost += self->index->options[self->classes[i].option].cost;
    return cost;
}

static uint8_t nearness_to_changes(const solution *self, uint32_t eclass) {
    if (self->classes[eclass].changed)
        return REACH;
    uint8_t nearest = 1;
    const graph_index *index = self->index;
    each_option (each, index, eclass)
        each_child (child, index, each)
            nearest = self->classes[*child].nearness > nearest ? self->classes[*child].nearness : nearest;
    return nearest - 1;
}

void solution_estimate(solution *self) {
    const graph_index *index = self->index;
    for (uint32_t rank = 0; rank < self->start.count; rank++) {
        uint32_t eclass = self->start.order[rank];
        class_state *state = &self->classes[eclass];
        state->nearness = nearness_to_changes(self, eclass);
        state->changed = false;
        state->worth = INFINITY;
        if (state->references) {
            state->marginal = index->options[state->option].cost;
            continue;
        }
        state->marginal = ESTIMATE_CEILING;
        each_option (each, index, eclass) {
            double estimate = index->options[each].cost;
            each_child (child, index, each) {
                const class_state *below = &self->classes[*child];
                if (!below->references)
                    estimate += below->rank < rank ? below->marginal : INFINITY;
            }
            state->marginal = estimate < state->marginal ? estimate : state->marginal;
        }
    }
    self->work += index->option_count;
}

static inline class_state *save(solution *self, uint32_t eclass) {
    class_state *state = &self->classes[eclass];
    vec_push(self->index->mem, &self->journal, (saved_state){eclass, state->option, state->references, state->level});
    return state;
}

void solution_roll_back(solution *self, checkpoint point) {
    while (self->journal.count > point.saved) {
        saved_state saved = vec_pop(&self->journal);
        self->classes[saved.eclass].option = saved.option;
        self->classes[saved.eclass].references = saved.references;
        self->classes[saved.eclass].level = saved.level;
    }
    self->revived.count = point.revived;
    self->added = point.added;
    self->removed = point.removed;
}

/* One user more or less changes nothing for a class that has others. */
void solution_commit(solution *self) {
    vec_each (saved, &self->journal) {
        class_state *state = &self->classes[saved->eclass];
        state->changed |= state->option != saved->option || !saved->references || state->references == 1;
    }
    self->journal.count = self->revived.count = 0;
    self->added = self->removed = 0;
    self->committed = solution_checkpoint(self);
}

/* Lists the option `id`, and those of the classes that only it uses. Gives their number. */
static uint32_t find_private_options(const solution *self, uint32_t id, uint32_t found[MOST_LEAVING]) {
    uint32_t count = 0;
    found[count++] = id;
    for (uint32_t i = 0; i < count; i++)
        each_child (child, self->index, found[i])
            if (self->classes[*child].references == 1 && count < MOST_LEAVING)
                found[count++] = self->classes[*child].option;
    return count;
}

double solution_private_cost(const solution *self, uint32_t eclass) {
    uint32_t found[MOST_LEAVING];
    double cost = 0;
    for (uint32_t count = find_private_options(self, self->classes[eclass].option, found); count--;)
        cost += self->index->options[found[count]].cost;
    return cost;
}

typedef struct {
    uint32_t switched; /* the class */
    bool climbed;      /* whether a revived class has taken a revived child of higher rank in its component */
} revival;

/* What only the replaced option uses is still live, but not free: using it would keep it from being released. */
static void price_leaving_classes(solution *self) {
    const graph_index *index = self->index;
    uint32_t leaving[MOST_LEAVING];
    uint32_t count = find_private_options(self, self->replaced, leaving);
    while (--count) {
        class_state *state = &self->classes[index->options[leaving[count]].eclass];
        state->leaving_in = self->switch_count;
        state->marginal = index->options[leaving[count]].cost;
        each_child (child, index, leaving[count])
            if (self->classes[*child].leaving_in == self->switch_count)
                state->marginal += self->classes[*child].marginal;
    }
}

/* What `child` would add as a child of the revived class `parent`. Revived classes cannot form a cycle: within a
 * component they descend in rank, and once one has had to climb, they no longer use each other. */
static inline double child_price(const solution *self, revival context, uint32_t parent, uint32_t child) {
    const class_state *state = &self->classes[child];
    if (child == context.switched || child == self->banned)
        return INFINITY;
    if (state->leaving_in == self->switch_count && state->references == 1)
        return state->marginal;
    if (self->index->component[child] != self->index->component[parent])
        return state->references ? 0 : state->marginal;
    bool climbs = state->rank >= self->classes[parent].rank; /* equal if neither has a term */
    if (!state->references)
        return climbs ? state->marginal + 2 * ESTIMATE_CEILING : state->marginal;
    return state->revived_in == self->switch_count && (climbs || context.climbed) ? INFINITY : 0;
}

static uint32_t cheapest_option(solution *self, revival *context, uint32_t eclass) {
    uint32_t best = EXTRACT_NONE;
    double least = INFINITY;
    each_option (each, self->index, eclass) {
        double estimate = self->index->options[each].cost;
        each_child (child, self->index, each)
            estimate += child_price(self, *context, eclass, *child);
        if (estimate < least) {
            least = estimate;
            best = each;
        }
        self->work++;
    }
    context->climbed |= least >= 2 * ESTIMATE_CEILING;
    return best;
}

static inline void acquire(solution *self, uint32_t id) {
    const option *chosen = &self->index->options[id];
    self->classes[chosen->eclass].option = id;
    self->added += chosen->cost;
    self->work += 1 + chosen->end_child - chosen->first_child;
    each_child (child, self->index, id) {
        class_state *state = save(self, *child);
        if (state->references++)
            continue;
        state->revived_in = self->switch_count;
        state->level = UINT32_MAX;
        vec_push(self->index->mem, &self->revived, *child);
    }
}

static bool release(solution *self, uint32_t id) {
    uint32_t count = 0;
    self->pending[count++] = id;
    for (uint32_t steps = 0; count; steps++) {
        if (steps > MOST_RELEASED_WITHOUT_GAIN && self->removed <= self->added)
            return false;
        uint32_t released = self->pending[--count];
        self->removed += self->index->options[released].cost;
        each_child (child, self->index, released) {
            class_state *state = save(self, *child);
            if (--state->references == 0)
                self->pending[count++] = state->option;
            self->work++;
        }
    }
    return true;
}

bool solution_switch(solution *self, uint32_t id) {
    revival context = {.switched = self->index->options[id].eclass};
    uint32_t old = save(self, context.switched)->option;
    uint32_t first = self->revived.count;
    self->switch_count++;
    self->replaced = old;
    /* Acquiring comes first, so that what both options use is never walked. */
    acquire(self, id);
    if (first < self->revived.count)
        price_leaving_classes(self);
    for (uint32_t next = first; next < self->revived.count; next++) {
        if (next - first == MOST_REVIVED)
            return false;
        uint32_t best = cheapest_option(self, &context, self->revived.items[next]);
        if (best == EXTRACT_NONE)
            return false;
        acquire(self, best);
    }
    return release(self, old);
}

bool solution_has_cycle(solution *self, uint32_t id) {
    const graph_index *index = self->index;
    uint32_t switched = index->options[id].eclass;
    each_child (child, index, self->replaced)
        self->classes[*child].seen_in = self->switch_count; /* these did not lead back before */
    uint32_t level = self->classes[switched].level;
    uint32_t count = 0;
    self->pending[count++] = id;
    for (uint32_t steps = 0; count; steps++) {
        uint32_t parent = self->pending[--count];
        each_child (child, index, parent) {
            class_state *state = &self->classes[*child];
            self->work++;
            if (index->component[*child] != index->component[switched] || state->seen_in == self->switch_count)
                continue;
            if (state->level < level)
                continue; /* all that it leads to is lower still */
            if (*child == switched || steps > MOST_CYCLE_STEPS)
                return true;
            state->seen_in = self->switch_count;
            save(self, *child)->level = level;
            self->pending[count++] = state->option;
        }
    }
    return false;
}
