#include "driver/check.h"

#include "check/decode/decode.h"
#include "driver/imports.h"
#include "support/parallel.h"
#include "targets/amdgpu/amdgpu.h"

#include <pthread.h>

typedef struct {
    const imported_module *imported, *given; /* the second may be NULL */
    comparison_options options;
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

static const select_job *as_given(const check_run *run, const char *name) {
    for (uint32_t i = 0; run->given && i < run->given->functions.count; i++) {
        const imported_function *function = &run->given->functions.items[i];
        if (!function->why_not && *name && !strcmp(function->name, name))
            return &function->job;
    }
    return NULL;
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
    comparison_options options = run->options;
    options.given = as_given(run, imported->name);
    if (function)
        checked->outcome = compare_function(mem, &job, function, &options);
    else
        checked->fallback = kept(run, imported->why_not ? imported->why_not : why_not.message);
    checked->outcome.difference = kept(run, checked->outcome.difference);
    checked->outcome.why_not = kept(run, checked->outcome.why_not);
    arena_free(mem);
}

/* LLVM stops once copies between the register banks are legal, and before it expands its pseudo-instructions. */
static const char *selected_by_llvm(const module *opened, module *twin, diag *error) {
    text code = {.mem = opened->mem};
    if (twin)
        return host_module_compile(twin->host, NULL, HOST_MACHINE_IR, &code, error) ? text_string(&code) : NULL;
    diag_fail_at(error, (source_position){.file = opened->name},
                 "LLVM's selection can be interpreted only for AMDGPU, and this is for %s", opened->target->name);
    return NULL;
}

/* `twin` is a second copy of a module for a GPU, and otherwise NULL. */
static bool check_opened(arena *mem, module *opened, module *twin, const check_options *options,
                         checked_functions *result, diag *error) {
    const compile_options *how = &options->compile;
    session_options reading = how->session;
    comparison_options comparing = options->comparison;
    if (options->llvm_selects) {
        reading.included = DECODE_RULES;
        if (!(comparing.llc_code = selected_by_llvm(opened, twin, error)))
            return false;
    }
    const session *loaded = session_new(opened->mem, opened->target, &reading, error);
    const imported_module *imported = loaded ? module_import(opened, loaded, how->codegen.cpu, error) : NULL;
    if (!imported)
        return false;
    vec_each (function, &imported->functions)
        vec_push(mem, result, (checked_function){.name = arena_strdup(mem, function->name)});
    /* LLVM's target refuses some constructs that its passes would have removed. */
    const imported_module *given =
        twin && !options->llvm_selects ? module_import_as_given(twin, loaded, how->codegen.cpu, &(diag){0}) : NULL;
    check_run run = {imported, given, comparing, result->items, mem, PTHREAD_MUTEX_INITIALIZER};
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
    bool is_gpu = opened->target == &amdgpu_target;
    module *twin = is_gpu ? module_open(input, &options->compile.codegen, error) : NULL;
    bool ok = (twin || !is_gpu) && check_opened(mem, opened, twin, options, result, error);
    if (twin)
        module_free(twin);
    module_free(opened);
    return ok;
}
