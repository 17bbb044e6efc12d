/* How each target's code is built and run for tests. */
#pragma once
#include "select/target.h"

typedef struct {
    const char *name; /* the target's */
    const char *triple, *cpu, *features;
    const char *program; /* NULL if there is none */
} emulator;

const emulator *emulator_of(const target *chosen);
