/* The transfer function of every operator: floats, whole values and wide integers here, the rest in facts_integer.c. */
#include "ir/descriptor.h"
#include "ir/eval.h"
#include "ir/facts_parts.h"

/* Counts outside the type's width are clamped. */
static ir_facts with_top(int64_t leading_zeros, int64_t sign_bits, ir_type type) {
    ir_facts facts = ir_facts_unknown(type);
    facts.leading_zeros = (uint16_t)MIN(MAX(leading_zeros, 0), (int64_t)ir_bits(type));
    facts.sign_bits = (uint16_t)MIN(MAX(sign_bits, 1), (int64_t)ir_bits(type));
    return facts;
}

static ir_facts either(const ir_facts *a, const ir_facts *b, ir_type type) {
    ir_facts facts = *a;
    ir_facts_weaken(&facts, b, type);
    return facts;
}

static ir_facts or_zero(const ir_facts *facts, ir_type type) {
    ir_facts zero = ir_facts_constant(type, 0);
    return either(facts, &zero, type);
}

static ir_facts of_wide_shift(ir_op op, ir_type type, const ir_operand_facts *operands) {
    int64_t bits = ir_bits(type);
    int64_t zeros = operands[0].facts->leading_zeros;
    int64_t signs = operands[0].facts->sign_bits;
    const uint128 *amount = operands[1].constant;
    int64_t least = amount ? (int64_t)MIN(*amount, (uint128)bits) : 0;
    if (op == IR_SHL)
        return amount ? with_top(zeros - least, signs - least, type) : ir_facts_unknown(type);
    return op == IR_LSHR ? with_top(zeros + least, 1, type) : with_top(zeros ? zeros + least : 0, signs + least, type);
}

/* An integer operator whose operand or result is over 64 bits. */
static ir_facts of_wide(ir_op op, ir_type type, const ir_operand_facts *operands) {
    const ir_facts *a = operands[0].facts;
    const ir_facts *b = ir_ops[op].arity > 1 ? operands[1].facts : a;
    int64_t bits = ir_bits(type);
    int64_t growth = bits - ir_bits(operands[0].type);
    int64_t zeros = MIN(a->leading_zeros, b->leading_zeros);
    int64_t signs = MIN(a->sign_bits, b->sign_bits);
    switch (op) {
    case IR_ADD:
    case IR_ADDC: return with_top(zeros - 1, signs - 1, type);
    case IR_SUB:
    case IR_SUBB: return with_top(0, signs - 1, type);
    case IR_MUL:
        return with_top(a->leading_zeros + b->leading_zeros - bits, a->sign_bits + b->sign_bits - bits - 1, type);
    case IR_UMULH: return with_top(a->leading_zeros + b->leading_zeros, 1, type);
    case IR_UDIV: return with_top(a->leading_zeros, 1, type);
    case IR_UREM:
        return with_top(operands[1].constant && *operands[1].constant ? MAX(a->leading_zeros, b->leading_zeros)
                                                                      : a->leading_zeros,
                        1, type);
    case IR_AND:
    case IR_UMIN: return with_top(MAX(a->leading_zeros, b->leading_zeros), signs, type);
    case IR_OR:
    case IR_XOR:
    case IR_UMAX:
    case IR_SMIN:
    case IR_SMAX: return with_top(zeros, signs, type);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return of_wide_shift(op, type, operands);
    case IR_CTLZ:
    case IR_CTTZ:
    case IR_CTPOP: return with_top(bits - ir_bit_length((uint128)bits), 1, type);
    case IR_ZEXT: return with_top(zeros + growth, 1, type);
    case IR_SEXT:
    case IR_TRUNC: return with_top(zeros ? zeros + growth : 0, signs + growth, type);
    default: return ir_facts_unknown(type);
    }
}

static ir_facts of_integer(ir_op op, ir_type type, const ir_operand_facts *operands) {
    bool is_wide = ir_bits(type) > 64 || ir_bits(operands[0].type) > 64;
    return is_wide ? of_wide(op, type, operands) : ir_facts_of_integer(op, type, operands);
}

