/* Applies the rules that match IR instructions themselves: `refine` and `intrinsic`. */
#include "select/legalize/prepare.h"

typedef struct {
    lowering *lower;
    const rule *entry;
    rule_binding bindings[RULE_MAX_VARIABLES];
    uint64_t bound;
} ir_match;

/* Patterns still to match, so that a commuted operator can undo everything after it. */
typedef struct pending {
    const term *pattern;
    ir_value value;
    const struct pending *next;
} pending;

static rule_env environment(ir_match *match) {
    return (rule_env){.bindings = match->bindings, .features = match->lower->job->features};
}

/* The facts are those of the total operators. They fail only where the value is poison, and then so is its user. */
static bool take_steps(ir_match *match) {
    lowering *lower = match->lower;
    const ir_facts *facts = lower_facts(lower);
    for (uint64_t rest = match->bound; rest; rest &= rest - 1) {
        rule_binding *binding = &match->bindings[__builtin_ctzll(rest)];
        binding->facts = &facts[binding->value];
    }
    rule_env env = environment(match);
    if (rule_take_steps(match->entry, &env))
        return false;
    if (match->entry->effect && !term_is_well_typed(lower->rules, match->entry->effect, &env))
        return false;
    vec_each (result, &match->entry->results)
        if (!term_is_well_typed(lower->rules, *result, &env))
            return false;
    return true;
}

static bool fits(const ir_match *match, const term *pattern, const ir_node *node) {
    if (pattern->fixed_type != IR_NO_TYPE && pattern->fixed_type != node->type)
        return false;
    if (pattern->kind == TERM_CONSTANT)
        return node->op == IR_CONST;
    return pattern->kind == TERM_VARIABLE || (node->op == pattern->op && (pattern->flags & ~node->flags) == 0 &&
                                              node->block == match->lower->place.block);
}

static bool same_value(const ir_function *function, ir_value a, ir_value b) {
    const ir_node *first = &function->nodes.items[a];
    const ir_node *second = &function->nodes.items[b];
    return a == b || (first->op == IR_CONST && second->op == IR_CONST && first->type == second->type &&
                      first->constant == second->constant);
}

static bool match_all(ir_match *match, const pending *work);

static bool match_operands(ir_match *match, const pending *work, const ir_node *node, bool swapped) {
    pending operands[IR_MAX_ARITY];
    const pending *next = work->next;
    for (uint32_t i = node->arity; i-- > 0; next = &operands[i])
        operands[i] = (pending){work->pattern->args[i], node->args[swapped && i < 2 ? 1 - i : i], next};
    return match_all(match, next);
}

static bool match_all(ir_match *match, const pending *work) {
    if (!work)
        return take_steps(match);
    const lowering *lower = match->lower;
    const term *pattern = work->pattern;
    const ir_node *node = &lower->in->nodes.items[work->value];
    uint64_t bit = (uint64_t)1 << pattern->variable;
    if (match->bound & bit)
        return same_value(lower->in, match->bindings[pattern->variable].value, work->value) &&
               match_all(match, work->next);
    if (!fits(match, pattern, node))
        return false;

    match->bound |= bit;
    match->bindings[pattern->variable] = (rule_binding){.number = node->op == IR_CONST ? (int128)node->constant : 0,
                                                        .value = work->value,
                                                        .type = node->type,
                                                        .is_constant = node->op == IR_CONST,
                                                        .single_use = lower->uses[work->value] <= 1};
    bool commutes = lower->rules->operators.items[node->op].info.properties & OP_COMMUTES;
    if (pattern->kind != TERM_OPERATOR
            ? match_all(match, work->next)
            : match_operands(match, work, node, false) || (commutes && match_operands(match, work, node, true)))
        return true;
    match->bound &= ~bit;
    return false;
}

static uint32_t build_constant(void *context, ir_type type, uint128 lane) {
    return lower_constant(context, type, lane);
}

/* A choice is made once for a whole register, so a value in several keeps the first alternative. */
static uint32_t build_node(void *context, ir_op op, ir_type type, const uint32_t *args) {
    lowering *lower = context;
    if (op == IR_EITHER && lower->hooks->held_as(lower, type) != type)
        return args[0];
    return lower_node(lower, op, type, args);
}

/* Makes the bindings name new nodes, and counts the rule as fired. */
static void commit(ir_match *match, ir_value root) {
    for (uint64_t rest = match->bound; rest; rest &= rest - 1) {
        rule_binding *binding = &match->bindings[__builtin_ctzll(rest)];
        if (binding->value != root)
            binding->value = lower_use(match->lower, binding->value);
    }
    const rewrite_log *log = match->lower->job->log;
    if (log && log->fired)
        log->fired[match->entry->index]++;
    const select_observer *observer = match->lower->job->observer;
    if (observer && observer->refined)
        observer->refined(observer->context, match->entry, &match->lower->place);
}

