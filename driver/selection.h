/* Selecting the functions of a module. */
#pragma once
#include "driver/module.h"
#include "driver/session.h"

/* A module, ready to be selected with a session's rules. Read-only, so threads share it. */
typedef struct {
    const session *session;
    const module *module;
    selector selector;
    feature_set *features; /* for each function; FEATURE_OPTSIZE is known only once it is imported */
} selection_plan;

selection_plan *selection_plan_new(arena *mem, const session *loaded, const module *opened);

/* Imports one function, and fills in all of its job but `log` and `stats`. False if it must be left to LLVM. */
bool selection_job(arena *mem, const selection_plan *plan, uint32_t index, select_job *job, diag *why_not);

/* Runs on any thread. `mem`, `job` and `function` last only for the call. */
typedef void selection_visitor(void *context, arena *mem, uint32_t index, const select_job *job,
                               const machine_function *function);

typedef struct {
    uint32_t threads; /* 0 for one on each core */
    bool as_dag;      /* print for people, not Machine IR */
    bool timed;       /* measure each phase */
    bool count_rules; /* fill in log.fired */
    bool bisect;      /* stop optional rewriting after `bisect_steps`, which takes one thread */
    uint64_t bisect_steps;
    const select_observer *observer;                            /* sees every block, which takes one thread; or NULL */
    selection_visitor *visit;                                   /* sees each selected function; or NULL */
    void (*progress)(void *context, size_t done, size_t total); /* runs on the calling thread; or NULL */
    void *context;
} selection_options;

/* The arrays have an entry for each function. Only the times depend on the number of threads. */
typedef struct {
    const char **documents; /* NULL for one that is left to LLVM */
    const char **why_not;   /* for those, the construct */
    double *function_seconds;
    double seconds; /* CPU time from import to printed text, summed over threads */
    select_stats stats;
    rewrite_log log; /* `last` is set only by bisection */
} selection;

selection *select_module(arena *mem, const selection_plan *plan, const selection_options *options);
