/* The prover's trials find values that pass a rule's conditions. What they know of each is then forgotten as far as the
 * conditions allow, or the whole pattern would fold to a constant. */
#include "check/fire/parts.h"
#include "rules/prove/trial.h"

enum { TRIALS = 200 };

static bool is_leaf(const rule_instance *instance, uint32_t variable) {
    return (instance->values >> variable & 1) && !instance->operators[variable];
}

static void list_variables(rule_instance *instance, const term *node) {
    instance->values |= (uint64_t)1 << node->variable;
    if (node->kind != TERM_OPERATOR)
        return;
    instance->operators[node->variable] = node;
    for (uint32_t i = 0; i < node->arity; i++)
        list_variables(instance, node->args[i]);
}

/* Mostly plain. */
static uint64_t random_access(const test_processor *processor, random_source *random) {
    uint32_t ordering = random_below(random, 4) ? IR_NOT_ATOMIC : IR_MONOTONIC + random_below(random, 5);
    return (ir_access){.index = IR_UNNAMED_ACCESS,
                       .log_alignment = random_below(random, 5) & 7,
                       .space = random_below(random, processor->spaces) & 15,
                       .ordering = ordering & 7,
                       .invariant = processor->uniform_space && random_below(random, 2),
                       .operation = random_below(random, RMW_UDEC_WRAP + 1) & 31}
        .bits;
}

/* Of the function's one symbol, or its one slot. */
static uint64_t random_object(random_source *random) {
    return random_next(random) & ~(uint64_t)IR_UNNAMED_ACCESS & (uint64_t)ir_low_bits(53);
}

static bool takes_access(const rule_instance *instance, const trial *run, const term *node) {
    const ir_type *types = run->subject->env.types;
    if (node->op < IR_GENERIC_OPS)
        return (node->op >= IR_LOAD && node->op <= IR_CMPXCHG) || node->op == IR_FENCE;
    const term *last = node->arity > 2 ? node->args[node->arity - 1] : NULL;
    return last && types[node->args[0]->variable] == IR_STATE && types[last->variable] == IR_I64 &&
           is_leaf(instance, last->variable);
}

/* Evenly spaced lanes, or any. */
static uint128 random_indices(ir_type result, ir_type source, random_source *random) {
    uint32_t choices = 2 * ir_lanes(source);
    uint32_t first = random_below(random, choices);
    uint32_t stride = random_below(random, 4);
    uint128 indices = 0;
    for (uint32_t lane = 0; lane < ir_lanes(result); lane++)
        indices |= (uint128)((stride < 3 ? first + lane * stride : random_below(random, choices)) % choices)
                   << 8 * lane;
    return indices;
}

static void pin_last_operand(trial *run, const term *node, uint128 value) {
    uint16_t variable = node->args[node->arity - 1]->variable;
    run->pinned |= (uint64_t)1 << variable;
    run->kept[run->subject->of_variable[variable]] = ir_datum_splat(run->subject->env.types[variable], value);
}

/* A descriptor indexes the function's tables, so not every number will do. Few make a shuffle that a rule wants. */
static void pin_constants(const rule_instance *instance, trial *run, random_source *random) {
    const ir_type *types = run->subject->env.types;
    uint64_t access = random_access(instance->processor, random);
    run->pinned = 0;
    for (uint32_t i = 0; i < instance->entry->variables.count; i++) {
        const term *node = instance->operators[i];
        if (!node)
            continue;
        if (node->op == IR_SYMBOL || node->op == IR_SLOT)
            pin_last_operand(run, node, random_object(random));
        else if (takes_access(instance, run, node))
            pin_last_operand(run, node, access);
        else if (node->op == IR_SHUFFLE && random_below(random, 2))
            pin_last_operand(run, node, random_indices(types[i], types[node->args[0]->variable], random));
    }
}

static uint8_t spread_taints(rule_instance *instance, uint16_t variable) {
    const term *node = instance->operators[variable];
    uint8_t *taints = &instance->facts[variable].taints;
    if (node || instance->bindings[variable].is_constant || instance->bindings[variable].type == IR_STATE)
        *taints = 0;
    for (uint32_t i = 0; node && i < node->arity; i++)
        *taints |= spread_taints(instance, node->args[i]->variable);
    return *taints;
}

static bool applies(rule_instance *instance) {
    const rule *entry = instance->entry;
    vec_each (pattern, &entry->patterns)
        spread_taints(instance, (*pattern)->variable);
    rule_env env = {instance->bindings, instance->features};
    if (rule_check_guards(entry, &env))
        return false;
    ir_type type = instance->bindings[entry->patterns.items[0]->variable].type;
    vec_each (result, &entry->results)
        if (term_checked_type(instance->rules, *result, &env) != type)
            return false;
    return true;
}

static bool try_facts(rule_instance *instance, uint32_t variable, ir_facts facts) {
    ir_facts before = instance->facts[variable];
    instance->facts[variable] = facts;
    if (applies(instance))
        return true;
    instance->facts[variable] = before;
    return false;
}

