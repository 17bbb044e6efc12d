/* Searching for other terms that compute the operations of a window. */
#pragma once
#include "bench/discover/bank.h"
#include "bench/discover/space.h"

typedef struct enumeration enumeration;

/* Builds the terms that all the window's operations share. */
enumeration *enumeration_new(arena *mem, const search_space *space);
/* Terms that agree with an operation on the first samples, and do not read it. */
bank_terms enumerate_equals(arena *mem, const enumeration *self, uint32_t goal);
