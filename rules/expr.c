#include "rules/expr.h"

#include "ir/eval.h"
#include "rules/match/flat.h"

#define LARGEST ((int128)(~(uint128)0 >> 1))

/* Counts of bits saturate, so that long shifts and wide masks need no cases of their own. */
static uint32_t bit_count(int128 number) {
    return number < 0 ? 0 : number > 128 ? 128 : (uint32_t)number;
}

static bool is_long_shift(int128 amount) {
    return (uint128)amount >= 128;
}

static int128 floor_log2(uint128 value) {
    uint64_t high = (uint64_t)(value >> 64);
    if (high)
        return 127 - __builtin_clzll(high);
    return value ? 63 - __builtin_clzll((uint64_t)value) : -1;
}

static int128 trailing_zeros(uint128 value) {
    return value ? floor_log2(value & -value) : 128;
}

ir_type expr_number_type(int128 number) {
    if (((uint128)number & ~(uint128)IR_SCALABLE) >> 30)
        return IR_NO_TYPE;
    ir_type type = (ir_type)number;
    uint32_t bits = ir_bits(type);
    bool has_lane = ir_is_float(type) ? bits == 16 || bits == 32 || bits == 64 || bits == 128 : ir_is_int(type) && bits;
    if (!has_lane || (ir_is_scalable(type) && !ir_is_vector(type)))
        return type == IR_STATE ? type : IR_NO_TYPE;
    return ir_size(type) <= IR_MAX_TYPE_BITS && type == ir_with_lane(type, type) ? type : IR_NO_TYPE;
}

static ir_type scalar_type(ir_type make(uint32_t), int128 bits) {
    return bits < 1 || bits > IR_MAX_TYPE_BITS ? IR_NO_TYPE : expr_number_type(make((uint32_t)bits));
}

static ir_type vector_type(ir_type lane, int128 lanes) {
    return lanes < 1 || lanes > IR_MAX_TYPE_BITS ? IR_NO_TYPE : expr_number_type(ir_vector(lane, (uint32_t)lanes));
}

static ir_type with_lane(ir_type shape, ir_type lane) {
    return expr_number_type(ir_with_lane(shape, lane));
}

static inline uint32_t measure_type(expr_builtin builtin, ir_type type) {
    switch (builtin) {
    case BUILTIN_BITS: return ir_bits(type);
    case BUILTIN_LANES: return type == IR_NO_TYPE ? 0 : ir_lanes(type);
    case BUILTIN_SIZE: return ir_size(type);
    case BUILTIN_LANE: return ir_lane_type(type);
    case BUILTIN_IS_INT: return ir_is_int(type);
    case BUILTIN_IS_FLOAT: return ir_is_float(type);
    default: return ir_is_vector(type);
    }
}

static int128 of_type(expr_builtin builtin, ir_type type, int128 other) {
    if (type == IR_NO_TYPE)
        return 0;
    switch (builtin) {
    case BUILTIN_VECTOR: return vector_type(type, other);
    case BUILTIN_WITH_LANE: return with_lane(type, expr_number_type(other));
    case BUILTIN_WITH_BITS: return with_lane(type, scalar_type(ir_int, other));
    case BUILTIN_SCALABLE: return expr_number_type(type | IR_SCALABLE);
    case BUILTIN_LO_TYPE: return ir_lo_type(type);
    case BUILTIN_HI_TYPE: return ir_hi_type(type);
    case BUILTIN_PAIR_TYPE: return expr_number_type(other) ? ir_pair_type(type, (ir_type)other) : IR_NO_TYPE;
    default: return measure_type(builtin, type);
    }
}

/* `b` is 0 for a function of one operand. Arithmetic is unsigned so that it wraps. */
__attribute__((always_inline)) static inline int128 apply(expr_builtin builtin, int128 a, int128 b) {
    switch (builtin) {
    case BUILTIN_ADD: return (int128)((uint128)a + (uint128)b);
    case BUILTIN_SUB: return (int128)((uint128)a - (uint128)b);
    case BUILTIN_MUL: return (int128)((uint128)a * (uint128)b);
    case BUILTIN_DIV: return b == 0 ? 0 : b == -1 ? (int128)(0 - (uint128)a) : a / b;
    case BUILTIN_REM: return b == 0 || b == -1 ? 0 : a % b;
    case BUILTIN_SHL: return is_long_shift(b) ? 0 : (int128)((uint128)a << b);
    case BUILTIN_ASHR: return a >> (is_long_shift(b) ? 127 : b);
    case BUILTIN_LSHR: return is_long_shift(b) ? 0 : (int128)((uint128)a >> b);
    case BUILTIN_BIT_AND: return a & b;
    case BUILTIN_BIT_OR: return a | b;
    case BUILTIN_BIT_XOR: return a ^ b;
    case BUILTIN_EQ: return a == b;
    case BUILTIN_NE: return a != b;
    case BUILTIN_LT: return a < b;
    case BUILTIN_LE: return a <= b;
    case BUILTIN_NOT: return a == 0;
    case BUILTIN_MIN: return a < b ? a : b;
    case BUILTIN_MAX: return a > b ? a : b;
    case BUILTIN_MASK: return (int128)ir_low_bits(bit_count(a));
    case BUILTIN_SEXT: return ir_sign_extend((uint128)a, bit_count(b));
    case BUILTIN_POPCOUNT: return __builtin_popcountll((uint64_t)a) + __builtin_popcountll((uint64_t)(a >> 64));
    case BUILTIN_TRAILING_ZEROS: return trailing_zeros((uint128)a);
    case BUILTIN_LOG2: return floor_log2((uint128)a);
    case BUILTIN_IS_POW2: return a != 0 && ((uint128)a & ((uint128)a - 1)) == 0;
    case BUILTIN_INT: return scalar_type(ir_int, a);
    case BUILTIN_FLOAT: return scalar_type(ir_float, a);
    default: return of_type(builtin, expr_number_type(a), b);
    }
}

