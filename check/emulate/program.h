/* Building probes into a program, and running it under QEMU. */
#pragma once
#include "check/emulate/probe.h"
#include "targets/tools.h"
#include "llvm/module.h"

typedef struct {
    const target_tools *where;
    codegen_options code;
    const char *folder; /* for the program */
} program_options;

/* Appends to `records` what each run of each probe leaves. False if LLVM, the linker or the program fails. */
bool run_probes(const program_options *options, const probe *probes, uint32_t count, text *records, diag *error);
