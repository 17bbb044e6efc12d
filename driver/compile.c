#include "driver/compile.h"

#include "driver/stats.h"
#include "explain/export.h"
#include "support/clock.h"

static bool report_fallbacks(arena *mem, const module *opened, const selection *selected, bool forbidden,
                             compilation *result, diag *error) {
    result->functions = opened->functions.count;
    for (uint32_t index = 0; index < opened->functions.count; index++) {
        const char *why_not = selected->why_not[index];
        if (!why_not)
            continue;
        const char *name = text_printable(mem, opened->functions.items[index].summary.name);
        if (forbidden)
            return diag_fail_at(error, (source_position){.file = opened->name}, "cannot select function '%s': %s", name,
                                why_not);
        result->left_to_llvm++;
        vec_push(mem, &result->warnings,
                 arena_printf(mem, "%s: function '%s' is left to LLVM: %s", opened->name, name, why_not));
    }
    return true;
}

static bool emit(module *opened, const selection *selected, emit_kind kind, text *out, diag *error) {
    if (kind == EMIT_DAG) {
        for (uint32_t index = 0; index < opened->functions.count; index++)
            if (selected->documents[index])
                text_puts(out, selected->documents[index]);
        return true;
    }
    if (kind == EMIT_MIR) {
        module_print_mir(opened, selected->documents, out);
        return true;
    }
    text mir = {.mem = arena_new()};
    module_print_mir(opened, selected->documents, &mir);
    bool ok = module_finish(opened, &mir, kind == EMIT_OBJECT, out, error);
    arena_free(mir.mem);
    return ok;
}

static bool compile_module(arena *mem, module *opened, const compile_options *options, compilation *result,
                           diag *error) {
    const session *loaded = session_new(mem, opened->target, &options->session, error);
    if (!loaded)
        return false;
    selection_options how = options->selection;
    how.as_dag = options->emit == EMIT_DAG;
    how.timed = options->want_stats;
    graph_export kept = {.mem = mem};
    select_observer exporter = export_observer(&kept);
    how.observer = options->emit == EMIT_EGRAPH ? &exporter : NULL;
    const selection_plan *plan = selection_plan_new(mem, loaded, opened);
    const selection *selected = select_module(mem, plan, &how);
    result->log = selected->log;

    double start = clock_seconds();
    if (!report_fallbacks(mem, opened, selected, options->forbid_fallback, result, error))
        return false;
    if (options->emit == EMIT_EGRAPH)
        egraph_json_write(&result->output, kept.graphs.items, kept.graphs.count);
    else if (!emit(opened, selected, options->emit, &result->output, error))
        return false;
    if (options->want_stats)
        stats_print(plan, selected, clock_seconds() - start, &result->stats);
    return true;
}

bool compile(arena *mem, const ir_input *input, const compile_options *options, compilation *result, diag *error) {
    *result = (compilation){.output = {.mem = mem}, .stats = {.mem = mem}};
    module *opened = module_open(input, &options->llc, error);
    if (!opened)
        return false;
    bool ok = compile_module(mem, opened, options, result, error);
    vec_each (warning, &opened->warnings)
        vec_push(mem, &result->warnings, arena_strdup(mem, *warning));
    module_free(opened);
    return ok;
}
