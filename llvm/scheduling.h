/* LLVM's scheduling models, from which a processor gets its costs. */
#pragma once
#ifdef __cplusplus
extern "C" {
#endif
#include "support/vec.h"

typedef struct {
    const char *assembly; /* or NULL */
    bool modelled;        /* the processor has it, and its model says what it takes */
    double latency;       /* until its result can feed it again, if it reads that register */
    double throughput;    /* cycles between independent copies */
} timed_sample;

/* `features` may be NULL. False if LLVM has no model of the processor. */
bool llvm_time_samples(const char *triple, const char *cpu, const char *features, timed_sample *samples,
                       uint32_t count);

typedef struct {
    const char *name;
    bool modelled;
} llvm_processor;
typedef VEC(llvm_processor) llvm_processors;

/* In order of name. */
llvm_processors llvm_list_processors(arena *mem, const char *triple);

#ifdef __cplusplus
}
#endif
