/* Turning a place in some text into a diagnostic. */
#include "rules/reader/reader.h"

#include <stdarg.h>
#include <stdio.h>

/* NULL for text that is neither in this entry nor made from it. */
static const char *in_entry(reader *in, const char *where) {
    if ((uintptr_t)where - (uintptr_t)in->entry.start <= span_length(in->entry))
        return where;
    return in->family ? family_origin(in, where) : NULL;
}

static source_position locate(reader *in, const char *where) {
    const char *found = in_entry(in, where);
    if (!found)
        found = in_entry(in, in->site);
    if (!found)
        found = in->entry.start;
    source_position position = {in->path, in->entry_line, 1};
    for (const char *each = in->entry.start; each < found; each++) {
        position.line += *each == '\n';
        position.column = *each == '\n' ? 1 : position.column + 1;
    }
    return position;
}

uint32_t line_of(reader *in, const char *where) {
    size_t work = in->work;
    uint32_t line = locate(in, where).line;
    in->work = work;
    spend(in, span_length(in->entry) / 8);
    return line;
}

static void describe_entry(const reader *in, text *out) {
    const syntax *kind = in->header ? in->header->first : NULL;
    const syntax *name = kind && kind->word ? kind->next : NULL;
    if (name && name->first)
        name = name->first;
    if (!name || !name->word || name->word->numeral)
        return;
    text_printf(out, " (in %s '%s'", kind->word->chars, name->word->chars);
    if (in->family)
        family_describe_row(in->family, out);
    text_putc(out, ')');
}

void fail_at(reader *in, const char *where, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    text context = {.mem = in->row_mem};
    describe_entry(in, &context);
    diag_fail_at(in->error, locate(in, where), "%s%s", cause, text_string(&context));
    diag_quote(in->error, in->file.start);
    longjmp(in->failed, 1);
}
