/* Proving rewrites. docs/trust.md says what a proof covers. */
#pragma once
#include "rules/rule.h"
#include "support/text.h"

typedef enum {
    PROOF_PROVED,
    PROOF_TESTED, /* no test failed, but some instance has no proof */
    PROOF_REFUTED,
    PROOF_VACUOUS, /* it applies at no type */
    PROOF_VERDICTS,
} proof_verdict;

typedef struct {
    proof_verdict verdict;
    const char *detail; /* a counterexample, a line each; or why there is no proof; or "" */
} proof;

/* One entry of a file, as one target reads it. */
typedef struct {
    const rule_set *set;
    const rule *entry;
} rule_reading;

static inline bool rule_is_rewrite(const rule *entry) {
    return entry->kind <= RULE_REFINE;
}

/* Proves a rewrite in each of its readings. `effort` multiplies the solver's budget. Threads may call this at once. */
proof prove_rewrite(arena *mem, const rule_reading *readings, uint32_t count, uint32_t effort);

/* A digest of all that a rewrite's proof depends on; 0 if that includes C code, which it cannot see. */
uint128 rule_digest(const rule_reading *reading);
