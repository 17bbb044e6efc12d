/* Checking and building the results of rules. */
#include "rules/rewrite.h"

static ir_type stated_type(const term *result, const rule_env *env) {
    return result->fixed_type != IR_NO_TYPE ? result->fixed_type : (ir_type)expr_eval(result->type, env);
}

bool definition_bind(const rule *definition, ir_type result, const rule_binding *operands, const rule_env *env) {
    for (uint32_t index = 0; index < definition->patterns.count; index++) {
        const term *parameter = definition->patterns.items[index];
        if (parameter->fixed_type != IR_NO_TYPE && parameter->fixed_type != operands[index].type)
            return false;
        env->bindings[parameter->variable] = operands[index];
    }
    vec_each (variable, &definition->gives)
        env->bindings[*variable] = (rule_binding){.type = result};
    return rule_check_guards(definition, env) == NULL;
}

static bool defined_operator_accepts(const rule *definition, ir_type type, const rule_binding *operands,
                                     feature_set features) {
    rule_binding bindings[RULE_MAX_VARIABLES];
    return definition_bind(definition, type, operands, &(rule_env){bindings, features});
}

static bool check(const rule_set *set, const term *result, const rule_env *env, rule_binding *checked);

static bool check_operator(const rule_set *set, const term *result, const rule_env *env, rule_binding *checked) {
    rule_binding operands[IR_MAX_ARITY] = {0};
    ir_type types[IR_MAX_ARITY] = {0};
    for (uint32_t index = 0; index < result->arity; index++) {
        if (!check(set, result->args[index], env, &operands[index]))
            return false;
        types[index] = operands[index].type;
    }
    ir_type type = stated_type(result, env);
    *checked = (rule_binding){.type = type};
    if (type == IR_NO_TYPE)
        return false;
    const rule *definition = set->operators.items[result->op].definition;
    return definition ? defined_operator_accepts(definition, type, operands, env->features)
                      : ir_op_accepts(result->op, type, types);
}

static rule_binding computed_constant(const term *result, const rule_env *env) {
    ir_type type = stated_type(result, env);
    uint128 lane = (uint128)expr_eval(result->value, env) & ir_low_bits(ir_bits(type));
    return (rule_binding){.number = (int128)lane, .type = type, .is_constant = true};
}

static bool check_constant(const term *result, const rule_env *env, rule_binding *checked) {
    *checked = computed_constant(result, env);
    /* A payload is zero-extended, so it cannot stand for a negative number in a wider lane. */
    bool fits = ir_bits(checked->type) <= 128 || checked->number >= 0;
    return fits && (ir_is_int(checked->type) || ir_is_float(checked->type));
}

static bool check(const rule_set *set, const term *result, const rule_env *env, rule_binding *checked) {
    if (result->kind == TERM_VARIABLE) {
        *checked = env->bindings[result->variable];
        return true;
    }
    bool valid = result->kind == TERM_CONSTANT ? check_constant(result, env, checked)
                                               : check_operator(set, result, env, checked);
    if (valid && result->variable != RULE_NONE)
        env->bindings[result->variable] = *checked;
    return valid;
}

ir_type term_checked_type(const rule_set *set, const term *result, const rule_env *env) {
    rule_binding checked;
    return check(set, result, env, &checked) ? checked.type : IR_NO_TYPE;
}

bool term_is_well_typed(const rule_set *set, const term *result, const rule_env *env) {
    return term_checked_type(set, result, env) != IR_NO_TYPE;
}

uint32_t term_build(const term *result, const rule_env *env, const term_builder *builder) {
    if (result->kind == TERM_VARIABLE)
        return env->bindings[result->variable].value;
    rule_binding built;
    if (result->kind == TERM_CONSTANT) {
        built = computed_constant(result, env);
        built.value = builder->constant(builder->context, built.type, (uint128)built.number);
    } else {
        uint32_t args[IR_MAX_ARITY] = {0};
        for (uint32_t index = 0; index < result->arity; index++)
            args[index] = term_build(result->args[index], env, builder);
        built = (rule_binding){.type = stated_type(result, env)};
        built.value = builder->node(builder->context, result->op, built.type, args);
    }
    if (result->variable != RULE_NONE)
        env->bindings[result->variable] = built;
    return built.value;
}

bool term_mentions(const term *result, uint16_t variable) {
    for (uint32_t index = 0; result->kind == TERM_OPERATOR && index < result->arity; index++)
        if (term_mentions(result->args[index], variable))
            return true;
    return result->kind == TERM_VARIABLE && result->variable == variable;
}
