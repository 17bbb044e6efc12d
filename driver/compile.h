/* From LLVM IR to assembly: everything that `eqsel opt` does but print. */
#pragma once
#include "driver/module.h"
#include "driver/selection.h"

typedef enum { EMIT_ASSEMBLY, EMIT_OBJECT, EMIT_MIR, EMIT_DAG, EMIT_EGRAPH, EMIT_NOTHING } emit_kind;

typedef struct {
    codegen_options codegen;
    session_options session;
    selection_options selection;
    emit_kind emit;
    bool want_stats;
} compile_options;

typedef struct {
    text output;
    text stats;                /* JSON */
    string_vec warnings;       /* LLVM's, and one for each reason why functions were left to it */
    const selection *selected; /* NULL if it did not get that far */
} compilation;

/* The result lives in `mem`. It has the warnings even after a failure. */
bool compile(arena *mem, const ir_input *input, const compile_options *options, compilation *result, diag *error);
