/* Sums of a few values, each times a constant, modulo a power of two. */
#pragma once
#include "ir/function.h"

enum { LINEAR_MAX_TERMS = 4 };

typedef struct {
    ir_value atom;
    int64_t factor; /* never 0 */
} linear_term;

/* Its numbers are sign-extended from its width, and its terms are ordered by atom, so equal sums look the same. */
typedef struct {
    int64_t constant;
    uint32_t count;
    linear_term terms[LINEAR_MAX_TERMS];
} linear;

static inline linear linear_of_atom(ir_value atom) {
    return (linear){.count = 1, .terms = {{atom, 1}}};
}

static inline bool linear_is_zero(const linear *sum) {
    return !sum->count && !sum->constant;
}

/* The sum of two numbers, of `bits` bits. */
int64_t linear_wrap(int64_t left, int64_t right, uint32_t bits);
/* Adds `factor` times `addend`. False, leaving `sum` as it was, if that makes too many terms. */
bool linear_add(linear *sum, const linear *addend, int64_t factor, uint32_t bits);
/* Whether they differ only in their constants. */
bool linear_same_terms(const linear *left, const linear *right);
bool linear_equal(const linear *left, const linear *right);
/* The number that `unit` is multiplied by to give `multiple`; 0 if none is found. */
int64_t linear_ratio(const linear *multiple, const linear *unit, uint32_t bits);
