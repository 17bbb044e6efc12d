#include "driver/compile.h"

#include "driver/stats.h"
#include "explain/export.h"

static bool leaves_induction(void *context, const char *function) {
    return session_leaves_induction(((const selection *)context)->jobs.session, function);
}

static bool compile_module(arena *mem, module *opened, const compile_options *options, compilation *result,
                           diag *error) {
    static const host_output outputs[] = {[EMIT_ASSEMBLY] = HOST_ASSEMBLY, [EMIT_OBJECT] = HOST_OBJECT,
                                          [EMIT_MIR] = HOST_MACHINE_IR,    [EMIT_DAG] = HOST_NOTHING,
                                          [EMIT_EGRAPH] = HOST_NOTHING,    [EMIT_NOTHING] = HOST_NOTHING};
    const session *loaded = session_new(mem, opened->target, &options->session, error);
    if (!loaded)
        return false;
    selection_options how = options->selection;
    how.as_dag = options->emit == EMIT_DAG;
    how.timed = options->want_stats;
    graph_export kept = {.mem = mem};
    select_observer exporter = export_observer(&kept);
    how.observer = options->emit == EMIT_EGRAPH ? &exporter : how.observer;
    selection *run = selection_begin(mem, loaded, options->codegen.cpu, &how);
    host_client client = {selection_select, .context = run, .chooses_induction = selection_chooses_induction(&how),
                          .leaves_induction = leaves_induction};
    bool ok = host_module_compile(opened->host, &client, outputs[options->emit], &result->output, error);
    selection_end(run);
    result->selected = run;
    if (run->failed && !run->error.line)
        return diag_fail_at(error, (source_position){.file = opened->name}, "%s", run->error.message);
    if (run->failed)
        *error = run->error;
    if (run->failed || !ok)
        return false;
    selection_list_fallbacks(run, opened->name, &result->warnings);
    if (options->emit == EMIT_EGRAPH)
        egraph_json_write(&result->output, kept.graphs.items, kept.graphs.count);
    else if (options->emit == EMIT_DAG)
        result->output = run->dag;
    if (options->want_stats)
        stats_print(run, opened->parse_seconds, &result->stats);
    return true;
}

bool compile(arena *mem, const ir_input *input, const compile_options *options, compilation *result, diag *error) {
    *result = (compilation){.output = {.mem = mem}, .stats = {.mem = mem}};
    module *opened = module_open(input, &options->codegen, error);
    if (!opened)
        return false;
    bool ok = compile_module(mem, opened, options, result, error);
    vec_each (warning, &opened->warnings)
        vec_push(mem, &result->warnings, arena_strdup(mem, *warning));
    module_free(opened);
    return ok;
}
