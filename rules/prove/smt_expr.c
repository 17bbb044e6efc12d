/* Expressions and facts. A 128-bit number is kept in as few bits as hold it, and stands for their sign extension. */
#include "ir/bits.h"
#include "rules/prove/smt.h"

typedef struct {
    Z3_ast bits; /* NULL if it is known */
    int128 value;
    bool natural; /* never negative */
} number;

enum { PROPERTIES = BUILTIN_IS_SINGLE_USE - BUILTIN_TYPE + 1 };

struct smt_scope {
    smt *s;
    const claim *subject;
    const smt_value *values;
    number lets[RULE_MAX_VARIABLES];
    Z3_ast facts[RULE_MAX_VARIABLES][PROPERTIES];
};

smt_scope *smt_scope_new(smt *s, const claim *subject, const smt_value *values) {
    smt_scope *scope = ARENA_NEW(s->mem, smt_scope);
    scope->s = s;
    scope->subject = subject;
    scope->values = values;
    return scope;
}

static void assume(smt *s, Z3_ast condition) {
    vec_push(s->mem, &s->assumed, condition);
}

static uint32_t at_most(uint32_t count, uint32_t limit) {
    return count < limit ? count : limit;
}

static number known(int128 value) {
    return (number){.value = value, .natural = value >= 0};
}

static uint32_t width(const smt *s, number n) {
    return n.bits ? smt_width(s, n.bits) : ir_bit_length((uint128)(n.value < 0 ? ~n.value : n.value)) + 1;
}

static uint32_t wider(const smt *s, number a, number b) {
    return width(s, a) > width(s, b) ? width(s, a) : width(s, b);
}

/* `bits` is at most 128. */
static Z3_ast in_bits(const smt *s, number n, uint32_t bits) {
    return n.bits ? smt_resize(s, n.bits, bits, true) : smt_number(s, (uint128)n.value, bits);
}

static number from_signed(const smt *s, Z3_ast bits) {
    return (number){.bits = smt_slice(s, bits, 0, at_most(smt_width(s, bits), 128))};
}

static number from_unsigned(const smt *s, Z3_ast bits) {
    uint32_t count = smt_width(s, bits);
    return (number){.bits = smt_resize(s, bits, at_most(count + 1, 128), false), .natural = count < 128};
}

static number from_condition(const smt *s, Z3_ast condition) {
    Z3_ast one = smt_number(s, 1, 2);
    return (number){.bits = Z3_mk_ite(s->z3, condition, one, smt_number(s, 0, 2)), .natural = true};
}

static Z3_ast equal(const smt *s, number a, number b) {
    Z3_ast first = in_bits(s, a, wider(s, a, b));
    return Z3_mk_eq(s->z3, first, in_bits(s, b, wider(s, a, b)));
}

static Z3_ast less(const smt *s, number a, number b) {
    Z3_ast first = in_bits(s, a, wider(s, a, b));
    return Z3_mk_bvslt(s->z3, first, in_bits(s, b, wider(s, a, b)));
}

static Z3_ast holds(const smt *s, number n) {
    return Z3_mk_not(s->z3, equal(s, n, known(0)));
}

static number choose(const smt *s, Z3_ast condition, number a, number b) {
    uint32_t bits = wider(s, a, b);
    Z3_ast first = in_bits(s, a, bits);
    return (number){.bits = Z3_mk_ite(s->z3, condition, first, in_bits(s, b, bits)), .natural = a.natural && b.natural};
}

/* A generic operator on `bits` bits, which hold its result unless they are more than 128. */
static number operate(smt *s, ir_op op, uint32_t bits, number a, number b, bool natural) {
    ir_type type = ir_int(at_most(bits, 128));
    Z3_ast args[2] = {in_bits(s, a, ir_bits(type))};
    args[1] = in_bits(s, b, ir_bits(type));
    return (number){.bits = smt_lane(s, op, type, type, args), .natural = natural && bits <= 128};
}

