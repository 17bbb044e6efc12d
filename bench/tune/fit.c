/* Non-negative least squares on relative errors, so that long blocks do not drown short ones. */
#include "bench/tune/fit.h"

#include "support/random.h"

#include <math.h>

enum { HELD_OUT_ONE_IN = 5, MOST_EVALUATIONS = 20000 };

static const double negligible = 1e-7, largest_figure = 1e6;

typedef struct {
    const timed_block *items;
    uint32_t count;
} block_span;

/* The normal equations of one kind of figure, for the classes that occur. Each unknown is a figure times its scale,
 * which makes the diagonal 1. */
typedef struct {
    index_vec timings;
    double *matrix, *right, *scales;
} equations;

static double *figure_of(timing_figures *figures, figure_kind kind) {
    return kind == FIGURE_LATENCY ? &figures->latency : &figures->throughput;
}

static double *row_of(const equations *system, size_t row) {
    return system->matrix + row * system->timings.count;
}

static void normalise(equations *system) {
    uint32_t size = system->timings.count;
    for (uint32_t row = 0; row < size; row++)
        system->scales[row] = sqrt(row_of(system, row)[row]);
    for (uint32_t row = 0; row < size; row++) {
        system->right[row] /= system->scales[row];
        for (uint32_t column = 0; column < size; column++)
            row_of(system, row)[column] /= system->scales[row] * system->scales[column];
    }
}

static equations gather(const tuning *self, block_span blocks, figure_kind kind) {
    equations system = {0};
    uint32_t *position = ARENA_ARRAY(self->mem, uint32_t, self->rules->timings.count); /* from 1 */
    vec_each (block, &blocks)
        vec_each (entry, &block->counts)
            if (block->kind == kind && !position[entry->timing]) {
                vec_push(self->mem, &system.timings, entry->timing);
                position[entry->timing] = system.timings.count;
            }
    size_t size = system.timings.count;
    system.matrix = ARENA_ARRAY(self->mem, double, (size * size));
    system.right = ARENA_ARRAY(self->mem, double, size);
    system.scales = ARENA_ARRAY(self->mem, double, size);
    vec_each (block, &blocks) {
        if (block->kind != kind)
            continue;
        vec_each (entry, &block->counts) {
            uint32_t row = position[entry->timing] - 1;
            double share = entry->count / block->cycles;
            system.right[row] += share;
            vec_each (other, &block->counts)
                row_of(&system, row)[position[other->timing] - 1] += share * other->count / block->cycles;
        }
    }
    normalise(&system);
    return system;
}

/* The sum of squared errors, less a constant. */
static double squared_error(unsigned size, const double *unknowns, double *gradient, void *context) {
    const equations *system = context;
    double sum = 0;
    for (unsigned row = 0; row < size; row++) {
        double product = 0;
        for (unsigned column = 0; column < size; column++)
            product += row_of(system, row)[column] * unknowns[column];
        sum += unknowns[row] * (product - 2 * system->right[row]);
        if (gradient)
            gradient[row] = 2 * (product - system->right[row]);
    }
    return sum;
}

/* However NLopt stops, it leaves the best point that it found. */
static double *solve(arena *mem, const nlopt_library *nlopt, equations *system) {
    double *unknowns = ARENA_ARRAY(mem, double, system->timings.count);
    nlopt_opt solver = nlopt->nlopt_create(NLOPT_LD_SLSQP, system->timings.count);
    nlopt->nlopt_set_min_objective(solver, squared_error, system);
    nlopt->nlopt_set_lower_bounds1(solver, 0);
    nlopt->nlopt_set_xtol_rel(solver, negligible);
    nlopt->nlopt_set_maxeval(solver, MOST_EVALUATIONS);
    nlopt->nlopt_optimize(solver, unknowns, &(double){0});
    nlopt->nlopt_destroy(solver);
    return unknowns;
}

