#include "rules/greedy.h"

#include "rules/rewriting.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_PASSES = 8, STEPS_PER_NODE = 4, CYCLE_DEPTH = 4 };
/* Most rewrites that only break even are there to offer an alternative, and taking them makes worse code. */
static const double LEAST_GAIN = 1e-9;

static bool is_plain(const term *pattern) {
    for (uint32_t index = 0; index < pattern->arity; index++)
        if (pattern->args[index]->kind == TERM_OPERATOR)
            return false;
    return pattern->kind == TERM_OPERATOR;
}

static bool is_constant_term(const term *result, const rule_binding *bindings) {
    if (result->kind != TERM_OPERATOR)
        return result->kind == TERM_CONSTANT || (bindings && bindings[result->variable].is_constant);
    for (uint32_t index = 0; index < result->arity; index++)
        if (!is_constant_term(result->args[index], bindings))
            return false;
    return true;
}

/* `bindings` may be NULL. */
static double result_price(const double *prices, const term *result, const rule_binding *bindings) {
    if (result->kind != TERM_OPERATOR || is_constant_term(result, bindings))
        return 0;
    double price = prices[result->op];
    for (uint32_t index = 0; index < result->arity; index++)
        price += result_price(prices, result->args[index], bindings);
    return price;
}

static void price_instruction(double *cheapest, const rule *tile, const double *prices) {
    double price = 0;
    vec_each (cost, &tile->costs)
        price += prices[cost->timing];
    vec_each (output, &tile->outputs)
        if (price > 0 && is_plain(output->meaning))
            cheapest[output->meaning->op] = fmin(cheapest[output->meaning->op], price);
}

const double *greedy_operator_prices(arena *mem, const rule_set *set, feature_set features, const double *prices) {
    uint32_t count = set->operators.count;
    double *direct = ARENA_ARRAY(mem, double, count);
    for (uint32_t op = 0; op < count; op++)
        direct[op] = INFINITY;
    vec_each (entry, &set->rules)
        if ((*entry)->kind == RULE_INST && rule_available(*entry, features))
            price_instruction(direct, *entry, prices);
    double *found = arena_copy(mem, direct, count * sizeof *direct);
    vec_each (each, &set->rules) {
        const rule *entry = *each;
        if ((entry->kind != RULE_LOWER && entry->kind != RULE_EXPAND) || !rule_available(entry, features))
            continue;
        const term *pattern = entry->patterns.items[0];
        if (is_plain(pattern) && isinf(direct[pattern->op]))
            found[pattern->op] = fmin(found[pattern->op], result_price(direct, entry->results.items[0], NULL));
    }
    for (uint32_t op = 0; op < count; op++)
        found[op] = isinf(found[op]) ? prices[0] : fmax(found[op], prices[0]);
    return found;
}

/* A match that pays. */
typedef struct {
    const ematch_shape *shape;
    uint32_t first_register;
    uint32_t result; /* the cheapest of the rule's */
    double gain;
} offer;

typedef struct {
    const greedy_job *job;
    rewriting run;
    eclass root;
    VEC(offer) offers;
    index_vec registers;
    uint64_t steps_left;
    bool at_any_price;
} combiner;

/* Of the operator and those below it that nothing else needs. `counted` has the variables that are already in it. */
static double freed_price(const combiner *self, const term *pattern, const term *result, uint64_t *counted) {
    uint64_t bit = (uint64_t)1 << pattern->variable;
    if (pattern->kind != TERM_OPERATOR || *counted & bit)
        return 0;
    *counted |= bit;
    double price = self->job->operator_prices[pattern->op];
    for (uint32_t index = 0; index < pattern->arity; index++) {
        const term *operand = pattern->args[index];
        if (self->run.env.bindings[operand->variable].single_use && !term_mentions(result, operand->variable))
            price += freed_price(self, operand, result, counted);
    }
    return price;
}

static void consider(void *context, const ematch_shape *shape, const eclass *registers) {
    combiner *self = context;
    const rule_query *query = shape->owner;
    const rule_binding *bindings = self->run.env.bindings;
    if (shape->required || !rewriting_accepts(&self->run, shape, registers) ||
        bindings[query->root].value != self->root)
        return;
    offer best = {shape, self->registers.count, .gain = -INFINITY};
    for (uint32_t index = 0; index < query->entry->results.count; index++) {
        const term *result = query->entry->results.items[index];
        uint64_t counted = 0;
        double gain = freed_price(self, query->entry->patterns.items[0], result, &counted) -
                      result_price(self->job->operator_prices, result, bindings);
        if (gain > best.gain) {
            best.gain = gain;
            best.result = index;
        }
    }
    if (best.gain < LEAST_GAIN && !self->at_any_price)
        return;
    vec_push(self->job->mem, &self->offers, best);
    for (uint32_t index = 0; index < shape->register_count; index++)
        vec_push(self->job->mem, &self->registers, registers[index]);
}

