#include "bench/discover/discover.h"

#include "bench/discover/enumerate.h"
#include "bench/discover/generalise.h"
#include "bench/discover/harvest.h"
#include "support/parallel.h"

#include <math.h>
#include <stdlib.h>

enum { FUNCTIONS_PER_PROGRAM = 3 };

/* Less is rounding, in sums of prices. */
static const double LEAST_SAVING = 1e-6;

typedef struct {
    discovered_rule text;
    const harvested *source;
    const rule *entry;
} candidate_rule;

typedef struct {
    arena *mem;
    const discovery_plan *plan;
    const session *session;
    VEC(module *) modules;
    VEC(const imported_module *) programs;
    harvest expressions;
    VEC(candidate_rule) candidates;
    selector extended; /* has the candidates too */
    bool *disabled;    /* for each of its rules */
    discoveries *found;
    diag *error;
} discovery;

void discovered_rule_print(const discovered_rule *found, text *out) {
    text_printf(out, "rule %s\n  from %s\n", found->name, found->from);
    if (found->when)
        text_printf(out, "  when %s\n", found->when);
    text_printf(out, "  to   %s\n", found->to);
}

static bool add_program(discovery *self, workload_source source) {
    const discovery_plan *plan = self->plan;
    workload file;
    ir_input input;
    if (!workload_prepare(self->mem, source, &plan->llc, plan->clang_flags,
                          arena_printf(self->mem, "%s/program", plan->folder->path), &file, self->error) ||
        !input_read(self->mem, file.ir, &input, self->error))
        return false;
    module *opened = module_open(&input, &file.llc, self->error);
    if (!opened)
        return false;
    vec_push(self->mem, &self->modules, opened);
    if (!self->session && !(self->session = session_new(self->mem, opened->target, &plan->session, self->error)))
        return false;
    if (opened->target != self->session->target)
        return diag_fail_at(self->error, (source_position){.file = source.name}, "it is for %s, but %s is for %s",
                            opened->target->name, plan->sources.items[0].name, self->session->target->name);
    const imported_module *imported = module_import(opened, self->session, file.llc.cpu, self->error);
    if (!imported)
        return false;
    vec_push(self->mem, &self->programs, imported);
    harvest_program(&self->expressions, vec_last(&self->programs));
    return true;
}

static bool read_corpus(discovery *self) {
    const source_list *sources = &self->plan->sources;
    bool ok = true;
    for (uint32_t index = 0; ok && index < sources->count; index++) {
        self->plan->progress("harvesting", index, sources->count);
        ok = add_program(self, sources->items[index]);
    }
    harvest_finish(&self->expressions);
    self->found->harvested = self->expressions.found.count;
    return ok;
}

typedef struct {
    const harvested *entry;
    code_price current;
    expression result; /* from malloc; empty if nothing cheaper was found */
} expression_search;

typedef struct {
    const discovery_plan *plan;
    component_source source;
    VEC(expression_search) searches;
} search_pool;

/* An expression that takes one instruction leaves nothing to find. */
static void choose_searches(const discovery *self, search_pool *pool) {
    arena *scratch = arena_new();
    vec_each (entry, &self->expressions.found) {
        code_price current;
        if (pool->searches.count < self->plan->searches &&
            expression_price(scratch, pool->source.job, &(*entry)->formula, &current) && current.instructions >= 2)
            vec_push(self->mem, &pool->searches, (expression_search){*entry, .current = current});
        arena_reset(scratch);
    }
    arena_free(scratch);
}

static void run_search(void *context, uint32_t index) {
    const search_pool *pool = context;
    expression_search *search = &pool->searches.items[index];
    arena *mem = arena_new();
    expression meaning;
    if (enumerate_sequences(mem, &pool->source, &search->entry->formula, search->current, &meaning)) {
        size_t size = meaning.count * sizeof *meaning.items;
        expression_node *nodes = malloc(size);
        if (nodes)
            search->result = (expression){memcpy(nodes, meaning.items, size), meaning.count, meaning.count};
    }
    arena_free(mem);
}

static void show_progress(void *context, uint32_t done, uint32_t all) {
    ((const search_pool *)context)->plan->progress("searching", done, all);
}

/* The name is a digest, so that files from several runs can be read together. */
static void add_candidate(discovery *self, rule_set *trials, const expression_search *search) {
    unsigned digest;
    HASH_VALUE(search->entry->term, strlen(search->entry->term), digest);
    discovered_rule made = {.name = arena_printf(self->mem, "found-%08x", digest)};
    self->found->candidates++;
    if (generalise(self->mem, trials, &search->entry->formula, &search->result, &made))
        vec_push(self->mem, &self->candidates, (candidate_rule){made, .source = search->entry});
}

/* The processor is that of the function with the most promising expression. */
static bool search_expressions(discovery *self) {
    const occurrence *first = self->expressions.found.items[0]->sites.items;
    const select_job job = self->programs.items[first->program]->functions.items[first->function].job;
    search_pool pool = {self->plan, .source = component_source_new(self->mem, &job)};
    choose_searches(self, &pool);
    parallel_run(&(parallel_job){pool.searches.count, self->plan->threads, run_search, show_progress, &pool});
    rule_set *trials =
        session_read_rules(self->mem, self->session->target, self->plan->session.rule_files, self->error);
    vec_each (search, &pool.searches) {
        self->plan->progress("proving", (size_t)(search - pool.searches.items), pool.searches.count);
        if (trials && search->result.count)
            add_candidate(self, trials, search);
        free(search->result.items);
    }
    self->found->searched = pool.searches.count;
    self->found->proved = self->candidates.count;
    return trials != NULL;
}

