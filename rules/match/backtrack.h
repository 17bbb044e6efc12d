/* Matches one entry's patterns at one value, by backtracking. It needs no compiled trie and no e-graph, so it serves
 * IR, where a value has one node and flags, and explanations, which need to know where a match failed. */
#pragma once
#include "rules/expr.h"

#define MATCH_ANYWHERE UINT32_MAX

/* The patterns still to match, so that another node or order can undo everything after it. */
typedef struct match_goal {
    const term *pattern;
    uint32_t value; /* or MATCH_ANYWHERE */
    const struct match_goal *next;
} match_goal;

typedef struct {
    const uint32_t *args;
    ir_flags flags;
    bool commutes;
} match_node;

typedef struct term_match term_match;

/* The values that are searched, and what becomes of a match. Each function that gives true ends the search. */
typedef struct {
    void (*describe)(const term_match *match, uint32_t value, rule_binding *binding);
    /* Calls match_operands for each of the value's nodes that has the pattern's operator. */
    bool (*enter)(term_match *match, const match_goal *goal);
    /* Every pattern has matched. The guards are not yet checked. */
    bool (*accept)(term_match *match);
    /* The top of the goal's pattern does not fit its value; or NULL. */
    void (*mismatch)(term_match *match, const match_goal *goal);
    /* Tries values for a goal that has none; NULL if every goal has one. */
    bool (*search)(term_match *match, const match_goal *goal);
} match_subject;

/* A caller makes this the first member of its own state. */
struct term_match {
    const match_subject *subject;
    uint64_t bound;  /* a bit for each variable */
    uint32_t effort; /* how many more goals may be tried */
    bool entered;    /* private */
    rule_binding bindings[RULE_MAX_VARIABLES];
};

static inline void match_start(term_match *match, const match_subject *subject, uint32_t effort) {
    match->subject = subject;
    match->bound = 0;
    match->effort = effort;
}

/* True if a match was accepted; its bindings then remain. */
bool match_goals(term_match *match, const match_goal *goals);
/* Goes on with the operands of one node of the goal's value, in each order that it allows. */
bool match_operands(term_match *match, const match_goal *goal, match_node node);
