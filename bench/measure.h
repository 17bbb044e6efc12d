/* The figures of one workload, compiled by one selector. */
#pragma once
#include "bench/workload.h"

#include <uthash.h>

/* Less is better in each. A figure that was not measured is NAN. */
typedef enum {
    METRIC_INSTRUCTIONS,
    METRIC_BYTES,
    METRIC_CYCLES, /* of one call: llvm-mca's for each block, times the block's frequency */
    METRIC_REGISTERS,
    METRIC_SPILLS,
    METRIC_EXECUTED, /* instructions, under QEMU */
    METRIC_SECONDS,  /* of selection */
    METRIC_COUNT
} metric;

extern const char *const metric_names[METRIC_COUNT];

typedef struct {
    const char *label;
    string_vec instructions;
    uint32_t number;  /* in LLVM's labels */
    double frequency; /* LLVM's estimate, for one call of the function */
    double cycles;
    uint64_t runs, executed; /* under QEMU */
} measured_block;

typedef struct {
    const char *name;
    const char *fallback; /* why the selector left it to SelectionDAG, or NULL */
    double figures[METRIC_COUNT];
    VEC(measured_block) blocks;
    uint32_t number; /* in LLVM's labels */
    UT_hash_handle hh;
} measured_function;

typedef struct {
    bool ran;
    int status;
    text output;
    uint64_t executed, in_libraries; /* 0 unless it ran under QEMU */
} execution;

typedef struct {
    measured_function *functions; /* a table by name, in the order of the assembly */
    const char *object;           /* a path */
    uint64_t text_bytes;          /* of the .text sections, as llvm-size counts them */
    uint64_t constant_bytes;      /* of the constant pools outside them */
    execution run;
} measurement;

#define each_function(name, measured)                                                                                  \
    for (measured_function * (name) = (measured)->functions; name; (name) = (name)->hh.next)

typedef enum { SELECTOR_EQSEL, SELECTOR_SELECTION_DAG, SELECTOR_GLOBAL_ISEL } selector_kind;

typedef struct {
    const char *name;
    selector_kind kind;
    const char *program; /* for SELECTOR_EQSEL, eqsel itself */
    string_vec flags;    /* for SELECTOR_EQSEL, more flags for `opt`, such as --cost-model */
} contender;

/* Fills in every metric but METRIC_EXECUTED. It writes files at the path `stem` plus a suffix. Threads may call this at
 * once, with their own arenas. The result needs measurement_free even after a failure. */
bool measure(arena *mem, const workload *input, const contender *subject, const char *stem, measurement *result,
             diag *error);
/* The same, but for METRIC_CYCLES. */
bool measure_code(arena *mem, const workload *input, const contender *subject, const char *stem, measurement *result,
                  diag *error);
void measurement_free(measurement *measured);

measured_function *measurement_add(arena *mem, measurement *measured, const char *name);
measured_function *measurement_find(const measurement *measured, const char *name);
/* By its name in the IR. */
measured_function *measurement_find_symbol(arena *mem, const measurement *measured, const char *name);
