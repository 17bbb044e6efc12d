/* llc as a program, which is what eqsel is measured against. */
#pragma once
#include "llvm/module.h"

/* The program, the options and `flags`. It writes to standard output. */
string_vec llc_command_line(arena *mem, const codegen_options *options, string_vec flags);
