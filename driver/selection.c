#include "driver/selection.h"

#include "support/clock.h"
#include "support/hash.h"

#include <inttypes.h>

selection *selection_begin(arena *mem, const session *loaded, const char *cpu, const selection_options *options) {
    selection *run = ARENA_NEW(mem, selection);
    run->jobs = (job_maker){mem, loaded, cpu, .monitor = &run->monitor};
    run->monitor = (ir_pass_monitor){options->passes, .printout = {.mem = mem}};
    if (options->passes.printed)
        run->monitor.defined_names = rule_set_defined_names(mem, loaded->rules);
    run->options = *options;
    run->stats.timed = options->timed;
    run->log.step_limit = options->bisect ? options->bisect_steps : UINT64_MAX;
    run->log.fired = options->count_rules ? ARENA_ARRAY(mem, uint32_t, loaded->rules->rules.count) : NULL;
    run->dag.mem = mem;
    run->function_mem = arena_new();
    run->block_mem = arena_new_large();
    run->failures = ARENA_NEW(mem, failed_matches);
    return run;
}

bool selection_chooses_induction(const selection_options *options) {
    return !(options->passes.disabled & PASS_BIT(PASS_CHOOSE_INDUCTION));
}

void selection_end(selection *run) {
    arena_free(run->function_mem);
    arena_free(run->block_mem);
    run->function_mem = run->block_mem = NULL;
}

static bool select_and_build(selection *run, host_function *host, diag *why_not) {
    arena *mem = run->function_mem;
    select_job job;
    if (!job_make(&run->jobs, mem, host, &job, why_not))
        return false;
    if (run->options.effort && job.level > 0)
        job.level = run->options.effort - 1;
    job.block_mem = run->block_mem;
    job.failures = run->failures;
    job.log = &run->log;
    job.stats = &run->stats;
    job.observer = run->options.observer;
    const machine_function *function = select_function(mem, &job, why_not);
    const mir_function *code = function ? machine_emit(mem, function, why_not) : NULL;
    if (!code || !host_build(host, code, why_not))
        return false;
    if (run->options.as_dag)
        machine_print_dag(function, &run->dag);
    return true;
}

/* A reason with a place is a fault in the rule file there. */
static void fall_back(selection *run, host_function *host, function_record *record, const diag *why_not) {
    arena *mem = run->jobs.mem;
    record->why_not = arena_strdup(mem, why_not->message);
    host_remark_fallback(host, record->why_not);
    run->failed = why_not->line || run->monitor.broken || run->options.forbid_fallback;
    if (why_not->line)
        run->error = *why_not;
    else if (run->failed)
        diag_fail(&run->error, "cannot select function '%s': %s", text_printable(mem, record->name), record->why_not);
}

bool selection_select(void *context, host_function *host) {
    selection *run = context;
    if (run->failed)
        return false;
    const host_summary *summary = host_describe(host);
    function_record record = {arena_strdup(run->jobs.mem, summary->name), .instructions = summary->instruction_count};
    diag why_not;
    bool built = select_and_build(run, host, &why_not);
    if (!built)
        fall_back(run, host, &record, &why_not);
    arena_reset(run->function_mem);
    record.seconds = clock_thread_seconds() - summary->started;
    run->seconds += record.seconds;
    vec_push(run->jobs.mem, &run->functions, record);
    return built;
}

typedef struct {
    const char *reason;
    string_vec names;
    UT_hash_handle hh;
} fallback_group;

static const char *describe_group(arena *mem, const char *file, const fallback_group *group) {
    enum { MOST_NAMED = 3 };
    uint32_t count = group->names.count;
    text line = {.mem = mem};
    text_printf(&line, "%s: function%s", file, count > 1 ? "s" : "");
    for (uint32_t i = 0; i < count && i < MOST_NAMED; i++)
        text_printf(&line, "%s '%s'",
                    !i               ? ""
                    : i + 1 == count ? " and"
                                     : ",",
                    text_printable(mem, group->names.items[i]));
    if (count > MOST_NAMED)
        text_printf(&line, " and %u more", count - MOST_NAMED);
    text_printf(&line, " %s left to LLVM: %s", count > 1 ? "are" : "is", text_printable(mem, group->reason));
    return text_string(&line);
}

void selection_list_fallbacks(const selection *run, const char *file, string_vec *lines) {
    arena *mem = run->jobs.mem;
    fallback_group *groups = NULL;
    vec_each (function, &run->functions) {
        if (!function->why_not)
            continue;
        fallback_group *group = NULL;
        HASH_FIND_STR(groups, function->why_not, group);
        if (!group) {
            group = ARENA_NEW(mem, fallback_group);
            group->reason = function->why_not;
            HASH_ADD_KEYPTR(hh, groups, group->reason, strlen(group->reason), group);
        }
        vec_push(mem, &group->names, function->name);
    }
    for (const fallback_group *group = groups; group; group = group->hh.next)
        vec_push(mem, lines, describe_group(mem, file, group));
    HASH_CLEAR(hh, groups);
}

const char *selection_describe_bisection(const selection *run) {
    arena *mem = run->jobs.mem;
    const rewrite_log *log = &run->log;
    if (!run->options.bisect || !run->functions.count)
        return NULL;
    if (log->steps < run->options.bisect_steps)
        return arena_printf(mem, "bisect: rewriting ended after %" PRIu64 " steps", log->steps);
    if (!log->last)
        return "bisect: no optional rule was applied";
    return arena_printf(mem, "bisect: step %" PRIu64 " is rule '%s' (%s:%u)", log->steps, log->last->name,
                        log->last->where.file, log->last->where.line);
}
