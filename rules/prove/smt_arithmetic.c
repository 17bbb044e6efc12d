/* Products and quotients, which no solver follows bit by bit at full width. Each style says less about them. */
#include "ir/bits.h"
#include "rules/prove/smt.h"

/* Quotients of any width are one function of operands this wide. */
enum { QUOTIENT_BITS = 256 };

static Z3_ast like(const smt *s, Z3_ast other, uint128 value) {
    return smt_number(s, value, smt_width(s, other));
}

static Z3_ast is_zero(const smt *s, Z3_ast value) {
    return Z3_mk_eq(s->z3, value, like(s, value, 0));
}

static Z3_ast is_negative(const smt *s, Z3_ast value) {
    return smt_is_set(s, smt_slice(s, value, smt_width(s, value) - 1, 1));
}

static Z3_ast negated_if(const smt *s, Z3_ast condition, Z3_ast value) {
    return Z3_mk_ite(s->z3, condition, Z3_mk_bvneg(s->z3, value), value);
}

static Z3_ast magnitude(const smt *s, Z3_ast value) {
    return negated_if(s, is_negative(s, value), value);
}

static bool is_numeral(const smt *s, Z3_ast value) {
    return Z3_is_numeral_ast(s->z3, Z3_simplify(s->z3, value));
}

static Z3_ast unknown_of(smt *s, const char *name, Z3_ast a, Z3_ast b, bool commutes) {
    s->abstracted = true;
    return smt_unknown(s, name, Z3_get_sort(s->z3, a), (Z3_ast[]){a, b}, 2, commutes);
}

/* Stands for some result of exact arithmetic. Tests put that result in its place, to check what is said around it. */
static Z3_ast opaque(smt *s, const char *name, Z3_ast a, Z3_ast b, bool commutes, Z3_ast exact) {
    return s->reveals ? exact : unknown_of(s, name, a, b, commutes);
}

/* Of two limbs; twice as wide. */
static Z3_ast limb_product(smt *s, Z3_ast a, Z3_ast b) {
    Z3_context z3 = s->z3;
    uint32_t bits = smt_width(s, a);
    Z3_ast wide[2] = {smt_resize(s, a, 2 * bits, false), smt_resize(s, b, 2 * bits, false)};
    Z3_ast exact = Z3_mk_bvmul(z3, wide[0], wide[1]);
    if (Z3_is_numeral_ast(z3, a) || Z3_is_numeral_ast(z3, b))
        return Z3_simplify(z3, exact);
    Z3_ast ones = Z3_mk_bvnot(z3, like(s, a, 0));
    /* Equal operands are usually the same term, and then sorting them is enough to make the product commute. */
    bool sorts = s->style == SMT_LEMMAS;
    bool swaps = sorts && Z3_get_ast_id(z3, b) < Z3_get_ast_id(z3, a);
    Z3_ast low = opaque(s, "limb-low", swaps ? b : a, swaps ? a : b, !sorts, smt_slice(s, exact, 0, bits));
    Z3_ast high = opaque(s, "limb-high", swaps ? b : a, swaps ? a : b, !sorts, smt_slice(s, exact, bits, bits));
    Z3_ast whole = Z3_mk_concat(z3, high, low);
    for (uint32_t i = 0; s->style == SMT_EXTENSIONS && i < 2; i++) {
        Z3_ast other = i ? a : b;
        Z3_ast by_ones = Z3_mk_bvsub(z3, Z3_mk_concat(z3, other, like(s, a, 0)), wide[!i]);
        whole = Z3_mk_ite(z3, Z3_mk_eq(z3, i ? b : a, ones), by_ones, whole);
        whole = Z3_mk_ite(z3, is_zero(s, i ? b : a), like(s, whole, 0), whole);
    }
    return whole;
}

static bool has_limbs(const smt *s, Z3_ast a, Z3_ast b) {
    enum { MOST_LIMBS = 2 };
    uint32_t bits = smt_width(s, a);
    return s->style >= SMT_LEMMAS && s->limb_bits && bits % s->limb_bits == 0 && bits <= MOST_LIMBS * s->limb_bits &&
           !is_numeral(s, a) && !is_numeral(s, b);
}

