/* Reduced, ordered binary decision diagrams: equal functions have equal handles. */
#pragma once
#include "support/vec.h"

#include <stdbool.h>

/* A node's index, doubled; the lowest bit negates it. */
typedef uint32_t bdd;
enum { BDD_FALSE = 0, BDD_TRUE = 1 };

typedef struct bdd_store bdd_store;

/* After `steps` steps it is exhausted, and every later result means nothing. */
bdd_store *bdd_store_new(uint32_t steps);
void bdd_store_free(bdd_store *store);
bool bdd_exhausted(const bdd_store *store);

/* Lower levels are tested first. */
bdd bdd_variable(bdd_store *store, uint32_t level);
bdd bdd_if(bdd_store *store, bdd condition, bdd then, bdd otherwise);
/* `value`, read at a point that satisfies `care`: the given point if that does. `care` must not be false. */
bdd bdd_constrain(bdd_store *store, bdd value, bdd care);
/* Whether some values of the variables make it true. They are those whose level, modulo `period`, is marked in `gone`,
 * which must be the same in every call on one store. */
bdd bdd_exists(bdd_store *store, bdd value, const bool *gone, uint32_t period);

static inline bdd bdd_not(bdd value) {
    return value ^ 1;
}

static inline bdd bdd_and(bdd_store *store, bdd a, bdd b) {
    return bdd_if(store, a < b ? a : b, a < b ? b : a, BDD_FALSE);
}

static inline bdd bdd_or(bdd_store *store, bdd a, bdd b) {
    return bdd_not(bdd_and(store, bdd_not(a), bdd_not(b)));
}

static inline bdd bdd_xor(bdd_store *store, bdd a, bdd b) {
    return a < b ? bdd_if(store, a, bdd_not(b), b) : bdd_if(store, b, bdd_not(a), a);
}
