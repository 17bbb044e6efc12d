#include "rules/match/simplify.h"

static const expr *number(arena *mem, int128 value) {
    return arena_copy(mem, &(expr){.kind = EXPR_NUMBER, .weight = 1, .number = value}, sizeof(expr));
}

static const expr *with_args(arena *mem, expr node, const expr *const *args) {
    node.args = (const expr *const *)arena_copy(mem, (const void *)args, node.arg_count * sizeof *args);
    return arena_copy(mem, &node, sizeof node);
}

static uint32_t count_uses(const expr *formula, uint32_t parameter) {
    uint32_t uses = formula->kind == EXPR_PARAMETER && formula->index == parameter;
    for (uint32_t index = 0; index < formula->arg_count; index++)
        uses += count_uses(formula->args[index], parameter);
    return uses;
}

static const expr *simplify(arena *mem, const expr *formula, const expr *const *parameters);

/* A call stays if expanding it would compute an argument twice. Its body then still gets the constant arguments. */
static const expr *simplify_call(arena *mem, expr call, const expr *const *args) {
    const expr *constants[RULE_MAX_PARAMETERS] = {0};
    bool repeats = false;
    for (uint32_t index = 0; index < call.arg_count; index++) {
        constants[index] = args[index]->kind == EXPR_NUMBER ? args[index] : NULL;
        repeats |= args[index]->arg_count && count_uses(call.body, index) > 1;
    }
    call.body = simplify(mem, call.body, repeats ? constants : args);
    return repeats ? with_args(mem, call, args) : call.body;
}

/* Replaces each parameter that `parameters` has an expression for. The reader's limit on weight bounds the work. */
static const expr *simplify(arena *mem, const expr *formula, const expr *const *parameters) {
    if (formula->kind == EXPR_PARAMETER && parameters[formula->index])
        return parameters[formula->index];
    if (!formula->arg_count)
        return formula;
    const expr *args[RULE_MAX_PARAMETERS] = {0};
    bool constant = true;
    bool changed = false;
    for (uint32_t index = 0; index < formula->arg_count; index++) {
        args[index] = simplify(mem, formula->args[index], parameters);
        constant &= args[index]->kind == EXPR_NUMBER;
        changed |= args[index] != formula->args[index];
    }
    if (formula->kind == EXPR_CALL)
        return simplify_call(mem, *formula, args);
    if (formula->kind == EXPR_BUILTIN && formula->builtin == BUILTIN_IF && args[0]->kind == EXPR_NUMBER)
        return args[args[0]->number ? 1 : 2];
    const expr *made = changed ? with_args(mem, *formula, args) : formula;
    return constant ? number(mem, expr_eval(made, &(rule_env){0})) : made;
}

static void add_guards(arena *scratch, guard_vec *guards, rule_guard guard) {
    const expr *value = guard.value;
    if (guard.variable != RULE_NONE || value->kind != EXPR_BUILTIN || value->builtin != BUILTIN_AND) {
        vec_push(scratch, guards, guard);
        return;
    }
    for (uint32_t index = 0; index < value->arg_count; index++)
        add_guards(scratch, guards, (rule_guard){RULE_NONE, value->args[index], guard.text});
}

guard_vec guards_simplify(arena *mem, arena *scratch, const guard_vec *guards) {
    static const expr *const none[RULE_MAX_PARAMETERS];
    guard_vec simplified = {0};
    vec_each (guard, guards)
        add_guards(scratch, &simplified, (rule_guard){guard->variable, simplify(mem, guard->value, none), guard->text});
    return simplified;
}
