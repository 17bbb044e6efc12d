/* The options that every command which compiles IR shares. */
#pragma once
#include "cli/command.h"
#include "driver/compile.h"

extern const cli_option cli_codegen_options[];   /* -O, -mtriple, -mcpu and llc's other flags */
extern const cli_option cli_session_options[];   /* --rules, --cost-model, --disable-rule */
extern const cli_option cli_selection_options[]; /* -j, --bisect, --fallback */
extern const cli_option cli_pass_options[];

/* Reads whichever of those groups the command has. */
/* The plugin reads the options of this command from this variable of the environment. */
extern const cli_command cli_plugin_command;
#define PLUGIN_FLAGS "EQSEL_FLAGS"

/* -j: 0 for one on each core. */
uint32_t cli_threads(const cli_arguments *arguments);
compile_options cli_compile_options(const cli_arguments *arguments);
/* The session options as they were given, for another run of eqsel. */
string_vec cli_session_flags(const cli_arguments *arguments);
/* Prints a compilation's warnings, and where bisection stopped. */
void cli_report_selection(const selection *selected, string_vec warnings);
