/* What the files behind ir/eval.h share. */
#pragma once
#include "ir/eval.h"

/* ir_eval_lane, for an operator that takes or gives a float. */
uint128 ir_eval_float(ir_op op, ir_type result, ir_type operand, const uint128 *operands);
/* Whether fptoui or fptosi gives the float's integer part, rather than saturating. */
bool ir_float_fits(ir_op op, ir_type result, ir_type operand, uint128 value);

/* `type` worth of bits, from bit `offset` on. */
ir_datum ir_datum_slice(const ir_datum *datum, uint32_t offset, ir_type type);
/* Overwrites the bits from `offset` on with those of `piece`. */
void ir_datum_insert(ir_datum *datum, uint32_t offset, const ir_datum *piece);

/* A lane-wise integer operator on scalars of any width. `result` has its type and is zero. */
bool ir_eval_wide(ir_op op, const ir_datum *operands, ir_datum *result);