static void try_flag(rule_instance *instance, bool *flag, bool value) {
    bool before = *flag;
    *flag = value;
    *flag = applies(instance) ? value : before;
}

/* Lets the value also be what it is with these bits flipped. */
static void try_flipping(rule_instance *instance, uint32_t variable, uint128 bits) {
    const rule_binding *binding = &instance->bindings[variable];
    ir_facts facts = instance->facts[variable];
    ir_facts flipped = ir_facts_constant(binding->type, (uint128)binding->number ^ bits);
    if (ir_facts_weaken(&facts, &flipped, binding->type))
        try_facts(instance, variable, facts);
}

static void forget(rule_instance *instance, uint32_t variable) {
    rule_binding *binding = &instance->bindings[variable];
    try_flag(instance, &binding->is_constant, false);
    try_flag(instance, &binding->single_use, true);
    ir_facts facts = instance->facts[variable];
    facts.taints &= (uint8_t)~TAINT_VARYING;
    try_facts(instance, variable, facts);
    facts = ir_facts_unknown(binding->type);
    facts.taints = instance->facts[variable].taints;
    if (try_facts(instance, variable, facts))
        return;
    uint32_t bits = ir_bits(binding->type) < 128 ? ir_bits(binding->type) : 128;
    try_flipping(instance, variable, ir_low_bits(bits));
    for (uint32_t bit = 0; bit < bits; bit++) {
        try_flipping(instance, variable, (uint128)1 << bit);
        try_flipping(instance, variable, ir_low_bits(bit + 1));
    }
}

/* A bit for each variable that IR can only have as a constant. */
static uint64_t constants_of(const rule_instance *instance) {
    uint64_t found = 0;
    for (uint32_t i = 0; i < instance->entry->variables.count; i++) {
        const term *node = instance->operators[i];
        found |= (uint64_t)(instance->entry->variables.items[i].kind == VARIABLE_CONSTANT) << i;
        if (node && node->op == IR_SHUFFLE)
            found |= (uint64_t)1 << node->args[2]->variable;
    }
    return found;
}

static bool adopt(rule_instance *instance, const trial *run, uint64_t constants) {
    for (uint32_t i = 0; i < instance->entry->variables.count; i++) {
        rule_binding *binding = &instance->bindings[i];
        *binding = run->bindings[i];
        instance->facts[i] = run->facts[i];
        binding->facts = binding->facts ? &instance->facts[i] : NULL;
        binding->is_constant = (binding->is_constant || (constants >> i & 1)) && is_leaf(instance, i);
    }
    return applies(instance);
}

/* Sets a bit for each variable that must stay a constant. */
static bool pass_conditions(rule_instance *instance, trial *run, random_source *random, uint64_t *constants) {
    for (uint32_t trials = 0; trials < TRIALS; trials++) {
        pin_constants(instance, run, random);
        *constants = run->pinned | constants_of(instance);
        if (trial_next(run) && adopt(instance, run, *constants))
            return true;
    }
    return false;
}

static trial *start_trial(arena *mem, const rule_instance *instance, const typing *types, random_source *random) {
    const rule *entry = instance->entry;
    partial_env env = typing_env(entry, &entry->guards, types);
    (void)partial_check_guards(&env);
    claim subject = claim_of_patterns(mem, instance->rules, &env, &entry->patterns);
    trial *run = trial_new(mem, arena_copy(mem, &subject, sizeof subject), random_next(random));
    run->fixed_features = true;
    run->features = instance->features;
    return run;
}

rule_instance *find_instance(arena *mem, const selector *shared, const rule *entry, const typing *types,
                             random_source *random) {
    rule_instance *instance = ARENA_NEW(mem, rule_instance);
    *instance = (rule_instance){shared->rules, entry, .processor = pick_processor(shared->target, random)};
    feature_set modes = random_next(random) & (FEATURE_PIC | FEATURE_OPTSIZE);
    instance->features =
        (processor_features(shared->rules, instance->processor) | modes | entry->needs) & ~entry->forbids;
    if (shared->target->settled_features)
        instance->features = shared->target->settled_features(shared->rules, instance->features);
    instance->stores = random_below(random, 2);
    vec_each (pattern, &entry->patterns)
        list_variables(instance, *pattern);
    trial *run = start_trial(mem, instance, types, random);
    uint64_t constants = 0;
    if (!pass_conditions(instance, run, random, &constants))
        return NULL;
    /* Some results suit an instruction only if an operand is a constant. */
    bool keeps_constants = !random_below(random, 4);
    for (uint32_t i = 0; i < entry->variables.count; i++)
        if (((instance->values & ~constants) >> i & 1) && !(keeps_constants && instance->bindings[i].is_constant))
            forget(instance, i);
    return applies(instance) ? instance : NULL;
}
