#include "bench/discover/alternatives.h"

#include "bench/discover/enumerate.h"
#include "bench/discover/ranges.h"

#include <math.h>
#include <stdlib.h>

enum { SCREENING_SAMPLES = 384, MOST_PRICED = 64, MOST_KEPT = 8, MOST_GROWTH = 3 };

static const double SCORE_PER_OPERATION = 0.1;

typedef struct {
    alternative priced;
    uint32_t size;     /* of the window with it */
    uint32_t own_size; /* of its term */
    bool is_known;     /* the rules find it, unless a refinement gets in their way */
    uint32_t rank, order;
} candidate;

typedef struct {
    arena *scratch; /* for one operation */
    const window *subject;
    code_price current;
    search_space space;
    const enumeration *terms;
    VEC(candidate) candidates;
} finder;

/* A guess at what a node costs, to choose the terms that are worth pricing. */
static uint32_t node_size(const expression *code, const expression_node *node) {
    ir_op op = node->op;
    if (!node->arity || op == IR_LO || op == IR_HI || op == IR_PAIR || op == IR_TRUNC)
        return 0;
    if (op >= IR_SHL && op <= IR_ROTR)
        return code->items[node->args[1]].op == IR_CONST ? 1 : 2;
    if (op >= IR_GENERIC_OPS)
        return ir_bits(node->type) <= CODE_BITS ? 1 : 2;
    return ir_typing_of(op) != TYPING_INT || op == IR_ADD || op == IR_SUB || (op >= IR_AND && op <= IR_XOR) ? 1 : 2;
}

static uint32_t window_size(arena *mem, const window *subject) {
    const bool *live = window_live_nodes(mem, subject);
    uint32_t size = 0;
    for (uint32_t index = 0; index < subject->code.count; index++)
        size += live[index] ? node_size(&subject->code, &subject->code.items[index]) : 0;
    return size;
}

/* The term alone, after the nodes that the samples cover. */
static equation trimmed(arena *mem, const finder *self, const equation *change) {
    equation made = {expression_clone(mem, &(expression){change->code.items, .count = self->space.samples.nodes}),
                     .from = change->from};
    made.to = expression_copy(mem, &made.code, &change->code, change->to, expression_map(mem, &change->code));
    return made;
}

/* Trimming puts the nodes of equal terms in the same places. */
static bool same_term(const finder *self, const equation *a, const equation *b) {
    bool same = a->to == b->to && a->code.count == b->code.count;
    for (uint32_t index = self->space.samples.nodes; same && index < a->code.count; index++)
        same = expression_same_node(&a->code.items[index], &b->code.items[index]);
    return same;
}

static bool passes(const finder *self, const equation *change, uint32_t samples) {
    return samples_agree(self->scratch, self->space.job->selector->rules, &self->space.samples, change, samples);
}

static bool reads(arena *mem, const expression *code, uint32_t root, uint32_t node) {
    bool *reached = ARENA_ARRAY(mem, bool, code->count);
    expression_mark(code, root, reached);
    return reached[node];
}

static void consider(finder *self, const equation *found) {
    arena *mem = self->scratch;
    if (reads(mem, &found->code, found->to, found->from))
        return;
    equation change = trimmed(mem, self, found);
    vec_each (earlier, &self->candidates)
        if (same_term(self, &earlier->priced.change, &change))
            return;
    window rewritten = window_rewritten(mem, self->subject, &change);
    candidate made = {.priced.change = change,
                      .size = window_size(mem, &rewritten),
                      .own_size = expression_operations(mem, &change.code, change.to),
                      .order = self->candidates.count};
    if (made.size > fmax(window_size(mem, self->subject), self->current.instructions) + (double)MOST_GROWTH)
        return;
    made.is_known = closure_has(&self->space.known, &change);
    vec_push(mem, &self->candidates, made);
}

