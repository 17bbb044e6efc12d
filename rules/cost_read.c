#include "rules/cost_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { MAX_WORDS = 8, MAX_COMPARED = 64, MAX_FIGURE = 1000000 };

typedef struct {
    const char *chars;
    source_position where;
} cost_word;

typedef struct {
    cost_word words[MAX_WORDS];
    uint32_t count;
} cost_row;

typedef struct {
    const char *kind;
    const char *const *names;
    uint32_t count;
    uint32_t *lines; /* where each was last given, or 0 */
    bool *is_given;  /* before the first section */
} name_list;

typedef struct {
    arena *mem;
    cost_model *model;
    name_list weights, estimates, timings, passes;
    uint32_t version; /* 0 until it is read */
    diag *error;
} cost_reader;

static bool is_word(const cost_word *word, const char *spelling) {
    return strcasecmp(word->chars, spelling) == 0;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t edit_distance(const char *a, const char *b) {
    size_t length = strnlen(b, MAX_COMPARED);
    size_t row[MAX_COMPARED + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; i < MAX_COMPARED && a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static bool fail_unknown(const name_list *list, const cost_word *word, diag *error) {
    const char *nearest = NULL;
    size_t best = SIZE_MAX;
    for (uint32_t i = 0; i < list->count; i++) {
        size_t distance = edit_distance(word->chars, list->names[i]);
        if (distance < best) {
            best = distance;
            nearest = list->names[i];
        }
    }
    if (!nearest)
        return diag_fail_at(error, word->where, "unknown %s '%s'", list->kind, word->chars);
    return diag_fail_at(error, word->where, "unknown %s '%s': the nearest is '%s'", list->kind, word->chars, nearest);
}

/* An exact match wins over one that differs in case. */
static bool claim_name(const cost_reader *in, const name_list *list, const cost_word *word, uint32_t *index) {
    uint32_t section_line = in->model->sections.count ? vec_last(&in->model->sections).line : 0;
    *index = UINT32_MAX;
    for (uint32_t i = 0; i < list->count; i++)
        if (is_word(word, list->names[i]) && (*index == UINT32_MAX || strcmp(word->chars, list->names[i]) == 0))
            *index = i;
    if (*index == UINT32_MAX)
        return fail_unknown(list, word, in->error);
    if (list->lines[*index] > section_line)
        return diag_fail_at(in->error, word->where, "the %s '%s' is already given on line %u", list->kind,
                            list->names[*index], list->lines[*index]);
    list->lines[*index] = word->where.line;
    list->is_given[*index] |= !section_line;
    return true;
}

static bool read_figure(const cost_word *word, double most, double *figure, diag *error) {
    char *end = NULL;
    *figure = strtod(word->chars, &end);
    if (*end || !(*figure >= 0 && *figure <= most))
        return diag_fail_at(error, word->where, "expected a number from 0 to %.0f, not '%s'", most, word->chars);
    return true;
}

static bool fail_shape(const cost_row *row, const char *usage, diag *error) {
    return diag_fail_at(error, row->words[0].where, "expected '%s'; a fraction is written with a point", usage);
}

static bool read_weight(cost_reader *in, const cost_row *row, cost_setting *setting) {
    setting->kind = SETTING_WEIGHT;
    if (row->count != 3)
        return fail_shape(row, "weight NAME NUMBER", in->error);
    return claim_name(in, &in->weights, &row->words[1], &setting->index) &&
           read_figure(&row->words[2], setting->index == WEIGHT_INVARIANT ? 1 : MAX_FIGURE, &setting->value, in->error);
}

static bool read_estimate(cost_reader *in, const cost_row *row, cost_setting *setting) {
    setting->kind = SETTING_ESTIMATE;
    if (row->count != 3)
        return fail_shape(row, "estimate NAME NUMBER", in->error);
    return claim_name(in, &in->estimates, &row->words[1], &setting->index) &&
           read_figure(&row->words[2], setting->index == ESTIMATE_UNFOLDED_EXTENSIONS ? 1 : MAX_FIGURE, &setting->value,
                       in->error);
}

static bool read_timing(cost_reader *in, const cost_row *row, cost_setting *setting) {
    setting->kind = SETTING_TIMING;
    uint32_t latency = row->count == 6 && is_word(&row->words[2], "latency") ? 2 : 4;
    uint32_t throughput = 6 - latency;
    if (row->count != 6 || !is_word(&row->words[latency], "latency") || !is_word(&row->words[throughput], "throughput"))
        return fail_shape(row, "timing NAME latency NUMBER throughput NUMBER", in->error);
    return claim_name(in, &in->timings, &row->words[1], &setting->index) &&
           read_figure(&row->words[latency + 1], MAX_FIGURE, &setting->timing.latency, in->error) &&
           read_figure(&row->words[throughput + 1], MAX_FIGURE, &setting->timing.throughput, in->error);
}

static bool read_disable(cost_reader *in, const cost_row *row, cost_setting *setting) {
    setting->kind = SETTING_DISABLE;
    if (row->count != 2 || !in->model->sections.count)
        return diag_fail_at(in->error, row->words[0].where, "expected 'disable PASS', in a function's section");
    if (!claim_name(in, &in->passes, &row->words[1], &setting->index))
        return false;
    return ir_optional_passes() & PASS_BIT(setting->index) ||
           diag_fail_at(in->error, row->words[1].where, "the pass '%s' is not optional", row->words[1].chars);
}

static bool read_setting(cost_reader *in, const cost_row *row, cost_setting *setting) {
    const cost_word *first = &row->words[0];
    if (is_word(first, "weight"))
        return read_weight(in, row, setting);
    if (is_word(first, "estimate"))
        return read_estimate(in, row, setting);
    if (is_word(first, "timing"))
        return read_timing(in, row, setting);
    if (is_word(first, "disable"))
        return read_disable(in, row, setting);
    return diag_fail_at(in->error, first->where,
                        "expected 'name', 'weight', 'estimate', 'timing', 'function' or 'disable', not '%s'",
                        first->chars);
}

/* A backslash and two hexadecimal digits stand for a byte, as in LLVM's names. */
static bool read_symbol(cost_reader *in, const cost_word *word, const char **symbol) {
    char *next = arena_strdup(in->mem, word->chars);
    *symbol = next;
    for (const char *from = word->chars; *from; from++, next++) {
        *next = *from;
        if (*from != '\\')
            continue;
        bool is_pair = isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2]);
        *next = (char)(is_pair ? strtoul((char[]){from[1], from[2], '\0'}, NULL, 16) : 0);
        if (!*next)
            return diag_fail_at(in->error, word->where, "a backslash needs two hexadecimal digits, from 01 to FF");
        from += 2;
    }
    *next = '\0';
    return true;
}

static bool read_function(cost_reader *in, const cost_row *row) {
    source_position where = row->words[0].where;
    if (in->version < COST_SECTIONS_VERSION)
        return diag_fail_at(in->error, where, "a file with sections must start with 'version %d'",
                            COST_SECTIONS_VERSION);
    if (row->count != 2)
        return diag_fail_at(in->error, where, "expected 'function NAME'; a space in a name is written \\20");
    vec_push(in->mem, &in->model->sections, (cost_section){.line = where.line});
    return read_symbol(in, &row->words[1], &vec_last(&in->model->sections).function);
}

static bool read_name(cost_reader *in, const cost_row *row) {
    if (row->count != 2 || in->model->name || in->model->sections.count)
        return diag_fail_at(in->error, row->words[0].where, "expected 'name PROCESSOR', once and before any section");
    in->model->name = row->words[1].chars;
    return true;
}

static bool read_version(cost_reader *in, const cost_row *row) {
    double version = 0;
    if (!is_word(&row->words[0], "version") || row->count != 2 ||
        !read_figure(&row->words[1], MAX_FIGURE, &version, in->error) || version < (double)COST_FIRST_VERSION ||
        version != (uint32_t)version)
        return diag_fail_at(in->error, row->words[0].where, "a cost file must start with 'version %d' or 'version %d'",
                            COST_FIRST_VERSION, COST_NEWEST_VERSION);
    if (version > (double)COST_NEWEST_VERSION)
        return diag_fail_at(in->error, row->words[1].where,
                            "version %s is newer than this eqsel, which reads up to version %d", row->words[1].chars,
                            COST_NEWEST_VERSION);
    in->version = (uint32_t)version;
    return true;
}

/* A no-break space looks like any other, so say that it is there. */
static bool check_characters(const cost_row *row, diag *error) {
    for (uint32_t i = 0; i < row->count; i++)
        for (const char *each = row->words[i].chars; *each; each++)
            if (!isgraph((unsigned char)*each))
                return diag_fail_at(error, row->words[i].where,
                                    "unexpected byte 0x%02x: only comments may have other than ASCII",
                                    (unsigned char)*each);
    return true;
}

static bool read_row(cost_reader *in, const cost_row *row) {
    if (!in->version)
        return read_version(in, row);
    if (is_word(&row->words[0], "name"))
        return read_name(in, row);
    if (is_word(&row->words[0], "function"))
        return read_function(in, row);
    cost_setting setting = {0};
    if (!read_setting(in, row, &setting))
        return false;
    if (in->model->sections.count)
        vec_push(in->mem, &vec_last(&in->model->sections).settings, setting);
    else
        cost_model_apply(in->model, &setting);
    return true;
}

/* Cuts the line into words in place. Quotation marks separate too, as a spreadsheet may add them. */
static cost_row split_row(char *line, source_position where) {
    static const char separators[] = " \t\f,\"";
    cost_row row = {0};
    line[strcspn(line, ";#")] = '\0';
    char *rest = NULL;
    for (char *word = strtok_r(line, separators, &rest); word && row.count < MAX_WORDS;
         word = strtok_r(NULL, separators, &rest)) {
        where.column = (uint32_t)(word - line) + 1;
        row.words[row.count++] = (cost_word){word, where};
    }
    return row;
}

static bool read_rows(cost_reader *in, char *line, source_position where) {
    for (; *line; where.line++) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        cost_row row = split_row(line, where);
        if (row.count && !(check_characters(&row, in->error) && read_row(in, &row)))
            return false;
        line = next;
    }
    return true;
}

