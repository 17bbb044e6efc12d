/* Deciding Z3's formulas with decision diagrams. Shifts, masks, sums and comparisons have small ones at any width,
 * where a search for satisfying bits takes seconds. */
#pragma once
#include "rules/prove/smt.h"

typedef enum {
    ORDER_BY_BIT,          /* bit 0 of every variable, then bit 1, and so on */
    ORDER_CONSTANTS_FIRST, /* likewise, but all constants and facts before any value */
    ORDER_HIGH_FIRST,      /* from the top bit down, so that an exponent precedes its fraction */
    ORDER_BY_LIMB,         /* bit 0 of every limb of every variable, and so on, as long multiplication adds them */
    ORDER_COUNT,
} diagram_order;

typedef enum { DIAGRAM_IMPOSSIBLE, DIAGRAM_MAY_HOLD, DIAGRAM_TOO_LARGE } diagram_answer;

/* Whether both can hold at once. An operator that this does not know may give anything. */
diagram_answer diagram_decide(const smt *s, Z3_ast assumed, Z3_ast formula, diagram_order order, uint32_t steps);

typedef VEC(uint128) value_list;

/* Every value that a variable of up to 128 bits may have under the assumption. False if there are more than `most`, or
 * the steps run out. */
bool diagram_values(const smt *s, Z3_ast assumed, Z3_ast variable, diagram_order order, uint32_t steps, uint32_t most,
                    value_list *found);
