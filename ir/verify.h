/* Checks what ir/function.h promises of a function. */
#pragma once
#include "ir/function.h"
#include "support/diag.h"

/* False, with the first fault. Operators that rule files define are checked for all but their arity and types. */
bool ir_verify(const ir_function *function, diag *fault);
