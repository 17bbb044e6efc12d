#include "rules/graph.h"

#include "rules/fold.h"
#include "rules/match/type_filter.h"
#include "rules/vector_constants.h"

/* A range can narrow by one at a time, around a cycle or down a long chain, so a class passes on only this many. */
enum { MAX_IMPROVEMENTS = 12 };
#define NO_INDEX UINT32_MAX

struct value_graph {
    egraph *egraph;
    const rule_set *set;
    feature_set features;
    failed_matches *failures;
    /* What a new class takes from the rewrite that makes it. */
    uint32_t maker, origin;
    uint8_t taints, generation;
    bool has_scalable;
};

static value_info *infos(const value_graph *graph) {
    return egraph_data(graph->egraph);
}

value_info *graph_info(const value_graph *graph, eclass value) {
    return &infos(graph)[egraph_find(graph->egraph, value)];
}

static enode leaf_node(ir_op op, ir_type type, uint128 payload) {
    enode node = {.op = op, .sort = type};
    memcpy(node.args, &payload, sizeof payload);
    return node;
}

static enode operator_node(const value_graph *graph, ir_op op, ir_type type, const eclass *args) {
    const ir_op_info *info = &graph->set->operators.items[op].info;
    enode node = {.op = op, .arity = info->arity, .commutes = info->properties & OP_COMMUTES, .sort = type};
    for (uint32_t index = 0; index < node.arity; index++)
        node.args[index] = egraph_find(graph->egraph, args[index]);
    return node;
}

/* The analysis. Each node that it is given has canonical operands. */

static bool fold_node(const value_graph *graph, const enode *node, uint128 *lane) {
    const value_info *all = infos(graph);
    for (uint32_t index = 0; index < node->arity; index++)
        if (!all[node->args[index]].is_constant)
            return false;
    rule_binding operands[IR_MAX_ARITY] = {0};
    for (uint32_t index = 0; index < node->arity; index++) {
        const value_info *operand = &all[node->args[index]];
        operands[index] =
            (rule_binding){.number = (int128)operand->constant, .type = operand->type, .is_constant = true};
    }
    return fold_operator(graph->set, graph->features, node->op, node->sort, operands, lane);
}

static ir_facts facts_of_node(const value_graph *graph, const enode *node) {
    const value_info *all = infos(graph);
    if (node->op == IR_EITHER) {
        ir_facts both = all[node->args[0]].facts;
        ir_facts_weaken(&both, &all[node->args[1]].facts, node->sort);
        return both;
    }
    ir_operand_facts operands[IR_MAX_ARITY] = {0};
    for (uint32_t index = 0; index < node->arity; index++) {
        const value_info *operand = &all[node->args[index]];
        operands[index] =
            (ir_operand_facts){operand->type, &operand->facts, operand->is_constant ? &operand->constant : NULL};
    }
    return ir_facts_of(node->op, node->sort, operands, node->arity);
}

static void set_constant(value_info *info, uint128 lane) {
    info->is_constant = true;
    info->constant = lane;
    info->facts = ir_facts_constant(info->type, lane);
}

static bool facts_make_constant(value_info *info) {
    uint128 lane = 0;
    if (info->is_constant || info->opaque || !ir_facts_as_constant(&info->facts, info->type, &lane))
        return false;
    set_constant(info, lane);
    return true;
}

/* The facts have improved. True if the class's users should hear of it. */
static bool passes_on(value_info *info) {
    if (facts_make_constant(info))
        return true;
    if (info->improvements == MAX_IMPROVEMENTS)
        return false;
    info->improvements++;
    return true;
}

/* Adds facts, but leaves the taints, which the graph's user may have set from what the operands do not show. */
static bool learn(value_info *info, ir_facts facts) {
    facts.taints = info->facts.taints;
    return !info->is_constant && ir_facts_strengthen(&info->facts, &facts, info->type) && passes_on(info);
}

