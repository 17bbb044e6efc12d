/* The operators from which terms are built: the generic ones, and those that the target's instructions compute. */
#pragma once
#include "bench/discover/column.h"
#include "rules/prove/typings.h"
#include "select/select.h"

/* A value this narrow, such as a condition code or the flags, can be tried with all its values. */
enum { CODE_BITS = 4 };

static inline bool is_code(ir_type type) {
    return ir_bits(type) > 1 && ir_bits(type) <= CODE_BITS;
}

typedef enum {
    OPERAND_ANY,
    OPERAND_VARIABLE,  /* not a constant */
    OPERAND_AMOUNT,    /* if a constant, one below the width */
    OPERAND_IMMEDIATE, /* a constant: a code, or a position or a count of bits */
} operand_kind;

/* One operator at one typing. */
typedef struct {
    ir_op op;
    uint8_t arity;
    bool commutes;
    ir_type type, operand_types[IR_MAX_ARITY];
    operand_kind operand_kinds[IR_MAX_ARITY];
    expression plain; /* its inputs are its operands */
    uint32_t steps;   /* for one column */
} component;
typedef VEC(component) component_vec;

/* The types of up to 64 bits that `code` has, with those of conditions and of the flags. */
type_list component_types(arena *mem, const rule_set *rules, const expression *code);
/* Each operator at each of those types. Dear ones, such as divisions, only if `code` has them. */
component_vec components_for(arena *mem, const select_job *job, const expression *code);
