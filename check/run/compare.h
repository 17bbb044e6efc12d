/* Running a function's IR and its selected instructions on the same inputs. */
#pragma once
#include "select/select.h"

typedef struct {
    uint32_t inputs;
    uint64_t seed;
    uint32_t steps;          /* IR operations for one input; what it did until then is still compared */
    const char *llc_code;    /* if not NULL, llc's Machine IR for the module, to run in the place of ours */
    const select_job *given; /* if not NULL, a GPU function as it was before LLVM's passes, to compare with too */
} comparison_options;

typedef struct {
    uint32_t complete; /* inputs that ran to the end */
    uint32_t partial;  /* those that were compared up to a call, then met the limit or undefined behaviour */
    uint32_t instructions, reached; /* of a GPU function: how many it has, and how many of those ran; else 0 */
    const char *difference;         /* an input and how the two differ on it, a line each; or NULL */
    const char *why_not;            /* why it cannot be run; or NULL */
} comparison;

/* Calls are not followed: each is an event, whose arguments and memory must agree, and which then changes memory. */
comparison compare_function(arena *mem, const select_job *job, const machine_function *function,
                            const comparison_options *options);
