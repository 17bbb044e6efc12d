/* What the files that prepare a function share. */
#pragma once
#include "select/hooks.h"

typedef VEC(ir_type) type_vec;

/* Of each node of the input. They are found when first needed. */
const ir_facts *lower_facts(lowering *lower);

/* Both give IR_NONE unless they apply: to a counter that has already advanced, and to an increment that an access made.
 */
ir_value lower_from_increment(lowering *lower, ir_value old);
ir_value lower_repeated_increment(const lowering *lower, ir_value old);

/* A value crosses blocks in parts that each fit a register. */
void part_types(lowering *lower, widening how, ir_type type, type_vec *types);
void split_into_parts(lowering *lower, widening how, ir_value value, index_vec *parts);
/* Takes as many of `*parts` as the type needs. */
ir_value join_parts(lowering *lower, widening how, ir_type type, const ir_value **parts);

/* A node that indexes a side table. `operand` is IR_NONE if it has none. */
ir_value lower_entry_node(lowering *lower, ir_op op, ir_type type, uint32_t entry, ir_value operand);

void lower_signature(lowering *lower);
ir_value lower_parameter(lowering *lower, const ir_node *old);
void lower_returned(lowering *lower, const ir_block *old, ir_block *block);
/* These also set what the call's results become. */
void lower_call(lowering *lower, ir_value old);
void lower_library_call(lowering *lower, ir_value old, const char *name);
void lower_intrinsic(lowering *lower, ir_value old);

/* The operator without its flags. */
ir_value lower_unrefined(lowering *lower, ir_value old);
/* The result of the first `refine` rule that matches, or IR_NONE. */
ir_value lower_refined(lowering *lower, ir_value old);
