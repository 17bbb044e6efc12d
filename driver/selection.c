#include "driver/selection.h"

#include "driver/features.h"
#include "support/hash.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

typedef struct {
    const char *key;
    feature_set features;
    UT_hash_handle hh;
} known_processor;

/* LLVM ignores a processor or a feature that it does not know. llc has said so; its disassembler would print it again.
 */
static bool llc_ignored(const module *opened, const char *word) {
    const char *complaint = arena_printf(opened->mem, "'%s' is not a recognized", word);
    vec_each (warning, &opened->warnings)
        if (strstr(*warning, complaint))
            return true;
    return false;
}

static const char *without_ignored(arena *mem, const module *opened, const char *list) {
    text kept = {.mem = mem};
    char *rest = arena_strdup(mem, list ? list : "");
    for (const char *word = NULL; (word = strsep(&rest, ","));)
        if (!llc_ignored(opened, word))
            text_printf(&kept, "%s%s", kept.length ? "," : "", word);
    return text_string(&kept);
}

/* llc has already merged -mcpu and -mattr into each function's attributes. */
static void find_features(arena *mem, selection_plan *plan) {
    const module *opened = plan->module;
    known_processor *known = NULL;
    for (uint32_t index = 0; index < opened->functions.count; index++) {
        ir_function_summary function = opened->functions.items[index].summary;
        const char *key =
            arena_printf(mem, "%s %s", function.cpu ? function.cpu : "", function.features ? function.features : "");
        known_processor *processor = NULL;
        HASH_FIND_STR(known, key, processor);
        if (!processor) {
            processor = ARENA_NEW(mem, known_processor);
            processor->key = key;
            processor->features =
                features_of_processor(plan->session->rules, opened->triple, without_ignored(mem, opened, function.cpu),
                                      without_ignored(mem, opened, function.features));
            HASH_ADD_KEYPTR(hh, known, key, strlen(key), processor);
        }
        plan->features[index] = processor->features | (opened->position_independent ? FEATURE_PIC : 0);
    }
    HASH_CLEAR(hh, known);
}

selection_plan *selection_plan_new(arena *mem, const session *loaded, const module *opened) {
    selection_plan *plan = ARENA_NEW(mem, selection_plan);
    *plan = (selection_plan){
        .session = loaded,
        .module = opened,
        .selector = loaded->selector,
        .features = ARENA_ARRAY(mem, feature_set, opened->functions.count),
    };
    plan->selector.options.level = opened->llc.level ? opened->llc.level : 1;
    if (!opened->refusal)
        find_features(mem, plan);
    return plan;
}

/* clang names a generic processor in every function, which must not hide -mcpu. */
static const cost_model *choose_costs(const selection_plan *plan, const ir_function *function, const char *cpu) {
    const session *loaded = plan->session;
    if (loaded->forced_costs)
        return loaded->forced_costs;
    const char *candidates[] = {ir_function_attribute(function, "tune-cpu"), cpu, plan->module->llc.cpu};
    const cost_model *costs = loaded->default_costs;
    for (size_t index = 0; index < COUNT_OF(candidates) && costs == loaded->default_costs; index++)
        costs = session_costs(loaded, candidates[index]);
    return costs;
}

bool selection_job(arena *mem, const selection_plan *plan, uint32_t index, select_job *job, diag *why_not) {
    const module *opened = plan->module;
    if (opened->refusal)
        return diag_fail(why_not, "%s", opened->refusal);
    feature_set features = plan->features[index];
    ir_import_options options = opened->target->import_options(plan->session->rules, features);
    options.position_independent = opened->position_independent;
    const ir_function *function = ir_import(mem, opened->ir, index, &options, why_not);
    if (!function)
        return false;
    if (ir_function_attribute(function, "optsize") || ir_function_attribute(function, "minsize"))
        features |= FEATURE_OPTSIZE;
    if (opened->target->function_features)
        features |= opened->target->function_features(plan->session->rules, opened->triple, function);
    const char *cpu = opened->functions.items[index].summary.cpu;
    *job = (select_job){.selector = &plan->selector,
                        .function = function,
                        .cpu = cpu ? cpu : "generic",
                        .features = features,
                        .costs = choose_costs(plan, function, cpu)};
    return true;
}

typedef struct {
    const selection_plan *plan;
    const selection_options *options;
    const uint32_t *locations;
    arena *mem; /* under `lock` */
    selection *result;
    pthread_mutex_t lock;
    atomic_uint next;
} shared_work;

typedef struct {
    shared_work *shared;
    pthread_t thread;
    bool reports_progress;
    arena *block_mem;
    select_stats stats;
    rewrite_log log;
} worker;

