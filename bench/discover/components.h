/* The target's instructions and operands, made concrete at the types and constants that one expression suggests. */
#pragma once
#include "bench/discover/price.h"
#include "check/emulate/uses.h"

typedef VEC(uint64_t) number_vec;

/* Where a value is, and as what. */
typedef struct {
    uint16_t operand_class;
    ir_type type;
} value_sort;

typedef struct {
    expression meaning, plain; /* the second in generic operators */
    value_sort inputs[EXPRESSION_MAX_INPUTS], result;
    uint32_t input_count;
    code_price cost;
} component;
typedef VEC(component) component_vec;

typedef struct {
    const rule *tile;
    const rule_output *output;
    typing_vec typings;
} typed_tile;

/* What lasts from one expression to the next. */
typedef struct {
    const select_job *job; /* for its processor and costs */
    uint16_t bank;         /* of integers */
    use_maker registers;
    VEC(typed_tile) tiles;
} component_source;

component_source component_source_new(arena *mem, const select_job *job);
/* The expression's constants, and some that are derived from them. */
number_vec constants_near(arena *mem, const expression *formula);
component_vec components_for(arena *mem, const component_source *source, const expression *formula);
