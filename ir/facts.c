/* The lattice of facts. */
#include "ir/facts_parts.h"

ir_facts ir_facts_unknown(ir_type type) {
    return (ir_facts){.umax = facts_mask(ir_bits(type)), .sign_bits = 1};
}

ir_facts ir_facts_constant(ir_type type, uint128 value) {
    uint32_t bits = ir_bits(type);
    ir_facts facts = ir_facts_unknown(type);
    if (bits == 0)
        return facts;
    value &= ir_low_bits(bits);
    if (bits <= 64) {
        facts.ones = facts.umin = facts.umax = (uint64_t)value;
        facts.zeros = ~facts.ones & facts_mask(bits);
    }
    facts.leading_zeros = (uint16_t)(bits - ir_bit_length(value));
    facts.sign_bits =
        facts.leading_zeros ? facts.leading_zeros : (uint16_t)(bits - ir_bit_length(~value & ir_low_bits(bits)));
    if (ir_is_float(type) && !ir_float_is_signalling(value, bits))
        facts.excluded = ir_float_is_nan(value, bits) ? NEVER_SIGNALLING : NEVER_NAN | NEVER_SIGNALLING;
    return facts;
}

static void tighten_bounds(ir_facts *facts, uint32_t bits) {
    uint64_t mask = facts_mask(bits);
    facts->umin = MAX(facts->umin, facts->ones);
    facts->umax = MIN(facts->umax, ~facts->zeros & facts_mask(bits - facts->leading_zeros));
    /* The sign bits leave two ranges, at the bottom and the top. A bound in the gap between them rules one out. */
    uint64_t bottom_end = facts_mask(bits - facts->sign_bits);
    uint64_t top_start = mask - bottom_end;
    if (facts->umax < top_start)
        facts->umax = MIN(facts->umax, bottom_end);
    if (facts->umin > bottom_end)
        facts->umin = MAX(facts->umin, top_start);
}

static void tighten_bits(ir_facts *facts, uint32_t bits) {
    uint64_t mask = facts_mask(bits);
    uint64_t common = mask & ~facts_mask(ir_bit_length(facts->umin ^ facts->umax));
    facts->ones |= facts->umin & common;
    facts->zeros |= ~facts->umin & common;
    facts->umin = MAX(facts->umin, facts->ones);
    facts->umax = MIN(facts->umax, ~facts->zeros);
    facts->leading_zeros = (uint16_t)(bits - ir_bit_length(facts->umax));
    uint16_t leading_ones = (uint16_t)(bits - ir_bit_length(~facts->ones & mask));
    facts->sign_bits = MAX(facts->sign_bits, leading_ones);
}

void ir_facts_tighten(ir_facts *facts, ir_type type) {
    uint32_t bits = ir_bits(type);
    if (bits == 0)
        return;
    if (bits <= 64) {
        tighten_bounds(facts, bits);
        tighten_bits(facts, bits);
    } else if (facts->leading_zeros) {
        facts->leading_zeros = MAX(facts->leading_zeros, facts->sign_bits);
    }
    facts->sign_bits = MAX(facts->sign_bits, facts->leading_zeros);
    if (ir_is_float(type) && (facts->zeros & ir_float_infinity(bits)))
        facts->excluded |= NEVER_NAN;
    if (facts->excluded & NEVER_NAN)
        facts->excluded |= NEVER_SIGNALLING;
}

static bool differ_besides_bounds(const ir_facts *a, const ir_facts *b) {
    return a->zeros != b->zeros || a->ones != b->ones || a->sign_bits != b->sign_bits ||
           a->leading_zeros != b->leading_zeros || a->excluded != b->excluded || a->taints != b->taints;
}

bool ir_facts_equal(const ir_facts *a, const ir_facts *b) {
    return a->umin == b->umin && a->umax == b->umax && !differ_besides_bounds(a, b);
}

static bool bounds_leapt(const ir_facts *old, const ir_facts *now) {
    uint64_t span = old->umax - old->umin;
    return span - (now->umax - now->umin) > span / 8 || (old->umin == 0 && now->umin > 0);
}

bool ir_facts_strengthen(ir_facts *facts, const ir_facts *other, ir_type type) {
    ir_facts old = *facts;
    ir_facts both = {
        .zeros = old.zeros | other->zeros,
        .ones = old.ones | other->ones,
        .umin = MAX(old.umin, other->umin),
        .umax = MIN(old.umax, other->umax),
        .sign_bits = MAX(old.sign_bits, other->sign_bits),
        .leading_zeros = MAX(old.leading_zeros, other->leading_zeros),
        .excluded = old.excluded | other->excluded,
        .taints = old.taints & other->taints,
    };
    if (ir_facts_equal(&old, &both))
        return false;
    ir_facts_tighten(&both, type);
    /* Promises can contradict each other in code that never runs. */
    if ((both.zeros & both.ones) || both.umin > both.umax) {
        facts->taints = both.taints;
        return both.taints != old.taints;
    }
    *facts = both;
    return differ_besides_bounds(&old, &both) || bounds_leapt(&old, &both);
}

bool ir_facts_weaken(ir_facts *facts, const ir_facts *other, __attribute__((unused)) ir_type type) {
    ir_facts old = *facts;
    *facts = (ir_facts){
        .zeros = old.zeros & other->zeros,
        .ones = old.ones & other->ones,
        .umin = MIN(old.umin, other->umin),
        .umax = MAX(old.umax, other->umax),
        .sign_bits = MIN(old.sign_bits, other->sign_bits),
        .leading_zeros = MIN(old.leading_zeros, other->leading_zeros),
        .excluded = old.excluded & other->excluded,
        .taints = old.taints | other->taints,
    };
    return !ir_facts_equal(&old, facts);
}

bool ir_facts_as_constant(const ir_facts *facts, ir_type type, uint128 *value) {
    uint32_t bits = ir_bits(type);
    if (bits == 0 || (bits <= 64 ? facts->umin != facts->umax : facts->leading_zeros < bits))
        return false;
    *value = bits <= 64 ? facts->umin : 0;
    return true;
}

static bool has_either_sign(const ir_facts *facts, uint32_t bits) {
    return ((facts->umin ^ facts->umax) >> (bits - 1) & 1) != 0;
}

int64_t ir_facts_smin(const ir_facts *facts, ir_type type) {
    uint32_t bits = ir_bits(type);
    if (!has_either_sign(facts, bits))
        return (int64_t)ir_sign_extend(facts->umin, bits);
    return (int64_t)(facts->ones | ~facts_mask(bits - facts->sign_bits));
}

int64_t ir_facts_smax(const ir_facts *facts, ir_type type) {
    uint32_t bits = ir_bits(type);
    if (!has_either_sign(facts, bits))
        return (int64_t)ir_sign_extend(facts->umax, bits);
    return (int64_t)(~facts->zeros & facts_mask(bits - facts->sign_bits));
}
