/* An e-graph of typed values: constants fold as they are added, and each class has facts. */
#pragma once
#include "egraph/egraph.h"
#include "rules/expr.h"

/* The class analysis. */
typedef struct {
    uint128 constant; /* its lane, if is_constant */
    ir_facts facts;
    ir_type type;
    /* The earliest IR value that it is equal to, or else that of the class whose rewriting made it; UINT32_MAX for
     * none. It decides the order of instructions and their source lines. */
    uint32_t origin;
    bool is_constant;
    bool shared; /* the input uses it more than once; of a state: a load reads it. Kept if either side of a merge has
                    it. */

    /* The graph's own. */
    bool inherited;       /* `origin` is that of a rewritten class */
    bool opaque;          /* facts alone do not make it a constant */
    uint8_t improvements; /* how often better facts were passed on to its users */
    uint8_t generation;   /* the fewest optional rewrites, each on the last one's work, that lead to it */
    uint8_t type_bit;     /* see rules/match/type_filter.h */
    uint32_t maker;       /* the index of the rule that made the node with this id, or UINT32_MAX */
} value_info;

/* The e-graph's marks on constants. */
enum { MARK_CONSTANT = 1, MARK_ZERO = 2, MARK_ONE = 4, MARK_ALL_ONES = 8 };

typedef struct value_graph value_graph;

/* Matches whose conditions are known to fail. Any graphs of one rule set and one thread may share it. Starts zeroed. */
typedef struct {
    uint64_t digests[16384];
} failed_matches;

value_graph *graph_new(arena *mem, const rule_set *set, feature_set features);
/* A node's `sort` is its type, and a leaf's payload is its 128 bits. */
egraph *graph_egraph(const value_graph *graph);

eclass graph_constant(value_graph *graph, ir_type type, uint128 lane);
/* A leaf other than a constant. Its facts are given, taints included. */
eclass graph_leaf(value_graph *graph, ir_op op, ir_type type, uint128 payload, const ir_facts *facts);
/* `args` has as many classes as the operator has operands. */
eclass graph_add(value_graph *graph, ir_op op, ir_type type, const eclass *args);
void graph_merge(value_graph *graph, eclass a, eclass b);
/* Adds what is known of a class from outside the graph. Its taints stay as they are. */
void graph_assume(value_graph *graph, eclass value, const ir_facts *facts);
/* The caller may set `origin`, `shared` and the taints. Valid until the graph next grows. */
value_info *graph_info(const value_graph *graph, eclass value);
/* The rule that first made a node; NULL if it was imported or folded. */
const rule *graph_node_rule(const value_graph *graph, enode_id node);

void graph_share_failures(value_graph *graph, failed_matches *failures);
/* NULL unless it has been given some. */
failed_matches *graph_failures(const value_graph *graph);

const rule_set *graph_rules(const value_graph *graph);
bool graph_has_scalable(const value_graph *graph);
feature_set graph_features(const value_graph *graph);
/* Until the next call, new nodes are the work of `maker` on the class `rewritten`. NULL ends that. */
void graph_attribute(value_graph *graph, const rule *maker, eclass rewritten, uint8_t generation);
/* Of a node that the graph has, even a hidden one. */
enode_id graph_node_of(value_graph *graph, ir_op op, ir_type type, const eclass *args);
/* Like graph_add, but the node is there even if its class is a constant, which hides its other operators. */
eclass graph_add_unfolded(value_graph *graph, ir_op op, ir_type type, const eclass *args);
