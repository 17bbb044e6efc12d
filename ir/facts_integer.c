/* Transfer functions for integers of up to 64 bits. */
#include "ir/eval.h"
#include "ir/facts_parts.h"

/* Wide enough for any sum or signed product of two values. */
typedef struct {
    int128 least, most;
} interval;

static interval unsigned_range(const ir_facts *facts) {
    return (interval){facts->umin, facts->umax};
}

static interval signed_range(const ir_facts *facts, ir_type type) {
    return (interval){ir_facts_smin(facts, type), ir_facts_smax(facts, type)};
}

static interval sum(interval a, interval b) {
    return (interval){a.least + b.least, a.most + b.most};
}

static interval negated(interval a) {
    return (interval){-a.most, -a.least};
}

static int128 largest_magnitude(interval a) {
    return MAX(-a.least, a.most);
}

static interval signed_product(interval a, interval b) {
    int128 corners[] = {a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most};
    return (interval){MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])),
                      MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3]))};
}

/* Adds that the value is some number in `range`, wrapped to the type. */
static void bound(ir_facts *facts, interval range, ir_type type) {
    uint32_t bits = ir_bits(type);
    if (range.least >> bits == range.most >> bits) {
        facts->umin = MAX(facts->umin, (uint64_t)range.least & facts_mask(bits));
        facts->umax = MIN(facts->umax, (uint64_t)range.most & facts_mask(bits));
    } else {
        uint16_t sign_bits = facts_sign_bits(range.least, range.most, bits);
        facts->sign_bits = MAX(facts->sign_bits, sign_bits);
    }
}

static ir_facts between(int128 least, int128 most, ir_type type) {
    ir_facts facts = ir_facts_unknown(type);
    bound(&facts, (interval){least, most}, type);
    return facts;
}

static ir_facts with_bits(uint64_t zeros, uint64_t ones, ir_type type) {
    ir_facts facts = ir_facts_unknown(type);
    facts.zeros = zeros & facts.umax;
    facts.ones = ones & facts.umax;
    return facts;
}

static ir_facts decided(bool always, bool never) {
    return with_bits(never, always, IR_I1);
}

static uint32_t trailing_zeros(const ir_facts *facts, ir_type type) {
    return ir_trailing_zeros(~facts->zeros, ir_bits(type));
}

/* The exact range of a + b + c or a - b - c. */
static interval total(interval a, interval b, const ir_facts *carry, bool subtracts) {
    interval rest = sum(b, unsigned_range(carry));
    return sum(a, subtracts ? negated(rest) : rest);
}

/* A bit of a sum is known where those of both operands are, and the least and greatest sums carry alike into it. */
static ir_facts of_sum(const ir_facts *a, const ir_facts *b, const ir_facts *carry, bool subtracts, ir_type type) {
    uint64_t b_zeros = subtracts ? b->ones : b->zeros;
    uint64_t b_ones = subtracts ? b->zeros : b->ones;
    uint64_t least = a->ones + b_ones + (subtracts ? 1 - carry->umax : carry->umin);
    uint64_t most = ~a->zeros + ~b_zeros + (subtracts ? 1 - carry->umin : carry->umax);
    uint64_t known = (a->zeros | a->ones) & (b_zeros | b_ones) & ~(least ^ most);
    ir_facts facts = with_bits(~least & known, least & known, type);
    bound(&facts, total(unsigned_range(a), unsigned_range(b), carry, subtracts), type);
    if (a->sign_bits > 1 && b->sign_bits > 1)
        bound(&facts, total(signed_range(a, type), signed_range(b, type), carry, subtracts), type);
    return facts;
}

