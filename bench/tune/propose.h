/* Choosing the next section to try for a function: one near its best, that gives code not seen before. */
#pragma once
#include "bench/tune/preview.h"
#include "support/random.h"

/* Set `mem`, `subject`, `random` and `best`, and zero the others. */
typedef struct {
    arena *mem;
    const tuning *subject;
    random_source random;
    cost_settings best, candidate;
    bool is_new;          /* the candidate is worth a trial; if not, it is the best */
    VEC(uint64_t) seen;   /* the digests of the code that has been proposed */
    bool *used;           /* for each timing class: some of that code has it */
    uint32_t calls;       /* in the code that it started from */
    uint32_t misses;      /* previews since the last that gave new code */
    uint32_t rounds;      /* of proposing */
    bool lacks_induction; /* it has no loop for which LLVM's variables differ from ours */
} proposer;

/* Each round calls both. What the first leaves in `candidate` says whether the preview must run choose-induction. */
void proposer_prepare(proposer *self);
/* The first round only looks at the code of the best. */
void proposer_choose(proposer *self, preview *function);
/* It has long found nothing new. */
bool proposer_is_exhausted(const proposer *self);
