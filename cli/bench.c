#include "bench/report.h"
#include "cli/compile_options.h"
#include "cli/print.h"
#include "support/file.h"
#include "support/json.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_TOP = 5, DEFAULT_RUN_SECONDS = 60, MOST_THREADS = 256 };

static const cli_option options[] = {
    {"--run", NULL, "run each program under QEMU, compare outputs, and count instructions"},
    {"--run-with", "COMMAND", "run each program as the argument of this shell command instead"},
    {"--arg", "WORD", "pass an argument to each program; may repeat"},
    {"--run-limit", "SECONDS", "stop a program after this long (default: 60)"},
    {"--cflag", "FLAG", "pass a flag to clang for source files; may repeat"},
    {"--ldflag", "FLAG", "pass a flag or a file to clang when linking; may repeat"},
    {"--baseline", "globalisel|greedy|none", "measure only this baseline beside SelectionDAG; may repeat"},
    {"--compare", "OLD.json", "add the figures that --json saved earlier as a baseline"},
    {"--max-regression", "PERCENT", "with --compare, fail if a figure rose by more, or a function now falls back"},
    {"--json", "FILE", "write the results as JSON; '-' takes the table's place"},
    {"--csv", "FILE", "write a row for each function and selector"},
    {"--html", "FILE", "write a report with a plot and side-by-side assembly"},
    {"--top", "N", "list the N best and worst functions and the N hottest blocks (default: 5)"},
    {"-j", "N", "measure N files at once (default: one for each core)"},
    {0},
};

static bool wants_baseline(const cli_arguments *arguments, const char *name) {
    string_vec wanted = cli_values(arguments, "--baseline");
    vec_each (each, &wanted)
        if (!strcmp(*each, name))
            return true;
    return !wanted.count;
}

static void add_selectors(const cli_arguments *arguments, bench_plan *plan) {
    static const char this_program[] = "/proc/self/exe";
    arena *mem = arguments->mem;
    vec_push(mem, &plan->selectors, (contender){"eqsel", SELECTOR_EQSEL, this_program, cli_session_flags(arguments)});
    vec_push(mem, &plan->selectors, (contender){.name = "selectiondag", .kind = SELECTOR_SELECTION_DAG});
    if (wants_baseline(arguments, "globalisel"))
        vec_push(mem, &plan->selectors, (contender){.name = "globalisel", .kind = SELECTOR_GLOBAL_ISEL});
    if (wants_baseline(arguments, "greedy")) {
        string_vec flags = cli_session_flags(arguments);
        vec_push(mem, &flags, "--greedy");
        vec_push(mem, &plan->selectors, (contender){"greedy", SELECTOR_EQSEL, this_program, flags});
    }
}

static void require(const cli_arguments *arguments, const char *option, bool met, const char *needed) {
    if (cli_has(arguments, option) && !met)
        cli_usage_error(arguments->command, "%s needs %s", option, needed);
}

static bench_plan read_plan(const cli_arguments *arguments) {
    bench_plan plan = {
        .llc = cli_compile_options(arguments).codegen,
        .clang_flags = cli_values(arguments, "--cflag"),
        .threads = (uint32_t)cli_integer(arguments, "-j", 1, MOST_THREADS, 0),
        .run = cli_has(arguments, "--run") || cli_has(arguments, "--run-with"),
        .how_to_run = {.command = cli_value(arguments, "--run-with", NULL),
                       .arguments = cli_values(arguments, "--arg"),
                       .link_flags = cli_values(arguments, "--ldflag"),
                       .seconds = cli_real(arguments, "--run-limit", DEFAULT_RUN_SECONDS)},
        .progress = cli_progress,
    };
    add_selectors(arguments, &plan);
    require(arguments, "--arg", plan.run, "--run");
    require(arguments, "--ldflag", plan.run, "--run");
    require(arguments, "--run-limit", plan.run, "--run");
    require(arguments, "--max-regression", cli_has(arguments, "--compare"), "--compare");
    require(arguments, "-mcpu", arguments->operands.count || plan.llc.triple,
            "-mtriple, as the suite has three targets");
    return plan;
}

