#include "rules/prove/partial.h"

typedef struct {
    bool known;
    int128 number;
    const expr *origin; /* what to pin in order to decide it */
} maybe_number;

static maybe_number decided(int128 number) {
    return (maybe_number){.known = true, .number = number};
}

const type_pin *partial_find_pin(const partial_env *env, const expr *formula) {
    for (uint32_t i = 0; i < env->pin_count; i++)
        if (env->pins[i].formula == formula)
            return &env->pins[i];
    return NULL;
}

bool expr_takes_type(const expr *formula, uint32_t index) {
    if (formula->kind == EXPR_FOLD)
        return index < 2;
    if (formula->kind != EXPR_BUILTIN || formula->builtin < BUILTIN_BITS)
        return false;
    if (formula->builtin == BUILTIN_VECTOR || formula->builtin == BUILTIN_WITH_BITS)
        return index == 0;
    return formula->builtin != BUILTIN_INT && formula->builtin != BUILTIN_FLOAT;
}

int128 expr_apply(const expr *formula, const int128 *arguments) {
    expr numbers[PARTIAL_MAX_ARGUMENTS];
    const expr *pointers[PARTIAL_MAX_ARGUMENTS];
    for (uint32_t i = 0; i < formula->arg_count; i++) {
        numbers[i] = (expr){.kind = EXPR_NUMBER, .number = arguments[i]};
        pointers[i] = &numbers[i];
    }
    expr applied = *formula;
    applied.args = pointers;
    return expr_eval(&applied, &(rule_env){0});
}

static maybe_number evaluate(partial_env *env, const expr *formula, const maybe_number *parameters);

static maybe_number variable_number(const partial_env *env, const expr *formula) {
    if (env->known >> formula->index & 1)
        return decided(env->numbers[formula->index]);
    vec_each (guard, env->guards) {
        if (guard->variable == formula->index)
            return (maybe_number){.origin = guard->value};
    }
    return (maybe_number){.origin = formula};
}

static maybe_number property(const partial_env *env, const expr *formula) {
    ir_type type = env->types[formula->index];
    if (type && formula->builtin == BUILTIN_TYPE)
        return decided(type);
    if (type && formula->builtin == BUILTIN_SIGNED && env->known >> formula->index & 1)
        return decided(ir_sign_extend((uint128)env->numbers[formula->index], ir_bits(type)));
    return (maybe_number){.origin = formula};
}

/* `and`, `or` and `if` can be decided by some of their operands. */
static bool short_circuit(partial_env *env, const expr *formula, const maybe_number *parameters,
                          maybe_number *arguments, maybe_number *result) {
    arguments[0] = evaluate(env, formula->args[0], parameters);
    if (formula->builtin == BUILTIN_IF && arguments[0].known) {
        *result = evaluate(env, formula->args[arguments[0].number ? 1 : 2], parameters);
        return true;
    }
    bool decisive = formula->builtin == BUILTIN_OR;
    for (uint32_t i = 0; i < formula->arg_count; i++) {
        if (i)
            arguments[i] = evaluate(env, formula->args[i], parameters);
        if (formula->builtin != BUILTIN_IF && arguments[i].known && (arguments[i].number != 0) == decisive) {
            *result = decided(decisive);
            return true;
        }
    }
    return false;
}

static maybe_number application(partial_env *env, const expr *formula, const maybe_number *parameters) {
    maybe_number arguments[PARTIAL_MAX_ARGUMENTS];
    maybe_number result = {.origin = formula};
    bool lazy = formula->kind == EXPR_BUILTIN &&
                (formula->builtin == BUILTIN_AND || formula->builtin == BUILTIN_OR || formula->builtin == BUILTIN_IF);
    if (formula->arg_count > PARTIAL_MAX_ARGUMENTS ||
        (lazy && short_circuit(env, formula, parameters, arguments, &result)))
        return result;
    int128 numbers[PARTIAL_MAX_ARGUMENTS];
    bool all_known = true;
    for (uint32_t i = 0; i < formula->arg_count; i++) {
        if (!lazy)
            arguments[i] = evaluate(env, formula->args[i], parameters);
        if (!arguments[i].known && !env->wanted && expr_takes_type(formula, i))
            env->wanted = arguments[i].origin;
        all_known &= arguments[i].known;
        numbers[i] = arguments[i].number;
    }
    if (formula->kind != EXPR_CALL)
        return all_known ? decided(expr_apply(formula, numbers)) : result;
    maybe_number value = evaluate(env, formula->body, arguments);
    return value.known ? value : result;
}

static maybe_number evaluate(partial_env *env, const expr *formula, const maybe_number *parameters) {
    const type_pin *pin = partial_find_pin(env, formula);
    if (pin)
        return decided(pin->type);
    switch ((expr_kind)formula->kind) {
    case EXPR_NUMBER: return decided(formula->number);
    case EXPR_VARIABLE: return variable_number(env, formula);
    case EXPR_PARAMETER: return parameters[formula->index];
    case EXPR_PROPERTY: return property(env, formula);
    case EXPR_FEATURE: return (maybe_number){.origin = formula};
    default: return application(env, formula, parameters);
    }
}

bool partial_eval(partial_env *env, const expr *formula, int128 *value) {
    maybe_number result = evaluate(env, formula, NULL);
    *value = result.number;
    return result.known;
}

bool partial_type(partial_env *env, const expr *formula, ir_type *type) {
    maybe_number result = evaluate(env, formula, NULL);
    if (!result.known && !env->wanted)
        env->wanted = result.origin;
    *type = expr_number_type(result.number);
    return result.known;
}

static void decide(partial_env *env, uint16_t variable, int128 number) {
    env->known |= (uint64_t)1 << variable;
    env->numbers[variable] = number;
}

/* Decides a constant that `condition` equates with a decided number. False if the constant cannot hold that number. */
static bool solve_equation(partial_env *env, const expr *condition) {
    if (condition->kind != EXPR_BUILTIN)
        return true;
    if (condition->builtin == BUILTIN_AND)
        return solve_equation(env, condition->args[0]) && solve_equation(env, condition->args[1]);
    for (uint32_t side = 0; condition->builtin == BUILTIN_EQ && side < 2; side++) {
        const expr *name = condition->args[side];
        int128 number = 0;
        if (name->kind != EXPR_VARIABLE || env->entry->variables.items[name->index].kind != VARIABLE_CONSTANT ||
            !env->types[name->index] || !partial_eval(env, condition->args[!side], &number))
            continue;
        if (env->known >> name->index & 1)
            return env->numbers[name->index] == number;
        decide(env, name->index, number);
        return !((uint128)number & ~ir_low_bits(ir_bits(env->types[name->index])));
    }
    return true;
}

bool partial_check_guards(partial_env *env) {
    env->known = 0;
    env->wanted = NULL;
    vec_each (guard, env->guards) {
        int128 number = 0;
        bool known = partial_eval(env, guard->value, &number);
        if (guard->variable != RULE_NONE && known)
            decide(env, guard->variable, number);
        else if (guard->variable == RULE_NONE && !(known ? number != 0 : solve_equation(env, guard->value)))
            return false;
    }
    return true;
}
