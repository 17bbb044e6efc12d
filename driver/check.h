/* Everything that `eqsel check` does but print. */
#pragma once
#include "check/run/compare.h"
#include "driver/compile.h"

typedef struct {
    const char *name;
    const char *fallback; /* why it is left to LLVM, or NULL */
    comparison outcome;   /* `why_not` also covers a function that is left to LLVM */
} checked_function;
typedef VEC(checked_function) checked_functions;

typedef struct {
    compile_options compile;
    comparison_options comparison;
    bool llvm_selects; /* run the instructions that LLVM selects, with the meanings that our rules give them */
    uint32_t threads;  /* 0 for one on each core */
    void (*progress)(void *context, uint32_t done, uint32_t all);
} check_options;

/* Selects each function of the input, and compares it with its IR. The result lives in `mem`. */
bool check_module(arena *mem, const ir_input *input, const check_options *options, checked_functions *result,
                  diag *error);
