/* What the exec mask and the register files ask of a selected function. */
#include "targets/amdgpu/internal.h"

static bool restores_lanes(const machine_instruction *instruction) {
    return instruction->kind == MACHINE_TILE && !strcmp(instruction->use.tile->name, "SI_END_CF");
}

/* Waiting lanes rejoin before anything else in their block runs. */
static void rejoin_first(machine_block *block) {
    machine_instruction *all = block->instructions.items;
    for (uint32_t at = 0, front = 0; at < block->instructions.count; at++) {
        if (!restores_lanes(&all[at]))
            continue;
        machine_instruction moved = all[at];
        memmove(all + front + 1, all + front, (at - front) * sizeof moved);
        all[front++] = moved;
    }
}

static bool in_divergent_loop(const ir_function *ir, const bool *leaves_singly, uint32_t block) {
    uint32_t loop = ir->blocks.items[block].loop;
    while (loop != IR_NONE && !leaves_singly[loop])
        loop = ir->blocks.items[loop].outer_loop;
    return loop != IR_NONE;
}

static const rule *tile_named(const rule_set *rules, const char *name) {
    const rule *const *entry = (const rule *const *)rules->rules.items;
    while ((*entry)->kind != RULE_INST || strcmp((*entry)->name, name) != 0)
        entry++;
    return *entry;
}

static bool takes_part(const rule *tile) {
    const term *meaning = tile->outputs.items[0].meaning;
    return meaning->kind == TERM_OPERATOR && (meaning->op == IR_LO || meaning->op == IR_HI) &&
           meaning->args[0]->kind == TERM_VARIABLE;
}

/* Notes the registers that the block changes, and makes its copies of such registers read the exec mask. */
static void guard_block_copies(machine_block *block, bool *changes, const rule *plain, const rule *guarded) {
    vec_each (phi, &block->phis)
        changes[phi->result] = true;
    vec_each (instruction, &block->instructions) {
        if (instruction->kind != MACHINE_TILE)
            continue;
        machine_tile *use = &instruction->use;
        if (takes_part(use->tile) && !changes[use->bindings[use->tile->inputs.items[0]].value])
            continue;
        vec_each (output, &use->tile->outputs)
            if (output->operand_class != STATE_OPERAND_CLASS)
                changes[use->bindings[output->variable].value] = true;
        if (use->tile == plain && changes[use->bindings[plain->inputs.items[0]].value])
            use->tile = guarded;
    }
}

/* A lane that has left a loop needs the value of its own last iteration. llc removes the phi at the exit, and would
 * then read a copy's scalar source in its place, unless the copy depends on the exec mask. */
static void guard_copies(machine_function *function) {
    const ir_function *ir = function->ir;
    const amdgpu_function *plan = function->target_data;
    bool *leaves_singly = ARENA_ARRAY(ir->mem, bool, ir->blocks.count);
    bool any = false;
    for (uint32_t latch = 0; latch < ir->blocks.count; latch++) {
        uint32_t header = amdgpu_divergent_loop(ir, plan->parks, latch);
        if (header != IR_NONE)
            any = leaves_singly[header] = true;
    }
    if (!any)
        return;
    const rule *plain = tile_named(function->rules, "copy-to-lanes");
    const rule *guarded = tile_named(function->rules, "copy-to-active-lanes");
    bool *changes = ARENA_ARRAY(ir->mem, bool, function->registers.count);
    for (uint32_t index = 0; index < ir->blocks.count; index++)
        if (in_divergent_loop(ir, leaves_singly, index))
            guard_block_copies(&function->blocks[index], changes, plain, guarded);
}

/* A `temp` of the class `mask` is as wide as the wave, and a tuple may have to start at an even register. */
static void settle_classes(machine_function *function) {
    bool narrow = amdgpu_wave_size(function->rules, function->features) == 32;
    bool aligned = amdgpu_has(function->rules, function->features, "vgpr-align2");
    vec_each (reg, &function->registers) {
        if (!reg->register_class)
            continue;
        if (!strcmp(reg->register_class, "mask"))
            reg->register_class = narrow ? "sreg_32_xm0_xexec" : "sreg_64_xexec";
        else if (aligned && !strncmp(reg->register_class, "vreg_", strlen("vreg_")))
            reg->register_class = arena_printf(function->ir->mem, "%s_align2", reg->register_class);
    }
}

void amdgpu_finish(machine_function *function) {
    for (uint32_t index = 0; index < function->ir->blocks.count; index++)
        rejoin_first(&function->blocks[index]);
    guard_copies(function);
    settle_classes(function);
}
