/* Hill climbing, for every hot function at once: functions are compiled apart, so one build and run scores a candidate
 * section for each of them. */
#include "bench/tune/hot.h"
#include "bench/tune/mutate.h"
#include "bench/tune/propose.h"
#include "bench/tune/search.h"

#include <math.h>

/* A line of a section must save this share of its function's cycles. */
static const double LINE_PRICE = 0.0005;

typedef struct {
    function_group group;
    proposer next;
    double cycles; /* with the best section so far */
} climber;

typedef struct {
    arena *mem;
    tuning *subject;
    const corpus *corpus;
    runner runs;
    program_functions all, hot;
    VEC(climber) climbers;
    uint32_t printed;   /* by the training runs, under the base model */
    bool checks_output; /* they print the same each time */
    uint32_t refused;   /* trials */
    search_report *report;
    diag *error;
} section_search;

static climber *climber_of_section(const section_search *self, const char *name) {
    vec_each (each, &self->climbers)
        if (!strcmp(each->group.name, name))
            return each;
    return NULL;
}

/* The base's sections stay, but for those of the hot functions. */
static cost_model candidate_model(arena *mem, const section_search *self) {
    cost_model model = self->subject->tuned;
    model.sections = (cost_sections){0};
    vec_each (section, &self->subject->base->sections)
        if (!climber_of_section(self, section->function))
            vec_push(mem, &model.sections, *section);
    vec_each (each, &self->climbers)
        if (each->next.candidate.count)
            vec_push(mem, &model.sections, (cost_section){each->group.name, .settings = each->next.candidate});
    cost_sections_sort(model.sections);
    return model;
}

typedef struct {
    const section_search *search;
    uint32_t program;
} program_visit;

static proposer *proposer_of(const program_visit *visit, const char *name) {
    vec_each (each, &visit->search->climbers)
        if (each->group.hottest.program == visit->program && !strcmp(each->group.hottest.name, name))
            return &each->next;
    return NULL;
}

static void choose_candidate(void *context, preview *function, const char *name) {
    proposer *next = proposer_of(context, name);
    if (next)
        proposer_choose(next, function);
}

static bool leaves_induction(void *context, const char *name) {
    const proposer *next = proposer_of(context, name);
    return next && cost_settings_disable(next->candidate, PASS_CHOOSE_INDUCTION);
}

static bool propose(section_search *self) {
    vec_each (each, &self->climbers)
        proposer_prepare(&each->next);
    for (program_visit visit = {self, 0}; visit.program < self->corpus->files.count; visit.program++)
        if (!preview_program(self->subject, &self->corpus->files.items[visit.program],
                             (preview_visitor){choose_candidate, leaves_induction, &visit}, self->error))
            return false;
    return true;
}

static void keep_if_better(climber *each, const run_score *score) {
    double cycles = 0;
    vec_each (member, &each->group.members)
        cycles += score->is_llvms[*member] ? HUGE_VAL : score->cycles[*member];
    double added_lines = (double)each->next.candidate.count - each->next.best.count;
    if (cycles + added_lines * LINE_PRICE * each->group.cycles < each->cycles) {
        each->next.best = each->next.candidate;
        each->cycles = cycles;
    }
}

static bool check_output(const section_search *self, uint32_t expected, const run_score *score, diag *error) {
    return !self->checks_output || score->printed == expected || diag_fail(error, "a program's output changed");
}

static bool has_new_candidate(const section_search *self) {
    vec_each (each, &self->climbers)
        if (each->next.is_new)
            return true;
    return false;
}

/* A trial that fails is passed over, as the others may be sound. */
static void try_candidates(section_search *self) {
    if (!has_new_candidate(self))
        return;
    arena *mem = arena_new();
    cost_model model = candidate_model(mem, self);
    run_score score;
    diag fault;
    if (runner_score(mem, &self->runs, &model, self->corpus->training_runs, self->hot, &score, &fault) &&
        check_output(self, self->printed, &score, &fault)) {
        vec_each (each, &self->climbers)
            if (each->next.is_new)
                keep_if_better(each, &score);
    } else if (!self->refused++) {
        vec_push(self->mem, &self->report->warnings,
                 arena_printf(self->mem, "a trial was passed over: %s", diag_text(self->mem, &fault)));
    }
    arena_free(mem);
}

