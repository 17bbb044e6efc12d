/* Terms are built bottom up from the window's own values, so a small term can still change a large expression. Each
 * operation is then met top down: all operands of a last operator but one come from the bank, and the one that is
 * missing is worked out, and looked up or solved for as a constant. Each operator has its own share of the budget. */
#include "bench/discover/enumerate.h"

#include "bench/discover/invert.h"

enum {
    BOTTOM_UP_STEPS = 3000000,
    TOP_DOWN_STEPS = 500000, /* for each operation */
    STORING_STEPS = 8,
    MOST_BOTTOM_UP_EQUALS = 256,
    MOST_EQUALS_PER_HOLE = 48,
    MOST_FILLERS = 3, /* of one operator, for one choice of the other operands */
    MOST_CONDITION_FILLERS = 8,
    MOST_CODE_FILLERS = 256, /* more, as less can be said of what they need */
};

typedef struct {
    const component *maker;
    uint32_t hole;
    inverse_method method;
} inverse;

struct enumeration {
    arena *mem;
    const search_space *space;
    term_bank *bank;
    component_vec components;
    VEC(inverse) inverses;
    bank_term *atoms;   /* for each node of the code; without a type if it has no column */
    bank_terms *equals; /* for each node of the window: those that were built bottom up */
};

static void make_atom(enumeration *self, uint32_t index) {
    const search_space *space = self->space;
    const expression_node *node = &space->code.items[index];
    bank_term *atom = &self->atoms[index];
    *atom = (bank_term){.node = index, .is_constant = node->op == IR_CONST};
    atom->weight = index < space->samples.nodes || is_code(node->type) ? OWN_WEIGHT : DERIVED_WEIGHT;
    atom->reads = node->arity && index < space->window_nodes ? (uint64_t)1 << index : 0;
    for (uint32_t arg = 0; arg < node->arity; arg++)
        atom->reads |= self->atoms[node->args[arg]].reads;
    expression plain;
    if (ir_bits(node->type) > 64 ||
        !expression_expand(self->mem, space->job->selector->rules, &space->code, index, space->samples.nodes, &plain))
        return;
    atom->type = node->type;
    for (uint32_t test = 0; test < FIRST_SAMPLES; test++)
        atom->results.at[test] = (uint64_t)expression_evaluate(&plain, space->samples.rows[test].values);
}

static void add_atoms(enumeration *self) {
    uint32_t count = self->space->code.count;
    self->atoms = ARENA_ARRAY(self->mem, bank_term, count);
    for (uint32_t index = 0; index < count; index++) {
        make_atom(self, index);
        if (self->atoms[index].type)
            bank_add(self->bank, &self->atoms[index]);
    }
}

/* Whether a subterm already has these results. */
static bool has_subterm(const bank_term *made, const column *results, ir_type type) {
    for (uint32_t arg = 0; made->maker && arg < made->maker->arity; arg++) {
        const bank_term *operand = made->args[arg];
        if ((operand->type == type && column_equal(&operand->results, results)) || has_subterm(operand, results, type))
            return true;
    }
    return false;
}

static bool is_detour(const bank_term *made) {
    return has_subterm(made, &made->results, made->type);
}

static void note_equal(enumeration *self, const bank_term *made) {
    for (uint32_t goal = 0; goal < self->space->window_nodes; goal++) {
        const bank_term *wanted = &self->atoms[goal];
        if (wanted->results.at[0] == made->results.at[0] && wanted->type == made->type && wanted->reads &&
            !(made->reads >> goal & 1) && self->equals[goal].count < MOST_BOTTOM_UP_EQUALS &&
            column_equal(&wanted->results, &made->results))
            vec_push(self->mem, &self->equals[goal], arena_copy(self->mem, made, sizeof *made));
    }
}

typedef struct {
    enumeration *search;
    operand_walk walk;
} growth;

