#include "targets/aarch64/aarch64.h"

#include "targets/aarch64/internal.h"
#include "targets/common/neon.h"

static bool has_triple(const char *triple) {
    return !strncmp(triple, "aarch64", strlen("aarch64")) || !strncmp(triple, "arm64", strlen("arm64"));
}

static const ir_address_modes *address_modes(ir_type accessed) {
    static const ir_address_modes fixed = {-256, 255, 4095, 255, 1, .scales_by_size = true, .pre_indexes = true};
    static const ir_address_modes scalable = {.index_shifts = 4};
    return ir_is_scalable(accessed) ? &scalable : &fixed;
}

static const ir_addressing addressing = {address_modes, {.steps_by_register = true}, .registers = 28};

static ir_pass_options pass_options(const rule_set *rules, feature_set features) {
    return (ir_pass_options){.min_early_exit = 0.3F,
                             .addressing = &addressing,
                             .paired_bytes = 4,
                             .move_bytes = may_use_neon(rules, features) ? 16 : 8,
                             .max_moves = 16,
                             .max_moves_for_size = 4,
                             .max_fills_for_size = 8,
                             .unaligned_moves = !(features >> rule_set_feature(rules, "strict-align") & 1),
                             .extends_to = IR_I64,
                             .widens_conditions = true};
}

static instruction_limits limits(const lowering *lower) {
    instruction_limits found = cpu_limits(lower, lower_has_feature(lower, "neon"));
    found.forbidden_banks |= found.forbidden_banks ? 1U << BANK_SVE | 1U << BANK_PREDICATE : 0;
    return found;
}

static ir_type held_as(const lowering *lower, ir_type type) {
    if (ir_is_scalable(type))
        return lower_has_feature(lower, "sve") && ir_lanes(type) <= 16 && ir_size(type) <= 128 ? type : IR_NO_TYPE;
    if (ir_is_vector(type))
        return may_use_neon(lower->rules, lower->job->features) ? neon_held_as(type) : IR_NO_TYPE;
    return ir_is_float(type) || ir_bits(type) <= 64 ? type : IR_NO_TYPE;
}

static uint16_t bank_of(const rule_set *rules, ir_type type, bool divergent) {
    if (ir_is_scalable(type))
        return ir_bits(type) == 1 ? BANK_PREDICATE : BANK_SVE;
    return home_bank(rules, type, divergent);
}

static uint16_t zero_bank(uint16_t home) {
    return home == BANK_GPR ? BANK_ZERO : home;
}

/* A linker's veneer may overwrite x16 and x17, and a landing pad accepts a jump only through those two. */
static const transfer_entry transfers[] = {
    {"BR", false, "B", {0}},
    {"CALL", false, "BL", {0}},
    {"CALL", true, "BLRNoIP", {"harden-sls-blr"}},
    {"CALL", true, "BLR", {0}},
    {"CALL_BTI", false, "BLR_BTI", {0}},
    {"CALL_BTI", true, "BLR_BTI", {"!harden-sls-blr"}},
    {"TC_RETURN", false, "TCRETURNdi", {0}},
    {"TC_RETURN", true, "TCRETURNrix17", {"branch-target-enforcement", "branch-protection-pauth-lr"}},
    {"TC_RETURN", true, "TCRETURNrix16x17", {"branch-target-enforcement"}},
    {"TC_RETURN", true, "TCRETURNrinotx16", {"branch-protection-pauth-lr"}},
    {"TC_RETURN", true, "TCRETURNri", {0}},
    {"TLSDESC_CALLSEQ", false, "TLSDESC_CALLSEQ", {0}},
    {"INLINEASM", false, "INLINEASM", {0}},
    {"INLINEASM_BR", false, "INLINEASM_BR", {0}},
    {"RET_GLUE", false, "RET_ReallyLR", {0}},
    {0},
};

static const target_hooks hooks = {
    .limits = limits,
    .held_as = held_as,
    .home = bank_of,
    .zero_bank = zero_bank,
    .transfers = transfers,
    .printers = aarch64_printers,
};

static const char *const bfloat_intrinsics[] = {"llvm.aarch64.neon.bf",
                                                "llvm.aarch64.neon.ld",
                                                "llvm.aarch64.neon.st",
                                                "llvm.aarch64.sve.ld",
                                                "llvm.aarch64.sve.st",
                                                "llvm.masked.",
                                                "llvm.vector.deinterleave",
                                                "llvm.vector.interleave",
                                                "llvm.vector.reverse",
                                                "llvm.vector.splice",
                                                NULL};

const target aarch64_target = {
    .name = "aarch64",
    .has_triple = has_triple,
    .default_cpu = "generic",
    .has_modelled_costs = true,
    .natives = aarch64_natives,
    .import_options = {.has_library = true, .has_scalable_vectors = true, .bfloat_intrinsics = bfloat_intrinsics},
    .pass_options = pass_options,
    .direct_addresses = (const char *const[]){"ADDlow(ADRP(aarch64-page),aarch64-pageoff|aarch64-nc)", NULL},
    .indirect_addresses = (const char *const[]){"LOADgot(aarch64-got)", NULL},
    .hooks = &hooks,
};
