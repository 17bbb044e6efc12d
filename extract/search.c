/* The moves of the local search. Each is made on trial, and kept only if the exact cost falls. */
#include "extract/solution.h"

#include <math.h>

enum { MOST_ROUNDS = 16, MOST_FOLLOWERS = 64, MOST_VIEWS = 8, MOST_ESCAPES = 1, HUGE_GRAPH = 16384 };

/* A move that saves this share of what it adds is worth a second look. */
static const double NEAR_MISS = 0.8;
/* A large graph always has a little to gain somewhere. A round that saves less than this share is its last. */
static const double LEAST_PROGRESS = 0.001;

static bool is_alternative(const solution *self, uint32_t id) {
    const class_state *state = &self->classes[self->index->options[id].eclass];
    return state->references && state->option != id;
}

static bool uses(const graph_index *index, uint32_t id, uint32_t eclass) {
    each_child (child, index, id)
        if (*child == eclass)
            return true;
    return false;
}

static void switch_if_cheaper(solution *self, uint32_t id) {
    checkpoint before = solution_checkpoint(self);
    if (!solution_switch(self, id) || solution_gain(self, before) <= 0 || solution_has_cycle(self, id))
        solution_roll_back(self, before);
}

/* The options that can use a class that has been brought in, directly or through classes that are not live. */
typedef struct {
    uint32_t options[MOST_FOLLOWERS];
    uint32_t count;
} follower_list;

static void find_followers(solution *self, uint32_t eclass, uint32_t leader, follower_list *found) {
    const graph_index *index = self->index;
    uint32_t views[MOST_VIEWS];
    uint32_t view_count = 0;
    views[view_count++] = eclass;
    uint32_t steps = 0;
    for (uint32_t i = 0; i < view_count; i++)
        each_user (user, index, views[i]) {
            const option *parent = &index->options[*user];
            if (found->count == MOST_FOLLOWERS || ++steps > 4 * MOST_FOLLOWERS)
                return;
            self->work++;
            const class_state *state = &self->classes[parent->eclass];
            if (!state->references) {
                if (parent->cost < state->marginal && parent->end_child - parent->first_child == 1 &&
                    view_count < MOST_VIEWS)
                    views[view_count++] = parent->eclass;
            } else if (state->option != *user && parent->eclass != leader && state->revived_in != self->switch_count) {
                found->options[found->count++] = *user;
            }
        }
}

/* A class that the leader was made from may now be made from the leader instead. */
static void find_reversals(solution *self, uint32_t leader, follower_list *found) {
    each_child (child, self->index, self->replaced) {
        if (!self->classes[*child].references)
            continue;
        each_option (each, self->index, *child)
            if (found->count < MOST_FOLLOWERS && uses(self->index, each, leader))
                found->options[found->count++] = each;
    }
}

/* The revived classes were chosen while what the leader has now let go of still looked free. */
static void find_second_thoughts(solution *self, follower_list *found) {
    if (self->removed < NEAR_MISS * self->added || self->revived.count > MOST_VIEWS)
        return;
    vec_each (revived, &self->revived)
        each_option (each, self->index, *revived)
            if (found->count < MOST_FOLLOWERS && is_alternative(self, each))
                found->options[found->count++] = each;
}

/* Gives what the options from `first` up to `end` have saved. */
static double follow(solution *self, const follower_list *followers, uint32_t first, uint32_t end) {
    checkpoint before = solution_checkpoint(self);
    for (uint32_t i = first; i < end; i++)
        if (is_alternative(self, followers->options[i]))
            switch_if_cheaper(self, followers->options[i]);
    return solution_gain(self, before);
}

/* A class that the leader has brought in, and the end of its run of followers. */
typedef struct {
    uint32_t eclass, end;
    double price;
} offer;

/* Many leaders bring in the same class. Only one that loses less than its followers were seen to save offers it again.
 */
static uint32_t make_offers(solution *self, uint32_t leader, double loss, follower_list *followers, offer *offers) {
    double hope = 0;
    vec_each (revived, &self->revived)
        if (self->classes[*revived].marginal > 0)
            hope += self->classes[*revived].worth;
    if (hope <= loss)
        return 0;
    uint32_t count = 0;
    vec_each (revived, &self->revived) {
        const class_state *state = &self->classes[*revived];
        if (state->marginal == 0 || state->worth == 0)
            continue;
        find_followers(self, *revived, leader, followers);
        offers[count++] = (offer){*revived, followers->count, state->marginal};
    }
    return count;
}

