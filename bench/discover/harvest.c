#include "bench/discover/harvest.h"

#include "bench/discover/cut.h"
#include "bench/discover/print.h"
#include "select/legalize/lowering.h"

#include <stdlib.h>

typedef struct {
    harvest *all;
    const rule_set *rules;
    arena *scratch;
    occurrence site;
} program_harvest;

static const char *window_key(const program_harvest *self, const window *found) {
    term_printer printer = term_printer_new(self->scratch, self->rules, &found->code, found->results);
    printer.with_flags = true;
    text key = {.mem = self->scratch};
    text_puts(&key, found->branches ? "branch " : "");
    vec_each (result, &found->results)
        text_printf(&key, "%s ", print_term(&printer, *result));
    print_facts(&printer, &key);
    return text_string(&key);
}

static harvested *entry_for(const program_harvest *self, const window *found) {
    harvest *all = self->all;
    arena_reset(self->scratch);
    const char *key = window_key(self, found);
    harvested *entry;
    HASH_FIND_STR(all->by_key, key, entry);
    if (entry)
        return entry;
    entry = ARENA_NEW(all->mem, harvested);
    entry->key = arena_strdup(all->mem, key);
    entry->subject = (window){expression_clone(all->mem, &found->code), .branches = found->branches};
    vec_each (result, &found->results)
        vec_push(all->mem, &entry->subject.results, *result);
    HASH_ADD_STR(all->by_key, key, entry);
    vec_push(all->mem, &all->found, entry);
    return entry;
}

static void record(void *context, const window *found, const ir_block *block) {
    const program_harvest *self = context;
    occurrence_vec *sites = &entry_for(self, found)->sites;
    if (!sites->count || vec_last(sites).program != self->site.program ||
        vec_last(sites).function != self->site.function)
        vec_push(self->all->mem, sites, self->site);
    vec_last(sites).runs += block->frequency;
}

static double operations_run(const ir_function *function) {
    double operations = 0;
    vec_each (node, &function->nodes)
        operations += node->arity ? function->blocks.items[node->block].frequency : 0;
    return operations;
}

static bool has_pure_intrinsic(const ir_function *function) {
    vec_each (call, &function->calls)
        if (call->intrinsic && call->pure)
            return true;
    return false;
}

/* Preparation replaces intrinsics by their meanings, but also uses up the flags. */
static void harvest_prepared(program_harvest *self, select_job job) {
    arena *mem = arena_new();
    job.log = &(rewrite_log){.step_limit = UINT64_MAX};
    job.stats = &(select_stats){0};
    diag why_not = {0};
    lowering lower = {mem, &job, self->rules, job.selector->target->hooks, job.function, .why_not = &why_not};
    if (lower_function(&lower))
        each_window(lower.out, record, self);
    arena_free(mem);
}

void harvest_program(harvest *self, const imported_module *plan) {
    program_harvest each = {self, plan->session->rules, arena_new(), .site.program = self->operations.count};
    double operations = 0;
    for (; each.site.function < plan->functions.count; each.site.function++) {
        const select_job *job = &plan->functions.items[each.site.function].job;
        if (!job->function)
            continue;
        operations += operations_run(job->function);
        each_window(job->function, record, &each);
        if (has_pure_intrinsic(job->function))
            harvest_prepared(&each, *job);
    }
    vec_push(self->mem, &self->operations, operations);
    arena_free(each.scratch);
}

static double promise(const harvested *entry) {
    uint32_t programs = 0;
    vec_each (site, &entry->sites)
        programs += site == entry->sites.items || site->program != site[-1].program;
    return entry->heat * programs;
}

static int by_promise(const void *left, const void *right) {
    const harvested *a = *(const harvested *const *)left;
    const harvested *b = *(const harvested *const *)right;
    double difference = promise(b) - promise(a);
    return difference != 0 ? (difference > 0) - (difference < 0) : strcmp(a->key, b->key);
}

void harvest_finish(harvest *self) {
    HASH_CLEAR(hh, self->by_key);
    vec_each (entry, &self->found)
        vec_each (site, &(*entry)->sites)
            (*entry)->heat += site->runs / self->operations.items[site->program];
    if (self->found.count)
        qsort((void *)self->found.items, self->found.count, sizeof *self->found.items, by_promise);
}
