/* How each target's code is built and run for tests. */
#pragma once
#include "select/target.h"

typedef struct {
    const char *name; /* the target's */
    const char *triple, *cpu, *features;
    const char *emulator; /* NULL if there is none */
} platform;

const platform *platform_of(const target *chosen);
