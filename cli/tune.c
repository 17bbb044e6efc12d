#include "bench/tune/fit.h"
#include "bench/tune/search.h"
#include "cli/compile_options.h"
#include "cli/print.h"
#include "cli/signals.h"
#include "rules/cost_file.h"
#include "support/file.h"
#include "support/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { REPORT_VERSION = 1, DEFAULT_STEPS = 60, MOST_STEPS = 10000, MOST_THREADS = 256, JSON_DIGITS = 12 };
enum { RUN_SECONDS = 600 };

static const cli_option options[] = {
    {"-o", "FILE", "write the cost file, or board's program, here"},
    {"--name", "PROCESSOR", "the name in the cost file (default: -mcpu's, or the base model's)"},
    {"--json", "FILE", "write the report as JSON; '-' takes the table's place"},
    {"--seed", "N", "picks what is held out, and what is tried (default: 1)"},
    {"--minimise", "cycles|bytes", "what search scores (default: cycles)"},
    {"--command", "COMMAND", "score by the number that this shell command prints, given a cost file and a source"},
    {"--train", "ARGUMENTS", "tune each function that is hot in a run under QEMU with these arguments; may repeat"},
    {"--test", "ARGUMENTS", "report the gain on a run with these, which search does not see; may repeat"},
    {"--ldflag", "FLAG", "pass a flag or a file to clang when linking such a program; may repeat"},
    {"--steps", "N", "how many trials search makes (default: 60)"},
    {"--cflag", "FLAG", "pass a flag to clang for source files; may repeat"},
    {"-j", "N", "score N files at once (default: one for each core)"},
    {0},
};

typedef struct {
    const cli_arguments *arguments;
    compile_options compile;
    const char *output;
    uint64_t seed;
    tuning subject;
    const char *origin; /* heads the cost file */
    text summary;
    json_t *report;
    diag error;
} tune_run;

static void name_subject(tune_run *self) {
    const char *cpu = self->subject.llc.cpu;
    self->subject.tuned.name = cli_value(self->arguments, "--name", cpu ? cpu : self->subject.base->name);
}

static bool open_subject(tune_run *self) {
    if (!tuning_open(&self->subject, &self->compile.session, &self->error))
        return false;
    name_subject(self);
    return true;
}

static void report_names(tune_run *self, const char *key, const char *title, string_vec names) {
    json_t *list = json_array();
    vec_each (name, &names) {
        json_array_append_new(list, json_any_string(*name));
        text_printf(&self->summary, "%s%s%s%s", name == names.items ? title : "", name == names.items ? ": " : ", ",
                    *name, name == &vec_last(&names) ? "\n" : "");
    }
    json_object_set_new(self->report, key, list);
}

static void print_changes(text *out, const json_t *changes, bool has_sections) {
    if (json_array_size(changes))
        text_printf(out, "%-34s %9s %9s\n", "Changed", "before", "after");
    else if (!has_sections)
        text_puts(out, "No figure changed.\n");
    size_t index;
    json_t *change;
    json_array_foreach (changes, index, change)
        text_printf(out, "  %-32s %9g %9g\n", json_string_value(json_object_get(change, "figure")),
                    json_number_value(json_object_get(change, "before")),
                    json_number_value(json_object_get(change, "after")));
}

