/* A wave that runs llc's instructions. Registers are plain bits, as in the hardware. An instruction is run through
 * every tile that it matches: each says what some bits of its results are, and they must agree. The other bits are
 * junk. */
#include "check/wave/wave.h"
#include "ir/bits.h"
#include "ir/eval_parts.h"

enum { MOST_RESULTS = 4 };

typedef struct {
    machine_thread *threads[MOST_LANES];
    /* Each register has two copies, the second for what a phi is left. A vector register has those for each lane. */
    uint8_t **registers;
    random_source junk;
    lane_set holding; /* the lanes for which the reading under way holds */
} wave_state;

/* What the readings so far have said of one result in one lane. */
typedef struct {
    ir_datum bits, known;
    const rule *tile;
} partial_result;

static const parsed_function *code_of(const wave *run) {
    return run->input->decoded->code;
}

static lane_set all_lanes(const wave *run) {
    return (lane_set)ir_low_bits(run->lanes);
}

static bool is_vector(const wave *run, const parsed_operand *operand) {
    return code_of(run)->registers.items[operand->name].is_vector;
}

static uint32_t bytes_of(uint32_t bits) {
    return (bits + 7) / 8;
}

static uint8_t *storage(const wave *run, uint32_t lane, const parsed_operand *operand, bool arriving) {
    wave_state *state = run->threads;
    size_t size = bytes_of(code_of(run)->registers.items[operand->name].bits);
    if (!state->registers[operand->name]) {
        size_t total = 2 * size * (is_vector(run, operand) ? run->lanes : 1);
        state->registers[operand->name] = arena_alloc_raw(run->input->mem, total);
        for (size_t i = 0; i < total; i++)
            state->registers[operand->name][i] = (uint8_t)random_next(&state->junk);
    }
    return state->registers[operand->name] + (2 * (is_vector(run, operand) ? lane : 0) + arriving) * size +
           operand->offset / 8;
}

static ir_datum read_bits(const wave *run, uint32_t lane, const parsed_operand *operand) {
    const wave_state *state = run->threads;
    uint32_t bits = parsed_size(code_of(run), operand);
    ir_datum value = {.type = ir_int(bits)};
    if (operand->kind == PARSED_NUMBER)
        value.words[0] = (uint64_t)operand->number;
    else if (operand->kind == PARSED_SLOT)
        value.words[0] = state->threads[0]->run.addresses.slots[operand->number];
    else if (operand->name == PARSED_EXEC)
        value.words[0] = run->active;
    else
        memcpy(value.words, storage(run, lane, operand, false), bytes_of(bits));
    value.words[0] &= (uint64_t)ir_low_bits(bits);
    return value;
}

/* A copy to SCC tests for zero. */
static void write_bits(const wave *run, uint32_t lane, const parsed_operand *operand, const ir_datum *value) {
    uint32_t bits = parsed_size(code_of(run), operand);
    uint8_t *bytes = storage(run, lane, operand, false);
    if (bits == 1)
        *bytes = value->words[0] != 0;
    else
        memcpy(bytes, value->words, bytes_of(bits));
}

static lane_set writers(const wave *run, const parsed_operand *result) {
    return is_vector(run, result) ? run->active : (lane_set)1 << first_lane(run->active);
}

static parsed_operand where_of(const wave *run, const ir_argument *argument) {
    return parsed_physical(host_register_name(run->input->job->system, run->input->mem, argument->reg));
}

static void deliver(const wave *run, uint32_t lane, const ir_argument *argument, ir_datum value) {
    parsed_operand where = where_of(run, argument);
    if (where.kind == PARSED_REGISTER)
        write_bits(run, lane, &where, &value);
}

static void show(const wave *run, uint32_t lane, const ir_arguments *passed) {
    for (uint32_t i = 0; i < passed->count; i++) {
        parsed_operand where = where_of(run, &passed->items[i]);
        ir_datum bits = read_bits(run, lane, &where);
        ir_type type = passed->items[i].type;
        launch_show(run, lane, i, &(open_value){ir_datum_slice(&bits, 0, type), {.type = type}});
    }
}

