/* Selecting the functions of a module, one by one, as LLVM's code generator hands them over. */
#pragma once
#include "driver/jobs.h"
#include "llvm/pass.h"

typedef struct {
    bool forbid_fallback;
    bool as_dag;      /* also print each function for people */
    bool timed;       /* measure each phase */
    bool count_rules; /* fill in log.fired */
    bool bisect;      /* stop optional rewriting after `bisect_steps` */
    uint64_t bisect_steps;
    uint32_t effort; /* 1 + the level for functions that are optimised; 0 for the host's */
    ir_pass_requests passes;
    const select_observer *observer; /* sees every block; or NULL */
} selection_options;

typedef struct {
    const char *name;
    const char *why_not; /* if it is left to LLVM, the construct */
    uint32_t instructions;
    double seconds;
} function_record;

typedef struct {
    job_maker jobs;
    selection_options options;
    VEC(function_record) functions;
    double seconds; /* CPU time of all that the pass did */
    select_stats stats;
    rewrite_log log;
    text dag;
    ir_pass_monitor monitor;
    bool failed; /* `error` says why. Later functions are left to LLVM. */
    diag error;
    arena *function_mem, *block_mem;
    failed_matches *failures;
} selection;

/* It lives in `mem`, but must be ended too. `cpu` is as in job_maker. */
selection *selection_begin(arena *mem, const session *loaded, const char *cpu, const selection_options *options);
/* For host_client.select. */
bool selection_select(void *context, host_function *host);
void selection_end(selection *run);

/* Appends a line for each reason why functions were left to LLVM. */
void selection_list_fallbacks(const selection *run, const char *file, string_vec *lines);
/* Where bisection stopped; NULL if there was none. */
const char *selection_describe_bisection(const selection *run);
/* For host_client. */
bool selection_chooses_induction(const selection_options *options);
