/* One lane of a float operator. Signs, comparisons and choices work on the bits, which is far quicker to solve. */
#include "ir/bits.h"
#include "rules/prove/smt.h"

static Z3_ast sign_of(const smt *s, Z3_ast value) {
    return smt_slice(s, value, smt_width(s, value) - 1, 1);
}

static Z3_ast magnitude(const smt *s, Z3_ast value) {
    return smt_slice(s, value, 0, smt_width(s, value) - 1);
}

static Z3_ast with_sign(const smt *s, Z3_ast value, Z3_ast sign) {
    return Z3_mk_concat(s->z3, sign, magnitude(s, value));
}

static Z3_ast negated(const smt *s, Z3_ast value) {
    return with_sign(s, value, Z3_mk_bvnot(s->z3, sign_of(s, value)));
}

static Z3_ast absolute(const smt *s, Z3_ast value) {
    return with_sign(s, value, smt_number(s, 0, 1));
}

/* Below the quiet bit. */
static uint32_t payload_bits(uint32_t bits) {
    return ir_bit_length(ir_float_quiet_bit(bits)) - 1;
}

Z3_ast smt_is_nan(const smt *s, Z3_ast value) {
    uint32_t bits = smt_width(s, value);
    return Z3_mk_bvugt(s->z3, magnitude(s, value), smt_number(s, ir_float_infinity(bits), bits - 1));
}

Z3_ast smt_made_nan(const smt *s, uint32_t bits) {
    Z3_ast quiet = smt_number(s, ir_float_infinity(bits) | ir_float_quiet_bit(bits), bits);
    return Z3_mk_bvor(s->z3, smt_variable(s, "nan", bits, bits), quiet);
}

static Z3_ast is_signalling(const smt *s, Z3_ast value) {
    Z3_ast quiet = smt_slice(s, value, payload_bits(smt_width(s, value)), 1);
    return smt_and(s, smt_is_nan(s, value), Z3_mk_not(s->z3, smt_is_set(s, quiet)));
}

static Z3_ast unless_nan(const smt *s, Z3_ast is_nan, Z3_ast value) {
    return Z3_mk_ite(s->z3, is_nan, smt_made_nan(s, smt_width(s, value)), value);
}

static Z3_sort float_sort(const smt *s, uint32_t bits) {
    uint32_t precision = payload_bits(bits) + 2;
    return Z3_mk_fpa_sort(s->z3, bits - precision, precision);
}

static Z3_ast as_float(const smt *s, Z3_ast value) {
    return Z3_mk_fpa_to_fp_bv(s->z3, value, float_sort(s, smt_width(s, value)));
}

/* Orders values that are not NaN as signed numbers, with -0 below +0. */
static Z3_ast rank(const smt *s, Z3_ast value) {
    Z3_ast flipped = Z3_mk_concat(s->z3, sign_of(s, value), Z3_mk_bvnot(s->z3, magnitude(s, value)));
    return Z3_mk_ite(s->z3, smt_is_set(s, sign_of(s, value)), flipped, value);
}

static Z3_ast compare(const smt *s, ir_op op, Z3_ast a, Z3_ast b) {
    Z3_context z3 = s->z3;
    Z3_ast unordered = smt_or(s, smt_is_nan(s, a), smt_is_nan(s, b));
    if (op == IR_FUNO)
        return unordered;
    Z3_ast either = Z3_mk_bvor(z3, magnitude(s, a), magnitude(s, b));
    Z3_ast equal = smt_or(s, Z3_mk_eq(z3, a, b), Z3_mk_eq(z3, either, smt_number(s, 0, smt_width(s, either))));
    Z3_ast below = Z3_mk_bvslt(z3, rank(s, a), rank(s, b));
    Z3_ast holds = op == IR_FOEQ   ? equal
                   : op == IR_FONE ? Z3_mk_not(z3, equal)
                   : op == IR_FOLT ? smt_and(s, below, Z3_mk_not(z3, equal))
                                   : smt_or(s, below, equal);
    return smt_and(s, Z3_mk_not(z3, unordered), holds);
}

