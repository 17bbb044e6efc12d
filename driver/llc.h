/* Running llc, and putting its complaints into our form. */
#pragma once
#include "driver/input.h"
#include "support/vec.h"

#define LLC_DEFAULT "llc-22"

/* Every run of one compilation gets all of these. Strings are in llc's spelling, or NULL for its default. */
typedef struct {
    const char *program;
    const char *triple, *cpu, *features;
    const char *relocation_model, *code_model, *float_abi;
    uint32_t level; /* 0 to 3 */
    bool for_size;  /* -Os, which llc lacks: module_open marks the functions */
    bool verify;    /* -verify-machineinstrs */
    string_vec extra_flags;
} llc_options;

/* Checks that the program starts, and is of the version whose Machine IR we write. */
bool llc_check_version(const llc_options *options, diag *error);

/* The program, the options and `flags`. It writes to standard output. */
string_vec llc_command_line(arena *mem, const llc_options *options, string_vec flags);

/* Runs llc with the options and `flags` on LLVM IR, and appends its output. Each line that it warns with is added to
 * `warnings`, in `mem`, unless it is there. */
bool llc_run_ir(arena *mem, const llc_options *options, string_vec flags, const ir_input *input, text *output,
                string_vec *warnings, diag *error);
/* The same, on Machine IR that we made from the file called `name`. */
bool llc_run_mir(arena *mem, const llc_options *options, string_vec flags, const char *name, const text *mir,
                 text *output, string_vec *warnings, diag *error);
