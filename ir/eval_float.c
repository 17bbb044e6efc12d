/* Floats are computed in quadruple precision and rounded again. Rounding twice does no harm, since 113 bits are more
 * than twice 53 plus two; the exceptions, fma and conversion from an integer, are computed at their own width. */
#include "ir/bits.h"
#include "ir/eval_parts.h"

#include <math.h>

typedef float quad __attribute__((mode(TF)));
__extension__ typedef _Float16 half;

/* The C library has these, but its header hides them from clang. */
quad quad_fma(quad, quad, quad) __asm__("fmaf128");
quad quad_fmod(quad, quad) __asm__("fmodf128");
quad quad_sqrt(quad) __asm__("sqrtf128");
quad quad_floor(quad) __asm__("floorf128");
quad quad_ceil(quad) __asm__("ceilf128");
quad quad_trunc(quad) __asm__("truncf128");
quad quad_round(quad) __asm__("roundf128");
quad quad_roundeven(quad) __asm__("roundevenf128");

typedef union {
    uint16_t bits16;
    uint32_t bits32;
    uint64_t bits64;
    uint128 bits128;
    half f16;
    float f32;
    double f64;
    quad f128;
} float_bits;

static quad decode(uint128 value, uint32_t bits) {
    switch (bits) {
    case 16: return (quad)(float_bits){.bits16 = (uint16_t)value}.f16;
    case 32: return (quad)(float_bits){.bits32 = (uint32_t)value}.f32;
    case 64: return (quad)(float_bits){.bits64 = (uint64_t)value}.f64;
    default: return (float_bits){.bits128 = value}.f128;
    }
}

static uint128 encode(quad value, uint32_t bits) {
    switch (bits) {
    case 16: return (float_bits){.f16 = (half)value}.bits16;
    case 32: return (float_bits){.f32 = (float)value}.bits32;
    case 64: return (float_bits){.f64 = (double)value}.bits64;
    default: return (float_bits){.f128 = value}.bits128;
    }
}

static uint128 sign_bit(uint32_t bits) {
    return (uint128)1 << (bits - 1);
}

static uint128 from_integer(uint128 magnitude, bool negative, uint32_t bits) {
    quad rounded = bits == 32 ? (quad)(float)magnitude : bits == 64 ? (quad)(double)magnitude : (quad)magnitude;
    return encode(negative ? -rounded : rounded, bits);
}

/* The first value above an integer type's range. */
static quad integer_limit(bool is_signed, uint32_t bits) {
    return (quad)sign_bit(bits) * (is_signed ? 1 : 2);
}

bool ir_float_fits(ir_op op, ir_type result, ir_type operand, uint128 value) {
    quad whole = quad_trunc(decode(value, ir_bits(operand)));
    quad limit = integer_limit(op == IR_FPTOSI, ir_bits(result));
    return whole < limit && whole >= (op == IR_FPTOSI ? -limit : 0);
}

static uint128 to_integer(ir_op op, ir_type result, ir_type operand, uint128 value) {
    uint32_t bits = ir_bits(result);
    quad number = decode(value, ir_bits(operand));
    if (ir_float_fits(op, result, operand, value))
        return (number < 0 ? -(uint128)-number : (uint128)number) & ir_low_bits(bits);
    if (number > 0)
        return ir_low_bits(op == IR_FPTOSI ? bits - 1 : bits);
    return number < 0 && op == IR_FPTOSI ? sign_bit(bits) : 0;
}

static uint128 choose(ir_op op, uint32_t bits, uint128 a, uint128 b) {
    bool nan_wins =
        op == IR_FMINIMUM || op == IR_FMAXIMUM || ir_float_is_signalling(a, bits) || ir_float_is_signalling(b, bits);
    if (ir_float_is_nan(a, bits))
        return nan_wins ? a | ir_float_quiet_bit(bits) : b;
    if (ir_float_is_nan(b, bits))
        return nan_wins ? b | ir_float_quiet_bit(bits) : a;
    quad x = decode(a, bits);
    quad y = decode(b, bits);
    bool a_is_less = x < y || (x == y && a > b);
    return a_is_less == (op == IR_FMINNUM || op == IR_FMINIMUM) ? a : b;
}

static quad fused(quad x, quad y, quad z, uint32_t bits) {
    if (bits == 32)
        return (quad)fmaf((float)x, (float)y, (float)z);
    return bits == 64 ? (quad)fma((double)x, (double)y, (double)z) : quad_fma(x, y, z);
}

static quad calculate(ir_op op, const quad *x, uint32_t bits) {
    switch (op) {
    case IR_FADD: return x[0] + x[1];
    case IR_FSUB: return x[0] - x[1];
    case IR_FMUL: return x[0] * x[1];
    case IR_FDIV: return x[0] / x[1];
    case IR_FREM: return quad_fmod(x[0], x[1]);
    case IR_FMA: return fused(x[0], x[1], x[2], bits);
    case IR_FSQRT: return quad_sqrt(x[0]);
    case IR_FLOOR: return quad_floor(x[0]);
    case IR_CEIL: return quad_ceil(x[0]);
    case IR_FTRUNC: return quad_trunc(x[0]);
    case IR_ROUND: return quad_round(x[0]);
    case IR_ROUNDEVEN:
    case IR_RINT: return quad_roundeven(x[0]);
    default: return x[0];
    }
}

/* A NaN operand is quieted and passed on; a new NaN is the positive default one, whatever the host makes. */
static uint128 arithmetic(ir_op op, uint32_t bits, const uint128 *operands) {
    quad numbers[3] = {0};
    for (uint32_t i = 0; i < ir_ops[op].arity; i++) {
        if (ir_float_is_nan(operands[i], bits))
            return operands[i] | ir_float_quiet_bit(bits);
        numbers[i] = decode(operands[i], bits);
    }
    uint128 value = encode(calculate(op, numbers, bits), bits);
    return ir_float_is_nan(value, bits) ? ir_float_infinity(bits) | ir_float_quiet_bit(bits) : value;
}

static bool compare(ir_op op, quad x, quad y) {
    switch (op) {
    case IR_FOEQ: return x == y;
    case IR_FONE: return x < y || x > y;
    case IR_FOLT: return x < y;
    case IR_FOLE: return x <= y;
    default: return !(x <= y || x > y);
    }
}

uint128 ir_eval_float(ir_op op, ir_type result, ir_type operand, const uint128 *operands) {
    uint32_t bits = ir_bits(operand);
    uint128 a = operands[0];
    uint128 sign = sign_bit(bits);
    if (ir_ops[op].typing == TYPING_FLOAT_TEST)
        return compare(op, decode(a, bits), decode(operands[1], bits));
    switch (op) {
    case IR_FNEG: return a ^ sign;
    case IR_FABS: return a & ~sign;
    case IR_COPYSIGN: return (a & ~sign) | (operands[1] & sign);
    case IR_FPEXT:
    case IR_FPTRUNC: return encode(decode(a, bits), ir_bits(result));
    case IR_UITOFP: return from_integer(a, false, ir_bits(result));
    case IR_SITOFP: return from_integer(a & sign ? -a & ir_low_bits(bits) : a, (a & sign) != 0, ir_bits(result));
    case IR_FPTOUI:
    case IR_FPTOSI: return to_integer(op, result, operand, a);
    case IR_FMINNUM:
    case IR_FMAXNUM:
    case IR_FMINIMUM:
    case IR_FMAXIMUM: return choose(op, bits, a, operands[1]);
    default: return arithmetic(op, bits, operands);
    }
}