/* Whether a node may vary though its operands do not: what it reads from memory may be each thread's own. */
static bool has_hidden_input(const value_graph *graph, const enode *node) {
    const rule *definition = graph->set->operators.items[node->op].definition;
    return (definition && definition->results.count == 0) ||
           (node->arity > 0 && infos(graph)[node->args[0]].type == IR_STATE);
}

static void make(void *context, const enode *node, void *data) {
    value_graph *graph = context;
    value_info *info = data;
    graph->has_scalable |= ir_is_scalable(node->sort);
    *info = (value_info){.type = node->sort, .origin = graph->origin, .maker = graph->maker};
    info->type_bit = type_filter_bit(node->sort);
    egraph_set_group(graph->egraph, (eclass)(info - infos(graph)), info->type_bit);
    info->inherited = graph->maker != NO_INDEX;
    info->generation = node->arity ? graph->generation : 0;
    if (node->op == IR_CONST) {
        uint128 lane = 0;
        memcpy(&lane, node->args, sizeof lane);
        set_constant(info, lane);
        return;
    }
    /* A load may be volatile, so knowing its value is no reason to drop it. */
    info->opaque = node->op == IR_PIN || node->op == IR_EITHER || node->op == IR_LOAD || node->sort == IR_STATE;
    info->facts = node->arity ? facts_of_node(graph, node) : ir_facts_unknown(node->sort);
    if (graph->taints && has_hidden_input(graph, node))
        info->facts.taints |= graph->taints;
    facts_make_constant(info);
}

static bool update(void *context, const enode *node, void *data) {
    const value_graph *graph = context;
    value_info *info = data;
    uint128 lane = 0;
    if (info->is_constant || info->type == IR_STATE)
        return false;
    if (!fold_node(graph, node, &lane))
        return learn(info, facts_of_node(graph, node));
    set_constant(info, lane);
    return true;
}

static void join_origins(value_info *into, const value_info *from) {
    if (from->origin == NO_INDEX)
        return;
    bool same_standing = into->inherited == from->inherited;
    if (into->origin == NO_INDEX || (same_standing ? from->origin < into->origin : into->inherited)) {
        into->origin = from->origin;
        into->inherited = from->inherited;
    }
}

static unsigned join(__attribute__((unused)) void *context, void *into_data, const void *from_data) {
    value_info *into = into_data;
    const value_info *from = from_data;
    join_origins(into, from);
    into->shared |= from->shared;
    into->opaque |= from->opaque;
    if (from->generation < into->generation)
        into->generation = from->generation;
    if (into->is_constant)
        return JOIN_CHANGED_FROM;
    if (from->is_constant) {
        set_constant(into, from->constant);
        return JOIN_CHANGED_INTO;
    }
    uint8_t taints = into->facts.taints;
    bool improved = ir_facts_strengthen(&into->facts, &from->facts, into->type) && passes_on(into);
    return improved || taints != into->facts.taints ? JOIN_CHANGED_INTO : 0;
}

/* A constant class gets its constant, and shows no operator but those that a rule put there for the constant's sake. */
static void settle(void *context, eclass value) {
    value_graph *graph = context;
    const value_info *info = graph_info(graph, value);
    if (!info->is_constant)
        return;
    egraph_prune(graph->egraph, value);
    egraph_merge(graph->egraph, graph_constant(graph, info->type, info->constant), value);
}

value_graph *graph_new(arena *mem, const rule_set *set, feature_set features) {
    value_graph *graph = ARENA_NEW(mem, value_graph);
    *graph = (value_graph){.set = set, .features = features, .maker = NO_INDEX, .origin = NO_INDEX};
    graph->egraph = egraph_new(mem, &(egraph_analysis){sizeof(value_info), graph, make, update, join, settle});
    return graph;
}

