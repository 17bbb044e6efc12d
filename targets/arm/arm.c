#include "targets/arm/arm.h"

#include "targets/arm/internal.h"
#include "targets/common/neon.h"

static bool starts_with(const char *string, const char *prefix) {
    return !strncmp(string, prefix, strlen(prefix));
}

static bool has_triple(const char *triple) {
    return (starts_with(triple, "arm") && !starts_with(triple, "arm64")) || starts_with(triple, "thumb");
}

static const char *refuse_triple(const char *triple) {
    if (starts_with(triple, "thumb"))
        return "Thumb code";
    if (starts_with(triple, "armeb") || strstr(triple, "eb-"))
        return "big-endian code";
    if (!strstr(triple, "eabihf"))
        return "the soft-float calling convention";
    return strstr(triple, "-linux") ? NULL : "this system's calling convention";
}

static ir_import_options import_options(const rule_set *rules, feature_set features) {
    bool has_neon = features >> rule_set_feature(rules, "neon") & 1;
    return (ir_import_options){.min_jump_table = 4,
                               .split_conditions = true,
                               .move_bytes = has_neon ? 16 : 4,
                               .max_moves = has_neon ? 4 : 8,
                               .max_moves_for_size = 2,
                               .unaligned_moves = true};
}

static bool accepts(const lowering *lower, diag *why_not) {
    static const struct {
        const char *feature;
        bool needed;
        const char *construct;
    } checks[] = {
        {"thumb-mode", false, "Thumb code"},
        {"soft-float", false, "software floating point"},
        {"v7", true, "an architecture before ARMv7-A"},
        {"vfp3", true, "a processor without double-precision VFPv3"},
        {"strict-align", false, "strict alignment"},
        {"long-calls", false, "long calls"},
        {"execute-only", false, "execute-only code"},
        {"no-movt", false, "code without movt"},
        {"harden-sls-blr", false, "hardening against straight-line speculation"},
    };
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (lower_has_feature(lower, checks[i].feature) != checks[i].needed)
            return diag_fail(why_not, "%s", checks[i].construct);
    /* Machine IR has no field for the size of the area that saves the argument registers. */
    if (lower->in->signature.variadic)
        return diag_fail(why_not, "the definition of a variadic function");
    return neon_accepts_signatures(lower->in, false, why_not) && accepts_attributes(lower->in, why_not);
}

static intrinsic_outcome lower_intrinsic(lowering *lower, const ir_call *call, ir_value *state,
                                         ir_value *results) { // NOLINT(readability-non-const-parameter): a hook
    (void)results;
    if (!intrinsic_is(call->intrinsic, "llvm.va_copy"))
        return INTRINSIC_UNKNOWN;
    const ir_argument *lists = call->signature.arguments.items;
    *state = copy_words(lower, *state, lower_use(lower, lists[0].value), lower_use(lower, lists[1].value), 4);
    return INTRINSIC_LOWERED;
}

static const target_hooks hooks = {
    .accepts = accepts,
    .held_as = arm_held_as,
    .passed_as = arm_passed_as,
    .home = home_bank,
    .lay_out = arm_lay_out,
    .lower_intrinsic = lower_intrinsic,
    .finish = arm_find_widest_temporary,
    .scheduled_registers = {13, 28},
    .widens_conditions = true,
    .extends_to = IR_I32,
    .jumps_with_stack = true,
    .jump = "B",
    .jump_table_kind = "inline",
    .print_stack_parameter = arm_print_stack_parameter,
    .print_call = arm_print_call,
    .print_return = arm_print_return,
    .print_guard_check = arm_print_guard_check,
    .printers = arm_printers,
};

/* Whether the lowest 32 bits are a byte, rotated by an even amount. */
static int128 is_modified_immediate(const int128 *arguments) {
    uint32_t word = (uint32_t)arguments[0];
    uint32_t wrapped = word << 8 | word >> 24;
    return !word || word >> (__builtin_ctz(word) & ~1) <= UINT8_MAX ||
           wrapped >> (__builtin_ctz(wrapped) & ~1) <= UINT8_MAX;
}

static const rule_native natives[] = {
    {"immediate?", 1, is_modified_immediate},
    {"neon-immediate", 1, neon_immediate},
    {0},
};

const target arm_target = {
    .name = "arm",
    .has_triple = has_triple,
    .refuse_triple = refuse_triple,
    .stop_before = "arm-isel",
    .start_before = "arm-isel",
    .default_cpu = "generic",
    .natives = natives,
    .import_options = import_options,
    .hooks = &hooks,
};
