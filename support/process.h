/* Child processes, started without a shell. Their streams are files in memory, so nothing is left to clean up. */
#pragma once
#include "support/diag.h"
#include "support/text.h"
#include "support/words.h"

typedef struct {
    string_vec words;  /* the program, which is looked up in PATH, and its arguments */
    const char *input; /* its standard input; NULL shares ours */
    size_t input_size;
    text *output, *errors; /* appended to; NULL shares our stream */
} process;

enum { PROCESS_SIGNALLED = 128 };

/* Waits for it, and gives its exit status, or PROCESS_SIGNALLED plus the signal that ended it. False if it could not
 * start. Threads may call this at once. */
bool process_run(const process *child, int *status, diag *error);
bool process_run_timed(const process *child, int *status, double *cpu_seconds, diag *error);
/* Captures errors too, and fails with them unless the program exits with 0. `output` may be NULL, to discard it. */
bool process_check(string_vec words, text *output, diag *error);