static double read_allowance(const cli_arguments *arguments) {
    const char *given = cli_value(arguments, "--max-regression", "0");
    char *end;
    double percent = strtod(given, &end);
    if (end == given || !(percent >= 0) || (*end && strcmp(end, "%") != 0))
        cli_usage_error(arguments->command, "--max-regression takes a percentage from 0 up, not '%s'", given);
    return percent;
}

static bool measure_operands(const cli_arguments *arguments, bench_plan plan, bench_results *results, diag *error) {
    arena *mem = arguments->mem;
    vec_each (path, &arguments->operands)
        if (!sources_add(mem, *path, &plan.sources, error))
            return false;
    temporary_folder folder;
    if (!folder_open(mem, &folder, error))
        return false;
    plan.folder = &folder;
    bool ok = (plan.sources.count || sources_add_suite(mem, folder.path, plan.llc.triple, &plan.sources, error)) &&
              bench_measure_all(mem, &plan, results, error);
    folder_close(&folder);
    vec_each (message, &results->skipped)
        cli_warn("%s", *message);
    return ok;
}

static bool write_reports(const cli_arguments *arguments, const bench_results *results, uint32_t top, diag *error) {
    static const struct {
        const char *option;
        void (*print)(text *, const bench_results *);
    } formats[] = {{"--json", report_json}, {"--csv", report_csv}, {"--html", report_html}};
    bool output_is_taken = false;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        output_is_taken |= !strcmp(cli_value(arguments, formats[i].option, ""), "-");
    text table = {.mem = arguments->mem};
    report_table(&table, results, top);
    if (output_is_taken)
        fputs(text_string(&table), stderr);
    else if (!file_write("-", table.chars, table.length, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *path = cli_value(arguments, formats[i].option, NULL);
        if (!path)
            continue;
        text report = {.mem = arguments->mem};
        formats[i].print(&report, results);
        if (!file_write(path, report.chars, report.length, error))
            return false;
    }
    return true;
}

static bool check_regressions(const bench_results *results, double percent, diag *error) {
    string_vec regressions = find_regressions(results, percent);
    vec_each (message, &regressions)
        fprintf(stderr, "regression: %s\n", *message);
    return !regressions.count || diag_fail(error, "the results are worse than the saved ones");
}

static int run(const cli_arguments *arguments) {
    bench_plan plan = read_plan(arguments);
    double allowance = read_allowance(arguments);
    uint32_t top = (uint32_t)cli_integer(arguments, "--top", 0, INT32_MAX, DEFAULT_TOP);
    const char *earlier = cli_value(arguments, "--compare", NULL);
    diag error = {0};
    json_t *saved = earlier ? saved_results_read(earlier, &error) : NULL;
    bench_results results = {0};
    bool ok = (!earlier || saved) && measure_operands(arguments, plan, &results, &error) &&
              (!saved || results_add_previous(&results, saved, &error)) &&
              write_reports(arguments, &results, top, &error) &&
              (bench_is_sound(&results) || diag_fail(&error, "see the lines that start with FAILED")) &&
              (!cli_has(arguments, "--max-regression") || check_regressions(&results, allowance, &error));
    bench_results_free(&results);
    json_decref(saved);
    return ok ? EXIT_SUCCESS : cli_fail(&error);
}

const cli_command bench_command = {
    .name = "bench",
    .summary = "Compare eqsel with SelectionDAG, GlobalISel and its own rules applied greedily",
    .operands = "[FILE|DIR...]",
    .description = "Files are IR, C, C++, OpenCL, HIP or a compile_commands.json.\nWithout any, it measures a built-in "
                   "suite of real code for all three "
                   "targets.\nC is compiled for AArch64 and OpenCL for AMDGPU, unless -mtriple names a target.",
    .examples = "eqsel bench --html report.html\n"
                "eqsel bench program.c -mtriple=armv7a-linux-gnueabihf --run\n"
                "eqsel bench build/compile_commands.json\n"
                "eqsel bench src --cflag=-Iinclude --json old.json\n"
                "eqsel bench src --cflag=-Iinclude --rules mine.rules --compare old.json --max-regression=0.5",
    .max_operands = UINT32_MAX,
    .options = {options, cli_codegen_options, cli_session_options},
    .run = run,
};
