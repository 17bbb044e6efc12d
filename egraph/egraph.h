/* E-classes, congruence and analyses. */
#pragma once
#include <stdint.h>

typedef uint32_t eclass;
typedef uint32_t enode_id;
typedef struct egraph egraph;

enum { ENODE_MAX_ARITY = 4 };

typedef struct {
    uint16_t op;
    uint16_t arity;
    uint32_t sort;
    uint32_t args[ENODE_MAX_ARITY]; /* classes; in a leaf, a payload */
} enode;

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
