/* A test made from a rewrite's own pattern: it shows that the rule fires, and that its result can be selected. */
#pragma once
#include "select/select.h"
#include "llvm/module.h"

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

typedef struct {
    host_module *module;
    platform *system;
} firing_platform;

/* It must be closed, even after a failure. */
bool firing_platform_open(arena *mem, const selector *shared, firing_platform *made, diag *error);
void firing_platform_close(firing_platform *opened);

/* Tries `attempts` seeded instances, or until one is selected. `seen` has a flag for each of the set's rules, and gains
 * all that fired on the way to selecting some function. Threads may call this at once. */
firing test_firing(arena *mem, const selector *shared, platform *system, const rule *entry, uint32_t attempts,
                   bool *seen);
