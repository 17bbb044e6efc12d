/* How often each rewrite changes a graph, and how often the chosen instructions owe something to it. */
#pragma once
#include "select/select.h"

/* Each array has a count for each of rule_set.rules. */
typedef struct {
    uint32_t *fired, *won;
} rule_counts;

/* Selects the function, and adds to the counts. `job` needs no `log`, `stats` or `observer`. */
void count_wins(arena *mem, select_job job, const rule_counts *counts);
