/* This target's own `{@name …}` in templates: mostly what differs between generations only in its spelling. */
#include "targets/amdgpu/internal.h"

typedef enum { HAS_GFX9, HAS_GFX12, HAS_WAVE32, HAS_FLUSH, HAS_XNACK, LOOKED_UP } noted_feature;

static bool has(emitter *out, noted_feature feature) {
    static const char *const names[LOOKED_UP] = {"gfx9-insts", "gfx12-insts", "wavefrontsize32", "flush", "xnack"};
    if (!out->target_notes) {
        out->target_notes = 1U << LOOKED_UP;
        for (uint32_t i = 0; i < LOOKED_UP; i++)
            out->target_notes |= (uint32_t)amdgpu_has(out->function->rules, out->function->features, names[i]) << i;
    }
    return out->target_notes >> feature & 1;
}

static void print_wave(emitter *out, const int128 *none) {
    (void)none;
    emit_fragment(out, has(out, HAS_WAVE32) ? "B32" : "B64");
}

static void print_exec(emitter *out, const int128 *none) {
    (void)none;
    emit_physical(out, has(out, HAS_WAVE32) ? "exec_lo" : "exec", 0);
}

static void print_vcc(emitter *out, const int128 *none) {
    (void)none;
    emit_physical(out, has(out, HAS_WAVE32) ? "vcc_lo" : "vcc", 0);
}

static void print_mode_operands(emitter *out, const int128 *none) {
    (void)none;
    if (!has(out, HAS_FLUSH))
        return;
    emit_physical(out, "mode", MIR_IMPLICIT | MIR_DEFINES);
    emit_physical(out, "mode", MIR_IMPLICIT);
}

/* gfx12 has short encodings for a few instructions on doublewords, and LLVM other opcodes for those. */
static void print_pseudo(emitter *out, const int128 *none) {
    (void)none;
    emit_fragment(out, has(out, HAS_GFX12) ? "_pseudo" : "");
}

static void print_num(emitter *out, const int128 *none) {
    (void)none;
    emit_fragment(out, has(out, HAS_GFX12) ? "_NUM" : "");
}

static void print_local_suffix(emitter *out, const int128 *none) {
    (void)none;
    emit_fragment(out, has(out, HAS_GFX9) ? "_gfx9" : "");
}

static void print_local_uses(emitter *out, const int128 *none) {
    (void)none;
    if (!has(out, HAS_GFX9))
        emit_physical(out, "m0", MIR_IMPLICIT);
    emit_physical(out, "exec", MIR_IMPLICIT);
}

/* LLVM numbers the orderings with a gap. */
static void print_fence(emitter *out, const int128 *descriptor) {
    ir_access access = {.bits = (uint64_t)*descriptor};
    if (access.index == IR_UNNAMED_ACCESS) {
        out->is_invalid = true;
        return;
    }
    emit_immediate(out, access.ordering + 1);
    emit_immediate(out, out->function->ir->accesses.items[access.index].scope);
}

/* Whether a scalar load may be replayed after it has written part of its result. */
static bool may_replay(emitter *out, const int128 *arguments) {
    ir_access access = {.bits = (uint64_t)arguments[1]};
    return has(out, HAS_XNACK) && 8U << access.log_alignment < ir_size((ir_type)arguments[0]);
}

static void print_replay_flag(emitter *out, const int128 *arguments) {
    if (may_replay(out, arguments))
        out->next_flags |= MIR_EARLY_CLOBBER;
}

static void print_replay_suffix(emitter *out, const int128 *arguments) {
    emit_fragment(out, may_replay(out, arguments) ? "_ec" : "");
}

const template_printer amdgpu_printers[] = {
    {{"wave", "", PRINTS_FRAGMENT, ""}, print_wave},
    {{"exec", "", PRINTS_OPERANDS, "r"}, print_exec},
    {{"vcc", "", PRINTS_OPERANDS, "r"}, print_vcc},
    {{"sets-mode", "", PRINTS_OPERANDS, ""}, print_mode_operands},
    {{"pseudo", "", PRINTS_FRAGMENT, ""}, print_pseudo},
    {{"num", "", PRINTS_FRAGMENT, ""}, print_num},
    {{"ds", "", PRINTS_FRAGMENT, ""}, print_local_suffix},
    {{"ds-uses", "", PRINTS_OPERANDS, ""}, print_local_uses},
    {{"fence", "a", PRINTS_OPERANDS, "ii"}, print_fence},
    {{"early", "ta", PRINTS_FLAGS, ""}, print_replay_flag},
    {{"ec", "ta", PRINTS_FRAGMENT, ""}, print_replay_suffix},
    {.print = NULL},
};
