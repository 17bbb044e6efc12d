/* One lane of a float operator. All but arithmetic works on the bits, which is far quicker to solve. */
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

/* Wide enough for any exponent, and any sum of one with a count of bits. */
enum { EXPONENT_BITS = 18 };

static uint32_t fraction_bits(uint32_t bits) {
    return payload_bits(bits) + 1;
}

static uint32_t bias(uint32_t bits) {
    return (uint32_t)ir_low_bits(bits - fraction_bits(bits) - 2);
}

static Z3_ast small(const smt *s, int64_t value) {
    return smt_number(s, (uint128)(int128)value, EXPONENT_BITS);
}

static Z3_ast is_zero(const smt *s, Z3_ast value) {
    return Z3_mk_eq(s->z3, value, smt_number(s, 0, smt_width(s, value)));
}

/* Shifts by a small number, which is too far if it is negative. */
static Z3_ast shifted(const smt *s, Z3_ast value, Z3_ast amount, bool left) {
    uint32_t bits = smt_width(s, value);
    Z3_ast moved = (left ? Z3_mk_bvshl : Z3_mk_bvlshr)(s->z3, value, smt_resize(s, amount, bits, false));
    return Z3_mk_ite(s->z3, Z3_mk_bvult(s->z3, amount, small(s, bits)), moved, smt_number(s, 0, bits));
}

/* A finite magnitude is `digits` times 2 to the power `scale`. */
typedef struct {
    Z3_ast digits, scale;
} unpacked;

static unpacked unpack(const smt *s, Z3_ast value) {
    uint32_t bits = smt_width(s, value);
    uint32_t fraction = fraction_bits(bits);
    Z3_ast field = smt_slice(s, value, fraction, bits - 1 - fraction);
    Z3_ast exponent = Z3_mk_ite(s->z3, is_zero(s, field), small(s, 1), smt_resize(s, field, EXPONENT_BITS, false));
    Z3_ast leading = smt_bit(s, Z3_mk_not(s->z3, is_zero(s, field)));
    return (unpacked){Z3_mk_concat(s->z3, leading, smt_slice(s, value, 0, fraction)),
                      Z3_mk_bvsub(s->z3, exponent, small(s, bias(bits) + fraction))};
}

/* The nearest float's magnitude, with ties to even. */
static Z3_ast pack(smt *s, unpacked number, uint32_t bits) {
    Z3_context z3 = s->z3;
    uint32_t fraction = fraction_bits(bits);
    uint32_t count = smt_width(s, number.digits);
    Z3_ast zeros =
        smt_resize(s, smt_lane(s, IR_CTLZ, ir_int(count), ir_int(count), &number.digits), EXPONENT_BITS, false);
    /* The biased exponent, less the one that the leading digit adds to it. */
    Z3_ast exponent = Z3_mk_bvsub(z3, Z3_mk_bvadd(z3, number.scale, small(s, count - 2 + bias(bits))), zeros);
    Z3_ast is_tiny = Z3_mk_bvslt(z3, exponent, small(s, 0));
    Z3_ast top = Z3_mk_concat(z3, shifted(s, number.digits, zeros, true), smt_number(s, 0, fraction + 3));
    top = Z3_mk_ite(z3, is_tiny, shifted(s, top, Z3_mk_bvneg(z3, exponent), false), top);
    /* Digits fall off the end only once the result is below half of the least float. */
    uint32_t dropped = count + 2;
    Z3_ast odd_or_more = smt_or(s, smt_is_set(s, smt_slice(s, top, dropped, 1)),
                                Z3_mk_not(z3, is_zero(s, smt_slice(s, top, 0, dropped - 1))));
    Z3_ast up = smt_bit(s, smt_and(s, smt_is_set(s, smt_slice(s, top, dropped - 1, 1)), odd_or_more));
    Z3_ast field = smt_resize(s, Z3_mk_ite(z3, is_tiny, small(s, 0), exponent), bits - 1 - fraction, false);
    Z3_ast rounded = Z3_mk_bvadd(z3, Z3_mk_concat(z3, field, smt_number(s, 0, fraction)),
                                 smt_resize(s, smt_slice(s, top, dropped, fraction + 1), bits - 1, false));
    rounded = Z3_mk_bvadd(z3, rounded, smt_resize(s, up, bits - 1, false));
    rounded = Z3_mk_ite(z3, Z3_mk_bvslt(z3, exponent, small(s, 2 * bias(bits))), rounded,
                        smt_number(s, ir_float_infinity(bits), bits - 1));
    return Z3_mk_ite(z3, is_zero(s, number.digits), smt_number(s, 0, bits - 1), rounded);
}

