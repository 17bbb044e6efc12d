/* Inputs to measure: LLVM IR or source code, each made into one file of IR that every selector gets. */
#pragma once
#include "bench/llc.h"
#include "driver/input.h"
#include "targets/tools.h"

typedef struct {
    const char *name; /* for reports */
    const char *path;
    const char *triple;   /* NULL leaves it to the options, the file or the default */
    const char *packages; /* those that a file of the built-in suite needs; else NULL */
    string_vec flags;     /* for clang, from its build */
} workload_source;

typedef VEC(workload_source) source_list;

bool is_source_name(const char *name);
/* Adds a file, those of a compile_commands.json, or in order of name the sources below a folder. */
bool sources_add(arena *mem, const char *path, source_list *sources, diag *error);
bool sources_add_database(arena *mem, const char *path, source_list *sources, diag *error);
/* Unless one of the first `earlier` has its path. */
void sources_add_once(arena *mem, workload_source source, source_list *sources, uint32_t earlier);
/* Writes the built-in suite into `folder`, and adds it for every machine, or only for that of `triple`. */
bool sources_add_suite(arena *mem, const char *folder, const char *triple, source_list *sources, diag *error);

typedef struct {
    const char *name;
    const char *ir; /* a path */
    const target_tools *machine;
    codegen_options llc;        /* with the triple and a processor filled in */
    const char *cpu, *features; /* those that its first function is compiled for */
    bool is_program;            /* it defines main, and is not for a GPU */
    bool needs_cxx_library;
    string_vec defined, undefined; /* the symbols that it offers other files, and those that it wants of them */
} workload;

/* Writes the IR at the path `stem` plus a suffix. Threads may call this at once, with their own arenas. */
bool workload_prepare(arena *mem, workload_source source, const codegen_options *llc, string_vec clang_flags,
                      const char *stem, workload *result, diag *error);
