#include "bench/embedded.h"
#include "bench/report.h"
#include "support/json.h"

#include <math.h>

enum { HOT_BLOCKS = 20, DIGITS = 12 };

/* NULL if it was not measured. */
static json_t *number_json(double value) {
    if (isnan(value))
        return NULL;
    return value == floor(value) && value < 0x1p53 ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *optional_string(const char *string) {
    return string ? json_any_string(string) : NULL;
}

static json_t *strings_json(string_vec strings) {
    json_t *array = json_array();
    vec_each (string, &strings)
        json_array_append_new(array, json_any_string(*string));
    return array;
}

static json_t *block_json(const measured_block *block) {
    return json_pack("{s:s, s:f, s:f, s:I, s:I, s:o}", "label", block->label, "frequency", block->frequency, "cycles",
                     block->cycles, "runs", (json_int_t)block->runs, "executed", (json_int_t)block->executed,
                     "assembly", strings_json(block->instructions));
}

static json_t *function_json(const file_results *file, uint32_t column, const measured_function *function,
                             bool with_code) {
    json_t *entry = json_pack("{s:o*}", "fallback", optional_string(function->fallback));
    for (metric each = 0; each < METRIC_COUNT; each++)
        json_object_set_new(entry, metric_names[each], number_json(function->figures[each]));
    const measured_function *subject = measurement_find(&file->cells[SUBJECT].measured, function->name);
    if (subject && rival_of(file, subject, column) && is_shorter_but_slower(subject, function))
        json_object_set_new(entry, "eqsel_is_shorter_but_slower", json_true());
    if (with_code) {
        json_t *blocks = json_array();
        vec_each (block, &function->blocks)
            if (block->instructions.count)
                json_array_append_new(blocks, block_json(block));
        json_object_set_new(entry, "blocks", blocks);
    }
    return entry;
}

static json_t *run_json(arena *mem, const measurement *measured) {
    const execution *run = &measured->run;
    if (!run->executed)
        return run->ran ? json_pack("{s:i}", "status", run->status) : NULL;
    json_t *blocks = json_array();
    hot_list hottest = hottest_blocks(mem, measured, HOT_BLOCKS);
    vec_each (hot, &hottest) {
        json_t *block = block_json(hot->block);
        json_object_set_new(block, "function", json_any_string(hot->function->name));
        json_array_append_new(blocks, block);
    }
    return json_pack("{s:i, s:I, s:I, s:o}", "status", run->status, "executed", (json_int_t)run->executed,
                     "in_libraries", (json_int_t)run->in_libraries, "hot_blocks", blocks);
}

static json_t *cell_json(arena *mem, const file_results *file, uint32_t column, bool with_code) {
    const result_cell *cell = &file->cells[column];
    if (cell->failure)
        return json_pack("{s:o}", "unavailable", json_any_string(cell->failure));
    json_t *functions = json_object();
    each_function (function, &cell->measured)
        json_object_set_new(functions, function->name, function_json(file, column, function, with_code));
    return json_pack("{s:I, s:I, s:o*, s:o*, s:o}", "text_bytes", (json_int_t)cell->measured.text_bytes,
                     "constant_bytes", (json_int_t)cell->measured.constant_bytes, "run_failure",
                     optional_string(cell->run_failure), "run", run_json(mem, &cell->measured), "functions", functions);
}

static json_t *comparison_json(const bench_results *results, const char *target, uint32_t column) {
    comparison total = summarise(results, target, column);
    json_t *metrics = json_object();
    for (metric each = 0; each < METRIC_COUNT; each++) {
        const metric_summary *summary = &total.metrics[each];
        if (summary->wins + summary->ties + summary->losses)
            json_object_set_new(metrics, metric_names[each],
                                json_pack("{s:o?, s:o, s:o, s:i, s:i, s:i}", "geomean", number_json(summary->geomean),
                                          "eqsel", number_json(summary->subject), "baseline",
                                          number_json(summary->baseline), "wins", summary->wins, "ties", summary->ties,
                                          "losses", summary->losses));
    }
    return json_pack("{s:o, s:s, s:i, s:i, s:i, s:i, s:o}", "target", json_any_string(target), "baseline",
                     results->columns.items[column], "compared", total.compared, "eqsel_fallbacks",
                     total.subject_fallbacks, "baseline_fallbacks", total.baseline_fallbacks, "shorter_but_slower",
                     total.shorter_but_slower, "metrics", metrics);
}

static json_t *coverage_json(const bench_results *results) {
    json_t *targets = json_array();
    vec_each (target, &results->targets) {
        coverage total = summarise_coverage(results, *target);
        json_t *reasons = json_array();
        vec_each (group, &total.reasons)
            json_array_append_new(reasons, json_pack("{s:o, s:i}", "reason", json_any_string(group->reason),
                                                     "functions", group->functions));
        json_array_append_new(targets, json_pack("{s:o, s:i, s:i, s:o?, s:o}", "target", json_any_string(*target),
                                                 "functions", total.functions, "selected", total.selected, "share",
                                                 number_json(total.share), "fallbacks", reasons));
    }
    return targets;
}

static json_t *results_json(const bench_results *results, bool with_code) {
    json_t *summaries = json_array();
    vec_each (target, &results->targets)
        for (uint32_t column = FIRST_BASELINE; column < results->columns.count; column++)
            json_array_append_new(summaries, comparison_json(results, *target, column));
    json_t *files = json_array();
    vec_each (file, &results->files) {
        json_t *cells = json_object();
        for (uint32_t column = 0; column < results->columns.count; column++)
            json_object_set_new(cells, results->columns.items[column],
                                cell_json(results->mem, file, column, with_code));
        json_array_append_new(files, json_pack("{s:o, s:o, s:o}", "name", json_any_string(file->input.name), "target",
                                               json_any_string(file->target), "selectors", cells));
    }
    return json_pack("{s:s, s:i, s:s, s:o, s:o, s:o, s:o, s:o}", "format", "eqsel-bench", "version",
                     BENCH_FORMAT_VERSION, "level", results->level, "selectors", strings_json(results->columns),
                     "skipped", strings_json(results->skipped), "summary", summaries, "coverage",
                     coverage_json(results), "files", files);
}

void report_json(text *out, const bench_results *results) {
    json_append(out, results_json(results, false), JSON_INDENT(1) | JSON_REAL_PRECISION(DIGITS));
}

void report_html(text *out, const bench_results *results) {
    static const char slot[] = "@RESULTS@";
    const char *page = bench_page->contents;
    const char *split = strstr(page, slot);
    text data = {.mem = out->mem};
    json_append(&data, results_json(results, true), JSON_COMPACT | JSON_REAL_PRECISION(6));
    text_append(out, page, (size_t)(split - page));
    /* With no "<" in it, the data cannot end its script element. */
    for (char *rest = data.chars; rest;) {
        text_puts(out, strsep(&rest, "<"));
        text_puts(out, rest ? "\\u003c" : "");
    }
    text_puts(out, split + strlen(slot));
}
