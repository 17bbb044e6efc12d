/* llvm-mca runs once for each sample, as it gives up on a whole file if the processor lacks one. */
#include "bench/tune/tuning.h"
#include "support/json.h"
#include "support/parallel.h"
#include "support/process.h"

#include <math.h>

enum { ITERATIONS = 200 };

/* A loop that is this much slower than dispatch and its units allow is waiting for its own results. */
static const double recurrence_ratio = 1.2;

typedef struct {
    bool modelled;
    timing_figures figures;
    diag fault; /* if the processor is unknown, or llvm-mca cannot start */
} sample_result;

typedef struct {
    const tuning *subject;
    sample_result *results;
} derivation;

/* The listed latency ignores forwarding, which the simulation shows if the sample feeds itself. */
static timing_figures read_figures(const json_t *region) {
    const json_t *summary = json_object_get(region, "SummaryView");
    double throughput = json_number_value(json_object_get(summary, "BlockRThroughput"));
    double simulated = json_number_value(json_object_get(summary, "TotalCycles")) / (double)ITERATIONS;
    double listed = 0;
    size_t index;
    json_t *instruction;
    json_array_foreach (json_object_get(json_object_get(region, "InstructionInfoView"), "InstructionList"), index,
                        instruction)
        listed += json_number_value(json_object_get(instruction, "Latency"));
    double operations = json_number_value(json_object_get(summary, "TotaluOps")) / (double)ITERATIONS;
    double copies_per_cycle = floor(json_number_value(json_object_get(summary, "DispatchWidth")) / operations);
    bool feeds_itself = simulated > recurrence_ratio * fmax(throughput, 1 / fmax(copies_per_cycle, 1));
    return (timing_figures){feeds_itself ? fmin(listed, round(simulated)) : listed, throughput};
}

static string_vec command_line(arena *mem, const tuning *subject) {
    string_vec words = {0};
    words_add(mem, &words, "llvm-mca-22", arena_printf(mem, "-mtriple=%s", subject->llc.triple),
              arena_printf(mem, "-mcpu=%s", subject->llc.cpu), arena_printf(mem, "-iterations=%d", ITERATIONS), "-json",
              "-all-views=false", "-summary-view", "-instruction-info", NULL);
    const char *features = subject->llc.features ? subject->llc.features : subject->machine->assembler_features;
    if (features)
        vec_push(mem, &words, arena_printf(mem, "-mattr=%s", features));
    return words;
}

static void simulate_sample(void *context, uint32_t timing) {
    const derivation *self = context;
    const char *sample = self->subject->rules->timings.items[timing].sample;
    sample_result *result = &self->results[timing];
    if (!sample)
        return;
    arena *mem = arena_new();
    text report = {.mem = mem};
    text errors = {.mem = mem};
    int status;
    process child = {command_line(mem, self->subject), sample, strlen(sample), &report, &errors};
    if (process_run(&child, &status, &result->fault) && !status) {
        json_t *parsed = json_loadb(report.chars, report.length, JSON_ALLOW_NUL, NULL);
        const json_t *region = json_array_get(json_object_get(parsed, "CodeRegions"), 0);
        result->modelled = region != NULL;
        result->figures = read_figures(region);
        json_decref(parsed);
    } else if (timing == 0 && errors.length) {
        /* Every processor has the first class. */
        diag_fail(&result->fault, "llvm-mca has no model of '%s'\n%.*s", self->subject->llc.cpu,
                  (int)strcspn(errors.chars, "\n"), errors.chars);
    }
    arena_free(mem);
}

static void show_progress(void *context, uint32_t done, uint32_t all) {
    ((const derivation *)context)->subject->progress("samples", done, all);
}

bool tune_derive(tuning *self, string_vec *lacking, diag *error) {
    uint32_t count = self->rules->timings.count;
    derivation job = {self, ARENA_ARRAY(self->mem, sample_result, count)};
    parallel_run(&(parallel_job){.count = count, .task = simulate_sample, .progress = show_progress, .context = &job});
    for (uint32_t timing = 0; timing < count; timing++) {
        const rule_timing *declared = &self->rules->timings.items[timing];
        const sample_result *own = &job.results[timing];
        const sample_result *under =
            declared->over == RULE_NONE ? &(sample_result){.modelled = true} : &job.results[declared->over];
        if (own->fault.message[0]) {
            *error = own->fault;
            return false;
        }
        if (own->modelled && under->modelled)
            self->tuned.timings[timing] =
                (timing_figures){round_figure(own->figures.latency - under->figures.latency),
                                 round_figure(own->figures.throughput - under->figures.throughput)};
        else
            vec_push(self->mem, lacking, declared->name);
    }
    return true;
}
