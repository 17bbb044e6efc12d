/* What a target tells the driver, the importer and the selector, beyond its rule files. */
#pragma once
#include "ir/passes/passes.h"
#include "rules/rule.h"

typedef struct target_hooks target_hooks; /* see select/hooks.h */

/* What the importer must know of a target. */
typedef struct {
    bool has_library;
    bool has_scalable_vectors;
    uint16_t constant_spaces; /* a bit for each address space that nothing writes */
    uint8_t stack_space;
    bool flat_pointers; /* an address picks one of several memories, so `nuw` on one must also mean `inbounds` */
    const char *const *lowered_intrinsics; /* those to take as LLVM lowers them, ending with NULL; or NULL */
    /* NULL unless `bfloat` is imported, as its bits. Then the starts of the names of the target's intrinsics that may
     * take or give one, ending with NULL. */
    const char *const *bfloat_intrinsics;
} import_options;

typedef struct target {
    const char *name; /* its folder in targets/, which holds NAME.rules and costs/CPU.cost */
    /* Whether a normalised triple has this target's architecture. */
    bool (*has_triple)(const char *triple);
    const char *default_cpu; /* whose cost file serves a processor that has none */
    bool has_modelled_costs; /* unless LLVM has a scheduling model of it */
    /* Optional: the processor whose cost file serves this one too, or else the same name. */
    const char *(*priced_as)(const char *cpu);
    const rule_native *natives; /* ends with a zeroed entry */
    import_options import_options;
    ir_pass_options (*pass_options)(const rule_set *rules, feature_set features);
    /* The shapes in which LLVM lowers the addresses that the rules for `symbol` make: see llvm/host.h. */
    const char *const *direct_addresses, *const *indirect_addresses;
    const target_hooks *hooks;
    /* Optional: the features that the triple and a function's attributes imply. */
    feature_set (*function_features)(const rule_set *rules, const char *triple, const ir_function *function);
    /* Optional: all of a function's features, without those that others rule out and with those that they imply. */
    feature_set (*settled_features)(const rule_set *rules, feature_set features);
    /* Optional: a feature that changes the instruction set. A user's tile serves it only if its `needs` say so. */
    const char *other_instruction_set;
} target;
