/* The meaning of whole values. */
#include "ir/eval_parts.h"

enum { WORDS = IR_DATUM_BITS / 64 };

static uint32_t at_most(uint32_t count, uint32_t limit) {
    return count < limit ? count : limit;
}

/* These two move up to 64 bits. */
static uint64_t read_bits(const ir_datum *datum, uint32_t offset, uint32_t count) {
    uint32_t word = offset / 64;
    uint128 window = datum->words[word] | (word + 1 < WORDS ? (uint128)datum->words[word + 1] << 64 : 0);
    return (uint64_t)(window >> offset % 64 & ir_low_bits(count));
}

static void write_bits(ir_datum *datum, uint32_t offset, uint32_t count, uint64_t value) {
    uint128 mask = ir_low_bits(count) << offset % 64;
    uint128 moved = (uint128)value << offset % 64 & mask;
    for (uint32_t word = offset / 64; mask; word++, mask >>= 64, moved >>= 64)
        datum->words[word] = (datum->words[word] & ~(uint64_t)mask) | (uint64_t)moved;
}

ir_datum ir_datum_slice(const ir_datum *datum, uint32_t offset, ir_type type) {
    ir_datum piece = {.type = type};
    for (uint32_t at = 0; at < ir_size(type); at += 64)
        piece.words[at / 64] = read_bits(datum, offset + at, at_most(ir_size(type) - at, 64));
    return piece;
}

void ir_datum_insert(ir_datum *datum, uint32_t offset, const ir_datum *piece) {
    for (uint32_t at = 0; at < ir_size(piece->type); at += 64)
        write_bits(datum, offset + at, at_most(ir_size(piece->type) - at, 64), piece->words[at / 64]);
}

uint128 ir_datum_lane(const ir_datum *datum, uint32_t lane) {
    uint32_t bits = ir_bits(datum->type);
    uint128 low = read_bits(datum, lane * bits, at_most(bits, 64));
    return bits > 64 ? low | (uint128)read_bits(datum, lane * bits + 64, at_most(bits - 64, 64)) << 64 : low;
}

void ir_datum_set_lane(ir_datum *datum, uint32_t lane, uint128 value) {
    uint32_t bits = ir_bits(datum->type);
    for (uint32_t at = 0; at < bits; at += 64, value >>= 64)
        write_bits(datum, lane * bits + at, at_most(bits - at, 64), (uint64_t)value);
}

ir_datum ir_datum_splat(ir_type type, uint128 lane) {
    ir_datum datum = {.type = type};
    for (uint32_t i = 0; i < ir_lanes(type) && (i + 1) * ir_bits(type) <= IR_DATUM_BITS; i++)
        ir_datum_set_lane(&datum, i, lane);
    return datum;
}

/* 0 past the last lane. */
static ir_datum whole_lane(const ir_datum *datum, uint64_t lane) {
    ir_type type = ir_lane_type(datum->type);
    if (lane >= ir_lanes(datum->type))
        return (ir_datum){.type = type};
    return ir_datum_slice(datum, (uint32_t)lane * ir_bits(type), type);
}

static bool eval_wide_lanes(ir_op op, const ir_datum *operands, ir_datum *result) {
    for (uint32_t lane = 0; lane < ir_lanes(result->type); lane++) {
        ir_datum inputs[IR_MAX_ARITY] = {0};
        for (uint32_t i = 0; i < ir_ops[op].arity; i++)
            inputs[i] = whole_lane(&operands[i], lane);
        ir_datum output = {.type = ir_lane_type(result->type)};
        if (!ir_eval_wide(op, inputs, &output))
            return false;
        ir_datum_insert(result, lane * ir_bits(result->type), &output);
    }
    return true;
}

static bool eval_lanes(ir_op op, const ir_datum *operands, ir_datum *result) {
    ir_type operand = ir_lane_type(operands[op == IR_SELECT].type);
    if (ir_bits(operand) > 128 || ir_bits(result->type) > 128)
        return eval_wide_lanes(op, operands, result);
    for (uint32_t lane = 0; lane < ir_lanes(result->type); lane++) {
        uint128 inputs[IR_MAX_ARITY] = {0};
        for (uint32_t i = 0; i < ir_ops[op].arity; i++)
            inputs[i] = ir_datum_lane(&operands[i], lane);
        uint128 value = 0;
        if (!ir_eval_lane(op, ir_lane_type(result->type), operand, inputs, &value))
            return false;
        ir_datum_set_lane(result, lane, value);
    }
    return true;
}

