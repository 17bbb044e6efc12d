/* A switch as a search tree, balanced by probability, whose leaves try up to three clusters in turn. */
#include "ir/passes/clusters.h"

#include <stdlib.h>

enum { LEAF_CLUSTERS = 3, DOMINANT_PERCENT = 66 };
static const int64_t certain = (int64_t)1 << 31; /* weights are integers, so that equal sums compare equal */

typedef struct {
    plan *flow;
    const switch_limits *limits;
    void *operand;
    uint32_t root, fallback;
    bool fallback_unreachable;
} lowering;

/* Clusters that one subblock has to tell apart. */
typedef struct {
    uint32_t subblock;
    cluster *clusters;
    uint32_t count;
    int128 min, max; /* of the operand there */
    int64_t fallback_weight;
} subtree;
typedef VEC(subtree) subtree_vec;

/* One cluster's turn in a leaf. */
typedef struct {
    uint32_t subblock, next; /* `next` gets the values that are not the cluster's */
    int64_t next_weight, fallback_weight;
    bool in_range; /* the operand is within the cluster's bounds */
    bool matches;  /* the operand is one of the cluster's cases */
} attempt;

typedef struct {
    uint32_t target;
    uint64_t mask;
    int64_t weight;
} bit_test;

static ir_edge edge_to(uint32_t target, int64_t weight) {
    return (ir_edge){target, (float)weight};
}

static branch_test test_of(const lowering *lower, test_kind kind, int128 low, int128 high) {
    return (branch_test){.kind = kind, .operand = lower->operand, .low = low, .high = high, .follows = IR_NONE};
}

static bool has_holes(const cluster *group) {
    for (uint32_t i = 1; i < group->range_count; i++)
        if (span_of(group->ranges[i - 1].high, group->ranges[i].low) > 1)
            return true;
    return false;
}

/* Returns the subblock where the operand is within the bounds of `test`, and makes `test` follow the check. */
static uint32_t check_bounds(const lowering *lower, const attempt *turn, branch_test *test, int64_t weight,
                             int64_t hole_weight) {
    if (turn->in_range)
        return turn->subblock;
    uint32_t inside = plan_add_subblock(lower->flow, turn->subblock);
    plan_branch(lower->flow, turn->subblock, test_of(lower, TEST_OUTSIDE, test->low, test->high),
                edge_to(turn->next, turn->next_weight - hole_weight), edge_to(inside, weight + hole_weight));
    test->follows = turn->subblock;
    return inside;
}

static void lower_table(const lowering *lower, const cluster *group, const attempt *turn) {
    plan *flow = lower->flow;
    branch_test test = test_of(lower, TEST_TABLE, group->low, group->high);
    int64_t hole_weight = has_holes(group) ? turn->fallback_weight / 2 : 0;
    uint32_t from = check_bounds(lower, turn, &test, group->weight, hole_weight);
    flow->subblocks.items[from].test = test;
    flow->blocks.items[from].ending = IR_END_DISPATCH;
    index_vec *table = &flow->blocks.items[from].table;
    for (const cluster *range = group->ranges; range < group->ranges + group->range_count; range++) {
        while (table->count < span_of(group->low, range->low)) {
            vec_push(flow->mem, table, lower->fallback);
            plan_add_edge(flow, from, lower->fallback, (double)hole_weight);
            hole_weight = 0;
        }
        while (table->count <= span_of(group->low, range->high))
            vec_push(flow->mem, table, range->target);
        plan_add_edge(flow, from, range->target, (double)range->weight);
    }
}

static int by_bit_test_weight(const void *left, const void *right) {
    const bit_test *a = left;
    const bit_test *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    int more_cases = __builtin_popcountll(b->mask) - __builtin_popcountll(a->mask);
    return more_cases ? more_cases : (a->mask > b->mask) - (a->mask < b->mask);
}

static uint32_t gather_bit_tests(const cluster *group, int128 base, bit_test *tests) {
    uint32_t count = 0;
    for (const cluster *range = group->ranges; range < group->ranges + group->range_count; range++) {
        uint32_t index = 0;
        while (index < count && tests[index].target != range->target)
            index++;
        count += index == count;
        tests[index].target = range->target;
        tests[index].weight += range->weight;
        tests[index].mask |=
            (uint64_t)(ir_low_bits((uint32_t)span_of(range->low, range->high) + 1) << span_of(base, range->low));
    }
    qsort(tests, count, sizeof *tests, by_bit_test_weight);
    return count;
}

