/* Searching a cost model's weights for the best score on a corpus. */
#pragma once
#include "bench/tune/corpus.h"

typedef struct {
    corpus_score base, best; /* the second is that of the best weights in training */
    bool accepted;           /* they are no worse on the held-out part, and are now the model's */
    uint32_t resumed;        /* trials that an earlier run had saved */
    bool stale;              /* there were saved trials, but of another search */
} search_report;

/* Tries up to `steps` sets of weights, and saves each score in the file `journal`. The same search passes through the
 * same weights, so it resumes by reading their scores from there. */
bool tune_search(tuning *self, const corpus *inputs, uint32_t steps, const char *journal, search_report *report,
                 diag *error);
