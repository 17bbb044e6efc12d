/* Chooses a loop's variables by local search: each step drops one, adds one, or does both. */
#include "ir/passes/induction/loop.h"

#include <math.h>

/* After these it takes no further step. */
enum { MOST_TRIALS = 2000 };

typedef uint64_t variable_set;

/* What the search needs of an offer. */
typedef struct {
    float price;
    float rank;         /* with its shares of what it holds and what it saves */
    uint32_t invariant; /* its number in search.invariants, or IR_NONE */
    bool writes_back, delays_loads, loads;
} bid;

typedef struct {
    linear value;
    float price;
    uint32_t paid_in; /* the last trial that counted it */
} held_invariant;

typedef struct {
    float whole, saved_by_writeback;
} upkeep;

typedef struct {
    arena *mem;
    const loop_state *loop;
    bid *bids; /* by group, then by variable */
    upkeep *prices;
    VEC(held_invariant) invariants;
    uint32_t trials;
} search;

typedef struct {
    variable_set used;
    float price;
} trial;

static variable_set bit(uint32_t variable) {
    return (variable_set)1 << variable;
}

static uint32_t lowest(variable_set set) {
    return (uint32_t)__builtin_ctzll(set);
}

static uint32_t number_invariant(search *self, const linear *value) {
    if (linear_is_zero(value))
        return IR_NONE;
    for (uint32_t index = 0; index < self->invariants.count; index++)
        if (linear_equal(&self->invariants.items[index].value, value))
            return index;
    vec_push(self->mem, &self->invariants, (held_invariant){*value, setup_price(self->loop, value), 0});
    return self->invariants.count - 1;
}

static bid make_bid(search *self, const reader_group *group, uint32_t variable) {
    offer made = best_offer(self->loop, group, &self->loop->variables.items[variable]);
    bid result = {made.price,       made.price,        number_invariant(self, &made.held),
                  made.writes_back, made.delays_loads, made.loads};
    if (result.invariant != IR_NONE)
        result.rank += self->invariants.items[result.invariant].price;
    if (made.writes_back)
        result.rank -= self->prices[variable].saved_by_writeback;
    return result;
}

static void collect_bids(search *self) {
    const loop_state *loop = self->loop;
    uint32_t count = loop->variables.count;
    self->prices = ARENA_ARRAY(self->mem, upkeep, count);
    self->bids = arena_alloc_raw(self->mem, (size_t)loop->groups.count * count * sizeof(bid));
    for (uint32_t index = 0; index < count; index++) {
        const induction_variable *variable = &loop->variables.items[index];
        self->prices[index] = (upkeep){variable_price(loop, variable), writeback_saving(loop, variable)};
        for (uint32_t group = 0; group < loop->groups.count; group++)
            self->bids[group * count + index] = make_bid(self, &loop->groups.items[group], index);
    }
}

static uint32_t best_variable(const search *self, uint32_t group, variable_set allowed) {
    const bid *bids = &self->bids[group * self->loop->variables.count];
    uint32_t best = lowest(allowed);
    for (allowed &= allowed - 1; allowed; allowed &= allowed - 1)
        best = bids[lowest(allowed)].rank < bids[best].rank ? lowest(allowed) : best;
    return best;
}

static trial try_set(search *self, variable_set allowed) {
    const loop_state *loop = self->loop;
    trial made = {0, allowed ? 0 : INFINITY};
    variable_set written_back = 0;
    variable_set written_late = 0;
    variable_set loaded_from = 0;
    float registers = 0;
    self->trials++;
    for (uint32_t group = 0; allowed && group < loop->groups.count; group++) {
        uint32_t variable = best_variable(self, group, allowed);
        const bid *chosen = &self->bids[group * loop->variables.count + variable];
        made.used |= bit(variable);
        made.price += chosen->price;
        *(chosen->delays_loads ? &written_late : &written_back) |= chosen->writes_back ? bit(variable) : 0;
        loaded_from |= chosen->loads ? bit(variable) : 0;
        held_invariant *held = chosen->invariant == IR_NONE ? NULL : &self->invariants.items[chosen->invariant];
        if (held && held->paid_in != self->trials) {
            held->paid_in = self->trials;
            made.price += held->price;
            registers++;
        }
    }
    written_back |= written_late & ~loaded_from;
    for (variable_set left = made.used; left; left &= left - 1, registers++) {
        const upkeep *price = &self->prices[lowest(left)];
        made.price += price->whole - (written_back & bit(lowest(left)) ? price->saved_by_writeback : 0);
    }
    made.price += register_price(loop, registers);
    return made;
}

static void keep_better(trial *best, trial other) {
    /* Rounding must not count as a gain. */
    if (other.price < best->price * 0.999F)
        *best = other;
}

static void try_with_one_less(search *self, trial *best, variable_set allowed, variable_set kept) {
    for (variable_set left = allowed & ~kept; left; left &= left - 1)
        keep_better(best, try_set(self, allowed & ~bit(lowest(left))));
}

static trial descend(search *self, variable_set first) {
    trial best = try_set(self, first);
    for (variable_set from = 0; from != best.used && self->trials < MOST_TRIALS;) {
        from = best.used;
        try_with_one_less(self, &best, from, 0);
        for (uint32_t added = 0; added < self->loop->variables.count; added++) {
            if (from & bit(added))
                continue;
            keep_better(&best, try_set(self, from | bit(added)));
            try_with_one_less(self, &best, from | bit(added), bit(added));
        }
    }
    return best;
}

const group_choice *choose_variables(arena *mem, const loop_state *loop) {
    search self = {.mem = mem, .loop = loop};
    collect_bids(&self);
    variable_set originals = 0;
    variable_set all = 0;
    for (uint32_t index = 0; index < loop->variables.count; index++) {
        originals |= loop->variables.items[index].is_original ? bit(index) : 0;
        all |= bit(index);
    }
    trial best = descend(&self, originals);
    keep_better(&best, descend(&self, all));
    if (!isfinite(best.price))
        return NULL;
    group_choice *choices = ARENA_ARRAY(mem, group_choice, loop->groups.count);
    for (uint32_t group = 0; group < loop->groups.count; group++) {
        uint32_t variable = best_variable(&self, group, best.used);
        choices[group] = (group_choice){
            variable, best_offer(loop, &loop->groups.items[group], &loop->variables.items[variable]).how};
    }
    return choices;
}
