#include "ir/op.h"

enum { OP_0 = 0 }; /* lets the table say 0 for no properties */

const ir_op_info ir_ops[IR_GENERIC_OPS] = {
#define OP(enumerator, name, arity, typing, properties) {name, arity, TYPING_##typing, OP_##properties},
#include "ir/ops.def"
#undef OP
};

const char *const ir_flag_names[IR_FLAG_COUNT] = {
    "nsw",  "nuw", "exact", "disjoint", "nneg", "partial", "nnan",
    "ninf", "nsz", "arcp",  "contract", "afn",  "reassoc", "repeated",
};

static bool is_data(ir_type type) {
    return (ir_is_int(type) || ir_is_float(type)) && ir_bits(type) > 0;
}

static bool is_scalar_int(ir_type type) {
    return ir_is_int(type) && !ir_is_vector(type);
}

static bool all_are(ir_type type, const ir_type *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (operands[i] != type)
            return false;
    return true;
}

static bool converts(ir_op op, ir_type to, ir_type from) {
    if (ir_mask_type(to) != ir_mask_type(from))
        return false;
    switch (op) {
    case IR_ZEXT:
    case IR_SEXT: return ir_is_int(from) && ir_is_int(to) && ir_bits(to) > ir_bits(from);
    case IR_TRUNC: return ir_is_int(from) && ir_is_int(to) && ir_bits(to) < ir_bits(from);
    case IR_FPEXT: return ir_is_float(from) && ir_is_float(to) && ir_bits(to) > ir_bits(from);
    case IR_FPTRUNC: return ir_is_float(from) && ir_is_float(to) && ir_bits(to) < ir_bits(from);
    case IR_UITOFP:
    case IR_SITOFP: return ir_is_int(from) && ir_is_float(to);
    default: return ir_is_float(from) && ir_is_int(to);
    }
}

static bool accepts_free(ir_op op, ir_type result, const ir_type *operands) {
    switch (op) {
    case IR_BITCAST:
        return is_data(result) && is_data(operands[0]) && ir_size(result) == ir_size(operands[0]) &&
               ir_is_scalable(result) == ir_is_scalable(operands[0]);
    case IR_LANES_AT:
        return is_data(result) && ir_is_int(operands[1]) && ir_bits(operands[1]) <= 64 &&
               result == ir_with_lane(operands[1], operands[0]);
    case IR_LOAD:
        return is_data(result) && ir_size(result) % 8 == 0 && operands[0] == IR_STATE && is_scalar_int(operands[1]);
    case IR_RETURNED: return is_data(result) && operands[0] == IR_STATE;
    case IR_SYMBOL:
    case IR_SLOT: return is_scalar_int(result);
    default: return true;
    }
}

static bool accepts_effect(ir_op op, ir_type result, const ir_type *operands) {
    if (result != IR_STATE || (ir_ops[op].arity > 0 && operands[0] != IR_STATE))
        return false;
    if (op == IR_STORE)
        return is_scalar_int(operands[1]) && is_data(operands[2]) && ir_size(operands[2]) % 8 == 0;
    return op != IR_BRANCH || operands[1] == IR_I1;
}

static bool accepts_lane(ir_op op, ir_type result, const ir_type *operands) {
    if (!is_data(result) || result != ir_lane_type(operands[0]))
        return false;
    return op == IR_EXTRACT ? operands[1] == IR_I32 : ir_is_int(result);
}

static bool has_carry_operands(const ir_type *operands) {
    return ir_is_int(operands[0]) && operands[1] == operands[0] && operands[2] == ir_mask_type(operands[0]);
}

static bool is_test(ir_kind kind, ir_type result, const ir_type *operands) {
    return ir_kind_of(operands[0]) == kind && operands[1] == operands[0] && result == ir_mask_type(operands[0]);
}

bool ir_op_accepts(ir_op op, ir_type result, const ir_type *operands) {
    if ((result != IR_STATE && !is_data(result)) || ir_size(result) > IR_MAX_TYPE_BITS)
        return false;
    uint32_t arity = ir_ops[op].arity;
    switch ((ir_typing)ir_ops[op].typing) {
    case TYPING_FREE: return accepts_free(op, result, operands);
    case TYPING_SAME:
        return all_are(result, operands, arity) && (op != IR_RAMP || (ir_is_int(result) && ir_bits(result) <= 128)) &&
               (op != IR_VSCALE || is_scalar_int(result));
    case TYPING_INT:
        return ir_is_int(result) && all_are(result, operands, arity) && (op != IR_BSWAP || ir_bits(result) % 8 == 0);
    case TYPING_FLOAT: return ir_is_float(result) && all_are(result, operands, arity);
    case TYPING_INT_TEST: return is_test(IR_KIND_INT, result, operands);
    case TYPING_FLOAT_TEST: return is_test(IR_KIND_FLOAT, result, operands);
    case TYPING_CARRY_IN: return has_carry_operands(operands) && result == operands[0];
    case TYPING_CARRY_OUT: return has_carry_operands(operands) && result == operands[2];
    case TYPING_SELECT:
        return is_data(result) && operands[0] == ir_mask_type(result) && all_are(result, operands + 1, 2);
    case TYPING_CONVERT: return converts(op, result, operands[0]);
    case TYPING_LO: return result == ir_lo_type(operands[0]);
    case TYPING_HI: return result == ir_hi_type(operands[0]);
    case TYPING_PAIR:
        return is_data(operands[0]) && operands[0] == ir_lo_type(result) && operands[1] == ir_hi_type(result);
    case TYPING_SPLAT: return is_data(result) && operands[0] == ir_lane_type(result);
    case TYPING_LANE: return accepts_lane(op, result, operands);
    case TYPING_INSERT: return operands[0] == result && operands[1] == ir_lane_type(result) && operands[2] == IR_I32;
    case TYPING_SHUFFLE:
        return operands[0] == operands[1] && ir_lane_type(result) == ir_lane_type(operands[0]) &&
               ir_lanes(result) <= 16 && operands[2] == IR_I128 && !ir_is_scalable(result | operands[0]);
    case TYPING_EFFECT: return accepts_effect(op, result, operands);
    }
    return false;
}
