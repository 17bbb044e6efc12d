#include "rules/lengths.h"

#include "ir/eval.h"
#include "rules/expr.h"

/* What some part of an entry does. */
enum { COUNTS_LANES = 1, MENTIONS_SCALABLE = 2 };

static bool counts_lanes(expr_builtin builtin) {
    return builtin == BUILTIN_LANES || builtin == BUILTIN_SIZE || builtin == BUILTIN_VECTOR ||
           builtin == BUILTIN_LO_TYPE || builtin == BUILTIN_HI_TYPE || builtin == BUILTIN_PAIR_TYPE;
}

/* The reader's limit on an expression's weight bounds this recursion. */
static unsigned survey_expr(const expr *formula) {
    if (!formula)
        return 0;
    unsigned found = formula->kind == EXPR_CALL ? survey_expr(formula->body) : 0;
    if (formula->kind == EXPR_NATIVE || (formula->kind == EXPR_BUILTIN && counts_lanes(formula->builtin)))
        found |= COUNTS_LANES;
    if (formula->kind == EXPR_BUILTIN && formula->builtin == BUILTIN_SCALABLE)
        found |= MENTIONS_SCALABLE;
    for (uint32_t i = 0; i < formula->arg_count; i++)
        found |= survey_expr(formula->args[i]);
    return found;
}

static unsigned survey_guards(const guard_vec *guards) {
    unsigned found = 0;
    vec_each (guard, guards)
        found |= survey_expr(guard->value);
    return found;
}

static bool treats_lanes_alike(const rule_set *set, ir_op op) {
    const rule *definition = set->operators.items[op].definition;
    if (definition)
        return definition->lengths == LENGTHS_ANY;
    return ir_is_lane_wise(op) || op == IR_SPLAT || op == IR_BITCAST || op == IR_EITHER;
}

/* An operator that a pattern names twice is looked at once. */
static unsigned survey_term(const rule_set *set, const term *node, const term **seen) {
    unsigned found = survey_expr(node->type) | survey_expr(node->value);
    found |= ir_is_scalable(node->fixed_type) ? MENTIONS_SCALABLE : 0;
    if (node->kind != TERM_OPERATOR || (node->variable != RULE_NONE && seen[node->variable] == node))
        return found;
    if (node->variable != RULE_NONE)
        seen[node->variable] = node;
    found |= treats_lanes_alike(set, node->op) ? 0 : COUNTS_LANES;
    for (uint32_t i = 0; i < node->arity; i++)
        found |= survey_term(set, node->args[i], seen);
    return found;
}

rule_lengths rule_find_lengths(const rule_set *set, const rule *entry) {
    const term *seen[RULE_MAX_VARIABLES] = {0};
    unsigned found = survey_guards(&entry->guards);
    vec_each (pattern, &entry->patterns)
        found |= survey_term(set, *pattern, seen);
    vec_each (result, &entry->results)
        found |= survey_term(set, *result, seen);
    vec_each (output, &entry->outputs)
        found |= survey_term(set, output->meaning, seen);
    if (found & MENTIONS_SCALABLE)
        return LENGTHS_SCALABLE;
    return !(found & COUNTS_LANES) && entry->results.count && !entry->effect ? LENGTHS_ANY : LENGTHS_FIXED;
}

bool guards_mention_scalable(const guard_vec *guards) {
    return survey_guards(guards) & MENTIONS_SCALABLE;
}
