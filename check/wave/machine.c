/* A wave that runs selected instructions as the hardware would. An instruction writes a vector register only in the
 * lanes of the exec mask, a scalar register once for all of them, and junk in the inactive bits of a mask. */
#include "check/wave/wave.h"

typedef struct {
    machine_thread *threads[MOST_LANES];
    /* For each lane and each phi's register, what the lane's predecessor has left for it. */
    ir_datum *arriving[MOST_LANES];
} lane_registers;

static machine_thread *thread_of(const wave *run, uint32_t lane) {
    return ((const lane_registers *)run->threads)->threads[lane];
}

static lane_set all_lanes(const wave *run) {
    return (lane_set)ir_low_bits(run->lanes);
}

static uint16_t bank_of(const wave *run, vreg name) {
    return run->input->machine->registers.items[name].operand_class;
}

static void deliver(machine_thread *thread, vreg name, ir_datum value) {
    if (name != VREG_NONE)
        machine_write(thread, name, &value);
}

static void show(const wave *run, uint32_t lane, const ir_arguments *passed, const vreg *registers) {
    for (uint32_t i = 0; i < passed->count; i++) {
        ir_type type = passed->items[i].type;
        launch_show(run, lane, i,
                    &(open_value){machine_read(thread_of(run, lane), registers[i], type), {.type = type}});
    }
}

void machine_wave_start(wave *run) {
    const launch *input = run->input;
    lane_registers *registers = run->threads = ARENA_NEW(input->mem, lane_registers);
    for (uint32_t lane = 0; lane < run->lanes; lane++) {
        uint32_t item = run->first_item + lane;
        registers->threads[lane] = machine_thread_new(input->mem, input->machine, NULL, ~input->seed + item);
        registers->arriving[lane] = ARENA_ARRAY(input->mem, ir_datum, input->machine->ir->phis.count);
        wave_adopt(run, &registers->threads[lane]->run);
        for (uint32_t i = 0; i < input->machine->ir->signature.arguments.count; i++)
            deliver(registers->threads[lane], input->machine->parameters[i], launch_parameter(input, item, i));
    }
}

bool machine_computes(const machine_instruction *instruction, const rule_set *rules, const char *name) {
    if (instruction->kind != MACHINE_TILE)
        return false;
    const term *meaning = vec_last(&instruction->use.tile->outputs).meaning;
    return meaning->kind == TERM_OPERATOR && !strcmp(rules->operators.items[meaning->op].info.name, name);
}

static void execute(wave *run, const void *instruction) {
    machine_execute(thread_of(run, run->lane), instruction);
}

/* The value of a tile's variable or constant in one lane. */
static uint64_t leaf_value(const wave *run, uint32_t lane, const machine_tile *use, const term *leaf, ir_type type) {
    const rule_binding *binding = &use->bindings[leaf->variable];
    if (use->tile->variables.items[leaf->variable].operand_class == RULE_NONE)
        return (uint64_t)binding->number;
    machine_thread *thread = thread_of(run, lane);
    return thread->registers[binding->value].type ? machine_read(thread, binding->value, type).words[0] : 0;
}

static void write_inactive_bit(const wave *run, uint32_t lane, const machine_instruction *instruction, vreg name) {
    machine_thread *thread = thread_of(run, lane);
    uint64_t bit = random_next(&thread->junk);
    if (instruction->kind == MACHINE_TILE) {
        const term *meaning = instruction->use.tile->outputs.items[0].meaning;
        if (meaning->kind == TERM_CONSTANT)
            bit = leaf_value(run, lane, &instruction->use, meaning, IR_I1);
        else if (machine_computes(instruction, thread->run.rules, "merge-lanes"))
            bit = leaf_value(run, lane, &instruction->use, meaning->args[0], IR_I1);
    }
    ir_datum value = ir_datum_splat(IR_I1, bit & 1);
    machine_write(thread, name, &value);
}

static void spread_scalar(const wave *run, vreg name) {
    each_lane (lane, all_lanes(run))
        thread_of(run, lane)->registers[name] = thread_of(run, first_lane(run->active))->registers[name];
}

static void spread_result(const wave *run, const machine_instruction *instruction, vreg name) {
    uint16_t bank = bank_of(run, name);
    if (bank == BANK_MASK) {
        each_lane (lane, all_lanes(run) & ~run->active)
            write_inactive_bit(run, lane, instruction, name);
    } else if (bank != BANK_VECTOR) {
        spread_scalar(run, name);
    }
}

