/* Applying rewrites to a graph of values. */
#include "egraph/saturate.h"
#include "rules/rewriting.h"

/* An optional rule makes no new class from classes of this generation. So saturation ends whatever the rules are, and
 * rules that feed each other swell one place a little instead of spending the whole graph's budget there. */
enum { LAST_GENERATION = 3 };

static uint8_t latest_generation(const value_info *infos, const ematch_shape *shape, const eclass *registers) {
    uint8_t latest = 0;
    for (uint32_t index = 0; index < shape->slot_count; index++) {
        uint8_t generation = infos[registers[shape->slots[index].index]].generation;
        latest = generation > latest ? generation : latest;
    }
    return latest;
}

static const flat_guards *guards_to_pass(const rewriting *run, const ematch_shape *shape, const eclass *registers) {
    const value_info *infos = egraph_data(run->classes);
    const flat_guards *guards = filter_match(infos, shape, registers, run->env.features);
    return guards && run->has_scalable && mistakes_length(infos, shape, registers) ? NULL : guards;
}

static bool passes(rewriting *run, const ematch_shape *shape, const eclass *registers, const flat_guards *guards) {
    const rule_query *query = shape->owner;
    const rule *entry = query->entry;
    const value_info *infos = egraph_data(run->classes);
    run->generation = latest_generation(infos, shape, registers);
    if (!shape->required && query->ages && run->generation++ >= LAST_GENERATION)
        return false;
    if (!shape->required && run->log && run->log->steps >= run->log->step_limit)
        return false;
    if (!passes_guards(infos, shape, registers, guards, &run->env, run->failures))
        return false;
    return shape->required || !run->env.bindings[query->root].is_constant ||
           entry->patterns.items[0]->kind == TERM_CONSTANT;
}

/* Guards run again when a match is applied. Where they are long and no budget counts the match, once is enough. */
static bool accept(void *context, const ematch_shape *shape, const eclass *registers) {
    rewriting *run = context;
    const flat_guards *guards = guards_to_pass(run, shape, registers);
    if (!guards || !shape->required || !is_remembered(guards, run->failures))
        return guards && passes(run, shape, registers, guards);
    uint64_t digest = digest_match(egraph_data(run->classes), shape, registers, run->env.features);
    return *failure_slot(run->failures, digest) != digest;
}

/* Earlier matches may have merged the classes or improved their facts since this one was accepted. */
static bool accept_again(rewriting *run, const ematch_shape *shape, const eclass *registers) {
    ematch_slot slots[EPATTERN_MAX_VARIABLES];
    eclass canonical[EPATTERN_MAX_VARIABLES];
    for (uint16_t index = 0; index < shape->slot_count; index++) {
        slots[index] = (ematch_slot){shape->slots[index].variable, index};
        canonical[index] = egraph_find(run->classes, registers[shape->slots[index].index]);
    }
    ematch_shape current = *shape;
    current.slots = slots;
    const flat_guards *guards = guards_to_pass(run, &current, canonical);
    return guards && passes(run, &current, canonical, guards);
}

static uint32_t build_constant(void *context, ir_type type, uint128 lane) {
    const rewriting *run = context;
    return graph_constant(run->graph, type, lane);
}

static uint32_t build_node(void *context, ir_op op, ir_type type, const uint32_t *args) {
    rewriting *run = context;
    run->last.op = op;
    run->last.sort = type;
    memcpy(run->last.args, args, sizeof run->last.args);
    return run->unfolded ? graph_add_unfolded(run->graph, op, type, args) : graph_add(run->graph, op, type, args);
}

uint32_t rewriting_build(rewriting *run, const rule *entry, const rule_binding *root,
                         eclass values[RULE_MAX_VARIABLES]) {
    uint32_t count = 0;
    run->unfolded = entry->patterns.items[0]->kind == TERM_CONSTANT;
    graph_attribute(run->graph, entry, root->value, run->generation);
    for (; count < entry->results.count && count < RULE_MAX_VARIABLES; count++) {
        const term *result = entry->results.items[count];
        values[count] = term_build(result, &run->env, &(term_builder){build_constant, build_node, run});
        /* A constant is lowered like any other value of its type, and keeps the outermost node of that. */
        if (root->is_constant && !run->unfolded && result->kind == TERM_OPERATOR)
            values[count] = graph_add_unfolded(run->graph, run->last.op, run->last.sort, run->last.args);
    }
    graph_attribute(run->graph, NULL, 0, 0);
    return count;
}

