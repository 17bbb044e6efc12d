/* The meaning of the generic operators that are functions of their operands. */
#pragma once
#include "ir/op.h"

/* Whether each lane of the result is a function of that lane of the operands. */
bool ir_is_lane_wise(ir_op op);

/* One lane of a lane-wise operator, for lanes of up to 128 bits. `result` and `operand` are lane types, the second
 * that of the first operand (of the arms, for select). False if the operator is not lane-wise, or a lane is wider. */
bool ir_eval_lane(ir_op op, ir_type result, ir_type operand, const uint128 *operands, uint128 *value);

enum { IR_DATUM_BITS = 1024 };

/* A whole value. Lanes are packed from bit 0, and the bits past the last are zero. */
typedef struct {
    ir_type type;
    uint64_t words[IR_DATUM_BITS / 64];
} ir_datum;

/* The low 128 bits of a lane. */
uint128 ir_datum_lane(const ir_datum *datum, uint32_t lane);
void ir_datum_set_lane(ir_datum *datum, uint32_t lane, uint128 value);
ir_datum ir_datum_splat(ir_type type, uint128 lane);

/* False if the operator is no function of its operands, or a type is too large. */
bool ir_eval(ir_op op, ir_type type, const ir_datum *operands, ir_datum *result);

/* Whether an instruction with these flags gives poison in a lane. Arguments are as for ir_eval_lane. */
bool ir_lane_is_poison(ir_op op, ir_flags flags, ir_type result, ir_type operand, const uint128 *operands);
