#include "bench/tune/corpus.h"

#include "bench/programs.h"
#include "support/file.h"
#include "support/parallel.h"
#include "support/process.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>

enum { HELD_OUT_ONE_IN = 3 };

const char *corpus_stem(arena *mem, const corpus *self, uint32_t index) {
    return arena_printf(mem, "%s/%u", self->folder->path, index);
}

/* Leaves only the programs, each with the files that it needs. */
static bool prepare_programs(corpus *self, diag *error) {
    uint32_t count = self->files.count;
    workload **files = ARENA_ARRAY(self->mem, workload *, count);
    for (uint32_t i = 0; i < count; i++)
        files[i] = &self->files.items[i];
    if (!programs_link(self->mem, files, count, ARENA_ARRAY(self->mem, bool, count), error))
        return false;
    self->files.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (files[i]->is_program)
            self->files.items[self->files.count++] = *files[i];
    if (!self->files.count)
        return diag_fail(error, "nothing to run: no file for AArch64 or ARM defines main");
    self->how_to_run.plugin = qemu_plugin_build(self->mem, bench_paths, self->folder->path, error);
    return self->how_to_run.plugin != NULL;
}

bool corpus_prepare(corpus *self, const codegen_options *llc, string_vec clang_flags, diag *error) {
    vec_each (source, &self->sources) {
        workload file;
        if (!workload_prepare(self->mem, *source, llc, clang_flags, corpus_stem(self->mem, self, self->files.count),
                              &file, error))
            return false;
        vec_push(self->mem, &self->files, file);
        if (file.machine != self->files.items[0].machine)
            return diag_fail_at(error, (source_position){.file = file.name}, "it is for %s, but %s is for %s",
                                file.machine->name, self->files.items[0].name, self->files.items[0].machine->name);
    }
    return !self->training_runs.count || prepare_programs(self, error);
}

static const char *model_path(arena *mem, const corpus *self) {
    return arena_printf(mem, "%s/trial.cost", self->folder->path);
}

bool corpus_set_model(const corpus *self, const text *model, diag *error) {
    return file_write(model_path(model->mem, self), model->chars, model->length, error);
}

contender corpus_selector(arena *mem, const corpus *self) {
    contender selector = self->selector;
    selector.flags = (string_vec){0};
    vec_each (flag, &self->selector.flags)
        vec_push(mem, &selector.flags, *flag);
    words_add(mem, &selector.flags, "--cost-model", model_path(mem, self), NULL);
    return selector;
}

typedef VEC(double) figure_vec;

typedef struct {
    arena *mem;
    figure_vec figures; /* one for each function, or one for the file */
    bool ok;
    diag error;
} file_score;

typedef struct {
    const corpus *corpus;
    file_score *files;
} scoring;

static bool measure_functions(const scoring *job, uint32_t index, file_score *result) {
    const corpus *self = job->corpus;
    contender selector = corpus_selector(result->mem, self);
    measurement measured;
    bool ok = measure(result->mem, &self->files.items[index], &selector, corpus_stem(result->mem, self, index),
                      &measured, &result->error);
    each_function (function, &measured)
        if (!function->fallback)
            vec_push(result->mem, &result->figures, function->figures[self->goal]);
    measurement_free(&measured);
    return ok;
}

static bool run_command(const scoring *job, uint32_t index, file_score *result) {
    arena *mem = result->mem;
    string_vec words = {0};
    words_add(mem, &words, "sh", "-c", arena_printf(mem, "%s \"$@\"", job->corpus->command), "sh",
              model_path(mem, job->corpus), job->corpus->sources.items[index].path, NULL);
    text output = {.mem = mem};
    if (!process_check(words, &output, &result->error))
        return false;
    const char *last = "";
    char *rest = arena_strdup(mem, text_string(&output));
    for (const char *word; (word = strsep(&rest, " \t\r\n"));)
        last = *word ? word : last;
    char *end;
    double number = strtod(last, &end);
    vec_push(mem, &result->figures, number);
    return (*last && !*end && isfinite(number)) ||
           diag_fail(&result->error, "the command's output must end with a number, not '%.40s'", last);
}

static void score_file(void *context, uint32_t index) {
    const scoring *job = context;
    file_score *result = &job->files[index];
    result->mem = arena_new();
    result->ok = (job->corpus->command ? run_command : measure_functions)(job, index, result);
}

/* One of each few neighbours is held out, so that both parts sample every file. */
static corpus_score combine(const corpus *self, figure_vec figures) {
    bool is_mean = !self->command && self->goal == METRIC_CYCLES;
    random_source random = {self->seed};
    double sums[2] = {0};
    uint32_t counts[2] = {0};
    uint32_t chosen = 0;
    for (uint32_t index = 0; index < figures.count; index++) {
        uint32_t left = figures.count - index;
        if (index % HELD_OUT_ONE_IN == 0)
            chosen = index + random_below(&random, left < HELD_OUT_ONE_IN ? left : HELD_OUT_ONE_IN);
        if (is_mean && figures.items[index] <= 0)
            continue;
        sums[index == chosen] += is_mean ? log(figures.items[index]) : figures.items[index];
        counts[index == chosen]++;
    }
    for (size_t part = 0; is_mean && part < COUNT_OF(sums); part++)
        sums[part] = counts[part] ? exp(sums[part] / counts[part]) : 0;
    return (corpus_score){sums[0], sums[1]};
}

bool corpus_score_model(const corpus *self, const text *model, corpus_score *score, diag *error) {
    arena *mem = self->mem;
    scoring job = {self, ARENA_ARRAY(mem, file_score, self->files.count)};
    if (!corpus_set_model(self, model, error))
        return false;
    parallel_run(
        &(parallel_job){.count = self->files.count, .threads = self->threads, .task = score_file, .context = &job});
    figure_vec figures = {0};
    bool ok = true;
    for (uint32_t index = 0; index < self->files.count; index++) {
        const file_score *file = &job.files[index];
        if (ok && !file->ok)
            ok = diag_fail_at(error, (source_position){.file = self->files.items[index].name}, "%s",
                              file->error.message);
        vec_each (figure, &file->figures)
            vec_push(mem, &figures, *figure);
        arena_free(file->mem);
    }
    if (ok && figures.count < 2)
        return diag_fail(error, "the corpus needs at least two %s, so that one can be held out",
                         self->command ? "files" : "functions that eqsel selects");
    *score = combine(self, figures);
    return ok;
}
