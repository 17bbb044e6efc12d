#include "driver/check.h"

#include "driver/imports.h"
#include "support/parallel.h"

#include <pthread.h>

typedef struct {
    const imported_module *imported;
    const comparison_options *options;
    checked_function *functions;
    arena *mem;
    pthread_mutex_t lock; /* of `mem` */
} check_run;

static const char *kept(check_run *run, const char *string) {
    pthread_mutex_lock(&run->lock);
    const char *copy = string ? arena_strdup(run->mem, string) : NULL;
    pthread_mutex_unlock(&run->lock);
    return copy;
}

static void check_function(void *context, uint32_t index) {
    check_run *run = context;
    const imported_function *imported = &run->imported->functions.items[index];
    checked_function *checked = &run->functions[index];
    arena *mem = arena_new();
    select_job job = imported->job;
    job.stats = &(select_stats){0};
    diag why_not;
    const machine_function *function = imported->why_not ? NULL : select_function(mem, &job, &why_not);
    if (function)
        checked->outcome = compare_function(mem, &job, function, run->options);
    else
        checked->fallback = kept(run, imported->why_not ? imported->why_not : why_not.message);
    checked->outcome.difference = kept(run, checked->outcome.difference);
    checked->outcome.why_not = kept(run, checked->outcome.why_not);
    arena_free(mem);
}

static bool check_opened(arena *mem, module *opened, const check_options *options, checked_functions *result,
                         diag *error) {
    const compile_options *how = &options->compile;
    const session *loaded = session_new(opened->mem, opened->target, &how->session, error);
    const imported_module *imported = loaded ? module_import(opened, loaded, how->codegen.cpu, error) : NULL;
    if (!imported)
        return false;
    vec_each (function, &imported->functions)
        vec_push(mem, result, (checked_function){.name = arena_strdup(mem, function->name)});
    check_run run = {imported, &options->comparison, result->items, mem, PTHREAD_MUTEX_INITIALIZER};
    parallel_run(&(parallel_job){result->count, options->threads, check_function, options->progress, &run});
    vec_each (function, result) {
        if (function->fallback && how->selection.forbid_fallback)
            return diag_fail_at(error, (source_position){.file = opened->name}, "cannot select function '%s': %s",
                                function->name, function->fallback);
        if (function->fallback)
            function->outcome.why_not = arena_printf(mem, "it is left to LLVM: %s", function->fallback);
    }
    return true;
}

bool check_module(arena *mem, const ir_input *input, const check_options *options, checked_functions *result,
                  diag *error) {
    module *opened = module_open(input, &options->compile.codegen, error);
    if (!opened)
        return false;
    bool ok = check_opened(mem, opened, options, result, error);
    module_free(opened);
    return ok;
}
