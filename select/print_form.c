/* Prints the instructions that a form gives. */
#include "mir/print.h"
#include "select/hooks.h"

static emitter *new_emitter(const printer *out) {
    const machine_function *function = out->function;
    mir_function code = {out->mem, function->ir,
                         .blocks = ARENA_ARRAY(out->mem, mir_block, function->ir->blocks.count)};
    vec_each (reg, &function->registers)
        vec_push(out->mem, &code.classes, reg->register_class);
    emitter made = {.mem = out->mem, .function = function, .out = arena_copy(out->mem, &code, sizeof code)};
    return arena_copy(out->mem, &made, sizeof made);
}

/* The document lists the constants and the jump tables in the order of their first uses. */
static void list_operand(printer *out, mir_operand *operand) {
    if (operand->kind == MIR_POOL) {
        const mir_constant *constant = &out->forms->out->pool.items[operand->index];
        size_t length = out->out->length;
        print_pooled(out, constant->bits, ir_int(constant->size));
        out->out->length = length;
    } else if (operand->kind == MIR_TABLE) {
        if (!out->tables.count || vec_last(&out->tables) != out->block)
            vec_push(out->mem, &out->tables, out->block);
        operand->index = out->tables.count - 1;
    }
}

void print_form(printer *out, const machine_form *use) {
    if (!out->forms)
        out->forms = new_emitter(out);
    mir_block *block = &out->forms->out->blocks[out->block];
    block->instructions.count = 0;
    out->forms->block = out->block;
    out->forms->flags_idle = out->flags_idle;
    emit_form(out->forms, use);
    vec_each (instruction, &block->instructions) {
        print_start_line(out);
        vec_each (operand, &instruction->operands)
            list_operand(out, operand);
        mir_print_instruction(out->forms->out, instruction, out->out);
        print_end_line(out);
    }
}