static void collect(finder *self, uint32_t goal) {
    arena *mem = self->scratch;
    const search_space *space = &self->space;
    equation change = {expression_clone(mem, &space->code), .from = goal};
    for (uint32_t value = 0; ir_bits(space->code.items[goal].type) == 1 && value < space->samples.nodes; value++) {
        const expression_node *node = &space->code.items[value];
        if (node->op != IR_CONST && ir_is_int(node->type) && ir_bits(node->type) > 1 &&
            solve_range(mem, &space->samples, value, &change))
            consider(self, &change);
    }
    bank_terms equals = enumerate_equals(mem, self->terms, goal);
    vec_each (equal, &equals) {
        change.code.count = space->code.count;
        change.to = bank_term_build(mem, *equal, &change.code);
        consider(self, &change);
    }
}

static int by_rank(const void *left, const void *right) {
    const candidate *a = left;
    const candidate *b = right;
    return a->rank != b->rank ? (int)a->rank - (int)b->rank : (int)a->order - (int)b->order;
}

static int by_score(const void *left, const void *right) {
    const candidate *a = left;
    const candidate *b = right;
    if (a->priced.score != b->priced.score)
        return a->priced.score < b->priced.score ? -1 : 1;
    return a->own_size != b->own_size ? (int)a->own_size - (int)b->own_size : (int)a->order - (int)b->order;
}

/* A test of the flags goes by what sets them. */
static ir_op root_operator(const candidate *each) {
    const expression_node *nodes = each->priced.change.code.items;
    const expression_node *root = &nodes[each->priced.change.to];
    for (uint32_t arg = 0; arg < root->arity; arg++)
        if (is_code(nodes[root->args[arg]].type) && nodes[root->args[arg]].arity)
            return nodes[root->args[arg]].op;
    return root->op;
}

/* Small windows go first, but the many variants under one operator must not crowd out the others. */
static void rank_candidates(finder *self) {
    vec_each (each, &self->candidates)
        each->rank = each->size + each->is_known;
    qsort(self->candidates.items, self->candidates.count, sizeof(candidate), by_rank);
    uint32_t *variants = ARENA_ARRAY(self->scratch, uint32_t, IR_MAX_OPS);
    uint32_t kept = 0;
    vec_each (each, &self->candidates) {
        if (variants[root_operator(each)] >= MOST_PRICED / 4 || !passes(self, &each->priced.change, SCREENING_SAMPLES))
            continue;
        each->rank += variants[root_operator(each)]++;
        self->candidates.items[kept++] = *each;
    }
    qsort(self->candidates.items, kept, sizeof(candidate), by_rank);
    self->candidates.count = kept < MOST_PRICED ? kept : MOST_PRICED;
}

static alternative_vec alternatives_for(arena *mem, finder *self, uint32_t goal) {
    alternative_vec kept = {0};
    arena_reset(self->scratch);
    memset(&self->candidates, 0, sizeof self->candidates);
    collect(self, goal);
    if (!self->candidates.count)
        return kept;
    rank_candidates(self);
    vec_each (each, &self->candidates) {
        window rewritten = window_rewritten(self->scratch, self->subject, &each->priced.change);
        each->priced.cost = window_price(self->space.job, &rewritten);
        each->priced.score = each->priced.cost.price + SCORE_PER_OPERATION * each->size;
    }
    qsort(self->candidates.items, self->candidates.count, sizeof(candidate), by_score);
    vec_each (each, &self->candidates) {
        code_price cost = each->priced.cost;
        bool may_pay =
            is_cheaper(cost, self->current) || (cost.instructions <= self->current.instructions && !each->is_known);
        if (kept.count < MOST_KEPT && may_pay && passes(self, &each->priced.change, ALL_SAMPLES))
            vec_push(mem, &kept, (alternative){trimmed(mem, self, &each->priced.change), cost, each->priced.score});
    }
    return kept;
}

alternative_vec *find_alternatives(arena *mem, const select_job *job, const window *subject, code_price current) {
    arena *shared = arena_new_large();
    finder self = {arena_new(), subject, current, .space = search_space_new(shared, job, subject)};
    self.terms = enumeration_new(shared, &self.space);
    alternative_vec *found = ARENA_ARRAY(mem, alternative_vec, subject->code.count);
    for (uint32_t goal = 0; goal < subject->code.count; goal++)
        if (subject->code.items[goal].arity)
            found[goal] = alternatives_for(mem, &self, goal);
    arena_free(self.scratch);
    arena_free(shared);
    return found;
}