void decoded_wave_start(wave *run) {
    const launch *input = run->input;
    wave_state *state = run->threads = ARENA_NEW(input->mem, wave_state);
    state->registers = ARENA_ARRAY(input->mem, uint8_t *, code_of(run)->registers.count);
    state->junk.state = ~input->seed + run->first_item;
    for (uint32_t lane = 0; lane < run->lanes; lane++) {
        state->threads[lane] = machine_thread_new(input->mem, &input->decoded->tiles, NULL, random_next(&state->junk));
        wave_adopt(run, &state->threads[lane]->run);
        const ir_arguments *parameters = &input->job->function->signature.arguments;
        for (uint32_t i = 0; i < parameters->count; i++)
            deliver(run, lane, &parameters->items[i], launch_parameter(input, run->first_item + lane, i));
    }
}

/* A whole value, then pairs of a value and the part that it goes to. */
static void execute_move(const wave *run, const parsed_instruction *move) {
    const parsed_operand *sources = move->sources.items;
    uint32_t first_part = !parsed_is(move, "REG_SEQUENCE");
    each_lane (lane, writers(run, move->results.items)) {
        if (first_part) {
            ir_datum value = read_bits(run, lane, sources);
            write_bits(run, lane, move->results.items, &value);
        }
        for (uint32_t i = first_part; i + 1 < move->explicit_sources; i += 2) {
            parsed_operand part = parsed_slice(move->results.items[0], sources[i + 1].offset, sources[i + 1].bits);
            ir_datum value = read_bits(run, lane, &sources[i]);
            write_bits(run, lane, &part, &value);
        }
    }
}

static bool condition_holds(machine_thread *thread, const value_condition *condition) {
    const rule *tile = condition->use.tile;
    rule_binding bindings[RULE_MAX_VARIABLES];
    ir_facts facts[RULE_MAX_VARIABLES];
    memcpy(bindings, condition->use.bindings, tile->variables.count * sizeof *bindings);
    vec_each (input, &tile->inputs) {
        if (bindings[*input].type == IR_STATE)
            continue;
        ir_datum value = machine_input(thread, &condition->use, *input);
        facts[*input] = ir_facts_constant(value.type, ir_datum_lane(&value, 0));
        bindings[*input].facts = &facts[*input];
    }
    return expr_eval(condition->holds, &(rule_env){bindings, thread->function->features}) != 0;
}

static void execute_reading(wave *run, const void *what) {
    const reading *tile = what;
    wave_state *state = run->threads;
    machine_thread *thread = state->threads[run->lane];
    vec_each (input, &tile->inputs) {
        ir_datum value = read_bits(run, run->lane, &input->bits);
        if (input->by_lane)
            value = ir_datum_slice(&value, run->lane, IR_I1);
        if (input == tile->inputs.items || input[-1].name != input->name)
            machine_write(thread, input->name, &(ir_datum){0});
        ir_datum_insert(&thread->registers[input->name], input->offset, &value);
    }
    vec_each (condition, &tile->conditions)
        if (!condition_holds(thread, condition))
            return;
    state->holding |= (lane_set)1 << run->lane;
    machine_execute(thread, &tile->instruction);
}

static bool is_nan(const ir_datum *value) {
    bool found = false;
    for (uint32_t lane = 0; ir_is_float(value->type) && lane < ir_lanes(value->type); lane++)
        found |= ir_float_is_nan(ir_datum_lane(value, lane), ir_bits(value->type));
    return found;
}

static void merge(wave *run, partial_result *result, const rule *tile, uint32_t offset, const ir_datum *value) {
    ir_datum before = ir_datum_slice(&result->bits, offset, value->type);
    ir_datum known = ir_datum_slice(&result->known, offset, value->type);
    bool differs = false;
    for (size_t i = 0; i < COUNT_OF(known.words); i++) {
        differs |= ((before.words[i] ^ value->words[i]) & known.words[i]) != 0;
        known.words[i] = UINT64_MAX;
    }
    if (differs && !(is_nan(&before) && is_nan(value)))
        run->fault = arena_printf(run->input->mem, "'%s' and '%s' match one instruction, but give different results",
                                  result->tile->name, tile->name);
    if (differs)
        return;
    known = ir_datum_slice(&known, 0, value->type);
    ir_datum_insert(&result->bits, offset, value);
    ir_datum_insert(&result->known, offset, &known);
    result->tile = tile;
}

/* A tile whose lanes disagree on a scalar result is one for uniform inputs, and says nothing here. */
static void collect(wave *run, const reading *tile, const register_link *output, bool vector, partial_result *results) {
    const wave_state *state = run->threads;
    ir_datum first = {0};
    each_lane (lane, state->holding) {
        ir_datum value = machine_read(state->threads[lane], output->name, output->type);
        if (vector || output->by_lane)
            merge(run, &results[vector ? lane : 0], tile->instruction.use.tile, vector ? output->offset : lane, &value);
        else if (first.type && memcmp(first.words, value.words, sizeof first.words) != 0)
            return;
        else
            first = value;
    }
    if (first.type)
        merge(run, results, tile->instruction.use.tile, output->offset, &first);
}

