/* Scores are flat between the weights at which some choice flips, so the method is NLopt's controlled random search,
 * which needs no slope. Only the ratios of prices matter, so every weight can stay between 0 and 1. The coordinates
 * are their square roots, which gives small weights more room. */
#include "bench/tune/search.h"

#include "rules/cost_file.h"

#include <math.h>

enum { POPULATION = 2 * WEIGHT_COUNT };

typedef struct {
    tuning *subject;
    const corpus *corpus;
    journal *saved;
    nlopt_opt optimiser;
    uint32_t steps, taken;
    cost_model best;
    search_report *report;
    diag *error;
    bool failed;
} search;

static bool score_model(search *self, const cost_model *model, corpus_score *score) {
    text file = {.mem = self->corpus->mem};
    cost_model_write(model, self->subject->rules, NULL, &file);
    if (!json_unpack(journal_find(self->saved, &file), "[FF]", &score->training, &score->held_out))
        return true;
    return corpus_score_model(self->corpus, &file, score, self->error) &&
           journal_add(self->saved, &file, json_pack("[ff]", score->training, score->held_out), self->error);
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

bool tune_weights(tuning *self, const corpus *inputs, uint32_t steps, journal *saved, search_report *report,
                  diag *error) {
    *report = (search_report){0};
    search job = {self, inputs, saved, .steps = steps, .best = self->tuned, .report = report, .error = error};
    job.failed = !score_model(&job, &self->tuned, &report->base);
    report->best = report->base;
    if (!job.failed)
        explore(&job);
    report->accepted = !job.failed && report->best.held_out <= report->base.held_out;
    if (report->accepted)
        self->tuned = job.best;
    return !job.failed;
}
