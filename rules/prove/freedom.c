/* The freedom that a result has: where the pattern is poison, NaN, or has fast-math flags. */
#include "ir/bits.h"
#include "rules/prove/claim.h"

static uint32_t negation(claim *subject, uint32_t mask) {
    return claim_binary(subject, IR_XOR, mask, claim_constant(subject, claim_type(subject, mask), 1));
}

static uint32_t like(claim *subject, uint32_t other, uint128 lane) {
    return claim_constant(subject, claim_type(subject, other), lane);
}

static uint32_t differs(claim *subject, uint32_t a, uint32_t b) {
    return claim_binary(subject, IR_NE, a, b);
}

/* Built from operators, as a constant has only 128 bits. */
static uint32_t all_ones(claim *subject, uint32_t other) {
    return claim_binary(subject, IR_SUB, like(subject, other, 0), like(subject, other, 1));
}

static uint32_t is_most_negative(claim *subject, uint32_t value) {
    uint32_t top = like(subject, value, ir_bits(claim_type(subject, value)) - 1);
    return claim_binary(subject, IR_EQ, value, claim_binary(subject, IR_SHL, like(subject, value, 1), top));
}

/* 2 to the power `exponent` as a float, or infinity. */
static uint128 float_power(uint32_t bits, uint32_t exponent) {
    uint128 infinity = ir_float_infinity(bits);
    uint128 unit = infinity & -infinity;
    uint128 biased = (infinity / unit >> 1) + exponent;
    return biased < infinity / unit ? biased * unit : infinity;
}

static uint32_t is_infinite(claim *subject, uint32_t value) {
    uint32_t infinity = like(subject, value, ir_float_infinity(ir_bits(claim_type(subject, value))));
    return claim_binary(subject, CLAIM_SAME, claim_unary(subject, IR_FABS, value), infinity);
}

static uint32_t out_of_range(claim *subject, const claim_node *node) {
    uint32_t value = node->args[0];
    bool is_signed = node->op == IR_FPTOSI;
    uint32_t limit =
        like(subject, value, float_power(ir_bits(claim_type(subject, value)), ir_bits(node->type) - is_signed));
    uint32_t least = is_signed ? claim_unary(subject, IR_FNEG, limit) : like(subject, value, 0);
    uint32_t below = claim_binary(subject, IR_FOLT, claim_unary(subject, IR_FTRUNC, value), least);
    uint32_t above = negation(subject, claim_binary(subject, IR_FOLT, value, limit));
    return claim_or(subject, claim_or(subject, below, above), is_infinite(subject, value));
}

static uint32_t past_last_lane(claim *subject, const claim_node *node) {
    uint32_t lane = node->args[node->arity - 1];
    uint32_t past =
        claim_binary(subject, IR_ULE, like(subject, lane, ir_lanes(claim_type(subject, node->args[0]))), lane);
    return ir_is_vector(node->type) ? claim_add(subject, IR_SPLAT, ir_mask_type(node->type), &past) : past;
}

/* Shuffling ones leaves zeros there. */
static uint32_t unnamed_lanes(claim *subject, const claim_node *node) {
    uint32_t ones = claim_constant(subject, ir_mask_type(claim_type(subject, node->args[0])), 1);
    return negation(subject,
                    claim_add(subject, IR_SHUFFLE, ir_mask_type(node->type), (uint32_t[]){ones, ones, node->args[2]}));
}

static uint32_t in_gap(claim *subject, const claim_node *node) {
    uint32_t a = node->args[0];
    uint32_t b = node->args[1];
    switch (node->op) {
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return claim_binary(subject, IR_ULT, like(subject, b, ir_bits(node->type) - 1), b);
    case IR_UDIV:
    case IR_UREM: return claim_binary(subject, IR_EQ, b, like(subject, b, 0));
    case IR_SDIV:
    case IR_SREM: {
        uint32_t by_minus_one = claim_binary(subject, IR_EQ, b, all_ones(subject, b));
        uint32_t overflows = claim_binary(subject, IR_AND, is_most_negative(subject, a), by_minus_one);
        return claim_or(subject, overflows, claim_binary(subject, IR_EQ, b, like(subject, b, 0)));
    }
    case IR_CTLZ:
    case IR_CTTZ: return claim_binary(subject, IR_EQ, a, like(subject, a, 0));
    case IR_ABS: return is_most_negative(subject, a);
    case IR_FPTOUI:
    case IR_FPTOSI: return out_of_range(subject, node);
    case IR_EXTRACT:
    case IR_INSERT: return past_last_lane(subject, node);
    case IR_SHUFFLE: return unnamed_lanes(subject, node);
    default: return CLAIM_NONE;
    }
}

