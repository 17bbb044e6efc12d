/* What the C files of the AMDGPU target share. */
#pragma once
#include "select/hooks.h"

/* As amdgpu.rules declares them. */
enum { BANK_VECTOR = 1, BANK_SCALAR, BANK_MASK };
enum { CONVENTION_KERNEL = 91 };
enum {
    SPACE_FLAT = 0,
    SPACE_GLOBAL = 1,
    SPACE_LOCAL = 3,
    SPACE_CONSTANT = 4,
    SPACE_PRIVATE = 5,
    SPACE_CONSTANT_32 = 6
};

typedef struct {
    uint32_t *parks; /* for each block, as amdgpu_find_parking gives it */
} amdgpu_function;

static inline bool amdgpu_has(const rule_set *rules, feature_set features, const char *name) {
    return features >> rule_set_feature(rules, name) & 1;
}

static inline uint32_t amdgpu_wave_size(const rule_set *rules, feature_set features) {
    return amdgpu_has(rules, features, "wavefrontsize32") ? 32 : 64;
}

/* Whether the stack pointer counts the bytes of one lane, and not those of the whole wave. */
static inline bool amdgpu_has_flat_scratch(const rule_set *rules, feature_set features) {
    return amdgpu_has(rules, features, "architected-flat-scratch");
}

/* divergence.c */
/* For each block, the successor in which lanes wait while the rest of the wave takes the other one, or IR_NONE. */
uint32_t *amdgpu_find_parking(arena *mem, const ir_function *function);
void amdgpu_mark_divergence(lowering *lower, ir_facts *facts);
bool amdgpu_dominates(const ir_function *function, uint32_t above, uint32_t block);
/* The header of the loop that lanes leave one by one at the end of this block, or IR_NONE. */
uint32_t amdgpu_divergent_loop(const ir_function *function, const uint32_t *parks, uint32_t latch);

/* signatures.c */
/* Whether an intrinsic takes and gives each vector whole, as words. The others work lane by lane. */
bool amdgpu_takes_words(const char *intrinsic);
ir_type amdgpu_as_words(ir_type type);

/* reshape.c */
const ir_function *amdgpu_reshape(lowering *lower);

/* finish.c */
void amdgpu_finish(machine_function *function);

/* printers.c */
extern const template_printer amdgpu_printers[];
