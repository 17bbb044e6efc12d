#include "support/diag.h"

#include "support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void set(diag *error, source_position where, const char *format, va_list arguments) {
    /* Built aside, because the arguments may point into `error`. */
    diag made = {.line = where.line, .column = where.column};
    snprintf(made.file, sizeof made.file, "%s", where.file ? where.file : "");
    vsnprintf(made.message, sizeof made.message, format, arguments);
    *error = made;
}

bool diag_fail(diag *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set(error, (source_position){0}, format, arguments);
    va_end(arguments);
    return false;
}

bool diag_fail_at(diag *error, source_position where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set(error, where, format, arguments);
    va_end(arguments);
    return false;
}

void diag_quote(diag *error, const char *contents) {
    for (uint32_t line = 1; contents && line < error->line; line++) {
        contents = strchr(contents, '\n');
        if (contents)
            contents++;
    }
    if (contents && error->line)
        snprintf(error->excerpt, sizeof error->excerpt, "%.*s", (int)strcspn(contents, "\r\n"), contents);
}

const char *diag_text(arena *mem, const diag *error) {
    text out = {.mem = mem};
    text_puts(&out, error->file);
    if (error->line)
        text_printf(&out, ":%u", error->line);
    if (error->line && error->column)
        text_printf(&out, ":%u", error->column);
    text_printf(&out, "%s%s", out.length ? ": " : "", error->message);
    return text_string(&out);
}
