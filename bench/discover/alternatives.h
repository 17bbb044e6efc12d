/* Other ways to compute each operation of a window, priced by selecting the window with them. */
#pragma once
#include "bench/discover/price.h"

typedef struct {
    equation change; /* its code starts with the window's. It has passed the samples, which is no proof. */
    code_price cost; /* of the window */
    /* The price, and a little for each operation. Of two that give the same code, the smaller goes there directly, and
     * the other only leads to rules that do. */
    double score;
} alternative;
typedef VEC(alternative) alternative_vec;

/* For each node: a few that take no more instructions than `current`, or cost less; by rising score. */
alternative_vec *find_alternatives(arena *mem, const select_job *job, const window *subject, code_price current);