/* The vector unit clears the inactive bits of a mask. */
static void write_result(wave *run, const parsed_instruction *instruction, const parsed_operand *result,
                         const partial_result *lanes) {
    wave_state *state = run->threads;
    uint32_t bits = parsed_size(code_of(run), result);
    each_lane (lane, writers(run, result)) {
        partial_result made = lanes[is_vector(run, result) ? lane : 0];
        if (instruction->opcode[0] == 'V' && !is_vector(run, result))
            made.known.words[0] |= ~run->active;
        for (uint32_t i = 0; 64 * i < bits; i++)
            made.bits.words[i] |= random_next(&state->junk) & ~made.known.words[i];
        made.bits.words[0] &= (uint64_t)ir_low_bits(bits);
        write_bits(run, lane, result, &made.bits);
    }
}

static void execute_tiles(wave *run, const parsed_instruction *instruction, const decoded_insn *insn) {
    wave_state *state = run->threads;
    partial_result results[MOST_RESULTS][MOST_LANES];
    for (uint32_t i = 0; i < instruction->results.count && i < MOST_RESULTS; i++)
        memset(results[i], 0, run->lanes * sizeof **results);
    /* The scalar unit runs even if no lane is active. */
    lane_set lanes = run->active || insn->readings.items[0].has_effect ? run->active : 1;
    lane_set covered = 0;
    vec_each (tile, &insn->readings) {
        state->holding = 0;
        wave_for_lanes(run, tile->has_effect ? lanes & ~covered : lanes, execute_reading, tile);
        covered |= state->holding;
        vec_each (output, &tile->outputs)
            if (run->active || !output->by_lane)
                collect(run, tile, output, is_vector(run, &instruction->results.items[output->result]),
                        results[output->result]);
    }
    if (run->active & ~covered) {
        run->lacks_meaning = true;
        run->fault = arena_printf(run->input->mem, "no meaning is declared for %s with some values that it gets",
                                  instruction->opcode);
    }
    for (uint32_t i = 0; i < instruction->results.count && i < MOST_RESULTS; i++)
        write_result(run, instruction, &instruction->results.items[i], results[i]);
}

/* It uses the registers of the call that the IR made at this point. */
static void execute_call(wave *run) {
    if (run->events == calls_of(run)->count) {
        run->fault = "it makes a call that the IR does not";
        return;
    }
    const made_call *made = &calls_of(run)->items[run->events];
    const ir_signature *signature = &made->call->signature;
    each_lane (lane, run->active) {
        show(run, lane, &signature->arguments);
        for (uint32_t i = 0; i < signature->results.count; i++)
            deliver(run, lane, &signature->results.items[i], launch_result(run, lane, made, i));
    }
    run->events++;
}

static wave_progress return_results(const wave *run) {
    each_lane (lane, run->active)
        show(run, lane, &run->input->job->function->signature.results);
    return WAVE_RETURNED;
}

/* A phi is a copy at the end of each predecessor, which for a vector register obeys the exec mask. */
static void leave_phi_inputs(const wave *run, uint32_t successor) {
    const parsed_function *code = code_of(run);
    for (uint32_t at = code->block_starts.items[successor]; at < code->block_starts.items[successor + 1]; at++) {
        const parsed_instruction *phi = &code->instructions.items[at];
        for (uint32_t i = 0; run->input->decoded->insns[at].kind == DECODED_PHI && i < phi->sources.count; i += 2)
            each_lane (lane, phi->sources.items[i + 1].number == run->block ? writers(run, phi->results.items) : 0)
                memcpy(storage(run, lane, phi->results.items, true), read_bits(run, lane, &phi->sources.items[i]).words,
                       bytes_of(parsed_size(code, phi->results.items)));
    }
}

static uint32_t target_of(const parsed_instruction *instruction) {
    vec_each (source, &instruction->sources)
        if (source->kind == PARSED_BLOCK)
            return (uint32_t)source->number;
    return IR_NONE;
}

/* Where the wave goes if it does not take the branch at `at`. */
static uint32_t other_successor(const wave *run, uint32_t at) {
    const parsed_function *code = code_of(run);
    return at + 1 < code->block_starts.items[run->block + 1] ? target_of(&code->instructions.items[at + 1])
                                                             : run->block + 1;
}

