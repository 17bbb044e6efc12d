/* A file of LLVM IR, as text or bitcode, before llc has read it. */
#pragma once
#include "support/diag.h"
#include "support/text.h"
#include "support/vec.h"

typedef struct {
    const char *name;  /* for messages */
    const char *bytes; /* followed by a zero */
    size_t size;
    bool is_file; /* whether llc can read the same bytes from the path `name` */
} ir_input;

/* "-" is standard input. */
bool input_read(arena *mem, const char *path, ir_input *input, diag *error);
bool input_is_bitcode(const ir_input *input);
/* The triple that it states; else the host's, as llc assumes. */
const char *input_triple(arena *mem, const ir_input *input, bool *stated, diag *error);
/* Those of `features` that every function in valid bitcode has, joined by commas. llc adds -mattr to each function's
 * features, so any other would override an attribute in the source. */
const char *input_common_features(arena *mem, const ir_input *input, string_vec features);
/* Makes valid IR into bitcode in which every function is optimised for size. */
bool input_mark_for_size(arena *mem, ir_input *input, diag *error);
