/* What the files that prepare a function share. */
#pragma once
#include "select/hooks.h"

/* How a value is cut into registers: between blocks, or as `argument` of `signature`. */
typedef struct {
    const ir_signature *signature;
    const ir_argument *argument;
    widening widened;
} crossing;

typedef VEC(ir_type) type_vec;

/* Both have an item for each node of the input. The facts are found when first needed. */
widening *find_widened(lowering *lower);
const ir_facts *lower_facts(lowering *lower);

/* An item for each node of the input; NULL if none is a counter. */
counter *find_counters(const lowering *lower);
/* Both give IR_NONE unless they apply: to a counter that has already advanced, and to a step that an access made. */
ir_value lower_from_step(lowering *lower, ir_value old);
ir_value lower_repeated_step(const lowering *lower, ir_value old);

void part_types(lowering *lower, crossing how, ir_type type, type_vec *types);
void split_into_parts(lowering *lower, crossing how, ir_value value, index_vec *parts);
/* Takes as many of `*parts` as the type needs. */
ir_value join_parts(lowering *lower, crossing how, ir_type type, const ir_value **parts);

/* A node that indexes a side table. `operand` is IR_NONE if it has none. */
ir_value lower_entry_node(lowering *lower, ir_op op, ir_type type, uint32_t entry, ir_value operand);

/* Gives the state of memory after the target's own entry code. */
ir_value lower_parameters(lowering *lower, ir_value state);
void lower_returned(lowering *lower, const ir_block *old, ir_block *block);
/* Both also set what the call's results become. */
void lower_call(lowering *lower, ir_value old, const char *library_name);
void lower_intrinsic(lowering *lower, ir_value old);
/* Gives each part of a signature a location. NULL if the function has failed. */
call_layout *lay_out_signature(lowering *lower, const ir_signature *signature, const uint16_t *places);

/* The result of the first `refine` rule that matches, or IR_NONE. */
ir_value lower_refined(lowering *lower, ir_value old);