static void grow(void *context, const bank_term *const *args, uint64_t *steps) {
    growth *self = context;
    const component *maker = self->walk.maker;
    bool is_constant = true;
    for (uint32_t arg = 0; arg < maker->arity; arg++)
        is_constant &= args[arg]->is_constant;
    if (is_constant)
        return;
    bank_term made = bank_term_apply(maker, args);
    *steps += maker->steps + 1;
    if (column_is_constant(&made.results) || is_detour(&made))
        return;
    *steps += STORING_STEPS;
    note_equal(self->search, &made);
    bank_add(self->search->bank, &made);
}

/* More operands give more choices. */
static uint64_t share_of(uint32_t operands) {
    static const uint64_t shares[IR_MAX_ARITY + 1] = {1, 2, 8, 16, 64};
    return shares[operands];
}

static void build_bottom_up(enumeration *self) {
    uint64_t shares = 0;
    vec_each (maker, &self->components)
        shares += share_of(maker->arity);
    growth *growths = ARENA_ARRAY(self->mem, growth, self->components.count);
    for (uint32_t index = 0; index < self->components.count; index++) {
        const component *maker = &self->components.items[index];
        growths[index] = (growth){self,
                                  {maker, IR_NONE, .step_limit = BOTTOM_UP_STEPS * share_of(maker->arity) / shares,
                                   .visit = grow, .context = &growths[index]}};
    }
    for (uint32_t weight = 1; weight + OPERATOR_WEIGHT <= MOST_WEIGHT; weight++)
        for (uint32_t index = 0; index < self->components.count; index++)
            bank_walk(self->bank, &growths[index].walk, weight);
}

static void find_inverses(enumeration *self) {
    vec_each (maker, &self->components) {
        for (uint32_t hole = maker->commutes; hole < maker->arity; hole++) {
            inverse_method method = inverse_of(maker, hole);
            if (method != INVERSE_NONE)
                vec_push(self->mem, &self->inverses, (inverse){maker, hole, method});
        }
    }
}

enumeration *enumeration_new(arena *mem, const search_space *space) {
    expression sampled = {space->code.items, .count = space->samples.nodes};
    enumeration *self = ARENA_NEW(mem, enumeration);
    *self = (enumeration){mem, space, bank_new(mem, component_types(mem, space->job->selector->rules, &sampled)),
                          components_for(mem, space->job, &sampled),
                          .equals = ARENA_ARRAY(mem, bank_terms, space->window_nodes)};
    add_atoms(self);
    build_bottom_up(self);
    find_inverses(self);
    return self;
}

typedef struct {
    arena *mem;
    const term_bank *bank;
    const bank_term *goal;
    uint64_t forbidden;
    bank_terms found;

    const inverse *way;
    uint32_t limit; /* on `found` */
} descent;

/* NULL unless some constant meets the specification. */
static const bank_term *solve_constant(arena *mem, const specification *needed) {
    uint64_t ones = 0;
    uint64_t zeros = 0;
    for (uint32_t test = 0; test < FIRST_SAMPLES; test++) {
        ones |= needed->wanted.at[test] & needed->care.at[test];
        zeros |= ~needed->wanted.at[test] & needed->care.at[test];
    }
    if (ones & zeros)
        return NULL;
    bank_term *constant = ARENA_NEW(mem, bank_term);
    *constant = (bank_term){.node = IR_NONE, .type = needed->type, .weight = DERIVED_WEIGHT, .is_constant = true};
    column_fill(&constant->results, ones);
    return constant;
}

/* `fillers` has room for one more than `most`. */
static uint32_t find_fillers(const descent *self, specification *needed, const bank_term **fillers, uint32_t most,
                             uint64_t *steps) {
    needed->forbidden = self->forbidden;
    uint32_t count = (fillers[0] = solve_constant(self->mem, needed)) != NULL;
    return count + bank_find(self->bank, needed, fillers + count, most, steps);
}

static bool fill_hole(descent *self, const bank_term *const *others, const bank_term *filler, uint64_t *steps) {
    const component *maker = self->way->maker;
    const bank_term *args[IR_MAX_ARITY];
    memcpy((void *)args, (const void *)others, sizeof args);
    args[self->way->hole] = filler;
    bank_term made = bank_term_apply(maker, args);
    *steps += maker->steps + 1;
    bool fits = column_equal(&made.results, &self->goal->results) && !is_detour(&made);
    if (fits)
        vec_push(self->mem, &self->found, arena_copy(self->mem, &made, sizeof made));
    return fits;
}

