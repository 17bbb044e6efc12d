#include "support/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_CAPACITY = 128 };

void text_reserve(text *out, size_t length) {
    if (out->length + length < out->capacity)
        return;
    out->capacity = out->length + length + 1;
    char *grown = arena_alloc_raw(out->mem, out->capacity);
    if (out->length)
        memcpy(grown, out->chars, out->length);
    grown[out->length] = '\0';
    out->chars = grown;
}

/* Makes room for `length` more characters and the terminator, and as much again. */
static void reserve(text *out, size_t length) {
    size_t needed = out->length + length + 1;
    if (needed > out->capacity)
        text_reserve(out, (2 * needed < FIRST_CAPACITY ? FIRST_CAPACITY : 2 * needed) - out->length - 1);
}

void text_append(text *out, const char *chars, size_t length) {
    reserve(out, length);
    if (length)
        memcpy(out->chars + out->length, chars, length);
    out->length += length;
    out->chars[out->length] = '\0';
}

void text_puts(text *out, const char *string) {
    text_append(out, string, strlen(string));
}

void text_putc(text *out, char character) {
    text_append(out, &character, 1);
}

/* Most of Machine IR is register numbers, and this is several times faster than printf. */
void text_int(text *out, int64_t value) {
    char digits[sizeof "-9223372036854775808"];
    char *end = digits + sizeof digits;
    char *first = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--first = '-';
    text_append(out, first, (size_t)(end - first));
}

void text_printf(text *out, const char *format, ...) {
    for (size_t length = strlen(format);;) {
        reserve(out, length);
        size_t room = out->capacity - out->length;
        va_list arguments;
        va_start(arguments, format);
        length = (size_t)vsnprintf(out->chars + out->length, room, format, arguments);
        va_end(arguments);
        if (length < room) {
            out->length += length;
            return;
        }
    }
}

const char *text_string(const text *source) {
    return source->length ? source->chars : "";
}

const char *text_printable(arena *mem, const char *string) {
    text printable = {.mem = mem};
    for (const unsigned char *next = (const unsigned char *)string; *next; next++) {
        if (iscntrl(*next))
            text_printf(&printable, "\\%02X", *next);
        else
            text_putc(&printable, (char)*next);
    }
    return text_string(&printable);
}