static ir_facts of_overflow(ir_op op, const ir_facts *a, const ir_facts *b, const ir_facts *carry, ir_type type) {
    bool subtracts = op == IR_BORROW || op == IR_SUB_OVERFLOW;
    bool is_signed = op == IR_ADD_OVERFLOW || op == IR_SUB_OVERFLOW;
    interval exact = is_signed ? total(signed_range(a, type), signed_range(b, type), carry, subtracts)
                               : total(unsigned_range(a), unsigned_range(b), carry, subtracts);
    int128 most = facts_mask(ir_bits(type) - is_signed);
    int128 least = is_signed ? -most - 1 : 0;
    return decided(exact.least > most || exact.most < least, exact.least >= least && exact.most <= most);
}

static ir_facts of_product(const ir_facts *a, const ir_facts *b, ir_type type) {
    uint32_t bits = ir_bits(type);
    uint32_t a_known = ir_trailing_zeros(~(a->zeros | a->ones), bits);
    uint32_t b_known = ir_trailing_zeros(~(b->zeros | b->ones), bits);
    uint64_t known = facts_mask(MIN(a_known + trailing_zeros(b, type), b_known + trailing_zeros(a, type)));
    uint64_t low = a->ones * b->ones;
    ir_facts facts = with_bits(~low & known, low & known, type);
    if ((uint128)a->umax * b->umax <= facts.umax) {
        facts.umin = a->umin * b->umin;
        facts.umax = a->umax * b->umax;
    } else if (a->sign_bits > 1 || b->sign_bits > 1) {
        bound(&facts, signed_product(signed_range(a, type), signed_range(b, type)), type);
    }
    return facts;
}

static ir_facts of_upper_product(ir_op op, const ir_facts *a, const ir_facts *b, ir_type type) {
    uint32_t bits = ir_bits(type);
    if (op == IR_UMULH)
        return between((int128)((uint128)a->umin * b->umin >> bits), (int128)((uint128)a->umax * b->umax >> bits),
                       type);
    interval product = signed_product(signed_range(a, type), signed_range(b, type));
    return between(product.least >> bits, product.most >> bits, type);
}

static ir_facts of_unsigned_division(ir_op op, const ir_facts *a, const ir_facts *b, ir_type type) {
    if (op == IR_UDIV)
        return b->umin ? between(a->umin / b->umax, a->umax / b->umin, type) : between(0, a->umax, type);
    uint64_t kept = facts_mask(trailing_zeros(b, type));
    ir_facts facts = with_bits(a->zeros & kept, a->ones & kept, type);
    facts.umax = b->umin ? MIN(a->umax, b->umax - 1) : a->umax;
    return facts;
}

static ir_facts of_signed_division(ir_op op, const ir_facts *a, const ir_facts *b, ir_type type) {
    interval x = signed_range(a, type);
    interval y = signed_range(b, type);
    x = (interval){MIN(x.least, 0), MAX(x.most, 0)};
    if (op == IR_SREM) {
        int128 limit = b->umin ? largest_magnitude(y) - 1 : largest_magnitude(x);
        return between(MAX(x.least, -limit), MIN(x.most, limit), type);
    }
    if (y.least >= 0)
        return between(x.least / MAX(y.least, 1), x.most / MAX(y.least, 1), type);
    return between(-largest_magnitude(x), largest_magnitude(x), type);
}

static ir_facts of_logic(ir_op op, const ir_facts *a, const ir_facts *b, ir_type type) {
    ir_facts facts;
    if (op == IR_AND) {
        facts = with_bits(a->zeros | b->zeros, a->ones & b->ones, type);
        facts.umax = MIN(a->umax, b->umax);
    } else if (op == IR_OR) {
        facts = with_bits(a->zeros & b->zeros, a->ones | b->ones, type);
        facts.umin = MAX(a->umin, b->umin);
    } else {
        facts =
            with_bits((a->zeros & b->zeros) | (a->ones & b->ones), (a->zeros & b->ones) | (a->ones & b->zeros), type);
    }
    facts.sign_bits = MIN(a->sign_bits, b->sign_bits);
    return facts;
}

