/* From LLVM IR to assembly: everything that `eqsel opt` does but print. */
#pragma once
#include "driver/selection.h"

typedef enum { EMIT_ASSEMBLY, EMIT_OBJECT, EMIT_MIR, EMIT_DAG, EMIT_EGRAPH } emit_kind;

typedef struct {
    llc_options llc;
    session_options session;
    selection_options selection;
    emit_kind emit;
    bool forbid_fallback;
    bool want_stats;
} compile_options;

typedef struct {
    text output;
    text stats;          /* JSON */
    string_vec warnings; /* llc's, and one for each function left to LLVM */
    uint32_t functions, left_to_llvm;
    rewrite_log log;
} compilation;

/* The result lives in `mem`. It has the warnings even after a failure. */
bool compile(arena *mem, const ir_input *input, const compile_options *options, compilation *result, diag *error);