static bool check_complete(const name_list *list, source_position where, diag *error) {
    for (uint32_t i = 0; i < list->count; i++)
        if (!list->is_given[i])
            return diag_fail_at(error, where, "the %s '%s' is missing", list->kind, list->names[i]);
    return true;
}

static name_list list_names(arena *mem, const char *kind, const char *const *names, uint32_t count) {
    return (name_list){kind, names, count, ARENA_ARRAY(mem, uint32_t, count), ARENA_ARRAY(mem, bool, count)};
}

static cost_reader start_reading(arena *mem, const rule_set *set, const cost_model *base, diag *error) {
    uint32_t count = set->timings.count;
    const char **names = ARENA_ARRAY(mem, const char *, count);
    cost_model *model = ARENA_NEW(mem, cost_model);
    model->timings = ARENA_ARRAY(mem, timing_figures, count);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = set->timings.items[i].name;
        if (base)
            model->timings[i] = base->timings[i];
    }
    if (base) {
        memcpy(model->weights, base->weights, sizeof model->weights);
        memcpy(model->estimates, base->estimates, sizeof model->estimates);
    }
    const char **passes = ARENA_ARRAY(mem, const char *, PASS_COUNT);
    for (ir_pass pass = 0; pass < PASS_COUNT; pass++)
        passes[pass] = ir_pass_name(pass);
    return (cost_reader){
        .mem = mem,
        .model = model,
        .weights = list_names(mem, "weight", cost_weight_names, WEIGHT_COUNT),
        .estimates = list_names(mem, "estimate", cost_estimate_names, ESTIMATE_COUNT),
        .timings = list_names(mem, "timing class", names, count),
        .passes = list_names(mem, "pass", passes, PASS_COUNT),
        .error = error,
    };
}

