/* A file of LLVM IR, as text or bitcode. */
#pragma once
#include "support/diag.h"
#include "support/text.h"

typedef struct {
    const char *name;  /* for messages */
    const char *bytes; /* followed by a zero */
    size_t size;
} ir_input;

/* "-" is standard input. */
bool input_read(arena *mem, const char *path, ir_input *input, diag *error);
