/* The pass reuse-counters. Once a loop has advanced a counter or a pointer, reading the old value would cost a copy in
 * every iteration. Such readers take it from the new value instead, which in an address is free. */
#pragma once
#include "ir/function.h"

/* A phi to which its loop adds a constant. Each value is 0 if there is no such node. */
typedef struct {
    ir_value increment;           /* that sum */
    ir_value incrementing_access; /* the first load or store at that address, in the same block */
    int64_t amount;
} counter;

/* An item for each node; NULL if none is a counter. */
const counter *ir_find_counters(arena *mem, const ir_function *in);