static ir_value build(ir_match *match, const term *result) {
    rule_env env = environment(match);
    return term_build(result, &env, &(term_builder){build_constant, build_node, match->lower});
}

static bool start_match(ir_match *match, lowering *lower, const rule *entry, feature_set features) {
    match->lower = lower;
    match->entry = entry;
    match->bound = 0;
    return rule_available(entry, features);
}

ir_value lower_refined(lowering *lower, ir_value old) {
    ir_match match;
    vec_each (entry, &lower->job->selector->refinements[lower->in->nodes.items[old].op]) {
        if (!start_match(&match, lower, *entry, lower->job->features) ||
            !match_all(&match, &(pending){(*entry)->patterns.items[0], old, NULL}))
            continue;
        commit(&match, old);
        return build(&match, (*entry)->results.items[0]);
    }
    return IR_NONE;
}

/* The access of an intrinsic names no IR pointer. Only an exclusive one is aligned: to its element type's size. */
static void bind_memory(ir_match *match, const ir_call *call, ir_value state) {
    const rule *entry = match->entry;
    if (entry->memory != RULE_NONE)
        match->bindings[entry->memory] = (rule_binding){.value = state, .type = IR_STATE};
    if (entry->access == RULE_NONE)
        return;
    ir_access access = {.index = IR_UNNAMED_ACCESS};
    vec_each (argument, &call->signature.arguments)
        if (argument->size)
            access.log_alignment = (unsigned)__builtin_ctz(argument->size) & 15;
    match->bindings[entry->access] = (rule_binding){.number = access.bits,
                                                    .value = lower_constant(match->lower, IR_I64, access.bits),
                                                    .type = IR_I64,
                                                    .is_constant = true};
}

static bool match_intrinsic(ir_match *match, const ir_call *call, ir_value state) {
    const rule *entry = match->entry;
    const ir_signature *signature = &call->signature;
    if (!intrinsic_is(call->intrinsic, entry->name) || entry->patterns.count != signature->arguments.count ||
        entry->gives.count != signature->results.count)
        return false;
    for (uint32_t i = 0; i < entry->gives.count; i++)
        match->bindings[entry->gives.items[i]] = (rule_binding){.type = signature->results.items[i].type};
    bind_memory(match, call, state);
    pending *arguments = ARENA_ARRAY(match->lower->mem, pending, entry->patterns.count);
    const pending *next = NULL;
    for (uint32_t i = entry->patterns.count; i-- > 0; next = &arguments[i])
        arguments[i] = (pending){entry->patterns.items[i], signature->arguments.items[i].value, next};
    return match_all(match, next);
}

feature_set features_of_call(const rule_set *rules, feature_set features, const ir_call *call) {
    for (uint32_t rest = call->flags; rest; rest &= rest - 1) {
        uint16_t feature = rule_set_feature(rules, ir_flag_names[__builtin_ctz(rest)]);
        features |= feature == RULE_NONE ? 0 : (feature_set)1 << feature;
    }
    return features;
}

static bool find_meaning(ir_match *match, lowering *lower, const ir_call *call, ir_value state) {
    feature_set features = features_of_call(lower->rules, lower->job->features, call);
    vec_each (entry, &lower->job->selector->intrinsics) {
        if (start_match(match, lower, *entry, features) && match_intrinsic(match, call, state))
            return true;
    }
    return false;
}

void lower_intrinsic(lowering *lower, ir_value old) {
    const ir_node *node = &lower->in->nodes.items[old];
    const ir_call *call = &lower->in->calls.items[node->entry];
    const ir_arguments *results = &call->signature.results;
    ir_value state = lower->lowered[node->args[0]];
    ir_value *values = ARENA_ARRAY(lower->mem, ir_value, results->count);
    ir_match match;
    if (!find_meaning(&match, lower, call, state)) {
        lower_refuse(lower, "the intrinsic %s", call->intrinsic);
        return;
    }
    commit(&match, old);
    if (match.entry->call) {
        lower_library_call(lower, old, match.entry->call);
        return;
    }
    if (match.entry->effect)
        state = build(&match, match.entry->effect);
    for (uint32_t i = 0; i < results->count; i++)
        values[i] = build(&match, match.entry->results.items[i]);
    lower->lowered[old] = state;
    for (uint32_t i = 0; i < results->count; i++)
        if (results->items[i].value != IR_NONE)
            lower->lowered[results->items[i].value] = values[i];
}
