/* Writing expressions in the rule language. */
#pragma once
#include "bench/discover/expression.h"

/* For the terms of one rule, which share names. */
typedef struct {
    arena *mem;
    const rule_set *rules;
    const expression *code;
    ir_type generic; /* is written T; may be IR_NO_TYPE */
    bool with_flags;
    const char **constants; /* for each node, its text or NULL */

    const char **names;
    uint32_t *uses;
    index_vec inputs; /* in the order in which they were written */
    uint32_t subterms;
} term_printer;

/* An operation that the roots use twice gets a name. */
term_printer term_printer_new(arena *mem, const rule_set *rules, const expression *code, index_vec roots);
const char *print_term(term_printer *self, uint32_t root);
/* Appends the facts of the inputs written so far as conditions, with a blank before each. */
void print_facts(const term_printer *self, text *out);
