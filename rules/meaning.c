#include "rules/meaning.h"

#include "ir/descriptor.h"

/* Binds a definition's variables. False if it, or its meaning, is ill-typed for this use. */
static bool bind_use(const rule_set *set, const rule *definition, ir_type type, const uint32_t *args,
                     const ir_type *types, const rule_env *env) {
    rule_binding operands[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < definition->patterns.count; i++)
        operands[i] = (rule_binding){.value = args ? args[i] : 0, .type = types[i]};
    return type && definition_bind(definition, type, operands, env) &&
           (!definition->results.count || term_checked_type(set, definition->results.items[0], env) == type);
}

bool operator_accepts(const rule_set *set, ir_op op, ir_type result, const ir_type *operands) {
    const rule *definition = set->operators.items[op].definition;
    if (!definition)
        return ir_op_accepts(op, result, operands);
    rule_binding bindings[RULE_MAX_VARIABLES];
    return bind_use(set, definition, result, NULL, operands, &(rule_env){.bindings = bindings});
}

bool operator_expand(const rule_set *set, ir_op op, ir_type type, const uint32_t *args, const ir_type *types,
                     const term_builder *builder, uint32_t *value) {
    const rule *definition = set->operators.items[op].definition;
    rule_binding bindings[RULE_MAX_VARIABLES];
    rule_env env = {.bindings = bindings};
    if (!definition || !definition->results.count || !bind_use(set, definition, type, args, types, &env))
        return false;
    *value = term_build(definition->results.items[0], &env, builder);
    return true;
}

ir_type atomic_value_type(ir_op op, ir_type operand) {
    return op == IR_CMPXCHG ? ir_lo_type(operand) : operand;
}

static uint32_t apply(const term_builder *builder, ir_op op, ir_type type, uint32_t a, uint32_t b, uint32_t c) {
    return builder->node(builder->context, op, type, (uint32_t[IR_MAX_ARITY]){a, b, c});
}

static uint32_t wrapping_step(const term_builder *builder, bool up, ir_type type, uint32_t old, uint32_t limit) {
    ir_type mask = ir_mask_type(type);
    uint32_t one = builder->constant(builder->context, type, 1);
    uint32_t next = apply(builder, up ? IR_ADD : IR_SUB, type, old, one, 0);
    if (up)
        return apply(builder, IR_SELECT, type, apply(builder, IR_ULT, mask, old, limit, 0), next,
                     builder->constant(builder->context, type, 0));
    return apply(builder, IR_SELECT, type, apply(builder, IR_ULT, mask, next, limit, 0), next, limit);
}

static uint32_t operate(const term_builder *builder, uint32_t operation, ir_type type, uint32_t old, uint32_t value) {
    static const ir_op operators[] = {
        [RMW_ADD] = IR_ADD,      [RMW_SUB] = IR_SUB,      [RMW_AND] = IR_AND,   [RMW_NAND] = IR_AND,
        [RMW_OR] = IR_OR,        [RMW_XOR] = IR_XOR,      [RMW_MAX] = IR_SMAX,  [RMW_MIN] = IR_SMIN,
        [RMW_UMAX] = IR_UMAX,    [RMW_UMIN] = IR_UMIN,    [RMW_FADD] = IR_FADD, [RMW_FSUB] = IR_FSUB,
        [RMW_FMAX] = IR_FMAXNUM, [RMW_FMIN] = IR_FMINNUM,
    };
    if (operation >= RMW_UINC_WRAP)
        return wrapping_step(builder, operation == RMW_UINC_WRAP, type, old, value);
    uint32_t result = apply(builder, operators[operation], type, old, value, 0);
    if (operation != RMW_NAND)
        return result;
    return apply(builder, IR_XOR, type, result, builder->constant(builder->context, type, ir_low_bits(ir_bits(type))),
                 0);
}

uint32_t atomic_update(ir_op op, uint32_t old, const uint32_t *args, const ir_type *types,
                       const term_builder *builder) {
    ir_type type = atomic_value_type(op, types[2]);
    if (op == IR_CMPXCHG) {
        uint32_t found = apply(builder, IR_EQ, ir_mask_type(type), old, apply(builder, IR_LO, type, args[2], 0, 0), 0);
        return apply(builder, IR_SELECT, type, found, apply(builder, IR_HI, type, args[2], 0, 0), old);
    }
    uint32_t field = builder->constant(builder->context, IR_I64, (ir_access){.operation = 31}.bits);
    uint32_t named = apply(builder, IR_AND, IR_I64, args[3], field, 0);
    uint32_t updated = args[2];
    for (uint32_t operation = RMW_ADD; operation <= RMW_UDEC_WRAP; operation++) {
        if ((operation >= RMW_FADD && operation <= RMW_FMIN) != ir_is_float(type))
            continue;
        uint32_t code = builder->constant(builder->context, IR_I64, (ir_access){.operation = operation & 31}.bits);
        uint32_t chosen = apply(builder, IR_EQ, IR_I1, named, code, 0);
        if (ir_is_vector(type))
            chosen = apply(builder, IR_SPLAT, ir_mask_type(type), chosen, 0, 0);
        updated = apply(builder, IR_SELECT, type, chosen, operate(builder, operation, type, old, args[2]), updated);
    }
    return updated;
}
