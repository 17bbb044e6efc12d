/* A test made from a rewrite's own pattern: it shows that the rule fires, and that its result can be selected. */
#pragma once
#include "select/select.h"

/* From worst to best. */
typedef enum {
    FIRING_NO_INSTANCE,  /* no types and constants were found that pass its conditions */
    FIRING_NEVER,        /* it changed nothing: other rules got there first, or an instruction left nothing to expand */
    FIRING_NOT_SELECTED, /* it fired, but no instructions cover its result */
    FIRING_SELECTED,
} firing_verdict;

typedef struct {
    firing_verdict verdict;
    const char *example; /* the test that got furthest, for people; or "" */
} firing;

/* Tries `attempts` seeded instances, or until one is selected. `seen` has a flag for each of the set's rules, and gains
 * all that fired on the way to selecting some function. Threads may call this at once. */
firing test_firing(arena *mem, const selector *shared, const rule *entry, uint32_t attempts, bool *seen);