static number shift(smt *s, ir_op op, number a, number amount) {
    uint32_t bits = wider(s, a, amount);
    if (op == IR_SHL) {
        uint32_t longest = amount.bits                   ? (1U << (at_most(width(s, amount), 9) - 1)) - 1
                           : (uint128)amount.value < 128 ? (uint32_t)amount.value
                                                         : 128;
        bits = width(s, a) + longest > bits ? width(s, a) + longest : bits;
    }
    if (op == IR_LSHR && !a.natural)
        bits = 128;
    /* A negative amount is then a long one. */
    return operate(s, op, bits + (bits == 1), a, amount, a.natural);
}

static number bitwise_and(smt *s, number a, number b) {
    uint32_t bits = wider(s, a, b);
    bits = a.natural ? at_most(bits, width(s, a)) : bits;
    bits = b.natural ? at_most(bits, width(s, b)) : bits;
    return operate(s, IR_AND, bits, a, b, a.natural || b.natural);
}

static number low_mask(smt *s, number count) {
    number power = shift(s, IR_SHL, known(1), count);
    number mask = operate(s, IR_SUB, width(s, power), power, known(1), power.natural);
    return choose(s, less(s, count, known(0)), known(0), mask);
}

static number sign_extend(smt *s, number value, number count) {
    if (!count.bits && count.value > 0 && count.value < width(s, value))
        return from_signed(s, in_bits(s, value, (uint32_t)count.value));
    uint32_t bits = width(s, value);
    if (!count.bits)
        return value;
    number spare = operate(s, IR_SUB, wider(s, count, known(bits)) + 1, known(bits), count, false);
    uint32_t room = wider(s, value, known(bits));
    number raised = from_signed(s, smt_slice(s, operate(s, IR_SHL, room, value, spare, false).bits, 0, bits));
    Z3_ast shortens = smt_and(s, less(s, known(0), count), less(s, count, known(bits)));
    return choose(s, shortens, operate(s, IR_ASHR, room, raised, spare, false), value);
}

static number count_bits(smt *s, expr_builtin builtin, number value) {
    uint32_t bits = value.natural || builtin == BUILTIN_TRAILING_ZEROS ? width(s, value) : 128;
    ir_op op = builtin == BUILTIN_POPCOUNT ? IR_CTPOP : builtin == BUILTIN_LOG2 ? IR_CTLZ : IR_CTTZ;
    Z3_ast counted = operate(s, op, bits, value, value, true).bits;
    number count = from_unsigned(s, smt_slice(s, counted, 0, ir_bit_length(bits)));
    if (builtin == BUILTIN_LOG2)
        return operate(s, IR_SUB, width(s, count), known(bits - 1), count, false);
    return builtin == BUILTIN_POPCOUNT ? count : choose(s, holds(s, value), count, known(128));
}

static number is_power_of_two(smt *s, number value) {
    number below = operate(s, IR_SUB, width(s, value) + 1, value, known(1), false);
    Z3_ast one_bit = Z3_mk_not(s->z3, holds(s, bitwise_and(s, value, below)));
    return from_condition(s, smt_and(s, holds(s, value), one_bit));
}

/* A type that is made from an undecided width or lane count. If it has a pin, no other type matters. */
static number make_type(const smt *s, const expr *formula, const number *args, const type_pin *pin) {
    enum { WIDEST = 256 };
    uint32_t last = formula->arg_count - 1U;
    number made = known(IR_NO_TYPE);
    for (int128 count = 1; count <= WIDEST; count++) {
        int128 type = expr_apply(formula, (int128[]){last ? args[0].value : count, count});
        if (type && (!pin || type == pin->type))
            made = choose(s, equal(s, args[last], known(count)), known(type), made);
    }
    return made;
}

