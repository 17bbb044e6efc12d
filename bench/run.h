/* Linking a measured program, and running it. */
#pragma once
#include "bench/embedded.h"
#include "bench/measure.h"

typedef struct {
    const char *command;   /* a shell command, to which the program is appended; NULL for QEMU */
    const char *plugin;    /* for QEMU: its path from qemu_plugin_build, and any arguments after commas */
    string_vec arguments;  /* for the program */
    string_vec link_flags; /* for clang */
    double seconds;        /* after which it is stopped */
} run_options;

/* Builds one of the embedded plugins. Gives its path, or NULL. */
const char *qemu_plugin_build(arena *mem, const embedded_file *source, const char *folder, diag *error);

bool program_link(arena *mem, const workload *input, const run_options *options, const char *object,
                  const char *program, diag *error);
/* Under QEMU, `report` gets what the plugin writes, which is nothing if a signal ends the program. */
bool program_run(const workload *input, const run_options *options, const char *program, execution *run, text *report,
                 diag *error);

/* Links and runs. Under QEMU, where the plugin must be bench_counter, it fills in the counts of blocks and functions.
 */
bool measure_run(arena *mem, const workload *input, const run_options *options, const char *stem, measurement *measured,
                 diag *error);