/* The low `bits` of an unsigned product, by long multiplication. */
static Z3_ast long_product(smt *s, Z3_ast a, Z3_ast b, uint32_t bits) {
    s->has_lemmas = true;
    uint32_t limb = s->limb_bits;
    Z3_ast total = smt_number(s, 0, bits);
    for (uint32_t i = 0; i < smt_width(s, a); i += limb)
        for (uint32_t j = 0; j < smt_width(s, b) && i + j < bits; j += limb) {
            Z3_ast part = limb_product(s, Z3_simplify(s->z3, smt_slice(s, a, i, limb)),
                                       Z3_simplify(s->z3, smt_slice(s, b, j, limb)));
            part = i + j ? Z3_mk_concat(s->z3, part, smt_number(s, 0, i + j)) : part;
            total = Z3_mk_bvadd(s->z3, total, smt_resize(s, part, bits, false));
        }
    return total;
}

Z3_ast smt_product(smt *s, Z3_ast a, Z3_ast b) {
    if (has_limbs(s, a, b))
        return long_product(s, a, b, smt_width(s, a));
    Z3_ast exact = Z3_mk_bvmul(s->z3, a, b);
    return s->style < SMT_ABSTRACT || is_numeral(s, a) || is_numeral(s, b) ? exact
                                                                           : opaque(s, "mul", a, b, true, exact);
}

Z3_ast smt_upper_product(smt *s, Z3_ast a, Z3_ast b, bool is_signed) {
    uint32_t bits = smt_width(s, a);
    if (!has_limbs(s, a, b)) {
        Z3_ast wide = smt_resize(s, a, 2 * bits, is_signed);
        return smt_slice(s, smt_product(s, wide, smt_resize(s, b, 2 * bits, is_signed)), bits, bits);
    }
    /* A negative factor is 2^bits less than its unsigned reading. */
    Z3_ast upper = smt_slice(s, long_product(s, a, b, 2 * bits), bits, bits);
    for (uint32_t i = 0; is_signed && i < 2; i++)
        upper = Z3_mk_bvsub(s->z3, upper, Z3_mk_ite(s->z3, is_negative(s, i ? b : a), i ? a : b, like(s, a, 0)));
    return upper;
}

/* Dividing by such a number is only a shift, so no style needs to hide it. */
static bool is_constant_power(const smt *s, Z3_ast value) {
    Z3_ast number = Z3_simplify(s->z3, value);
    uint64_t small = 0;
    return Z3_is_numeral_ast(s->z3, number) && Z3_get_numeral_uint64(s->z3, number, &small) &&
           __builtin_popcountll(small) == 1;
}

static bool divides_by_lemmas(const smt *s, Z3_ast a) {
    return s->style >= SMT_LEMMAS && smt_width(s, a) <= QUOTIENT_BITS;
}

/* Only that it has no bit above the highest of `a`. */
static Z3_ast no_wider_than(const smt *s, Z3_ast value, Z3_ast a) {
    Z3_ast any_above = smt_number(s, 0, 1);
    Z3_ast mask = NULL;
    for (uint32_t bit = smt_width(s, a); bit-- > 0;) {
        any_above = Z3_mk_bvor(s->z3, any_above, smt_slice(s, a, bit, 1));
        mask = mask ? Z3_mk_concat(s->z3, mask, any_above) : any_above;
    }
    return Z3_mk_bvand(s->z3, smt_slice(s, value, 0, smt_width(s, a)), mask);
}