static number builtin(smt *s, const expr *formula, const number *args) {
    number a = args[0];
    number b = args[formula->arg_count > 1];
    bool natural = a.natural && b.natural;
    uint32_t bits = wider(s, a, b);
    switch ((expr_builtin)formula->builtin) {
    case BUILTIN_ADD: return operate(s, IR_ADD, bits + 1, a, b, natural);
    case BUILTIN_SUB: return operate(s, IR_SUB, bits + 1, a, b, false);
    case BUILTIN_MUL: return operate(s, IR_MUL, width(s, a) + width(s, b), a, b, natural);
    case BUILTIN_DIV: return operate(s, natural ? IR_UDIV : IR_SDIV, bits + !natural, a, b, natural);
    case BUILTIN_REM:
        return choose(s, holds(s, b), operate(s, natural ? IR_UREM : IR_SREM, bits, a, b, natural), known(0));
    case BUILTIN_SHL: return shift(s, IR_SHL, a, b);
    case BUILTIN_ASHR: return shift(s, IR_ASHR, a, b);
    case BUILTIN_LSHR: return shift(s, IR_LSHR, a, b);
    case BUILTIN_BIT_AND: return bitwise_and(s, a, b);
    case BUILTIN_BIT_OR: return operate(s, IR_OR, bits, a, b, natural);
    case BUILTIN_BIT_XOR: return operate(s, IR_XOR, bits, a, b, natural);
    case BUILTIN_EQ: return from_condition(s, equal(s, a, b));
    case BUILTIN_NE: return from_condition(s, Z3_mk_not(s->z3, equal(s, a, b)));
    case BUILTIN_LT: return from_condition(s, less(s, a, b));
    case BUILTIN_LE: return from_condition(s, Z3_mk_not(s->z3, less(s, b, a)));
    case BUILTIN_AND: return from_condition(s, smt_and(s, holds(s, a), holds(s, b)));
    case BUILTIN_OR: return from_condition(s, smt_or(s, holds(s, a), holds(s, b)));
    case BUILTIN_NOT: return from_condition(s, equal(s, a, known(0)));
    case BUILTIN_IF: return choose(s, holds(s, a), b, args[2]);
    case BUILTIN_MIN: return choose(s, less(s, a, b), a, b);
    case BUILTIN_MAX: return choose(s, less(s, a, b), b, a);
    case BUILTIN_MASK: return low_mask(s, a);
    case BUILTIN_SEXT: return sign_extend(s, a, b);
    case BUILTIN_POPCOUNT:
    case BUILTIN_TRAILING_ZEROS:
    case BUILTIN_LOG2: return count_bits(s, formula->builtin, a);
    default: return is_power_of_two(s, a);
    }
}

static number fold(smt *s, const expr *formula, const number *args) {
    ir_op op = formula->index;
    ir_type result = ir_lane_type(expr_number_type(args[0].value));
    ir_type operand = ir_lane_type(expr_number_type(args[1].value));
    if (!ir_bits(result) || !ir_bits(operand) || ir_bits(result) > 128 || ir_bits(operand) > 128)
        return known(0);
    ir_typing typing = ir_ops[op].typing;
    Z3_ast operands[IR_MAX_ARITY] = {0};
    ir_type types[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i + 2 < formula->arg_count; i++) {
        bool is_mask =
            (op == IR_SELECT && i == 0) || ((typing == TYPING_CARRY_IN || typing == TYPING_CARRY_OUT) && i == 2);
        types[i] = is_mask ? IR_I1 : operand;
        operands[i] = in_bits(s, args[i + 2], ir_bits(types[i]));
    }
    if (!ir_is_lane_wise(op) || !ir_op_accepts(op, result, types))
        return known(0);
    return from_unsigned(s, smt_lane(s, op, result, operand, operands));
}

