/* The subject against one baseline. Only functions that both selected by themselves are compared. */
#pragma once
#include "bench/results.h"

typedef struct {
    uint32_t wins, ties, losses;
    double subject, baseline; /* totals */
    double geomean;           /* of subject / baseline, over functions where neither is 0; NAN if there are none */
} metric_summary;

typedef struct {
    uint32_t compared, subject_fallbacks, baseline_fallbacks, shorter_but_slower;
    metric_summary metrics[METRIC_COUNT];
} comparison;

/* `target` is one of results->targets. */
comparison summarise(const bench_results *results, const char *target, uint32_t column);

/* The baseline's form of the subject's function, or NULL if the two cannot be compared. */
const measured_function *rival_of(const file_results *file, const measured_function *function, uint32_t column);
bool is_shorter_but_slower(const measured_function *function, const measured_function *rival);

typedef struct {
    const char *reason;
    uint32_t functions;
    const char *file, *function; /* the first of them */
} fallback_group;

/* How much the subject selected by itself. */
typedef struct {
    uint32_t functions, selected;
    double share;                /* of the machine instructions; NAN if there are none */
    VEC(fallback_group) reasons; /* the commonest first */
} coverage;

coverage summarise_coverage(const bench_results *results, const char *target);

typedef struct {
    const measured_function *function;
    const measured_block *block;
} hot_block;

typedef VEC(hot_block) hot_list;

/* The blocks that executed the most instructions, the hottest first. */
hot_list hottest_blocks(arena *mem, const measurement *measured, uint32_t most);
