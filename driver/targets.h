/* The list of targets. */
#pragma once
#include "select/target.h"

/* Ends with NULL. */
extern const target *const all_targets[];

/* Takes a target's name or a normalised triple. */
const target *target_find(const char *name, diag *error);
