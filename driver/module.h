/* A module between the two runs of llc: after its IR passes, and before register allocation. */
#pragma once
#include "driver/llc.h"
#include "select/target.h"

typedef struct {
    ir_function_summary summary;
    uint32_t alignment; /* that llc would give it; Machine IR must state it */
} module_function;

typedef struct {
    arena *mem;
    const char *name; /* of the input */
    llc_options llc;
    const target *target;
    const char *triple;  /* normalised */
    const char *refusal; /* if not NULL, why every function is left to LLVM */
    bool position_independent;
    ir_module *ir;
    VEC(module_function) functions; /* numbered as in `ir` */
    string_vec warnings;            /* llc's */
    double llc_seconds, parse_seconds;
} module;

/* The target that module_open would choose. */
const target *module_target(arena *mem, const ir_input *input, const llc_options *options, diag *error);
/* Runs llc's IR passes. The strings in `options` must outlive the module; `input` need not. */
module *module_open(const ir_input *input, const llc_options *options, diag *error);
void module_free(module *opened);

/* The whole Machine IR file. `documents` has machine_print_mir's text for each function, or NULL to leave it to LLVM.
 * That changes the function's IR, which must not be imported afterwards. */
void module_print_mir(module *opened, const char *const *documents, text *out);
/* Runs the rest of llc on that file, and appends assembly or an object file. */
bool module_finish(module *opened, const text *mir, bool as_object, text *out, diag *error);
