#include "bench/measure.h"

#include "bench/assembly.h"
#include "bench/object.h"
#include "bench/simulator.h"
#include "support/clock.h"
#include "support/file.h"
#include "support/json.h"
#include "support/process.h"

#include <ctype.h>
#include <math.h>

const char *const metric_names[METRIC_COUNT] = {
    [METRIC_INSTRUCTIONS] = "instructions", [METRIC_BYTES] = "bytes",   [METRIC_CYCLES] = "cycles",
    [METRIC_REGISTERS] = "registers",       [METRIC_SPILLS] = "spills", [METRIC_EXECUTED] = "executed",
    [METRIC_SECONDS] = "select_seconds",
};

static const char *const block_map_flags[] = {BLOCK_MAP_FLAGS};

/* As --stats writes it, and without the control characters that would reach a terminal. */
static const char *clean_name(arena *mem, const char *name) {
    json_t *valid = json_any_string(name);
    text clean = {.mem = mem};
    for (const char *next = json_string_value(valid); *next; next++)
        text_printf(&clean, iscntrl((unsigned char)*next) ? "\\x%02X" : "%c", *next);
    json_decref(valid);
    return text_string(&clean);
}

measured_function *measurement_add(arena *mem, measurement *measured, const char *name) {
    measured_function *function = ARENA_NEW(mem, measured_function);
    function->name = clean_name(mem, name);
    for (metric each = 0; each < METRIC_COUNT; each++)
        function->figures[each] = NAN;
    HASH_ADD_STR(measured->functions, name, function);
    return function;
}

measured_function *measurement_find(const measurement *measured, const char *name) {
    measured_function *function;
    HASH_FIND_STR(measured->functions, name, function);
    return function;
}

/* The name of a function whose symbol is not mangled starts with an escape. */
measured_function *measurement_find_symbol(arena *mem, const measurement *measured, const char *name) {
    return measurement_find(measured, clean_name(mem, name + (name[0] == '\1')));
}

void measurement_free(measurement *measured) {
    HASH_CLEAR(hh, measured->functions);
}

/* One compilation. `report` is the path of the JSON in which the selector times itself. */
typedef struct {
    arena *mem, *scratch;
    const workload *input;
    const char *report;
    text assembly;
    measurement *result;
} compile_job;

static json_t *read_report(const compile_job *job, diag *error) {
    text contents = {.mem = job->scratch};
    return file_read(job->report, SIZE_MAX / 2, &contents, error) ? json_parse(job->report, &contents, error) : NULL;
}

