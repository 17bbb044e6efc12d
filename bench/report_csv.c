#include "bench/report.h"

#include <csv.h>
#include <math.h>

/* A spreadsheet would run a cell that starts like a formula, so such text gets an apostrophe. */
static void put_text(text *out, const char *string) {
    if (*string && strchr("=+-@\t\r", *string))
        string = arena_printf(out->mem, "'%s", string);
    size_t size = csv_write(NULL, 0, string, strlen(string));
    char *quoted = arena_alloc_raw(out->mem, size);
    text_append(out, quoted, csv_write(quoted, size, string, strlen(string)));
    text_putc(out, ',');
}

/* `function` is NULL if the selector failed. */
static void put_row(text *out, const bench_results *results, const file_results *file, uint32_t column,
                    const measured_function *function) {
    put_text(out, file->input.name);
    put_text(out, file->target);
    put_text(out, function ? function->name : "");
    put_text(out, results->columns.items[column]);
    put_text(out, !function ? "unavailable" : function->fallback ? "fallback" : "selected");
    put_text(out, !function ? file->cells[column].failure : function->fallback ? function->fallback : "");
    for (metric each = 0; each < METRIC_COUNT; each++) {
        if (function && !isnan(function->figures[each]))
            text_printf(out, "%.12g", function->figures[each]);
        text_puts(out, each + 1 < METRIC_COUNT ? "," : "\r\n");
    }
}

void report_csv(text *out, const bench_results *results) {
    text_puts(out, "file,target,function,selector,status,reason");
    for (metric each = 0; each < METRIC_COUNT; each++)
        text_printf(out, ",%s", metric_names[each]);
    text_puts(out, "\r\n");
    vec_each (file, &results->files)
        for (uint32_t column = 0; column < results->columns.count; column++) {
            if (file->cells[column].failure)
                put_row(out, results, file, column, NULL);
            each_function (function, &file->cells[column].measured)
                put_row(out, results, file, column, function);
        }
}
