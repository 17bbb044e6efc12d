#include "targets/arm/arm.h"

#include "targets/arm/internal.h"
#include "targets/common/neon.h"

static bool starts_with(const char *string, const char *prefix) {
    return !strncmp(string, prefix, strlen(prefix));
}

static bool has_triple(const char *triple) {
    return (starts_with(triple, "arm") && !starts_with(triple, "arm64")) || starts_with(triple, "thumb");
}

static feature_set feature(const rule_set *rules, const char *name) {
    return (feature_set)1 << rule_set_feature(rules, name);
}

/* NULL for what goes in one general register. */
static const ir_address_modes *wide_modes(ir_type accessed) {
    static const ir_address_modes words = {.least_offset = -1020, .most_offset = 1020};
    static const ir_address_modes vectors = {.most_step = 16, .steps_by_register = true};
    if (ir_is_vector(accessed))
        return &vectors;
    return ir_is_float(accessed) || ir_bits(accessed) > 32 ? &words : NULL;
}

static const ir_address_modes *a32_modes(ir_type accessed) {
    static const ir_address_modes word = {
        -4095, 4095, 0, 4095, 32, .subtracts = true, .pre_indexes = true, .steps_by_register = true};
    static const ir_address_modes half = {
        -255, 255, 0, 255, 1, .subtracts = true, .pre_indexes = true, .steps_by_register = true};
    return wide_modes(accessed) ? wide_modes(accessed) : accessed == IR_I16 ? &half : &word;
}

static const ir_address_modes *thumb2_modes(ir_type accessed) {
    static const ir_address_modes integer = {-255, 4095, 0, 255, 4, .pre_indexes = true};
    return wide_modes(accessed) ? wide_modes(accessed) : &integer;
}

static const ir_addressing *addressing(const rule_set *rules, feature_set features) {
    static const ir_addressing a32 = {a32_modes, {.steps_by_register = true}, .registers = 13};
    static const ir_addressing thumb2 = {thumb2_modes, {.steps_by_register = true}, .registers = 13};
    if (!(features & feature(rules, "thumb2")))
        return NULL;
    return features & feature(rules, "thumb-mode") ? &thumb2 : &a32;
}

static ir_pass_options pass_options(const rule_set *rules, feature_set features) {
    bool has_neon = may_use_neon(rules, features);
    bool fuses_doubles = features & feature(rules, "vfp4") && features & feature(rules, "fp64");
    return (ir_pass_options){.skipped = PASS_BIT(PASS_MARK_NEIGHBOURS),
                             .addressing = addressing(rules, features),
                             .paired_bytes = UINT32_MAX,
                             .move_bytes = has_neon ? 16 : 4,
                             .max_moves = has_neon ? 4 : 8,
                             .max_moves_for_size = 2,
                             .max_fills_for_size = 4,
                             .multiple_words = features & feature(rules, "thumb2") ? 6 : 4,
                             .unaligned_moves = !(features & feature(rules, "strict-align")),
                             .calls_fma = !fuses_doubles && features & feature(rules, "soft-float-abi"),
                             .extends_to = IR_I32,
                             .widens_conditions = true};
}

/* Without floating-point registers, floats are in software whether or not the function says so. */
static feature_set settled_features(const rule_set *rules, feature_set features) {
    static const char *const units[] = {"vfp3", "vfp4", "fp-armv8", "fp16", "fp64"};
    if (features & feature(rules, "fpregs") && !(features & feature(rules, "soft-float")))
        return features;
    for (size_t index = 0; index < COUNT_OF(units); index++)
        features &= ~feature(rules, units[index]);
    return features | feature(rules, "soft-float") | feature(rules, "soft-float-abi");
}

static bool accepts(const lowering *lower, diag *why_not) {
    static const requirement for_a32[] = {
        {"v7", true, "an architecture before ARMv7-A"},
        {"thumb2", true, "an architecture before ARMv7-A"},
        {"dsp", true, "a processor without the DSP instructions"},
        {"db", true, "a processor without barrier instructions"},
        {0},
    };
    static const requirement for_thumb[] = {
        {"v6m", true, "Thumb on an architecture before ARMv6-M"},
        {"db", true, "a processor without barrier instructions"},
        {0},
    };
    return meets_requirements(lower, lower_has_feature(lower, "thumb-mode") ? for_thumb : for_a32, why_not);
}