static bool reduce(ir_op step, const ir_datum *vector, ir_datum *result) {
    *result = whole_lane(vector, 0);
    for (uint32_t lane = 1; lane < ir_lanes(vector->type); lane++) {
        ir_datum inputs[IR_MAX_ARITY] = {*result, whole_lane(vector, lane)};
        if (!eval_lanes(step, inputs, result))
            return false;
    }
    return true;
}

static void shuffle(const ir_datum *operands, ir_datum *result) {
    uint32_t lanes = ir_lanes(operands[0].type);
    for (uint32_t lane = 0; lane < ir_lanes(result->type); lane++) {
        uint64_t source = read_bits(&operands[2], lane * 8, 8);
        ir_datum value = source < lanes ? whole_lane(&operands[0], source) : whole_lane(&operands[1], source - lanes);
        ir_datum_insert(result, lane * ir_bits(result->type), &value);
    }
}

static void lanes_at(const ir_datum *operands, ir_datum *result) {
    for (uint32_t lane = 0; lane < ir_lanes(result->type); lane++) {
        ir_datum value = whole_lane(&operands[0], (uint64_t)ir_datum_lane(&operands[1], lane));
        ir_datum_insert(result, lane * ir_bits(result->type), &value);
    }
}

static bool eval_whole(ir_op op, const ir_datum *operands, ir_datum *result) {
    ir_type type = result->type;
    switch (op) {
    case IR_BITCAST:
    case IR_LO: *result = ir_datum_slice(operands, 0, type); return true;
    case IR_HI: *result = ir_datum_slice(operands, ir_size(operands[0].type) - ir_size(type), type); return true;
    case IR_PAIR:
        ir_datum_insert(result, 0, &operands[0]);
        ir_datum_insert(result, ir_size(operands[0].type), &operands[1]);
        return true;
    case IR_SPLAT:
        for (uint32_t lane = 0; lane < ir_lanes(type); lane++)
            ir_datum_insert(result, lane * ir_bits(type), operands);
        return true;
    case IR_EXTRACT: *result = whole_lane(operands, operands[1].words[0]); return true;
    case IR_INSERT:
        *result = operands[0];
        if (operands[2].words[0] < ir_lanes(type))
            ir_datum_insert(result, (uint32_t)operands[2].words[0] * ir_bits(type), &operands[1]);
        return true;
    case IR_SHUFFLE: shuffle(operands, result); return true;
    case IR_LANES_AT: lanes_at(operands, result); return true;
    case IR_RAMP:
        for (uint32_t lane = 0; lane < ir_lanes(type); lane++)
            ir_datum_set_lane(result, lane, ir_datum_lane(operands, lane) * lane);
        return true;
    case IR_REDUCE_ADD: return reduce(IR_ADD, operands, result);
    case IR_REDUCE_MUL: return reduce(IR_MUL, operands, result);
    case IR_REDUCE_AND: return reduce(IR_AND, operands, result);
    case IR_REDUCE_OR: return reduce(IR_OR, operands, result);
    case IR_REDUCE_XOR: return reduce(IR_XOR, operands, result);
    case IR_REDUCE_UMIN: return reduce(IR_UMIN, operands, result);
    case IR_REDUCE_UMAX: return reduce(IR_UMAX, operands, result);
    case IR_REDUCE_SMIN: return reduce(IR_SMIN, operands, result);
    case IR_REDUCE_SMAX: return reduce(IR_SMAX, operands, result);
    default: return false;
    }
}

bool ir_eval(ir_op op, ir_type type, const ir_datum *operands, ir_datum *result) {
    if (op >= IR_GENERIC_OPS || ir_size(type) > IR_DATUM_BITS)
        return false;
    for (uint32_t i = 0; i < ir_ops[op].arity; i++)
        if (ir_size(operands[i].type) > IR_DATUM_BITS)
            return false;
    ir_datum value = {.type = type}; /* `result` may be one of the operands */
    if (!(ir_is_lane_wise(op) ? eval_lanes(op, operands, &value) : eval_whole(op, operands, &value)))
        return false;
    *result = value;
    return true;
}
