#include "check/run/reference.h"

#include "ir/bits.h"
#include "ir/eval_parts.h"
#include "rules/prove/claim.h"
#include "rules/prove/transfer.h"

#include <stdlib.h>

reference_thread *reference_thread_new(arena *mem, const rule_set *rules, const ir_function *function,
                                       sparse_memory *memory) {
    reference_thread *thread = ARENA_NEW(mem, reference_thread);
    thread->run =
        (evaluator){mem, rules, function, address_map_new(mem, function), .memory = memory, .vscale = CHECKED_VSCALE};
    thread->values = ARENA_ARRAY(mem, open_value, function->nodes.count);
    return thread;
}

bool datum_is_zero(const ir_datum *datum) {
    uint64_t bits = 0;
    for (uint32_t at = 0; at < ir_size(datum->type); at += 64)
        bits |= datum->words[at / 64];
    return !bits;
}

static int by_value(const void *key, const void *promise) {
    ir_value a = *(const ir_value *)key;
    ir_value b = ((const ir_promise *)promise)->value;
    return (a > b) - (a < b);
}

const ir_facts *promise_of(const ir_function *function, ir_value node) {
    if (!function->promises.count)
        return NULL;
    const ir_promise *found =
        bsearch(&node, function->promises.items, function->promises.count, sizeof *found, by_value);
    return found ? &found->facts : NULL;
}

void reference_set(reference_thread *thread, ir_value node, const open_value *value) {
    thread->values[node] = *value;
    const ir_facts *promised = promise_of(thread->run.function, node);
    ir_type type = value->bits.type;
    for (uint32_t lane = 0; promised && ir_bits(type) <= 128 && lane < ir_lanes(type); lane++)
        thread->undefined |=
            !facts_allow(promised, type, ir_datum_lane(&value->bits, lane)) || !datum_is_zero(&value->unknown);
}

uint64_t reference_decide(reference_thread *thread, ir_value node) {
    thread->undefined |= !datum_is_zero(&thread->values[node].unknown);
    return thread->values[node].bits.words[0];
}

static void open_lane(ir_datum *unknown, uint32_t lane) {
    ir_datum ones = {0};
    memset(ones.words, 0xff, sizeof ones.words);
    ones = ir_datum_slice(&ones, 0, ir_lane_type(unknown->type));
    ir_datum_insert(unknown, lane * ir_bits(unknown->type), &ones);
}

static void open_all(ir_datum *unknown) {
    for (uint32_t lane = 0; lane < ir_lanes(unknown->type); lane++)
        open_lane(unknown, lane);
}

static uint128 nan_freedom(uint32_t bits) {
    return (uint128)1 << (bits - 1) | (ir_float_quiet_bit(bits) - 1);
}

/* Arithmetic and comparisons read nothing of a quiet NaN but that it is one. */
static bool lane_is_open(const open_value *operand, uint32_t lane, bool reads_number) {
    ir_type type = operand->bits.type;
    ir_datum unknown = ir_datum_slice(&operand->unknown, lane * ir_bits(type), ir_lane_type(type));
    uint128 bits = ir_datum_lane(&operand->bits, lane);
    if (reads_number && ir_is_float(type) && ir_float_is_nan(bits, ir_bits(type)) &&
        !ir_float_is_signalling(bits, ir_bits(type)))
        return ir_datum_lane(&unknown, 0) & ~nan_freedom(ir_bits(type));
    return !datum_is_zero(&unknown);
}

static bool divides(ir_op op) {
    return op >= IR_UDIV && op <= IR_SREM;
}

static bool lane_is_poison(reference_thread *thread, const ir_node *node, const open_value *const *operands,
                           uint32_t lane) {
    ir_type operand = ir_lane_type(operands[node->op == IR_SELECT]->bits.type);
    if (!node->flags)
        return false;
    /* Over 128 bits, flags are taken to be broken, but a shift by a constant is common enough to look at. */
    if (ir_bits(operand) > 128 || ir_bits(node->type) > 128)
        return node->flags != IR_PARTIAL || node->op < IR_SHL || node->op > IR_ASHR || ir_is_vector(node->type) ||
               thread->run.function->nodes.items[node->args[1]].op != IR_CONST ||
               ir_datum_lane(&operands[1]->bits, 0) >= ir_bits(operand);
    uint128 lanes[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < node->arity; i++)
        lanes[i] = ir_datum_lane(&operands[i]->bits, lane);
    ir_type result = ir_lane_type(node->type);
    if (divides(node->op))
        thread->undefined |= ir_lane_is_poison(node->op, node->flags & IR_PARTIAL, result, operand, lanes);
    return ir_lane_is_poison(node->op, node->flags, result, operand, lanes);
}

static void open_float_lane(const ir_node *node, open_value *result, uint32_t lane) {
    uint32_t bits = ir_bits(node->type);
    uint128 value = ir_datum_lane(&result->bits, lane);
    uint128 sign = (uint128)1 << (bits - 1);
    uint128 unknown = ir_datum_lane(&result->unknown, lane);
    if (claim_makes_nan(node->op) && ir_float_is_nan(value, bits))
        unknown |= nan_freedom(bits);
    if ((node->flags & IR_NSZ) && !(value & ~sign))
        unknown |= sign;
    if (claim_makes_nan(node->op) && (node->flags & (IR_CONTRACT | IR_ARCP | IR_AFN | IR_REASSOC)))
        unknown = ir_low_bits(bits);
    ir_datum_set_lane(&result->unknown, lane, unknown);
}

