/* Independent tasks on several threads. */
#pragma once
#include <stdint.h>

typedef struct {
    uint32_t count;
    uint32_t threads;                                             /* 0 for one on each core */
    void (*task)(void *context, uint32_t index);                  /* runs on any thread */
    void (*progress)(void *context, uint32_t done, uint32_t all); /* runs on one thread at a time; or NULL */
    void *context;
} parallel_job;

/* Starts the tasks in order, and waits for them all. */
void parallel_run(const parallel_job *job);
