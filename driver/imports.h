/* A module's functions, imported once, for the tools that look at them instead of compiling them. */
#pragma once
#include "driver/jobs.h"
#include "driver/module.h"

typedef struct {
    const char *name;
    host_function *host;
    select_job job;      /* lacks `log` and `stats`. It may be selected any number of times, on any thread. */
    const char *why_not; /* if there is no job, the construct */
} imported_function;

typedef struct {
    const session *session;
    const module *module;
    VEC(imported_function) functions;
} imported_module;

/* Runs LLVM's IR passes, which it can do once for each module. The result lives as long as the module. */
const imported_module *module_import(module *opened, const session *loaded, const char *cpu, diag *error);
/* The same in place of that, without the passes. */
const imported_module *module_import_as_given(module *opened, const session *loaded, const char *cpu, diag *error);