void rewriting_record(const rewriting *run, const rule *entry, enode_id first_new) {
    rewrite_log *log = run->log;
    if (!log)
        return;
    if (entry->kind == RULE_OPTIONAL) {
        log->steps++;
        log->last = entry;
    }
    if (log->fired)
        log->fired[entry->index]++;
    if (log->watch)
        log->watch(log->context, run->graph, entry, run->env.bindings, first_new);
}

bool rewriting_accepts(rewriting *run, const ematch_shape *shape, const eclass *registers) {
    const rule_query *query = shape->owner;
    if (!accept_again(run, shape, registers))
        return false;
    ir_type type = run->env.bindings[query->root].type;
    vec_each (result, &query->entry->results)
        if (term_checked_type(graph_rules(run->graph), *result, &run->env) != type)
            return false;
    return true;
}

static enode_id matched_root(const rewriting *run, const term *pattern) {
    eclass args[IR_MAX_ARITY] = {0};
    for (uint32_t index = 0; index < pattern->arity; index++)
        args[index] = run->env.bindings[pattern->args[index]->variable].value;
    return graph_node_of(run->graph, pattern->op, run->env.bindings[pattern->variable].type, args);
}

/* Not if the rule gave the same node again, or one that has itself been replaced: the two might hide each other. */
static void hide_replaced(const rewriting *run, enode_id old, const term *result) {
    if (result->kind != TERM_OPERATOR)
        return;
    enode_id made = graph_node_of(run->graph, run->last.op, run->last.sort, run->last.args);
    if (made != old && !egraph_is_hidden(run->classes, made))
        egraph_hide(run->classes, old);
}

static void apply_match(rewriting *run, const ematch_shape *shape, const eclass *registers) {
    if (!rewriting_accepts(run, shape, registers))
        return;
    const rule_query *query = shape->owner;
    rule_binding root = run->env.bindings[query->root];
    bool replaces = query->entry->replaces && !root.is_constant;
    enode_id old = replaces ? matched_root(run, query->entry->patterns.items[0]) : ENODE_NONE;
    if (replaces && egraph_is_hidden(run->classes, old))
        return;
    uint64_t version = egraph_version(run->classes);
    enode_id first_new = egraph_id_limit(run->classes);
    eclass values[RULE_MAX_VARIABLES];
    uint32_t count = rewriting_build(run, query->entry, &root, values);
    /* Merging improves facts, and every result must see those that the conditions saw. */
    for (uint32_t index = 0; index < count; index++)
        graph_merge(run->graph, root.value, values[index]);
    if (egraph_version(run->classes) != version)
        rewriting_record(run, query->entry, first_new);
    if (replaces)
        hide_replaced(run, old, vec_last(&query->entry->results));
}

static void apply(void *context, const ematch_shape *shape, const eclass *registers, uint32_t count) {
    for (uint32_t index = 0; index < count; index++)
        apply_match(context, shape, registers + (index * shape->register_count));
}

rewriting rewriting_start(value_graph *graph, rewrite_log *log, rule_binding *bindings) {
    return (rewriting){.graph = graph,
                       .classes = graph_egraph(graph),
                       .log = log,
                       .failures = graph_failures(graph),
                       .env = {bindings, graph_features(graph)},
                       .has_scalable = graph_has_scalable(graph)};
}

saturation_report rewrite_saturate(value_graph *graph, const rule_matchers *matchers, saturation_budget budget,
                                   rewrite_log *log) {
    rule_binding bindings[RULE_MAX_VARIABLES];
    rewriting run = rewriting_start(graph, log, bindings);
    return egraph_saturate(run.classes, &(erewriter){matchers->rewrites, accept, apply, &run}, budget);
}

bool rewrite_expand(value_graph *graph, const rule_matchers *matchers, const eclass *classes, uint32_t count,
                    rewrite_log *log) {
    rule_binding bindings[RULE_MAX_VARIABLES];
    rewriting run = rewriting_start(graph, log, bindings);
    uint64_t version = egraph_version(run.classes);
    egraph_rewrite_classes(run.classes, &(erewriter){matchers->expansions, accept, apply, &run}, classes, count);
    return egraph_version(run.classes) != version;
}