static ir_facts of_shift_left(const ir_facts *a, uint32_t least, uint32_t most, ir_type type) {
    ir_facts facts = with_bits(facts_mask(trailing_zeros(a, type) + least), 0, type);
    if (most >= ir_bits(type))
        return facts;
    if (least == most)
        facts = with_bits(a->zeros << least | facts_mask(least), a->ones << least, type);
    if (most <= a->leading_zeros)
        bound(&facts, (interval){a->umin << least, a->umax << most}, type);
    if (most < a->sign_bits)
        facts.sign_bits = (uint16_t)(a->sign_bits - most);
    /* Some bit that is set stays inside. */
    if (a->ones << most & facts_mask(ir_bits(type)))
        facts.umin = MAX(facts.umin, 1);
    return facts;
}

static ir_facts of_shift(ir_op op, const ir_facts *a, const ir_facts *amount, ir_type type) {
    uint32_t bits = ir_bits(type);
    uint32_t least = (uint32_t)MIN(amount->umin, bits);
    uint32_t most = (uint32_t)MIN(amount->umax, bits);
    if (op == IR_SHL)
        return of_shift_left(a, least, most, type);
    ir_facts facts = ir_facts_unknown(type);
    if (op == IR_LSHR) {
        if (least == most)
            facts = with_bits((uint64_t)((uint128)a->zeros >> least), (uint64_t)((uint128)a->ones >> least), type);
        bound(&facts, (interval){(int128)a->umin >> most, (int128)a->umax >> least}, type);
        return facts;
    }
    if (least == most)
        facts = with_bits((uint64_t)(ir_sign_extend(a->zeros, bits) >> least),
                          (uint64_t)(ir_sign_extend(a->ones, bits) >> least), type);
    interval x = signed_range(a, type);
    bound(&facts, (interval){x.least >> (x.least < 0 ? least : most), x.most >> (x.most < 0 ? most : least)}, type);
    return facts;
}

/* An operator that moves the bits of its first `moved` operands, and may take an amount after them. */
static ir_facts of_permutation(ir_op op, const ir_operand_facts *operands, uint32_t moved, ir_type type) {
    uint128 zeros[3] = {0};
    uint128 ones[3] = {0};
    for (uint32_t i = 0; i < ir_ops[op].arity; i++) {
        const ir_facts *facts = operands[i].facts;
        if (i >= moved && facts->umin != facts->umax)
            return ir_facts_unknown(type);
        zeros[i] = i < moved ? facts->zeros : facts->umin;
        ones[i] = i < moved ? facts->ones : facts->umin;
    }
    ir_type lane = ir_lane_type(type);
    if (zeros[0] || op == IR_FSHL || op == IR_FSHR)
        ir_eval_lane(op, lane, lane, zeros, zeros);
    if (ones[0] || op == IR_FSHL || op == IR_FSHR)
        ir_eval_lane(op, lane, lane, ones, ones);
    return with_bits((uint64_t)zeros[0], (uint64_t)ones[0], type);
}

static ir_facts of_extreme(ir_op op, const ir_facts *a, const ir_facts *b, ir_type type) {
    ir_facts facts = *a;
    ir_facts_weaken(&facts, b, type);
    bool is_signed = op == IR_SMIN || op == IR_SMAX;
    interval x = is_signed ? signed_range(a, type) : unsigned_range(a);
    interval y = is_signed ? signed_range(b, type) : unsigned_range(b);
    if (op == IR_UMIN || op == IR_SMIN)
        bound(&facts, (interval){MIN(x.least, y.least), MIN(x.most, y.most)}, type);
    else
        bound(&facts, (interval){MAX(x.least, y.least), MAX(x.most, y.most)}, type);
    return facts;
}

static ir_facts of_count(ir_op op, const ir_facts *a, ir_type type) {
    uint32_t bits = ir_bits(type);
    if (op == IR_CTLZ)
        return between(a->leading_zeros, bits - ir_bit_length(a->umin), type);
    if (op == IR_CTTZ)
        return between(trailing_zeros(a, type),
                       MIN(ir_trailing_zeros(a->ones, bits), a->umin ? ir_bit_length(a->umax) - 1 : bits), type);
    return between(ir_popcount(a->ones), bits - ir_popcount(a->zeros), type);
}

