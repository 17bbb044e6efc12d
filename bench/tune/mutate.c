/* Code changes only where some choice flips, so the values are few, round and far apart. */
#include "bench/tune/mutate.h"

enum { CHOICES = 4 };

static const struct {
    setting_kind kind;
    uint32_t index;
    double values[CHOICES];
} figures[] = {
    {SETTING_WEIGHT, WEIGHT_INSTRUCTION, {0, 0.1, 0.4, 4}},
    {SETTING_WEIGHT, WEIGHT_THROUGHPUT, {0, 1, 3, 10}},
    {SETTING_WEIGHT, WEIGHT_LATENCY, {0, 0.6, 1.5, 5}},
    {SETTING_WEIGHT, WEIGHT_BYTE, {0, 0.2, 0.5, 2}},
    {SETTING_WEIGHT, WEIGHT_INVARIANT, {0, 0.2, 0.8, 1}},
    {SETTING_WEIGHT, WEIGHT_RECOMPUTE, {0, 0.8, 2, 10}},
    {SETTING_WEIGHT, WEIGHT_RECURRENCE, {0.3, 1, 3, 10}},
    {SETTING_ESTIMATE, ESTIMATE_CONDITION, {0, 1, 4, 10}},
    {SETTING_ESTIMATE, ESTIMATE_UNFOLDED_EXTENSIONS, {0, 0.2, 0.8, 1}},
    {SETTING_ESTIMATE, ESTIMATE_TEMPORARIES, {0, 8, 16, 24}},
    {SETTING_ESTIMATE, ESTIMATE_LOST_TO_CALLS, {0, 2, 8, 12}},
    {SETTING_ESTIMATE, ESTIMATE_RECURRENCE_SLACK, {2, 5, 50, 1000}},
    {SETTING_ESTIMATE, ESTIMATE_LOOP_TIME, {0, 0.1, 1, 10}},
    {SETTING_ESTIMATE, ESTIMATE_TRIPS, {1, 2, 16, 1000}},
    {SETTING_ESTIMATE, ESTIMATE_WRITEBACK, {0, 0.5, 1, 2}},
    {SETTING_ESTIMATE, ESTIMATE_DELAYED_LOADS, {0, 0.5, 2, 10}},
    {SETTING_ESTIMATE, ESTIMATE_COPY, {0, 1, 3, 10}},
    {SETTING_ESTIMATE, ESTIMATE_INDEX, {0, 0.5, 1, 3}},
    {SETTING_ESTIMATE, ESTIMATE_CHAINED_OFFSET, {0, 1, 2, 5}},
    {SETTING_ESTIMATE, ESTIMATE_EARLY_INCREMENT, {0, 1, 2, 5}},
    {SETTING_ESTIMATE, ESTIMATE_EXIT_COMPARISON, {0, 0.5, 2, 5}},
    {SETTING_ESTIMATE, ESTIMATE_ZERO_TEST, {0, 1.2, 2, 5}},
    {SETTING_ESTIMATE, ESTIMATE_LOOP_REGISTER, {0, 0.3, 1, 3}},
    {SETTING_ESTIMATE, ESTIMATE_SAVED_REGISTER, {0, 1, 2, 5}},
    {SETTING_ESTIMATE, ESTIMATE_OUTER_REGISTER, {0, 0.3, 3, 10}},
};

/* Added to a class's latency. 0 makes the class free instead. */
static const double delays[CHOICES] = {0, 2, 8, 30};

static bool precedes(const cost_setting *a, const cost_setting *b) {
    return a->kind != b->kind ? a->kind < b->kind : a->index < b->index;
}

cost_settings settings_with(arena *mem, cost_settings settings, cost_setting added) {
    cost_settings result = {0};
    vec_each (setting, &settings)
        if (precedes(setting, &added))
            vec_push(mem, &result, *setting);
    vec_push(mem, &result, added);
    vec_each (setting, &settings)
        if (precedes(&added, setting))
            vec_push(mem, &result, *setting);
    return result;
}

cost_settings settings_without(arena *mem, cost_settings settings, uint32_t position) {
    cost_settings result = {0};
    for (uint32_t index = 0; index < settings.count; index++)
        if (index != position)
            vec_push(mem, &result, settings.items[index]);
    return result;
}

cost_settings settings_toggle(arena *mem, cost_settings settings, ir_pass pass) {
    for (uint32_t index = 0; index < settings.count; index++)
        if (settings.items[index].kind == SETTING_DISABLE && settings.items[index].index == pass)
            return settings_without(mem, settings, index);
    return settings_with(mem, settings, (cost_setting){SETTING_DISABLE, .index = pass});
}

static cost_setting random_figure(random_source *random) {
    uint32_t row = random_below(random, COUNT_OF(figures));
    return (cost_setting){figures[row].kind, figures[row].index,
                          .value = figures[row].values[random_below(random, CHOICES)]};
}

/* Any, if there is none. */
static uint32_t random_used_class(const bool *used, uint32_t count, random_source *random) {
    uint32_t chosen = random_below(random, count);
    for (uint32_t timing = 0, seen = 0; timing < count; timing++)
        if (used[timing] && !random_below(random, ++seen))
            chosen = timing;
    return chosen;
}

static cost_setting random_timing(const tuning *subject, const bool *used, random_source *random) {
    uint32_t timing = random_used_class(used, subject->rules->timings.count, random);
    cost_setting setting = cost_model_setting(subject->base, SETTING_TIMING, timing);
    double delay = delays[random_below(random, CHOICES)];
    if (delay > 0)
        setting.timing.latency = round_figure(setting.timing.latency + delay);
    else
        setting.timing = (timing_figures){0};
    return setting;
}

/* To skip inline-moves would only add calls. */
static ir_pass random_pass(random_source *random) {
    ir_pass_set allowed = ir_optional_passes() & ~(PASS_BIT(PASS_CHOOSE_INDUCTION) | PASS_BIT(PASS_INLINE_MOVES));
    for (;;) {
        ir_pass pass = random_below(random, PASS_COUNT);
        if (allowed & PASS_BIT(pass))
            return pass;
    }
}

static cost_settings drop_any_figure(arena *mem, cost_settings settings, random_source *random) {
    uint32_t position = random_below(random, settings.count);
    bool is_figure = settings.count && settings.items[position].kind != SETTING_DISABLE;
    return is_figure ? settings_without(mem, settings, position) : settings;
}

cost_settings settings_mutate(arena *mem, const tuning *subject, cost_settings settings, const bool *used,
                              random_source *random) {
    enum { FIGURES = 50, TIMINGS = 32, PASSES = 14 }; /* percentages; the rest drop a setting */
    uint32_t draw = random_below(random, 100);
    if (draw < FIGURES)
        return settings_with(mem, settings, random_figure(random));
    if (draw < FIGURES + TIMINGS)
        return settings_with(mem, settings, random_timing(subject, used, random));
    if (draw < FIGURES + TIMINGS + PASSES)
        return settings_toggle(mem, settings, random_pass(random));
    return drop_any_figure(mem, settings, random);
}
