/* The meaning of one lane. */
#include "ir/bits.h"
#include "ir/eval_parts.h"

static bool is_negative(uint128 value, uint32_t bits) {
    return (value >> (bits - 1) & 1) != 0;
}

static uint128 magnitude(uint128 value, uint32_t bits) {
    return is_negative(value, bits) ? -value & ir_low_bits(bits) : value;
}

static bool is_less(uint128 a, uint128 b, uint32_t bits) {
    return ir_sign_extend(a, bits) < ir_sign_extend(b, bits);
}

static uint128 upper_product(uint128 a, uint128 b, uint32_t bits) {
    if (bits <= 64)
        return a * b >> bits;
    uint128 low = (uint128)(uint64_t)a * (uint64_t)b;
    uint128 middle = (a >> 64) * (uint64_t)b + (low >> 64);
    uint128 other = (uint64_t)a * (b >> 64) + (uint64_t)middle;
    uint128 high = (a >> 64) * (b >> 64) + (middle >> 64) + (other >> 64);
    return bits == 128 ? high : high << (128 - bits) | a * b >> bits;
}

static uint128 signed_upper_product(uint128 a, uint128 b, uint32_t bits) {
    return upper_product(a, b, bits) - (is_negative(a, bits) ? b : 0) - (is_negative(b, bits) ? a : 0);
}

static uint128 signed_quotient(uint128 a, uint128 b, uint32_t bits) {
    uint128 quotient = b ? magnitude(a, bits) / magnitude(b, bits) : 0;
    return is_negative(a ^ b, bits) ? -quotient : quotient;
}

/* The low half of `high`:`low` shifted right by at most the width. */
static uint128 funnel(uint128 high, uint128 low, uint32_t amount, uint32_t bits) {
    if (amount == 0 || amount == bits)
        return amount ? high : low;
    return high << (bits - amount) | low >> amount;
}

/* Reverses the order of the groups of `group` bits. */
static uint128 reverse(uint128 value, uint32_t group, uint32_t bits) {
    uint128 reversed = 0;
    for (uint32_t at = 0; at < bits; at += group)
        reversed = reversed << group | (value >> at & ir_low_bits(group));
    return reversed;
}

static bool carries(uint128 a, uint128 b, uint128 carry, uint32_t bits) {
    uint128 room = ir_low_bits(bits) - b;
    return carry ? a >= room : a > room;
}

static bool add_overflows(uint128 a, uint128 b, uint128 carry, uint32_t bits) {
    return is_negative(~(a ^ b) & (a ^ (a + b + carry)), bits);
}

static bool sub_overflows(uint128 a, uint128 b, uint128 borrow, uint32_t bits) {
    return add_overflows(a, ~b, !borrow, bits);
}

/* The end of the signed range on the side of `value`. */
static uint128 signed_limit(uint128 value, uint32_t bits) {
    return ir_low_bits(bits - 1) + is_negative(value, bits);
}

/* The bits above the width are junk. */
static uint128 integer(ir_op op, uint128 a, uint128 b, uint128 c, uint32_t bits) {
    switch (op) {
    case IR_ADD: return a + b;
    case IR_SUB: return a - b;
    case IR_MUL: return a * b;
    case IR_UMULH: return upper_product(a, b, bits);
    case IR_SMULH: return signed_upper_product(a, b, bits);
    case IR_UDIV: return b ? a / b : 0;
    case IR_SDIV: return signed_quotient(a, b, bits);
    case IR_UREM: return b ? a % b : a;
    case IR_SREM: return a - signed_quotient(a, b, bits) * b;
    case IR_AND: return a & b;
    case IR_OR: return a | b;
    case IR_XOR: return a ^ b;
    case IR_SHL: return b < bits ? a << b : 0;
    case IR_LSHR: return b < bits ? a >> b : 0;
    case IR_ASHR: return (uint128)(ir_sign_extend(a, bits) >> (b < bits ? b : bits - 1));
    case IR_ROTR: return funnel(a, a, (uint32_t)(b % bits), bits);
    case IR_FSHL: return funnel(a, b, bits - (uint32_t)(c % bits), bits);
    case IR_FSHR: return funnel(a, b, (uint32_t)(c % bits), bits);
    case IR_UMIN: return a < b ? a : b;
    case IR_UMAX: return a < b ? b : a;
    case IR_SMIN: return is_less(a, b, bits) ? a : b;
    case IR_SMAX: return is_less(a, b, bits) ? b : a;
    case IR_ABS: return magnitude(a, bits);
    case IR_CTLZ: return bits - ir_bit_length(a);
    case IR_CTTZ: return ir_trailing_zeros(a, bits);
    case IR_CTPOP: return ir_popcount(a);
    case IR_BSWAP: return reverse(a, 8, bits);
    case IR_BITREVERSE: return reverse(a, 1, bits);
    case IR_UADDSAT: return carries(a, b, 0, bits) ? ir_low_bits(bits) : a + b;
    case IR_SADDSAT: return add_overflows(a, b, 0, bits) ? signed_limit(a, bits) : a + b;
    case IR_USUBSAT: return a < b ? 0 : a - b;
    case IR_SSUBSAT: return sub_overflows(a, b, 0, bits) ? signed_limit(a, bits) : a - b;
    case IR_EQ: return a == b;
    case IR_NE: return a != b;
    case IR_ULT: return a < b;
    case IR_ULE: return a <= b;
    case IR_SLT: return is_less(a, b, bits);
    case IR_SLE: return !is_less(b, a, bits);
    case IR_ADDC: return a + b + c;
    case IR_CARRY: return carries(a, b, c, bits);
    case IR_ADD_OVERFLOW: return add_overflows(a, b, c, bits);
    case IR_SUBB: return a - b - c;
    case IR_BORROW: return c ? a <= b : a < b;
    case IR_SUB_OVERFLOW: return sub_overflows(a, b, c, bits);
    case IR_SELECT: return a ? b : c;
    case IR_SEXT: return (uint128)ir_sign_extend(a, bits);
    default: return a; /* zext, trunc and pin */
    }
}