static ir_facts of_equality(const ir_facts *a, const ir_facts *b, bool wanted) {
    bool differ = (a->zeros & b->ones) || (a->ones & b->zeros) || a->umax < b->umin || b->umax < a->umin;
    bool same = a->umin == b->umax && a->umax == b->umin;
    return wanted ? decided(same, differ) : decided(differ, same);
}

static ir_facts of_order(interval a, interval b, bool or_equal) {
    return decided(a.most < b.least + or_equal, a.least >= b.most + or_equal);
}

static ir_facts of_conversion(ir_op op, const ir_facts *a, ir_type from, ir_type to) {
    uint32_t bits = ir_bits(from);
    ir_facts facts =
        op == IR_SEXT ? with_bits((uint64_t)ir_sign_extend(a->zeros, bits), (uint64_t)ir_sign_extend(a->ones, bits), to)
                      : with_bits(a->zeros, a->ones, to);
    if (op != IR_SEXT)
        bound(&facts, unsigned_range(a), to);
    if (op != IR_ZEXT)
        bound(&facts, signed_range(a, from), to);
    return facts;
}

ir_facts ir_facts_of_integer(ir_op op, ir_type type, const ir_operand_facts *operands) {
    static const ir_facts no_carry = {.zeros = 1, .sign_bits = 1, .leading_zeros = 1};
    const ir_facts *a = operands[0].facts;
    const ir_facts *b = ir_ops[op].arity > 1 ? operands[1].facts : a;
    const ir_facts *c = ir_ops[op].arity > 2 ? operands[2].facts : &no_carry;
    ir_type from = operands[0].type;
    switch (op) {
    case IR_ADD:
    case IR_ADDC: return of_sum(a, b, c, false, type);
    case IR_SUB:
    case IR_SUBB: return of_sum(a, b, c, true, type);
    case IR_CARRY:
    case IR_BORROW:
    case IR_ADD_OVERFLOW:
    case IR_SUB_OVERFLOW: return of_overflow(op, a, b, c, from);
    case IR_MUL: return of_product(a, b, type);
    case IR_UMULH:
    case IR_SMULH: return of_upper_product(op, a, b, type);
    case IR_UDIV:
    case IR_UREM: return of_unsigned_division(op, a, b, type);
    case IR_SDIV:
    case IR_SREM: return of_signed_division(op, a, b, type);
    case IR_AND:
    case IR_OR:
    case IR_XOR: return of_logic(op, a, b, type);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return of_shift(op, a, b, type);
    case IR_ROTR:
    case IR_BSWAP:
    case IR_BITREVERSE: return of_permutation(op, operands, 1, type);
    case IR_FSHL:
    case IR_FSHR: return of_permutation(op, operands, 2, type);
    case IR_UMIN:
    case IR_UMAX:
    case IR_SMIN:
    case IR_SMAX: return of_extreme(op, a, b, type);
    case IR_ABS: return between(0, largest_magnitude(signed_range(a, type)), type);
    case IR_CTLZ:
    case IR_CTTZ:
    case IR_CTPOP: return of_count(op, a, type);
    case IR_UADDSAT:
        return between(MAX(a->umin, b->umin), MIN((int128)a->umax + b->umax, facts_mask(ir_bits(type))), type);
    case IR_USUBSAT: return between(0, MAX((int128)a->umax - b->umin, 0), type);
    case IR_EQ:
    case IR_NE: return of_equality(a, b, op == IR_EQ);
    case IR_ULT:
    case IR_ULE: return of_order(unsigned_range(a), unsigned_range(b), op == IR_ULE);
    case IR_SLT:
    case IR_SLE: return of_order(signed_range(a, from), signed_range(b, from), op == IR_SLE);
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC: return of_conversion(op, a, from, type);
    default: return ir_facts_unknown(type);
    }
}