eclass graph_constant(value_graph *graph, ir_type type, uint128 lane) {
    uint128 all_ones = ir_low_bits(ir_bits(type));
    lane &= all_ones;
    enode node = leaf_node(IR_CONST, type, lane);
    eclass value = egraph_add(graph->egraph, &node);
    unsigned marks = MARK_CONSTANT | (lane == 0 ? MARK_ZERO : 0) | (lane == 1 ? MARK_ONE : 0) |
                     (lane == all_ones && ir_bits(type) <= 128 ? MARK_ALL_ONES : 0);
    egraph_mark(graph->egraph, value, (uint8_t)marks);
    return value;
}

/* Settles at once a class that is constant from the start. */
static eclass settled(value_graph *graph, enode_id node, bool is_new) {
    if (is_new && infos(graph)[node].is_constant)
        settle(graph, node);
    return egraph_find(graph->egraph, node);
}

eclass graph_leaf(value_graph *graph, ir_op op, ir_type type, uint128 payload, const ir_facts *facts) {
    enode node = leaf_node(op, type, payload);
    ir_facts given = *facts;
    enode_id next = egraph_id_limit(graph->egraph);
    enode_id leaf = egraph_intern(graph->egraph, &node);
    if (leaf == next) {
        infos(graph)[leaf].facts = given;
        facts_make_constant(&infos(graph)[leaf]);
    } else {
        graph_assume(graph, leaf, &given);
    }
    return settled(graph, leaf, leaf == next);
}

eclass graph_add(value_graph *graph, ir_op op, ir_type type, const eclass *args) {
    enode node = operator_node(graph, op, type, args);
    uint128 lane = 0;
    if (fold_node(graph, &node, &lane))
        return graph_constant(graph, type, lane);
    eclass folded = 0;
    if (fold_vector_constants(graph, op, type, node.args, &folded))
        return folded;
    enode_id next = egraph_id_limit(graph->egraph);
    enode_id added = egraph_intern(graph->egraph, &node);
    return settled(graph, added, added == next);
}

enode_id graph_node_of(value_graph *graph, ir_op op, ir_type type, const eclass *args) {
    enode node = operator_node(graph, op, type, args);
    return egraph_intern(graph->egraph, &node);
}

eclass graph_add_unfolded(value_graph *graph, ir_op op, ir_type type, const eclass *args) {
    enode node = operator_node(graph, op, type, args);
    enode_id next = egraph_id_limit(graph->egraph);
    enode_id added = egraph_intern(graph->egraph, &node);
    egraph_protect(graph->egraph, added);
    uint128 lane = 0;
    if (added == next && fold_node(graph, &node, &lane))
        set_constant(&infos(graph)[added], lane);
    return settled(graph, added, added == next);
}

void graph_merge(value_graph *graph, eclass a, eclass b) {
    egraph_merge(graph->egraph, a, b);
}

void graph_assume(value_graph *graph, eclass value, const ir_facts *facts) {
    if (learn(graph_info(graph, value), *facts))
        egraph_improve(graph->egraph, value);
}

void graph_attribute(value_graph *graph, const rule *maker, eclass rewritten, uint8_t generation) {
    graph->generation = generation;
    const value_info *info = maker ? graph_info(graph, rewritten) : NULL;
    graph->maker = maker ? maker->index : NO_INDEX;
    graph->origin = info ? info->origin : NO_INDEX;
    graph->taints = info ? info->facts.taints : 0;
}

const rule *graph_node_rule(const value_graph *graph, enode_id node) {
    uint32_t maker = infos(graph)[node].maker;
    return maker == NO_INDEX ? NULL : graph->set->rules.items[maker];
}

egraph *graph_egraph(const value_graph *graph) {
    return graph->egraph;
}

void graph_share_failures(value_graph *graph, failed_matches *failures) {
    graph->failures = failures;
}

failed_matches *graph_failures(const value_graph *graph) {
    return graph->failures;
}

const rule_set *graph_rules(const value_graph *graph) {
    return graph->set;
}

bool graph_has_scalable(const value_graph *graph) {
    return graph->has_scalable;
}

feature_set graph_features(const value_graph *graph) {
    return graph->features;
}
