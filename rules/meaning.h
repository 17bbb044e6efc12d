/* The meaning of the operators that ir/eval.h leaves out: those that rule files define, and the atomic ones. Each is
 * given as a term of simpler operators, so that the prover and the interpreters read the same one. */
#pragma once
#include "rules/rewrite.h"

/* Like ir_op_accepts, for any operator of the set. */
bool operator_accepts(const rule_set *set, ir_op op, ir_type result, const ir_type *operands);

/* Builds a defined operator's `means` from operands of these types. False if it has none. */
bool operator_expand(const rule_set *set, ir_op op, ir_type type, const uint32_t *args, const ir_type *types,
                     const term_builder *builder, uint32_t *value);

/* What `rmw` or `cmpxchg` reads and writes, given the type of its third operand. */
ir_type atomic_value_type(ir_op op, ir_type operand);
/* Builds the value that it leaves where `old` was. */
uint32_t atomic_update(ir_op op, uint32_t old, const uint32_t *args, const ir_type *types, const term_builder *builder);

/* A constant's 128 bits are zero-extended, so a wider type cannot hold a negative one. */
static inline bool constant_fits(ir_type type, int128 number) {
    return ir_bits(type) <= 128 || number >= 0;
}
