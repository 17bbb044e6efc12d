/* LLVM's code generator in our own process, set up as llc sets it up. */
#pragma once
#include "llvm/pass.h"

/* Strings are in llc's spelling, or NULL for its default. */
typedef struct {
    const char *triple, *cpu, *features;
    const char *relocation_model, *code_model, *float_abi;
    uint32_t level;      /* 0 to 3 */
    bool for_size;       /* -Os, which llc lacks: every function is marked */
    bool for_least_size; /* likewise -Oz */
    bool verify;         /* -verify-machineinstrs */
    /* More of llc's flags. They belong to the process: every module that has any must have the same. */
    string_vec extra_flags;
} codegen_options;

typedef struct host_module host_module;

/* Parses and verifies text or bitcode, which must be followed by a zero. Warnings, then and later, go to `warnings`. */
host_module *host_module_open(arena *mem, const char *name, const char *bytes, size_t size,
                              const codegen_options *options, string_vec *warnings, diag *error);
void host_module_free(host_module *module);
/* Normalised. */
const char *host_module_triple(host_module *module);

typedef enum {
    HOST_ASSEMBLY,
    HOST_OBJECT,
    HOST_MACHINE_IR, /* as it is once selection is done; LLVM's own keeps its pseudo-instructions */
    HOST_NOTHING,    /* stops there too */
    HOST_RETAINED,   /* nothing is built, and the client may keep each function until the module is freed */
    HOST_AS_GIVEN,   /* likewise, but none of LLVM's passes over the IR runs first */
} host_output;

/* Runs the code generator, at most once for each module. Without a client, LLVM selects. */
bool host_module_compile(host_module *module, const host_client *client, host_output kind, text *out, diag *error);
