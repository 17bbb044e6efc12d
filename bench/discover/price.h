/* What selected code costs. */
#pragma once
#include "bench/discover/expression.h"
#include "select/select.h"

typedef struct {
    double price, instructions;
} code_price;

/* One use of an `inst` or an `operand`, without its own operands. */
code_price tile_price(const select_job *job, const rule *tile, const rule_env *env);
/* Selects the job's function, and weights each block by its frequency. False if it is left to LLVM. */
bool function_price(arena *mem, const select_job *job, code_price *total);
/* Selects a function that only returns the expression, for the job's processor. */
bool expression_price(arena *mem, const select_job *job, const expression *formula, code_price *total);
