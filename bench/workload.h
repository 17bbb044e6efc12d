/* Inputs to measure: LLVM IR, C or OpenCL, each made into one file of IR that every selector gets. */
#pragma once
#include "bench/llc.h"
#include "driver/input.h"
#include "targets/tools.h"

typedef struct {
    const char *name; /* for reports */
    const char *path;
    const char *triple;   /* NULL leaves it to the options, the file or the default */
    const char *packages; /* those that a file of the built-in suite needs; else NULL */
} workload_source;

typedef VEC(workload_source) source_list;

/* Adds a file, or in order of name the .ll, .bc, .c and .cl files below a folder. */
bool sources_add(arena *mem, const char *path, source_list *sources, diag *error);
/* Writes the built-in suite into `folder`, and adds it for every machine, or only for that of `triple`. */
bool sources_add_suite(arena *mem, const char *folder, const char *triple, source_list *sources, diag *error);

typedef struct {
    const char *name;
    const char *ir; /* a path */
    const target_tools *machine;
    codegen_options llc;        /* with the triple and a processor filled in */
    const char *cpu, *features; /* those that its first function is compiled for */
    bool is_program;            /* it defines main, and is not for a GPU */
} workload;

/* Writes the IR at the path `stem` plus a suffix. Threads may call this at once, with their own arenas. */
bool workload_prepare(arena *mem, workload_source source, const codegen_options *llc, string_vec clang_flags,
                      const char *stem, workload *result, diag *error);
