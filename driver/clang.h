/* The jobs that clang would run for a command line, and how eqsel takes over those that generate code. */
#pragma once
#include "driver/llc.h"

#define CLANG_PROGRAM "clang-22"

typedef struct {
    string_vec words;
    const char *as_printed;
    bool generates_code; /* it compiles a source file to assembly or an object */
    bool defers_code;    /* it writes IR for the linker to compile */
} clang_job;

typedef struct {
    VEC(clang_job) jobs; /* none if clang rejects the arguments, or only answers a question */
    text banner, warnings;
} clang_plan;

/* Asks clang, which runs nothing. The jobs keep their intermediate files in `folder`. */
bool clang_plan_jobs(arena *mem, string_vec arguments, const char *folder, clang_plan *plan, diag *error);

/* A job that generates code, in two halves. */
typedef struct {
    string_vec front_end; /* prints bitcode */
    const char *source, *output;
    bool as_object;
    llc_options llc;         /* without features */
    string_vec features;     /* of the whole file; a function may have others */
    const char *unsupported; /* a flag that only clang's own back end can honour, or NULL */
} clang_split;

clang_split clang_split_job(arena *mem, const clang_job *job);