static Z3_ast choose(const smt *s, ir_op op, Z3_ast a, Z3_ast b) {
    Z3_context z3 = s->z3;
    bool least = op == IR_FMINNUM || op == IR_FMINIMUM;
    Z3_ast chosen = Z3_mk_ite(z3, Z3_mk_bvslt(z3, rank(s, a), rank(s, b)), least ? a : b, least ? b : a);
    if (op == IR_FMINIMUM || op == IR_FMAXIMUM)
        return unless_nan(s, smt_or(s, smt_is_nan(s, a), smt_is_nan(s, b)), chosen);
    chosen = Z3_mk_ite(z3, smt_is_nan(s, a), b, Z3_mk_ite(z3, smt_is_nan(s, b), a, chosen));
    Z3_ast signals = smt_or(s, is_signalling(s, a), is_signalling(s, b));
    return unless_nan(s, smt_or(s, signals, smt_is_nan(s, chosen)), chosen);
}

/* Through an integer with room for every float in range, so that Z3's own gaps are never reached. */
static Z3_ast to_integer(const smt *s, Z3_ast value, uint32_t bits, bool is_signed) {
    Z3_context z3 = s->z3;
    uint32_t width = smt_width(s, value);
    uint128 infinity = ir_float_infinity(width);
    uint128 unit = infinity & -infinity;
    uint128 exponent = (infinity / unit >> 1) + bits - is_signed;
    Z3_ast limit = smt_number(s, exponent < infinity / unit ? exponent * unit : infinity, width - 1);
    Z3_ast whole = Z3_mk_fpa_to_ubv(z3, Z3_mk_fpa_rtz(z3), as_float(s, absolute(s, value)), bits);
    Z3_ast zero = smt_number(s, 0, bits);
    Z3_ast most = Z3_mk_bvlshr(z3, Z3_mk_bvnot(z3, zero), smt_number(s, is_signed, bits));
    Z3_ast fits = Z3_mk_bvult(z3, magnitude(s, value), limit);
    Z3_ast below = is_signed ? Z3_mk_ite(z3, fits, Z3_mk_bvneg(z3, whole), Z3_mk_bvnot(z3, most)) : zero;
    Z3_ast number = Z3_mk_ite(z3, smt_is_set(s, sign_of(s, value)), below, Z3_mk_ite(z3, fits, whole, most));
    return Z3_mk_ite(z3, smt_is_nan(s, value), zero, number);
}

static Z3_ast rounding_of(Z3_context z3, ir_op op) {
    switch (op) {
    case IR_FLOOR: return Z3_mk_fpa_rtn(z3);
    case IR_CEIL: return Z3_mk_fpa_rtp(z3);
    case IR_FTRUNC: return Z3_mk_fpa_rtz(z3);
    case IR_ROUND: return Z3_mk_fpa_rna(z3);
    default: return Z3_mk_fpa_rne(z3);
    }
}

static Z3_ast exactly(const smt *s, ir_op op, uint32_t bits, const Z3_ast *args) {
    Z3_context z3 = s->z3;
    Z3_ast mode = rounding_of(z3, op);
    if (op == IR_UITOFP || op == IR_SITOFP) {
        Z3_ast number = smt_resize(s, args[0], smt_width(s, args[0]) + 2, op == IR_SITOFP);
        return Z3_mk_fpa_to_fp_signed(z3, mode, number, float_sort(s, bits));
    }
    Z3_ast x[3] = {0};
    for (uint32_t i = 0; i < ir_ops[op].arity; i++)
        x[i] = as_float(s, args[i]);
    switch (op) {
    case IR_FADD: return Z3_mk_fpa_add(z3, mode, x[0], x[1]);
    case IR_FMUL: return Z3_mk_fpa_mul(z3, mode, x[0], x[1]);
    case IR_FDIV: return Z3_mk_fpa_div(z3, mode, x[0], x[1]);
    case IR_FMA: return Z3_mk_fpa_fma(z3, mode, x[0], x[1], x[2]);
    case IR_FSQRT: return Z3_mk_fpa_sqrt(z3, mode, x[0]);
    case IR_FPEXT:
    case IR_FPTRUNC: return Z3_mk_fpa_to_fp_float(z3, mode, x[0], float_sort(s, bits));
    default: return Z3_mk_fpa_round_to_integral(z3, mode, x[0]);
    }
}

