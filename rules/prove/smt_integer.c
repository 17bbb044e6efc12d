/* One lane of an integer operator. */
#include "ir/bits.h"
#include "rules/prove/smt.h"

Z3_ast smt_number(const smt *s, uint128 value, uint32_t bits) {
    if (bits <= 64 || !(value >> 64))
        return Z3_mk_unsigned_int64(s->z3, (uint64_t)(value & ir_low_bits(bits)), Z3_mk_bv_sort(s->z3, bits));
    Z3_ast low = smt_number(s, value, 64);
    return Z3_simplify(s->z3, Z3_mk_concat(s->z3, smt_number(s, value >> 64, bits - 64), low));
}

Z3_ast smt_variable(const smt *s, const char *prefix, uint32_t index, uint32_t bits) {
    Z3_symbol name = Z3_mk_string_symbol(s->z3, arena_printf(s->mem, "%s%u", prefix, index));
    return Z3_mk_const(s->z3, name, Z3_mk_bv_sort(s->z3, bits));
}

uint32_t smt_width(const smt *s, Z3_ast value) {
    return Z3_get_bv_sort_size(s->z3, Z3_get_sort(s->z3, value));
}

Z3_ast smt_slice(const smt *s, Z3_ast value, uint32_t low, uint32_t bits) {
    return bits == smt_width(s, value) ? value : Z3_mk_extract(s->z3, low + bits - 1, low, value);
}

Z3_ast smt_resize(const smt *s, Z3_ast value, uint32_t bits, bool is_signed) {
    uint32_t width = smt_width(s, value);
    if (bits <= width)
        return smt_slice(s, value, 0, bits);
    return (is_signed ? Z3_mk_sign_ext : Z3_mk_zero_ext)(s->z3, bits - width, value);
}

Z3_ast smt_bit(const smt *s, Z3_ast condition) {
    Z3_ast one = smt_number(s, 1, 1);
    return Z3_mk_ite(s->z3, condition, one, smt_number(s, 0, 1));
}

Z3_ast smt_is_set(const smt *s, Z3_ast bit) {
    return Z3_mk_eq(s->z3, bit, smt_number(s, 1, 1));
}

Z3_ast smt_and(const smt *s, Z3_ast a, Z3_ast b) {
    return Z3_mk_and(s->z3, 2, (Z3_ast[]){a, b});
}

Z3_ast smt_or(const smt *s, Z3_ast a, Z3_ast b) {
    return Z3_mk_or(s->z3, 2, (Z3_ast[]){a, b});
}

Z3_ast smt_unknown(const smt *s, const char *name, Z3_sort result, const Z3_ast *args, uint32_t count, bool commutes) {
    Z3_sort domain[PARTIAL_MAX_ARGUMENTS];
    Z3_ast ordered[PARTIAL_MAX_ARGUMENTS];
    for (uint32_t i = 0; i < count; i++) {
        domain[i] = Z3_get_sort(s->z3, args[i]);
        ordered[i] = args[i];
    }
    Z3_func_decl function = Z3_mk_func_decl(s->z3, Z3_mk_string_symbol(s->z3, name), count, domain, result);
    Z3_ast value = Z3_mk_app(s->z3, function, count, ordered);
    if (!commutes || count < 2 || domain[0] != domain[1])
        return value;
    ordered[0] = args[1];
    ordered[1] = args[0];
    return Z3_mk_bvand(s->z3, value, Z3_mk_app(s->z3, function, count, ordered));
}

static Z3_ast like(const smt *s, Z3_ast other, uint128 value) {
    return smt_number(s, value, smt_width(s, other));
}

static Z3_ast top_bit(const smt *s, Z3_ast value) {
    return smt_slice(s, value, smt_width(s, value) - 1, 1);
}

static Z3_ast is_zero(const smt *s, Z3_ast value) {
    return Z3_mk_eq(s->z3, value, like(s, value, 0));
}

static Z3_ast negated_if(const smt *s, Z3_ast bit, Z3_ast value) {
    return Z3_mk_ite(s->z3, smt_is_set(s, bit), Z3_mk_bvneg(s->z3, value), value);
}

/* a + b + c or a - b - c, with one more bit. */
static Z3_ast long_sum(const smt *s, const Z3_ast *args, bool subtracts) {
    uint32_t bits = smt_width(s, args[0]) + 1;
    Z3_ast sum = smt_resize(s, args[0], bits, false);
    for (uint32_t i = 1; i < 3; i++)
        sum = (subtracts ? Z3_mk_bvsub : Z3_mk_bvadd)(s->z3, sum, smt_resize(s, args[i], bits, false));
    return sum;
}

