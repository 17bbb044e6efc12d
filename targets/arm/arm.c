#include "targets/arm/arm.h"

#include "targets/arm/internal.h"
#include "targets/common/neon.h"

static bool starts_with(const char *string, const char *prefix) {
    return !strncmp(string, prefix, strlen(prefix));
}

static bool has_triple(const char *triple) {
    return (starts_with(triple, "arm") && !starts_with(triple, "arm64")) || starts_with(triple, "thumb");
}

static ir_pass_options pass_options(const rule_set *rules, feature_set features) {
    bool has_neon = may_use_neon(rules, features);
    return (ir_pass_options){.skipped = PASS_BIT(PASS_SPLIT_EDGES) | PASS_BIT(PASS_MARK_NEIGHBOURS),
                             .rebases_induction = !(features & FEATURE_OPTSIZE),
                             .paired_bytes = UINT32_MAX,
                             .move_bytes = has_neon ? 16 : 4,
                             .max_moves = has_neon ? 4 : 8,
                             .max_moves_for_size = 2,
                             .unaligned_moves = !(features >> rule_set_feature(rules, "strict-align") & 1),
                             .extends_to = IR_I32,
                             .widens_conditions = true};
}

static bool accepts(const lowering *lower, diag *why_not) {
    static const requirement requirements[] = {
        {"v7", true, "an architecture before ARMv7-A"},
        {"dsp", true, "a processor without the DSP instructions"},
        {"db", true, "a processor without barrier instructions"},
        {0},
    };
    return meets_requirements(lower, requirements, why_not);
}

static instruction_limits limits(const lowering *lower) {
    return cpu_limits(lower, lower_has_feature(lower, "vfp3") && !lower_has_feature(lower, "soft-float"));
}

static ir_type held_as(const lowering *lower, ir_type type) {
    if (ir_is_vector(type))
        return may_use_neon(lower->rules, lower->job->features) ? neon_held_as(type) : IR_NO_TYPE;
    if (ir_is_float(type) && lower_has_feature(lower, "soft-float"))
        return ir_int(ir_bits(type));
    return ir_bits(type) <= (ir_is_float(type) ? 64 : 32) ? type : IR_NO_TYPE;
}

/* LLVM keeps a call that never returns from the stack of return addresses, at the price of an instruction. We do not.
 */
static const transfer_entry transfers[] = {
    {"CALL", false, "BL", {0}},
    {"CALL", true, "BLX_noip", {"harden-sls-blr"}},
    {"CALL", true, "BLX", {0}},
    {"CALL_PRED", false, "BL_pred", {0}},
    {"CALL_PRED", true, "BLX_pred_noip", {"harden-sls-blr"}},
    {"CALL_PRED", true, "BLX_pred", {0}},
    {"CALL_NOLINK", false, "BL", {0}},
    {"TC_RETURN", false, "TCRETURNdi", {0}},
    {"TC_RETURN", true, "TCRETURNri", {0}},
    {"INLINEASM", false, "INLINEASM", {0}},
    {"INLINEASM_BR", false, "INLINEASM_BR", {0}},
    {"RET_GLUE", false, "BX_RET", {0}},
    {"INTRET_GLUE", false, "SUBS_PC_LR", {0}},
    {0},
};

static const target_hooks hooks = {
    .accepts = accepts,
    .limits = limits,
    .held_as = held_as,
    .home = home_bank,
    .finish = arm_find_widest_temporary,
    .scheduled_registers = {13, 28},
    .jump = "B",
    .transfers = transfers,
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
    .default_cpu = "generic",
    .has_modelled_costs = true,
    .natives = natives,
    .import_options = {.has_library = true},
    .pass_options = pass_options,
    .direct_addresses = (const char *const[]){"Wrapper()", "WrapperPIC()", NULL},
    .indirect_addresses = (const char *const[]){"load(WrapperPIC(arm-got))", NULL},
    .hooks = &hooks,
};
