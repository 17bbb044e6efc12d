#include "bench/tune/measurements.h"

#include "support/file.h"

#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { FILE_LIMIT = 64 << 20 };
/* What a column holds, if not the count of a timing class. */
enum { COLUMN_CYCLES = RULE_NONE + 1, COLUMN_KIND, COLUMN_OTHER };

static const double smallest_cycles = 1e-6, largest_number = 1e15;

const char *const figure_kind_names[FIGURE_KINDS] = {"latency", "throughput"};

typedef struct {
    arena *mem;
    arena *row_mem; /* reset after each row */
    const rule_set *rules;
    source_position where;
    string_vec cells;
    index_vec columns; /* empty until the header is found */
    char separator;
    measurements *result;
    diag *error;
    bool failed;
} csv_reader;

static uint32_t column_named(const csv_reader *self, const char *name) {
    if (!strcasecmp(name, "cycles"))
        return COLUMN_CYCLES;
    if (!strcasecmp(name, "kind"))
        return COLUMN_KIND;
    for (uint32_t timing = 0; timing < self->rules->timings.count; timing++)
        if (!strcasecmp(name, self->rules->timings.items[timing].name))
            return timing;
    return COLUMN_OTHER;
}

static bool is_header(const csv_reader *self) {
    bool has_cycles = false;
    bool has_class = false;
    vec_each (cell, &self->cells) {
        uint32_t column = column_named(self, *cell);
        has_cycles |= column == COLUMN_CYCLES;
        has_class |= column < RULE_NONE;
    }
    return has_cycles && has_class;
}

static bool read_header(csv_reader *self) {
    bool *seen = ARENA_ARRAY(self->row_mem, bool, COLUMN_OTHER + 1);
    vec_each (cell, &self->cells) {
        uint32_t column = column_named(self, *cell);
        vec_push(self->mem, &self->columns, column);
        if (column != COLUMN_OTHER && seen[column])
            return diag_fail_at(self->error, self->where, "there are two columns named '%s'", *cell);
        if (column == COLUMN_OTHER && **cell && strcasecmp(*cell, "block") != 0)
            vec_push(self->mem, &self->result->ignored_columns, arena_strdup(self->mem, *cell));
        seen[column] = true;
    }
    return true;
}

/* Where commas do not separate cells, one is a decimal point. An empty cell is 0. */
static bool read_number(const csv_reader *self, const char *cell, const char *column, double *number) {
    char *digits = arena_strdup(self->row_mem, cell);
    char *comma = strchr(digits, ',');
    if (comma && self->separator != ',')
        *comma = '.';
    char *end;
    *number = strtod(digits, &end);
    return (!*end && *number >= 0 && *number <= largest_number) ||
           diag_fail_at(self->error, self->where, "'%s' needs a number from 0 to 1e15, not '%s'", column, cell);
}

static bool read_cell(const csv_reader *self, uint32_t column, const char *cell, timed_block *block) {
    if (column == COLUMN_OTHER || !*cell)
        return true;
    if (column == COLUMN_CYCLES)
        return read_number(self, cell, "cycles", &block->cycles);
    if (column == COLUMN_KIND) {
        for (block->kind = 0; block->kind < FIGURE_KINDS; block->kind++)
            if (!strcasecmp(cell, figure_kind_names[block->kind]))
                return true;
        return diag_fail_at(self->error, self->where, "'kind' is latency or throughput, not '%s'", cell);
    }
    timing_count entry = {.timing = (uint16_t)column};
    if (!read_number(self, cell, self->rules->timings.items[column].name, &entry.count))
        return false;
    if (entry.count > 0)
        vec_push(self->mem, &block->counts, entry);
    return true;
}

static bool read_block(csv_reader *self) {
    uint32_t filled = self->cells.count;
    while (filled && !*self->cells.items[filled - 1])
        filled--;
    if (!filled || !strcasecmp(self->cells.items[0], "total"))
        return true;
    if (filled > self->columns.count)
        return diag_fail_at(self->error, self->where, "this row has %u cells, but the header has %u", filled,
                            self->columns.count);
    timed_block block = {.kind = FIGURE_THROUGHPUT};
    for (uint32_t index = 0; index < filled; index++)
        if (!read_cell(self, self->columns.items[index], self->cells.items[index], &block))
            return false;
    if (block.cycles < smallest_cycles || !block.counts.count)
        return diag_fail_at(self->error, self->where, "this row has no %s",
                            block.cycles < smallest_cycles ? "cycles" : "instructions");
    vec_push(self->mem, &self->result->blocks, block);
    return true;
}

static void end_cell(void *chars, size_t length, void *context) {
    csv_reader *self = context;
    const char *cell = length ? chars : "";
    while (length && isspace((unsigned char)cell[length - 1]))
        length--;
    char *copy = arena_strndup(self->row_mem, cell, length);
    vec_push(self->row_mem, &self->cells, copy + strspn(copy, " \t"));
}

/* Whatever is above the header is a title. */
static void end_row(int terminator, void *context) {
    (void)terminator;
    csv_reader *self = context;
    if (!self->failed)
        self->failed = !(self->columns.count ? read_block(self) : !is_header(self) || read_header(self));
    self->cells = (string_vec){0};
    arena_reset(self->row_mem);
}

/* libcsv counts no lines, so it gets one at a time. */
static void read_rows(csv_reader *self, const char *rest) {
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)self->separator);
    for (self->where.line = 0; *rest && !self->failed;) {
        size_t length = strcspn(rest, "\r\n");
        length += !strncmp(rest + length, "\r\n", 2) ? 2 : rest[length] != '\0';
        self->where.line++;
        csv_parse(&parser, rest, length, end_cell, end_row, self);
        rest += length;
    }
    csv_fini(&parser, end_cell, end_row, self);
    csv_free(&parser);
}

bool measurements_read(arena *mem, const rule_set *rules, const char *path, measurements *result, diag *error) {
    text contents = {.mem = mem};
    if (!file_read(path, FILE_LIMIT, &contents, error))
        return false;
    source_position file = {.file = path};
    const char *start = text_string(&contents);
    if (strlen(start) != contents.length)
        return diag_fail_at(error, file, "the file has a zero byte: save it as UTF-8 text");
    start += strncmp(start, "\xef\xbb\xbf", 3) ? 0 : 3;
    *result = (measurements){0};
    csv_reader reader = {mem, arena_new(), rules, file, .result = result, .error = error};
    for (const char *separator = ",;\t|"; *separator && !reader.columns.count; separator++) {
        reader.separator = *separator;
        read_rows(&reader, start);
    }
    arena_free(reader.row_mem);
    if (reader.failed) {
        diag_quote(error, start);
        return false;
    }
    if (!reader.columns.count)
        return diag_fail_at(error, file, "there is no header that names 'cycles' and a timing class, such as '%s'",
                            rules->timings.items[0].name);
    return result->blocks.count || diag_fail_at(error, file, "there are no rows below the header");
}