bool ir_is_lane_wise(ir_op op) {
    return op == IR_PIN ||
           (op < IR_GENERIC_OPS && ir_ops[op].typing >= TYPING_INT && ir_ops[op].typing <= TYPING_CONVERT);
}

bool ir_eval_lane(ir_op op, ir_type result, ir_type operand, const uint128 *operands, uint128 *value) {
    if (!ir_is_lane_wise(op) || ir_bits(result) > 128 || ir_bits(operand) > 128)
        return false;
    if ((ir_is_float(result) || ir_is_float(operand)) && op != IR_SELECT && op != IR_PIN) {
        *value = ir_eval_float(op, result, operand, operands);
        return true;
    }
    uint32_t arity = ir_ops[op].arity;
    uint128 raw = integer(op, operands[0], arity > 1 ? operands[1] : 0, arity > 2 ? operands[2] : 0, ir_bits(operand));
    *value = raw & ir_low_bits(ir_bits(result));
    return true;
}

static uint128 wrapped(ir_op op, uint128 a, uint128 b, uint32_t bits) {
    return integer(op, a, b, 0, bits) & ir_low_bits(bits);
}

static bool wraps_unsigned(ir_op op, uint128 a, uint128 b, uint128 value, uint32_t bits) {
    switch (op) {
    case IR_ADD: return value < a;
    case IR_SUB: return a < b;
    case IR_MUL: return upper_product(a, b, bits) != 0;
    case IR_SHL: return wrapped(IR_LSHR, value, b, bits) != a;
    case IR_TRUNC: return value != a;
    default: return false;
    }
}

static bool wraps_signed(ir_op op, uint128 a, uint128 b, int128 value, uint32_t bits) {
    switch (op) {
    case IR_ADD: return add_overflows(a, b, 0, bits);
    case IR_SUB: return sub_overflows(a, b, 0, bits);
    case IR_MUL: return wrapped(IR_SMULH, a, b, bits) != (value < 0 ? ir_low_bits(bits) : 0);
    case IR_SHL: return (b >= bits && a != 0) || wrapped(IR_ASHR, (uint128)value, b, bits) != a;
    case IR_TRUNC: return value != ir_sign_extend(a, bits);
    default: return false;
    }
}

static bool is_inexact(ir_op op, uint128 a, uint128 b, uint128 value, uint32_t bits) {
    if (op == IR_UDIV || op == IR_SDIV)
        return wrapped(IR_MUL, value, b, bits) != a;
    return (op == IR_LSHR || op == IR_ASHR) && wrapped(IR_SHL, value, b, bits) != a;
}

static bool is_in_gap(ir_op op, ir_type result, ir_type operand, uint128 a, uint128 b) {
    uint32_t bits = ir_bits(operand);
    bool most_negative = a == (uint128)1 << (bits - 1);
    switch (op) {
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return b >= bits;
    case IR_UDIV:
    case IR_UREM: return b == 0;
    case IR_SDIV:
    case IR_SREM: return b == 0 || (most_negative && b == ir_low_bits(bits));
    case IR_CTLZ:
    case IR_CTTZ: return a == 0;
    case IR_ABS: return most_negative;
    case IR_FPTOUI:
    case IR_FPTOSI: return !ir_float_fits(op, result, operand, a);
    default: return false;
    }
}

static bool is_ruled_out(ir_flags flags, ir_type type, uint128 value) {
    if (!ir_is_float(type))
        return false;
    uint32_t bits = ir_bits(type);
    return ((flags & IR_NNAN) && ir_float_is_nan(value, bits)) ||
           ((flags & IR_NINF) && (value & ir_low_bits(bits - 1)) == ir_float_infinity(bits));
}

bool ir_lane_is_poison(ir_op op, ir_flags flags, ir_type result, ir_type operand, const uint128 *operands) {
    uint128 value = 0;
    if (!flags || !ir_eval_lane(op, result, operand, operands, &value))
        return false;
    for (uint32_t i = 0; op != IR_SELECT && i < ir_ops[op].arity; i++)
        if (is_ruled_out(flags, operand, operands[i]))
            return true;
    uint32_t bits = ir_bits(operand);
    uint128 a = operands[0];
    uint128 b = ir_ops[op].arity > 1 ? operands[1] : 0;
    return is_ruled_out(flags, result, value) || ((flags & IR_NUW) && wraps_unsigned(op, a, b, value, bits)) ||
           ((flags & IR_NSW) && wraps_signed(op, a, b, ir_sign_extend(value, ir_bits(result)), bits)) ||
           ((flags & IR_EXACT) && is_inexact(op, a, b, value, bits)) || ((flags & IR_DISJOINT) && (a & b)) ||
           ((flags & IR_NNEG) && is_negative(a, bits)) ||
           ((flags & IR_PARTIAL) && is_in_gap(op, result, operand, a, b));
}
