#include "bench/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { NAME_WIDTH = 34, MOST_HOT_LINES = 24 };

typedef struct {
    text *out;
    const bench_results *results;
    const char *target;
    uint32_t top;
    uint32_t baseline; /* the one that lists of functions refer to */
} table;

#define each_file(file, self)                                                                                          \
    vec_each (file, &(self)->results->files)                                                                           \
        if ((file)->target == (self)->target)

/* Keeps the end of a long name. */
static void put_name(const table *self, const char *name) {
    size_t length = strlen(name);
    if (length <= NAME_WIDTH) {
        text_printf(self->out, "  %-*s", NAME_WIDTH, name);
        return;
    }
    name += length - (NAME_WIDTH - 3);
    while ((*name & 0xc0) == 0x80)
        name++;
    text_printf(self->out, "  ...%-*s", NAME_WIDTH - 3, name);
}

static void put_figure(const table *self, metric which, double figure) {
    if (which == METRIC_SECONDS)
        text_printf(self->out, " %10.1f ms", figure * 1e3);
    else
        text_printf(self->out, figure >= 1e12 ? " %13.3e" : which == METRIC_CYCLES ? " %13.1f" : " %13.0f", figure);
}

static void put_comparison(const table *self, uint32_t column) {
    const char *subject = self->results->columns.items[SUBJECT];
    const char *baseline = self->results->columns.items[column];
    bool available = false;
    each_file (file, self)
        available |= !file->cells[column].failure;
    if (!available) {
        text_printf(self->out, "\nAgainst %s: unavailable\n", baseline);
        return;
    }
    comparison total = summarise(self->results, self->target, column);
    text_printf(self->out, "\nAgainst %s: %u compared, %u shorter but slower; apart: %u left to LLVM by %s", baseline,
                total.compared, total.shorter_but_slower, total.subject_fallbacks, subject);
    if (total.baseline_fallbacks)
        text_printf(self->out, ", %u by %s", total.baseline_fallbacks, baseline);
    text_putc(self->out, '\n');
    if (total.compared)
        text_printf(self->out, "  %-14s %8s %13s %13s %6s %6s %6s\n", "", "geomean", subject, baseline, "wins", "ties",
                    "losses");
    for (metric each = 0; each < METRIC_COUNT; each++) {
        const metric_summary *summary = &total.metrics[each];
        if (!(summary->wins + summary->ties + summary->losses))
            continue;
        text_printf(self->out, "  %-14s %8s", each == METRIC_SECONDS ? "selection time" : metric_names[each],
                    isnan(summary->geomean) ? "-" : arena_printf(self->out->mem, "%.3f", summary->geomean));
        put_figure(self, each, summary->subject);
        put_figure(self, each, summary->baseline);
        text_printf(self->out, " %6u %6u %6u\n", summary->wins, summary->ties, summary->losses);
    }
}

static void put_files(const table *self, const char *title, bool executed) {
    const string_vec *columns = &self->results->columns;
    text_printf(self->out, "\n%-*s", NAME_WIDTH + 2, title);
    vec_each (name, columns)
        text_printf(self->out, " %12s", *name);
    text_puts(self->out, executed ? "  libraries\n" : "\n");
    each_file (file, self) {
        const execution *run = &file->cells[SUBJECT].measured.run;
        if (executed && !run->executed)
            continue;
        put_name(self, file->input.name);
        for (const result_cell *cell = file->cells; cell < file->cells + columns->count; cell++) {
            uint64_t figure = executed ? cell->measured.run.executed : cell->measured.text_bytes;
            if (cell->failure || (executed && !figure))
                text_printf(self->out, " %12s", "-");
            else
                text_printf(self->out, " %12" PRIu64, figure);
        }
        if (executed)
            text_printf(self->out, " %9.1f%%", 100 * (double)run->in_libraries / (double)run->executed);
        text_putc(self->out, '\n');
    }
}

typedef struct {
    const measured_function *function, *rival;
    const char *file;
    double change; /* the logarithm of a ratio */
    uint32_t position;
} function_pair;