static bool brings_lanes_back(const wave *run, const decoded_insn *insn) {
    const rule_set *rules = run->input->machine->rules;
    return insn->kind == DECODED_TILES &&
           (machine_computes(&insn->readings.items[0].instruction, rules, "rejoin") ||
            machine_computes(&insn->readings.items[0].instruction, rules, "parked-by-else"));
}

static void resume(wave *run, const parsed_operand *parked) {
    run->active |= read_bits(run, 0, parked).words[0] & all_lanes(run);
}

/* llc brings waiting lanes back at the start of the block, unless the block itself computes which they are. */
static wave_progress enter_block(wave *run, uint32_t block) {
    const parsed_function *code = code_of(run);
    run->block = block;
    run->position = 0;
    if (block + 1 >= code->block_starts.count) {
        run->fault = "it reaches a block that must not run";
        return WAVE_FAILED;
    }
    for (uint32_t at = code->block_starts.items[block]; at < code->block_starts.items[block + 1]; at++) {
        const parsed_instruction *instruction = &code->instructions.items[at];
        const parsed_operand *result = instruction->results.items;
        const decoded_insn *insn = &run->input->decoded->insns[at];
        if (insn->kind == DECODED_PHI) {
            each_lane (lane, is_vector(run, result) ? all_lanes(run) : 1)
                memcpy(storage(run, lane, result, false), storage(run, lane, result, true),
                       bytes_of(parsed_size(code, result)));
        } else if (brings_lanes_back(run, insn)) {
            parsed_operand parked = parsed_origin(code, instruction->sources.items[0]);
            const parsed_instruction *definer = parsed_definer(code, &parked);
            if (!definer || definer->block != block || parsed_is(definer, "PHI"))
                resume(run, &parked);
        }
    }
    return WAVE_ENDED_BLOCK;
}

static wave_progress jump(wave *run, uint32_t block) {
    if (block + 1 < code_of(run)->block_starts.count)
        leave_phi_inputs(run, block);
    return enter_block(run, block);
}

/* Lanes that fail the condition of SI_LOOP go round again. Those that fail that of SI_IF or SI_ELSE wait at its target.
 */
static wave_progress branch(wave *run, uint32_t at, const reading *tile) {
    const wave_state *state = run->threads;
    uint32_t target = target_of(&code_of(run)->instructions.items[at]);
    uint32_t other = other_successor(run, at);
    lane_set taken = 0;
    each_lane (lane, run->active)
        taken |= (state->threads[lane]->run.choice & 1) << lane;
    if (!tile->parts_lanes && taken && taken != run->active) {
        run->fault = "its lanes disagree at a branch that they must take together";
        return WAVE_FAILED;
    }
    if (!tile->parts_lanes)
        return jump(run, taken ? target : other);
    leave_phi_inputs(run, target);
    leave_phi_inputs(run, other);
    bool loops = parsed_is(&code_of(run)->instructions.items[at], "SI_LOOP");
    run->active &= loops ? ~taken : taken;
    return enter_block(run, loops == (run->active != 0) ? target : other);
}

wave_progress decoded_wave_advance(wave *run) {
    const parsed_function *code = code_of(run);
    const uint32_t *starts = &code->block_starts.items[run->block];
    for (run->at_barrier = false; starts[0] + run->position < starts[1];) {
        uint32_t at = starts[0] + run->position++;
        const parsed_instruction *instruction = &code->instructions.items[at];
        const decoded_insn *insn = &run->input->decoded->insns[at];
        if (brings_lanes_back(run, insn))
            resume(run, instruction->sources.items);
        if (insn->kind == DECODED_MOVE)
            execute_move(run, instruction);
        else if (insn->kind == DECODED_TILES)
            execute_tiles(run, instruction, insn);
        else if (insn->kind == DECODED_CALL)
            execute_call(run);
        if (run->fault)
            return WAVE_FAILED;
        if (insn->kind == DECODED_RETURN || parsed_is(instruction, "SI_TCRETURN"))
            return return_results(run);
        if (insn->kind == DECODED_JUMP)
            return jump(run, target_of(instruction));
        if (insn->kind == DECODED_TILES && target_of(instruction) != IR_NONE)
            return branch(run, at, insn->readings.items);
        if (run->at_barrier)
            return WAVE_WAITS;
    }
    return jump(run, run->block + 1);
}
