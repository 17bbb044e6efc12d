/* The atoms from which a window's search builds terms. */
#pragma once
#include "bench/discover/closure.h"
#include "bench/discover/samples.h"
#include "bench/discover/window.h"

/* `code` has the window's nodes; then their halves, up to which the samples cover it; and then derived atoms. */
typedef struct {
    const select_job *job;
    expression code;
    uint32_t window_nodes;
    sample_table samples;
    closure known; /* of the sampled nodes */
} search_space;

search_space search_space_new(arena *mem, const select_job *job, const window *subject);
