/* What the hooks of ARM and AArch64 share. */
#pragma once
#include "select/hooks.h"

/* Their banks, in the order in which their rules declare them. */
enum { BANK_GPR = 1, BANK_FPR, BANK_VEC };

uint16_t home_bank(const rule_set *rules, ir_type type, bool divergent);
/* The hook held_as, for a vector in NEON's registers of 64 and 128 bits. */
ir_type neon_held_as(ir_type type);

/* A feature that a target's rules depend on. */
typedef struct {
    const char *feature;
    bool needed;           /* or else forbidden */
    const char *construct; /* what the function has otherwise */
} requirement;

/* The list ends with a zeroed entry. */
bool meets_requirements(const lowering *lower, const requirement *list, diag *why_not);

bool may_use_neon(const rule_set *rules, feature_set features);
/* A function that may not touch the floating-point registers is left to LLVM if it computes with floats. */
instruction_limits cpu_limits(const lowering *lower, bool has_floats);