static const char *string_at(const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

static bool read_stats(compile_job *job, diag *error) {
    json_t *stats = read_report(job, error);
    if (!stats)
        return false;
    each_function (function, job->result)
        function->fallback = "llc made it after selection";
    size_t index;
    json_t *entry;
    json_array_foreach (json_object_get(stats, "functions"), index, entry) {
        measured_function *function = measurement_find_symbol(job->scratch, job->result, string_at(entry, "name"));
        if (!function)
            continue;
        function->figures[METRIC_SECONDS] = json_number_value(json_object_get(entry, "seconds"));
        bool is_own = !strcmp(string_at(entry, "selector"), "eqsel");
        function->fallback = is_own ? NULL : arena_strdup(job->mem, string_at(entry, "reason"));
    }
    json_decref(stats);
    return true;
}

static void add_setting(arena *mem, string_vec *words, const char *flag, const char *value) {
    if (value)
        words_add(mem, words, flag, value, NULL);
}

static bool compile_with_eqsel(compile_job *job, const contender *subject, diag *error) {
    arena *mem = job->scratch;
    const codegen_options *llc = &job->input->llc;
    string_vec words = {0};
    words_add(mem, &words, subject->program, "opt", job->input->ir, "--stats", job->report, "-j1",
              llc->for_least_size ? "-Oz"
              : llc->for_size     ? "-Os"
                                  : arena_printf(mem, "-O%u", llc->level),
              llc->verify ? "-verify-machineinstrs" : NULL, NULL);
    if (llc->for_size && llc->level == 3)
        words_add(mem, &words, "-O3", NULL);
    add_setting(mem, &words, "-mtriple", llc->triple);
    add_setting(mem, &words, "-mcpu", llc->cpu);
    add_setting(mem, &words, "-mattr", llc->features);
    add_setting(mem, &words, "-relocation-model", llc->relocation_model);
    add_setting(mem, &words, "-code-model", llc->code_model);
    add_setting(mem, &words, "-float-abi", llc->float_abi);
    for (size_t i = 0; i < COUNT_OF(block_map_flags); i++)
        add_setting(mem, &words, "-Xllc", block_map_flags[i]);
    vec_each (flag, &llc->extra_flags)
        add_setting(mem, &words, "-Xllc", *flag);
    vec_each (flag, &subject->flags)
        vec_push(mem, &words, *flag);

    text errors = {.mem = mem};
    int status;
    if (!process_run(&(process){words, "", 0, &job->assembly, &errors}, &status, error))
        return false;
    if (status) {
        const char *cause = strstr(text_string(&errors), "error: ");
        return cause ? diag_fail(error, "%s", cause + strlen("error: "))
                     : diag_fail(error, "'eqsel opt' failed with status %d", status);
    }
    assembly_read(job->mem, job->input->machine, text_string(&job->assembly), job->result);
    return read_stats(job, error);
}

static bool is_selecting_pass(const char *name) {
    static const char *const parts[] = {"Instruction Selection", "IRTranslator",      "Legalizer",      "Localizer",
                                        "RegBankSelect",         "InstructionSelect", "RegBankCombiner"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strstr(name, parts[i]))
            return true;
    return false;
}

/* An event is written when it ends, so a function follows its passes. The trace has elapsed times, but eqsel
 * reports processor time, so they are scaled by the share of its life for which llc had a processor. */
static bool read_time_trace(compile_job *job, double busy_share, diag *error) {
    json_t *trace = read_report(job, error);
    if (!trace)
        return false;
    each_function (function, job->result)
        function->figures[METRIC_SECONDS] = 0;
    double seconds = 0;
    size_t index;
    json_t *event;
    json_array_foreach (json_object_get(trace, "traceEvents"), index, event) {
        const char *detail = string_at(json_object_get(event, "args"), "detail");
        if (!strcmp(string_at(event, "name"), "RunPass") && is_selecting_pass(detail)) {
            seconds += json_number_value(json_object_get(event, "dur")) * 1e-6;
        } else if (!strcmp(string_at(event, "name"), "OptFunction")) {
            measured_function *function = measurement_find_symbol(job->scratch, job->result, detail);
            if (function)
                function->figures[METRIC_SECONDS] += seconds * busy_share;
            seconds = 0;
        }
    }
    json_decref(trace);
    return true;
}

static void read_fallbacks(compile_job *job, char *warnings) {
    static const char label[] = "Instruction selection used fallback path for ";
    for (const char *line; (line = strsep(&warnings, "\n"));) {
        const char *found = strstr(line, label);
        measured_function *function =
            found ? measurement_find_symbol(job->scratch, job->result, found + strlen(label)) : NULL;
        if (function)
            function->fallback = "GlobalISel gave it up";
    }
}

static bool compile_with_llc(compile_job *job, const contender *subject, diag *error) {
    arena *mem = job->scratch;
    string_vec flags = {0};
    words_add(mem, &flags, BLOCK_MAP_FLAGS, "-time-trace", "-time-trace-granularity=5",
              arena_printf(mem, "-time-trace-file=%s", job->report), job->input->ir, NULL);
    if (subject->kind == SELECTOR_GLOBAL_ISEL)
        words_add(mem, &flags, "-global-isel", "-global-isel-abort=2", NULL);
    text errors = {.mem = mem};
    int status;
    double cpu_seconds;
    double start = clock_seconds();
    process child = {llc_command_line(mem, &job->input->llc, flags), "", 0, &job->assembly, &errors};
    if (!process_run_timed(&child, &status, &cpu_seconds, error))
        return false;
    double busy_share = fmin(1, cpu_seconds / (clock_seconds() - start));
    if (status) {
        const char *cause = strcasestr(text_string(&errors), "error: ");
        cause = cause ? cause + strlen("error: ") : "it crashed";
        return diag_fail(error, "llc failed: %.*s", (int)strcspn(cause, "\n"), cause);
    }
    assembly_read(job->mem, job->input->machine, text_string(&job->assembly), job->result);
    read_fallbacks(job, errors.chars);
    return read_time_trace(job, busy_share, error);
}

/* ARM's directives for the whole module would take away features that its functions have, such as NEON. */
static void blank_out_directives(text *assembly) {
    static const char *const directives[] = {"\n\t.cpu\t", "\n\t.fpu\t"};
    for (size_t i = 0; assembly->length && i < COUNT_OF(directives); i++) {
        char *found = memmem(assembly->chars, assembly->length, directives[i], strlen(directives[i]));
        if (found)
            memset(found + 1, ' ', strcspn(found + 1, "\n"));
    }
}

static bool assemble(compile_job *job, const char *stem, diag *error) {
    arena *mem = job->scratch;
    measurement *result = job->result;
    const char *source = arena_printf(mem, "%s.s", stem);
    result->object = arena_printf(job->mem, "%s.o", stem);
    string_vec words = {0};
    words_add(mem, &words, "llvm-mc-22", arena_printf(mem, "-triple=%s", job->input->llc.triple), "-filetype=obj",
              "-save-temp-labels", source, "-o", result->object, NULL);
    add_assembler_flags(mem, job->input, &words);
    blank_out_directives(&job->assembly);
    object_layout layout;
    if (!file_write(source, job->assembly.chars, job->assembly.length, error) || !process_check(words, NULL, error) ||
        !object_read(mem, result->object, &layout, error))
        return false;
    result->text_bytes = layout.text_bytes;
    result->constant_bytes = layout.constant_bytes;
    each_function (function, result)
        function->figures[METRIC_BYTES] = (double)(object_address(&layout, ".Lfunc_end%u", function->number) -
                                                   object_address(&layout, ".Lfunc_begin%u", function->number));
    object_free(&layout);
    return true;
}

bool measure_code(arena *mem, const workload *input, const contender *subject, const char *stem, measurement *result,
                  diag *error) {
    *result = (measurement){0};
    arena *scratch = arena_new();
    compile_job job = {mem, scratch, input, arena_printf(scratch, "%s.json", stem), {.mem = scratch}, result};
    bool ok = (subject->kind == SELECTOR_EQSEL ? compile_with_eqsel : compile_with_llc)(&job, subject, error) &&
              assemble(&job, stem, error);
    arena_free(scratch);
    return ok;
}

bool measure(arena *mem, const workload *input, const contender *subject, const char *stem, measurement *result,
             diag *error) {
    return measure_code(mem, input, subject, stem, result, error) && estimate_cycles(input, result, error);
}
