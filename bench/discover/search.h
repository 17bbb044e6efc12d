/* From one window to the proved rules that make it cheaper. */
#pragma once
#include "bench/discover/price.h"
#include "bench/discover/trials.h"

enum { FINDING_MAX_RULES = 2 };

/* Rules that pay only together. */
typedef struct {
    discovered_rule rules[FINDING_MAX_RULES];
    uint32_t count;
} finding;

typedef struct {
    bool has_cheaper_form; /* by the samples */
    VEC(finding) findings;
} search_result;

/* The result is in `trials->mem`. */
search_result search_window(rule_trials *trials, const select_job *job, const window *subject);
