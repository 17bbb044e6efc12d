/* The layout of an e-graph, for this folder only. One id names a node and the class that it was born in. */
#pragma once
#include "egraph/egraph.h"
#include "support/vec.h"

/* One operand of one node: its id times ENODE_MAX_ARITY, plus a slot. Sorting commutative operands leaves the slots. */
typedef uint32_t use_id;
#define USE_NONE UINT32_MAX

enum {
    NODE_DUPLICATE = 1, /* congruent to another, which stands for it */
    NODE_HIDDEN = 2,
    NODE_PROTECTED = 4,
    NODE_PENDING = 8,  /* in egraph.pending */
    NODE_CHANGED = 16, /* in egraph.changed_nodes */
    NODE_QUEUED = 32,  /* in egraph.roots */
    NODE_ABSENT = NODE_DUPLICATE | NODE_HIDDEN,
};

typedef struct {
    enode key;
    enode_id next, previous; /* in its class, where the nodes of one operator form a run */
    enode_id run_end;        /* in the first node of a run: the last */
    uint32_t changed_at;     /* when it was made, moved to another class, or had an operand merge or improve */
    uint32_t matched_at;     /* when patterns were last matched from it */
    use_id next_use[ENODE_MAX_ARITY];
    uint8_t flags;
} node_record;

typedef struct {
    uint64_t operators; /* operator_bit of at least each of its nodes */
    uint32_t users;     /* short_operator_bit of at least each node that has it as an operand */
    uint32_t climbing;  /* while roots are gathered: the same of its nodes that lead to a change */
    enode_id first_node;
    use_id first_use;
    uint32_t weight; /* nodes and uses; the lighter class of a merge is the one that moves */
    uint8_t marks, group;
    bool changed; /* in egraph.changed_classes */
} class_record;

typedef struct {
    uint32_t hash; /* 0 if the slot is empty */
    enode_id node;
} table_slot;

struct ematch_shape;

struct egraph {
    arena *mem;
    egraph_analysis analysis;

    node_record *nodes;
    class_record *classes;
    eclass *leaders; /* the union-find */
    char *data;
    uint32_t id_limit, capacity;
    uint32_t node_count, class_count;
    uint64_t version;
    uint32_t most_searched; /* see egraph_limit_searches */

    table_slot *table; /* the hash-cons, probed linearly */
    uint32_t table_mask, table_count;

    index_vec pending;   /* nodes to repair */
    index_vec unsettled; /* classes */

    /* What saturation has yet to see, and its scratch space. */
    uint32_t clock;
    index_vec changed_nodes, changed_classes;
    index_vec roots, climbed, matched_registers;
    VEC(const struct ematch_shape *) matched_shapes;
};

static inline uint64_t operator_bit(uint16_t op) {
    return (uint64_t)1 << (op & 63);
}

static inline uint32_t short_operator_bit(uint32_t op) {
    return 1U << (op & 31);
}

static inline bool same_operator(const enode *a, const enode *b) {
    return a->op == b->op && a->arity == b->arity;
}

static inline enode_id use_node(use_id use) {
    return use / ENODE_MAX_ARITY;
}

static inline use_id *use_link(const egraph *graph, use_id use) {
    return &graph->nodes[use_node(use)].next_use[use % ENODE_MAX_ARITY];
}

static inline enode_id next_run(const egraph *graph, enode_id run) {
    return graph->nodes[graph->nodes[run].run_end].next;
}

static inline eclass find_leader(const egraph *graph, eclass id) {
    eclass *leaders = graph->leaders;
    while (leaders[id] != id) {
        leaders[id] = leaders[leaders[id]];
        id = leaders[id];
    }
    return id;
}
