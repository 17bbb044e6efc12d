#include "rules/match/type_filter.h"

#define VECTOR(lane, lanes) ((lane) | (lanes) << 14)

static const ir_type common_types[] = {
    IR_I64,
    IR_I32,
    IR_I1,
    IR_STATE,
    IR_I8,
    IR_I16,
    IR_F32,
    IR_F64,
    IR_F16,
    IR_I128,
    VECTOR(IR_I8, 8),
    VECTOR(IR_I8, 16),
    VECTOR(IR_I16, 2),
    VECTOR(IR_I16, 4),
    VECTOR(IR_I16, 8),
    VECTOR(IR_I32, 2),
    VECTOR(IR_I32, 4),
    VECTOR(IR_I64, 2),
    VECTOR(IR_F16, 2),
    VECTOR(IR_F32, 2),
    VECTOR(IR_F32, 4),
    VECTOR(IR_F64, 2),
    VECTOR(IR_I1, 4),
    VECTOR(IR_I1, 8),
    VECTOR(IR_I1, 16),
    VECTOR(IR_I8, 4),
    VECTOR(IR_I16, 16),
    VECTOR(IR_I32, 8),
    VECTOR(IR_I32, 16),
    VECTOR(IR_I64, 4),
};
_Static_assert(COUNT_OF(common_types) <= UNCOMMON_TYPE, "each common type has a bit");

/* Conditions that read features are tried with every combination of them. */
enum { MAX_FILTERED_FEATURES = 3 };

uint8_t type_filter_bit(ir_type type) {
    for (size_t bit = 0; bit < COUNT_OF(common_types); bit++)
        if (common_types[bit] == type)
            return (uint8_t)bit;
    return UNCOMMON_TYPE;
}

/* What an expression's value depends on. */
typedef struct {
    uint64_t types; /* a bit for each variable */
    feature_set features;
    bool values; /* anything else */
} dependence;

static void depend_on(dependence *found, const dependence *other) {
    found->types |= other->types;
    found->features |= other->features;
    found->values |= other->values;
}

/* `numbers` has the dependence of each variable's number. */
static void find_dependence(const expr *formula, const dependence *numbers, dependence *found) {
    if (formula->kind == EXPR_VARIABLE)
        depend_on(found, &numbers[formula->index]);
    else if (formula->kind == EXPR_FEATURE)
        found->features |= (feature_set)1 << formula->index;
    else if (formula->kind == EXPR_PROPERTY && formula->builtin == BUILTIN_TYPE)
        found->types |= (uint64_t)1 << formula->index;
    else if (formula->kind == EXPR_PROPERTY)
        found->values = true;
    for (uint32_t index = 0; index < formula->arg_count && !found->values; index++)
        find_dependence(formula->args[index], numbers, found);
    if (formula->kind == EXPR_CALL && !found->values)
        find_dependence(formula->body, numbers, found);
}

/* The guards that depend on one variable's type alone, or on that and some features. */
typedef struct {
    guard_vec guards;
    feature_set features;
    bool has_condition;
} guard_group;

static bool may_pass(const guard_group *group, rule_binding *bindings) {
    for (feature_set subset = group->features;; subset = (subset - 1) & group->features) {
        if (!guards_check(&group->guards, &(rule_env){bindings, subset}))
            return true;
        if (!subset)
            return false;
    }
}

static type_test test_of(const guard_group *group, uint16_t variable) {
    type_test test = {variable, 1U << UNCOMMON_TYPE};
    rule_binding bindings[RULE_MAX_VARIABLES];
    for (uint32_t bit = 0; bit < COUNT_OF(common_types); bit++) {
        bindings[variable].type = common_types[bit];
        test.passing |= (uint32_t)may_pass(group, bindings) << bit;
    }
    return test;
}

/* The group that a guard belongs to, or NULL. */
static guard_group *group_for(guard_group *groups, const dependence *found) {
    if (found->values || !found->types || (found->types & (found->types - 1)))
        return NULL;
    guard_group *group = &groups[__builtin_ctzll(found->types)];
    return __builtin_popcountll(group->features | found->features) <= MAX_FILTERED_FEATURES ? group : NULL;
}

type_filter type_filter_of(arena *mem, arena *scratch, const guard_vec *guards) {
    type_filter filter = {0};
    guard_group groups[RULE_MAX_VARIABLES] = {0};
    dependence numbers[RULE_MAX_VARIABLES];
    for (uint32_t variable = 0; variable < RULE_MAX_VARIABLES; variable++)
        numbers[variable] = (dependence){.values = true};
    vec_each (guard, guards) {
        dependence found = {0};
        find_dependence(guard->value, numbers, &found);
        guard_group *group = group_for(groups, &found);
        bool is_condition = guard->variable == RULE_NONE;
        if (group) {
            vec_push(scratch, &group->guards, *guard);
            group->features |= found.features;
            group->has_condition |= is_condition;
        }
        if (!is_condition)
            numbers[guard->variable] = group ? found : (dependence){.values = true};
        if (!group || !is_condition || found.features)
            vec_push(mem, &filter.remaining, *guard);
    }
    for (uint32_t variable = 0; variable < RULE_MAX_VARIABLES; variable++)
        if (groups[variable].has_condition)
            vec_push(mem, &filter.tests, test_of(&groups[variable], (uint16_t)variable));
    return filter;
}
