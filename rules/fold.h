/* Operators on constants. */
#pragma once
#include "rules/expr.h"

/* The lane of the constant that an operator gives from constant operands. False if that is not one constant in every
 * lane, if it is a NaN that the processor chooses, or if the operator must stay. */
bool fold_operator(const rule_set *set, feature_set features, ir_op op, ir_type type, const rule_binding *operands,
                   uint128 *lane);
