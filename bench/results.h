/* Every workload measured with every selector. The first selector is the subject; the others are its baselines. */
#pragma once
#include "bench/run.h"
#include "support/folder.h"

/* The last column may hold the subject's figures from an earlier run. */
enum { SUBJECT, FIRST_BASELINE, MOST_COLUMNS = 5 };

typedef struct {
    const char *failure;     /* why there are no figures, or NULL */
    const char *run_failure; /* why it did not run, or how its output differs; or NULL */
    measurement measured;
} result_cell;

typedef struct {
    workload input;
    const char *target; /* the machine and the processor */
    result_cell cells[MOST_COLUMNS];
} file_results;

typedef struct {
    arena *mem;
    string_vec columns; /* the selectors' names */
    VEC(file_results) files;
    string_vec targets;
    string_vec skipped; /* a message for each file of the suite that could not be built */
    const char *level;  /* such as "-O2" */
    VEC(arena *) arenas;
} bench_results;

typedef struct {
    source_list sources;
    codegen_options llc;
    string_vec clang_flags;
    VEC(contender) selectors; /* fewer than MOST_COLUMNS */
    bool run;
    run_options how_to_run; /* without the plugin */
    const temporary_folder *folder;
    uint32_t threads;                                               /* 0 for one on each core */
    void (*progress)(const char *label, size_t done, size_t total); /* may be NULL */
} bench_plan;

/* Fails only if an input is bad; a selector's failure is part of the results. They need freeing either way. */
bool bench_measure_all(arena *mem, const bench_plan *plan, bench_results *results, diag *error);
void bench_results_free(bench_results *results);
/* Whether the subject compiled everything, and every program that ran gave the first baseline's output. */
bool bench_is_sound(const bench_results *results);
