/* A rule set and its matchers as an image, which loads much faster than its text. */
#pragma once
#include "rules/rewrite.h"
#include "support/text.h"

typedef struct {
    const rule_set *set; /* no more can be read into it */
    const rule_matchers *matchers;
} compiled_rules;

/* `natives` are those that the set was made with, in both cases. */
/* `number` tells apart the images of one program. */
text rules_save(arena *mem, compiled_rules rules, const rule_native *natives, uint8_t number);
compiled_rules rules_load(arena *mem, const void *bytes, size_t size, const rule_native *natives);
