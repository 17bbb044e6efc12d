/* Scores are flat between the weights at which some choice flips, so the method is NLopt's controlled random search,
 * which needs no slope. Only the ratios of prices matter, so every weight can stay between 0 and 1. The coordinates
 * are their square roots, which gives small weights more room. */
#include "bench/tune/search.h"

#include "driver/embedded.h"
#include "support/file.h"
#include "support/json.h"

#include <math.h>
#include <unistd.h>

enum { JOURNAL_VERSION = 1, JOURNAL_LIMIT = 64 << 20, POPULATION = 2 * WEIGHT_COUNT };

typedef struct {
    tuning *subject;
    const corpus *corpus;
    const char *journal_path;
    json_t *journal, *trials; /* the second is in the first, and maps weights to scores */
    nlopt_opt optimiser;
    uint32_t steps, taken;
    cost_model best;
    search_report *report;
    diag *error;
    bool failed;
} search;

static void add_digest(text *key, const char *bytes, size_t size) {
    unsigned digest;
    HASH_VALUE(bytes, size, digest);
    text_printf(key, "%08x", digest);
}

static bool add_file_digest(text *key, const char *path, diag *error) {
    text contents = {.mem = key->mem};
    bool ok = file_read(path, SIZE_MAX / 2, &contents, error);
    add_digest(key, text_string(&contents), contents.length);
    return ok;
}

/* A digest of what the scores depend on, apart from the weights. */
static const char *search_key(const search *self) {
    const corpus *inputs = self->corpus;
    text settings = {.mem = inputs->mem};
    text_printf(&settings, "%s %s %llu ", EQSEL_VERSION, inputs->command ? inputs->command : metric_names[inputs->goal],
                (unsigned long long)inputs->seed);
    cost_model_write(self->subject->base, self->subject->rules, NULL, &settings);
    for (const embedded_file *file = embedded_files; file->path; file++)
        add_digest(&settings, file->contents, strlen(file->contents));
    vec_each (line, &inputs->training_runs)
        text_printf(&settings, "train %s\n", *line);
    vec_each (line, &inputs->held_out_runs)
        text_printf(&settings, "test %s\n", *line);
    vec_each (flag, &inputs->selector.flags) {
        static const char rules[] = "--rules=";
        text_puts(&settings, *flag);
        if (!strncmp(*flag, rules, strlen(rules)) && !add_file_digest(&settings, *flag + strlen(rules), self->error))
            return NULL;
    }
    vec_each (file, &inputs->files) {
        string_vec words = llc_command_line(inputs->mem, &file->llc, (string_vec){0});
        vec_each (word, &words)
            text_puts(&settings, *word);
        if (!add_file_digest(&settings, file->ir, self->error))
            return NULL;
    }
    text key = {.mem = inputs->mem};
    add_digest(&key, settings.chars, settings.length);
    return text_string(&key);
}

static bool open_journal(search *self) {
    const char *key = search_key(self);
    if (!key)
        return false;
    self->trials = json_object();
    self->journal = json_pack("{s:i,s:s,s:o}", "version", JOURNAL_VERSION, "search", key, "trials", self->trials);
    if (access(self->journal_path, F_OK) != 0)
        return true;
    text contents = {.mem = self->corpus->mem};
    json_t *saved = file_read(self->journal_path, JOURNAL_LIMIT, &contents, self->error)
                        ? json_parse(self->journal_path, &contents, self->error)
                        : NULL;
    if (!saved)
        return false;
    self->report->stale = json_number_value(json_object_get(saved, "version")) != (double)JOURNAL_VERSION ||
                          !json_equal(json_object_get(saved, "search"), json_object_get(self->journal, "search"));
    if (!self->report->stale)
        json_object_update(self->trials, json_object_get(saved, "trials"));
    self->report->resumed = (uint32_t)json_object_size(self->trials);
    json_decref(saved);
    return true;
}

static bool score_model(search *self, const cost_model *model, corpus_score *score) {
    arena *mem = self->corpus->mem;
    text weights = {.mem = mem};
    for (cost_weight weight = 0; weight < WEIGHT_COUNT; weight++)
        text_printf(&weights, "%s%.9g", weight ? " " : "", model->weights[weight]);
    if (!json_unpack(json_object_get(self->trials, weights.chars), "[FF]", &score->training, &score->held_out))
        return true;
    text file = {.mem = mem};
    cost_model_write(model, self->subject->rules, NULL, &file);
    if (!corpus_score_model(self->corpus, &file, score, self->error))
        return false;
    json_object_set_new(self->trials, weights.chars, json_pack("[ff]", score->training, score->held_out));
    text saved = {.mem = mem};
    json_append(&saved, json_incref(self->journal), 0);
    return file_write(self->journal_path, saved.chars, saved.length, self->error);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): NLopt fixes the signature */
static double training_score(unsigned size, const double *point, double *gradient, void *context) {
    (void)gradient;
    search *self = context;
    if (self->failed || self->taken == self->steps) {
        self->subject->nlopt.nlopt_force_stop(self->optimiser);
        return HUGE_VAL;
    }
    self->subject->progress("trials", self->taken++, self->steps);
    cost_model trial = self->subject->tuned;
    for (unsigned weight = 0; weight < size; weight++)
        trial.weights[weight] = round(point[weight] * point[weight] * 1000) / 1000;
    corpus_score score = {HUGE_VAL, HUGE_VAL};
    self->failed = !score_model(self, &trial, &score);
    if (!self->failed && score.training < self->report->best.training) {
        self->report->best = score;
        self->best = trial;
    }
    return score.training;
}

static void explore(search *self) {
    const double *weights = self->subject->base->weights;
    double largest = 1;
    for (cost_weight weight = 0; weight < WEIGHT_COUNT; weight++)
        largest = fmax(largest, weights[weight]);
    double point[WEIGHT_COUNT];
    for (cost_weight weight = 0; weight < WEIGHT_COUNT; weight++)
        point[weight] = sqrt(weights[weight] / (weight == WEIGHT_INVARIANT ? 1 : largest));
    const nlopt_library *nlopt = &self->subject->nlopt;
    nlopt->nlopt_srand(self->corpus->seed);
    self->optimiser = nlopt->nlopt_create(NLOPT_GN_CRS2_LM, WEIGHT_COUNT);
    nlopt->nlopt_set_min_objective(self->optimiser, training_score, self);
    nlopt->nlopt_set_lower_bounds1(self->optimiser, 0);
    nlopt->nlopt_set_upper_bounds1(self->optimiser, 1);
    nlopt->nlopt_set_population(self->optimiser, POPULATION);
    nlopt->nlopt_optimize(self->optimiser, point, &(double){0});
    nlopt->nlopt_destroy(self->optimiser);
    self->subject->progress("trials", self->steps, self->steps);
}

bool tune_search(tuning *self, const corpus *inputs, uint32_t steps, const char *journal, search_report *report,
                 diag *error) {
    *report = (search_report){0};
    search job = {self, inputs, journal, .steps = steps, .best = self->tuned, .report = report, .error = error};
    job.failed = !open_journal(&job) || !score_model(&job, &self->tuned, &report->base);
    report->best = report->base;
    if (!job.failed)
        explore(&job);
    json_decref(job.journal);
    report->accepted = !job.failed && report->best.held_out <= report->base.held_out;
    if (report->accepted)
        self->tuned = job.best;
    return !job.failed;
}
