/* Cutting a value into parts that each fit a register, and putting it together again. The recursion halves a type. */
#include "select/legalize/prepare.h"

/* IR_NO_TYPE if the value splits. */
static ir_type travelling_type(lowering *lower, widening how, ir_type type) {
    ir_type travelling = how.type ? how.type : lower->hooks->held_as(lower, type);
    if (travelling == IR_NO_TYPE && ir_lo_type(type) == IR_NO_TYPE) {
        lower_refuse(lower, "a value of type %s", ir_type_name(type).chars);
        return type;
    }
    return travelling;
}

/* A mask's lanes are filled, as comparisons leave them. */
static ir_op extension(widening how, ir_type type) {
    return how.is_signed || (ir_is_vector(type) && ir_bits(type) == 1) ? IR_SEXT : IR_ZEXT;
}

static ir_value reinterpret(lowering *lower, ir_value value, ir_type type) {
    return lowered_type(lower, value) == type ? value : LOWER(lower, IR_BITCAST, type, value);
}

/* Changes the width of the lanes, or else the width of the whole value. */
static ir_value resize(lowering *lower, ir_op op, ir_value value, ir_type to) {
    ir_type from = lowered_type(lower, value);
    if (ir_size(from) == ir_size(to))
        return reinterpret(lower, value, to);
    if (ir_is_int(from) && ir_is_int(to) && ir_lanes(from) == ir_lanes(to))
        return LOWER(lower, op, to, value);
    ir_value bits = reinterpret(lower, value, ir_int(ir_size(from)));
    return reinterpret(lower, LOWER(lower, op, ir_int(ir_size(to)), bits), to);
}

/* A float or a vector may travel as its bits, which may then take several registers. */
static bool splits_as_bits(lowering *lower, widening how, ir_type type, ir_type travelling) {
    return travelling != type && travelling == ir_int(ir_size(type)) &&
           travelling_type(lower, how, travelling) == IR_NO_TYPE;
}

void part_types(lowering *lower, widening how, ir_type type, type_vec *types) {
    ir_type travelling = travelling_type(lower, how, type);
    if (splits_as_bits(lower, how, type, travelling)) {
        type = travelling;
    } else if (travelling != IR_NO_TYPE) {
        vec_push(lower->mem, types, travelling);
        return;
    }
    part_types(lower, how, ir_lo_type(type), types);
    part_types(lower, how, ir_hi_type(type), types);
}

void split_into_parts(lowering *lower, widening how, ir_value value, index_vec *parts) {
    ir_type type = lowered_type(lower, value);
    ir_type travelling = travelling_type(lower, how, type);
    if (splits_as_bits(lower, how, type, travelling)) {
        type = travelling;
        value = reinterpret(lower, value, type);
    } else if (travelling != IR_NO_TYPE) {
        vec_push(lower->mem, parts, resize(lower, extension(how, type), value, travelling));
        return;
    }
    split_into_parts(lower, how, LOWER(lower, IR_LO, ir_lo_type(type), value), parts);
    split_into_parts(lower, how, LOWER(lower, IR_HI, ir_hi_type(type), value), parts);
}

ir_value join_parts(lowering *lower, widening how, ir_type type, const ir_value **parts) {
    ir_type travelling = travelling_type(lower, how, type);
    if (splits_as_bits(lower, how, type, travelling))
        return reinterpret(lower, join_parts(lower, how, travelling, parts), type);
    if (travelling != IR_NO_TYPE) {
        ir_value part = *(*parts)++;
        return resize(lower, IR_TRUNC, part, type);
    }
    ir_value lo = join_parts(lower, how, ir_lo_type(type), parts);
    ir_value hi = join_parts(lower, how, ir_hi_type(type), parts);
    return LOWER(lower, IR_PAIR, type, lo, hi);
}
