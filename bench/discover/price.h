/* What selected code costs. */
#pragma once
#include "bench/discover/window.h"
#include "select/select.h"

/* The price is in units of the simplest instruction. Both are infinite for code that is left to LLVM. */
typedef struct {
    double price, instructions;
} code_price;

/* Selects the job's function, and weights each block by its frequency. `fired` is as in rewrite_log. */
code_price function_price(const select_job *job, uint32_t *fired);
/* Selects a function that only computes the window, for the job's processor. */
code_price window_price(const select_job *job, const window *subject);

/* Less than this is rounding, or a preference between equals. */
static inline bool is_cheaper(code_price a, code_price b) {
    return a.price < b.price - 0.05;
}
