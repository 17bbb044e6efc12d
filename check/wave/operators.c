/* The operators of targets/amdgpu/control.rules and exchange.rules whose meaning involves the whole wave. */
#include "check/wave/wave.h"

/* The slots of evaluate.c are moved down to where private memory is. */
enum { FIRST_SLOT = 0x1000 };

static sparse_memory *memory_for(const evaluator *thread, ir_access access) {
    const wave *run = thread->context;
    if (access.space == SPACE_PRIVATE)
        return &run->memory->private[run->first_item + run->lane];
    return access.space == SPACE_LOCAL ? &run->memory->local : &run->memory->global;
}

static lane_set holding(const wave *run, uint32_t operand) {
    lane_set set = 0;
    each_lane (lane, run->active)
        set |= (run->operands[run->exchange][lane][operand] & 1) << lane;
    return set;
}

/* What an inactive lane holds is unspecified; both interpreters take it for zero. */
static uint64_t from_lane(const wave *run, uint64_t lane, uint32_t operand) {
    lane %= run->input->wave_size;
    return run->active >> lane & 1 ? run->operands[run->exchange][lane][operand] : 0;
}

static bool is(const char *name, const char *wanted) {
    return !strcmp(name, wanted);
}

static bool across_lanes(const wave *run, const char *name, const ir_datum *operands, uint64_t *result) {
    if (is(name, "parked-by-if"))
        *result = run->active & ~holding(run, 1);
    else if (is(name, "add-breaking"))
        *result = operands[1].words[0] | holding(run, 0);
    else if (is(name, "ballot"))
        *result = holding(run, 1);
    else if (is(name, "read-first-lane"))
        *result = from_lane(run, first_lane(run->active), 1);
    else if (is(name, "read-lane"))
        *result = from_lane(run, operands[2].words[0], 1);
    else if (is(name, "fetch-from-lane"))
        *result = from_lane(run, operands[1].words[0] / 4, 2);
    else
        return false;
    return true;
}

static bool within_lane(const wave *run, const char *name, const ir_datum *operands, uint64_t *result) {
    lane_set below = ((lane_set)1 << run->lane) - 1;
    uint64_t first = operands[0].words[0];
    if (is(name, "enters-if") || is(name, "merge-lanes"))
        *result = operands[1].words[0];
    else if (is(name, "enters-else") || is(name, "leaves-loop"))
        *result = operands[1].words[0] >> run->lane;
    else if (is(name, "parked-by-else"))
        *result = run->active & ~operands[1].words[0];
    else if (is(name, "count-low-lanes") || is(name, "count-high-lanes"))
        *result = operands[1].words[0] + (uint64_t)__builtin_popcountll(first & below >> (name[6] == 'h' ? 32 : 0));
    else if (is(name, "write-lane"))
        *result = operands[operands[2].words[0] % run->input->wave_size == run->lane ? 1 : 3].words[0];
    else
        return false;
    return true;
}

/* Other operators without a meaning are hashes of their operands, except that all NaNs are alike to them. */
static bool gives_nan(const evaluator *thread, ir_op op, const ir_datum *operands, ir_datum *result) {
    for (uint32_t i = 0; i < thread->rules->operators.items[op].info.arity; i++) {
        ir_datum unordered;
        if (ir_is_float(operands[i].type) &&
            ir_eval(IR_FUNO, ir_mask_type(operands[i].type), (ir_datum[]){operands[i], operands[i]}, &unordered) &&
            unordered.words[0]) {
            *result = ir_datum_splat(result->type, ~(uint128)0 >> 1 >> (128 - ir_bits(result->type)));
            return true;
        }
    }
    return false;
}

static bool wave_operator(evaluator *thread, ir_op op, const ir_datum *operands, ir_datum *result) {
    wave *run = thread->context;
    const ir_op_info *info = &thread->rules->operators.items[op].info;
    run->at_barrier |= is(info->name, "barrier");
    uint64_t value = 0;
    if (across_lanes(run, info->name, operands, &value)) {
        for (uint32_t i = 0; run->collecting && i < info->arity; i++)
            run->operands[run->exchange][run->lane][i] = operands[i].words[0];
        run->exchange = (run->exchange + 1) % MOST_EXCHANGES;
        run->collected = true;
    } else if (!within_lane(run, info->name, operands, &value)) {
        return gives_nan(thread, op, operands, result);
    }
    result->words[0] = value & (uint64_t)ir_low_bits(ir_size(result->type));
    return true;
}

void wave_adopt(wave *run, evaluator *thread) {
    thread->context = run;
    thread->memory_for = memory_for;
    thread->unknown_operator = wave_operator;
    uint64_t *slots = thread->addresses.slots;
    for (uint32_t slot = thread->function->slots.count + 1; slot-- > 0;)
        slots[slot] -= slots[0] - FIRST_SLOT;
}

void wave_for_lanes(wave *run, lane_set lanes, void (*evaluate)(wave *run, const void *what), const void *what) {
    run->collected = false;
    for (uint32_t pass = 0; pass == 0 || (pass == 1 && run->collected); pass++) {
        run->collecting = pass == 0;
        each_lane (lane, lanes) {
            run->lane = lane;
            run->exchange = 0;
            evaluate(run, what);
        }
    }
}

uint32_t wave_branch(wave *run, const ir_block *block, lane_set taken) {
    if (block->ending != IR_END_BRANCH)
        return block_successor(block, 0);
    uint32_t parks = run->parks ? run->parks[run->block] : IR_NONE;
    if (parks == IR_NONE) {
        if (taken && taken != run->active)
            run->fault = "its lanes disagree at a branch that they must take together";
        return block_successor(block, taken);
    }
    bool goes_on_if_true = parks != block->successors.items[0].block;
    run->active &= goes_on_if_true ? taken : ~taken;
    return run->active ? block_successor(block, goes_on_if_true) : parks;
}
