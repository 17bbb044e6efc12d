/* The meaning of integers over 128 bits. Operands are extended to a width at which nothing overflows. */
#include "ir/bits.h"

#include "ir/eval_parts.h"
#include "support/arena.h"

#include <string.h>

enum { BITS = 2 * IR_DATUM_BITS + 64, WORDS = BITS / 64 };

/* Two's complement. */
typedef struct {
    uint64_t words[WORDS];
} big;

static big small(uint64_t value) {
    return (big){{value}};
}

static bool bit(const big *value, uint32_t at) {
    return (value->words[at / 64] >> at % 64 & 1) != 0;
}

static bool is_negative(big value) {
    return bit(&value, BITS - 1);
}

static bool is_equal(big a, big b) {
    return memcmp(a.words, b.words, sizeof a.words) == 0;
}

static big bitwise(ir_op op, big a, big b) {
    for (uint32_t i = 0; i < WORDS; i++) {
        uint64_t both = a.words[i] & b.words[i];
        a.words[i] = op == IR_AND ? both : (a.words[i] ^ b.words[i]) | (op == IR_OR ? both : 0);
    }
    return a;
}

static big add(big a, big b) {
    uint128 carry = 0;
    for (uint32_t i = 0; i < WORDS; i++, carry >>= 64) {
        carry += (uint128)a.words[i] + b.words[i];
        a.words[i] = (uint64_t)carry;
    }
    return a;
}

static big negate(big value) {
    for (uint32_t i = 0; i < WORDS; i++)
        value.words[i] = ~value.words[i];
    return add(value, small(1));
}

static big subtract(big a, big b) {
    return add(a, negate(b));
}

static bool is_less(big a, big b) {
    return is_negative(subtract(a, b));
}

static big magnitude(big value) {
    return is_negative(value) ? negate(value) : value;
}

static big multiply(big a, big b) {
    big product = small(0);
    for (uint32_t i = 0; i < WORDS; i++) {
        uint128 carry = 0;
        for (uint32_t j = 0; a.words[i] && i + j < WORDS; j++, carry >>= 64) {
            carry += (uint128)a.words[i] * b.words[j] + product.words[i + j];
            product.words[i + j] = (uint64_t)carry;
        }
    }
    return product;
}

static big shift_left(big value, uint32_t amount) {
    big power = small(0);
    power.words[amount / 64] = (uint64_t)1 << amount % 64;
    return multiply(power, value);
}

static big shift_right(big value, uint32_t amount) {
    uint64_t fill = is_negative(value) ? UINT64_MAX : 0;
    for (uint32_t i = 0; i < WORDS; i++) {
        uint32_t from = i + amount / 64;
        uint128 high = from + 1 < WORDS ? value.words[from + 1] : fill;
        value.words[i] = (uint64_t)((high << 64 | (from < WORDS ? value.words[from] : fill)) >> amount % 64);
    }
    return value;
}

/* The low `bits` bits, extended. */
static big wrap(big value, uint32_t bits, bool is_signed) {
    big modulus = shift_left(small(1), bits);
    big low = bitwise(IR_AND, value, subtract(modulus, small(1)));
    return is_signed && bit(&value, bits - 1) ? subtract(low, modulus) : low;
}

static bool fits(big value, uint32_t bits, bool is_signed) {
    return is_equal(wrap(value, bits, is_signed), value);
}

static big saturate(big value, uint32_t bits, bool is_signed) {
    if (fits(value, bits, is_signed))
        return value;
    big least = is_signed ? shift_left(small(1), bits - 1) : small(0);
    return is_negative(value) ? least : subtract(least, small(1));
}

static big divide(big a, big b, uint32_t bits) {
    big quotient = small(0);
    if (is_equal(b, quotient))
        return quotient;
    big dividend = magnitude(a);
    big minus_divisor = negate(magnitude(b));
    big rest = small(0);
    for (uint32_t at = bits; at-- > 0;) {
        rest = add(rest, rest);
        rest.words[0] |= bit(&dividend, at);
        big reduced = add(rest, minus_divisor);
        if (!is_negative(reduced)) {
            rest = reduced;
            quotient.words[at / 64] |= (uint64_t)1 << at % 64;
        }
    }
    return is_negative(a) == is_negative(b) ? quotient : negate(quotient);
}

static uint32_t clamped_amount(big amount, uint32_t bits) {
    return is_negative(amount) || is_less(small(bits), amount) ? bits : (uint32_t)amount.words[0];
}

static uint32_t modulo(big amount, uint32_t bits) {
    uint128 rest = 0;
    for (uint32_t i = WORDS; i-- > 0;)
        rest = (rest << 64 | amount.words[i]) % bits;
    return (uint32_t)rest;
}

