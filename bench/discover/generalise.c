#include "bench/discover/generalise.h"

#include "bench/discover/abstract.h"
#include "bench/discover/statement.h"
#include "rules/prove/prove.h"

enum { PROOF_EFFORT = 1 };

typedef struct {
    rule_trials *trials;
    const select_job *job;
    const window *subject;
    code_price current;
    equation claim;
    generality level;
    discovered_rule best; /* at that level */
    string_vec tried;     /* the texts of statements */
} generaliser;

static bool is_proved(const rule_trials *trials, const rule *entry) {
    arena *scratch = arena_new();
    bool proved =
        prove_rewrite(scratch, &(rule_reading){trials->rules, entry}, 1, PROOF_EFFORT).verdict == PROOF_PROVED;
    arena_free(scratch);
    return proved;
}

/* A rule may be true and still not fire: its pattern may be refined or folded away before it is tried. */
static bool pays(const generaliser *self, const rule *entry) {
    arena *scratch = arena_new();
    selector extended = trials_selector(scratch, self->trials, (rule_list){&entry, .count = 1});
    select_job job = *self->job;
    job.selector = &extended;
    code_price cost = window_price(&job, self->subject);
    arena_free(scratch);
    return is_cheaper(cost, self->current);
}

static bool is_new(generaliser *self, discovered_rule stated) {
    text written = {.mem = self->trials->mem};
    stated.name = "";
    discovered_rule_print(&stated, &written);
    vec_each (earlier, &self->tried)
        if (!strcmp(*earlier, written.chars))
            return false;
    vec_push(self->trials->mem, &self->tried, written.chars);
    return true;
}

static bool try_level(generaliser *self, generality level) {
    discovered_rule stated = state_rule(self->trials->mem, self->job->selector->rules, &self->claim, level);
    const rule *entry = is_new(self, stated) ? trials_add(self->trials, stated) : NULL;
    if (!entry || !is_proved(self->trials, entry) || !pays(self, entry))
        return false;
    self->level = level;
    self->best = stated;
    return true;
}

static generality related(generality level) {
    level.relates = true;
    return level;
}

/* Of the constants from `first` to `end`, frees all that are still kept. */
static void try_constants(generaliser *self, uint32_t first, uint32_t end) {
    for (constant_freedom freedom = CONSTANT_FREE; freedom > CONSTANT_KEPT; freedom--) {
        generality level = self->level;
        for (uint32_t index = first; index < end; index++)
            level.constants[index] = level.constants[index] == CONSTANT_KEPT ? freedom : level.constants[index];
        if (!try_level(self, level) && end - first > 1)
            try_level(self, related(level));
    }
}

static void try_width(generaliser *self) {
    generality level = self->level;
    level.any_width = true;
    try_level(self, level);
}

/* A constant may follow from the width, and a width may vary only once the constants do. */
static void widen(generaliser *self) {
    try_width(self);
    try_constants(self, 0, MOST_VARIABLES);
    for (uint32_t index = 0; index < MOST_VARIABLES; index++)
        try_constants(self, index, index + 1);
    try_width(self);
}

static bool try_claim(generaliser *self, equation claim) {
    bool has_flags = false;
    bool has_target_operators = false;
    vec_each (node, &claim.code) {
        has_flags |= node->flags != 0;
        has_target_operators |= node->op >= IR_GENERIC_OPS;
    }
    self->claim = claim;
    bool is_rule = !has_flags && (try_level(self, (generality){.shares = true}) || try_level(self, (generality){0}));
    if (!is_rule && !try_level(self, (generality){.refines = true}))
        return false;
    /* A refinement leaves no other form, and the target may have no instruction for another use of its operator. */
    if (!self->level.refines || !has_target_operators)
        widen(self);
    return true;
}

static equation without_flags(arena *mem, equation claim) {
    claim.code = expression_clone(mem, &claim.code);
    vec_each (node, &claim.code)
        node->flags = 0;
    return claim;
}

bool generalise(rule_trials *trials, const select_job *job, const window *subject, const equation *found,
                discovered_rule *made) {
    generaliser self = {trials, job, subject, .current = window_price(job, subject)};
    equation whole = equation_alone(trials->mem, found);
    bool proved = try_claim(&self, equation_abstracted(trials->mem, job->selector->rules, &whole)) ||
                  try_claim(&self, without_flags(trials->mem, whole)) || try_claim(&self, whole);
    *made = self.best;
    return proved;
}
