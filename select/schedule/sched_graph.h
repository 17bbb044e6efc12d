/* The chosen instructions of a block, and what each must come after. */
#pragma once
#include "select/cover/block.h"

#define NO_SCHED_NODE UINT32_MAX

typedef struct {
    uint32_t sched_node; /* must come first */
    uint32_t output;
    uint32_t next; /* the same user's next dependency */
    bool is_value; /* read from a register, rather than just waited for */
    bool is_destroyed;
} dependency;

typedef struct {
    uint32_t goal;
    uint32_t origin;
    uint32_t first_dependency;
    uint32_t users;       /* dependencies on it that are not yet scheduled */
    uint32_t flags_from;  /* the instruction whose flags it reads */
    uint32_t state_from;  /* the instruction whose state of memory it reads */
    uint32_t next_writer; /* the instruction that changes the state that this one gives */
    uint32_t live;        /* a bit for each result that something later reads */
    bool gives_flags, spoils_flags, writes_memory;
    bool sinks; /* belongs just before its first user, wherever it was written */
    bool is_destroyed;
    bool is_late; /* it is a call that may leave the block, or needs that call */
    bool done;
} sched_node;

typedef struct {
    VEC(sched_node) sched_nodes;
    VEC(dependency) dependencies;
    uint32_t last; /* the instruction that gives the final state */
} sched_graph;

/* False if two instructions change the same state of memory; the one to blame is then forbidden. */
bool build_sched_graph(block_selection *block, sched_graph *graph);
/* Returns the instruction whose call may leave the block, or NO_SCHED_NODE. */
uint32_t mark_late_sched_nodes(const block_selection *block, sched_graph *graph);
/* Forbids the instructions that may have closed a cycle among those not done. */
void forbid_cycle(block_selection *block, const sched_graph *graph);

static inline uint32_t result_bit(uint32_t output) {
    return 1U << (output % 32);
}
