/* Scoring a cost model on a corpus, of which a part is held out. */
#pragma once
#include "bench/run.h"
#include "bench/tune/tuning.h"
#include "support/folder.h"

typedef struct {
    double training, held_out; /* less is better */
} corpus_score;

typedef struct {
    arena *mem;
    const temporary_folder *folder;
    source_list sources;
    contender selector;  /* eqsel, without a cost model */
    metric goal;         /* METRIC_CYCLES or METRIC_BYTES */
    const char *command; /* if not NULL, it scores each file instead */
    /* If there are any, only programs are kept, for runs.h to score. */
    string_vec training_runs, held_out_runs;
    run_options how_to_run;
    uint64_t seed; /* picks what is held out */
    uint32_t threads;
    VEC(workload) files; /* filled in by corpus_prepare */
} corpus;

/* Makes each source into IR. They must all be for one machine. */
bool corpus_prepare(corpus *self, const codegen_options *llc, string_vec clang_flags, diag *error);
/* Where files that are made from one of the corpus's go, given a suffix. */
const char *corpus_stem(arena *mem, const corpus *self, uint32_t index);
/* `model` is the text of a cost file, which corpus_selector then selects with. */
bool corpus_set_model(const corpus *self, const text *model, diag *error);
contender corpus_selector(arena *mem, const corpus *self);

/* Sets the model too. Cycles give a geometric mean over functions; anything else gives a sum. */
bool corpus_score_model(const corpus *self, const text *model, corpus_score *score, diag *error);
