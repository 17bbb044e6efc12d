#include "bench/discover/search.h"

#include "bench/discover/alternatives.h"
#include "bench/discover/generalise.h"

#include <stdlib.h>

enum { MOST_FAILURES = 6, MOST_PAIRS = 160, PAIR_DEPTH = 8 };

typedef struct {
    arena *mem;
    rule_trials *trials;
    const select_job *job;
    const window *subject;
    const alternative_vec *alternatives; /* for each node */
    const equation **accepted;           /* likewise, or NULL */
    code_price current;                  /* with those */
    uint32_t failures, pairs;
    search_result result;
} window_search;

/* Users go first, so that what replaces them is rewritten too. */
static code_price price_accepted(const window_search *self) {
    window rewritten = *self->subject;
    for (uint32_t node = self->subject->code.count; node-- > 0;)
        if (self->accepted[node])
            rewritten = window_rewritten(self->mem, &rewritten, self->accepted[node]);
    return window_price(self->job, &rewritten);
}

static bool make_rule(window_search *self, const window *subject, const equation *change, discovered_rule *made) {
    self->result.has_cheaper_form = true;
    bool is_made = generalise(self->trials, self->job, subject, change, made);
    self->failures += !is_made;
    return is_made;
}

/* A change must add to those before it: many only wrap another. */
static void try_alone(window_search *self, const equation *change) {
    self->accepted[change->from] = change;
    code_price cost = price_accepted(self);
    finding made = {.count = 1};
    if (is_cheaper(cost, self->current) && make_rule(self, self->subject, change, made.rules)) {
        vec_push(self->mem, &self->result.findings, made);
        self->current = cost;
    } else {
        self->accepted[change->from] = NULL;
    }
}

static int by_score(const void *left, const void *right) {
    const alternative *a = *(const alternative *const *)left;
    const alternative *b = *(const alternative *const *)right;
    if (a->score != b->score)
        return a->score < b->score ? -1 : 1;
    return a->change.from != b->change.from ? (int)a->change.from - (int)b->change.from : (a > b) - (a < b);
}

static void try_each(window_search *self) {
    VEC(const alternative *) cheaper = {0};
    for (uint32_t node = 0; node < self->subject->code.count; node++)
        vec_each (each, &self->alternatives[node])
            if (is_cheaper(each->cost, self->current))
                vec_push(self->mem, &cheaper, each);
    if (cheaper.count)
        qsort((void *)cheaper.items, cheaper.count, sizeof *cheaper.items, by_score);
    vec_each (each, &cheaper)
        if (self->failures < MOST_FAILURES && !self->accepted[(*each)->change.from])
            try_alone(self, &(*each)->change);
}

/* A value that two operations share goes away only if both change, and an instruction may need its operand in another
 * form. */
static void try_together(window_search *self, const equation *first, const equation *second) {
    if (self->failures >= MOST_FAILURES || self->pairs++ >= MOST_PAIRS)
        return;
    window with_second = window_rewritten(self->mem, self->subject, second);
    window with_both = window_rewritten(self->mem, &with_second, first);
    code_price cost = window_price(self->job, &with_both);
    if (!is_cheaper(cost, self->current))
        return;
    window with_first = window_rewritten(self->mem, self->subject, first);
    finding made = {.count = 2};
    if (make_rule(self, &with_second, first, &made.rules[0]) && make_rule(self, &with_first, second, &made.rules[1])) {
        vec_push(self->mem, &self->result.findings, made);
        self->current = cost;
    }
}

/* Those whose places in their lists have this sum. */
static void try_pairs(window_search *self, uint32_t depth) {
    const alternative_vec *end = self->alternatives + self->subject->code.count;
    for (const alternative_vec *first = self->alternatives; first < end; first++)
        for (const alternative_vec *second = first + 1; second < end; second++)
            for (uint32_t place = 0; place <= depth && place < first->count; place++)
                if (depth - place < second->count)
                    try_together(self, &first->items[place].change, &second->items[depth - place].change);
}

search_result search_window(rule_trials *trials, const select_job *job, const window *subject) {
    window_search self = {trials->mem,
                          trials,
                          job,
                          subject,
                          .accepted = ARENA_ARRAY(trials->mem, const equation *, subject->code.count),
                          .current = window_price(job, subject)};
    self.alternatives = find_alternatives(self.mem, job, subject, self.current);
    try_each(&self);
    for (uint32_t depth = 0; depth < PAIR_DEPTH; depth++)
        try_pairs(&self, depth);
    return self.result;
}
