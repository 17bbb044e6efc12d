/* What a target tells the driver and the selector, beyond its rule files. */
#pragma once
#include "rules/rule.h"
#include "llvm/import.h"

typedef struct target_hooks target_hooks; /* see select/hooks.h */

typedef struct target {
    const char *name; /* its folder in targets/, which holds NAME.rules and costs/CPU.cost */
    /* Whether a normalised triple has this target's architecture. */
    bool (*has_triple)(const char *triple);
    /* NULL if it selects for that triple; else what it does not support, and every function is left to LLVM. */
    const char *(*refuse_triple)(const char *triple);
    const char *stop_before, *start_before; /* llc's passes at the two cuts */
    const char *default_cpu;                /* whose cost file serves a processor that has none */
    const rule_native *natives;             /* ends with a zeroed entry */
    /* Fills in all but position_independent. */
    ir_import_options (*import_options)(const rule_set *rules, feature_set features);
    const target_hooks *hooks;
    const char *start_before_below_o2; /* optional: in place of a `start_before` that llc then does not run */
    /* A document resets what llc derives from a function's attributes, so one that is left to LLVM gets none. */
    bool leaves_without_document;
    /* Optional: the features that the triple and a function's attributes imply. */
    feature_set (*function_features)(const rule_set *rules, const char *triple, const ir_function *function);
} target;