/* Candidates go through the reader, so that what is measured is the text that the user gets. */
static bool read_candidates(discovery *self) {
    const session_options *options = &self->plan->session;
    text file = {.mem = self->mem};
    text_puts(&file, "version 1\n");
    vec_each (each, &self->candidates)
        discovered_rule_print(&each->text, &file);
    rule_set *rules = session_read_rules(self->mem, self->session->target, options->rule_files, self->error);
    if (!rules || !rule_set_read(rules, "<candidates>", file.chars, file.length, self->error))
        return false;
    self->disabled = ARENA_ARRAY(self->mem, bool, rules->rules.count);
    vec_each (entry, &rules->rules)
        vec_each (name, &options->disabled_rules)
            self->disabled[(*entry)->index] |= !strcmp((*entry)->name, *name);
    uint32_t next = rules->rules.count - self->candidates.count;
    vec_each (each, &self->candidates) {
        self->disabled[next] = true;
        each->entry = rules->rules.items[next++];
    }
    self->extended = self->programs.items[0]->session->selector;
    self->extended.rules = rules;
    selector_index_rules(self->mem, &self->extended, self->disabled);
    return true;
}

/* In units of the simplest instruction. */
static double saving_at(const discovery *self, const occurrence *site, const selector *without, const selector *with) {
    arena *mem = arena_new();
    select_job job = self->programs.items[site->program]->functions.items[site->function].job;
    code_price before;
    code_price after;
    job.selector = without;
    bool ok = function_price(mem, &job, &before);
    job.selector = with;
    ok = ok && function_price(mem, &job, &after);
    arena_free(mem);
    return ok ? (before.price - after.price) /
                    cost_model_price(job.costs, with->rules, 0, job.features & FEATURE_OPTSIZE)
              : 0;
}

static int by_program_then_runs(const void *left, const void *right) {
    const occurrence *a = left;
    const occurrence *b = right;
    if (a->program != b->program)
        return a->program < b->program ? -1 : 1;
    return a->runs != b->runs ? (a->runs < b->runs) - (a->runs > b->runs) : (int)(a->function - b->function);
}

/* Selects again the functions in which the expression runs most, without the rule and with it. */
static void measure_gain(discovery *self, arena *scratch, candidate_rule *subject) {
    selector without = self->extended;
    selector with = self->extended;
    without.matchers = rule_matchers_new(scratch, with.rules, self->disabled);
    self->disabled[subject->entry->index] = false;
    with.matchers = rule_matchers_new(scratch, with.rules, self->disabled);
    uint32_t count = subject->source->sites.count;
    occurrence *sites = subject->source->sites.items;
    qsort(sites, count, sizeof *sites, by_program_then_runs);
    for (uint32_t first = 0, next = 0; first < count; first = next) {
        uint32_t program = sites[first].program;
        double saving = 0;
        for (; next < count && sites[next].program == program; next++)
            saving += next - first < FUNCTIONS_PER_PROGRAM ? saving_at(self, &sites[next], &without, &with) : 0;
        saving = fabs(saving) < LEAST_SAVING ? 0 : saving;
        subject->text.gain += saving / self->expressions.operations.items[program] / self->programs.count;
        if (saving > 0)
            vec_push(self->mem, &subject->text.programs, self->plan->sources.items[program].name);
    }
}

static int by_size(const void *left, const void *right) {
    const harvested *a = ((const candidate_rule *)left)->source;
    const harvested *b = ((const candidate_rule *)right)->source;
    return a->operations != b->operations ? (int)(a->operations - b->operations) : strcmp(a->term, b->term);
}

/* Rules that pay stay in force, and the smallest go first, so one that only wraps another gains nothing. */
static bool keep_paying_rules(discovery *self) {
    qsort(self->candidates.items, self->candidates.count, sizeof(candidate_rule), by_size);
    vec_each (each, &self->candidates) {
        self->plan->progress("measuring", (size_t)(each - self->candidates.items), self->candidates.count);
        arena *scratch = arena_new();
        measure_gain(self, scratch, each);
        arena_free(scratch);
        self->disabled[each->entry->index] = each->text.gain <= 0;
        if (each->text.gain > 0)
            vec_push(self->mem, &self->found->rules, each->text);
    }
    return true;
}

static int by_merit(const void *left, const void *right) {
    const discovered_rule *a = left;
    const discovered_rule *b = right;
    if (a->programs.count != b->programs.count)
        return a->programs.count > b->programs.count ? -1 : 1;
    return a->gain != b->gain ? (a->gain < b->gain) - (a->gain > b->gain) : strcmp(a->from, b->from);
}

bool discover_rules(arena *mem, const discovery_plan *plan, discoveries *found, diag *error) {
    *found = (discoveries){0};
    discovery self = {mem, plan, .expressions.mem = mem, .found = found, .error = error};
    bool ok = read_corpus(&self) && (!found->harvested || search_expressions(&self)) &&
              (!found->proved || (read_candidates(&self) && keep_paying_rules(&self)));
    plan->progress("", 1, 1);
    if (found->rules.count)
        qsort(found->rules.items, found->rules.count, sizeof(discovered_rule), by_merit);
    vec_each (opened, &self.modules)
        module_free(*opened);
    return ok;
}
