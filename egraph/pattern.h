/* Patterns, compiled together into one trie, and the search for them in a graph. */
#pragma once
#include "egraph/egraph.h"

enum { EPATTERN_MAX_VARIABLES = 64, EPATTERN_MAX_JOINED = 16 };

/* Every node has a variable. Where one repeats, so must the class; a subpattern that repeats is one object. */
typedef struct epattern {
    uint16_t variable;
    bool is_operator; /* otherwise it matches any class */
    uint16_t op;
    uint8_t arity;    /* the same in every pattern of an operator; a node with another does not match */
    uint8_t marks;    /* that the class must have */
    bool high_fanout; /* its class tends to have many users, so a join starts elsewhere if it can */
    bool has_payload; /* of a leaf: the first word of its payload must be `payload` */
    uint32_t payload;
    uint32_t sort; /* 0 for any */
    const struct epattern *args[ENODE_MAX_ARITY];
} epattern;

/* A bit for each. */
uint64_t epattern_variables(const epattern *pattern);

/* Patterns that must all match. The first is the root; the others are reached through the variables that they share. */
typedef struct {
    const epattern *patterns[EPATTERN_MAX_JOINED];
    uint32_t excluded_groups[EPATTERN_MAX_JOINED]; /* a bit for each in which the pattern's root is of no interest */
    bool at_root[EPATTERN_MAX_JOINED];             /* the pattern is to match the same class as the first */
    uint32_t count;
    const void *owner; /* the caller's own, handed back with each match */
    bool required;     /* saturation applies it whatever the budget */
} equery;

typedef struct {
    uint16_t variable, index;
} ematch_slot;

/* How to read a match: each slot's variable stands for the class at that index of the registers. Register 0
 * is the root of the pattern that the search began with. */
typedef struct ematch_shape {
    const void *owner;
    uint32_t groups; /* of register 0 */
    bool required;
    uint16_t slot_count, register_count;
    const ematch_slot *slots; /* in the order of their variables */
} ematch_shape;

/* Read-only once it is filled, so threads may share it. */
typedef struct pattern_set pattern_set;

/* Below the root, a search tries at most `breadth` nodes of one operator in a class, and as many of its users. That
 * keeps the time linear where one value has very many of either. */
pattern_set *pattern_set_new(arena *mem, uint32_t breadth);
/* Makes searches pass over a node that has its own class as an operand, such as x + 0 once it equals x. A pattern could
 * unfold such a node again and again, and learn nothing. */
void pattern_set_skip_loops(pattern_set *set);
/* False, and nothing is added, if the patterns are not connected. */
bool pattern_set_add(pattern_set *set, const equery *query);
/* For saturation: a match is also found from each joined pattern, as that may be the only one that is new. */
bool pattern_set_add_incremental(pattern_set *set, const equery *query);

typedef void ematch_visitor(void *context, const ematch_shape *shape, const eclass *registers);

/* False if no pattern with an operator at its root can match the class. */
bool ematch_is_possible(const egraph *graph, const pattern_set *set, eclass root);
/* Visits the matches whose root is this class. The graph must be rebuilt, and must not change meanwhile. */
void ematch_class(const egraph *graph, const pattern_set *set, eclass root, ematch_visitor *visit, void *context);
