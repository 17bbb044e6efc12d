/* The options that every command which compiles IR shares. */
#pragma once
#include "cli/command.h"
#include "driver/compile.h"

extern const cli_option cli_llc_options[];       /* -O, -mtriple, -mcpu and llc's other flags */
extern const cli_option cli_session_options[];   /* --rules, --cost-model, --disable-rule */
extern const cli_option cli_selection_options[]; /* -j, --bisect, --fallback */

/* Reads whichever of those groups the command has. */
compile_options cli_compile_options(const cli_arguments *arguments);
/* The session options as they were given, for another run of eqsel. */
string_vec cli_session_flags(const cli_arguments *arguments);
/* Prints a compilation's warnings, and where bisection stopped. */
void cli_report_compilation(const compile_options *options, const compilation *result);