static double thread_seconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static void select_one(worker *self, arena *scratch, uint32_t index) {
    shared_work *shared = self->shared;
    const selection_options *options = shared->options;
    double start = thread_seconds();
    diag why_not;
    select_job job;
    const machine_function *function = NULL;
    if (selection_job(scratch, shared->plan, index, &job, &why_not)) {
        job.block_mem = self->block_mem;
        job.log = &self->log;
        job.stats = &self->stats;
        job.observer = options->observer;
        function = select_function(scratch, &job, &why_not);
    }
    text document = {.mem = scratch};
    if (function && options->as_dag)
        machine_print_dag(function, &document);
    else if (function)
        machine_print_mir(function, shared->locations, &document);
    shared->result->function_seconds[index] = thread_seconds() - start;

    if (function && options->visit)
        options->visit(options->context, scratch, index, &job, function);
    pthread_mutex_lock(&shared->lock);
    if (function)
        shared->result->documents[index] = arena_strndup(shared->mem, text_string(&document), document.length);
    else
        shared->result->why_not[index] = arena_strdup(shared->mem, why_not.message);
    pthread_mutex_unlock(&shared->lock);
}

static void *work(void *argument) {
    worker *self = argument;
    shared_work *shared = self->shared;
    uint32_t count = shared->plan->module->functions.count;
    arena *scratch = arena_new();
    self->block_mem = arena_new_large();
    for (uint32_t index = 0; (index = atomic_fetch_add(&shared->next, 1)) < count;) {
        if (self->reports_progress)
            shared->options->progress(shared->options->context, index, count);
        select_one(self, scratch, index);
        arena_reset(scratch);
    }
    arena_free(self->block_mem);
    arena_free(scratch);
    return NULL;
}

static uint32_t thread_count(const selection_options *options, uint32_t functions) {
    uint32_t wanted = options->threads;
    cpu_set_t cores;
    if (!wanted && sched_getaffinity(0, sizeof cores, &cores) == 0)
        wanted = (uint32_t)CPU_COUNT(&cores);
    wanted = wanted < functions ? wanted : functions;
    return options->bisect || options->observer || !wanted ? 1 : wanted;
}

static void add_counts(selection *sum, const worker *part, uint32_t rule_count) {
    sum->stats.blocks += part->stats.blocks;
    sum->stats.nodes += part->stats.nodes;
    sum->stats.classes += part->stats.classes;
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        sum->stats.seconds[phase] += part->stats.seconds[phase];
    for (size_t stop = 0; stop < SATURATION_STOP_COUNT; stop++)
        sum->stats.stops[stop] += part->stats.stops[stop];
    sum->log.steps += part->log.steps;
    for (uint32_t index = 0; sum->log.fired && index < rule_count; index++)
        sum->log.fired[index] += part->log.fired[index];
}

static rewrite_log new_log(arena *mem, const selection_options *options, uint32_t rule_count) {
    return (rewrite_log){.step_limit = options->bisect ? options->bisect_steps : UINT64_MAX,
                         .fired = options->count_rules ? ARENA_ARRAY(mem, uint32_t, rule_count) : NULL};
}

/* The calling thread is the first worker. Should another fail to start, the rest do its share. */
static void run_workers(worker *workers, uint32_t count) {
    uint32_t started = 1;
    while (started < count && pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        started++;
    work(&workers[0]);
    while (--started)
        pthread_join(workers[started].thread, NULL);
}

selection *select_module(arena *mem, const selection_plan *plan, const selection_options *options) {
    uint32_t functions = plan->module->functions.count;
    uint32_t rule_count = plan->session->rules->rules.count;
    selection *result = ARENA_NEW(mem, selection);
    result->documents = ARENA_ARRAY(mem, const char *, functions);
    result->why_not = ARENA_ARRAY(mem, const char *, functions);
    result->function_seconds = ARENA_ARRAY(mem, double, functions);
    result->log = new_log(mem, options, rule_count);

    shared_work shared = {plan, options, ir_module_locations(plan->module->ir), mem, result, PTHREAD_MUTEX_INITIALIZER,
                          0};
    uint32_t count = thread_count(options, functions);
    worker *workers = ARENA_ARRAY(mem, worker, count);
    for (uint32_t index = 0; index < count; index++)
        workers[index] = (worker){.shared = &shared,
                                  .reports_progress = index == 0 && options->progress,
                                  .stats = {.timed = options->timed},
                                  .log = new_log(mem, options, rule_count)};
    run_workers(workers, count);
    if (options->progress)
        options->progress(options->context, functions, functions);

    for (uint32_t index = 0; index < count; index++)
        add_counts(result, &workers[index], rule_count);
    for (uint32_t index = 0; index < functions; index++)
        result->seconds += result->function_seconds[index];
    result->log.last = options->bisect ? workers[0].log.last : NULL;
    return result;
}
