/* The chosen instructions of a block, and what each must come after. */
#pragma once
#include "select/cover/block.h"

#define NO_STEP UINT32_MAX

typedef struct {
    uint32_t step; /* must come first */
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
    uint32_t flags_from;  /* the step whose flags it reads */
    uint32_t state_from;  /* the step whose state of memory it reads */
    uint32_t next_writer; /* the step that changes the state that this one gives */
    uint32_t live;        /* a bit for each result that something later reads */
    bool gives_flags, spoils_flags, writes_memory;
    bool sinks; /* belongs just before its first user, wherever it was written */
    bool is_destroyed;
    bool is_late; /* it is a call that may leave the block, or needs that call */
    bool done;
} step;

typedef struct {
    VEC(step) steps;
    VEC(dependency) dependencies;
    uint32_t last; /* the step that gives the final state */
} step_graph;

/* False if two steps change the same state of memory; the one to blame is then forbidden. */
bool find_steps(block_selection *block, step_graph *graph);
/* Returns the step whose call may leave the block, or NO_STEP. */
uint32_t mark_late_steps(const block_selection *block, step_graph *graph);
/* Forbids the steps that may have closed a cycle among those not done. */
void forbid_cycle(block_selection *block, const step_graph *graph);

static inline uint32_t result_bit(uint32_t output) {
    return 1U << (output % 32);
}