/* Exact where the quotient is 0 or 1. Elsewhere it is from 2 to `a`, and the remainder is below `b`. */
static Z3_ast bounded_division(smt *s, Z3_ast a, Z3_ast b, bool wants_remainder) {
    Z3_context z3 = s->z3;
    s->has_lemmas = true;
    uint32_t bits = smt_width(s, a);
    Z3_ast wide[2] = {smt_resize(s, a, QUOTIENT_BITS, false), smt_resize(s, b, QUOTIENT_BITS, false)};
    Z3_ast some = opaque(s, wants_remainder ? "urem" : "udiv", wide[0], wide[1], false,
                         (wants_remainder ? Z3_mk_bvurem : Z3_mk_bvudiv)(z3, wide[0], wide[1]));
    if (s->style == SMT_EXTENSIONS)
        return Z3_mk_ite(z3, is_zero(s, b), wants_remainder ? a : like(s, a, 0), no_wider_than(s, some, a));
    Z3_ast in_range = wants_remainder
                          ? Z3_mk_bvult(z3, some, wide[1])
                          : smt_and(s, Z3_mk_bvule(z3, like(s, some, 2), some), Z3_mk_bvule(z3, some, wide[0]));
    Z3_ast rest = Z3_mk_bvsub(z3, a, b);
    Z3_ast often = Z3_mk_ite(z3, in_range, smt_slice(s, some, 0, bits), wants_remainder ? like(s, a, 0) : a);
    Z3_ast once = Z3_mk_ite(z3, Z3_mk_bvult(z3, rest, b), wants_remainder ? rest : like(s, a, 1), often);
    return Z3_mk_ite(z3, smt_or(s, is_zero(s, b), Z3_mk_bvult(z3, a, b)), wants_remainder ? a : like(s, a, 0), once);
}

Z3_ast smt_quotient(smt *s, Z3_ast a, Z3_ast b, bool is_signed) {
    if (is_signed) {
        Z3_ast whole = smt_quotient(s, magnitude(s, a), magnitude(s, b), false);
        return negated_if(s, is_negative(s, Z3_mk_bvxor(s->z3, a, b)), whole);
    }
    if (is_constant_power(s, b))
        return Z3_mk_bvlshr(
            s->z3, a, Z3_simplify(s->z3, smt_lane(s, IR_CTTZ, ir_int(smt_width(s, b)), ir_int(smt_width(s, b)), &b)));
    if (divides_by_lemmas(s, a))
        return bounded_division(s, a, b, false);
    s->divider_cells += smt_width(s, a) * smt_width(s, a);
    Z3_ast whole = Z3_mk_bvudiv(s->z3, a, b);
    whole = s->style >= SMT_ABSTRACT ? opaque(s, "udiv", a, b, false, whole) : whole;
    return Z3_mk_ite(s->z3, is_zero(s, b), like(s, a, 0), whole);
}

/* Abstractly, it is just some number below the divisor. */
static Z3_ast remainder_by_number(smt *s, Z3_ast a, Z3_ast divisor) {
    Z3_ast rest = Z3_mk_bvurem(s->z3, a, divisor);
    if (s->style < SMT_ABSTRACT)
        return rest;
    rest = opaque(s, "urem", a, divisor, false, rest);
    return Z3_mk_ite(s->z3, is_zero(s, divisor), a,
                     Z3_mk_ite(s->z3, Z3_mk_bvult(s->z3, rest, divisor), rest, like(s, a, 0)));
}

Z3_ast smt_remainder(smt *s, Z3_ast a, Z3_ast b, bool is_signed) {
    if (!is_signed && is_constant_power(s, b))
        return Z3_mk_bvand(s->z3, a, Z3_mk_bvsub(s->z3, b, like(s, b, 1)));
    bool is_direct = s->style == SMT_EXACT || divides_by_lemmas(s, a);
    if (is_direct && is_signed)
        return negated_if(s, is_negative(s, a), smt_remainder(s, magnitude(s, a), magnitude(s, b), false));
    s->divider_cells += smt_width(s, a) * smt_width(s, a);
    if (is_direct)
        return s->style == SMT_EXACT ? Z3_mk_bvurem(s->z3, a, b) : bounded_division(s, a, b, true);
    if (!is_signed && is_numeral(s, b))
        return remainder_by_number(s, a, b);
    s->abstracted = true;
    return Z3_mk_bvsub(s->z3, a, smt_product(s, smt_quotient(s, a, b, is_signed), b));
}
