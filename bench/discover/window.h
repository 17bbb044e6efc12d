/* A few neighbouring operations of one block, with what the rest of the function wants of them. */
#pragma once
#include "bench/discover/expression.h"

enum { WINDOW_MAX_OPERATIONS = 16, WINDOW_MAX_INPUTS = 8, WINDOW_MAX_NODES = 64 };

typedef struct {
    expression code;
    index_vec results;
    bool branches; /* on its first result, which is then wanted for nothing else */
} window;

/* The window with `to` in the place of `from`. Its nodes keep their indices, so `change` may be one of several. */
window window_rewritten(arena *mem, const window *original, const equation *change);
/* A flag for each node that some result needs. */
bool *window_live_nodes(arena *mem, const window *subject);
