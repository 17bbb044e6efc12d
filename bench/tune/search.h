/* Searching for the cost model with the best score on a corpus. */
#pragma once
#include "bench/tune/journal.h"

typedef struct {
    const char *name;     /* of its section */
    double before, after; /* cycles in training */
} tuned_function;

typedef struct {
    corpus_score base, best;       /* the second is that of the best model in training */
    bool accepted;                 /* it is no worse on the held-out part, and is now the tuned one */
    VEC(tuned_function) functions; /* the hot ones, hottest first */
    string_vec warnings;
} search_report;

/* Tries up to `steps` sets of weights for the whole corpus. */
bool tune_weights(tuning *self, const corpus *inputs, uint32_t steps, journal *saved, search_report *report,
                  diag *error);
/* Tries up to `steps` sections for each function that is hot in the corpus's training runs. */
bool tune_sections(tuning *self, const corpus *inputs, uint32_t steps, journal *saved, search_report *report,
                   diag *error);