static void open_lanes(reference_thread *thread, const ir_node *node, const open_value *const *operands,
                       open_value *result) {
    ir_op op = node->op;
    bool moves_bits = op == IR_SELECT || op == IR_PIN || op == IR_FNEG || op == IR_FABS || op == IR_COPYSIGN;
    if (moves_bits) {
        ir_datum masks[3] = {op == IR_SELECT ? operands[0]->bits : operands[0]->unknown};
        for (uint32_t i = 1; i < node->arity; i++)
            masks[i] = operands[i]->unknown;
        (void)ir_eval(op == IR_FNEG || op == IR_FABS ? IR_PIN : op, node->type, masks, &result->unknown);
    }
    for (uint32_t lane = 0; lane < ir_lanes(node->type); lane++) {
        bool open = lane_is_poison(thread, node, operands, lane);
        for (uint32_t i = 0; i < (op == IR_SELECT ? 1U : moves_bits ? 0U : node->arity); i++)
            open |= lane_is_open(operands[i], lane, true);
        thread->undefined |= divides(op) && lane_is_open(operands[1], lane, false);
        if (open)
            open_lane(&result->unknown, lane);
        else if (ir_is_float(node->type))
            open_float_lane(node, result, lane);
    }
}

/* Operators that only move bits move the unknown ones alike. */
static void open_whole(const ir_node *node, const open_value *const *operands, open_value *result) {
    bool moves_bits = node->op >= IR_BITCAST && node->op <= IR_SHUFFLE;
    bool has_index = node->op >= IR_EXTRACT && node->op <= IR_SHUFFLE;
    ir_datum masks[IR_MAX_ARITY];
    bool open =
        node->op == IR_EITHER && memcmp(operands[0]->bits.words, operands[1]->bits.words, sizeof masks[0].words) != 0;
    for (uint32_t i = 0; i < node->arity; i++) {
        bool is_index = has_index && i + 1 == node->arity;
        masks[i] = is_index ? operands[i]->bits : operands[i]->unknown;
        open |= (is_index || !moves_bits) && !datum_is_zero(&operands[i]->unknown);
        open |= is_index && node->op != IR_SHUFFLE && (node->flags & IR_PARTIAL) &&
                masks[i].words[0] >= ir_lanes(masks[0].type);
    }
    if (open)
        open_all(&result->unknown);
    else if (moves_bits)
        (void)ir_eval(node->op, node->type, masks, &result->unknown);
}

static void access_memory(reference_thread *thread, const ir_node *node, const open_value *const *operands,
                          open_value *result) {
    evaluator *run = &thread->run;
    if (node->op != IR_LOAD && node->op != IR_STORE) {
        for (uint32_t i = 0; i < node->arity; i++)
            reference_decide(thread, node->args[i]);
        vec_each (use, &run->accesses) {
            ir_datum unknown;
            memory_load(evaluator_memory(run, use->access), &use->address, use->value.type, &unknown);
            thread->undefined |= !datum_is_zero(&unknown);
        }
        evaluator_commit(run);
        return;
    }
    const memory_use *use = run->accesses.items;
    reference_decide(thread, node->args[1]);
    if (node->op == IR_LOAD)
        memory_load(evaluator_memory(run, use->access), &use->address, node->type, &result->unknown);
    else
        memory_store(evaluator_memory(run, use->access), &use->address, &use->value, &operands[2]->unknown);
}

void reference_execute(reference_thread *thread, ir_value node) {
    evaluator *run = &thread->run;
    const ir_node *at = &run->function->nodes.items[node];
    open_value result = {{.type = at->type}, {.type = at->type}};
    if (at->op == IR_PHI || at->op == IR_PARAMETER || at->op == IR_RESULT || at->op == IR_START)
        return;
    if (at->op == IR_CONST) {
        thread->values[node] = (open_value){ir_datum_splat(at->type, at->constant), result.unknown};
        return;
    }
    evaluator_begin(run);
    const open_value *operands[IR_MAX_ARITY] = {0};
    uint32_t args[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < at->arity; i++) {
        operands[i] = &thread->values[at->args[i]];
        args[i] = evaluator_add(run, &operands[i]->bits);
        /* The state at the start of a block, or after a call, has no datum of its own. */
        run->values.items[args[i]].type = run->function->nodes.items[at->args[i]].type;
    }
    uint32_t value = evaluate_operator(run, at->op, at->type, args);
    result.bits = run->values.items[value];
    if (run->accesses.count)
        access_memory(thread, at, operands, &result);
    else if (ir_is_lane_wise(at->op))
        open_lanes(thread, at, operands, &result);
    else if (at->type != IR_STATE)
        open_whole(at, operands, &result);
    reference_set(thread, node, &result);
}

/* An undefined constant is 0, except as a phi's input. */
void reference_enter(reference_thread *thread, uint32_t from, uint32_t to) {
    const ir_function *function = thread->run.function;
    const ir_block *block = &function->blocks.items[to];
    evaluator_begin(&thread->run);
    for (ir_value node = block->first + 1; node < block->end; node++) {
        if (function->nodes.items[node].op != IR_PHI)
            continue;
        const ir_phi_input *input = function->phis.items[function->nodes.items[node].entry].inputs.items;
        while (input->block != from)
            input++;
        open_value value = thread->values[input->value];
        if (function->nodes.items[input->value].undefined)
            open_all(&value.unknown);
        evaluator_add(&thread->run, &value.bits);
        evaluator_add(&thread->run, &value.unknown);
    }
    const ir_datum *next = thread->run.values.items;
    for (ir_value node = block->first + 1; node < block->end; node++)
        if (function->nodes.items[node].op == IR_PHI) {
            thread->values[node] = (open_value){next[0], next[1]};
            next += 2;
        }
}
