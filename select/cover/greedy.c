#include "select/cover/greedy.h"

#include "extract/munch.h"
#include "rules/greedy.h"

/* Sizes, in operators. No pattern comes near OVERRIDING. */
static const double CONSTANT_SIZE = 0.5;
static const double OVERRIDING = 1e6;

typedef struct greedy_plan {
    const double *operator_prices;
    uint64_t address_operand_classes; /* a bit for each kind of operand that is an address */
} greedy_plan;

static uint64_t address_operand_classes(const rule *tile, const term *meaning) {
    if (meaning->kind != TERM_OPERATOR || (meaning->op != IR_LOAD && meaning->op != IR_STORE))
        return 0;
    uint16_t operand_class = tile->variables.items[meaning->args[1]->variable].operand_class;
    return operand_class == RULE_NONE ? 0 : (uint64_t)1 << operand_class;
}

const greedy_plan *greedy_plan_new(const function_selection *function) {
    const rule_set *rules = function->lower->rules;
    greedy_plan *plan = ARENA_NEW(function->mem, greedy_plan);
    plan->operator_prices = greedy_operator_prices(function->mem, rules, function->job->features, function->prices);
    vec_each (entry, &rules->rules)
        vec_each (output, &(*entry)->outputs)
            plan->address_operand_classes |= address_operand_classes(*entry, output->meaning);
    return plan;
}

static greedy_job job_for(block_selection *block) {
    const select_job *job = block->function->job;
    return (greedy_job){block->mem, block->graph,    job->selector->matchers, block->function->greedy->operator_prices,
                        job->log,   &block->replaced};
}

saturation_report greedy_rewrite(block_selection *block) {
    greedy_job job = job_for(block);
    return rewrite_greedily(&job);
}

/* Folding a value that has other users computes it twice. Conditions and the addresses of symbols are worth that. */
static bool may_fold(const term *pattern, const rule_binding *binding) {
    return binding->single_use || binding->is_constant || binding->type == IR_I1 || binding->type == IR_STATE ||
           pattern->op == IR_SYMBOL || pattern->op == IR_SLOT;
}

/* `exempt` is how many levels of the pattern need no one-use check. */
static double pattern_size(const term *pattern, const rule_binding *bindings, uint32_t exempt) {
    const rule_binding *binding = &bindings[pattern->variable];
    if (pattern->kind == TERM_VARIABLE || binding->value == NO_CLASS)
        return 0;
    if (pattern->kind == TERM_CONSTANT)
        return CONSTANT_SIZE;
    double size = exempt || may_fold(pattern, binding) ? 1 : -OVERRIDING;
    for (uint32_t index = 0; index < pattern->arity; index++)
        size += pattern_size(pattern->args[index], bindings, exempt - (exempt > 0));
    return size;
}

static double candidate_size(const block_selection *block, const candidate *way) {
    if (way->kind != CANDIDATE_TILE)
        return way->kind == CANDIDATE_ARRIVES ? OVERRIDING : 0;
    const rule *tile = way->tile;
    bool is_address = block->function->greedy->address_operand_classes >> tile->outputs.items[0].operand_class & 1;
    uint32_t exempt = tile->kind == RULE_INST ? 1 : is_address ? 2 : 0;
    const rule_binding *bindings = candidate_bindings(block->mem, block, way);
    double size = 0;
    vec_each (output, &tile->outputs)
        size += pattern_size(output->meaning, bindings, exempt);
    return size;
}

/* A value with several users is computed in its home bank in any case. */
static bool is_shared(const block_selection *block, const goal *wanted) {
    const value_info *info = graph_info(block->graph, wanted->value);
    const lowering *lower = block->function->lower;
    if (wanted->operand_class == STATE_OPERAND_CLASS)
        return true;
    return info->shared && !info->is_constant && lower->hooks->held_as(lower, info->type) == info->type &&
           wanted->operand_class == lower->hooks->home(lower->rules, info->type, info->facts.taints & TAINT_DIVERGENT);
}

bool greedy_cover(block_selection *block) {
    double *sizes = ARENA_ARRAY(block->mem, double, block->candidates.count);
    bool *folded = ARENA_ARRAY(block->mem, bool, block->goals.count);
    bool *shared = ARENA_ARRAY(block->mem, bool, block->goals.count);
    for (uint32_t index = 0; index < block->candidates.count; index++)
        sizes[index] = candidate_size(block, &block->candidates.items[index]);
    for (uint32_t index = 0; index < block->goals.count; index++) {
        const goal *wanted = &block->goals.items[index];
        folded[index] =
            wanted->value == NO_CLASS || operand_class_kind_of(block, wanted->operand_class) == OPERAND_CLASS_COMPLEX;
        shared[index] = !folded[index] && is_shared(block, wanted);
    }
    return extract_munch(block->mem, &block->costed, (munch_guide){sizes, folded, shared}, &block->chosen);
}

/* Brings back the replaced nodes of the classes that are wanted but have no tile; or all of them. */
static bool take_back(block_selection *block, bool all) {
    egraph *graph = graph_egraph(block->graph);
    uint64_t version = egraph_version(graph);
    vec_each (node, &block->replaced) {
        eclass value = egraph_find(graph, *node);
        if (graph_info(block->graph, value)->is_constant)
            continue;
        if (all || (block->first_goal[value] != EXTRACT_NONE && !block_has_tile(block, value)))
            egraph_protect(graph, egraph_intern(graph, egraph_node(graph, *node)));
    }
    return egraph_version(graph) != version;
}

/* Whether the class is wanted in a register or as a state, and can be in none. */
static bool is_stuck(const block_selection *block, const bool *feasible, eclass value) {
    bool wanted = false;
    for (uint32_t index = block->first_goal[value]; index != EXTRACT_NONE; index = block->goals.items[index].next) {
        if (operand_class_kind_of(block, block->goals.items[index].operand_class) == OPERAND_CLASS_COMPLEX)
            continue;
        if (feasible[index])
            return false;
        wanted = true;
    }
    return wanted;
}

static bool has_free_operands(const block_selection *block, const bool *feasible, const enode *node) {
    for (uint32_t index = 0; index < node->arity; index++)
        if (is_stuck(block, feasible, node->args[index]))
            return false;
    return true;
}

/* An operator that the target lacks at some type is dearer than its price says. */
static bool rewrite_uncovered(block_selection *block) {
    const egraph *graph = graph_egraph(block->graph);
    const bool *feasible = extract_feasible(block->mem, &block->costed);
    index_vec uncovered = {0};
    vec_each (wanted, &block->goals) {
        if (wanted->value == NO_CLASS || wanted->next != EXTRACT_NONE || !is_stuck(block, feasible, wanted->value))
            continue;
        enode_id id = egraph_first_node(graph, wanted->value);
        while (id != ENODE_NONE && !has_free_operands(block, feasible, egraph_node(graph, id)))
            id = egraph_next_node(graph, id);
        if (id != ENODE_NONE)
            vec_push(block->mem, &uncovered, wanted->value);
    }
    greedy_job job = job_for(block);
    return rewrite_at_any_price(&job, &uncovered);
}

bool greedy_expand(block_selection *block, diag *why_not) {
    return take_back(block, false) || block_expand(block, why_not) || rewrite_uncovered(block) ||
           take_back(block, true);
}