/* The largest number of that many bits. */
static int128 bound(uint32_t bits) {
    return bits >= 127 ? LARGEST : (int128)ir_low_bits(bits);
}

static int128 wide_bits_fact(expr_builtin builtin, const ir_facts *facts, uint32_t bits) {
    uint32_t unsigned_bits = bits - facts->leading_zeros;
    uint32_t signed_bits = bits - facts->sign_bits;
    switch (builtin) {
    case BUILTIN_ZEROS: return (int128)(ir_low_bits(bits) & ~ir_low_bits(unsigned_bits));
    case BUILTIN_UMAX: return bound(unsigned_bits);
    case BUILTIN_SMIN: return facts->leading_zeros ? 0 : ~bound(signed_bits);
    case BUILTIN_SMAX: return bound(signed_bits < unsigned_bits ? signed_bits : unsigned_bits);
    default: return 0;
    }
}

static int128 bits_fact(expr_builtin builtin, const ir_facts *facts, ir_type type) {
    if (ir_bits(type) > 64)
        return wide_bits_fact(builtin, facts, ir_bits(type));
    switch (builtin) {
    case BUILTIN_ZEROS: return (int128)(facts->zeros & ir_low_bits(ir_bits(type)));
    case BUILTIN_ONES: return facts->ones;
    case BUILTIN_UMIN: return facts->umin;
    case BUILTIN_UMAX: return facts->umax;
    case BUILTIN_SMIN: return ir_facts_smin(facts, type);
    default: return ir_facts_smax(facts, type);
    }
}

static inline int128 fact(expr_builtin builtin, const ir_facts *facts, ir_type type) {
    switch (builtin) {
    case BUILTIN_SIGN_BITS: return facts->sign_bits;
    case BUILTIN_LEADING_ZEROS: return facts->leading_zeros;
    case BUILTIN_NEVER_NAN: return (facts->excluded & NEVER_NAN) != 0;
    case BUILTIN_NEVER_SIGNALLING: return (facts->excluded & (NEVER_NAN | NEVER_SIGNALLING)) != 0;
    case BUILTIN_IS_INVARIANT: return (facts->taints & TAINT_VARYING) == 0;
    default: return bits_fact(builtin, facts, type);
    }
}

static inline bool is_divergent(const rule_binding *of) {
    return of->facts && of->facts->taints & TAINT_DIVERGENT;
}

static inline int128 property(expr_builtin builtin, const rule_binding *of) {
    switch (builtin) {
    case BUILTIN_TYPE: return of->type;
    case BUILTIN_SIGNED: return ir_sign_extend((uint128)of->number, ir_bits(of->type));
    case BUILTIN_IS_CONSTANT: return of->is_constant;
    case BUILTIN_IS_DIVERGENT: return is_divergent(of);
    case BUILTIN_RANK: return of->value;
    case BUILTIN_IS_SINGLE_USE: return of->single_use;
    default: break;
    }
    if (of->facts)
        return fact(builtin, of->facts, of->type);
    ir_facts facts = of->is_constant ? ir_facts_constant(of->type, (uint128)of->number) : ir_facts_unknown(of->type);
    return fact(builtin, &facts, of->type);
}

/* `args` are the result type, the operand type and the operands. */
static int128 fold(ir_op op, const int128 *args) {
    ir_type result = ir_lane_type(expr_number_type(args[0]));
    ir_type operand = ir_lane_type(expr_number_type(args[1]));
    ir_type types[IR_MAX_ARITY] = {operand, operand, operand, operand};
    ir_typing typing = ir_ops[op].typing;
    if (typing == TYPING_SELECT)
        types[0] = IR_I1;
    if (typing == TYPING_CARRY_IN || typing == TYPING_CARRY_OUT)
        types[2] = IR_I1;
    uint128 operands[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < ir_ops[op].arity; i++)
        operands[i] = (uint128)args[2 + i] & ir_low_bits(ir_bits(types[i]));
    uint128 value = 0;
    bool defined = result && operand && ir_op_accepts(op, result, types);
    return defined && ir_eval_lane(op, result, operand, operands, &value) ? (int128)value : 0;
}