static bool sort_sections(const cost_reader *in, const char *path) {
    cost_sections sections = in->model->sections;
    cost_sections_sort(sections);
    for (uint32_t i = 1; i < sections.count; i++)
        if (!strcmp(sections.items[i - 1].function, sections.items[i].function))
            return diag_fail_at(in->error, (source_position){path, sections.items[i].line, 1},
                                "the function '%s' already has a section on line %u",
                                text_printable(in->mem, sections.items[i].function), sections.items[i - 1].line);
    return true;
}

static bool finish_reading(cost_reader *in, const cost_model *base, source_position where) {
    if (!in->version)
        return diag_fail_at(in->error, where, "the file is empty: it must start with 'version %d'", COST_FIRST_VERSION);
    if (base) {
        in->model->name = in->model->name ? in->model->name : base->name;
        return true;
    }
    if (!in->model->name)
        return diag_fail_at(in->error, where, "the processor's 'name' is missing");
    in->weights.count = WEIGHT_RECURRENCE; /* it and those after it are optional */
    return check_complete(&in->weights, where, in->error) && check_complete(&in->timings, where, in->error);
}

cost_model *cost_model_read(arena *mem, const rule_set *set, const cost_model *base, const char *path,
                            const char *contents, size_t size, diag *error) {
    source_position start = {path, 1, 1};
    if (size > COST_MAX_FILE_BYTES) {
        diag_fail_at(error, start, "a cost file may have at most %d bytes", COST_MAX_FILE_BYTES);
        return NULL;
    }
    if (size && memchr(contents, '\0', size)) {
        diag_fail_at(error, start, "the file has a zero byte: save it as UTF-8 text");
        return NULL;
    }
    size_t mark = size >= 3 && memcmp(contents, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    cost_reader in = start_reading(mem, set, base, error);
    if (read_rows(&in, arena_strndup(mem, contents, size) + mark, start) && sort_sections(&in, path))
        return finish_reading(&in, base, (source_position){.file = path}) ? in.model : NULL;
    diag_quote(error, arena_strndup(mem, contents, size) + mark);
    return NULL;
}
