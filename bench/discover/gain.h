/* What found rules save in the functions of a corpus. */
#pragma once
#include "bench/discover/harvest.h"
#include "bench/discover/search.h"

typedef struct {
    finding found;
    occurrence_vec sites; /* functions in which it may pay */
} proposal;
typedef VEC(proposal) proposal_vec;

typedef struct {
    VEC(const imported_module *) programs;
    harvest windows;
} corpus;

static inline const select_job *corpus_job(const corpus *code, const occurrence *site) {
    return &code->programs.items[site->program]->functions.items[site->function].job;
}

/* Adds the rules that pay to `found`, with their gains. */
void keep_paying_rules(rule_trials *trials, const discovery_plan *plan, const corpus *code, proposal_vec proposals,
                       discoveries *found);