static Z3_ast short_sum(const smt *s, const Z3_ast *args, bool subtracts) {
    Z3_ast (*step)(Z3_context, Z3_ast, Z3_ast) = subtracts ? Z3_mk_bvsub : Z3_mk_bvadd;
    return step(s->z3, step(s->z3, args[0], args[1]), smt_resize(s, args[2], smt_width(s, args[0]), false));
}

static Z3_ast overflows(const smt *s, const Z3_ast *args, bool subtracts) {
    Z3_ast differ = Z3_mk_bvxor(s->z3, top_bit(s, args[0]), top_bit(s, args[1]));
    Z3_ast changed = Z3_mk_bvxor(s->z3, top_bit(s, args[0]), top_bit(s, short_sum(s, args, subtracts)));
    return Z3_mk_bvand(s->z3, subtracts ? differ : Z3_mk_bvnot(s->z3, differ), changed);
}

static Z3_ast saturating(const smt *s, ir_op op, Z3_ast a, Z3_ast b) {
    Z3_ast args[] = {a, b, smt_number(s, 0, 1)};
    bool subtracts = op == IR_USUBSAT || op == IR_SSUBSAT;
    Z3_ast plain = short_sum(s, args, subtracts);
    Z3_ast ones = Z3_mk_bvnot(s->z3, like(s, a, 0));
    if (op == IR_USUBSAT)
        return Z3_mk_ite(s->z3, Z3_mk_bvult(s->z3, a, b), like(s, a, 0), plain);
    if (op == IR_UADDSAT)
        return Z3_mk_ite(s->z3, smt_is_set(s, top_bit(s, long_sum(s, args, false))), ones, plain);
    Z3_ast most = Z3_mk_bvlshr(s->z3, ones, like(s, a, 1));
    Z3_ast limit = Z3_mk_ite(s->z3, smt_is_set(s, top_bit(s, a)), Z3_mk_bvnot(s->z3, most), most);
    return Z3_mk_ite(s->z3, smt_is_set(s, overflows(s, args, subtracts)), limit, plain);
}

static Z3_ast funnel(smt *s, Z3_ast high, Z3_ast low, Z3_ast amount, bool left) {
    uint32_t bits = smt_width(s, high);
    if (bits == 1)
        return left ? high : low;
    Z3_ast reduced = bits & (bits - 1) ? smt_remainder(s, amount, like(s, amount, bits), false) : amount;
    reduced = smt_resize(s, smt_slice(s, reduced, 0, ir_bit_length(bits - 1)), 2 * bits, false);
    Z3_ast both = Z3_mk_concat(s->z3, high, low);
    return smt_slice(s, (left ? Z3_mk_bvshl : Z3_mk_bvlshr)(s->z3, both, reduced), left ? bits : 0, bits);
}

/* Halves as `lo` and `hi` do, so that a count and the counts of its halves have terms in common. */
static Z3_ast count_bits(const smt *s, ir_op op, Z3_ast value) {
    uint32_t bits = smt_width(s, value);
    if (bits == 1)
        return op == IR_CTPOP ? value : Z3_mk_bvnot(s->z3, value);
    uint32_t split = ir_bits(ir_lo_type(ir_int(bits)));
    Z3_ast halves[2] = {smt_slice(s, value, 0, split), smt_slice(s, value, split, bits - split)};
    Z3_ast counts[2];
    for (uint32_t i = 0; i < 2; i++)
        counts[i] = smt_resize(s, count_bits(s, op, halves[i]), ir_bit_length(bits), false);
    if (op == IR_CTPOP)
        return Z3_mk_bvadd(s->z3, counts[0], counts[1]);
    uint32_t first = op == IR_CTLZ;
    Z3_ast beyond = Z3_mk_bvadd(s->z3, counts[!first], like(s, counts[0], smt_width(s, halves[first])));
    return Z3_mk_ite(s->z3, is_zero(s, halves[first]), beyond, counts[first]);
}

static Z3_ast reverse(const smt *s, Z3_ast value, uint32_t group) {
    Z3_ast reversed = smt_slice(s, value, 0, group);
    for (uint32_t at = group; at < smt_width(s, value); at += group)
        reversed = Z3_mk_concat(s->z3, reversed, smt_slice(s, value, at, group));
    return reversed;
}