static uint32_t wraps(claim *subject, const claim_node *node, uint32_t value, bool is_signed) {
    uint32_t a = node->args[0];
    uint32_t b = node->args[1];
    uint32_t no_carry = claim_constant(subject, ir_mask_type(node->type), 0);
    switch (node->op) {
    case IR_ADD: return claim_ternary(subject, is_signed ? IR_ADD_OVERFLOW : IR_CARRY, a, b, no_carry);
    case IR_SUB: return claim_ternary(subject, is_signed ? IR_SUB_OVERFLOW : IR_BORROW, a, b, no_carry);
    case IR_MUL: {
        uint32_t upper = claim_binary(subject, is_signed ? IR_SMULH : IR_UMULH, a, b);
        uint32_t top = like(subject, a, ir_bits(node->type) - 1);
        return differs(subject, upper, is_signed ? claim_binary(subject, IR_ASHR, value, top) : like(subject, a, 0));
    }
    case IR_SHL: return differs(subject, claim_binary(subject, is_signed ? IR_ASHR : IR_LSHR, value, b), a);
    case IR_TRUNC:
        return differs(subject, claim_add(subject, is_signed ? IR_SEXT : IR_ZEXT, claim_type(subject, a), &value), a);
    default: return CLAIM_NONE;
    }
}

static uint32_t is_inexact(claim *subject, const claim_node *node, uint32_t value) {
    bool divides = node->op == IR_UDIV || node->op == IR_SDIV;
    if (!divides && node->op != IR_LSHR && node->op != IR_ASHR)
        return CLAIM_NONE;
    return differs(subject, claim_binary(subject, divides ? IR_MUL : IR_SHL, value, node->args[1]), node->args[0]);
}

static uint32_t ruled_out(claim *subject, uint32_t value, ir_flags flags) {
    if (!ir_is_float(claim_type(subject, value)))
        return CLAIM_NONE;
    uint32_t nan = flags & IR_NNAN ? claim_binary(subject, IR_FUNO, value, value) : CLAIM_NONE;
    return claim_or(subject, nan, flags & IR_NINF ? is_infinite(subject, value) : CLAIM_NONE);
}

uint32_t claim_flag_poison(claim *subject, uint32_t node, ir_flags flags) {
    claim_node at = subject->nodes.items[node];
    uint32_t a = at.args[0];
    uint32_t poison = flags & IR_PARTIAL ? in_gap(subject, &at) : CLAIM_NONE;
    if (!ir_is_lane_wise(at.op))
        return poison;
    poison = claim_or(subject, poison, ruled_out(subject, node, flags));
    for (uint32_t i = 0; at.op != IR_SELECT && i < at.arity; i++)
        poison = claim_or(subject, poison, ruled_out(subject, at.args[i], flags));
    if (flags & IR_NUW)
        poison = claim_or(subject, poison, wraps(subject, &at, node, false));
    if (flags & IR_NSW)
        poison = claim_or(subject, poison, wraps(subject, &at, node, true));
    if (flags & IR_EXACT)
        poison = claim_or(subject, poison, is_inexact(subject, &at, node));
    if ((flags & IR_DISJOINT) && at.op == IR_OR)
        poison = claim_or(subject, poison,
                          differs(subject, claim_binary(subject, IR_AND, a, at.args[1]), like(subject, a, 0)));
    if ((flags & IR_NNEG) && ir_is_int(claim_type(subject, a)))
        poison = claim_or(subject, poison, claim_binary(subject, IR_SLT, a, like(subject, a, 0)));
    return poison;
}

/* Poison is followed only through lane-wise operators. Missing some leaves a rule less freedom, never more. */
static uint32_t pattern_poison(claim *subject, const term *node) {
    if (node->kind != TERM_OPERATOR || node->op == IR_PIN || node->op >= IR_GENERIC_OPS)
        return CLAIM_NONE;
    uint32_t value = subject->of_variable[node->variable];
    uint32_t poison = node->flags ? claim_flag_poison(subject, value, node->flags) : CLAIM_NONE;
    for (uint32_t i = 0; ir_is_lane_wise(node->op) && i < node->arity; i++) {
        uint32_t operand = pattern_poison(subject, node->args[i]);
        if (operand != CLAIM_NONE && node->op == IR_SELECT && i) {
            uint32_t condition = subject->of_variable[node->args[0]->variable];
            operand = claim_binary(subject, IR_AND, operand, i == 1 ? condition : negation(subject, condition));
        }
        poison = claim_or(subject, poison, operand);
    }
    return poison;
}

/* A reading of a pattern takes or leaves each liberty that a fast-math flag allows, by the bits of `taken`. */
typedef struct {
    uint32_t taken, count;
} reading;

