/* The scores of a search's trials, saved as they come. The same search makes the same trials, so it resumes by reading
 * their scores from here. */
#pragma once
#include "bench/tune/corpus.h"

typedef struct {
    const char *path;
    json_t *whole, *trials; /* the second is in the first */
    uint32_t resumed;       /* trials that an earlier run had saved */
    bool stale;             /* there were saved trials, but of another search */
} journal;

/* It needs journal_close even after a failure. */
bool journal_open(journal *self, const char *path, const tuning *subject, const corpus *inputs, diag *error);
void journal_close(journal *self);
/* `trial` is any text that tells it from the others. NULL if it has no score yet. */
json_t *journal_find(const journal *self, const text *trial);
/* Takes over `score`. */
bool journal_add(journal *self, const text *trial, json_t *score, diag *error);
