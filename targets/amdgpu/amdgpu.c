#include "targets/amdgpu/amdgpu.h"

#include "targets/amdgpu/internal.h"

static bool has_triple(const char *triple) {
    return !strncmp(triple, "amdgcn", strlen("amdgcn"));
}

/* The inputs that the hardware gives a kernel, and that calls hand on. */
static const char *const inputs[] = {
    "llvm.amdgcn.dispatch.id",
    "llvm.amdgcn.dispatch.ptr",
    "llvm.amdgcn.implicitarg.ptr",
    "llvm.amdgcn.kernarg.segment.ptr",
    "llvm.amdgcn.lds.kernel.id",
    "llvm.amdgcn.queue.ptr",
    "llvm.amdgcn.workgroup.id.x",
    "llvm.amdgcn.workgroup.id.y",
    "llvm.amdgcn.workgroup.id.z",
    "llvm.amdgcn.workitem.id.x",
    "llvm.amdgcn.workitem.id.y",
    "llvm.amdgcn.workitem.id.z",
    NULL,
};

static const char *const bfloat_intrinsics[] = {"llvm.amdgcn.mfma.", "llvm.amdgcn.wmma.", "llvm.amdgcn.raw.", NULL};

/* There is no library to call: llc has made loops of the long block moves. */
static ir_pass_options pass_options(const rule_set *rules, feature_set features) {
    (void)rules, (void)features;
    return (ir_pass_options){.skipped = PASS_BIT(PASS_SPLIT_CONDITIONS) | PASS_BIT(PASS_SPLIT_EDGES) |
                                        PASS_BIT(PASS_MARK_NEIGHBOURS) | PASS_BIT(PASS_REUSE_COUNTERS),
                             .move_bytes = 16,
                             .max_moves = UINT32_MAX,
                             .max_moves_for_size = UINT32_MAX,
                             .unaligned_moves = true};
}

static const char *priced_as(const char *cpu) {
    static const struct {
        const char *start, *model;
    } families[] = {{"gfx94", "gfx90a"},   {"gfx95", "gfx90a"},   {"gfx103", "gfx1030"},
                    {"gfx110", "gfx1100"}, {"gfx115", "gfx1150"}, {"gfx120", "gfx1200"}};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (!strncmp(cpu, families[i].start, strlen(families[i].start)))
            return families[i].model;
    return cpu;
}

static bool flushes_singles(const ir_function *function) {
    const char *mode = ir_function_attribute(function, "denormal-fp-math-f32");
    mode = mode ? mode : ir_function_attribute(function, "denormal-fp-math");
    return mode && (!strcmp(mode, "preserve-sign") || !strcmp(mode, "preserve-sign,preserve-sign"));
}

static feature_set function_features(const rule_set *rules, const char *triple, const ir_function *function) {
    feature_set hsa = strstr(triple, "-amdhsa") != NULL;
    feature_set flushes = flushes_singles(function);
    return hsa << rule_set_feature(rules, "hsa") | flushes << rule_set_feature(rules, "flush");
}

static bool accepts(const lowering *lower, diag *why_not) {
    vec_each (slot, &lower->in->slots)
        if (slot->is_guard)
            return diag_fail(why_not, "a stack protector");
    return lower_has_feature(lower, "known-processor") || diag_fail(why_not, "the processor %s", lower->job->cpu);
}

static uint16_t home(const rule_set *rules, ir_type type, bool divergent) {
    (void)rules;
    return type == IR_I1 ? BANK_MASK : divergent ? BANK_VECTOR : BANK_SCALAR;
}

static bool branches_if_false(const machine_function *function, uint32_t block) {
    return ((const amdgpu_function *)function->target_data)->parks[block] != IR_NONE;
}

static ir_type held_as(const lowering *lower, ir_type type) {
    if (type == ir_vector(IR_F32, 2) && lower_has_feature(lower, "packed-fp32-ops"))
        return type;
    if (ir_is_vector(type))
        return ir_size(type) == 32 && ir_bits(type) == 16 ? type : IR_NO_TYPE;
    return ir_bits(type) <= 32 || ir_bits(type) == 64 ? type : IR_NO_TYPE;
}

static const transfer_entry transfers[] = {
    {"BR", false, "S_BRANCH", {0}},
    {"CALL", true, "SI_CALL_ISEL", {0}},
    {"TC_RETURN", true, "SI_TCRETURN", {0}},
    {"RET_GLUE", false, "SI_RETURN", {0}},
    {"INLINEASM", false, "INLINEASM", {0}},
    {"ENDPGM", false, "S_ENDPGM", {0}},
    {0},
};

static const target_hooks hooks = {
    .accepts = accepts,
    .reshape = amdgpu_reshape,
    .held_as = held_as,
    .home = home,
    .mark_divergence = amdgpu_mark_divergence,
    .finish = amdgpu_finish,
    .transfers = transfers,
    .branches_if_false = branches_if_false,
    .printers = amdgpu_printers,
    .own_class = "mask",
};

static const rule_native natives[] = {{0}};

const target amdgpu_target = {
    .name = "amdgpu",
    .has_triple = has_triple,
    .default_cpu = "gfx900",
    .priced_as = priced_as,
    .natives = natives,
    .import_options = {.constant_spaces = 1 << SPACE_CONSTANT | 1 << SPACE_CONSTANT_32,
                       .stack_space = SPACE_PRIVATE,
                       .flat_pointers = true,
                       .lowered_intrinsics = inputs,
                       .bfloat_intrinsics = bfloat_intrinsics},
    .pass_options = pass_options,
    .direct_addresses = (const char *const[]){"PC_ADD_REL_OFFSET(amdgpu-rel32-lo,amdgpu-rel32-hi)", NULL},
    .indirect_addresses =
        (const char *const[]){"load(PC_ADD_REL_OFFSET(amdgpu-gotprel32-lo,amdgpu-gotprel32-hi))", NULL},
    .hooks = &hooks,
    .function_features = function_features,
};
