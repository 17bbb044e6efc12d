#include "bench/report.h"
#include "support/file.h"
#include "support/json.h"

#include <math.h>

enum { MOST_BYTES = 1 << 30 };

static bool has_string(const json_t *object, const char *key, const char *expected) {
    json_t *wanted = json_any_string(expected);
    bool equal = json_equal(json_object_get(object, key), wanted);
    json_decref(wanted);
    return equal;
}

static bool check_format(const json_t *saved, const char *path, diag *error) {
    source_position where = {.file = path};
    if (!has_string(saved, "format", "eqsel-bench") || !json_is_array(json_object_get(saved, "files")))
        return diag_fail_at(error, where, "not the results of 'eqsel bench --json'");
    double version = json_number_value(json_object_get(saved, "version"));
    return version == (double)BENCH_FORMAT_VERSION ||
           diag_fail_at(error, where, "its format is version %g, but this eqsel reads version %d", version,
                        BENCH_FORMAT_VERSION);
}

json_t *saved_results_read(const char *path, diag *error) {
    text contents = {.mem = arena_new()};
    json_t *saved = file_read(path, MOST_BYTES, &contents, error) ? json_parse(path, &contents, error) : NULL;
    arena_free(contents.mem);
    if (saved && check_format(saved, path, error))
        return saved;
    json_decref(saved);
    return NULL;
}

static json_t *saved_subject(const bench_results *results, const json_t *saved, const file_results *file) {
    size_t index;
    json_t *entry;
    json_array_foreach (json_object_get(saved, "files"), index, entry)
        if (has_string(entry, "name", file->input.name) && has_string(entry, "target", file->target))
            return json_object_get(json_object_get(entry, "selectors"), results->columns.items[SUBJECT]);
    return NULL;
}

static uint64_t count_at(const json_t *object, const char *key) {
    return (uint64_t)fmin(fmax(json_number_value(json_object_get(object, key)), 0), 0x1p62);
}

static void read_measurement(arena *mem, const json_t *cell, measurement *measured) {
    measured->text_bytes = count_at(cell, "text_bytes");
    measured->constant_bytes = count_at(cell, "constant_bytes");
    measured->run.executed = count_at(json_object_get(cell, "run"), "executed");
    measured->run.in_libraries = count_at(json_object_get(cell, "run"), "in_libraries");
    const char *name;
    json_t *entry;
    json_object_foreach (json_object_get(cell, "functions"), name, entry) {
        measured_function *function = measurement_add(mem, measured, name);
        const char *fallback = json_string_value(json_object_get(entry, "fallback"));
        function->fallback = fallback ? arena_strdup(mem, fallback) : NULL;
        for (metric each = 0; each < METRIC_COUNT; each++) {
            const json_t *figure = json_object_get(entry, metric_names[each]);
            function->figures[each] = json_is_number(figure) ? json_number_value(figure) : NAN;
        }
    }
}

bool results_add_previous(bench_results *results, const json_t *saved, diag *error) {
    bool found = false;
    vec_each (file, &results->files) {
        result_cell *cell = &file->cells[results->columns.count];
        const json_t *earlier = saved_subject(results, saved, file);
        found |= earlier != NULL;
        if (json_is_object(json_object_get(earlier, "functions")))
            read_measurement(results->mem, earlier, &cell->measured);
        else
            cell->failure = "the saved results have no figures for it";
    }
    vec_push(results->mem, &results->columns, "previous");
    return found || diag_fail(error, "the saved results have none of these files, by name and processor");
}

static void add_new_fallbacks(const bench_results *results, uint32_t column, string_vec *found) {
    vec_each (file, &results->files)
        each_function (function, &file->cells[SUBJECT].measured) {
            const measured_function *earlier = measurement_find(&file->cells[column].measured, function->name);
            if (function->fallback && earlier && !earlier->fallback)
                vec_push(results->mem, found,
                         arena_printf(results->mem, "%s: %s in %s is now left to LLVM: %s", file->target,
                                      function->name, file->input.name, function->fallback));
        }
}

string_vec find_regressions(const bench_results *results, double percent) {
    uint32_t column = results->columns.count - 1;
    double most = 1 + percent / 100 + 1e-9; /* saved figures are rounded */
    string_vec found = {0};
    vec_each (target, &results->targets) {
        comparison total = summarise(results, *target, column);
        for (metric each = 0; each < METRIC_COUNT; each++) {
            const metric_summary *summary = &total.metrics[each];
            if (each != METRIC_SECONDS && (summary->geomean > most || summary->subject > most * summary->baseline))
                vec_push(results->mem, &found,
                         arena_printf(results->mem, "%s: %s went from %.10g to %.10g in total; geometric mean %.4f",
                                      *target, metric_names[each], summary->baseline, summary->subject,
                                      summary->geomean));
        }
    }
    add_new_fallbacks(results, column, &found);
    return found;
}
