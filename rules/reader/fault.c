/* Turning a place in some text into a diagnostic. */
#include "rules/reader/reader.h"

#include <stdarg.h>
#include <stdio.h>

/* NULL for text that is neither in this entry nor made from it. */
static const char *in_entry(reader *in, const char *where) {
    if ((uintptr_t)where - (uintptr_t)in->entry.start <= span_length(in->entry))
        return where;
    return in->family ? family_origin(in, where).in_clause : NULL;
}

static source_position position_from(const reader *in, const char *start, uint32_t line, const char *where) {
    source_position position = {in->path, line, 1};
    for (const char *each = start; each < where; each++) {
        position.line += *each == '\n';
        position.column = *each == '\n' ? 1 : position.column + 1;
    }
    return position;
}

static source_position locate(reader *in, const char *where) {
    const char *found = in_entry(in, where);
    if (!found)
        found = in_entry(in, in->site);
    if (!found)
        found = in->entry.start;
    return position_from(in, in->entry.start, in->entry_line, found);
}

/* The cell that some text came from, unless that is in another file's table, which is not the author's to fix. */
static const char *cell_in_file(reader *in, const char *where) {
    const char *cell = in->family ? family_origin(in, where).in_cell : NULL;
    return cell && (uintptr_t)cell - (uintptr_t)in->file.start < span_length(in->file) ? cell : NULL;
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
    source_position position = locate(in, where);
    const char *cell = cell_in_file(in, where);
    if (cell) {
        text_printf(&context, "\n%s:%u:%u: note: the cell is used here", in->path, position.line, position.column);
        position = position_from(in, in->file.start, 1, cell);
    }
    diag_fail_at(in->error, position, "%s%s", cause, text_string(&context));
    diag_quote(in->error, in->file.start);
    longjmp(in->failed, 1);
}
