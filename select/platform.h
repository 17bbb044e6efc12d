/* What selection asks of LLVM about the function in hand. */
#pragma once
#include "ir/builder.h"
#include "support/diag.h"

typedef struct platform platform;
struct platform {
    /* Appends a call of a library routine. Each of `results` comes with its type, and gets its value. */
    bool (*call_library)(platform *self, ir_builder *at, const char *name, const ir_arguments *arguments,
                         ir_arguments *results, diag *why_not);
    bool (*may_alias)(platform *self, const ir_access_entry *first, const ir_access_entry *second);
    const char *frame_setup, *frame_destroy; /* the opcodes of the markers around a call */
};
