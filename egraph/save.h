/* Compiled patterns in an image. */
#pragma once
#include "egraph/pattern.h"
#include "support/image.h"

typedef struct {
    image *saved;
    const void *(*save_owner)(void *context, const void *owner); /* gives its stand-in */
    void *context;
} pattern_saver;

/* Gives the set's stand-in. Once loaded, it takes no more patterns. */
pattern_set *pattern_set_save(const pattern_saver *saver, const pattern_set *set);
