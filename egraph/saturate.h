/* Applying rewrites until nothing changes or a budget runs out. */
#pragma once
#include "egraph/pattern.h"

typedef struct {
    const pattern_set *patterns;
    /* Whether a match's conditions hold; it must not change the graph. NULL accepts all. */
    bool (*accept)(void *context, const ematch_shape *shape, const eclass *registers);
    /* Adds and merges, for up to EGRAPH_BATCH matches of one shape. Their registers follow one another, and may have
     * stopped being canonical. */
    void (*apply)(void *context, const ematch_shape *shape, const eclass *registers, uint32_t count);
    void *context;
} erewriter;

/* Applies the matches that have appeared since the last call; a graph has one set of patterns, added incrementally, for
 * all its calls. The budget counts accepted matches. Once it runs out only required queries go on, and the matches that
 * it passes over are not offered again. If required queries go on growing the graph without end, it stops all the same.
 * Leaves the graph rebuilt. */
saturation_report egraph_saturate(egraph *graph, const erewriter *rewriter, saturation_budget budget);

/* Applies, once, every match whose root is one of these classes, with any set of patterns. Leaves the graph rebuilt. */
void egraph_rewrite_classes(egraph *graph, const erewriter *rewriter, const eclass *classes, uint32_t count);
