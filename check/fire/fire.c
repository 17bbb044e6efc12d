/* Selects each instance with all the target's rules, as any other function is. */
#include "check/fire/parts.h"

/* Every instruction costs the same: the test asks what can be selected, not what is. */
static const cost_model *flat_costs(arena *mem, const rule_set *rules) {
    cost_model *costs = ARENA_NEW(mem, cost_model);
    *costs = (cost_model){"flat",
                          {[WEIGHT_INSTRUCTION] = 1, [WEIGHT_INVARIANT] = 1},
                          .timings = ARENA_ARRAY(mem, timing_figures, rules->timings.count)};
    return costs;
}

typedef struct {
    arena *mem, *block_mem;
    const selector *shared;
    platform *system;
    const cost_model *costs;
    uint32_t *fired; /* in the last function */
    bool *seen;
    uint64_t optional_steps;
    diag why_not;
} tester;

static bool selects(tester *test, const rule_instance *instance, const ir_function *function) {
    uint32_t count = instance->rules->rules.count;
    memset(test->fired, 0, count * sizeof *test->fired);
    select_job job = {.selector = test->shared,
                      .function = function,
                      .system = test->system,
                      .level = 2,
                      .cpu = instance->processor->cpu,
                      .features = instance->features,
                      .costs = test->costs,
                      .log = &(rewrite_log){.step_limit = test->optional_steps, .fired = test->fired},
                      .stats = &(select_stats){0},
                      .block_mem = test->block_mem};
    if (!select_function(test->mem, &job, &test->why_not))
        return false;
    for (uint32_t index = 0; index < count; index++)
        test->seen[index] |= test->fired[index] > 0;
    return true;
}

static firing_verdict test_instance(tester *test, const rule_instance *instance, const ir_function *function) {
    const rule *entry = instance->entry;
    bool selected = selects(test, instance, function);
    /* Before it gives up, selection expands everything. */
    if (!test->fired[entry->index] || (entry->kind == RULE_EXPAND && !selected))
        return FIRING_NEVER;
    return selects(test, instance, function_of_results(test->mem, instance)) ? FIRING_SELECTED : FIRING_NOT_SELECTED;
}

static const char *describe(arena *mem, const tester *test, const rule_instance *instance, const ir_function *function,
                            firing_verdict verdict) {
    const rule_set *rules = instance->rules;
    text out = {.mem = mem};
    text_printf(&out, "on %s, %s", test->shared->target->name, instance->processor->cpu);
    for (uint32_t index = 0; index < rules->features.count; index++)
        if (instance->features >> index & 1)
            text_printf(&out, " +%s", rules->features.items[index].name);
    text_printf(&out, verdict == FIRING_NOT_SELECTED ? ": %s\n" : "\n", test->why_not.message);
    ir_function_print(function, rule_set_defined_names(test->mem, rules), &out);
    return text_string(&out);
}

static typing_vec typings_of(arena *mem, const rule_set *rules, const rule *entry) {
    type_list candidates = candidate_types(mem, &entry->guards, false);
    return pattern_typings(mem, rules, entry, &entry->patterns, &entry->guards, &candidates);
}

firing test_firing(arena *mem, const selector *shared, platform *system, const rule *entry, uint32_t attempts,
                   bool *seen) {
    const rule_set *rules = shared->rules;
    arena *lasting = arena_new();
    tester test = {arena_new(),
                   arena_new(),
                   shared,
                   system,
                   flat_costs(lasting, rules),
                   .fired = ARENA_ARRAY(lasting, uint32_t, rules->rules.count),
                   .seen = seen};
    typing_vec typings = typings_of(lasting, rules, entry);
    random_source random = {0};
    firing best = {FIRING_NO_INSTANCE, ""};
    for (; attempts && typings.count && best.verdict != FIRING_SELECTED; attempts--, arena_reset(test.mem)) {
        /* A rule that is required may repeat an optional one, for when the budget has run out. */
        test.optional_steps = entry->kind != RULE_OPTIONAL && attempts % 2 ? 0 : UINT64_MAX;
        const typing *types = &typings.items[random_below(&random, typings.count)];
        const rule_instance *instance = find_instance(test.mem, shared, entry, types, &random);
        const ir_function *function = instance ? function_of_patterns(test.mem, instance) : NULL;
        firing_verdict verdict = instance ? test_instance(&test, instance, function) : FIRING_NO_INSTANCE;
        if (verdict > best.verdict)
            best = (firing){verdict, describe(mem, &test, instance, function, verdict)};
    }
    arena_free(test.block_mem);
    arena_free(test.mem);
    arena_free(lasting);
    return best;
}