static Z3_ast from_integer(smt *s, Z3_ast value, uint32_t bits, bool is_signed) {
    Z3_ast sign = is_signed ? sign_of(s, value) : smt_number(s, 0, 1);
    Z3_ast digits = Z3_mk_ite(s->z3, smt_is_set(s, sign), Z3_mk_bvneg(s->z3, value), value);
    return Z3_mk_concat(s->z3, sign, pack(s, (unpacked){digits, small(s, 0)}, bits));
}

/* Whether a magnitude is below 2 to the power `exponent`, and finite. */
static Z3_ast is_below_power(const smt *s, Z3_ast value, int64_t exponent) {
    uint32_t bits = smt_width(s, value);
    uint128 limit =
        exponent > bias(bits) ? ir_float_infinity(bits) : (uint128)(bias(bits) + exponent) << fraction_bits(bits);
    return Z3_mk_bvult(s->z3, magnitude(s, value), smt_number(s, limit, bits - 1));
}

static Z3_ast to_float(smt *s, Z3_ast value, uint32_t bits) {
    Z3_ast infinity = smt_number(s, ir_float_infinity(bits), bits - 1);
    Z3_ast converted = Z3_mk_ite(s->z3, is_below_power(s, value, INT32_MAX), pack(s, unpack(s, value), bits), infinity);
    return unless_nan(s, smt_is_nan(s, value), Z3_mk_concat(s->z3, sign_of(s, value), converted));
}

static Z3_ast to_integer(const smt *s, Z3_ast value, uint32_t bits, bool is_signed) {
    Z3_context z3 = s->z3;
    unpacked number = unpack(s, value);
    Z3_ast digits = smt_resize(s, number.digits, smt_width(s, number.digits) + bits, false);
    Z3_ast whole = Z3_mk_bvor(z3, shifted(s, digits, number.scale, true),
                              shifted(s, digits, Z3_mk_bvneg(z3, number.scale), false));
    whole = smt_slice(s, whole, 0, bits);
    Z3_ast zero = smt_number(s, 0, bits);
    Z3_ast most = Z3_mk_bvlshr(z3, Z3_mk_bvnot(z3, zero), smt_number(s, is_signed, bits));
    Z3_ast fits = is_below_power(s, value, bits - is_signed);
    Z3_ast below = is_signed ? Z3_mk_ite(z3, fits, Z3_mk_bvneg(z3, whole), Z3_mk_bvnot(z3, most)) : zero;
    Z3_ast result = Z3_mk_ite(z3, smt_is_set(s, sign_of(s, value)), below, Z3_mk_ite(z3, fits, whole, most));
    return Z3_mk_ite(z3, smt_is_nan(s, value), zero, result);
}

/* Adds to the magnitude's bits what rounds it up, and clears those below the units. */
static Z3_ast to_whole(const smt *s, ir_op op, Z3_ast value) {
    Z3_context z3 = s->z3;
    uint32_t bits = smt_width(s, value);
    Z3_ast size = magnitude(s, value);
    Z3_ast zero = smt_number(s, 0, bits - 1);
    Z3_ast least = smt_number(s, 1, bits - 1);
    Z3_ast unit = shifted(s, least, Z3_mk_bvneg(z3, unpack(s, value).scale), true);
    Z3_ast below = Z3_mk_bvsub(z3, unit, least);
    Z3_ast half = smt_number(s, (uint128)(bias(bits) - 1) << fraction_bits(bits), bits - 1);
    Z3_ast added = Z3_mk_bvlshr(z3, unit, least);
    Z3_ast reaches_one = Z3_mk_bvule(z3, half, size);
    if (op == IR_ROUNDEVEN || op == IR_RINT) {
        added = Z3_mk_ite(z3, is_zero(s, Z3_mk_bvand(z3, size, unit)), Z3_mk_bvlshr(z3, below, least), added);
        reaches_one = Z3_mk_bvult(z3, half, size);
    } else if (op != IR_ROUND) {
        Z3_ast away =
            op == IR_FTRUNC ? Z3_mk_false(z3) : Z3_mk_eq(z3, sign_of(s, value), smt_number(s, op == IR_FLOOR, 1));
        added = Z3_mk_ite(z3, away, below, zero);
        reaches_one = smt_and(s, away, Z3_mk_not(z3, is_zero(s, size)));
    }
    Z3_ast whole = Z3_mk_bvand(z3, Z3_mk_bvadd(z3, size, added), Z3_mk_bvnot(z3, below));
    Z3_ast one = smt_number(s, (uint128)bias(bits) << fraction_bits(bits), bits - 1);
    whole = Z3_mk_ite(z3, is_below_power(s, value, 0), Z3_mk_ite(z3, reaches_one, one, zero), whole);
    whole = Z3_mk_ite(z3, is_below_power(s, value, fraction_bits(bits)), whole, size);
    return unless_nan(s, smt_is_nan(s, value), Z3_mk_concat(z3, sign_of(s, value), whole));
}

