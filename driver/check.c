#include "driver/check.h"

#include <pthread.h>

typedef struct {
    const comparison_options *options;
    checked_function *functions;
    arena *mem;
    pthread_mutex_t lock; /* of `mem` */
} check_run;

static void check_function(void *context, arena *mem, uint32_t index, const select_job *job,
                           const machine_function *function) {
    check_run *run = context;
    comparison outcome = compare_function(mem, job, function, run->options);
    pthread_mutex_lock(&run->lock);
    outcome.difference = outcome.difference ? arena_strdup(run->mem, outcome.difference) : NULL;
    outcome.why_not = outcome.why_not ? arena_strdup(run->mem, outcome.why_not) : NULL;
    pthread_mutex_unlock(&run->lock);
    run->functions[index].outcome = outcome;
}

static bool check_opened(arena *mem, const module *opened, const compile_options *how,
                         const comparison_options *options, checked_functions *result, diag *error) {
    const session *loaded = session_new(opened->mem, opened->target, &how->session, error);
    if (!loaded)
        return false;
    vec_each (function, &opened->functions)
        vec_push(mem, result, (checked_function){.name = arena_strdup(mem, function->summary.name)});
    check_run run = {options, result->items, mem, PTHREAD_MUTEX_INITIALIZER};
    selection_options selecting = how->selection;
    selecting.visit = check_function;
    selecting.context = &run;
    const selection *selected = select_module(opened->mem, selection_plan_new(opened->mem, loaded, opened), &selecting);
    for (uint32_t index = 0; index < result->count; index++) {
        checked_function *function = &result->items[index];
        if (selected->why_not[index] && how->forbid_fallback)
            return diag_fail_at(error, (source_position){.file = opened->name}, "cannot select function '%s': %s",
                                function->name, selected->why_not[index]);
        if (selected->why_not[index])
            function->outcome.why_not = arena_printf(mem, "it is left to LLVM: %s", selected->why_not[index]);
    }
    return true;
}

bool check_module(arena *mem, const ir_input *input, const compile_options *how, const comparison_options *options,
                  checked_functions *result, diag *error) {
    module *opened = module_open(input, &how->llc, error);
    if (!opened)
        return false;
    bool ok = check_opened(mem, opened, how, options, result, error);
    module_free(opened);
    return ok;
}
