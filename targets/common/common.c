#include "targets/common/common.h"

uint16_t home_bank(const rule_set *rules, ir_type type, bool divergent) {
    (void)rules, (void)divergent;
    return ir_is_vector(type) ? BANK_VEC : ir_is_float(type) ? BANK_FPR : BANK_GPR;
}

static bool is_power_of_two(uint32_t value) {
    return (value & (value - 1)) == 0;
}

ir_type neon_held_as(ir_type type) {
    if (ir_lanes(type) > 16 || ir_bits(type) > 64 || !is_power_of_two(ir_lanes(type)))
        return IR_NO_TYPE;
    /* Masks and odd lanes are widened until they fill a register. */
    uint32_t bits = 8;
    while (bits < ir_bits(type) || (ir_bits(type) == 1 && bits * ir_lanes(type) < 64))
        bits *= 2;
    if (bits * ir_lanes(type) > 128)
        return IR_NO_TYPE;
    return bits == ir_bits(type) ? type : ir_with_lane(type, ir_int(bits));
}

bool meets_requirements(const lowering *lower, const requirement *list, diag *why_not) {
    for (; list->feature; list++)
        if (lower_has_feature(lower, list->feature) != list->needed)
            return diag_fail(why_not, "%s", list->construct);
    return true;
}

bool may_use_neon(const rule_set *rules, feature_set features) {
    return features >> rule_set_feature(rules, "neon") & ~(features >> rule_set_feature(rules, "noimplicitfloat")) & 1;
}

instruction_limits cpu_limits(const lowering *lower, bool has_floats) {
    bool only_integers = !has_floats || lower_has_feature(lower, "noimplicitfloat");
    return (instruction_limits){.forbidden_banks = only_integers ? 1U << BANK_FPR | 1U << BANK_VEC : 0,
                                .aligned_accesses = lower_has_feature(lower, "strict-align")};
}