static int128 evaluate_inner(const expr *formula, const rule_env *env, const int128 *parameters);

/* Most operands are leaves, which are worth reading without a call. */
static inline int128 evaluate(const expr *formula, const rule_env *env, const int128 *parameters) {
    if (formula->kind == EXPR_NUMBER)
        return formula->number;
    if (formula->kind == EXPR_VARIABLE)
        return env->bindings[formula->index].number;
    if (formula->kind == EXPR_PARAMETER)
        return parameters[formula->index];
    if (formula->kind == EXPR_PROPERTY)
        return formula->builtin == BUILTIN_TYPE ? env->bindings[formula->index].type
                                                : property(formula->builtin, &env->bindings[formula->index]);
    return evaluate_inner(formula, env, parameters);
}

/* Not inlined, to keep its array out of every other frame. */
__attribute__((noinline)) static int128 evaluate_call(const expr *call, const rule_env *env, const int128 *parameters) {
    int128 args[RULE_MAX_PARAMETERS];
    for (uint32_t i = 0; i < call->arg_count; i++)
        args[i] = evaluate(call->args[i], env, parameters);
    if (call->kind == EXPR_CALL)
        return evaluate(call->body, env, args);
    return call->kind == EXPR_FOLD ? fold(call->index, args) : call->native->call(args);
}

/* The reader's limit on an expression's weight bounds this recursion. */
static int128 evaluate_inner(const expr *formula, const rule_env *env, const int128 *parameters) {
    if (formula->kind == EXPR_FEATURE)
        return env->features >> formula->index & 1;
    if (formula->kind != EXPR_BUILTIN)
        return evaluate_call(formula, env, parameters);
    const expr *const *args = formula->args;
    int128 first = evaluate(args[0], env, parameters);
    switch (formula->builtin) {
    case BUILTIN_AND: return first && evaluate(args[1], env, parameters);
    case BUILTIN_OR: return first || evaluate(args[1], env, parameters);
    case BUILTIN_IF: return evaluate(args[first ? 1 : 2], env, parameters);
    default: return apply(formula->builtin, first, formula->arg_count > 1 ? evaluate(args[1], env, parameters) : 0);
    }
}

int128 expr_eval(const expr *formula, const rule_env *env) {
    static const int128 no_parameters[RULE_MAX_PARAMETERS];
    return evaluate(formula, env, no_parameters);
}

const rule_guard *guards_check(const guard_vec *guards, const rule_env *env) {
    for (uint32_t i = 0; i < guards->count; i++) {
        const rule_guard *guard = &guards->items[i];
        int128 value = expr_eval(guard->value, env);
        if (guard->variable != RULE_NONE)
            env->bindings[guard->variable].number = value;
        else if (!value)
            return guard;
    }
    return NULL;
}

const rule_guard *rule_check_guards(const rule *entry, const rule_env *env) {
    return guards_check(&entry->guards, env);
}

flat_verdict flat_guards_run(const flat_guards *guards, const rule_env *env) {
    int128 slots[FLAT_SLOTS];
    int128 value = 0;
    flat_verdict failure = GUARDS_FAIL_ALWAYS;
    for (const flat_operation *at = &vec_last(guards);; at = &guards->items[at->next[value != 0]]) {
        switch ((flat_kind)at->kind) {
        case FLAT_FAIL: return failure;
        case FLAT_PASS: return GUARDS_PASS;
        case FLAT_SAVE: slots[at->index] = value; break;
        case FLAT_BIND:
            env->bindings[at->index].number = value;
            env->bindings[at->index].value = (uint32_t)value;
            break;
        case FLAT_NUMBER: value = at->number; break;
        case FLAT_SAVED: value = slots[at->index]; break;
        case FLAT_VARIABLE: value = env->bindings[at->index].number; break;
        case FLAT_TYPE: value = env->bindings[at->index].type; break;
        case FLAT_CONSTANT: value = env->bindings[at->index].is_constant; break;
        case FLAT_DIVERGENT:
            value = is_divergent(&env->bindings[at->index]);
            failure = GUARDS_FAIL;
            break;
        case FLAT_RANK:
            value = env->bindings[at->index].value;
            failure = GUARDS_FAIL;
            break;
        case FLAT_EQUALS: value = value == at->number; break;
        case FLAT_PROPERTY:
            value = property(at->builtin, &env->bindings[at->index]);
            failure = GUARDS_FAIL;
            break;
        case FLAT_OF_TYPE: value = measure_type(at->builtin, (ir_type)value); break;
        case FLAT_FEATURE: value = env->features >> at->index & 1; break;
        case FLAT_BEFORE_NUMBER: value = apply(at->builtin, value, at->number); break;
        case FLAT_AFTER_NUMBER: value = apply(at->builtin, at->number, value); break;
        case FLAT_AFTER_SAVED: value = apply(at->builtin, slots[at->index], value); break;
        case FLAT_TREE:
            value = evaluate(at->tree, env, slots + at->index);
            failure = GUARDS_FAIL;
            break;
        }
    }
}
