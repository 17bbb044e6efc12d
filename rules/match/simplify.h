/* Guards made quicker to check, for matching. Proofs and messages read the guards as written. */
#pragma once
#include "rules/expr.h"

/* Expands calls, folds what becomes constant, and gives each operand of an `and` a guard of its own. The list is in
 * `scratch`, and its expressions in `mem`. */
guard_vec guards_simplify(arena *mem, arena *scratch, const guard_vec *guards);
