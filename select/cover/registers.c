/* Virtual registers. A block names a register for a value before the defining block is selected, so names are merged
 * at the end. */
#include "select/cover/block.h"

static const char *class_for(const function_selection *function, ir_type type, uint16_t operand_class) {
    const rule_env env = {.features = function->job->features};
    vec_each (option, &function->lower->rules->operand_classes.items[operand_class].classes) {
        if (ir_size(type) <= option->bits && (!option->condition || expr_eval(option->condition, &env)))
            return option->name;
    }
    return NULL;
}

vreg new_register(function_selection *function, ir_type type, uint16_t operand_class) {
    machine_register made = {.type = type, .operand_class = operand_class};
    if (operand_class != RULE_NONE) {
        made.register_class = class_for(function, type, operand_class);
        if (!made.register_class)
            lower_refuse(function->lower, "a value of type %s in the bank %s", ir_type_name(type).chars,
                         function->lower->rules->operand_classes.items[operand_class].name);
    }
    vec_push(function->mem, &function->machine->registers, made);
    vec_push(function->mem, &function->same_as, VREG_NONE);
    return function->same_as.count - 1;
}

vreg register_of(function_selection *function, ir_value value) {
    value_state *state = &function->values[value];
    if (state->reg == VREG_NONE)
        state->reg = new_register(function, function->ir->nodes.items[value].type, state->home);
    return state->reg;
}

static void resolve(const function_selection *function, vreg *names, uint32_t count) {
    vreg *same_as = function->same_as.items;
    for (vreg *name = names; count--; name++) {
        if (*name == VREG_NONE)
            continue;
        vreg last = *name;
        while (same_as[last] != VREG_NONE)
            last = same_as[last];
        while (*name != last) {
            vreg next = same_as[*name];
            same_as[*name] = last;
            *name = next;
        }
    }
}

static void resolve_tile(const function_selection *function, const machine_tile *use) {
    vec_each (input, &use->tile->inputs) {
        if (function->lower->rules->operand_classes.items[use->tile->variables.items[*input].operand_class].kind ==
            OPERAND_CLASS_BANK)
            resolve(function, &use->bindings[*input].value, 1);
    }
}

static void resolve_block(const function_selection *function, const machine_block *block, const ir_block *ir) {
    vec_each (phi, &block->phis)
        resolve(function, phi->inputs, phi->phi->inputs.count);
    vec_each (instruction, &block->instructions) {
        if (instruction->kind == MACHINE_TILE)
            resolve_tile(function, &instruction->use);
        if (instruction->call) {
            resolve(function, &instruction->call->callee, 1);
            resolve(function, instruction->call->arguments, instruction->call->info->signature.arguments.count);
        }
    }
    if (block->returned)
        resolve(function, block->returned, ir->returned.count);
}

void resolve_registers(function_selection *function) {
    const machine_function *machine = function->machine;
    vec_each (holder, &machine->holders)
        resolve(function, &holder->reg, 1);
    vec_each (operand, &machine->operands)
        resolve_tile(function, operand);
    for (uint32_t index = 0; index < function->ir->blocks.count; index++)
        resolve_block(function, &machine->blocks[index], &function->ir->blocks.items[index]);
}
