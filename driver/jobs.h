/* From a function that LLVM has in hand to a job for the selector. */
#pragma once
#include "driver/session.h"
#include "llvm/host.h"

typedef struct {
    const void *key;
    feature_set features;
    const cost_model *costs;
} known_processor;

/* Set the first three fields, and zero the others. It serves one module. */
typedef struct {
    arena *mem;
    const session *session;
    const char *cpu; /* the one named for the whole module, or NULL */
    VEC(known_processor) processors;
    ir_pass_monitor *monitor; /* may be set too */
    bool keeps_imported;      /* likewise */
    const cost_model *costs;  /* likewise: it then serves every function */
} job_maker;

/* Imports the function into `mem`, runs the first passes, and fills in all of its job but `log` and `stats`. False if
 * it is left to LLVM. */
bool job_make(job_maker *maker, arena *mem, host_function *host, select_job *job, diag *why_not);
