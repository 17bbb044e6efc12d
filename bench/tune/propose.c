#include "bench/tune/propose.h"

#include "bench/tune/mutate.h"

enum { PREVIEWS_PER_ROUND = 8, MOST_MISSES = 80, TOGGLE_INDUCTION_ONE_IN = 8, USUAL_CHANGES = 3 };

/* It changes more than any other setting, so it is tried first, and by itself. */
static bool is_induction_round(const proposer *self) {
    return self->rounds == 1;
}

void proposer_prepare(proposer *self) {
    self->is_new = false;
    self->candidate = self->best;
    if (self->rounds && !self->lacks_induction &&
        (is_induction_round(self) || !random_below(&self->random, TOGGLE_INDUCTION_ONE_IN)))
        self->candidate = settings_toggle(self->mem, self->best, PASS_CHOOSE_INDUCTION);
}

/* Code that is left to LLVM never counts. Nor does more calling: libraries are not scored, so it would seem free. */
static bool note_if_new(proposer *self, previewed_code code) {
    self->misses++;
    if (!code.digest || code.calls > self->calls)
        return false;
    vec_each (known, &self->seen)
        if (*known == code.digest)
            return false;
    vec_push(self->mem, &self->seen, code.digest);
    self->misses = 0;
    return true;
}

static bool is_same_setting(const cost_setting *a, const cost_setting *b) {
    return a->kind == b->kind && a->index == b->index && a->value == b->value &&
           a->timing.latency == b->timing.latency && a->timing.throughput == b->timing.throughput;
}

static bool has_setting(cost_settings settings, const cost_setting *wanted) {
    vec_each (setting, &settings)
        if (is_same_setting(setting, wanted))
            return true;
    return false;
}

/* Takes back each added setting that makes no difference to the code. */
static cost_settings without_idle(proposer *self, preview *function, cost_settings settings, uint64_t digest) {
    for (uint32_t position = settings.count; position--;) {
        if (has_setting(self->candidate, &settings.items[position]))
            continue;
        cost_settings fewer = settings_without(self->mem, settings, position);
        if (preview_select(function, fewer, self->used).digest == digest)
            settings = fewer;
    }
    return settings;
}

/* The longer it finds nothing new, the further it goes. */
static bool try_mutant(proposer *self, preview *function) {
    uint32_t changes = 1 + random_below(&self->random, USUAL_CHANGES) + self->misses / PREVIEWS_PER_ROUND;
    cost_settings mutant = self->candidate;
    for (uint32_t i = 0; i < changes; i++)
        mutant = settings_mutate(self->mem, self->subject, mutant, self->used, &self->random);
    previewed_code code = preview_select(function, mutant, self->used);
    if (!note_if_new(self, code))
        return false;
    self->candidate = changes > 1 ? without_idle(self, function, mutant, code.digest) : mutant;
    return true;
}

static bool find_new_code(proposer *self, preview *function) {
    if (!self->rounds) {
        self->used = ARENA_ARRAY(self->mem, bool, self->subject->rules->timings.count);
        previewed_code first = preview_select(function, self->best, self->used);
        self->calls = first.calls;
        note_if_new(self, first);
        return false;
    }
    if (is_induction_round(self)) {
        self->lacks_induction = !note_if_new(self, preview_select(function, self->candidate, self->used));
        return !self->lacks_induction;
    }
    for (uint32_t attempt = 0; attempt < PREVIEWS_PER_ROUND && !proposer_is_exhausted(self); attempt++)
        if (try_mutant(self, function))
            return true;
    return false;
}

void proposer_choose(proposer *self, preview *function) {
    self->is_new = find_new_code(self, function);
    if (!self->is_new)
        self->candidate = self->best;
    self->rounds++;
}

bool proposer_is_exhausted(const proposer *self) {
    return self->misses >= MOST_MISSES;
}