static Z3_ast shift_left(smt *s, Z3_ast a, Z3_ast b) {
    if (s->style != SMT_RING)
        return Z3_mk_bvshl(s->z3, a, b);
    s->abstracted = true;
    return Z3_mk_bvmul(s->z3, a, Z3_mk_bvshl(s->z3, like(s, a, 1), b));
}

static Z3_ast integer_lane(smt *s, ir_op op, uint32_t bits, const Z3_ast *args) {
    Z3_context z3 = s->z3;
    Z3_ast a = args[0];
    Z3_ast b = ir_ops[op].arity > 1 ? args[1] : NULL;
    switch (op) {
    case IR_ADD: return Z3_mk_bvadd(z3, a, b);
    case IR_SUB: return Z3_mk_bvsub(z3, a, b);
    case IR_MUL: return smt_product(s, a, b);
    case IR_UMULH:
    case IR_SMULH: return smt_upper_product(s, a, b, op == IR_SMULH);
    case IR_UDIV:
    case IR_SDIV: return smt_quotient(s, a, b, op == IR_SDIV);
    case IR_UREM:
    case IR_SREM: return smt_remainder(s, a, b, op == IR_SREM);
    case IR_AND: return Z3_mk_bvand(z3, a, b);
    case IR_OR: return Z3_mk_bvor(z3, a, b);
    case IR_XOR: return Z3_mk_bvxor(z3, a, b);
    case IR_SHL: return shift_left(s, a, b);
    case IR_LSHR: return Z3_mk_bvlshr(z3, a, b);
    case IR_ASHR: return Z3_mk_bvashr(z3, a, b);
    case IR_ROTR: return funnel(s, a, a, b, false);
    case IR_FSHL:
    case IR_FSHR: return funnel(s, a, b, args[2], op == IR_FSHL);
    case IR_UMIN: return Z3_mk_ite(z3, Z3_mk_bvult(z3, a, b), a, b);
    case IR_UMAX: return Z3_mk_ite(z3, Z3_mk_bvult(z3, a, b), b, a);
    case IR_SMIN: return Z3_mk_ite(z3, Z3_mk_bvslt(z3, a, b), a, b);
    case IR_SMAX: return Z3_mk_ite(z3, Z3_mk_bvslt(z3, a, b), b, a);
    case IR_ABS: return negated_if(s, top_bit(s, a), a);
    case IR_CTLZ:
    case IR_CTTZ:
    case IR_CTPOP: return smt_resize(s, count_bits(s, op, a), bits, false);
    case IR_BSWAP: return reverse(s, a, 8);
    case IR_BITREVERSE: return reverse(s, a, 1);
    case IR_UADDSAT:
    case IR_SADDSAT:
    case IR_USUBSAT:
    case IR_SSUBSAT: return saturating(s, op, a, b);
    case IR_EQ: return smt_bit(s, Z3_mk_eq(z3, a, b));
    case IR_NE: return smt_bit(s, Z3_mk_not(z3, Z3_mk_eq(z3, a, b)));
    case IR_ULT: return smt_bit(s, Z3_mk_bvult(z3, a, b));
    case IR_ULE: return smt_bit(s, Z3_mk_bvule(z3, a, b));
    case IR_SLT: return smt_bit(s, Z3_mk_bvslt(z3, a, b));
    case IR_SLE: return smt_bit(s, Z3_mk_bvsle(z3, a, b));
    case IR_ADDC:
    case IR_SUBB: return short_sum(s, args, op == IR_SUBB);
    case IR_CARRY:
    case IR_BORROW: return top_bit(s, long_sum(s, args, op == IR_BORROW));
    case IR_ADD_OVERFLOW:
    case IR_SUB_OVERFLOW: return overflows(s, args, op == IR_SUB_OVERFLOW);
    default: return smt_resize(s, a, bits, op == IR_SEXT);
    }
}

Z3_ast smt_lane(smt *s, ir_op op, ir_type result, ir_type operand, const Z3_ast *args) {
    if (op == IR_PIN)
        return args[0];
    if (op == IR_SELECT)
        return Z3_mk_ite(s->z3, smt_is_set(s, args[0]), args[1], args[2]);
    if (ir_is_float(result) || ir_is_float(operand))
        return smt_float_lane(s, op, ir_bits(result), args);
    return integer_lane(s, op, ir_bits(result), args);
}
