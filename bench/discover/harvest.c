/* An expression is a tree of a few operations in one block, whose inner ones have at most two users. Each way to cut
 * such a tree from the function is counted, and again with what is known of its inputs. */
#include "bench/discover/harvest.h"

#include "ir/eval.h"
#include "select/cover/block.h"

#include <stdlib.h>

enum { FEWEST_OPERATIONS = 2, MOST_OPERATIONS = 6, MOST_USERS = 2, MOST_OPERANDS = MOST_OPERATIONS * IR_MAX_ARITY };
enum { MOST_NODES = 24 }; /* with shared operations written out each time */

typedef struct {
    harvest *all;
    const rule_set *rules;
    arena *scratch;
    const ir_function *function;
    uint32_t *uses;
    const ir_facts *facts;
    occurrence site;
} function_harvest;

/* The operations taken so far, root first, and the operands that could join them. */
typedef struct {
    ir_value taken[MOST_OPERATIONS], frontier[MOST_OPERANDS];
    uint32_t taken_count, frontier_count;
} cut;

static bool is_operation(const ir_function *function, const ir_node *node) {
    bool fits = node->op < IR_GENERIC_OPS && node->arity && ir_is_lane_wise(node->op) && is_small_integer(node->type);
    for (uint32_t arg = 0; fits && arg < node->arity; arg++)
        fits = is_small_integer(function->nodes.items[node->args[arg]].type);
    return fits;
}

typedef struct {
    const function_harvest *from;
    const cut *chosen;
    bool assumes_facts;
    expression formula;
    index_vec inputs;
} cut_copy;

static uint32_t position_of(const ir_value *values, uint32_t count, ir_value value) {
    uint32_t position = 0;
    while (position < count && values[position] != value)
        position++;
    return position;
}

/* Only those that a guard will state. */
static const ir_facts *assumed_facts(const cut_copy *self, ir_value value) {
    ir_type type = self->from->function->nodes.items[value].type;
    const ir_facts *known = &self->from->facts[value];
    ir_facts assumed = ir_facts_unknown(type);
    assumed.zeros = known->zeros;
    assumed.umax = known->umax;
    assumed.sign_bits = known->sign_bits;
    ir_facts_tighten(&assumed, type);
    return arena_copy(self->from->scratch, &assumed, sizeof assumed);
}

/* Recurses at most MOST_OPERATIONS deep. */
static uint32_t copy_value(cut_copy *self, ir_value value) {
    arena *mem = self->from->scratch;
    const ir_node *node = &self->from->function->nodes.items[value];
    expression_node copy = {.op = node->op, .type = node->type};
    if (node->op == IR_CONST) {
        copy.number = (uint64_t)node->constant;
    } else if (position_of(self->chosen->taken, self->chosen->taken_count, value) < self->chosen->taken_count) {
        for (; copy.arity < node->arity; copy.arity++)
            copy.args[copy.arity] = copy_value(self, node->args[copy.arity]);
    } else {
        copy.op = IR_INPUT;
        copy.facts = self->assumes_facts ? assumed_facts(self, value) : NULL;
        copy.number = position_of(self->inputs.items, self->inputs.count, value);
        if (copy.number == self->inputs.count)
            vec_push(mem, &self->inputs, value);
    }
    return expression_add(mem, &self->formula, copy);
}

static expression lasting_copy(arena *mem, const expression *formula) {
    expression copy = {arena_copy(mem, formula->items, formula->count * sizeof *formula->items), formula->count,
                       formula->count};
    vec_each (node, &copy)
        if (node->facts)
            node->facts = arena_copy(mem, node->facts, sizeof *node->facts);
    return copy;
}

static harvested *entry_for(const function_harvest *self, const expression *formula, uint32_t operations) {
    harvest *all = self->all;
    text term = {.mem = self->scratch};
    expression_print(self->rules, formula, &term);
    expression_print_guards(formula, &term);
    harvested *entry;
    HASH_FIND_STR(all->by_term, term.chars, entry);
    if (entry)
        return entry;
    entry = ARENA_NEW(all->mem, harvested);
    entry->term = arena_strdup(all->mem, term.chars);
    entry->formula = lasting_copy(all->mem, formula);
    entry->operations = operations;
    HASH_ADD_STR(all->by_term, term, entry);
    vec_push(all->mem, &all->found, entry);
    return entry;
}

