/* What the files that test a rewrite's firing share. */
#pragma once
#include "check/fire/fire.h"
#include "rules/prove/typings.h"
#include "support/random.h"
#include "targets/tools.h"

/* One of the target's, at random. */
const test_processor *pick_processor(const target *chosen, random_source *random);
feature_set processor_features(const rule_set *rules, const test_processor *processor);

/* Types, constants and facts under which a rewrite's conditions hold. */
typedef struct {
    const rule_set *rules;
    const rule *entry;
    const test_processor *processor;
    feature_set features;
    bool stores; /* its results go to memory if they can, and otherwise stay in registers */
    const term *operators[RULE_MAX_VARIABLES]; /* the operator that each variable names, or NULL */
    uint64_t values;                           /* a bit for each variable of a pattern */
    rule_binding bindings[RULE_MAX_VARIABLES];
    ir_facts facts[RULE_MAX_VARIABLES]; /* little more than the conditions need */
} rule_instance;

/* One attempt, which gives NULL if it fails. */
rule_instance *find_instance(arena *mem, const selector *shared, const rule *entry, const typing *types,
                             random_source *random);

/* Each computes its terms from values that it loads, and has no parameter, call or result. */
ir_function *function_of_patterns(arena *mem, const rule_instance *instance);
ir_function *function_of_results(arena *mem, const rule_instance *instance);
