#include "bench/results.h"

#include "bench/programs.h"
#include "support/parallel.h"

typedef struct pool pool;

struct pool {
    const bench_plan *plan;
    bench_results *results;
    diag *faults; /* for each source; its message is empty if it was prepared */
    run_options run;
    const char *label;
    void (*work)(pool *self, arena *mem, size_t job);
    uint32_t first_arena; /* each job has its own */
};

static void run_job(void *context, uint32_t job) {
    pool *self = context;
    self->work(self, self->results->arenas.items[self->first_arena + job], job);
}

static void show_progress(void *context, uint32_t done, uint32_t all) {
    const pool *self = context;
    if (self->plan->progress)
        self->plan->progress(self->label, done, all);
}

static void run_jobs(pool *self, const char *label, void (*work)(pool *, arena *, size_t), uint32_t count) {
    self->label = label;
    self->work = work;
    self->first_arena = self->results->arenas.count;
    for (uint32_t i = 0; i < count; i++)
        vec_push(self->results->mem, &self->results->arenas, arena_new());
    show_progress(self, 0, count);
    parallel_run(&(parallel_job){count, self->plan->threads, run_job, show_progress, self});
}

static void prepare_source(pool *self, arena *mem, size_t job) {
    const bench_plan *plan = self->plan;
    if (workload_prepare(mem, plan->sources.items[job], &plan->llc, plan->clang_flags,
                         arena_printf(mem, "%s/%zu", plan->folder->path, job), &self->results->files.items[job].input,
                         &self->faults[job]))
        self->faults[job].message[0] = '\0';
}

static const char *first_line(arena *mem, const char *message) {
    size_t length = strcspn(message, "\n");
    /* A tool's own words follow the line that says it failed. */
    const char *cause = strstr(message + length, "error: ");
    return cause ? arena_strndup(mem, cause + strlen("error: "), strcspn(cause + strlen("error: "), "\n"))
                 : arena_strndup(mem, message, length);
}

static void measure_cell(pool *self, arena *mem, size_t job) {
    const bench_plan *plan = self->plan;
    file_results *file = &self->results->files.items[job / plan->selectors.count];
    size_t column = job % plan->selectors.count;
    result_cell *cell = &file->cells[column];
    const char *stem = arena_printf(mem, "%s/%06zu-code", plan->folder->path, job);
    diag error = {0};
    if (!measure(mem, &file->input, &plan->selectors.items[column], stem, &cell->measured, &error)) {
        cell->failure = first_line(mem, error.message);
        measurement_free(&cell->measured);
    } else if (plan->run && file->input.is_program &&
               !measure_run(mem, &file->input, &self->run, stem, &cell->measured, &error)) {
        cell->run_failure = first_line(mem, error.message);
    }
}

static const char *target_of(bench_results *results, const workload *input) {
    const char *name = arena_printf(results->mem, "%s %s", input->machine->name, input->cpu);
    vec_each (known, &results->targets)
        if (!strcmp(*known, name))
            return *known;
    vec_push(results->mem, &results->targets, name);
    return name;
}

/* The suite makes do with the packages that are installed. */
static bool keep_prepared(const pool *self, diag *error) {
    bench_results *results = self->results;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < results->files.count; i++) {
        const workload_source *source = &self->plan->sources.items[i];
        if (!self->faults[i].message[0]) {
            results->files.items[i].target = target_of(results, &results->files.items[i].input);
            results->files.items[kept++] = results->files.items[i];
        } else if (source->packages) {
            vec_push(results->mem, &results->skipped,
                     arena_printf(results->mem, "skipped %s for %s, which needs %s: %s", source->name, source->triple,
                                  source->packages, first_line(results->mem, self->faults[i].message)));
        } else {
            *error = self->faults[i];
            return false;
        }
    }
    results->files.count = kept;
    return kept || diag_fail(error, "nothing in the suite could be built");
}

/* A file that is part of a program is measured there. */
static bool link_programs(bench_results *results, diag *error) {
    uint32_t count = results->files.count;
    workload **files = ARENA_ARRAY(results->mem, workload *, count);
    bool *absorbed = ARENA_ARRAY(results->mem, bool, count);
    for (uint32_t i = 0; i < count; i++)
        files[i] = &results->files.items[i].input;
    if (!programs_link(results->mem, files, count, absorbed, error))
        return false;
    results->files.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!absorbed[i])
            results->files.items[results->files.count++] = results->files.items[i];
    return true;
}

static bool prepare_to_run(pool *self, diag *error) {
    bool found = false;
    vec_each (file, &self->results->files)
        found |= file->input.is_program;
    if (!found)
        return diag_fail(error, "nothing to run: no file for AArch64 or ARM defines main");
    if (!link_programs(self->results, error))
        return false;
    return self->run.command ||
           (self->run.plugin = qemu_plugin_build(self->results->mem, bench_counter, self->plan->folder->path, error));
}

static const char *difference(arena *mem, const execution *run, const execution *expected, const char *baseline) {
    if (run->status != expected->status)
        return arena_printf(mem, "it exits with %d, but with %d under %s", run->status, expected->status, baseline);
    size_t same = 0;
    size_t line = 1;
    while (same < run->output.length && same < expected->output.length &&
           run->output.chars[same] == expected->output.chars[same])
        line += run->output.chars[same++] == '\n';
    if (same == run->output.length && same == expected->output.length)
        return NULL;
    return arena_printf(mem, "its output differs from that under %s at line %zu", baseline, line);
}

static void check_outputs(bench_results *results) {
    vec_each (file, &results->files) {
        const execution *expected = &file->cells[FIRST_BASELINE].measured.run;
        for (uint32_t column = 0; column < results->columns.count; column++) {
            result_cell *cell = &file->cells[column];
            if (cell->measured.run.ran && expected->ran)
                cell->run_failure =
                    difference(results->mem, &cell->measured.run, expected, results->columns.items[FIRST_BASELINE]);
            else if (cell->measured.run.ran && results->columns.count > FIRST_BASELINE)
                cell->run_failure = "there is no output to compare its own with";
        }
    }
}

bool bench_measure_all(arena *mem, const bench_plan *plan, bench_results *results, diag *error) {
    uint32_t count = plan->sources.count;
    *results = (bench_results){
        .mem = mem,
        .files = {ARENA_ARRAY(mem, file_results, count), count, count},
        .level = plan->llc.for_size ? "-Os" : arena_printf(mem, "-O%u", plan->llc.level),
    };
    vec_each (each, &plan->selectors)
        vec_push(mem, &results->columns, each->name);
    pool self = {.plan = plan, .results = results, .faults = ARENA_ARRAY(mem, diag, count), .run = plan->how_to_run};
    run_jobs(&self, "reading", prepare_source, count);
    if (!keep_prepared(&self, error) || (plan->run && !prepare_to_run(&self, error)))
        return false;
    run_jobs(&self, "measuring", measure_cell, results->files.count * plan->selectors.count);
    check_outputs(results);
    return true;
}

void bench_results_free(bench_results *results) {
    vec_each (file, &results->files)
        for (uint32_t column = 0; column < MOST_COLUMNS; column++)
            measurement_free(&file->cells[column].measured);
    vec_each (mem, &results->arenas)
        arena_free(*mem);
}

bool bench_is_sound(const bench_results *results) {
    bool sound = true;
    vec_each (file, &results->files) {
        sound &= !file->cells[SUBJECT].failure;
        for (uint32_t column = 0; column < results->columns.count; column++)
            sound &= !file->cells[column].run_failure;
    }
    return sound;
}
