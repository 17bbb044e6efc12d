/* This target's own `{@name …}` in templates. */
#include "targets/arm/internal.h"
#include "targets/common/neon.h"

static void print_always(emitter *out, const int128 *none) {
    enum { ALWAYS = 14 };
    (void)none;
    emit_immediate(out, ALWAYS);
    emit_physical(out, "noreg", 0);
}

static void print_float_letter(emitter *out, const int128 *type) {
    emit_fragment(out, ir_size((ir_type)*type) > 32 ? "D" : "S");
}

static void print_vector_letter(emitter *out, const int128 *type) {
    emit_fragment(out, ir_size((ir_type)*type) > 64 ? "q" : "d");
}

static void print_integer_lanes(emitter *out, const int128 *type) {
    neon_emit_arrangement(out, (ir_type)*type, "i", ir_bits((ir_type)*type));
}

static void print_move(emitter *out, const int128 *arguments) {
    uint32_t code = (uint32_t)arguments[0];
    ir_type type = (ir_type)arguments[1];
    uint32_t mode = code >> 8 & 15;
    bool op = code >> 12;
    emit_fragment(out, op && mode < NEON_BYTES ? "VMVN" : "VMOV");
    if (mode == NEON_FLOATS) {
        neon_emit_arrangement(out, type, "f", 32);
        emit_immediate(out, code & 255);
    } else if (mode == NEON_BYTES) {
        neon_emit_arrangement(out, type, "i", op ? 64 : 8);
        emit_immediate(out, code);
    } else {
        neon_emit_arrangement(out, type, "i", mode >= NEON_HALFWORDS && mode < NEON_ONES_BELOW ? 16 : 32);
        emit_immediate(out, code & 0xfff);
    }
}

static void print_pooled_address(emitter *out, const int128 *symbol) {
    uint32_t index = ((ir_symbol_descriptor){(uint64_t)*symbol}).index;
    out->is_invalid |= index >= out->function->ir->symbols.count;
    emit_operand(out, (mir_operand){MIR_POOL_SYMBOL, .index = index});
}

static uint32_t widest_temporary(const rule *tile, uint32_t widest) {
    vec_each (variable, &tile->variables) {
        const char *name = variable->register_class;
        uint32_t bits = !name || name[0] != 'q' ? 0 : name[1] == 'q' ? 256 : 128;
        widest = bits > widest ? bits : widest;
    }
    return widest;
}

void arm_find_widest_temporary(machine_function *function) {
    uint32_t widest = 0;
    vec_each (operand, &function->operands)
        widest = widest_temporary(operand->tile, widest);
    for (uint32_t index = 0; index < function->ir->blocks.count; index++)
        vec_each (instruction, &function->blocks[index].instructions)
            if (instruction->kind == MACHINE_TILE)
                widest = widest_temporary(instruction->use.tile, widest);
    function->target_data = arena_copy(function->ir->mem, &widest, sizeof widest);
}

/* A blend's result may become the first part of a wider temporary, whose other parts are undefined. When llc expands
 * VBSP it forgets that this defines the whole, and a spill of that then fails its verifier. VBSL needs no expansion. */
static void print_blend(emitter *out, const int128 *type) {
    const uint32_t *widest = out->function->target_data; /* none for an instruction that is tested alone */
    emit_fragment(out, widest && *widest > (ir_size((ir_type)*type) > 64 ? 128 : 64) ? "VBSL" : "VBSP");
}

const template_printer arm_printers[] = {
    {{"al", "", PRINTS_OPERANDS, "ir"}, print_always}, /* the predicate of an unconditional instruction */
    {{"sd", "t", PRINTS_FRAGMENT, ""}, print_float_letter},
    {{"dq", "t", PRINTS_FRAGMENT, ""}, print_vector_letter},
    {{"vi", "t", PRINTS_FRAGMENT, ""}, print_integer_lanes},
    {{"move-immediate", "nt", PRINTS_INSTRUCTION, "i"}, print_move}, /* the number is as neon_immediate gives it */
    {{"blend", "t", PRINTS_FRAGMENT, ""}, print_blend},
    {{"pooled-address", "n", PRINTS_OPERANDS, "s"}, print_pooled_address},
    {.print = NULL},
};
