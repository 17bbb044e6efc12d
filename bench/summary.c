#include "bench/summary.h"

#include <math.h>
#include <stdlib.h>

/* Negative if `figure` is the better. Estimates tie within half a percent. */
static int order_of(metric which, double figure, double rival) {
    double margin = which == METRIC_CYCLES || which == METRIC_SECONDS ? 0.005 * rival : 0;
    return (figure > rival + margin) - (figure < rival - margin);
}

const measured_function *rival_of(const file_results *file, const measured_function *function, uint32_t column) {
    const measured_function *rival = measurement_find(&file->cells[column].measured, function->name);
    return rival && !rival->fallback && !function->fallback ? rival : NULL;
}

bool is_shorter_but_slower(const measured_function *function, const measured_function *rival) {
    return function->figures[METRIC_INSTRUCTIONS] < rival->figures[METRIC_INSTRUCTIONS] &&
           order_of(METRIC_CYCLES, function->figures[METRIC_CYCLES], rival->figures[METRIC_CYCLES]) > 0;
}

typedef struct {
    double logarithms;
    uint32_t count;
} ratio_product;

static void add_pair(metric which, double figure, double rival, metric_summary *summary, ratio_product *ratios) {
    if (isnan(figure) || isnan(rival) || (which == METRIC_EXECUTED && figure == 0 && rival == 0))
        return;
    int order = order_of(which, figure, rival);
    summary->wins += order < 0;
    summary->ties += order == 0;
    summary->losses += order > 0;
    summary->subject += figure;
    summary->baseline += rival;
    if (figure > 0 && rival > 0) {
        ratios->logarithms += log(figure / rival);
        ratios->count++;
    }
}

comparison summarise(const bench_results *results, const char *target, uint32_t column) {
    comparison total = {0};
    ratio_product ratios[METRIC_COUNT] = {0};
    vec_each (file, &results->files) {
        if (file->target != target)
            continue;
        each_function (function, &file->cells[column].measured)
            total.baseline_fallbacks += function->fallback != NULL;
        each_function (function, &file->cells[SUBJECT].measured) {
            total.subject_fallbacks += function->fallback != NULL;
            const measured_function *rival = rival_of(file, function, column);
            if (!rival)
                continue;
            total.compared++;
            total.shorter_but_slower += is_shorter_but_slower(function, rival);
            for (metric each = 0; each < METRIC_COUNT; each++)
                add_pair(each, function->figures[each], rival->figures[each], &total.metrics[each], &ratios[each]);
        }
    }
    for (metric each = 0; each < METRIC_COUNT; each++)
        total.metrics[each].geomean = ratios[each].count ? exp(ratios[each].logarithms / ratios[each].count) : NAN;
    return total;
}

static void count_fallback(arena *mem, coverage *total, const char *file, const measured_function *function) {
    uint32_t at = 0;
    while (at < total->reasons.count && strcmp(total->reasons.items[at].reason, function->fallback) != 0)
        at++;
    if (at == total->reasons.count)
        vec_push(mem, &total->reasons, (fallback_group){function->fallback, 0, file, function->name});
    fallback_group *groups = total->reasons.items;
    fallback_group counted = groups[at];
    counted.functions++;
    for (; at > 0 && groups[at - 1].functions < counted.functions; at--)
        groups[at] = groups[at - 1];
    groups[at] = counted;
}

coverage summarise_coverage(const bench_results *results, const char *target) {
    coverage total = {0};
    double all = 0;
    vec_each (file, &results->files) {
        if (file->target != target)
            continue;
        each_function (function, &file->cells[SUBJECT].measured) {
            total.functions++;
            total.selected += !function->fallback;
            all += function->figures[METRIC_INSTRUCTIONS];
            if (function->fallback)
                count_fallback(results->mem, &total, file->input.name, function);
            else
                total.share += function->figures[METRIC_INSTRUCTIONS];
        }
    }
    total.share = all > 0 ? total.share / all : NAN;
    return total;
}

static int by_heat(const void *left, const void *right) {
    const hot_block *a = left;
    const hot_block *b = right;
    if (a->block->executed != b->block->executed)
        return a->block->executed > b->block->executed ? -1 : 1;
    return strcmp(a->block->label, b->block->label);
}

hot_list hottest_blocks(arena *mem, const measurement *measured, uint32_t most) {
    hot_list blocks = {0};
    each_function (function, measured)
        vec_each (block, &function->blocks)
            if (block->executed)
                vec_push(mem, &blocks, (hot_block){function, block});
    if (blocks.count)
        qsort(blocks.items, blocks.count, sizeof *blocks.items, by_heat);
    blocks.count = blocks.count < most ? blocks.count : most;
    return blocks;
}
