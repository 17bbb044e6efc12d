/* Messages for people, on standard error. */
#pragma once
#include "support/diag.h"

#include <stddef.h>

/* Prints the error with its place and source line. Gives EXIT_FAILURE, so that a command can fail in one statement. */
int cli_fail(const diag *error);
void cli_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Redraws a progress bar if standard error is a terminal, and erases it once `done` reaches `total`. */
void cli_progress(const char *label, size_t done, size_t total);
