/* A switch's cases, gathered into groups that one test or one table can tell apart. */
#pragma once
#include "ir/passes/switch.h"

typedef enum { CLUSTER_RANGE, CLUSTER_TABLE, CLUSTER_BITS } cluster_kind;

typedef struct cluster {
    int128 low, high;
    int64_t weight;
    cluster_kind kind;
    uint32_t target;              /* of a range */
    const struct cluster *ranges; /* of the other kinds, in order */
    uint32_t range_count;
} cluster;
typedef VEC(cluster) cluster_vec;

enum { MAX_BIT_TEST_TARGETS = 3 };

/* Sorts single cases, and joins neighbours that have one target. */
void clusters_join_ranges(cluster_vec *clusters);
/* Replaces runs of ranges by tables and bit tests where those pay. */
void clusters_group(arena *scratch, const switch_limits *limits, cluster_vec *clusters);

/* One less than the number of values from `low` to `high`. */
static inline uint128 span_of(int128 low, int128 high) {
    return (uint128)high - (uint128)low;
}
