/* Families: an entry is read once for each combination of rows. Clauses that name no column are parsed only once. */
#include "rules/reader/reader.h"

enum { MAX_CELL_DEPTH = 4 };

typedef struct {
    const table *rows;
    uint32_t row;
} dimension;

typedef struct {
    const word *name;
    span cell; /* of the current row */
} column;

typedef struct {
    span written, expanded;
    const syntax *shared; /* if it is the same in every row */
} family_clause;

struct family {
    VEC(dimension) dimensions;
    VEC(column) columns;
    VEC(family_clause) clauses;
    text buffer;
};

static span cell_text(const syntax *cell) {
    bool is_quoted = cell->text.start[0] == '"' && !cell->type;
    return (span){cell->text.start + is_quoted, cell->text.end - is_quoted};
}

static void read_rows(reader *in, arena *mem, table *made, const syntax *cell) {
    uint32_t width = made->columns.count;
    while (cell) {
        const syntax *first = cell;
        uint32_t count = 0;
        for (; cell && (cell == first || !cell->starts_row); cell = cell->next, count++)
            vec_push(mem, &made->cells, cell_text(cell));
        if (count != width && width != 1)
            fail(in, first, "this row has %u cell%s, but there are %u columns", count, count == 1 ? "" : "s", width);
    }
}

/* The columns end at `in`, or with their line. */
static const table *read_table(reader *in, arena *mem, const syntax *clause, const syntax *item) {
    table *made = ARENA_NEW(mem, table);
    for (; item && !item->starts_row; item = item->next) {
        const word *name = expect_word(in, item, "the name of a column");
        if (name->keyword == KEY_IN) {
            item = item->next;
            break;
        }
        vec_push(mem, &made->columns, name);
    }
    if (!made->columns.count || !item)
        fail(in, clause, "expected the names of columns, and then rows");
    read_rows(in, mem, made, item);
    return made;
}

void declare_table(reader *in, const syntax *header) {
    const syntax *name = expect_items(in, header, 2, UINT32_MAX, "table NAME COLUMN ...");
    if (expect_word(in, name, "the name of the table")->table)
        fail(in, name, "there is already a table '%s'", name->word->chars);
    name->word->table = read_table(in, in->set->mem, header, name->next);
}

static void add_dimension(reader *in, family *rows, const syntax *clause) {
    const syntax *first = expect_items(in, clause, 1, UINT32_MAX, "each COLUMN ... in ROW, ...");
    const table *added = first->next ? read_table(in, in->entry_mem, clause, first)
                                     : expect_word(in, first, "the name of a table")->table;
    if (!added)
        fail(in, first, "unknown table '%s'", first->word->chars);
    vec_push(in->entry_mem, &rows->dimensions, (dimension){.rows = added});
    vec_each (name, &added->columns) {
        vec_each (earlier, &rows->columns)
            if (earlier->name == *name)
                fail(in, clause, "there are two columns named '%s'", (*name)->chars);
        if (rows->columns.count == MAX_COLUMNS)
            fail(in, clause, "a family may have at most %d columns", MAX_COLUMNS);
        vec_push(in->entry_mem, &rows->columns, (column){.name = *name});
    }
}

static uint32_t row_count(const table *rows) {
    return rows->cells.count / rows->columns.count;
}

static void select_cells(family *rows) {
    column *next = rows->columns.items;
    vec_each (each, &rows->dimensions) {
        uint32_t width = each->rows->columns.count;
        for (uint32_t i = 0; i < width; i++)
            (next++)->cell = each->rows->cells.items[each->row * width + i];
    }
}

/* The last `each` varies fastest. */
static bool advance(family *rows) {
    for (uint32_t i = rows->dimensions.count; i-- > 0;) {
        dimension *each = &rows->dimensions.items[i];
        if (++each->row < row_count(each->rows))
            return true;
        each->row = 0;
    }
    return false;
}

/* Finds the next <NAME> of a column, and moves `rest` past it. `before` is the text up to there. */
static const column *next_column(const family *rows, span *rest, span *before) {
    *before = *rest;
    for (const char *at = rest->start; (at = memchr(at, '<', (size_t)(rest->end - at))); at++)
        vec_each (each, &rows->columns) {
            uint32_t length = each->name->length;
            if (at[1] == each->name->chars[0] && rest->end - at > length + 1 && at[length + 1] == '>' &&
                memcmp(at + 1, each->name->chars, length) == 0) {
                before->end = at;
                rest->start = at + length + 2;
                return each;
            }
        }
    return NULL;
}