/* Gauss-Jordan elimination. The matrix is positive semidefinite, so a pivot is on the diagonal or nowhere. */
static void eliminate(const equations *system) {
    uint32_t size = system->timings.count;
    for (uint32_t pivot = 0; pivot < size; pivot++) {
        double *own = row_of(system, pivot);
        double divisor = own[pivot];
        for (uint32_t column = 0; column < size; column++)
            own[column] = divisor > negligible ? own[column] / divisor : 0;
        for (uint32_t row = 0; row < size; row++) {
            double factor = row == pivot ? 0 : row_of(system, row)[pivot];
            for (uint32_t column = 0; factor != 0 && column < size; column++)
                row_of(system, row)[column] -= factor * own[column];
        }
    }
}

/* After elimination: whether the unknown has an equation to itself. */
static bool is_determined(const equations *system, uint32_t row) {
    for (uint32_t column = 0; column < system->timings.count; column++)
        if ((fabs(row_of(system, row)[column]) > sqrt(negligible)) != (column == row))
            return false;
    return true;
}

typedef enum { UNMEASURED, TANGLED, DETERMINED } figure_state;

static figure_state *fit_kind(const tuning *self, block_span blocks, figure_kind kind, timing_figures *figures) {
    figure_state *states = ARENA_ARRAY(self->mem, figure_state, self->rules->timings.count);
    equations system = gather(self, blocks, kind);
    if (!system.timings.count)
        return states;
    const double *unknowns = solve(self->mem, &self->nlopt, &system);
    eliminate(&system);
    for (uint32_t row = 0; row < system.timings.count; row++) {
        uint32_t timing = system.timings.items[row];
        states[timing] = is_determined(&system, row) ? DETERMINED : TANGLED;
        if (states[timing] == DETERMINED)
            *figure_of(&figures[timing], kind) = round_figure(fmin(unknowns[row] / system.scales[row], largest_figure));
    }
    return states;
}

static double mean_error(block_span blocks, timing_figures *figures) {
    double sum = 0;
    vec_each (block, &blocks) {
        double predicted = 0;
        vec_each (entry, &block->counts)
            predicted += entry->count * *figure_of(&figures[entry->timing], block->kind);
        sum += fabs(predicted / block->cycles - 1);
    }
    return blocks.count ? sum / blocks.count : 0;
}

static fit_report validate(const tuning *self, block_span all, uint64_t seed) {
    timed_block *shuffled = arena_copy(self->mem, all.items, all.count * sizeof *shuffled);
    random_source random = {seed};
    block_span held_out = {shuffled, all.count / HELD_OUT_ONE_IN};
    for (uint32_t index = 0; index < held_out.count; index++) {
        uint32_t other = index + random_below(&random, all.count - index);
        timed_block chosen = shuffled[other];
        shuffled[other] = shuffled[index];
        shuffled[index] = chosen;
    }
    timing_figures *figures = arena_copy(self->mem, self->base->timings, self->rules->timings.count * sizeof *figures);
    fit_report report = {.held_out = held_out.count, .base_error = mean_error(held_out, figures)};
    for (figure_kind kind = 0; kind < FIGURE_KINDS; kind++)
        fit_kind(self, (block_span){shuffled + held_out.count, all.count - held_out.count}, kind, figures);
    report.error = mean_error(held_out, figures);
    return report;
}

fit_report tune_fit(tuning *self, const measurements *data, uint64_t seed) {
    block_span all = {data->blocks.items, data->blocks.count};
    fit_report report = validate(self, all, seed);
    for (figure_kind kind = 0; kind < FIGURE_KINDS; kind++) {
        const figure_state *states = fit_kind(self, all, kind, self->tuned.timings);
        for (uint32_t timing = 0; timing < self->rules->timings.count; timing++)
            if (states[timing] != DETERMINED)
                vec_push(
                    self->mem, states[timing] == TANGLED ? &report.tangled : &report.unmeasured,
                    arena_printf(self->mem, "%s %s", self->rules->timings.items[timing].name, figure_kind_names[kind]));
    }
    return report;
}