static ir_facts of_sign_change(ir_op op, ir_type type, const ir_operand_facts *operands) {
    const ir_facts *a = operands[0].facts;
    ir_facts facts = with_top(op == IR_FABS, 1, type);
    facts.excluded = a->excluded;
    if (ir_bits(type) > 64)
        return facts;
    uint64_t sign = (uint64_t)1 << (ir_bits(type) - 1);
    uint64_t positive = op == IR_FABS ? sign : op == IR_FNEG ? a->ones : operands[1].facts->zeros;
    uint64_t negative = op == IR_FABS ? 0 : op == IR_FNEG ? a->zeros : operands[1].facts->ones;
    facts.zeros = (a->zeros & ~sign) | (positive & sign);
    facts.ones = (a->ones & ~sign) | (negative & sign);
    return facts;
}

static bool gives_no_nan(ir_op op, const ir_operand_facts *operands) {
    uint8_t a = operands[0].facts->excluded;
    uint8_t b = ir_ops[op].arity > 1 ? operands[1].facts->excluded : a;
    switch (op) {
    case IR_UITOFP:
    case IR_SITOFP: return true;
    case IR_FMINNUM:
    case IR_FMAXNUM: return ((a | b) & NEVER_NAN) && (a & b & NEVER_SIGNALLING);
    case IR_FMINIMUM:
    case IR_FMAXIMUM:
    case IR_FPEXT:
    case IR_FPTRUNC:
    case IR_FLOOR:
    case IR_CEIL:
    case IR_FTRUNC:
    case IR_ROUND:
    case IR_ROUNDEVEN:
    case IR_RINT:
    case IR_CANONICALIZE: return (a & b & NEVER_NAN) != 0;
    default: return false;
    }
}

/* A lane-wise operator that takes or gives floats. */
static ir_facts of_float(ir_op op, ir_type type, const ir_operand_facts *operands) {
    if (op == IR_FNEG || op == IR_FABS || op == IR_COPYSIGN)
        return of_sign_change(op, type, operands);
    if (op == IR_FUNO && (operands[0].facts->excluded & operands[1].facts->excluded & NEVER_NAN))
        return ir_facts_constant(type, 0);
    ir_facts facts = with_top(op == IR_UITOFP, 1, type);
    if (ir_is_float(type))
        facts.excluded = gives_no_nan(op, operands) ? NEVER_NAN : NEVER_SIGNALLING;
    return facts;
}

static ir_facts of_select(ir_type type, const ir_operand_facts *operands) {
    const ir_facts *condition = operands[0].facts;
    if (condition->umin == condition->umax)
        return *operands[condition->umin ? 1 : 2].facts;
    return either(operands[1].facts, operands[2].facts, type);
}

/* The upper part of a scalar integer. */
static ir_facts of_upper_part(ir_type type, const ir_operand_facts *whole) {
    const ir_facts *a = whole->facts;
    ir_facts facts = with_top(a->leading_zeros, a->sign_bits, type);
    if (ir_bits(whole->type) > 64)
        return facts;
    uint32_t shift = ir_bits(whole->type) - ir_bits(type);
    facts.zeros = a->zeros >> shift;
    facts.ones = a->ones >> shift;
    facts.umin = a->umin >> shift;
    facts.umax = a->umax >> shift;
    return facts;
}

static ir_facts of_scalar_pair(ir_type type, const ir_operand_facts *operands) {
    const ir_facts *lo = operands[0].facts;
    const ir_facts *hi = operands[1].facts;
    bool hi_is_zero = hi->leading_zeros == ir_bits(operands[1].type);
    ir_facts facts = with_top(hi->leading_zeros + (hi_is_zero ? lo->leading_zeros : 0), hi->sign_bits, type);
    if (ir_bits(type) > 64)
        return facts;
    uint32_t shift = ir_bits(operands[0].type);
    facts.zeros = hi->zeros << shift | lo->zeros;
    facts.ones = hi->ones << shift | lo->ones;
    facts.umin = hi->umin << shift | lo->umin;
    facts.umax = hi->umax << shift | lo->umax;
    return facts;
}

/* What all the lanes of a constant have in common. */
static ir_facts of_packed_lanes(ir_type type, uint128 lanes) {
    uint128 ones = ir_low_bits(ir_bits(type));
    ir_facts facts = ir_facts_constant(type, lanes & ones);
    for (uint32_t lane = 1; lane < ir_lanes(type); lane++) {
        ir_facts next = ir_facts_constant(type, lanes >> lane * ir_bits(type) & ones);
        ir_facts_weaken(&facts, &next, type);
    }
    return facts;
}

