/* The results in each format, and their comparison with saved ones. */
#pragma once
#include "bench/summary.h"

enum { BENCH_FORMAT_VERSION = 1 };

/* `top` is the length of each list of functions or blocks. */
void report_table(text *out, const bench_results *results, uint32_t top);
void report_csv(text *out, const bench_results *results);
void report_json(text *out, const bench_results *results);
void report_html(text *out, const bench_results *results);

typedef struct json_t json_t;

/* Reads what report_json wrote. The caller releases it. */
json_t *saved_results_read(const char *path, diag *error);
/* Adds the saved subject as the last column, "previous". Fails if it has none of the files. */
bool results_add_previous(bench_results *results, const json_t *saved, diag *error);
/* How the subject is worse than the last column: a new fallback, or a figure other than time whose geometric mean or
 * total is more than `percent` higher. */
string_vec find_regressions(const bench_results *results, double percent);
