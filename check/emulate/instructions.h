/* Comparing the meanings of instructions with what QEMU does. */
#pragma once
#include "select/select.h"

typedef enum { MEANING_AGREES, MEANING_NOT_RUN, MEANING_WRONG, MEANING_VERDICTS } meaning_verdict;

typedef struct {
    const rule *tile;
    meaning_verdict verdict;
    const char *detail; /* why it was not run; or the code and the inputs on which it differs, a line each */
} instruction_test;
typedef VEC(instruction_test) instruction_tests;

typedef struct {
    const target *target;
    const rule_set *rules;
    rule_list chosen;
    uint32_t effort, threads;
    void (*progress)(void *context, uint32_t done, uint32_t all);
} instruction_test_options;

/* Appends a test for each chosen `inst`, and one for each chosen `operand` that cannot be run. A target without an
 * emulator has none. Fails if the tools cannot run at all. */
bool test_instructions(arena *mem, const instruction_test_options *options, instruction_tests *tests, diag *error);
