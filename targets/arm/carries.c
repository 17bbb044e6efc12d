/* llc's peephole pass replaces Thumb's short comparison of two registers by a nearby subtraction the other way round,
 * and overlooks an ADC or SBC that reads its carry. Such a comparison becomes a subtraction, which it leaves alone. */
#include "targets/arm/internal.h"

/* For each register, whether it is flags that an operand takes for a carry or a borrow. */
static const bool *find_carries(const machine_function *function) {
    uint16_t carry = rule_set_operand_class(function->rules, "carry-in");
    uint16_t borrow = rule_set_operand_class(function->rules, "borrow-in");
    uint16_t flags = rule_set_operand_class(function->rules, "flags");
    bool *is_carry = ARENA_ARRAY(function->ir->mem, bool, function->registers.count);
    vec_each (use, &function->operands) {
        uint16_t kind = use->tile->outputs.items[0].operand_class;
        vec_each (input, &use->tile->inputs)
            if ((kind == carry || kind == borrow) && use->tile->variables.items[*input].operand_class == flags)
                is_carry[use->bindings[*input].value] = true;
    }
    return is_carry;
}

static bool is_short_comparison(const rule *tile) {
    return !strcmp(tile->name, "t2CMP-short") || !strcmp(tile->name, "tCMP-short");
}

/* The subtraction is the next member of the comparison's family, so it has the same variables. */
void arm_protect_carries(machine_function *function) {
    if (!(function->features >> rule_set_feature(function->rules, "thumb-mode") & 1))
        return;
    const bool *is_carry = find_carries(function);
    for (uint32_t index = 0; index < function->ir->blocks.count; index++) {
        vec_each (instruction, &function->blocks[index].instructions) {
            machine_tile *use = &instruction->use;
            if (instruction->kind == MACHINE_TILE && is_short_comparison(use->tile) &&
                is_carry[use->bindings[use->tile->outputs.items[0].variable].value])
                use->tile = function->rules->rules.items[use->tile->index + 1];
        }
    }
}