static big funnel(big high, big low, uint32_t amount, uint32_t bits) {
    return shift_right(add(shift_left(high, bits), low), amount);
}

static big count(ir_op op, big value, uint32_t bits) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < bits; i++) {
        bool set = bit(&value, op == IR_CTLZ ? bits - 1 - i : i);
        if (set && op != IR_CTPOP)
            break;
        total += set == (op == IR_CTPOP);
    }
    return small(total);
}

static big reverse(big value, uint32_t group, uint32_t bits) {
    big reversed = small(0);
    for (uint32_t at = 0; at < bits; at++)
        reversed.words[at / 64] |= (uint64_t)bit(&value, bits - group - at + 2 * (at % group)) << at % 64;
    return reversed;
}

static bool reads_signed(ir_op op) {
    return op == IR_SMULH || op == IR_SDIV || op == IR_SREM || op == IR_ASHR || op == IR_SMIN || op == IR_SMAX ||
           op == IR_ABS || op == IR_SADDSAT || op == IR_SSUBSAT || op == IR_SLT || op == IR_SLE ||
           op == IR_ADD_OVERFLOW || op == IR_SUB_OVERFLOW || op == IR_SEXT;
}

static big calculate(ir_op op, big a, big b, big c, uint32_t bits) {
    switch (op) {
    case IR_ADD:
    case IR_ADDC: return add(add(a, b), c);
    case IR_SUB:
    case IR_SUBB: return subtract(a, add(b, c));
    case IR_CARRY:
    case IR_ADD_OVERFLOW: return small(!fits(add(add(a, b), c), bits, reads_signed(op)));
    case IR_BORROW:
    case IR_SUB_OVERFLOW: return small(!fits(subtract(a, add(b, c)), bits, reads_signed(op)));
    case IR_UADDSAT:
    case IR_SADDSAT: return saturate(add(a, b), bits, reads_signed(op));
    case IR_USUBSAT:
    case IR_SSUBSAT: return saturate(subtract(a, b), bits, reads_signed(op));
    case IR_MUL: return multiply(a, b);
    case IR_UMULH:
    case IR_SMULH: return shift_right(multiply(a, b), bits);
    case IR_UDIV:
    case IR_SDIV: return divide(a, b, bits);
    case IR_UREM:
    case IR_SREM: return subtract(a, multiply(divide(a, b, bits), b));
    case IR_AND:
    case IR_OR:
    case IR_XOR: return bitwise(op, a, b);
    case IR_SHL: return shift_left(a, clamped_amount(b, bits));
    case IR_LSHR:
    case IR_ASHR: return shift_right(a, clamped_amount(b, bits));
    case IR_ROTR: return funnel(a, a, modulo(b, bits), bits);
    case IR_FSHL: return funnel(a, b, bits - modulo(c, bits), bits);
    case IR_FSHR: return funnel(a, b, modulo(c, bits), bits);
    case IR_UMIN:
    case IR_SMIN: return is_less(a, b) ? a : b;
    case IR_UMAX:
    case IR_SMAX: return is_less(a, b) ? b : a;
    case IR_ABS: return magnitude(a);
    case IR_CTLZ:
    case IR_CTTZ:
    case IR_CTPOP: return count(op, a, bits);
    case IR_BSWAP: return reverse(a, 8, bits);
    case IR_BITREVERSE: return reverse(a, 1, bits);
    case IR_EQ: return small(is_equal(a, b));
    case IR_NE: return small(!is_equal(a, b));
    case IR_ULT:
    case IR_SLT: return small(is_less(a, b));
    case IR_ULE:
    case IR_SLE: return small(!is_less(b, a));
    case IR_SELECT: return a.words[0] ? b : c;
    default: return a; /* conversions and pin */
    }
}

bool ir_eval_wide(ir_op op, const ir_datum *operands, ir_datum *result) {
    if (!ir_is_int(result->type) || !ir_is_int(operands[0].type))
        return false;
    uint32_t bits = ir_bits(operands[0].type);
    big values[3] = {0};
    for (uint32_t i = 0; i < ir_ops[op].arity && i < COUNT_OF(values); i++) {
        memcpy(values[i].words, operands[i].words, sizeof operands[i].words);
        if (i < 2 && reads_signed(op))
            values[i] = wrap(values[i], bits, true);
    }
    big value = wrap(calculate(op, values[0], values[1], values[2], bits), ir_bits(result->type), false);
    memcpy(result->words, value.words, sizeof result->words);
    return true;
}
