/* A file of IR, parsed and ready for LLVM's code generator. */
#pragma once
#include "driver/input.h"
#include "select/target.h"
#include "llvm/module.h"

typedef struct {
    arena *mem;
    const char *name; /* of the input */
    const target *target;
    host_module *host;
    string_vec warnings; /* LLVM's */
    double parse_seconds;
} module;

/* The strings in `options` must outlive the module; `input` need not. */
module *module_open(const ir_input *input, const codegen_options *options, diag *error);
void module_free(module *opened);