static void record(const function_harvest *self, const cut *chosen, bool assumes_facts) {
    arena_reset(self->scratch);
    cut_copy copy = {self, chosen, .assumes_facts = assumes_facts};
    copy_value(&copy, chosen->taken[0]);
    if (!copy.inputs.count || copy.inputs.count > EXPRESSION_MAX_INPUTS || copy.formula.count > MOST_NODES)
        return;
    text guards = {.mem = self->scratch};
    expression_print_guards(&copy.formula, &guards);
    if (assumes_facts && !guards.length)
        return;
    harvested *entry = entry_for(self, &copy.formula, chosen->taken_count);
    occurrence *last = entry->sites.count ? &vec_last(&entry->sites) : NULL;
    if (last && last->program == self->site.program && last->function == self->site.function)
        last->runs += self->site.runs;
    else
        vec_push(self->all->mem, &entry->sites, self->site);
}

/* Takes `value`, and then each later member of the frontier in turn, which reaches every cut once. */
static void grow(const function_harvest *self, cut chosen, ir_value value, uint32_t next) {
    const ir_node *nodes = self->function->nodes.items;
    chosen.taken[chosen.taken_count++] = value;
    for (uint32_t arg = 0; arg < nodes[value].arity; arg++) {
        ir_value operand = nodes[value].args[arg];
        if (self->uses[operand] <= MOST_USERS && nodes[operand].block == nodes[value].block &&
            position_of(chosen.frontier, chosen.frontier_count, operand) == chosen.frontier_count &&
            is_operation(self->function, &nodes[operand]))
            chosen.frontier[chosen.frontier_count++] = operand;
    }
    if (chosen.taken_count >= FEWEST_OPERATIONS) {
        record(self, &chosen, false);
        record(self, &chosen, true);
    }
    for (; chosen.taken_count < MOST_OPERATIONS && next < chosen.frontier_count; next++)
        grow(self, chosen, chosen.frontier[next], next + 1);
}

static void count_use(void *context, ir_value operand) {
    if (operand != IR_NONE) /* the callee of an intrinsic */
        ((uint32_t *)context)[operand]++;
}

static uint32_t *count_uses(arena *mem, const ir_function *function) {
    uint32_t *uses = ARENA_ARRAY(mem, uint32_t, function->nodes.count);
    vec_each (node, &function->nodes)
        each_operand(function, node, count_use, uses);
    vec_each (phi, &function->phis)
        vec_each (input, &phi->inputs)
            uses[input->value]++;
    vec_each (block, &function->blocks)
        vec_each (value, &block->returned)
            uses[*value]++;
    return uses;
}

void harvest_program(harvest *self, const imported_module *plan) {
    arena *mem = arena_new();
    function_harvest each = {self, plan->session->rules, arena_new(), .site.program = self->operations.count};
    double operations = 0;
    for (; each.site.function < plan->functions.count; each.site.function++, arena_reset(mem)) {
        const select_job job = plan->functions.items[each.site.function].job;
        if (!job.function)
            continue;
        each.function = job.function;
        each.uses = count_uses(mem, job.function);
        each.facts = ir_function_facts(mem, job.function);
        for (ir_value value = 0; value < job.function->nodes.count; value++) {
            const ir_node *node = &job.function->nodes.items[value];
            each.site.runs = job.function->blocks.items[node->block].frequency;
            operations += node->arity ? each.site.runs : 0;
            if (is_operation(job.function, node))
                grow(&each, (cut){0}, value, 0);
        }
    }
    vec_push(self->mem, &self->operations, operations);
    arena_free(each.scratch);
    arena_free(mem);
}

uint32_t harvested_programs(const harvested *entry) {
    uint32_t programs = 0;
    vec_each (site, &entry->sites)
        programs += site == entry->sites.items || site->program != site[-1].program;
    return programs;
}

static int by_promise(const void *left, const void *right) {
    const harvested *a = *(const harvested *const *)left;
    const harvested *b = *(const harvested *const *)right;
    double difference = b->heat * harvested_programs(b) - a->heat * harvested_programs(a);
    return difference != 0 ? (difference > 0) - (difference < 0) : strcmp(a->term, b->term);
}

void harvest_finish(harvest *self) {
    HASH_CLEAR(hh, self->by_term);
    vec_each (entry, &self->found)
        vec_each (site, &(*entry)->sites)
            (*entry)->heat += site->runs / self->operations.items[site->program];
    if (self->found.count)
        qsort((void *)self->found.items, self->found.count, sizeof *self->found.items, by_promise);
}