static instruction_limits limits(const lowering *lower) {
    instruction_limits found = cpu_limits(lower, lower_has_feature(lower, "vfp3"));
    found.scheduled_registers[0] = lower_has_feature(lower, "thumb2") ? 13 : 8;
    found.scheduled_registers[1] = 28;
    return found;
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
    {"BR", false, "B", {"!thumb-mode"}},
    {"BR", false, "t2B", {"thumb2"}},
    {"BR", false, "tB", {0}},
    {"CALL", false, "tBL", {"thumb-mode"}},
    {"CALL", true, "tBLXr_noip", {"thumb-mode", "harden-sls-blr"}},
    {"CALL", true, "tBLXr", {"thumb-mode"}},
    {"TC_RETURN", true, "TCRETURNrinotr12", {"thumb-mode", "sign-return-address"}},
    {"RET_GLUE", false, "tBX_RET", {"thumb-mode"}},
    {"INTRET_GLUE", false, "t2SUBS_PC_LR", {"thumb-mode"}},
    {"CALL", false, "BL", {0}},
    {"CALL", true, "BLX_noip", {"harden-sls-blr"}},
    {"CALL", true, "BLX", {0}},
    {"CALL_PRED", false, "BL_pred", {"!thumb-mode"}},
    {"CALL_PRED", true, "BLX_pred_noip", {"!thumb-mode", "harden-sls-blr"}},
    {"CALL_PRED", true, "BLX_pred", {"!thumb-mode"}},
    {"CALL_NOLINK", false, "BL", {"!thumb-mode"}},
    {"TC_RETURN", false, "TCRETURNdi", {0}},
    {"TC_RETURN", true, "TCRETURNri", {0}},
    {"INLINEASM", false, "INLINEASM", {0}},
    {"INLINEASM_BR", false, "INLINEASM_BR", {0}},
    {"RET_GLUE", false, "BX_RET", {0}},
    {"INTRET_GLUE", false, "SUBS_PC_LR", {0}},
    {0},
};

static void finish(machine_function *function) {
    arm_find_widest_temporary(function);
    arm_protect_carries(function);
}

static const target_hooks hooks = {
    .accepts = accepts,
    .limits = limits,
    .held_as = held_as,
    .home = home_bank,
    .finish = finish,
    .transfers = transfers,
    .printers = arm_printers,
};

/* Whether the lowest 32 bits are a byte, rotated by an even amount. */
static int128 is_a32_immediate(const int128 *arguments) {
    uint32_t word = (uint32_t)arguments[0];
    uint32_t wrapped = word << 8 | word >> 24;
    return !word || word >> (__builtin_ctz(word) & ~1) <= UINT8_MAX ||
           wrapped >> (__builtin_ctz(wrapped) & ~1) <= UINT8_MAX;
}

/* Whether they are a byte, shifted by any amount, or repeated in each halfword or in each byte. */
static int128 is_thumb2_immediate(const int128 *arguments) {
    uint32_t word = (uint32_t)arguments[0];
    return !word || word >> __builtin_ctz(word) <= UINT8_MAX || word == (word & 0xff) * 0x00010001U ||
           word == (word & 0xff00) * 0x00010001U || word == (word & 0xff) * 0x01010101U;
}

static const rule_native natives[] = {
    {"a32-immediate?", 1, is_a32_immediate},
    {"thumb2-immediate?", 1, is_thumb2_immediate},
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
    .direct_addresses = (const char *const[]){"Wrapper()", "WrapperPIC()", "load(Wrapper(TargetConstantPool()))", NULL},
    .indirect_addresses = (const char *const[]){"load(WrapperPIC(arm-got))", NULL},
    .hooks = &hooks,
    .settled_features = settled_features,
    .other_instruction_set = "thumb-mode",
};
