#include "driver/check.h"

#include "check/decode/decode.h"
#include "support/process.h"
#include "targets/amdgpu/amdgpu.h"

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

/* llc stops once copies between the register banks are legal, and before it expands its pseudo-instructions. */
static bool check_llc_selection(arena *mem, module *opened, const ir_input *input, compile_options how,
                                comparison_options options, checked_functions *result, diag *error) {
    if (opened->target != &amdgpu_target)
        return diag_fail_at(error, (source_position){.file = opened->name},
                            "LLVM's selection can be interpreted only for AMDGPU, and this is for %s",
                            opened->target->name);
    string_vec flags = {0};
    words_add(opened->mem, &flags, "-stop-before=finalize-isel", "-simplify-mir", NULL);
    text code = {.mem = opened->mem};
    if (!llc_run_ir(opened->mem, &opened->llc, flags, input, &code, &opened->warnings, error))
        return false;
    how.session.included = DECODE_RULES;
    options.llc_code = text_string(&code);
    return check_opened(mem, opened, &how, &options, result, error);
}

bool check_module(arena *mem, const ir_input *input, const compile_options *how, const comparison_options *options,
                  bool llvm_selects, checked_functions *result, diag *error) {
    module *opened = module_open(input, &how->llc, error);
    if (!opened)
        return false;
    bool ok = llvm_selects ? check_llc_selection(mem, opened, input, *how, *options, result, error)
                           : check_opened(mem, opened, how, options, result, error);
    module_free(opened);
    return ok;
}