static void execute_call(wave *run, const machine_call *call) {
    const made_call made = {run->input->machine->ir, call->info};
    each_lane (lane, call->info->transfer.kind ? run->active : all_lanes(run)) {
        show(run, lane, &call->info->signature.arguments, call->arguments);
        for (uint32_t i = 0; i < call->info->signature.results.count; i++)
            deliver(thread_of(run, lane), call->results[i], launch_result(run, lane, &made, i));
        thread_of(run, lane)->flags = VREG_NONE;
    }
    for (uint32_t i = 0; call->info->transfer.kind && i < call->info->signature.results.count; i++)
        if (call->results[i] != VREG_NONE && bank_of(run, call->results[i]) == BANK_SCALAR)
            spread_scalar(run, call->results[i]);
    run->events += call->info->transfer.kind != NULL;
}

/* The lanes that SI_END_CF or SI_ELSE makes active again. */
static void resume(wave *run, const machine_instruction *instruction) {
    const term *parked = vec_last(&instruction->use.tile->outputs).meaning->args[1];
    run->active |= leaf_value(run, 0, &instruction->use, parked, ir_int(run->input->wave_size)) & all_lanes(run);
}

static void execute_instruction(wave *run, const machine_instruction *instruction) {
    if (instruction->kind == MACHINE_CALL) {
        execute_call(run, instruction->call);
        return;
    }
    if (machine_computes(instruction, run->input->machine->rules, "rejoin"))
        resume(run, instruction);
    wave_for_lanes(run, run->active, execute, instruction);
    if (instruction->kind == MACHINE_UNDEFINED) {
        spread_result(run, instruction, instruction->result);
        return;
    }
    vec_each (output, &instruction->use.tile->outputs)
        if (output->operand_class != STATE_OPERAND_CLASS)
            spread_result(run, instruction, instruction->use.bindings[output->variable].value);
}

/* llc turns a phi into a copy at the end of each predecessor, which for a vector register obeys the exec mask. */
static void leave_phi_inputs(const wave *run, uint32_t successor) {
    const machine_function *machine = run->input->machine;
    const lane_registers *registers = run->threads;
    vec_each (phi, &machine->blocks[successor].phis) {
        uint32_t input = 0;
        while (phi->phi->inputs.items[input].block != run->block)
            input++;
        each_lane (lane, bank_of(run, phi->result) == BANK_VECTOR ? run->active : all_lanes(run))
            registers->arriving[lane][phi->phi - machine->ir->phis.items] =
                registers->threads[lane]->registers[phi->inputs[input]];
    }
}

static void enter_block(wave *run) {
    const machine_function *machine = run->input->machine;
    const machine_block *block = &machine->blocks[run->block];
    const lane_registers *registers = run->threads;
    each_lane (lane, all_lanes(run)) {
        vec_each (phi, &block->phis)
            registers->threads[lane]->registers[phi->result] =
                registers->arriving[lane][phi->phi - machine->ir->phis.items];
        registers->threads[lane]->flags = VREG_NONE;
    }
    /* SI_ELSE ends its block, but brings the waiting lanes back at the start. */
    if (block->instructions.count &&
        machine_computes(&vec_last(&block->instructions), machine->rules, "parked-by-else"))
        resume(run, &vec_last(&block->instructions));
    run->position = 0;
}

static wave_progress return_results(const wave *run, const machine_block *block) {
    each_lane (lane, block->returned ? run->active : 0)
        show(run, lane, &run->input->machine->ir->signature.results, block->returned);
    return WAVE_RETURNED;
}

static wave_progress leave_block(wave *run) {
    const ir_block *block = &run->input->machine->ir->blocks.items[run->block];
    if (block->ending == IR_END_RETURN)
        return return_results(run, &run->input->machine->blocks[run->block]);
    lane_set taken = 0;
    each_lane (lane, run->active)
        taken |= (thread_of(run, lane)->run.choice & 1) << lane;
    vec_each (edge, &block->successors)
        leave_phi_inputs(run, edge->block);
    run->block = wave_branch(run, block, taken);
    if (run->block == IR_NONE)
        run->fault = "it reaches a block that must not run";
    if (run->fault)
        return WAVE_FAILED;
    enter_block(run);
    return WAVE_ENDED_BLOCK;
}

wave_progress machine_wave_advance(wave *run) {
    const machine_block *block = &run->input->machine->blocks[run->block];
    for (run->at_barrier = false; run->position < block->instructions.count;) {
        execute_instruction(run, &block->instructions.items[run->position++]);
        each_lane (lane, run->active)
            run->fault = run->fault ? run->fault : thread_of(run, lane)->fault;
        if (run->fault)
            return WAVE_FAILED;
        if (run->at_barrier)
            return WAVE_WAITS;
    }
    return leave_block(run);
}