static Z3_ast exactly(const smt *s, ir_op op, const Z3_ast *args) {
    Z3_context z3 = s->z3;
    Z3_ast mode = Z3_mk_fpa_rne(z3);
    Z3_ast x[3] = {0};
    for (uint32_t i = 0; i < ir_ops[op].arity; i++)
        x[i] = as_float(s, args[i]);
    switch (op) {
    case IR_FADD: return Z3_mk_fpa_add(z3, mode, x[0], x[1]);
    case IR_FMUL: return Z3_mk_fpa_mul(z3, mode, x[0], x[1]);
    case IR_FDIV: return Z3_mk_fpa_div(z3, mode, x[0], x[1]);
    case IR_FMA: return Z3_mk_fpa_fma(z3, mode, x[0], x[1], x[2]);
    default: return Z3_mk_fpa_sqrt(z3, mode, x[0]);
    }
}

/* The result has `sign`, unless that is NULL. Z3's remainder rounds the quotient to nearest, so frem is unknown. */
static Z3_ast signed_arithmetic(smt *s, ir_op op, uint32_t bits, const Z3_ast *args, Z3_ast sign) {
    Z3_ast value = NULL;
    Z3_ast is_nan = NULL;
    if ((s->style < SMT_ABSTRACT || s->reveals) && op != IR_FREM) {
        Z3_ast number = exactly(s, op, args);
        value = Z3_mk_fpa_to_ieee_bv(s->z3, number);
        is_nan = Z3_mk_fpa_is_nan(s->z3, number);
    } else {
        s->abstracted = s->unreadable = true;
        value = smt_unknown(s, ir_ops[op].name, Z3_mk_bv_sort(s->z3, bits), args, ir_ops[op].arity,
                            ir_ops[op].properties & OP_COMMUTES);
        is_nan = smt_is_nan(s, value);
        for (uint32_t i = 0; i < ir_ops[op].arity; i++)
            is_nan = smt_or(s, is_nan, smt_is_nan(s, smt_slice(s, args[i], 0, smt_width(s, args[0]))));
    }
    return unless_nan(s, is_nan, sign ? with_sign(s, value, sign) : value);
}

static Z3_ast arithmetic(smt *s, ir_op op, uint32_t bits, const Z3_ast *args) {
    return signed_arithmetic(s, op, bits, args, NULL);
}

/* Times 2 to the power `exponent`, which needs no multiplier. */
static Z3_ast scaled(smt *s, Z3_ast value, int32_t exponent, Z3_ast sign) {
    uint32_t bits = smt_width(s, value);
    unpacked number = unpack(s, value);
    number.scale = Z3_mk_bvadd(s->z3, number.scale, small(s, exponent));
    Z3_ast size = Z3_mk_ite(s->z3, is_below_power(s, value, INT32_MAX), pack(s, number, bits), magnitude(s, value));
    return unless_nan(s, smt_is_nan(s, value), Z3_mk_concat(s->z3, sign, size));
}

/* Whether the magnitude is a constant, normal power of two. */
static bool is_power(const smt *s, Z3_ast value, int32_t *exponent) {
    uint32_t bits = smt_width(s, value);
    uint32_t fraction = fraction_bits(bits);
    Z3_ast field = Z3_simplify(s->z3, smt_slice(s, value, fraction, bits - 1 - fraction));
    int biased = 0;
    if (!Z3_is_numeral_ast(s->z3, field) || !Z3_get_numeral_int(s->z3, field, &biased))
        return false;
    *exponent = biased - (int32_t)bias(bits);
    return biased && biased <= 2 * (int32_t)bias(bits) &&
           Z3_simplify(s->z3, smt_slice(s, value, 0, fraction)) == smt_number(s, 0, fraction);
}

/* A sum has the sign of its larger operand, and a size that depends only on theirs and on whether their signs differ.
 */
