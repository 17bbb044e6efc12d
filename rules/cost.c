/* docs/cost-models.md describes the file and the price. */
#include "rules/cost.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { COST_VERSION = 1, MAX_WORDS = 8, MAX_COMPARED = 64, MAX_FIGURE = 1000000 };

const char *const cost_weight_names[WEIGHT_COUNT] = {"instruction", "throughput", "latency",   "byte",
                                                     "invariant",   "recompute",  "recurrence"};
static const char *const estimate_names[ESTIMATE_COUNT] = {
#define ESTIMATE(enumerator, name) name,
#include "ir/estimates.def"
#undef ESTIMATE
};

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
    uint32_t *lines; /* where each is given, or 0 */
} name_list;

typedef struct {
    cost_model *model;
    name_list weights, estimates, timings;
    bool has_version;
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
static bool claim_name(const name_list *list, const cost_word *word, uint32_t *index, diag *error) {
    *index = UINT32_MAX;
    for (uint32_t i = 0; i < list->count; i++)
        if (is_word(word, list->names[i]) && (*index == UINT32_MAX || strcmp(word->chars, list->names[i]) == 0))
            *index = i;
    if (*index == UINT32_MAX)
        return fail_unknown(list, word, error);
    if (list->lines[*index])
        return diag_fail_at(error, word->where, "the %s '%s' is already given on line %u", list->kind,
                            list->names[*index], list->lines[*index]);
    list->lines[*index] = word->where.line;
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

static bool read_weight(cost_reader *in, const cost_row *row) {
    uint32_t weight = 0;
    if (row->count != 3)
        return fail_shape(row, "weight NAME NUMBER", in->error);
    return claim_name(&in->weights, &row->words[1], &weight, in->error) &&
           read_figure(&row->words[2], weight == WEIGHT_INVARIANT ? 1 : MAX_FIGURE, &in->model->weights[weight],
                       in->error);
}

static bool read_estimate(cost_reader *in, const cost_row *row) {
    uint32_t estimate = 0;
    if (row->count != 3)
        return fail_shape(row, "estimate NAME NUMBER", in->error);
    return claim_name(&in->estimates, &row->words[1], &estimate, in->error) &&
           read_figure(&row->words[2], estimate == ESTIMATE_UNFOLDED_EXTENSIONS ? 1 : MAX_FIGURE,
                       &in->model->estimates[estimate], in->error);
}

static bool read_timing(cost_reader *in, const cost_row *row) {
    uint32_t latency = row->count == 6 && is_word(&row->words[2], "latency") ? 2 : 4;
    uint32_t throughput = 6 - latency;
    if (row->count != 6 || !is_word(&row->words[latency], "latency") || !is_word(&row->words[throughput], "throughput"))
        return fail_shape(row, "timing NAME latency NUMBER throughput NUMBER", in->error);
    uint32_t timing = 0;
    return claim_name(&in->timings, &row->words[1], &timing, in->error) &&
           read_figure(&row->words[latency + 1], MAX_FIGURE, &in->model->timings[timing].latency, in->error) &&
           read_figure(&row->words[throughput + 1], MAX_FIGURE, &in->model->timings[timing].throughput, in->error);
}

static bool read_version(cost_reader *in, const cost_row *row) {
    double version = 0;
    if (!is_word(&row->words[0], "version") || row->count != 2 ||
        !read_figure(&row->words[1], MAX_FIGURE, &version, in->error) || version < (double)COST_VERSION)
        return diag_fail_at(in->error, row->words[0].where, "a cost file must start with 'version %d'", COST_VERSION);
    if (version > (double)COST_VERSION)
        return diag_fail_at(in->error, row->words[1].where,
                            "version %s is newer than this eqsel, which reads version %d", row->words[1].chars,
                            COST_VERSION);
    in->has_version = true;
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
    const cost_word *first = &row->words[0];
    if (!in->has_version)
        return read_version(in, row);
    if (is_word(first, "weight"))
        return read_weight(in, row);
    if (is_word(first, "estimate"))
        return read_estimate(in, row);
    if (is_word(first, "timing"))
        return read_timing(in, row);
    if (!is_word(first, "name"))
        return diag_fail_at(in->error, first->where, "expected 'name', 'weight', 'estimate' or 'timing', not '%s'",
                            first->chars);
    if (row->count != 2 || in->model->name)
        return diag_fail_at(in->error, first->where, "expected 'name PROCESSOR', once");
    in->model->name = row->words[1].chars;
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
        if (!list->lines[i])
            return diag_fail_at(error, where, "the %s '%s' is missing", list->kind, list->names[i]);
    return true;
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
    return (cost_reader){
        .model = model,
        .weights = {"weight", cost_weight_names, WEIGHT_COUNT, ARENA_ARRAY(mem, uint32_t, WEIGHT_COUNT)},
        .estimates = {"estimate", estimate_names, ESTIMATE_COUNT, ARENA_ARRAY(mem, uint32_t, ESTIMATE_COUNT)},
        .timings = {"timing class", names, count, ARENA_ARRAY(mem, uint32_t, count)},
        .error = error,
    };
}

static bool finish_reading(cost_reader *in, const cost_model *base, source_position where) {
    if (!in->has_version)
        return diag_fail_at(in->error, where, "the file is empty: it must start with 'version %d'", COST_VERSION);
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
    if (read_rows(&in, arena_strndup(mem, contents, size) + mark, start))
        return finish_reading(&in, base, (source_position){.file = path}) ? in.model : NULL;
    diag_quote(error, arena_strndup(mem, contents, size) + mark);
    return NULL;
}

/* The fewest digits that read back as the same number. */
static void write_figure(text *out, double figure, int width) {
    char digits[32];
    for (int precision = 7; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, figure);
        if (strtod(digits, NULL) == figure)
            break;
    }
    text_printf(out, "%-*s", width, digits);
}

void cost_model_write(const cost_model *model, const rule_set *set, const char *comment, text *out) {
    for (const char *line = comment; line && *line;) {
        int length = (int)strcspn(line, "\r\n");
        text_printf(out, ";%s%.*s\n", length ? " " : "", length, line);
        line += length + (line[length] != '\0');
    }
    text_printf(out, "version %d\nname %s\n\n", COST_VERSION, model->name);
    for (uint32_t i = 0; i < WEIGHT_COUNT; i++) {
        text_printf(out, "weight %-11s ", cost_weight_names[i]);
        write_figure(out, model->weights[i], 0);
        text_putc(out, '\n');
    }
    for (uint32_t i = 0; i < ESTIMATE_COUNT; i++) {
        text_printf(out, "%sestimate %-19s ", i ? "" : "\n", estimate_names[i]);
        write_figure(out, model->estimates[i], 0);
        text_putc(out, '\n');
    }
    int width = 0;
    vec_each (timing, &set->timings)
        if ((int)strlen(timing->name) > width)
            width = (int)strlen(timing->name);
    for (uint32_t i = 0; i < set->timings.count; i++) {
        text_printf(out, "%stiming %-*s latency ", i ? "" : "\n", width, set->timings.items[i].name);
        write_figure(out, model->timings[i].latency, 5);
        text_puts(out, " throughput ");
        write_figure(out, model->timings[i].throughput, 0);
        text_putc(out, '\n');
    }
}

double cost_model_price(const cost_model *model, const rule_set *set, uint16_t timing, bool for_size) {
    const rule_timing *declared = &set->timings.items[timing];
    const double *weights = model->weights;
    double time = (declared->over == RULE_NONE ? weights[WEIGHT_INSTRUCTION] : 0) +
                  weights[WEIGHT_THROUGHPUT] * model->timings[timing].throughput +
                  weights[WEIGHT_LATENCY] * model->timings[timing].latency;
    if (!for_size)
        return time + weights[WEIGHT_BYTE] * declared->bytes;
    /* A word costs 1, so that prices stay on the scale of the weights. Time adds less than a quarter of a byte. */
    return (declared->bytes + time / (time + 16) / 4) / 4;
}

double cost_model_resizing(const cost_model *model, const rule_set *set, const rule *tile, const rule_env *env) {
    if (!tile->bytes)
        return 0;
    double bytes = fmax(0, (double)expr_eval(tile->bytes, env));
    vec_each (cost, &tile->costs)
        bytes -=
            set->timings.items[cost->timing].bytes * (cost->count ? fmax(0, (double)expr_eval(cost->count, env)) : 1);
    if (tile->percent)
        bytes *= fmin(100, fmax(0, (double)expr_eval(tile->percent, env))) / 100;
    return bytes * (env->features & FEATURE_OPTSIZE ? 0.25 : model->weights[WEIGHT_BYTE]);
}