/* The result has `sign`, unless that is NULL. Z3's remainder rounds the quotient to nearest, so frem is unknown. */
static Z3_ast signed_arithmetic(smt *s, ir_op op, uint32_t bits, const Z3_ast *args, Z3_ast sign) {
    Z3_ast value = NULL;
    Z3_ast is_nan = NULL;
    if (s->style != SMT_ABSTRACT && op != IR_FREM) {
        Z3_ast number = exactly(s, op, bits, args);
        value = Z3_mk_fpa_to_ieee_bv(s->z3, number);
        is_nan = Z3_mk_fpa_is_nan(s->z3, number);
    } else {
        s->abstracted = s->unreadable = true;
        value = smt_unknown(s, ir_ops[op].name, Z3_mk_bv_sort(s->z3, bits), args, ir_ops[op].arity,
                            ir_ops[op].properties & OP_COMMUTES);
        is_nan = smt_is_nan(s, value);
        for (uint32_t i = 0; op != IR_UITOFP && op != IR_SITOFP && i < ir_ops[op].arity; i++)
            is_nan = smt_or(s, is_nan, smt_is_nan(s, smt_slice(s, args[i], 0, smt_width(s, args[0]))));
    }
    return unless_nan(s, is_nan, sign ? with_sign(s, value, sign) : value);
}

static Z3_ast arithmetic(smt *s, ir_op op, uint32_t bits, const Z3_ast *args) {
    return signed_arithmetic(s, op, bits, args, NULL);
}

/* An operator that takes no notice of signs is applied to magnitudes, so that moving a sign leaves one term. */
static Z3_ast on_magnitudes(smt *s, ir_op op, uint32_t bits, const Z3_ast *args) {
    Z3_ast magnitudes[2] = {absolute(s, args[0])};
    Z3_ast sign = sign_of(s, args[0]);
    if (ir_ops[op].arity == 2) {
        magnitudes[1] = absolute(s, args[1]);
        sign = Z3_mk_bvxor(s->z3, sign, sign_of(s, args[1]));
    }
    return signed_arithmetic(s, op, bits, magnitudes, sign);
}

Z3_ast smt_float_lane(smt *s, ir_op op, uint32_t bits, const Z3_ast *args) {
    Z3_ast a = args[0];
    if (ir_ops[op].typing == TYPING_FLOAT_TEST)
        return smt_bit(s, compare(s, op, a, args[1]));
    switch (op) {
    case IR_FNEG: return negated(s, a);
    case IR_FABS: return absolute(s, a);
    case IR_COPYSIGN: return with_sign(s, a, sign_of(s, args[1]));
    case IR_CANONICALIZE: return unless_nan(s, smt_is_nan(s, a), a);
    case IR_FMINNUM:
    case IR_FMAXNUM:
    case IR_FMINIMUM:
    case IR_FMAXIMUM: return choose(s, op, a, args[1]);
    case IR_FPTOUI:
    case IR_FPTOSI: return to_integer(s, a, bits, op == IR_FPTOSI);
    case IR_FSUB: return arithmetic(s, IR_FADD, bits, (Z3_ast[]){a, negated(s, args[1])});
    case IR_RINT: return on_magnitudes(s, IR_ROUNDEVEN, bits, args);
    case IR_FMUL:
    case IR_FDIV:
    case IR_FPEXT:
    case IR_FPTRUNC:
    case IR_FTRUNC:
    case IR_ROUND:
    case IR_ROUNDEVEN: return on_magnitudes(s, op, bits, args);
    case IR_FMA: {
        Z3_ast sign = Z3_mk_bvxor(s->z3, sign_of(s, a), sign_of(s, args[1]));
        Z3_ast first = absolute(s, a);
        Z3_ast second = absolute(s, args[1]);
        if (s->style != SMT_ABSTRACT)
            return arithmetic(s, op, bits, (Z3_ast[]){with_sign(s, first, sign), second, args[2]});
        /* The product's sign goes with the addend, so that the factors still commute. */
        return arithmetic(s, op, bits, (Z3_ast[]){first, second, Z3_mk_concat(s->z3, sign, args[2])});
    }
    default: return arithmetic(s, op, bits, args);
    }
}
