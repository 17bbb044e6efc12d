/* The selection for people: each instruction as the generic expression that it computes. */
#include "select/select.h"

static void print_term(const machine_function *function, const machine_tile *use, const term *meaning, text *out) {
    const rule_binding *binding = &use->bindings[meaning->variable];
    if (meaning->kind == TERM_OPERATOR) {
        text_printf(out, "(%s", function->rules->operators.items[meaning->op].info.name);
        for (uint32_t i = 0; i < meaning->arity; i++) {
            text_putc(out, ' ');
            print_term(function, use, meaning->args[i], out);
        }
        text_putc(out, ')');
        return;
    }
    uint16_t operand_class = use->tile->variables.items[meaning->variable].operand_class;
    if (operand_class == RULE_NONE) {
        const rule_env env = {use->bindings, function->features};
        int128 number = meaning->value ? expr_eval(meaning->value, &env)
                                       : ir_sign_extend((uint128)binding->number, ir_bits(binding->type));
        text_int(out, (int64_t)number);
    } else if (function->rules->operand_classes.items[operand_class].kind == OPERAND_CLASS_COMPLEX) {
        const machine_tile *operand = &function->operands.items[binding->value];
        print_term(function, operand, operand->tile->outputs.items[0].meaning, out);
    } else if (operand_class == STATE_OPERAND_CLASS) {
        text_puts(out, "memory");
    } else {
        text_printf(out, "%%%u", binding->value);
    }
}

static void print_registers(const vreg *registers, uint32_t count, text *out) {
    for (uint32_t i = 0; i < count; i++)
        text_printf(out, registers[i] == VREG_NONE ? " _" : " %%%u", registers[i]);
}

static void print_outputs(const machine_function *function, const machine_tile *use, text *out) {
    const char *name = use->tile->name;
    vec_each (output, &use->tile->outputs) {
        text_printf(out, "  %-20s ", name);
        if (output->operand_class != STATE_OPERAND_CLASS) {
            const rule_binding *result = &use->bindings[output->variable];
            text_printf(out, "%%%u:%s = ", result->value, ir_type_name(result->type).chars);
        }
        print_term(function, use, output->meaning, out);
        text_putc(out, '\n');
        name = "";
    }
}

static void print_call(const machine_function *function, const machine_call *call, text *out) {
    text_printf(out, "  %-20s", call->info->tail ? "tail call" : "call");
    print_registers(call->results, call->info->signature.results.count, out);
    text_puts(out, call->info->signature.results.count ? " = " : " ");
    const ir_transfer *transfer = &call->info->transfer;
    if (!transfer->kind)
        text_puts(out, call->info->signature.results.count ? "(reads a register)" : "(frame marker)");
    else if (transfer->symbol != IR_NONE)
        text_printf(out, "@%s", text_printable(out->mem, function->ir->symbols.items[transfer->symbol].name));
    else
        text_printf(out, "%%%u", call->callee);
    print_registers(call->arguments, call->info->signature.arguments.count, out);
    text_putc(out, '\n');
}

void machine_print_instruction(const machine_function *function, const machine_instruction *instruction, text *out) {
    if (instruction->kind == MACHINE_TILE)
        print_outputs(function, &instruction->use, out);
    else if (instruction->kind == MACHINE_CALL)
        print_call(function, instruction->call, out);
    else
        text_printf(out, "  %-20s %%%u\n", "undefined", instruction->result);
}

static void print_block(const machine_function *function, uint32_t index, text *out) {
    const ir_block *ir = &function->ir->blocks.items[index];
    const machine_block *block = &function->blocks[index];
    text_printf(out, "bb.%u:\n", index);
    vec_each (phi, &block->phis) {
        text_printf(out, "  %-20s %%%u =", "phi", phi->result);
        print_registers(phi->inputs, phi->phi->inputs.count, out);
        text_putc(out, '\n');
    }
    vec_each (instruction, &block->instructions)
        machine_print_instruction(function, instruction, out);
    if (!block->returned && !ir->successors.count)
        return;
    text_printf(out, "  %-20s", block->returned ? "return" : "to");
    print_registers(block->returned, block->returned ? ir->returned.count : 0, out);
    vec_each (edge, &ir->successors)
        text_printf(out, " bb.%u", edge->block);
    text_putc(out, '\n');
}

void machine_print_dag(const machine_function *function, text *out) {
    text_printf(out, "function %s", function->ir->name);
    print_registers(function->parameters, function->ir->signature.arguments.count, out);
    text_putc(out, '\n');
    for (uint32_t index = 0; index < function->ir->blocks.count; index++)
        print_block(function, index, out);
}