static int by_change(const void *left, const void *right) {
    const function_pair *a = left;
    const function_pair *b = right;
    if (a->change != b->change)
        return a->change < b->change ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

static void put_pair(const table *self, const function_pair *pair) {
    static const metric shown[] = {METRIC_INSTRUCTIONS, METRIC_BYTES, METRIC_CYCLES};
    put_name(self, arena_printf(self->out->mem, "%s:%s", pair->file, pair->function->name));
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        text_printf(self->out, " %8.5g %8.5g", pair->function->figures[shown[i]], pair->rival->figures[shown[i]]);
    text_puts(self->out, is_shorter_but_slower(pair->function, pair->rival) ? "  shorter but slower\n" : "\n");
}

/* The functions that gained most and lost most. */
static void put_functions(const table *self) {
    metric key = strcmp(self->results->level, "-Os") ? METRIC_CYCLES : METRIC_BYTES;
    VEC(function_pair) pairs = {0};
    each_file (file, self)
        each_function (function, &file->cells[SUBJECT].measured) {
            const measured_function *rival = rival_of(file, function, self->baseline);
            if (!rival)
                continue;
            double change = function->figures[key] / rival->figures[key];
            vec_push(self->out->mem, &pairs,
                     (function_pair){function, rival, file->input.name, change > 0 ? log(change) : 0, pairs.count});
        }
    if (!pairs.count || !self->top)
        return;
    qsort(pairs.items, pairs.count, sizeof *pairs.items, by_change);
    text_printf(self->out, "\n%-*s %17s %17s %17s\n", NAME_WIDTH + 2,
                arena_printf(self->out->mem, "Functions: eqsel, then %s", self->results->columns.items[self->baseline]),
                "instructions", "bytes", "cycles");
    for (uint32_t i = 0; i < pairs.count; i++) {
        if (i < self->top || pairs.count - i <= self->top)
            put_pair(self, &pairs.items[i]);
        else if (i == self->top)
            text_printf(self->out, "  (%u more between the best and the worst)\n", pairs.count - 2 * self->top);
    }
}

static void put_fallbacks(const table *self) {
    coverage total = summarise_coverage(self->results, self->target);
    if (!isnan(total.share))
        text_printf(self->out, "\nSelected by eqsel: %u of %u functions, with %.1f%% of the instructions\n",
                    total.selected, total.functions, 100 * total.share);
    vec_each (group, &total.reasons)
        text_printf(self->out, "%s  %5u  %s, as in %s:%s\n", group == total.reasons.items ? "Left to LLVM\n" : "",
                    group->functions, group->reason, group->file, group->function);
}

static void put_hot_blocks(const table *self, const file_results *file) {
    const measurement *measured = &file->cells[SUBJECT].measured;
    hot_list hottest = hottest_blocks(self->out->mem, measured, self->top);
    if (hottest.count)
        text_printf(self->out, "\nHottest blocks of %s\n", file->input.name);
    vec_each (hot, &hottest) {
        const measured_block *block = hot->block;
        text_printf(self->out, "  %5.1f%%  %s %s: %" PRIu64 " runs of %u instructions, %.1f cycles each%s\n",
                    100 * (double)block->executed / (double)measured->run.executed, hot->function->name, block->label,
                    block->runs, block->instructions.count, block->cycles,
                    hot->function->fallback ? " (selected by LLVM)" : "");
        if (hot != hottest.items)
            continue;
        for (uint32_t i = 0; i < block->instructions.count && i <= MOST_HOT_LINES; i++)
            text_printf(self->out, "            %s\n", i < MOST_HOT_LINES ? block->instructions.items[i] : "...");
    }
}

static void put_runs(const table *self) {
    uint32_t matched = 0;
    bool counted = false;
    each_file (file, self) {
        const result_cell *cell = &file->cells[SUBJECT];
        matched += cell->measured.run.ran && !cell->run_failure;
        counted |= cell->measured.run.executed > 0;
    }
    if (counted)
        put_files(self, "Instructions executed", true);
    each_file (file, self)
        put_hot_blocks(self, file);
    if (matched)
        text_printf(self->out, "\nPrograms with the same output and status as under %s: %u\n",
                    self->results->columns.items[FIRST_BASELINE], matched);
}

/* Consecutive files for which a selector failed in the same way share a line. */
static void put_failures(const table *self, uint32_t column) {
    const char *name = self->results->columns.items[column];
    const char *previous = "";
    each_file (file, self) {
        const result_cell *cell = &file->cells[column];
        if (cell->run_failure)
            text_printf(self->out, "\nFAILED: %s under %s: %s\n", file->input.name, name, cell->run_failure);
        if (!cell->failure)
            continue;
        if (strcmp(cell->failure, previous) != 0)
            text_printf(self->out, "\n%s: %s: %s\n", column == SUBJECT ? "FAILED" : "Unavailable", name, cell->failure);
        text_printf(self->out, "  %s\n", file->input.name);
        previous = cell->failure;
    }
}

void report_table(text *out, const bench_results *results, uint32_t top) {
    bool has_previous = !strcmp(vec_last(&results->columns), "previous");
    vec_each (target, &results->targets) {
        table self = {out, results, *target, top, has_previous ? results->columns.count - 1 : FIRST_BASELINE};
        text_printf(out, "%s== %s %s ==\n", target == results->targets.items ? "" : "\n", *target, results->level);
        put_files(&self, "Bytes of .text", false);
        put_functions(&self);
        put_fallbacks(&self);
        put_runs(&self);
        for (uint32_t column = FIRST_BASELINE; column < results->columns.count; column++)
            put_comparison(&self, column);
        for (uint32_t column = 0; column < results->columns.count; column++)
            put_failures(&self, column);
    }
}
