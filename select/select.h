/* One function from IR to Machine IR. */
#pragma once
#include "rules/cost.h"
#include "rules/rewrite.h"
#include "select/machine.h"
#include "select/target.h"

typedef VEC(const rule *) rule_list;

/* Everything that functions of one module share. Read-only. */
typedef struct {
    const target *target;
    const rule_set *rules;
    const rule_matchers *matchers;
    bool greedy;            /* rewrite destructively and cover by maximal munch, as a baseline */
    rule_list *refinements; /* for each operator */
    rule_list intrinsics;
} selector;

/* Completes a selector whose first four fields are set. `disabled` is as for rule_matchers_new. */
void selector_index_rules(arena *mem, selector *made, const bool *disabled);

typedef enum { PHASE_PREPARE, PHASE_SATURATE, PHASE_COVER, PHASE_EXTRACT, PHASE_ORDER, PHASE_COUNT } select_phase;

/* Sums, which each function adds to. */
typedef struct {
    bool timed; /* whether to fill in `seconds`, which reads a clock several times for each block */
    double seconds[PHASE_COUNT];
    uint64_t blocks, nodes, classes;
    uint64_t stops[SATURATION_STOP_COUNT]; /* blocks, by why saturation stopped */
} select_stats;

struct block_selection;

/* Sees selection at work. What it is shown lasts only for the call. */
typedef struct {
    /* A `refine` or `intrinsic` rule has replaced an instruction, whose block and source `replaced` has. May be NULL.
     */
    void (*refined)(void *context, const rule *entry, const ir_node *replaced);
    /* The block's instructions have been emitted. Blocks come last to first. */
    void (*selected)(void *context, const struct block_selection *block);
    void *context;
} select_observer;

typedef struct {
    const selector *selector;
    const ir_function *function;
    const ir_function *imported; /* the same before any pass, to check against; or NULL */
    platform *system;
    uint32_t level; /* 0 to 3: the budget for optional rules, and at 3 exact extraction */
    const char *cpu;
    feature_set features;
    const cost_model *costs;
    rewrite_log *log;
    select_stats *stats;
    const select_observer *observer; /* or NULL */
    ir_pass_monitor *monitor;        /* or NULL */
    failed_matches *failures;        /* or NULL */
    arena *block_mem;                /* reset after each block; NULL for one of the function's own */
} select_job;

/* NULL, with the construct named in `why_not`, if the function must be left to LLVM. */
machine_function *select_function(arena *mem, const select_job *job, diag *why_not);

/* NULL, with the reason, if the target has no opcode for one of its calls. */
const mir_function *machine_emit(arena *mem, const machine_function *function, diag *why_not);
/* For people: each block's chosen instructions with their meanings. */
void machine_print_dag(const machine_function *function, text *out);
void machine_print_instruction(const machine_function *function, const machine_instruction *instruction, text *out);
