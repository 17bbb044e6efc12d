/* A string that grows in an arena. */
#pragma once
#include "support/arena.h"

#include <stdint.h>

typedef struct {
    arena *mem; /* the only field to set before use */
    char *chars;
    size_t length, capacity;
} text;

/* Makes room for just `length` more characters. */
void text_reserve(text *out, size_t length);
void text_append(text *out, const char *chars, size_t length);
void text_puts(text *out, const char *string);
void text_putc(text *out, char character);
void text_int(text *out, int64_t value);
void text_printf(text *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Terminated, and valid until the next change. */
const char *text_string(const text *source);
/* A copy in which control characters are escaped as LLVM does it. */
const char *text_printable(arena *mem, const char *string);