/* What a fact says of one lane. Past 127 bits, a bound at the end of the numbers says nothing. */
static Z3_ast fact_holds(const smt *s, expr_builtin fact, Z3_ast stated, Z3_ast lane, bool is_float) {
    Z3_context z3 = s->z3;
    uint32_t bits = smt_width(s, lane);
    bool is_signed = fact == BUILTIN_SMIN || fact == BUILTIN_SMAX;
    Z3_ast wide = smt_resize(s, stated, bits, is_signed);
    Z3_ast zero = smt_number(s, 0, bits);
    Z3_ast bound = NULL;
    switch (fact) {
    case BUILTIN_ZEROS: return Z3_mk_eq(z3, Z3_mk_bvand(z3, lane, wide), zero);
    case BUILTIN_ONES: return Z3_mk_eq(z3, Z3_mk_bvand(z3, lane, wide), wide);
    case BUILTIN_UMIN: return Z3_mk_bvule(z3, wide, lane);
    case BUILTIN_UMAX: bound = Z3_mk_bvule(z3, lane, wide); break;
    case BUILTIN_SMIN: bound = Z3_mk_bvsle(z3, wide, lane); break;
    case BUILTIN_SMAX: bound = Z3_mk_bvsle(z3, lane, wide); break;
    case BUILTIN_SIGN_BITS:
    case BUILTIN_LEADING_ZEROS: {
        Z3_ast top = Z3_mk_bvnot(z3, Z3_mk_bvlshr(z3, Z3_mk_bvnot(z3, zero), wide));
        Z3_ast in_range = Z3_mk_bvule(z3, stated, smt_number(s, bits, smt_width(s, stated)));
        if (fact == BUILTIN_SIGN_BITS) {
            in_range = smt_and(s, in_range, Z3_mk_not(z3, Z3_mk_eq(z3, wide, zero)));
            lane = Z3_mk_bvxor(z3, lane, smt_resize(s, smt_slice(s, lane, bits - 1, 1), bits, true));
        }
        return smt_and(s, in_range, Z3_mk_eq(z3, Z3_mk_bvand(z3, lane, top), zero));
    }
    default: {
        if (!is_float || fact > BUILTIN_NEVER_SIGNALLING)
            return Z3_mk_true(z3);
        Z3_ast excluded = smt_is_nan(s, lane);
        if (fact == BUILTIN_NEVER_SIGNALLING)
            excluded = smt_and(
                s, excluded, Z3_mk_eq(z3, Z3_mk_bvand(z3, lane, smt_number(s, ir_float_quiet_bit(bits), bits)), zero));
        return Z3_mk_not(z3, smt_and(s, smt_is_set(s, stated), excluded));
    }
    }
    if (bits == smt_width(s, stated))
        return bound;
    uint128 end = ir_low_bits(127) + (fact == BUILTIN_SMIN);
    return smt_or(s, bound, Z3_mk_eq(z3, stated, smt_number(s, end, smt_width(s, stated))));
}

static uint32_t fact_width(expr_builtin fact, ir_type type) {
    if (fact == BUILTIN_RANK)
        return 32;
    if (fact >= BUILTIN_NEVER_NAN || type == IR_STATE)
        return 1;
    if (fact == BUILTIN_SIGN_BITS || fact == BUILTIN_LEADING_ZEROS)
        return ir_bit_length(ir_bits(type));
    return at_most(ir_bits(type), fact == BUILTIN_UMIN || fact == BUILTIN_UMAX ? 127 : 128);
}

static number property(smt_scope *scope, expr_builtin fact, uint16_t variable) {
    smt *s = scope->s;
    const partial_env *env = &scope->subject->env;
    ir_type type = env->types[variable];
    uint32_t node = scope->subject->of_variable[variable];
    if (fact == BUILTIN_TYPE)
        return known(type);
    if (fact == BUILTIN_SIGNED)
        return env->known >> variable & 1 ? known(ir_sign_extend((uint128)env->numbers[variable], ir_bits(type)))
                                          : from_signed(s, scope->values[node][0]);
    Z3_ast *stated = &scope->facts[variable][fact - BUILTIN_TYPE];
    if (!*stated) {
        *stated = smt_variable(s, "fact", (uint32_t)fact * RULE_MAX_VARIABLES + variable, fact_width(fact, type));
        bool has_lanes = node != CLAIM_NONE && type != IR_STATE;
        for (uint32_t lane = 0; has_lanes && lane < ir_lanes(claim_type(scope->subject, node)); lane++)
            assume(s, fact_holds(s, fact, *stated, scope->values[node][lane], ir_is_float(type)));
    }
    return fact == BUILTIN_SMIN || fact == BUILTIN_SMAX ? from_signed(s, *stated) : from_unsigned(s, *stated);
}

static number native(smt *s, const expr *formula, const number *args) {
    Z3_ast operands[PARTIAL_MAX_ARGUMENTS];
    for (uint32_t i = 0; i < formula->arg_count; i++)
        operands[i] = in_bits(s, args[i], 128);
    s->unreadable = true;
    return from_signed(
        s, smt_unknown(s, formula->native->name, Z3_mk_bv_sort(s->z3, 128), operands, formula->arg_count, false));
}

