#pragma once
#include "ir/function.h"

/* For a legalized function, whose branches are nodes. Predecessors, dominators and loops are left as they were. */
void ir_fold_branches(ir_function *function, const ir_facts *facts);