static void lower_bit_tests(const lowering *lower, const cluster *group, const attempt *turn) {
    plan *flow = lower->flow;
    /* Small cases are their own bit numbers, which saves a subtraction. */
    bool from_zero = group->low > 0 && group->high < lower->limits->word_bits;
    bool holes = from_zero || has_holes(group);
    branch_test test = test_of(lower, TEST_BITS, from_zero ? 0 : group->low, group->high);
    bit_test tests[MAX_BIT_TEST_TARGETS] = {0};
    uint32_t count = gather_bit_tests(group, test.low, tests);
    int64_t hole_weight = holes ? turn->fallback_weight / 2 : 0;
    int64_t left = group->weight + hole_weight;
    uint32_t from = check_bounds(lower, turn, &test, group->weight, hole_weight);
    uint32_t last = turn->matches || !holes ? tests[--count].target : turn->next;
    if (count == 0)
        plan_jump(flow, from, last);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = i + 1 == count ? last : plan_add_subblock(flow, from);
        left -= tests[i].weight;
        test.mask = tests[i].mask;
        plan_branch(flow, from, test, edge_to(tests[i].target, tests[i].weight), edge_to(next, left));
        test.follows = from;
        from = next;
    }
}

static void lower_cluster(const lowering *lower, const cluster *group, const attempt *turn) {
    if (group->kind == CLUSTER_TABLE)
        lower_table(lower, group, turn);
    else if (group->kind == CLUSTER_BITS)
        lower_bit_tests(lower, group, turn);
    else if (turn->in_range)
        plan_jump(lower->flow, turn->subblock, group->target);
    else
        plan_branch(lower->flow, turn->subblock, test_of(lower, TEST_RANGE, group->low, group->high),
                    edge_to(group->target, group->weight), edge_to(turn->next, turn->next_weight));
}

/* Two cases with one target that differ in one bit need only one comparison. */
static bool lower_twins(const lowering *lower, const subtree *leaf) {
    if (leaf->count != 2)
        return false;
    const cluster *a = &leaf->clusters[0];
    const cluster *b = &leaf->clusters[1];
    uint128 difference = (uint128)(a->low ^ b->low);
    if (a->low != a->high || b->low != b->high || a->target != b->target || (difference & (difference - 1)) != 0)
        return false;
    plan_branch(lower->flow, leaf->subblock, test_of(lower, TEST_EITHER, a->low, b->low),
                edge_to(a->target, a->weight + b->weight), edge_to(lower->fallback, leaf->fallback_weight));
    return true;
}

/* Whether the last cluster is sure to be in range once the others have had their turn. Bit tests pass their holes on.
 */
static bool covers_all_values(const subtree *leaf) {
    for (uint32_t i = 1; i < leaf->count; i++)
        if (leaf->clusters[i - 1].kind == CLUSTER_BITS || leaf->clusters[i].kind == CLUSTER_BITS ||
            span_of(leaf->clusters[i - 1].high, leaf->clusters[i].low) > 1)
            return false;
    return leaf->clusters[0].low == leaf->min && leaf->clusters[leaf->count - 1].high == leaf->max;
}

static int by_weight(const void *left, const void *right) {
    const cluster *a = left;
    const cluster *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->low > b->low) - (a->low < b->low);
}

/* The likeliest first. Among the least likely, one whose target is next in the layout goes last, to fall into it. */
static void order_leaf(const lowering *lower, const subtree *leaf) {
    qsort(leaf->clusters, leaf->count, sizeof *leaf->clusters, by_weight);
    cluster *last = &leaf->clusters[leaf->count - 1];
    for (uint32_t i = leaf->count - 1; i > 0 && leaf->clusters[i - 1].weight == last->weight; i--) {
        cluster other = leaf->clusters[i - 1];
        if (other.kind == CLUSTER_RANGE && other.target == lower->flow->subblocks.items[leaf->subblock].next) {
            leaf->clusters[i - 1] = *last;
            *last = other;
            return;
        }
    }
}

static void lower_leaf(const lowering *lower, const subtree *leaf) {
    if (lower_twins(lower, leaf))
        return;
    bool covered = covers_all_values(leaf);
    order_leaf(lower, leaf);
    attempt turn = {
        .next = leaf->subblock, .next_weight = leaf->fallback_weight, .fallback_weight = leaf->fallback_weight};
    for (uint32_t i = 0; i < leaf->count; i++)
        turn.next_weight += leaf->clusters[i].weight;
    for (uint32_t i = 0; i < leaf->count; i++) {
        bool last = i + 1 == leaf->count;
        turn.subblock = turn.next;
        turn.next = last ? lower->fallback : plan_add_subblock(lower->flow, turn.subblock);
        turn.next_weight -= leaf->clusters[i].weight;
        turn.matches = last && lower->fallback_unreachable;
        turn.in_range = turn.matches || (last && covered);
        lower_cluster(lower, &leaf->clusters[i], &turn);
    }
}

/* How many of the clusters would be tried before `one`. */
static uint32_t rank_among(const cluster *one, const cluster *clusters, uint32_t count) {
    uint32_t rank = 0;
    for (uint32_t i = 0; i < count; i++)
        rank += by_weight(&clusters[i], one) < 0;
    return rank;
}