static int largest_first(const void *left, const void *right) {
    const offer *a = left;
    const offer *b = right;
    if (a->shape->slot_count != b->shape->slot_count)
        return b->shape->slot_count - a->shape->slot_count;
    if (a->gain != b->gain)
        return a->gain > b->gain ? -1 : 1;
    return a->first_register < b->first_register ? -1 : 1;
}

/* Whether the class has a term that does not use `avoided`, as far as `depth` levels show. */
static bool does_without(const egraph *classes, eclass value, eclass avoided, uint32_t depth) {
    if (egraph_find(classes, value) == avoided)
        return false;
    for (enode_id id = egraph_first_node(classes, value); depth && id != ENODE_NONE;
         id = egraph_next_node(classes, id)) {
        const enode *node = egraph_node(classes, id);
        uint32_t index = 0;
        while (index < node->arity && does_without(classes, node->args[index], avoided, depth - 1))
            index++;
        if (index == node->arity)
            return true;
    }
    return !depth;
}

/* False if the result is a form that the value has already had, or is built on the value itself. */
static bool take_offer(combiner *self, const offer *taken) {
    rewriting *run = &self->run;
    const rule_query *query = taken->shape->owner;
    if (!rewriting_accepts(run, taken->shape, self->registers.items + taken->first_register))
        return false;
    rule_binding root = run->env.bindings[query->root];
    enode_id first_new = egraph_id_limit(run->classes);
    eclass values[RULE_MAX_VARIABLES];
    rewriting_build(run, query->entry, &root, values);
    root.value = egraph_find(run->classes, root.value);
    if (!does_without(run->classes, values[taken->result], root.value, CYCLE_DEPTH))
        return false;
    for (enode_id id = egraph_first_node(run->classes, root.value); id != ENODE_NONE;
         id = egraph_next_node(run->classes, id))
        vec_push(self->job->mem, self->job->replaced, id);
    egraph_prune(run->classes, root.value);
    graph_merge(run->graph, root.value, values[taken->result]);
    rewriting_record(run, query->entry, first_new);
    return true;
}

static bool combine_class(combiner *self, eclass value) {
    self->root = egraph_find(self->run.classes, value);
    if (!self->steps_left || graph_info(self->run.graph, value)->is_constant)
        return false;
    self->offers.count = self->registers.count = 0;
    ematch_class(self->run.classes, self->job->matchers->rewrites, self->root, consider, self);
    if (!self->offers.count)
        return false;
    qsort(self->offers.items, self->offers.count, sizeof(offer), largest_first);
    bool taken = false;
    for (uint32_t index = 0; !taken && index < self->offers.count; index++)
        taken = take_offer(self, &self->offers.items[index]);
    self->steps_left--;
    egraph_rebuild(self->run.classes);
    return taken;
}

/* Operands have lower ids than their users, so they come first. */
static bool combine_all(combiner *self) {
    const egraph *classes = self->run.classes;
    bool changed = false;
    for (eclass value = 0; value < egraph_id_limit(classes); value++)
        if (egraph_find(classes, value) == value)
            while (combine_class(self, value))
                changed = true;
    return changed;
}

/* A node may turn out congruent to the one that it replaced, and leave its class with none. */
static void refill_empty_classes(const greedy_job *job) {
    egraph *classes = graph_egraph(job->graph);
    vec_each (node, job->replaced)
        if (egraph_first_node(classes, *node) == ENODE_NONE)
            egraph_protect(classes, egraph_intern(classes, egraph_node(classes, *node)));
}

saturation_report rewrite_greedily(const greedy_job *job) {
    static const saturation_budget only_lower = {.rounds = UINT32_MAX};
    rule_binding bindings[RULE_MAX_VARIABLES];
    combiner self = {.job = job, .run = rewriting_start(job->graph, job->log, bindings)};
    egraph_rebuild(self.run.classes);
    saturation_report report = {0};
    for (uint32_t pass = 0; pass < MAX_PASSES; pass++) {
        self.steps_left = STEPS_PER_NODE * (uint64_t)egraph_id_limit(self.run.classes);
        bool combined = combine_all(&self);
        /* Lowering hides nothing, but it waits until the generic combines have had their turn. */
        if (combined && pass < 2)
            continue;
        refill_empty_classes(job);
        uint64_t version = egraph_version(self.run.classes);
        report = rewrite_saturate(job->graph, job->matchers, only_lower, job->log);
        if (!combined && egraph_version(self.run.classes) == version)
            break;
    }
    refill_empty_classes(job);
    report.stop = SATURATION_ROUND_LIMIT;
    return report;
}

bool rewrite_at_any_price(const greedy_job *job, const index_vec *classes) {
    rule_binding bindings[RULE_MAX_VARIABLES];
    combiner self = {job, rewriting_start(job->graph, job->log, bindings), .steps_left = classes->count,
                     .at_any_price = true};
    bool changed = false;
    vec_each (value, classes)
        changed |= combine_class(&self, *value);
    return changed;
}