/* Lets other classes make use of what the switch to `id` brought in. */
static bool gains_with_followers(solution *self, uint32_t id, double loss) {
    uint32_t leader = self->index->options[id].eclass;
    follower_list followers;
    followers.count = 0;
    find_reversals(self, leader, &followers);
    find_second_thoughts(self, &followers);
    uint32_t first = followers.count;
    offer offers[MOST_REVIVED];
    uint32_t count = make_offers(self, leader, loss, &followers, offers);
    if (followers.count && solution_has_cycle(self, id))
        return false;
    follow(self, &followers, 0, first);
    for (const offer *each = offers; each < offers + count; first = each++->end) {
        double leaders_share = each->price > loss ? each->price - loss : 0;
        self->classes[each->eclass].worth = leaders_share + follow(self, &followers, first, each->end);
    }
    return solution_gain(self, self->committed) > 0;
}

static bool conclude(solution *self, bool keep) {
    bool gained = keep && solution_gain(self, self->committed) > 0;
    if (keep)
        solution_commit(self);
    else
        solution_roll_back(self, self->committed);
    return gained;
}

static bool try_option(solution *self, uint32_t id) {
    bool is_earlier = id < self->classes[self->index->options[id].eclass].option;
    if (!solution_switch(self, id))
        return conclude(self, false);
    double gain = solution_gain(self, self->committed);
    if (gain > 0 || (gain == 0 && is_earlier))
        return conclude(self, !solution_has_cycle(self, id));
    return conclude(self, gains_with_followers(self, id, -gain));
}

/* Moves a live class to its best option that does without `avoided` and the banned class, even at a loss. */
static bool switch_away(solution *self, uint32_t eclass, uint32_t avoided) {
    checkpoint before = solution_checkpoint(self);
    uint32_t best = EXTRACT_NONE;
    double most = -INFINITY;
    each_option (each, self->index, eclass) {
        self->work++;
        if (uses(self->index, each, self->banned) || uses(self->index, each, avoided))
            continue;
        if (solution_switch(self, each) && solution_gain(self, before) > most && !solution_has_cycle(self, each)) {
            if (each + 1 == each_end)
                return true;
            most = solution_gain(self, before);
            best = each;
        }
        solution_roll_back(self, before);
    }
    return best != EXTRACT_NONE && solution_switch(self, best) && !solution_has_cycle(self, best);
}

static bool is_chosen(const solution *self, uint32_t id) {
    const class_state *state = &self->classes[self->index->options[id].eclass];
    return state->references && state->option == id;
}

/* A user that cannot do without the class must be given up in turn. False once the moves have lost more than is at
 * stake. */
static bool move_users_away(solution *self, uint32_t eclass, uint32_t escapes, double at_stake) {
    each_user (user, self->index, eclass) {
        uint32_t parent = self->index->options[*user].eclass;
        if (!is_chosen(self, *user))
            continue;
        if (-solution_gain(self, self->committed) >= at_stake)
            return false;
        if (!switch_away(self, parent, eclass) &&
            !(escapes && move_users_away(self, parent, escapes - 1, at_stake + solution_private_cost(self, parent)) &&
              !self->classes[parent].references))
            return false;
    }
    return true;
}

/* Folds a shared class into all of its users: nothing is gained until the last one lets go. */
static bool try_without(solution *self, uint32_t eclass) {
    self->banned = eclass;
    bool possible = move_users_away(self, eclass, MOST_ESCAPES, solution_private_cost(self, eclass));
    self->banned = EXTRACT_NONE;
    return conclude(self, possible && solution_gain(self, self->committed) > 0);
}

static bool improve_class(solution *self, uint32_t eclass, bool is_needed, uint64_t limit) {
    bool gained = false;
    each_option (each, self->index, eclass)
        if (is_alternative(self, each) && self->work < limit)
            gained |= try_option(self, each);
    if (!is_needed && self->classes[eclass].references > 1)
        gained |= try_without(self, eclass);
    return gained;
}

void solution_improve(solution *self, const bool *needed, uint64_t work) {
    uint64_t limit = self->work + work;
    bool gained = true;
    for (uint32_t round = 0; gained && round < MOST_ROUNDS; round++) {
        solution_estimate(self);
        gained = false;
        double cost = self->index->option_count >= HUGE_GRAPH ? solution_cost(self) : 0;
        for (uint32_t rank = self->start.count; rank-- && self->work < limit;) {
            uint32_t eclass = self->start.order[rank];
            if (self->classes[eclass].references && self->classes[eclass].nearness)
                gained |= improve_class(self, eclass, needed[eclass], limit);
        }
        if (cost > 0 && solution_cost(self) > cost * (1 - LEAST_PROGRESS))
            break;
    }
}
