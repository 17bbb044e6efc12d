/* Running a claim on concrete inputs, with the compiler's own evaluators. */
#pragma once
#include "ir/sample.h"
#include "rules/prove/claim.h"

typedef struct {
    uint32_t previous; /* a write, counted from 1; 0 for none */
    uint64_t address;
    uint8_t byte;
} trial_write;

typedef struct {
    const claim *subject;
    random_source random;
    ir_datum *values; /* of each node */
    rule_binding bindings[RULE_MAX_VARIABLES];
    feature_set features;
    bool fixed_features; /* else each attempt has its own */
    uint64_t pinned;     /* a bit for each variable that trial_next must leave as it is in `kept` */

    /* The search for inputs that pass the guards. */
    ir_datum *kept;    /* by node: the inputs that got furthest */
    uint32_t progress; /* how many guards those passed */
    uint32_t attempts;
    index_vec inputs;
    ir_facts facts[RULE_MAX_VARIABLES];
    VEC(trial_write) writes;
} trial;

trial *trial_new(arena *mem, const claim *subject, uint64_t seed);
/* Makes one attempt at new inputs. True if they pass the guards; the patterns' nodes then have their values. */
bool trial_next(trial *run);
/* Like trial_next, for inputs that the caller has put in `values`. */
bool trial_try(trial *run);
/* After inputs have passed: evaluates the other nodes, and gives a goal that fails, or NULL. */
const claim_goal *trial_failed_goal(trial *run);

/* For people: the inputs, and what the pattern and the goal's result are. `values` has one for each node. */
void claim_describe(const claim *subject, const claim_goal *goal, const ir_datum *values, text *out);
