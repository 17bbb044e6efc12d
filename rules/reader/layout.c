/* Cutting a file into entries and clauses, by indentation and parentheses. The text ends with a zero byte. */
#include "rules/reader/reader.h"

#include <ctype.h>

typedef struct {
    span text; /* without indentation or comment */
    uint32_t indent;
    int32_t opened; /* parentheses, less those that it closes */
    const char *next;
} line;

/* What is known of the clause so far. */
typedef struct {
    uint32_t indent;
    int32_t open;
    bool is_header, has_rows;
} clause_state;

static const char *skip_string(const char *at) {
    for (at++; *at && *at != '\n' && *at != '"'; at++)
        if (at[0] == '\\' && at[1] && at[1] != '\n')
            at++;
    return at + (*at == '"');
}

static line scan_line(const char *at) {
    line found = {0};
    for (; *at == ' ' || *at == '\t'; at++)
        found.indent = *at == ' ' ? found.indent + 1 : (found.indent | 7) + 1;
    found.text.start = at;
    while (*at && *at != '\n' && *at != ';') {
        found.opened += (*at == '(') - (*at == ')');
        at = *at == '"' ? skip_string(at) : at + 1;
    }
    found.text.end = at;
    while (found.text.end > found.text.start && isspace((unsigned char)found.text.end[-1]))
        found.text.end--;
    at = strchrnul(at, '\n');
    found.next = at + (*at == '\n');
    return found;
}

bool starts_with_word(span chars, const char *spelling) {
    size_t length = strlen(spelling);
    return span_length(chars) >= length && memcmp(chars.start, spelling, length) == 0 &&
           (span_length(chars) == length || isspace((unsigned char)chars.start[length]));
}

static bool starts_with_keyword(const reader *in, span chars) {
    const word *first = word_find(in->names, chars.start, strcspn(chars.start, " \t\r\n;"));
    return first && first->keyword;
}

static bool continues(const reader *in, const clause_state *clause, span so_far, const line *next) {
    if (clause->open > 0 || (clause->has_rows && next->indent > clause->indent))
        return true;
    if (next->text.start[0] == '(' || next->text.start[0] == '"' || next->text.start[0] == '#')
        return !clause->has_rows || so_far.end[-1] == ',';
    bool invited = so_far.end[-1] == ',' || (!clause->is_header && next->indent > clause->indent);
    return invited && !starts_with_keyword(in, next->text);
}

span_vec next_entry(reader *in) {
    span_vec clauses = {0};
    clause_state clause = {0};
    for (line next; *in->cursor; in->cursor = next.next, in->line++) {
        if (clauses.count && isalpha((unsigned char)*in->cursor))
            break;
        next = scan_line(in->cursor);
        if (next.text.start == next.text.end)
            continue;
        if (!clauses.count) {
            in->entry.start = in->cursor;
            in->entry_line = in->line;
        } else if (!next.indent && clause.open <= 0) {
            break;
        }
        in->entry.end = next.text.end;
        if (!clauses.count && next.indent)
            fail_at(in, next.text.start, "an entry must start in column 1");
        if (clauses.count && continues(in, &clause, vec_last(&clauses), &next)) {
            vec_last(&clauses).end = next.text.end;
            clause.open += next.opened;
            continue;
        }
        bool has_rows = clauses.count ? starts_with_word(next.text, "each") : starts_with_word(next.text, "table");
        clause = (clause_state){next.indent, next.opened, .is_header = !clauses.count, .has_rows = has_rows};
        vec_push(in->entry_mem, &clauses, next.text);
    }
    return clauses;
}
