/* A cost model that is being tuned, beside the one that it started from. */
#pragma once
#include "bench/llc.h"
#include "bench/tune/optimiser.h"
#include "driver/session.h"
#include "targets/tools.h"

#include <jansson.h>

typedef void tuning_progress(const char *label, size_t done, size_t total);

typedef struct {
    arena *mem;
    codegen_options llc; /* with a triple */
    const target_tools *machine;
    const rule_set *rules;
    const session *session; /* only from tuning_open_session */
    const cost_model *base;
    cost_model tuned; /* starts as a copy of the base */
    tuning_progress *progress;
    nlopt_library nlopt;
} tuning;

/* The base is the built-in model of llc.cpu, under the options' cost file if there is one. Unlike a session, it accepts
 * built-in files that lack a new timing class, so that they can be made again. `progress` must be set. */
bool tuning_open(tuning *self, const session_options *options, diag *error);
/* The base is what a compiler would use for `cpu`, with these options. */
bool tuning_open_session(tuning *self, const session_options *options, const char *cpu, diag *error);

/* For each figure that differs from the base: {"figure", "before", "after"}. */
json_t *tuning_changes(const tuning *self);
/* To the precision of a cost file. */
double round_figure(double figure);

/* Takes each class's latency and throughput from LLVM's scheduling model of llc.cpu. A class whose sample the processor
 * lacks keeps its figures, and is named in `lacking`. */
bool tune_derive(tuning *self, string_vec *lacking, diag *error);

/* Appends a C program that times each class's sample, and prints a CSV file for tune_fit. */
bool tune_write_board(const tuning *self, text *out, diag *error);
