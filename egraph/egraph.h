/* E-classes, congruence and analyses. */
#pragma once
#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t eclass;
typedef uint32_t enode_id;
typedef struct egraph egraph;

enum { ENODE_MAX_ARITY = 4, EGRAPH_BATCH = 32 };

typedef struct {
    uint16_t op;
    uint8_t arity;
    bool commutes;                  /* its first two operands; the same in every node of an operator */
    uint32_t sort;                  /* the same in every node of a class */
    uint32_t args[ENODE_MAX_ARITY]; /* classes; in a leaf, a payload; the rest are 0 */
} enode;

enum { JOIN_CHANGED_INTO = 1, JOIN_CHANGED_FROM = 2 };

/* Data that every class has. It only ever improves, and does so a bounded number of times. */
typedef struct {
    size_t size;
    void *context;
    /* Fills in the data of a new node's class. */
    void (*make)(void *context, const enode *node, void *data);
    /* An operand of the node has improved. True if its class's data does too. */
    bool (*update)(void *context, const enode *node, void *data);
    /* Two classes merge. Says which of them the result improves on, as JOIN_CHANGED_... */
    unsigned (*join)(void *context, void *into, const void *from);
    /* Called while rebuilding, for a class that has improved. It may add and merge. May be NULL. */
    void (*settle)(void *context, eclass id);
} egraph_analysis;

/* The graph lives in `mem`. `analysis` may be NULL. */
egraph *egraph_new(arena *mem, const egraph_analysis *analysis);
/* Makes room for this many ids, to spare the graph from moving as it grows. Room is not touched until it is used. */
void egraph_reserve(egraph *graph, uint32_t ids);

/* The equal node that the graph has, or else a new one, whose id is also that of its new class. */
enode_id egraph_intern(egraph *graph, const enode *node);
/* Likewise for up to EGRAPH_BATCH nodes, whose operands it makes canonical. In a large graph their cache misses
 * overlap. */
void egraph_intern_batch(egraph *graph, enode *nodes, uint32_t count, enode_id *ids);
/* The class of the node that egraph_intern gives. */
eclass egraph_add(egraph *graph, const enode *node);
/* True if the classes were distinct. Old ids stay usable; rebuild before matching again. */
bool egraph_merge(egraph *graph, eclass a, eclass b);
/* Merges what has become congruent, and brings the analysis up to date. */
void egraph_rebuild(egraph *graph);

/* The analysis's array, indexed by canonical class. When the graph grows it moves, and the old copy stays readable. */
void *egraph_data(const egraph *graph);
/* Says that the caller has improved a class's data. */
void egraph_improve(egraph *graph, eclass id);
/* Adds to a class's marks: bits that a pattern can ask for. A merge keeps those of both sides. Set them when the class
 * is new or has just improved. */
void egraph_mark(egraph *graph, eclass id, uint8_t marks);

/* Puts a new class in one of 32 groups, which lets a search pass over the queries that exclude it. The default is 0. */
void egraph_set_group(egraph *graph, eclass id, uint8_t group);

/* Makes searches try only this many nodes of one operator in a class, unless a required query needs them; 0 lifts that.
 */
void egraph_limit_searches(egraph *graph, uint32_t most_nodes);

/* Hides a class's nodes from patterns and from egraph_next_node, except its leaves and protected nodes. */
void egraph_prune(egraph *graph, eclass id);
/* Hides one node likewise, unless it is protected. */
void egraph_hide(egraph *graph, enode_id node);
bool egraph_is_hidden(const egraph *graph, enode_id node);
/* Shows the node again if it is hidden, and exempts it from pruning. */
void egraph_protect(egraph *graph, enode_id node);

/* Of those that are neither duplicates nor hidden. */
uint32_t egraph_node_count(const egraph *graph);
uint32_t egraph_class_count(const egraph *graph);
/* Grows whenever a node appears or two classes merge. */
uint64_t egraph_version(const egraph *graph);

/* The canonical class of a class or a node. */
eclass egraph_find(const egraph *graph, eclass id);
/* Every class and node id is below this. */
uint32_t egraph_id_limit(const egraph *graph);
const enode *egraph_node(const egraph *graph, enode_id node);

#define ENODE_NONE UINT32_MAX
/* The nodes of a class. After a rebuild their operands are canonical. */
enode_id egraph_first_node(const egraph *graph, eclass id);
enode_id egraph_next_node(const egraph *graph, enode_id node);

typedef struct {
    uint32_t nodes;   /* no more rules are applied once the graph has this many */
    uint64_t matches; /* or after this many matches */
    uint32_t rounds;
} saturation_budget;

typedef enum {
    SATURATION_COMPLETE,
    SATURATION_NODE_LIMIT,
    SATURATION_MATCH_LIMIT,
    SATURATION_ROUND_LIMIT,
    SATURATION_STOP_COUNT,
} saturation_stop;

typedef struct {
    saturation_stop stop;
    uint32_t rounds, nodes, classes;
    uint64_t matches;
} saturation_report;