static bool differ_only_in_constants(const bank_term *a, const bank_term *b) {
    for (uint32_t arg = 0; arg < a->maker->arity; arg++)
        if (a->args[arg] != b->args[arg] && !(a->args[arg]->is_constant && b->args[arg]->is_constant))
            return false;
    return true;
}

static bool adds_variety(const bank_term *const *used, uint32_t count, const bank_term *filler) {
    uint32_t alike = 0;
    for (uint32_t index = 0; index < count; index++)
        if (filler->maker && used[index]->maker == filler->maker)
            alike += differ_only_in_constants(used[index], filler) ? MOST_FILLERS : 1;
    return alike < MOST_FILLERS;
}

static void descend(void *context, const bank_term *const *args, uint64_t *steps) {
    descent *self = context;
    const inverse *way = self->way;
    const column *operands[IR_MAX_ARITY] = {0};
    for (uint32_t arg = 0; arg < way->maker->arity; arg++)
        operands[arg] = args[arg] ? &args[arg]->results : NULL;
    specification needed;
    if (!invert(way->maker, way->hole, way->method, operands, &self->goal->results, &needed, steps))
        return;
    const bank_term *fillers[MOST_CODE_FILLERS + 1];
    uint32_t most = is_code(needed.type)        ? MOST_CODE_FILLERS
                    : ir_bits(needed.type) == 1 ? MOST_CONDITION_FILLERS
                                                : MOST_FILLERS;
    uint32_t count = find_fillers(self, &needed, fillers, most, steps);
    for (uint32_t index = 0, used = 0; index < count; index++)
        if (adds_variety(fillers, used, fillers[index]) && fill_hole(self, args, fillers[index], steps))
            fillers[used++] = fillers[index];
    if (self->found.count >= self->limit)
        *steps += TOP_DOWN_STEPS;
}

/* Solving for a selector or for the flags takes many probes, and few operators need it. */
static uint64_t steps_for(const inverse *way, uint64_t shares) {
    if (way->method == INVERSE_BY_BYTES || is_code(way->maker->operand_types[way->hole]))
        return TOP_DOWN_STEPS / 3;
    return TOP_DOWN_STEPS * share_of(way->maker->arity) / shares;
}

static void search_top_down(descent *self, const enumeration *search) {
    uint64_t shares = 0;
    vec_each (way, &search->inverses)
        shares += way->maker->type == self->goal->type ? share_of(way->maker->arity) : 0;
    vec_each (way, &search->inverses) {
        if (way->maker->type != self->goal->type)
            continue;
        self->way = way;
        self->limit = self->found.count + MOST_EQUALS_PER_HOLE;
        operand_walk walk = {way->maker,       way->hole,      self->forbidden, .step_limit = steps_for(way, shares),
                             .visit = descend, .context = self};
        for (uint32_t weight = way->maker->arity - 1U; weight <= MOST_WEIGHT; weight++)
            bank_walk(self->bank, &walk, weight);
    }
}

bank_terms enumerate_equals(arena *mem, const enumeration *self, uint32_t goal) {
    descent search = {mem, self->bank, &self->atoms[goal], .forbidden = (uint64_t)1 << goal};
    if (!search.goal->type)
        return search.found;
    specification whole = {search.goal->type, .wanted = search.goal->results};
    column_fill(&whole.care, lane_mask(whole.type));
    const bank_term *same[MOST_CODE_FILLERS + 1];
    uint32_t count = find_fillers(&search, &whole, same, MOST_CODE_FILLERS, &(uint64_t){0});
    for (uint32_t index = 0; index < count; index++)
        if (!same[index]->maker)
            vec_push(mem, &search.found, same[index]);
    vec_each (equal, &self->equals[goal])
        vec_push(mem, &search.found, *equal);
    search_top_down(&search, self);
    return search.found;
}
