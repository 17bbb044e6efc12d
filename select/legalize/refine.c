/* Applies the rules that match IR instructions themselves: `refine` and `intrinsic`. */
#include "rules/match/backtrack.h"
#include "select/legalize/prepare.h"

enum { FARTHEST_WITH = 64 }; /* nodes before the root */

typedef struct {
    term_match search;
    lowering *lower;
    const rule *entry;
    ir_value root; /* of a refinement */
} ir_match;

static rule_env environment(ir_match *match) {
    return (rule_env){.bindings = match->search.bindings, .features = match->lower->job->features};
}

/* The facts are those of the total operators. They fail only where the value is poison, and then so is its user. */
static bool check_guards(term_match *search) {
    ir_match *match = (ir_match *)search;
    lowering *lower = match->lower;
    const ir_facts *facts = lower_facts(lower);
    bool is_scalable = false;
    for (uint64_t rest = match->search.bound; rest; rest &= rest - 1) {
        rule_binding *binding = &match->search.bindings[__builtin_ctzll(rest)];
        binding->facts = &facts[binding->value];
        is_scalable |= ir_is_scalable(binding->type);
    }
    vec_each (given, &match->entry->gives)
        is_scalable |= ir_is_scalable(match->search.bindings[*given].type);
    rule_env env = environment(match);
    if ((is_scalable && match->entry->lengths == LENGTHS_FIXED) || rule_check_guards(match->entry, &env))
        return false;
    if (match->entry->effect && !term_is_well_typed(lower->rules, match->entry->effect, &env))
        return false;
    vec_each (result, &match->entry->results)
        if (!term_is_well_typed(lower->rules, *result, &env))
            return false;
    return true;
}

static void describe_value(const term_match *search, uint32_t value, rule_binding *binding) {
    const lowering *lower = ((const ir_match *)search)->lower;
    const ir_node *node = &lower->in->nodes.items[value];
    *binding = (rule_binding){.number = node->op == IR_CONST ? (int128)node->constant : 0,
                              .value = value,
                              .type = node->type,
                              .is_constant = node->op == IR_CONST,
                              .single_use = lower->uses[value] <= 1};
}

static bool enter_value(term_match *search, const match_goal *goal) {
    const lowering *lower = ((const ir_match *)search)->lower;
    const ir_node *node = &lower->in->nodes.items[goal->value];
    if (node->op != goal->pattern->op || node->block != lower->cursor.block)
        return false;
    bool commutes = lower->rules->operators.items[node->op].info.properties & OP_COMMUTES;
    return match_operands(search, goal, (match_node){node->args, node->flags, commutes});
}

/* Only what precedes the root in its block has a new node yet. */
static bool search_before_root(term_match *search, const match_goal *goal) {
    const ir_match *match = (const ir_match *)search;
    ir_value first = match->lower->in->blocks.items[match->lower->cursor.block].first;
    for (uint32_t distance = 1; distance <= FARTHEST_WITH && distance <= match->root - first; distance++)
        if (match_goals(search, &(match_goal){goal->pattern, match->root - distance, goal->next}))
            return true;
    return false;
}

static const match_subject ir_subject = {
    .describe = describe_value, .enter = enter_value, .accept = check_guards, .search = search_before_root};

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
    for (uint64_t rest = match->search.bound; rest; rest &= rest - 1) {
        rule_binding *binding = &match->search.bindings[__builtin_ctzll(rest)];
        if (binding->value != root)
            binding->value = lower_use(match->lower, binding->value);
    }
    const rewrite_log *log = match->lower->job->log;
    if (log && log->fired)
        log->fired[match->entry->index]++;
    const select_observer *observer = match->lower->job->observer;
    if (observer && observer->refined)
        observer->refined(observer->context, match->entry, &match->lower->cursor);
}

static ir_value build(ir_match *match, const term *result) {
    rule_env env = environment(match);
    return term_build(result, &env, &(term_builder){build_constant, build_node, match->lower});
}

static bool start_match(ir_match *match, lowering *lower, const rule *entry, feature_set features) {
    match->lower = lower;
    match->entry = entry;
    match_start(&match->search, &ir_subject, UINT32_MAX);
    return rule_available(entry, features);
}

static bool match_refinement(ir_match *match, ir_value root) {
    const term_vec *patterns = &match->entry->patterns;
    const match_goal *withs = NULL;
    for (uint32_t i = patterns->count; i-- > 1;)
        withs = arena_copy(match->lower->mem, &(match_goal){patterns->items[i], MATCH_ANYWHERE, withs}, sizeof *withs);
    match->root = root;
    return match_goals(&match->search, &(match_goal){patterns->items[0], root, withs});
}

ir_value lower_refined(lowering *lower, ir_value old) {
    ir_match match;
    vec_each (entry, &lower->job->selector->refinements[lower->in->nodes.items[old].op]) {
        if (!start_match(&match, lower, *entry, lower->job->features) || !match_refinement(&match, old))
            continue;
        commit(&match, old);
        uint16_t root = (*entry)->patterns.items[0]->variable;
        if (term_mentions((*entry)->results.items[0], root))
            match.search.bindings[root].value = lower_unrefined(lower, old);
        return build(&match, (*entry)->results.items[0]);
    }
    return IR_NONE;
}

/* The access of an intrinsic names no IR pointer. Only an exclusive one is aligned: to its element type's size. */
static void bind_memory(ir_match *match, const ir_call *call, ir_value state) {
    const rule *entry = match->entry;
    if (entry->memory != RULE_NONE)
        match->search.bindings[entry->memory] = (rule_binding){.value = state, .type = IR_STATE};
    if (entry->access == RULE_NONE)
        return;
    ir_access access = {.index = IR_UNNAMED_ACCESS};
    vec_each (argument, &call->signature.arguments)
        if (argument->size)
            access.log_alignment = (unsigned)__builtin_ctz(argument->size) & 15;
    match->search.bindings[entry->access] = (rule_binding){.number = access.bits,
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
        match->search.bindings[entry->gives.items[i]] = (rule_binding){.type = signature->results.items[i].type};
    bind_memory(match, call, state);
    match_goal *arguments = ARENA_ARRAY(match->lower->mem, match_goal, entry->patterns.count);
    const match_goal *next = NULL;
    for (uint32_t i = entry->patterns.count; i-- > 0; next = &arguments[i])
        arguments[i] = (match_goal){entry->patterns.items[i], signature->arguments.items[i].value, next};
    return match_goals(&match->search, next);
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
