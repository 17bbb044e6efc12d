#include "ir/passes/clusters.h"

#include <stdlib.h>

/* The most ranges in a table that holds only some of the cases, which keeps the search linear. */
enum { MAX_SEARCHED = 512 };

/* The best way to group the ranges from one of them to the end. */
typedef struct {
    uint32_t groups, score;
    uint32_t count; /* of ranges in the first group */
} grouping;

static int by_value(const void *left, const void *right) {
    const cluster *a = left;
    const cluster *b = right;
    return (a->low > b->low) - (a->low < b->low);
}

void clusters_join_ranges(cluster_vec *clusters) {
    qsort(clusters->items, clusters->count, sizeof *clusters->items, by_value);
    uint32_t kept = 0;
    vec_each (each, clusters) {
        cluster *last = kept ? &clusters->items[kept - 1] : NULL;
        if (last && last->target == each->target && span_of(last->high, each->low) == 1) {
            last->high = each->high;
            last->weight += each->weight;
        } else {
            clusters->items[kept++] = *each;
        }
    }
    clusters->count = kept;
}

/* How many of the first `limit` clusters one set of bit tests could hold. */
static uint32_t bit_test_reach(const switch_limits *limits, const cluster *first, uint32_t limit,
                               uint32_t *target_count) {
    uint32_t targets[MAX_BIT_TEST_TARGETS];
    uint32_t count = 0;
    for (*target_count = 0; count < limit; count++) {
        const cluster *next = &first[count];
        if (next->kind != CLUSTER_RANGE || span_of(first->low, next->high) >= limits->word_bits)
            break;
        uint32_t known = 0;
        while (known < *target_count && targets[known] != next->target)
            known++;
        if (known == MAX_BIT_TEST_TARGETS)
            break;
        targets[known] = next->target;
        *target_count += known == *target_count;
    }
    return count;
}

static bool suits_bit_tests(const switch_limits *limits, const cluster *first, uint32_t count) {
    static const uint32_t comparisons_to_beat[MAX_BIT_TEST_TARGETS + 1] = {0, 3, 5, 6};
    uint32_t targets = 0;
    if (bit_test_reach(limits, first, count, &targets) < count)
        return false;
    uint32_t comparisons = 0;
    for (uint32_t i = 0; i < count; i++)
        comparisons += first[i].low == first[i].high ? 1 : 2;
    return comparisons >= comparisons_to_beat[targets];
}

static bool is_dense(const switch_limits *limits, const cluster *first, const cluster *last, uint64_t cases) {
    uint128 span = span_of(first->low, last->high);
    return span < limits->max_jump_table && cases * 100 >= ((uint64_t)span + 1) * limits->min_jump_table_density;
}

/* Breaks ties between groupings: a lone case is best, and a group too small for a table but not tiny is worst. */
static uint32_t table_score(const switch_limits *limits, uint32_t count) {
    if (count == 1)
        return 2;
    return count <= limits->min_jump_table / 2 || count >= limits->min_jump_table;
}

/* The fewest dense groups, by dynamic programming from the last range. */
static grouping *group_for_tables(arena *scratch, const switch_limits *limits, const cluster_vec *clusters) {
    const cluster *ranges = clusters->items;
    uint32_t total = clusters->count;
    grouping *best = ARENA_ARRAY(scratch, grouping, total + 1);
    uint64_t *before = ARENA_ARRAY(scratch, uint64_t, total + 1);
    for (uint32_t i = 0; i < total; i++)
        before[i + 1] = before[i] + (uint64_t)span_of(ranges[i].low, ranges[i].high) + 1;
    if (is_dense(limits, ranges, &ranges[total - 1], before[total])) {
        best[0].count = total;
        return best;
    }
    for (uint32_t i = total; i-- > 0;) {
        best[i] = (grouping){best[i + 1].groups + 1, best[i + 1].score + table_score(limits, 1), 1};
        for (uint32_t end = total - i > MAX_SEARCHED ? i + MAX_SEARCHED : total; end > i + 1; end--) {
            if (!is_dense(limits, &ranges[i], &ranges[end - 1], before[end] - before[i]))
                continue;
            grouping other = {best[end].groups + 1, best[end].score + table_score(limits, end - i), end - i};
            if (other.groups < best[i].groups || (other.groups == best[i].groups && other.score > best[i].score))
                best[i] = other;
        }
    }
    return best;
}

static grouping *group_for_bit_tests(arena *scratch, const switch_limits *limits, const cluster_vec *clusters) {
    grouping *best = ARENA_ARRAY(scratch, grouping, clusters->count + 1);
    for (uint32_t i = clusters->count; i-- > 0;) {
        uint32_t targets = 0;
        best[i] = (grouping){.groups = best[i + 1].groups + 1, .count = 1};
        for (uint32_t count = bit_test_reach(limits, &clusters->items[i], clusters->count - i, &targets); count > 1;
             count--)
            if (best[i + count].groups + 1 < best[i].groups)
                best[i] = (grouping){.groups = best[i + count].groups + 1, .count = count};
    }
    return best;
}

static bool pays(const switch_limits *limits, cluster_kind kind, const cluster *first, uint32_t count) {
    if (count == 1)
        return false;
    bool bit_tests = suits_bit_tests(limits, first, count);
    return kind == CLUSTER_BITS ? bit_tests : !bit_tests && count >= limits->min_jump_table;
}

static void regroup(arena *scratch, const switch_limits *limits, cluster_vec *clusters, const grouping *best,
                    cluster_kind kind) {
    cluster_vec grouped = {0};
    for (uint32_t start = 0; start < clusters->count; start += best[start].count) {
        const cluster *first = &clusters->items[start];
        uint32_t count = best[start].count;
        if (!pays(limits, kind, first, count)) {
            for (uint32_t i = 0; i < count; i++)
                vec_push(scratch, &grouped, first[i]);
            continue;
        }
        cluster group = {
            .low = first->low, .high = first[count - 1].high, .kind = kind, .ranges = first, .range_count = count};
        for (uint32_t i = 0; i < count; i++)
            group.weight += first[i].weight;
        vec_push(scratch, &grouped, group);
    }
    *clusters = grouped;
}

void clusters_group(arena *scratch, const switch_limits *limits, cluster_vec *clusters) {
    uint32_t fewest = limits->min_jump_table;
    if (fewest && clusters->count >= fewest)
        regroup(scratch, limits, clusters, group_for_tables(scratch, limits, clusters), CLUSTER_TABLE);
    regroup(scratch, limits, clusters, group_for_bit_tests(scratch, limits, clusters), CLUSTER_BITS);
}