/* The file is read back first, which checks its name. */
static bool write_results(tune_run *self) {
    arena *mem = self->arguments->mem;
    const tuning *subject = &self->subject;
    text model = {.mem = mem};
    cost_model_write(&subject->tuned, subject->rules, self->origin, &model);
    if (!cost_model_read(mem, subject->rules, NULL, self->output, model.chars, model.length, &self->error) ||
        !file_write(self->output, model.chars, model.length, &self->error))
        return false;
    json_t *changes = tuning_changes(subject);
    json_object_set_new(self->report, "changes", changes);
    text table = {.mem = mem};
    print_changes(&table, changes, subject->tuned.sections.count > 0);
    text_puts(&table, text_string(&self->summary));
    const char *json_path = cli_value(self->arguments, "--json", NULL);
    bool output_is_taken = !strcmp(self->output, "-") || (json_path && !strcmp(json_path, "-"));
    fputs(table.chars, output_is_taken ? stderr : stdout);
    text json = {.mem = mem};
    json_append(&json, json_incref(self->report), JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
    return !json_path || file_write(json_path, json.chars, json.length, &self->error);
}

static bool run_derive(tune_run *self) {
    if (!self->compile.codegen.cpu)
        cli_usage_error(self->arguments->command, "derive needs -mcpu");
    string_vec lacking = {0};
    if (!open_subject(self) || !tune_derive(&self->subject, &lacking, &self->error))
        return false;
    report_names(self, "lacking", "Not modelled for this processor, so unchanged", lacking);
    static const char *const settings[] = {"-mtriple", "-mcpu", "-mattr", "--name"};
    text origin = {.mem = self->arguments->mem};
    text_puts(&origin, "Latencies and throughputs in cycles, as LLVM models them:\neqsel tune derive");
    for (size_t index = 0; index < COUNT_OF(settings); index++) {
        string_vec values = cli_values(self->arguments, settings[index]);
        vec_each (value, &values)
            text_printf(&origin, " %s=%s", settings[index], *value);
    }
    self->origin = origin.chars;
    return write_results(self);
}

static bool run_board(tune_run *self) {
    text program = {.mem = self->arguments->mem};
    return open_subject(self) && tune_write_board(&self->subject, &program, &self->error) &&
           file_write(self->output, program.chars, program.length, &self->error);
}

static bool run_fit(tune_run *self) {
    measurements data;
    if (!open_subject(self) || !measurements_read(self->arguments->mem, self->subject.rules,
                                                  self->arguments->operands.items[1], &data, &self->error))
        return false;
    vec_each (name, &data.ignored_columns)
        cli_warn("the column '%s' is no timing class, and is ignored", *name);
    fit_report fit = tune_fit(&self->subject, &data, self->seed);
    json_object_update_new(self->report,
                           json_pack("{s:i,s:i}", "rows", (int)data.blocks.count, "held_out_rows", (int)fit.held_out));
    if (fit.held_out) {
        json_object_set_new(self->report, "held_out_error",
                            json_pack("{s:f,s:f}", "before", fit.base_error, "after", fit.error));
        text_printf(&self->summary, "Mean error on %u held-out rows of %u: %.1f%% before, %.1f%% after\n", fit.held_out,
                    data.blocks.count, 100 * fit.base_error, 100 * fit.error);
    } else {
        text_puts(&self->summary, "There are too few rows to hold any out, so the error is unknown.\n");
    }
    report_names(self, "inseparable", "Not separable from each other, so unchanged", fit.tangled);
    report_names(self, "unmeasured", "In no row, so unchanged", fit.unmeasured);
    self->origin = "Latencies and throughputs in cycles, fitted to measurements by `eqsel tune fit`.";
    return write_results(self);
}

static json_t *report_score(tune_run *self, const char *label, double before, double after) {
    text_printf(&self->summary, before < 1e6 ? "  %-32s %9.6g %9.6g" : "  %-32s %9.0f %9.0f", label, before, after);
    text_printf(&self->summary, before > 0 ? "  %+.2f%%\n" : "\n", 100 * (after / before - 1));
    return json_pack("{s:f,s:f}", "before", before, "after", after);
}

static void report_functions(tune_run *self, const search_report *found) {
    text_printf(&self->summary, "%-34s %9s %9s\n", "Hot functions (cycles in training)", "before", "after");
    json_t *functions = json_array();
    vec_each (function, &found->functions) {
        json_t *entry = report_score(self, text_printable(self->arguments->mem, function->name),
                                     round(function->before), round(function->after));
        json_object_set_new(entry, "name", json_any_string(function->name));
        json_array_append_new(functions, entry);
    }
    json_object_set_new(self->report, "functions", functions);
}

static void report_search(tune_run *self, const corpus *inputs, const journal *saved, const search_report *found) {
    const char *goal = inputs->command ? "command" : metric_names[inputs->goal];
    const char *searched = inputs->training_runs.count ? "sections" : "weights";
    if (inputs->training_runs.count)
        report_functions(self, found);
    text_printf(&self->summary, "Score (%s)\n", goal);
    json_t *training = report_score(self, "training", found->base.training, found->best.training);
    json_t *held_out = report_score(self, "held out", found->base.held_out, found->best.held_out);
    json_object_update_new(self->report,
                           json_pack("{s:o,s:o,s:s,s:b,s:i}", "training", training, "held_out", held_out, "goal", goal,
                                     "accepted", found->accepted, "resumed", (int)saved->resumed));
    if (saved->stale)
        cli_warn("the saved trials were of another search, so this one started afresh");
    vec_each (warning, &found->warnings)
        cli_warn("%s", *warning);
    if (saved->resumed)
        text_printf(&self->summary, "Resumed after %u trials.\n", saved->resumed);
    if (!found->accepted)
        text_printf(&self->summary, "The best %s are worse on the held-out part, so the file keeps the base's.\n",
                    searched);
    self->origin = arena_printf(inputs->mem,
                                "With %s from `eqsel tune search`. Latencies and throughputs are in cycles.", searched);
}

static bool open_corpus(tune_run *self, corpus *inputs) {
    const cli_arguments *arguments = self->arguments;
    codegen_options *llc = &self->subject.llc;
    for (uint32_t index = 1; index < arguments->operands.count; index++)
        if (!sources_add(inputs->mem, arguments->operands.items[index], &inputs->sources, &self->error))
            return false;
    if (!corpus_prepare(inputs, llc, cli_values(arguments, "--cflag"), &self->error))
        return false;
    const workload *first = &inputs->files.items[0];
    llc->triple = first->llc.triple;
    if (!tuning_open_session(&self->subject, &self->compile.session, llc->cpu ? llc->cpu : first->cpu, &self->error))
        return false;
    name_subject(self);
    return true;
}

static bool search_corpus(tune_run *self, corpus *inputs, uint32_t steps) {
    const char *path = arena_printf(inputs->mem, "%s.trials", self->output);
    journal saved = {0};
    search_report found;
    bool ok = open_corpus(self, inputs) && journal_open(&saved, path, &self->subject, inputs, &self->error) &&
              (inputs->training_runs.count ? tune_sections : tune_weights)(&self->subject, inputs, steps, &saved,
                                                                           &found, &self->error);
    journal_close(&saved);
    if (!ok)
        return false;
    report_search(self, inputs, &saved, &found);
    if (!write_results(self))
        return false;
    remove(path);
    return true;
}

static bool run_search(tune_run *self) {
    const cli_arguments *arguments = self->arguments;
    if (!strcmp(self->output, "-"))
        cli_usage_error(arguments->command, "search saves its trials beside the output, so -o must name a file");
    if (cli_has(arguments, "--command") + cli_has(arguments, "--minimise") + cli_has(arguments, "--train") > 1)
        cli_usage_error(arguments->command, "give only one of --command, --minimise and --train");
    if (cli_has(arguments, "--train") != cli_has(arguments, "--test"))
        cli_usage_error(arguments->command, "--train and --test need each other");
    uint32_t steps = (uint32_t)cli_integer(arguments, "--steps", 1, MOST_STEPS, DEFAULT_STEPS);
    temporary_folder folder;
    corpus inputs = {
        .mem = arguments->mem,
        .folder = &folder,
        .selector = {"eqsel", SELECTOR_EQSEL, "/proc/self/exe", cli_session_flags(arguments)},
        .goal = strcmp(cli_value(arguments, "--minimise", ""), "bytes") ? METRIC_CYCLES : METRIC_BYTES,
        .command = cli_value(arguments, "--command", NULL),
        .training_runs = cli_values(arguments, "--train"),
        .held_out_runs = cli_values(arguments, "--test"),
        .how_to_run = {.link_flags = cli_values(arguments, "--ldflag"), .seconds = RUN_SECONDS},
        .seed = self->seed,
        .threads = (uint32_t)cli_integer(arguments, "-j", 1, MOST_THREADS, 0),
    };
    if (!folder_open(arguments->mem, &folder, &self->error))
        return false;
    cli_note_on_signal("interrupted: the same command resumes the search");
    bool ok = search_corpus(self, &inputs, steps);
    cli_note_on_signal(NULL);
    folder_close(&folder);
    return ok;
}

typedef struct {
    const char *name;
    bool (*run)(tune_run *self);
    uint32_t least_files, most_files;
    const char *files; /* for messages */
} tune_mode;

static const tune_mode *choose_mode(const cli_arguments *arguments) {
    static const tune_mode modes[] = {{"derive", run_derive, 0, 0, "no files"},
                                      {"board", run_board, 0, 0, "no files"},
                                      {"fit", run_fit, 1, 1, "one CSV file"},
                                      {"search", run_search, 1, UINT32_MAX, "the files or folders of a corpus"}};
    static const char *const search_options[] = {"--minimise", "--command", "--train", "--test",
                                                 "--ldflag",   "--steps",   "--cflag", "-j"};
    const tune_mode *mode = modes;
    while (strcmp(mode->name, arguments->operands.items[0]) != 0)
        if (++mode == modes + COUNT_OF(modes))
            cli_usage_error(arguments->command, "the mode is derive, board, fit or search, not '%s'",
                            arguments->operands.items[0]);
    uint32_t files = arguments->operands.count - 1;
    if (files < mode->least_files || files > mode->most_files)
        cli_usage_error(arguments->command, "%s takes %s", mode->name, mode->files);
    if (!cli_has(arguments, "-o"))
        cli_usage_error(arguments->command, "%s needs -o", mode->name);
    if (mode->run == run_search)
        return mode;
    if (!cli_has(arguments, "-mtriple"))
        cli_usage_error(arguments->command, "%s needs -mtriple", mode->name);
    for (size_t index = 0; index < COUNT_OF(search_options); index++)
        if (cli_has(arguments, search_options[index]))
            cli_usage_error(arguments->command, "%s is only for search", search_options[index]);
    return mode;
}

static int run(const cli_arguments *arguments) {
    const tune_mode *mode = choose_mode(arguments);
    tune_run self = {.arguments = arguments,
                     .compile = cli_compile_options(arguments),
                     .output = cli_value(arguments, "-o", NULL),
                     .seed = cli_integer(arguments, "--seed", 0, UINT32_MAX, 1),
                     .summary.mem = arguments->mem,
                     .report = json_pack("{s:i,s:s}", "version", REPORT_VERSION, "mode", mode->name)};
    self.subject = (tuning){.mem = arguments->mem, .llc = self.compile.codegen, .progress = cli_progress};
    bool ok = mode->run(&self);
    json_decref(self.report);
    return ok ? EXIT_SUCCESS : cli_fail(&self.error);
}

const cli_command tune_command = {
    .name = "tune",
    .summary = "Write a cost file from LLVM's model, from measurements on a board, or by search on a corpus",
    .operands = "derive|board|fit|search [FILE|DIR...]",
    .description = "derive takes latencies and throughputs from LLVM. board writes a microbenchmark in C, and fit "
                   "reads the CSV that it prints.\nsearch tries weights on a corpus, or with --train a section for "
                   "each hot function of a program. It resumes after an interrupt.\n"
                   "Each starts from --cost-model, or from the built-in model of the processor.",
    .examples = "eqsel tune derive -mtriple=aarch64-linux-gnu -mcpu=cortex-a72 -o a72.cost\n"
                "eqsel tune board -mtriple=aarch64-linux-gnu -o board.c\n"
                "eqsel tune fit board.csv -mtriple=aarch64-linux-gnu --name my-board -o board.cost\n"
                "eqsel tune search src --cost-model board.cost -o tuned.cost\n"
                "eqsel tune search src -mcpu=cortex-a55 --train small.txt --test other.txt -o program.cost",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .options = {options, cli_codegen_options, cli_session_options},
    .run = run,
};