/* Fills a side that is short of a whole leaf from the other, as long as no cluster is tried later for it. */
static uint32_t fill_leaves(const subtree *tree, uint32_t left) {
    for (;;) {
        uint32_t right = tree->count - left;
        bool to_left = left < LEAF_CLUSTERS && right > LEAF_CLUSTERS;
        if (!to_left && !(right < LEAF_CLUSTERS && left > LEAF_CLUSTERS))
            return left;
        const cluster *moved = &tree->clusters[to_left ? left : left - 1];
        uint32_t left_rank = rank_among(moved, tree->clusters, left);
        uint32_t right_rank = rank_among(moved, tree->clusters + left, right);
        if (to_left ? left_rank > right_rank : right_rank > left_rank)
            return left;
        left = to_left ? left + 1 : left - 1;
    }
}

/* How many clusters go to the left. Ties alternate, so that clusters without weight spread evenly. */
static uint32_t balance(const subtree *tree) {
    uint32_t left = 1;
    uint32_t right = tree->count - 1;
    int64_t excess = tree->clusters[0].weight - tree->clusters[right].weight;
    for (uint32_t step = 0; left < right; step++)
        if (excess < 0 || (excess == 0 && step % 2 == 1))
            excess += tree->clusters[left++].weight;
        else
            excess -= tree->clusters[--right].weight;
    return fill_leaves(tree, left);
}

/* The edge to one side of a split, which gets a subblock unless its target is already decided. */
static ir_edge enter_side(const lowering *lower, uint32_t from, subtree *side) {
    int64_t weight = side->fallback_weight;
    for (uint32_t i = 0; i < side->count; i++)
        weight += side->clusters[i].weight;
    if (side->count == 1 && side->clusters->kind == CLUSTER_RANGE &&
        (lower->fallback_unreachable || covers_all_values(side))) {
        side->count = 0;
        return edge_to(side->clusters->target, weight);
    }
    side->subblock = plan_add_subblock(lower->flow, from);
    return edge_to(side->subblock, weight);
}

static void split(const lowering *lower, const subtree *tree, subtree_vec *pending) {
    uint32_t count = balance(tree);
    int128 pivot = tree->clusters[count].low;
    int64_t half = tree->fallback_weight / 2;
    subtree left = {IR_NONE, tree->clusters, count, tree->min, pivot - 1, half};
    subtree right = {IR_NONE, tree->clusters + count, tree->count - count, pivot, tree->max, half};
    ir_edge above = enter_side(lower, tree->subblock, &right);
    ir_edge below = enter_side(lower, tree->subblock, &left);
    plan_branch(lower->flow, tree->subblock, test_of(lower, TEST_BELOW, pivot, pivot), below, above);
    if (left.count)
        vec_push(lower->flow->scratch, pending, left);
    if (right.count)
        vec_push(lower->flow->scratch, pending, right);
}

/* Tests first for a range that is taken most of the time, and returns the subblock for the rest. */
static uint32_t peel_dominant(const lowering *lower, cluster_vec *ranges) {
    if (ranges->count < 2 || lower->limits->for_min_size)
        return lower->root;
    for (uint32_t i = 0; i < ranges->count; i++) {
        cluster *range = &ranges->items[i];
        if (range->weight * 100 < certain * DOMINANT_PERCENT)
            continue;
        attempt turn = {.subblock = lower->root,
                        .next = plan_add_subblock(lower->flow, lower->root),
                        .next_weight = certain - range->weight};
        lower_cluster(lower, range, &turn);
        memmove(range, range + 1, (--ranges->count - i) * sizeof *range);
        return turn.next;
    }
    return lower->root;
}

static int64_t weight_of(ir_edge edge) {
    return (int64_t)((double)edge.probability * (double)certain);
}

static cluster_vec read_ranges(arena *scratch, const switch_instruction *instruction) {
    cluster_vec ranges = {0};
    vec_each (each, &instruction->cases)
        vec_push(
            scratch, &ranges,
            (cluster){
                .low = each->value, .high = each->value, .weight = weight_of(each->edge), .target = each->edge.block});
    clusters_join_ranges(&ranges);
    return ranges;
}

void plan_switch(plan *flow, uint32_t block, const switch_instruction *instruction, const switch_limits *limits) {
    lowering lower = {.flow = flow,
                      .limits = limits,
                      .operand = instruction->operand,
                      .root = block,
                      .fallback = instruction->fallback.block,
                      .fallback_unreachable = instruction->fallback_unreachable};
    cluster_vec clusters = read_ranges(flow->scratch, instruction);
    uint32_t start = peel_dominant(&lower, &clusters);
    clusters_group(flow->scratch, limits, &clusters);

    int128 max = (int128)ir_low_bits(instruction->width - 1);
    subtree_vec pending = {0};
    vec_push(flow->scratch, &pending,
             (subtree){start, clusters.items, clusters.count, ~max, max, weight_of(instruction->fallback)});
    while (pending.count) {
        subtree tree = vec_pop(&pending);
        if (tree.count > LEAF_CLUSTERS && !limits->for_min_size)
            split(&lower, &tree, &pending);
        else
            lower_leaf(&lower, &tree);
    }
}