static Z3_ast sum_of_magnitudes(smt *s, uint32_t bits, Z3_ast a, Z3_ast b) {
    Z3_context z3 = s->z3;
    s->has_lemmas = true;
    Z3_ast differ = Z3_mk_bvxor(z3, sign_of(s, a), sign_of(s, b));
    Z3_ast tied = Z3_mk_eq(z3, magnitude(s, a), magnitude(s, b));
    Z3_ast larger = Z3_mk_ite(z3, Z3_mk_bvult(z3, magnitude(s, a), magnitude(s, b)), sign_of(s, b), sign_of(s, a));
    Z3_ast sign = Z3_mk_ite(z3, tied, Z3_mk_bvand(z3, sign_of(s, a), sign_of(s, b)), larger);
    Z3_ast either_way[2]; /* these are equal, and using both says so */
    for (uint32_t i = 0; i < 2; i++)
        either_way[i] = signed_arithmetic(s, IR_FADD, bits,
                                          (Z3_ast[]){absolute(s, i ? b : a), with_sign(s, i ? a : b, differ)}, sign);
    Z3_ast cancelled = Z3_mk_ite(z3, is_below_power(s, a, INT32_MAX), smt_number(s, 0, bits), smt_made_nan(s, bits));
    Z3_ast both = with_sign(s, Z3_mk_bvand(z3, either_way[0], either_way[1]), sign);
    Z3_ast chosen = unless_nan(s, smt_is_nan(s, both), both);
    return Z3_mk_ite(z3, smt_and(s, tied, smt_is_set(s, differ)), cancelled, chosen);
}

static Z3_ast sum(smt *s, uint32_t bits, Z3_ast a, Z3_ast b) {
    if (a == b)
        return scaled(s, a, 1, sign_of(s, a));
    return s->style >= SMT_LEMMAS ? sum_of_magnitudes(s, bits, a, b) : arithmetic(s, IR_FADD, bits, (Z3_ast[]){a, b});
}

static Z3_ast fused(smt *s, uint32_t bits, const Z3_ast *factors, Z3_ast sign, Z3_ast addend) {
    if (s->style < SMT_ABSTRACT || s->reveals)
        return arithmetic(s, IR_FMA, bits, (Z3_ast[]){with_sign(s, factors[0], sign), factors[1], addend});
    /* The product's sign goes with the addend, so that the factors still commute. */
    return arithmetic(s, IR_FMA, bits, (Z3_ast[]){factors[0], factors[1], Z3_mk_concat(s->z3, sign, addend)});
}

/* Negating both the product and the addend negates an fma's result, unless that is zero. */
static Z3_ast fused_by_signs(smt *s, uint32_t bits, const Z3_ast *factors, Z3_ast sign, Z3_ast addend) {
    s->has_lemmas = true;
    Z3_ast flip = sign_of(s, addend);
    Z3_ast upright = fused(s, bits, factors, Z3_mk_bvxor(s->z3, sign, flip), absolute(s, addend));
    Z3_ast zero = with_sign(s, upright, sign_of(s, fused(s, bits, factors, sign, addend)));
    Z3_ast other = with_sign(s, upright, Z3_mk_bvxor(s->z3, sign_of(s, upright), flip));
    return unless_nan(s, smt_is_nan(s, upright), Z3_mk_ite(s->z3, is_zero(s, magnitude(s, upright)), zero, other));
}

/* A product or a quotient is taken of magnitudes, so that moving a sign leaves the same term. */
static Z3_ast on_magnitudes(smt *s, ir_op op, uint32_t bits, const Z3_ast *args) {
    Z3_ast first = absolute(s, args[0]);
    Z3_ast second = absolute(s, args[1]);
    Z3_ast sign = Z3_mk_bvxor(s->z3, sign_of(s, args[0]), sign_of(s, args[1]));
    int32_t exponent = 0;
    bool scales = is_power(s, args[1], &exponent);
    if (op != IR_FMA)
        return scales ? scaled(s, args[0], op == IR_FDIV ? -exponent : exponent, sign)
                      : signed_arithmetic(s, op, bits, (Z3_ast[]){first, second}, sign);
    if (scales && !exponent)
        return sum(s, bits, Z3_simplify(s->z3, with_sign(s, first, sign)), args[2]);
    return (s->style >= SMT_LEMMAS ? fused_by_signs : fused)(s, bits, (Z3_ast[]){first, second}, sign, args[2]);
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
    case IR_FADD: return sum(s, bits, a, args[1]);
    case IR_FSUB: return sum(s, bits, a, negated(s, args[1]));
    case IR_UITOFP:
    case IR_SITOFP: return from_integer(s, a, bits, op == IR_SITOFP);
    case IR_FPEXT:
    case IR_FPTRUNC: return to_float(s, a, bits);
    case IR_FLOOR:
    case IR_CEIL:
    case IR_FTRUNC:
    case IR_ROUND:
    case IR_ROUNDEVEN:
    case IR_RINT: return to_whole(s, op, a);
    case IR_FMUL:
    case IR_FDIV:
    case IR_FMA: return on_magnitudes(s, op, bits, args);
    default: return arithmetic(s, op, bits, args);
    }
}
