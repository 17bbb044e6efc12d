/* The instructions that a function may not use, although its processor has them. */
#include "select/cover/block.h"

static bool is_in_bank(const rule_set *rules, const rule_variable *variable, uint32_t bank) {
    if (!variable->register_class)
        return variable->operand_class == bank;
    vec_each (each, &rules->operand_classes.items[bank].classes)
        if (!strcmp(each->name, variable->register_class))
            return true;
    return false;
}

static bool uses_banks(const rule_set *rules, const rule *tile, uint32_t banks) {
    for (; banks; banks &= banks - 1) {
        uint32_t bank = (uint32_t)__builtin_ctz(banks);
        vec_each (output, &tile->outputs)
            if (output->operand_class == bank)
                return true;
        vec_each (variable, &tile->variables)
            if (is_in_bank(rules, variable, bank))
                return true;
    }
    return false;
}

/* A meaning is only as deep as the target declares it. */
static bool is_misaligned(const term *meaning, const rule_env *env) {
    if (meaning->kind != TERM_OPERATOR)
        return false;
    for (uint32_t i = 0; i < meaning->arity; i++)
        if (is_misaligned(meaning->args[i], env))
            return true;
    if (meaning->op != IR_LOAD && meaning->op != IR_STORE)
        return false;
    const term *moved = meaning->op == IR_LOAD ? meaning : meaning->args[2];
    ir_access access = {.bits = (uint64_t)env->bindings[meaning->args[meaning->arity - 1]->variable].number};
    return 8U << access.log_alignment < ir_size(env->bindings[moved->variable].type);
}

bool exceeds_limits(const function_selection *function, const rule *tile, uint32_t output, const rule_env *env) {
    uint32_t matched = function->limits.aligned_accesses ? 1U << output | tile->outputs.items[output].joins : 0;
    for (; matched; matched &= matched - 1)
        if (is_misaligned(tile->outputs.items[__builtin_ctz(matched)].meaning, env))
            return true;
    return uses_banks(function->lower->rules, tile, function->limits.forbidden_banks);
}
