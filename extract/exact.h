/* The exact searches. Each improves `best`, a valid extraction, and its bound. Internal to this folder. */
#pragma once
#include "extract/index.h"

typedef struct {
    uint64_t work;   /* what is left; UINT64_MAX if there is no limit */
    double deadline; /* by clock_seconds; INFINITY if there is none */
} search_budget;

/* Branch and bound, which settles a small graph sooner than a solver can start. It gives up quickly on others. */
void search_small(const graph_index *index, search_budget *budget, extraction *best);
/* Integer programming. */
void search_with_solver(const graph_index *index, search_budget *budget, extraction *best);

/* An acyclic extraction that stays close to the options marked in `favoured`, which may form cycles. */
extraction extract_near(const graph_index *index, const bool *favoured);

static inline void budget_spend(search_budget *budget, uint64_t work) {
    if (budget->work != UINT64_MAX)
        budget->work -= work < budget->work ? work : budget->work;
}
