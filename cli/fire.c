#include "cli/fire.h"

#include "check/fire/fire.h"
#include "cli/print.h"
#include "support/clock.h"
#include "support/parallel.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* A rule may suit only one of the targets that have it, so each gets a few attempts before any gets many. */
static const uint32_t attempts_by_round[] = {16, 200};
enum { LAST_EFFORT = 25 };

typedef struct {
    const chosen_rule_sets *sets;
    const selector *selectors;  /* for each set */
    firing_platform *platforms; /* likewise */
    uint32_t effort;
    rule_proofs rewrites;
    firing *outcomes; /* for each rewrite */
    bool **seen;      /* for each set and rule: it fired in some test */
    arena *mem;
    pthread_mutex_t lock; /* of `mem` and `seen` */
} firing_run;

static const selector *make_selectors(arena *mem, const chosen_rule_sets *sets) {
    selector *selectors = ARENA_ARRAY(mem, selector, sets->count);
    for (uint32_t i = 0; i < sets->count && sets->items[i].target; i++) {
        const chosen_rules *set = &sets->items[i];
        selectors[i] = (selector){
            .target = set->target, .rules = set->rules, .matchers = rule_matchers_new(mem, set->rules, NULL)};
        selector_index_rules(mem, &selectors[i], NULL);
    }
    return selectors;
}

static const rule *reading_in(const chosen_rules *set, const rule_proof *item) {
    vec_each (entry, &set->chosen)
        if (set->target && is_entry_of(item, *entry))
            return *entry;
    return NULL;
}

static firing test_in_set(firing_run *run, arena *mem, uint32_t set, const rule *entry, uint32_t attempts) {
    uint32_t count = run->sets->items[set].rules->rules.count;
    bool *seen = ARENA_ARRAY(mem, bool, count);
    firing found =
        test_firing(mem, &run->selectors[set], run->platforms[set].system, entry, attempts * run->effort, seen);
    seen[entry->index] = false;
    pthread_mutex_lock(&run->lock);
    for (uint32_t index = 0; index < count; index++)
        run->seen[set][index] |= seen[index];
    pthread_mutex_unlock(&run->lock);
    return found;
}

static void test_one(void *context, uint32_t index) {
    firing_run *run = context;
    rule_proof *item = &run->rewrites.items[index];
    arena *mem = arena_new();
    double start = clock_seconds();
    firing best = {FIRING_NO_INSTANCE, ""};
    for (size_t round = 0; round < COUNT_OF(attempts_by_round); round++)
        for (uint32_t i = 0; i < run->sets->count && best.verdict != FIRING_SELECTED; i++) {
            const rule *entry = reading_in(&run->sets->items[i], item);
            firing found = entry ? test_in_set(run, mem, i, entry, attempts_by_round[round]) : best;
            best = found.verdict > best.verdict ? found : best;
        }
    item->seconds = clock_seconds() - start;
    pthread_mutex_lock(&run->lock);
    run->outcomes[index] = (firing){best.verdict, arena_strdup(run->mem, best.example)};
    pthread_mutex_unlock(&run->lock);
    arena_free(mem);
}

static bool was_seen(const firing_run *run, const rule_proof *item) {
    for (uint32_t i = 0; i < run->sets->count; i++) {
        const rule *entry = reading_in(&run->sets->items[i], item);
        if (entry && run->seen[i][entry->index])
            return true;
    }
    return false;
}

/* Instances are random, so a rule with narrow conditions may need many more attempts than the rest. */
static void persist(firing_run *run) {
    run->effort *= LAST_EFFORT;
    for (uint32_t index = 0; index < run->rewrites.count; index++)
        if (run->outcomes[index].verdict != FIRING_SELECTED && !was_seen(run, &run->rewrites.items[index]))
            test_one(run, index);
}

/* Gives whether it passes. Some patterns cannot stand alone, such as those that read the flags, but other tests lead to
 * them. */
static bool report(const firing_run *run, uint32_t index, bool verbose) {
    static const char *const verdicts[] = {[FIRING_NO_INSTANCE] = "no test found",
                                           [FIRING_NEVER] = "not fired",
                                           [FIRING_NOT_SELECTED] = "result not selected",
                                           [FIRING_SELECTED] = "fired"};
    const rule_proof *item = &run->rewrites.items[index];
    firing outcome = run->outcomes[index];
    bool elsewhere = outcome.verdict != FIRING_SELECTED && was_seen(run, item);
    bool passes = outcome.verdict == FIRING_SELECTED || elsewhere;
    if (passes && !verbose)
        return true;
    printf("%s:%u: %s: %s", item->where.file, item->where.line,
           elsewhere ? "fired in another test" : verdicts[outcome.verdict], item->name);
    printf(verbose ? " (%.2f s)\n%s" : "\n", item->seconds, outcome.example);
    return passes;
}

static bool test_all(firing_run *run, const proof_options *how, diag *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < run->sets->count && run->sets->items[i].target; i++)
        ok = firing_platform_open(run->mem, &run->selectors[i], &run->platforms[i], error);
    if (ok) {
        parallel_run(&(parallel_job){run->rewrites.count, how->threads, test_one, how->progress, run});
        persist(run);
    }
    for (uint32_t i = 0; i < run->sets->count; i++)
        firing_platform_close(&run->platforms[i]);
    return ok;
}

int report_firing(const cli_arguments *arguments, const chosen_rule_sets *sets, const proof_options *how) {
    arena *mem = arguments->mem;
    firing_run run = {sets,
                      make_selectors(mem, sets),
                      ARENA_ARRAY(mem, firing_platform, sets->count),
                      how->effort,
                      list_rewrites(mem, sets),
                      .mem = mem,
                      .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!run.rewrites.count && how->only.count)
        cli_usage_error(arguments->command, "no rewrite is named '%s'", how->only.items[0]);
    run.outcomes = ARENA_ARRAY(mem, firing, run.rewrites.count);
    run.seen = ARENA_ARRAY(mem, bool *, sets->count);
    for (uint32_t i = 0; i < sets->count; i++)
        run.seen[i] = ARENA_ARRAY(mem, bool, sets->items[i].rules->rules.count);
    diag error;
    if (!test_all(&run, how, &error))
        return cli_fail(&error);
    uint32_t failed = 0;
    for (uint32_t i = 0; i < run.rewrites.count; i++)
        failed += !report(&run, i, cli_has(arguments, "--verbose"));
    printf("%u fired, %u not fired\n", run.rewrites.count - failed, failed);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
