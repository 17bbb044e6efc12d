/* Everything that `eqsel check` does but print. */
#pragma once
#include "check/run/compare.h"
#include "driver/compile.h"

typedef struct {
    const char *name;
    comparison outcome; /* `why_not` also covers a function that is left to LLVM */
} checked_function;
typedef VEC(checked_function) checked_functions;

/* Selects each function of the input, and compares it with its IR. With `llvm_selects`, the instructions are
 * those that llc selects, with the meanings that our rules give them. The result lives in `mem`. */
bool check_module(arena *mem, const ir_input *input, const compile_options *how, const comparison_options *options,
                  bool llvm_selects, checked_functions *result, diag *error);