static ir_facts of_bitcast(ir_type type, const ir_operand_facts *operand) {
    if (operand->constant && ir_is_vector(type) && !ir_is_vector(operand->type) && ir_size(type) <= 128)
        return of_packed_lanes(type, *operand->constant);
    if (ir_bits(type) != ir_bits(operand->type))
        return ir_facts_unknown(type);
    ir_facts facts = *operand->facts;
    facts.excluded = 0;
    return facts;
}

static ir_facts of_extract(ir_type type, const ir_operand_facts *operands) {
    bool in_range = operands[1].facts->umax < ir_lanes(operands[0].type);
    return in_range ? *operands[0].facts : or_zero(operands[0].facts, type);
}

static ir_facts of_shuffle(ir_type type, const ir_operand_facts *operands) {
    ir_facts facts = either(operands[0].facts, operands[1].facts, type);
    const uint128 *sources = operands[2].constant;
    for (uint32_t lane = 0; lane < ir_lanes(type); lane++)
        if (!sources || (uint8_t)(*sources >> lane * 8) >= 2 * ir_lanes(operands[0].type))
            return or_zero(&facts, type);
    return facts;
}

static ir_facts of_lane_sum(ir_type type, const ir_operand_facts *vector) {
    if (ir_is_scalable(vector->type))
        return ir_facts_unknown(type);
    int64_t growth = ir_bit_length(ir_lanes(vector->type) - 1);
    return with_top(vector->facts->leading_zeros - growth, vector->facts->sign_bits - growth, type);
}

static ir_facts of_address(ir_op op, ir_type type, const uint128 *descriptor) {
    ir_facts facts = ir_facts_unknown(type);
    if (!descriptor || ir_bits(type) > 64)
        return facts;
    ir_symbol_descriptor symbol = {.bits = (uint64_t)*descriptor};
    ir_slot_descriptor slot = {.bits = (uint64_t)*descriptor};
    /* The low bit of a function's address may name its instruction set. */
    if (op == IR_SLOT || !symbol.function)
        facts.zeros = facts_mask(op == IR_SLOT ? slot.log_alignment : symbol.log_alignment) & facts.umax;
    return facts;
}

static ir_facts transfer(ir_op op, ir_type type, const ir_operand_facts *operands) {
    switch (op) {
    case IR_SELECT: return of_select(type, operands);
    case IR_BITCAST: return of_bitcast(type, operands);
    case IR_LO: return ir_is_vector(operands[0].type) ? *operands[0].facts : of_integer(IR_TRUNC, type, operands);
    case IR_HI: return ir_is_vector(operands[0].type) ? *operands[0].facts : of_upper_part(type, operands);
    case IR_PAIR:
        return ir_is_vector(type) ? either(operands[0].facts, operands[1].facts, type) : of_scalar_pair(type, operands);
    case IR_EXTRACT: return of_extract(type, operands);
    case IR_SHUFFLE: return of_shuffle(type, operands);
    case IR_REDUCE_ADD: return of_lane_sum(type, operands);
    case IR_INSERT:
    case IR_EITHER: return either(operands[0].facts, operands[1].facts, type);
    case IR_SPLAT:
    case IR_REDUCE_UMIN:
    case IR_REDUCE_UMAX:
    case IR_REDUCE_SMIN:
    case IR_REDUCE_SMAX: return *operands[0].facts;
    case IR_SYMBOL:
    case IR_SLOT: return of_address(op, type, operands[0].constant);
    default: break;
    }
    if (!ir_is_lane_wise(op))
        return ir_facts_unknown(type);
    return ir_is_float(type) || ir_is_float(operands[0].type) ? of_float(op, type, operands)
                                                              : of_integer(op, type, operands);
}

ir_facts ir_facts_of(ir_op op, ir_type type, const ir_operand_facts *operands, uint32_t arity) {
    ir_facts facts = transfer(op, type, operands);
    ir_facts_tighten(&facts, type);
    facts.taints = 0;
    for (uint32_t i = 0; i < arity; i++)
        facts.taints |=
            operands[i].type == IR_STATE ? operands[i].facts->taints & TAINT_VARYING : operands[i].facts->taints;
    return facts;
}