static bool takes_liberty(reading *way) {
    enum { MOST_LIBERTIES = 6 };
    if (way->count >= MOST_LIBERTIES)
        return false;
    return way->taken >> way->count++ & 1;
}

/* The product that an operand of a sum is, or is the negation of, if it may fuse. */
static const term *fusable_product(const term *operand, bool *negated) {
    *negated = operand->kind == TERM_OPERATOR && operand->op == IR_FNEG;
    const term *product = *negated ? operand->args[0] : operand;
    return product->kind == TERM_OPERATOR && product->op == IR_FMUL && (product->flags & IR_CONTRACT) ? product : NULL;
}

static uint32_t read_sum(claim *subject, const term *node, const uint32_t *args, reading *way) {
    uint32_t value = claim_binary(subject, node->op, args[0], args[1]);
    for (uint32_t i = 0; i < 2; i++) {
        bool negated = false;
        const term *product = fusable_product(node->args[i], &negated);
        if (!product || !takes_liberty(way))
            continue;
        uint32_t factor = subject->of_variable[product->args[0]->variable];
        bool subtracts = node->op == IR_FSUB;
        value =
            claim_ternary(subject, IR_FMA, negated != (subtracts && i) ? claim_unary(subject, IR_FNEG, factor) : factor,
                          subject->of_variable[product->args[1]->variable],
                          subtracts && !i ? claim_unary(subject, IR_FNEG, args[1]) : args[!i]);
    }
    return value;
}

static uint32_t read_operator(claim *subject, const term *node, const uint32_t *args, reading *way) {
    ir_type type = subject->env.types[node->variable];
    if ((node->flags & IR_CONTRACT) && (node->op == IR_FADD || node->op == IR_FSUB))
        return read_sum(subject, node, args, way);
    if ((node->flags & IR_CONTRACT) && node->op == IR_FMA && takes_liberty(way))
        return claim_binary(subject, IR_FADD, claim_binary(subject, IR_FMUL, args[0], args[1]), args[2]);
    if ((node->flags & IR_ARCP) && node->op == IR_FDIV && takes_liberty(way)) {
        uint32_t one = claim_constant(subject, type, float_power(ir_bits(type), 0));
        return claim_binary(subject, IR_FMUL, args[0], claim_binary(subject, IR_FDIV, one, args[1]));
    }
    return claim_add(subject, node->op, type, args);
}

static uint32_t read_pattern(claim *subject, const term *node, reading *way) {
    uint32_t value = subject->of_variable[node->variable];
    if (node->kind != TERM_OPERATOR)
        return value;
    uint32_t args[IR_MAX_ARITY] = {0};
    bool changed = node->flags & (IR_CONTRACT | IR_ARCP);
    for (uint32_t i = 0; i < node->arity; i++) {
        args[i] = read_pattern(subject, node->args[i], way);
        changed |= args[i] != subject->of_variable[node->args[i]->variable];
    }
    if (changed)
        value = read_operator(subject, node, args, way);
    if (!(node->flags & IR_NSZ) || !ir_is_float(claim_type(subject, value)) || !takes_liberty(way))
        return value;
    uint32_t is_zero = claim_binary(subject, CLAIM_SAME, claim_unary(subject, IR_FABS, value), like(subject, value, 0));
    return claim_ternary(subject, IR_SELECT, is_zero, claim_unary(subject, IR_FNEG, value), value);
}

/* Any NaN may stand for one that arithmetic made. One that came from an input keeps its bits. */
static uint32_t matches(claim *subject, uint32_t pattern, uint32_t result) {
    uint32_t same = claim_binary(subject, CLAIM_SAME, pattern, result);
    ir_type type = claim_type(subject, pattern);
    if (!ir_is_float(type))
        return same;
    vec_push(subject->mem, &subject->nodes, (claim_node){.op = CLAIM_NAN, .type = type});
    uint32_t nan = claim_unary(subject, IR_FABS, subject->nodes.count - 1);
    uint32_t made = claim_binary(subject, CLAIM_SAME, claim_unary(subject, IR_FABS, pattern), nan);
    return claim_or(subject, same, claim_binary(subject, IR_AND, made, claim_binary(subject, IR_FUNO, result, result)));
}

uint32_t claim_stands_for(claim *subject, uint32_t result) {
    const term *pattern = subject->env.entry->patterns.items[0];
    uint32_t holds = pattern_poison(subject, pattern);
    reading way = {0};
    do {
        way.count = 0;
        holds = claim_or(subject, holds, matches(subject, read_pattern(subject, pattern, &way), result));
    } while (++way.taken < 1U << way.count);
    return holds;
}
