/* A rule set that found rules are added to, as the text that the user gets. */
#pragma once
#include "bench/discover/discover.h"

typedef struct {
    arena *mem;
    const session *loaded;
    const session_options *options;
    rule_set *rules; /* read when it is first needed */
    uint32_t given;  /* how many of them were there before */
} rule_trials;

/* NULL if the reader refuses it. The entries that were added before it are then gone. */
const rule *trials_add(rule_trials *self, discovered_rule found);
/* The session's selector, with these added entries as well. */
selector trials_selector(arena *mem, const rule_trials *self, rule_list enabled);
