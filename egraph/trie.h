/* The compiled form of a pattern set, for this folder only. A search walks the trie with classes in registers; register
 * 0 is the root, and each node that it enters puts its operands in the next free ones. */
#pragma once
#include "egraph/pattern.h"
#include "egraph/store.h"

enum {
    TRIE_REGISTERS = 1 + (2 * EPATTERN_MAX_VARIABLES * ENODE_MAX_ARITY),
    TRIE_LEVELS = 4,
};

typedef struct trie_state trie_state;

typedef enum {
    INSTRUCTION_MARKS,   /* the class in `reg` has the marks `value` */
    INSTRUCTION_SORT,    /* it has the sort `value` */
    INSTRUCTION_SAME,    /* it is the class in register `value` */
    INSTRUCTION_PAYLOAD, /* `reg` holds the payload `value` */
    INSTRUCTION_CLIMB, /* for each node of operator `value` that has it at `position`: that node's class and operands */
} instruction_kind;

typedef struct {
    uint8_t kind; /* an instruction_kind */
    uint8_t position;
    uint16_t reg;
    uint16_t other; /* of a climb: a register that the node also has as an operand, and that may have fewer users */
    uint32_t value;
    trie_state *next;
} trie_instruction;

typedef struct {
    uint16_t op;
    uint8_t arity;
    trie_state *next;
} trie_edge;

/* One pass over the nodes of the class in `reg`, for all the patterns that look into it. */
typedef struct {
    uint64_t operators;
    uint16_t reg;
    VEC(trie_edge) edges;
} trie_scan;

struct trie_state {
    uint16_t used;   /* registers */
    bool required;   /* it leads to a required query */
    uint32_t groups; /* those of the root for which it leads to any */
    VEC(ematch_shape) matches;
    VEC(trie_instruction) instructions;
    VEC(trie_scan) scans;
};

typedef struct {
    trie_state *start; /* or NULL */
    uint8_t arity;
    /* For each n, the operators that some pattern has right below this one, with n more levels below them. */
    uint32_t below[TRIE_LEVELS];
} trie_operator;

struct pattern_set {
    arena *mem;
    uint32_t breadth;
    bool skips_loops;
    uint32_t height; /* of the tallest pattern, in operators */
    uint32_t below_any[TRIE_LEVELS];
    VEC(trie_operator) operators;
    trie_state bare; /* patterns whose root is a variable */
};

typedef struct {
    const egraph *graph;
    const pattern_set *set;
    ematch_visitor *visit;
    void *context;
    bool required_only;
    uint32_t group;       /* the root's bit */
    uint64_t effort_left; /* nodes that the search from this root may look at before it narrows */
    uint32_t since;       /* a match is visited only if one of its nodes changed after this time */
    eclass registers[TRIE_REGISTERS + ENODE_MAX_ARITY];
} trie_search;

/* The registers are left as they are, being many. */
void search_start(trie_search *search, const egraph *graph, const pattern_set *set, ematch_visitor *visit,
                  void *context);
void search_from_node(trie_search *search, enode_id root, uint32_t since);
/* Only the patterns whose root is a variable. */
void search_from_class(trie_search *search, eclass root);