static bool is_exhausted(const section_search *self) {
    vec_each (each, &self->climbers)
        if (!proposer_is_exhausted(&each->next))
            return false;
    return true;
}

static bool climb(section_search *self, uint32_t steps) {
    bool ok = propose(self);
    for (uint32_t step = 0; ok && step < steps && !is_exhausted(self); step++) {
        self->subject->progress("trials", step, steps);
        if ((ok = propose(self)))
            try_candidates(self);
    }
    self->subject->progress("trials", steps, steps);
    return ok;
}

/* Tries each section without each of its lines, last to first, and leaves the best as the candidates. */
static void prune(section_search *self) {
    uint32_t longest = 0;
    vec_each (each, &self->climbers)
        longest = each->next.best.count > longest ? each->next.best.count : longest;
    for (uint32_t position = longest; position--;) {
        vec_each (each, &self->climbers) {
            each->next.is_new = position < each->next.best.count;
            each->next.candidate = settings_without(self->mem, each->next.best, position);
        }
        try_candidates(self);
        self->subject->progress("pruning", longest - position, longest);
    }
    vec_each (each, &self->climbers)
        each->next.candidate = each->next.best;
}

static void add_climbers(section_search *self, const run_score *base) {
    function_groups groups = find_hot_groups(self->mem, self->all, base, &self->hot);
    random_source seeds = {self->corpus->seed};
    vec_each (group, &groups) {
        cost_settings given = cost_settings_of(self->subject->base->sections, group->name);
        proposer next = {self->mem, self->subject, {random_next(&seeds)}, .best = given};
        vec_push(self->mem, &self->climbers, (climber){*group, next, group->cycles});
    }
}

/* A second run shows whether the output can be a check on the trials. */
static bool compare_base_runs(section_search *self) {
    run_score again;
    cost_model renamed = self->subject->tuned;
    renamed.name = "again"; /* or the journal would answer */
    if (!runner_score(self->mem, &self->runs, &renamed, self->corpus->training_runs, self->hot, &again, self->error))
        return false;
    self->checks_output = again.printed == self->printed;
    if (!self->checks_output)
        vec_push(self->mem, &self->report->warnings, "the output differs from run to run, so it is not checked");
    return true;
}

typedef struct {
    run_score training, held_out;
} whole_score;

static bool score_whole(section_search *self, const cost_model *model, whole_score *score, corpus_score *total) {
    const corpus *inputs = self->corpus;
    if (!runner_score(self->mem, &self->runs, model, inputs->training_runs, self->all, &score->training, self->error) ||
        !runner_score(self->mem, &self->runs, model, inputs->held_out_runs, self->all, &score->held_out, self->error))
        return false;
    *total = (corpus_score){total_cycles(&score->training, self->all), total_cycles(&score->held_out, self->all)};
    return true;
}

static bool conclude(section_search *self, const whole_score *base) {
    search_report *report = self->report;
    cost_model best = candidate_model(self->mem, self);
    whole_score score;
    if (!score_whole(self, &best, &score, &report->best) ||
        !check_output(self, base->training.printed, &score.training, self->error) ||
        !check_output(self, base->held_out.printed, &score.held_out, self->error))
        return false;
    vec_each (each, &self->climbers)
        vec_push(self->mem, &report->functions, (tuned_function){each->group.name, each->group.cycles, each->cycles});
    report->accepted = report->best.held_out <= report->base.held_out;
    if (report->accepted)
        self->subject->tuned = best;
    return true;
}

static bool search(section_search *self, uint32_t steps) {
    whole_score base;
    if (!list_functions(self->subject, self->corpus, &self->all, self->error) ||
        !score_whole(self, &self->subject->tuned, &base, &self->report->base))
        return false;
    self->printed = base.training.printed;
    add_climbers(self, &base.training);
    if (!compare_base_runs(self) || !climb(self, steps))
        return false;
    prune(self);
    return conclude(self, &base);
}

bool tune_sections(tuning *self, const corpus *inputs, uint32_t steps, journal *saved, search_report *report,
                   diag *error) {
    *report = (search_report){0};
    section_search job = {inputs->mem,      self,          inputs, runner_open(inputs, self->rules, saved),
                          .report = report, .error = error};
    bool ok = search(&job, steps);
    runner_close(&job.runs);
    return ok;
}
