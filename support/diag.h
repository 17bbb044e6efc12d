/* Why something failed. The library fills one in and returns false or NULL; only cli/ prints it. */
#pragma once
#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char file[512];        /* empty if the fault is in no file */
    uint32_t line, column; /* from 1; 0 if unknown */
    char excerpt[256];     /* the start of that line, or empty */
    char message[1024];
} diag;

typedef struct {
    const char *file;
    uint32_t line, column;
} source_position;

/* Both return false, so that a caller can fail in one statement. */
bool diag_fail(diag *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool diag_fail_at(diag *error, source_position where, const char *format, ...) __attribute__((format(printf, 3, 4)));
/* "FILE:LINE:COLUMN: cause", without the parts of the place that are unknown. */
const char *diag_text(arena *mem, const diag *error);
/* Copies the line that `error` points at out of the file's contents. */
void diag_quote(diag *error, const char *contents);
