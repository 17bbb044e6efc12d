/* CSV files of measured blocks: docs/tune.md describes them. */
#pragma once
#include "rules/rule.h"

typedef enum { FIGURE_LATENCY, FIGURE_THROUGHPUT, FIGURE_KINDS } figure_kind;
extern const char *const figure_kind_names[FIGURE_KINDS];

typedef struct {
    uint16_t timing;
    double count;
} timing_count;

typedef struct {
    figure_kind kind;
    double cycles;            /* above 0 */
    VEC(timing_count) counts; /* at least one, and none is 0 */
} timed_block;

typedef struct {
    VEC(timed_block) blocks; /* at least one */
    string_vec ignored_columns;
} measurements;

bool measurements_read(arena *mem, const rule_set *rules, const char *path, measurements *result, diag *error);