static number encode(smt_scope *scope, const expr *formula, const number *parameters);

static number application(smt_scope *scope, const expr *formula, const number *parameters) {
    number args[PARTIAL_MAX_ARGUMENTS] = {0};
    int128 values[PARTIAL_MAX_ARGUMENTS];
    bool all_known = true;
    bool is_builtin = formula->kind == EXPR_BUILTIN;
    bool is_logic = is_builtin && (formula->builtin == BUILTIN_AND || formula->builtin == BUILTIN_OR);
    for (uint32_t i = 0; i < formula->arg_count; i++) {
        args[i] = encode(scope, formula->args[i], parameters);
        if (!args[i].bits && is_logic && (args[i].value != 0) == (formula->builtin == BUILTIN_OR))
            return known(args[i].value != 0);
        if (!args[0].bits && is_builtin && formula->builtin == BUILTIN_IF)
            return encode(scope, formula->args[args[0].value ? 1 : 2], parameters);
        if (args[i].bits && expr_takes_type(formula, i)) {
            scope->s->unreadable = true;
            return from_signed(scope->s,
                               Z3_mk_fresh_const(scope->s->z3, "undecided", Z3_mk_bv_sort(scope->s->z3, 128)));
        }
        all_known &= !args[i].bits;
        values[i] = args[i].value;
    }
    if (formula->kind == EXPR_CALL)
        return encode(scope, formula->body, args);
    if (all_known)
        return known(expr_apply(formula, values));
    if (is_builtin && formula->builtin >= BUILTIN_BITS)
        return make_type(scope->s, formula, args, partial_find_pin(&scope->subject->env, formula));
    return (is_builtin ? builtin : formula->kind == EXPR_FOLD ? fold : native)(scope->s, formula, args);
}

static number variable_number(const smt_scope *scope, uint16_t variable) {
    const claim *subject = scope->subject;
    if (subject->env.entry->variables.items[variable].kind != VARIABLE_CONSTANT)
        return scope->lets[variable];
    if (subject->env.known >> variable & 1)
        return known(subject->env.numbers[variable]);
    return from_unsigned(scope->s, scope->values[subject->of_variable[variable]][0]);
}

static number encode(smt_scope *scope, const expr *formula, const number *parameters) {
    number result;
    switch ((expr_kind)formula->kind) {
    case EXPR_NUMBER: return known(formula->number);
    case EXPR_PARAMETER: return parameters[formula->index];
    case EXPR_VARIABLE: result = variable_number(scope, formula->index); break;
    case EXPR_PROPERTY: result = property(scope, formula->builtin, formula->index); break;
    case EXPR_FEATURE: result = from_unsigned(scope->s, smt_variable(scope->s, "feature", formula->index, 1)); break;
    default: result = application(scope, formula, parameters); break;
    }
    const type_pin *pin = partial_find_pin(&scope->subject->env, formula);
    if (!pin)
        return result;
    assume(scope->s, equal(scope->s, result, known(pin->type)));
    return known(pin->type);
}

void smt_assume_guards(smt_scope *scope) {
    vec_each (guard, scope->subject->env.guards) {
        number value = encode(scope, guard->value, NULL);
        if (guard->variable != RULE_NONE)
            scope->lets[guard->variable] = value;
        else if (value.bits || !value.value)
            assume(scope->s, holds(scope->s, value));
    }
    /* A pin in a result's type is assumed when it is read. */
    vec_each (taken, &scope->subject->result_types)
        encode(scope, taken->formula, NULL);
}

Z3_ast smt_constant(smt_scope *scope, const expr *formula, ir_type type) {
    smt *s = scope->s;
    number value = encode(scope, formula, NULL);
    if (ir_bits(type) > 128)
        assume(s, Z3_mk_not(s->z3, less(s, value, known(0))));
    return smt_resize(s, in_bits(s, value, at_most(ir_bits(type), 128)), ir_bits(type), false);
}
