#include "bench/discover/gain.h"

#include <math.h>
#include <stdlib.h>

/* A refinement takes a form away wherever it fires, so its losses are looked for more widely. */
enum { FUNCTIONS_PER_PROGRAM = 3, FUNCTIONS_PER_PROGRAM_IF_REFINED = 24 };

/* Less is rounding, in sums of prices. */
static const double LEAST_SAVING = 1e-6;

typedef struct {
    arena *mem;
    const rule_trials *trials;
    const discovery_plan *plan;
    const corpus *code;
    proposal_vec proposals;
    rule_list *entries; /* for each proposal */
    rule_list kept;
} measurement;

static code_price price_at(const measurement *self, const occurrence *site, const selector *rules, uint32_t *fired) {
    select_job job = *corpus_job(self->code, site);
    job.selector = rules;
    return function_price(&job, fired);
}

static void note_fired(measurement *self, occurrence site, const uint32_t *fired) {
    for (uint32_t index = 0; index < self->proposals.count; index++)
        if (fired[self->entries[index].items[0]->index])
            vec_push(self->mem, &self->proposals.items[index].sites, site);
}

/* A general rule fires in more functions than have the window that it came from. */
static void find_sites(measurement *self, rule_list all) {
    selector extended = trials_selector(self->mem, self->trials, all);
    uint32_t *fired = ARENA_ARRAY(self->mem, uint32_t, extended.rules->rules.count);
    for (occurrence site = {0}; site.program < self->code->programs.count; site.program++) {
        self->plan->progress("matching", site.program, self->code->programs.count);
        for (site.function = 0; site.function < self->code->programs.items[site.program]->functions.count;
             site.function++) {
            const ir_function *function = corpus_job(self->code, &site)->function;
            if (!function)
                continue;
            memset(fired, 0, extended.rules->rules.count * sizeof *fired);
            price_at(self, &site, &extended, fired);
            note_fired(self, site, fired);
        }
    }
}

static int by_program_then_runs(const void *left, const void *right) {
    const occurrence *a = left;
    const occurrence *b = right;
    if (a->program != b->program)
        return a->program < b->program ? -1 : 1;
    return a->runs != b->runs ? (a->runs < b->runs) - (a->runs > b->runs) : (int)(a->function - b->function);
}

/* Of each program: the functions in which the rule's windows run most, and then others in which it fires. */
static occurrence_vec chosen_sites(arena *mem, occurrence_vec sites, uint32_t most) {
    qsort(sites.items, sites.count, sizeof *sites.items, by_program_then_runs);
    occurrence_vec chosen = {0};
    vec_each (site, &sites) {
        uint32_t earlier = 0;
        bool repeats = false;
        vec_each (other, &chosen) {
            earlier += other->program == site->program;
            repeats |= other->program == site->program && other->function == site->function;
        }
        if (!repeats && earlier < most)
            vec_push(mem, &chosen, *site);
    }
    return chosen;
}

/* For each program. A function that the rules leave to LLVM is an infinite loss. */
static const double *savings_of(const measurement *self, arena *scratch, uint32_t index) {
    rule_list enabled = {0};
    vec_each (entry, &self->kept)
        vec_push(scratch, &enabled, *entry);
    selector without = trials_selector(scratch, self->trials, enabled);
    uint32_t most = FUNCTIONS_PER_PROGRAM;
    vec_each (entry, &self->entries[index]) {
        vec_push(scratch, &enabled, *entry);
        most = (*entry)->kind == RULE_REFINE ? FUNCTIONS_PER_PROGRAM_IF_REFINED : most;
    }
    selector with = trials_selector(scratch, self->trials, enabled);
    double *savings = ARENA_ARRAY(scratch, double, self->code->programs.count);
    occurrence_vec sites = chosen_sites(scratch, self->proposals.items[index].sites, most);
    vec_each (site, &sites) {
        double before = price_at(self, site, &without, NULL).price;
        if (isfinite(before))
            savings[site->program] += before - price_at(self, site, &with, NULL).price;
    }
    return savings;
}

static void add_rule(arena *mem, discoveries *found, discovered_rule made) {
    vec_each (earlier, &found->rules)
        if (!strcmp(earlier->name, made.name))
            return;
    vec_push(mem, &found->rules, made);
}

static void measure(measurement *self, uint32_t index, discoveries *found) {
    arena *scratch = arena_new();
    const double *savings = savings_of(self, scratch, index);
    double gain = 0;
    string_vec programs = {0};
    for (uint32_t program = 0; program < self->code->programs.count; program++) {
        if (fabs(savings[program]) < LEAST_SAVING)
            continue;
        gain += savings[program] / self->code->windows.operations.items[program] / self->code->programs.count;
        if (savings[program] > 0)
            vec_push(self->mem, &programs, self->plan->sources.items[program].name);
    }
    arena_free(scratch);
    for (uint32_t member = 0; gain > 0 && member < self->entries[index].count; member++) {
        discovered_rule made = self->proposals.items[index].found.rules[member];
        made.gain = gain;
        made.programs = programs;
        add_rule(self->mem, found, made);
        vec_push(self->mem, &self->kept, self->entries[index].items[member]);
    }
}

/* Counts the operators and the variable constants of its patterns. */
static uint32_t size_of(const finding *found) {
    uint32_t size = 0;
    for (uint32_t member = 0; member < found->count; member++)
        for (const char *at = found->rules[member].from; *at; at++)
            size += *at == '(' || *at == '#';
    return size;
}

static int by_size(const void *left, const void *right) {
    const finding *a = &((const proposal *)left)->found;
    const finding *b = &((const proposal *)right)->found;
    int order = (int)size_of(a) - (int)size_of(b);
    order = order ? order : strcmp(a->rules[0].name, b->rules[0].name);
    return order ? order : strcmp(a->rules[a->count - 1].name, b->rules[b->count - 1].name);
}

/* Rules that pay stay in force, and the smallest go first, so one that only wraps another gains nothing. */
void keep_paying_rules(rule_trials *trials, const discovery_plan *plan, const corpus *code, proposal_vec proposals,
                       discoveries *found) {
    arena *mem = trials->mem;
    qsort(proposals.items, proposals.count, sizeof(proposal), by_size);
    measurement self = {mem, trials, plan, code, proposals, .entries = ARENA_ARRAY(mem, rule_list, proposals.count)};
    rule_list all = {0};
    for (uint32_t index = 0; index < proposals.count; index++) {
        for (uint32_t member = 0; member < proposals.items[index].found.count; member++) {
            vec_push(mem, &all, trials_add(trials, proposals.items[index].found.rules[member]));
            if (!vec_last(&all))
                return;
            vec_push(mem, &self.entries[index], vec_last(&all));
        }
    }
    find_sites(&self, all);
    for (uint32_t index = 0; index < proposals.count; index++) {
        plan->progress("measuring", index, proposals.count);
        measure(&self, index, found);
    }
}
