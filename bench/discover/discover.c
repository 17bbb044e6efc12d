#include "bench/discover/discover.h"

#include "bench/discover/gain.h"
#include "support/parallel.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct {
    const harvested *entry;
    search_result result;
} search_task;

typedef struct {
    arena *mem;
    pthread_mutex_t mem_lock; /* while searches run */
    const discovery_plan *plan;
    const session *session;
    VEC(module *) modules;
    corpus code;
    VEC(search_task) searches;
    proposal_vec proposals;
    discoveries *found;
    diag *error;
} discovery;

void discovered_rule_print(const discovered_rule *found, text *out) {
    text_printf(out, "%s %s\n  from %s\n", found->kind, found->name, found->from);
    if (found->with)
        text_printf(out, "  with %s\n", found->with);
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
    vec_push(self->mem, &self->code.programs, imported);
    harvest_program(&self->code.windows, vec_last(&self->code.programs));
    return true;
}

static bool read_corpus(discovery *self) {
    const source_list *sources = &self->plan->sources;
    bool ok = true;
    for (uint32_t index = 0; ok && index < sources->count; index++) {
        self->plan->progress("harvesting", index, sources->count);
        ok = add_program(self, sources->items[index]);
    }
    harvest_finish(&self->code.windows);
    self->found->harvested = self->code.windows.found.count;
    return ok;
}

/* A window that takes one instruction leaves little to find. Its processor is that of the first function with it. */
static void choose_searches(discovery *self) {
    vec_each (entry, &self->code.windows.found) {
        if (self->searches.count == self->plan->searches)
            return;
        code_price current = window_price(corpus_job(&self->code, (*entry)->sites.items), &(*entry)->subject);
        if (isfinite(current.price) && current.instructions >= 2)
            vec_push(self->mem, &self->searches, (search_task){.entry = *entry});
    }
}

/* The name is a digest, so that files from several runs can be read together. */
static discovered_rule named_copy(arena *mem, discovered_rule made) {
    text written = {.mem = mem};
    made.name = "";
    discovered_rule_print(&made, &written);
    unsigned digest;
    HASH_VALUE(written.chars, written.length, digest);
    made.name = arena_printf(mem, "found-%08x", digest);
    const char **texts[] = {&made.from, &made.with, &made.when, &made.to};
    for (size_t index = 0; index < COUNT_OF(texts); index++)
        *texts[index] = *texts[index] ? arena_strdup(mem, *texts[index]) : NULL;
    return made;
}

static void run_search(void *context, uint32_t index) {
    discovery *self = context;
    search_task *task = &self->searches.items[index];
    rule_trials trials = {arena_new(), self->session, .options = &self->plan->session};
    search_result result =
        search_window(&trials, corpus_job(&self->code, task->entry->sites.items), &task->entry->subject);
    task->result.has_cheaper_form = result.has_cheaper_form;
    pthread_mutex_lock(&self->mem_lock);
    vec_each (each, &result.findings) {
        for (uint32_t member = 0; member < each->count; member++)
            each->rules[member] = named_copy(self->mem, each->rules[member]);
        vec_push(self->mem, &task->result.findings, *each);
    }
    pthread_mutex_unlock(&self->mem_lock);
    arena_free(trials.mem);
}

static void show_progress(void *context, uint32_t done, uint32_t all) {
    ((const discovery *)context)->plan->progress("searching", done, all);
}

static bool same_finding(const finding *a, const finding *b) {
    bool same = a->count == b->count;
    for (uint32_t member = 0; same && member < a->count; member++)
        same = !strcmp(a->rules[member].name, b->rules[member].name);
    return same;
}

static proposal *proposal_for(discovery *self, const finding *found) {
    vec_each (each, &self->proposals)
        if (same_finding(&each->found, found))
            return each;
    vec_push(self->mem, &self->proposals, (proposal){.found = *found});
    return &vec_last(&self->proposals);
}

static void propose(discovery *self, const search_task *task) {
    self->found->searched++;
    self->found->candidates += task->result.has_cheaper_form;
    self->found->proved += task->result.findings.count > 0;
    vec_each (each, &task->result.findings) {
        proposal *made = proposal_for(self, each);
        vec_each (site, &task->entry->sites)
            vec_push(self->mem, &made->sites, *site);
    }
}

static int by_merit(const void *left, const void *right) {
    const discovered_rule *a = left;
    const discovered_rule *b = right;
    if (a->programs.count != b->programs.count)
        return a->programs.count > b->programs.count ? -1 : 1;
    return a->gain != b->gain ? (a->gain < b->gain) - (a->gain > b->gain) : strcmp(a->name, b->name);
}

static void find_rules(discovery *self) {
    choose_searches(self);
    parallel_run(&(parallel_job){self->searches.count, self->plan->threads, run_search, show_progress, self});
    vec_each (task, &self->searches)
        propose(self, task);
    if (self->proposals.count)
        keep_paying_rules(&(rule_trials){self->mem, self->session, .options = &self->plan->session}, self->plan,
                          &self->code, self->proposals, self->found);
    if (self->found->rules.count)
        qsort(self->found->rules.items, self->found->rules.count, sizeof(discovered_rule), by_merit);
}

bool discover_rules(arena *mem, const discovery_plan *plan, discoveries *found, diag *error) {
    *found = (discoveries){0};
    discovery self = {mem, PTHREAD_MUTEX_INITIALIZER, plan, .code.windows.mem = mem, .found = found, .error = error};
    bool ok = read_corpus(&self);
    if (ok)
        find_rules(&self);
    plan->progress("", 1, 1);
    vec_each (opened, &self.modules)
        module_free(*opened);
    return ok;
}
