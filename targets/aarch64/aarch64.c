#include "targets/aarch64/aarch64.h"

#include "targets/aarch64/internal.h"
#include "targets/common/neon.h"

static bool has_triple(const char *triple) {
    return !strncmp(triple, "aarch64", strlen("aarch64")) || !strncmp(triple, "arm64", strlen("arm64"));
}

static const char *refuse_triple(const char *triple) {
    if (!strncmp(triple, "aarch64_be", strlen("aarch64_be")))
        return "big-endian code";
    if (strstr(triple, "_32") || strstr(triple, "ilp32"))
        return "32-bit pointers";
    bool elf = strstr(triple, "-linux") || strstr(triple, "-none") || strstr(triple, "-elf") ||
               strstr(triple, "-unknown-unknown") || !strchr(triple, '-');
    return elf && !strstr(triple, "android") && !strstr(triple, "pauthtest") ? NULL
                                                                             : "this system's calling convention";
}

static ir_import_options import_options(const rule_set *rules, feature_set features) {
    (void)rules;
    return (ir_import_options){.min_jump_table = features & FEATURE_OPTSIZE ? 4 : 10,
                               .split_conditions = !(features & FEATURE_OPTSIZE),
                               .min_early_exit = 0.3F,
                               .split_edges = !(features & FEATURE_OPTSIZE),
                               .paired_bytes = 4,
                               .move_bytes = 16,
                               .max_moves = 16,
                               .max_moves_for_size = 6,
                               .unaligned_moves = true};
}

static bool accepts(const lowering *lower, diag *why_not) {
    if (!lower_has_feature(lower, "neon"))
        return diag_fail(why_not, "a processor without floating point and NEON");
    if (lower_has_feature(lower, "strict-align"))
        return diag_fail(why_not, "strict alignment");
    if (lower_has_feature(lower, "tagged-globals"))
        return diag_fail(why_not, "tagged globals");
    return neon_accepts_signatures(lower->in, true, why_not) && accepts_attributes(lower->in, why_not);
}

static uint16_t zero_bank(uint16_t home) {
    return home == BANK_GPR ? BANK_ZERO : home;
}

static const target_hooks hooks = {
    .accepts = accepts,
    .held_as = aarch64_held_as,
    .passed_as = aarch64_passed_as,
    .home = home_bank,
    .zero_bank = zero_bank,
    .lay_out = aarch64_lay_out,
    .lower_entry = aarch64_lower_entry,
    .lower_intrinsic = aarch64_lower_intrinsic,
    .extends_to = IR_I64,
    .widens_conditions = true,
    .jumps_with_stack = true,
    .jump = "B",
    .jump_table_kind = "label-difference32",
    .print_stack_parameter = aarch64_print_stack_parameter,
    .print_call = aarch64_print_call,
    .print_return = aarch64_print_return,
    .print_guard_check = aarch64_print_guard_check,
    .printers = aarch64_printers,
};

const target aarch64_target = {
    .name = "aarch64",
    .has_triple = has_triple,
    .refuse_triple = refuse_triple,
    .stop_before = "aarch64-isel",
    .start_before = "aarch64-isel",
    .default_cpu = "generic",
    .natives = aarch64_natives,
    .import_options = import_options,
    .hooks = &hooks,
};
