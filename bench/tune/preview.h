/* Selecting a function without compiling it, to see cheaply whether a section changes its code. */
#pragma once
#include "bench/tune/tuning.h"
#include "bench/workload.h"
#include "rules/cost_section.h"

typedef struct preview preview;

typedef struct {
    /* Sees each function, which it may select any number of times. */
    void (*visit)(void *context, preview *function, const char *name);
    /* As in host_client. It is asked first, and settings given to preview_select must agree. NULL if there is none. */
    bool (*leaves_induction)(void *context, const char *name);
    void *context;
} preview_visitor;

bool preview_program(const tuning *subject, const workload *program, preview_visitor visitor, diag *error);

typedef struct {
    uint64_t digest; /* of its instructions; 0 if it is left to LLVM */
    uint32_t calls;
} previewed_code;

/* What the function gets from the base model with these settings. Sets the entry in `used` of each timing class that
 * its instructions have. */
previewed_code preview_select(preview *function, cost_settings settings, bool *used);