/* A cell may name other columns. */
static void substitute(reader *in, const family *rows, span rest, uint32_t depth, text *out) {
    if (depth > MAX_CELL_DEPTH)
        fail_at(in, rest.start, "cells name columns more than %d deep, or in a circle", MAX_CELL_DEPTH);
    for (;;) {
        span before;
        const column *named = next_column(rows, &rest, &before);
        text_append(out, before.start, span_length(before));
        spend(in, 8 + span_length(before));
        if (out->length > MAX_CLAUSE_BYTES)
            fail_at(in, before.start, "this clause expands to more than %d bytes", MAX_CLAUSE_BYTES);
        if (!named)
            return;
        substitute(in, rows, named->cell, depth + 1, out);
    }
}

/* `rest` is a clause or a cell, as written. A cell that names other columns leads on to theirs. */
static text_origin origin_in(reader *in, span rest, size_t offset) {
    text prefix = {.mem = in->row_mem};
    in->work = 0; /* this repeats a substitution that has succeeded, and must not fail now */
    for (;;) {
        span before;
        const column *named = next_column(in->family, &rest, &before);
        size_t cell_start = prefix.length + span_length(before);
        if (!named || offset < cell_start)
            return (text_origin){.in_clause = before.start + (offset - prefix.length)};
        text_append(&prefix, before.start, span_length(before));
        substitute(in, in->family, named->cell, 1, &prefix);
        if (offset < prefix.length) {
            text_origin inner = origin_in(in, named->cell, offset - cell_start);
            return (text_origin){before.end, inner.in_cell ? inner.in_cell : inner.in_clause};
        }
    }
}

text_origin family_origin(reader *in, const char *where) {
    vec_each (clause, &in->family->clauses) {
        size_t offset = (uintptr_t)where - (uintptr_t)clause->expanded.start;
        if (clause->expanded.start && offset <= span_length(clause->expanded))
            return origin_in(in, clause->written, offset);
    }
    return (text_origin){0};
}

void family_describe_row(const family *rows, text *out) {
    text_puts(out, ", row");
    vec_each (each, &rows->columns)
        text_printf(out, " %s=%.*s", each->name->chars, (int)span_length(each->cell), each->cell.start);
}

static const syntax *clause_of_row(reader *in, family *rows, family_clause *clause, bool is_kept) {
    if (clause->shared)
        return clause->shared;
    span rest = clause->written;
    span before;
    if (!next_column(rows, &rest, &before))
        return clause->shared = parse_clause(in, is_kept ? in->set->mem : in->entry_mem, clause->written);
    rows->buffer.length = 0;
    substitute(in, rows, clause->written, 0, &rows->buffer);
    arena *mem = is_kept ? in->set->mem : in->row_mem;
    const char *copy = arena_strndup(mem, rows->buffer.chars, rows->buffer.length);
    clause->expanded = (span){copy, copy + rows->buffer.length};
    return parse_clause(in, mem, clause->expanded);
}

static void read_row(reader *in, family *rows, bool is_kept) {
    arena_reset(in->row_mem);
    in->header = NULL;
    spend(in, 256 + 16 * (size_t)rows->clauses.count);
    select_cells(rows);
    vec_each (clause, &rows->clauses)
        clause->expanded = (span){0};
    syntax_vec parsed = {0};
    vec_each (clause, &rows->clauses) {
        const syntax *items = clause_of_row(in, rows, clause, is_kept);
        if (!in->header)
            in->header = items;
        if (items->count || !parsed.count)
            vec_push(in->row_mem, &parsed, items);
    }
    read_entry(in, parsed);
}

void read_family(reader *in, span_vec clauses) {
    family rows = {.buffer.mem = in->entry_mem};
    uint64_t combinations = 1;
    vec_each (clause, &clauses) {
        if (clause == clauses.items || !starts_with_word(*clause, "each")) {
            vec_push(in->entry_mem, &rows.clauses, (family_clause){.written = *clause});
            continue;
        }
        add_dimension(in, &rows, parse_clause(in, in->entry_mem, *clause));
        combinations *= row_count(vec_last(&rows.dimensions).rows);
        if (combinations > MAX_ROWS)
            fail_at(in, clause->start, "a family may have at most %d members", MAX_ROWS);
    }
    /* The syntax of an abbreviation outlives its entry. */
    bool is_kept = starts_with_word(in->entry, "term") || starts_with_word(in->entry, "function");
    in->family = rows.dimensions.count ? &rows : NULL;
    do
        read_row(in, &rows, is_kept);
    while (advance(&rows));
    in->family = NULL;
    in->header = NULL;
}
