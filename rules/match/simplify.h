/* Steps made quicker to take, for matching. Proofs and messages read the steps as written. */
#pragma once
#include "rules/expr.h"

/* Expands calls, folds what becomes constant, and gives each operand of an `and` a step of its own. The list is in
 * `scratch`, and its expressions in `mem`. */
step_vec steps_simplify(arena *mem, arena *scratch, const step_vec *steps);
