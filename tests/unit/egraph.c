#include "egraph/saturate.h"
#include "support/random.h"
#include "support/vec.h"
#include "tests/unit/test.h"

enum { LEAF, NEG, SUB, ADD, MUX, OPS };
static const uint8_t arities[OPS] = {0, 1, 2, 2, 3};
static const saturation_budget unlimited = {UINT32_MAX, UINT64_MAX, UINT32_MAX};

static enode node_of(uint16_t op, eclass a, eclass b, eclass c) {
    enode node = {.op = op, .arity = arities[op], .commutes = op == ADD, .args = {a}};
    node.args[1] = node.arity > 1 ? b : 0;
    node.args[2] = node.arity > 2 ? c : 0;
    return node;
}

static eclass add(egraph *graph, uint16_t op, eclass a, eclass b) {
    enode node = node_of(op, a, b, 0);
    return egraph_add(graph, &node);
}

static bool equal(const egraph *graph, eclass a, eclass b) {
    return egraph_find(graph, a) == egraph_find(graph, b);
}

#define VARIABLE(number) (&(epattern){.variable = (number)})
#define OPERATOR(number, name, ...)                                                                                    \
    (&(epattern){                                                                                                      \
        .variable = (number), .is_operator = true, .op = (name), .arity = arities[name], .args = {__VA_ARGS__}})

/* Congruence, against a closure that compares every pair of terms until nothing changes. */

enum { TERMS = 90 };

typedef struct {
    enode terms[TERMS]; /* operands are earlier terms */
    uint32_t colours[TERMS];
    uint32_t count;
} naive_closure;

static void naive_merge(naive_closure *closure, uint32_t a, uint32_t b) {
    uint32_t old = closure->colours[b];
    for (uint32_t index = 0; index < closure->count; index++)
        if (closure->colours[index] == old)
            closure->colours[index] = closure->colours[a];
}

static bool naive_congruent(const naive_closure *closure, const enode *a, const enode *b) {
    const uint32_t *colours = closure->colours;
    if (a->op != b->op || a->op == LEAF)
        return a->op == b->op && a->args[0] == b->args[0];
    if (a->commutes && colours[a->args[0]] == colours[b->args[1]] && colours[a->args[1]] == colours[b->args[0]])
        return true;
    for (uint32_t index = 0; index < a->arity; index++)
        if (colours[a->args[index]] != colours[b->args[index]])
            return false;
    return true;
}

/* Gives the number of distinct nodes. */
static uint32_t naive_close(naive_closure *closure) {
    uint32_t distinct = 0;
    for (bool changed = true; changed;) {
        changed = false;
        distinct = 0;
        for (uint32_t a = 0; a < closure->count; a++) {
            bool first = true;
            for (uint32_t b = 0; b < a; b++) {
                if (naive_congruent(closure, &closure->terms[a], &closure->terms[b])) {
                    first = false;
                    changed |= closure->colours[a] != closure->colours[b];
                    naive_merge(closure, a, b);
                }
            }
            distinct += first;
        }
    }
    return distinct;
}

static eclass add_random_term(egraph *graph, naive_closure *closure, const eclass *classes, random_source *random) {
    uint32_t count = closure->count++;
    uint16_t op = count < 4 ? LEAF : (uint16_t)random_below(random, OPS);
    uint32_t bound = op == LEAF ? 12 : count;
    enode node = {0};
    for (uint32_t index = 0; index < 3; index++)
        node.args[index] = random_below(random, bound);
    closure->terms[count] = node = node_of(op, node.args[0], node.args[1], node.args[2]);
    closure->colours[count] = count;
    for (uint32_t index = 0; index < node.arity; index++)
        node.args[index] = classes[node.args[index]];
    return egraph_add(graph, &node);
}

static void assert_lists_are_canonical(const egraph *graph) {
    uint32_t nodes = 0;
    uint32_t classes = 0;
    for (eclass id = 0; id < egraph_id_limit(graph); id++) {
        if (egraph_find(graph, id) != id)
            continue;
        classes++;
        for (enode_id each = egraph_first_node(graph, id); each != ENODE_NONE; each = egraph_next_node(graph, each)) {
            const enode *node = egraph_node(graph, each);
            nodes++;
            assert_int_equal(egraph_find(graph, each), id);
            for (uint32_t index = 0; index < node->arity; index++)
                assert_int_equal(egraph_find(graph, node->args[index]), node->args[index]);
        }
    }
    assert_int_equal(nodes, egraph_node_count(graph));
    assert_int_equal(classes, egraph_class_count(graph));
}

TEST(congruence_agrees_with_a_naive_closure) {
    for (uint64_t seed = 0; seed < 150; seed++) {
        arena *mem = arena_new();
        egraph *graph = egraph_new(mem, NULL);
        random_source random = {seed};
        naive_closure closure = {0};
        eclass classes[TERMS];
        for (uint32_t count = 1; count <= TERMS; count++) {
            classes[count - 1] = add_random_term(graph, &closure, classes, &random);
            if (random_below(&random, 4 + (uint32_t)(seed % 8)) == 0) {
                uint32_t a = random_below(&random, count);
                uint32_t b = random_below(&random, count);
                egraph_merge(graph, classes[a], classes[b]);
                naive_merge(&closure, a, b);
            }
            if (count % 30)
                continue;
            egraph_rebuild(graph);
            assert_int_equal(egraph_node_count(graph), naive_close(&closure));
            assert_lists_are_canonical(graph);
            for (uint32_t a = 0; a < count; a++)
                for (uint32_t b = 0; b < a; b++)
                    assert_int_equal(equal(graph, classes[a], classes[b]), closure.colours[a] == closure.colours[b]);
        }
        arena_free(mem);
    }
}

TEST(congruence_climbs_a_deep_chain) {
    arena *mem = arena_new();
    egraph *graph = egraph_new(mem, NULL);
    eclass left = add(graph, LEAF, 1, 0);
    eclass right = add(graph, LEAF, 2, 0);
    for (uint32_t depth = 0; depth < 100000; depth++) {
        left = add(graph, NEG, left, 0);
        right = add(graph, NEG, right, 0);
    }
    assert_true(egraph_merge(graph, add(graph, LEAF, 1, 0), add(graph, LEAF, 2, 0)));
    assert_false(equal(graph, left, right));
    egraph_rebuild(graph);
    assert_true(equal(graph, left, right));
    assert_int_equal(egraph_node_count(graph), 100002);
    arena_free(mem);
}

/* Matching. */

static void count_match(void *context, __attribute__((unused)) const ematch_shape *shape,
                        __attribute__((unused)) const eclass *registers) {
    ++*(uint32_t *)context;
}

static uint32_t matches(arena *mem, const egraph *graph, eclass root, const epattern *pattern, const epattern *joined) {
    pattern_set *set = pattern_set_new(mem, UINT32_MAX);
    assert_true(pattern_set_add(set, &(equery){.patterns = {pattern, joined}, .count = joined ? 2 : 1}));
    uint32_t count = 0;
    ematch_class(graph, set, root, count_match, &count);
    return count;
}

TEST(patterns_check_order_repetition_sorts_and_marks) {
    arena *mem = arena_new();
    egraph *graph = egraph_new(mem, NULL);
    eclass x = egraph_add(graph, &(enode){.op = LEAF, .sort = 7, .args = {1}});
    eclass negated = add(graph, NEG, x, 0);
    eclass sum = add(graph, ADD, x, negated);
    assert_int_equal(sum, add(graph, ADD, negated, x));
    assert_int_equal(matches(mem, graph, sum, OPERATOR(0, ADD, VARIABLE(1), VARIABLE(2)), NULL), 2);
    assert_int_equal(matches(mem, graph, sum, OPERATOR(0, ADD, VARIABLE(1), VARIABLE(1)), NULL), 0);
    assert_int_equal(matches(mem, graph, sum, OPERATOR(0, ADD, OPERATOR(1, NEG, VARIABLE(2)), VARIABLE(2)), NULL), 1);
    const epattern *difference = OPERATOR(0, SUB, OPERATOR(1, NEG, VARIABLE(2)), VARIABLE(2));
    assert_int_equal(matches(mem, graph, add(graph, SUB, negated, x), difference, NULL), 1);
    assert_int_equal(matches(mem, graph, add(graph, SUB, x, negated), difference, NULL), 0);
    assert_int_equal(matches(mem, graph, x, &(epattern){.sort = 7}, NULL), 1);
    assert_int_equal(matches(mem, graph, x, &(epattern){.sort = 8}, NULL), 0);
    assert_int_equal(matches(mem, graph, x, &(epattern){.marks = 2}, NULL), 0);
    eclass stand_in = egraph_add(graph, &(enode){.op = NEG, .args = {UINT32_MAX}});
    assert_int_equal(matches(mem, graph, stand_in, OPERATOR(0, NEG, VARIABLE(1)), NULL), 0);
    assert_int_equal(
        matches(mem, graph, add(graph, NEG, stand_in, 0), OPERATOR(0, NEG, OPERATOR(1, NEG, VARIABLE(2))), NULL), 0);
    egraph_mark(graph, x, 3);
    assert_int_equal(matches(mem, graph, x, &(epattern){.marks = 2}, NULL), 1);
    arena_free(mem);
}

TEST(joins_climb_from_a_shared_variable) {
    arena *mem = arena_new();
    egraph *graph = egraph_new(mem, NULL);
    eclass x = add(graph, LEAF, 1, 0);
    eclass y = add(graph, LEAF, 2, 0);
    eclass root = add(graph, NEG, x, 0);
    add(graph, ADD, y, x);
    add(graph, ADD, x, x);
    add(graph, NEG, add(graph, SUB, y, x), 0);
    const epattern *first = OPERATOR(0, NEG, VARIABLE(1));
    assert_int_equal(matches(mem, graph, root, first, OPERATOR(2, ADD, VARIABLE(3), VARIABLE(1))), 2);
    assert_int_equal(matches(mem, graph, root, first, OPERATOR(2, SUB, VARIABLE(1), VARIABLE(3))), 0);
    assert_int_equal(matches(mem, graph, root, first, OPERATOR(4, NEG, OPERATOR(2, SUB, VARIABLE(3), VARIABLE(1)))), 1);
    equery apart = {.patterns = {first, OPERATOR(2, NEG, VARIABLE(3))}, .count = 2};
    assert_false(pattern_set_add(pattern_set_new(mem, 1), &apart));
    arena_free(mem);
}

TEST(pruning_hides_all_but_leaves_and_protected_nodes) {
    arena *mem = arena_new();
    egraph *graph = egraph_new(mem, NULL);
    eclass x = add(graph, LEAF, 1, 0);
    eclass zero = add(graph, LEAF, 0, 0);
    enode_id difference = add(graph, SUB, x, x);
    egraph_merge(graph, zero, difference);
    egraph_prune(graph, zero);
    const epattern *pattern = OPERATOR(0, SUB, VARIABLE(1), VARIABLE(2));
    assert_int_equal(matches(mem, graph, zero, pattern, NULL), 0);
    assert_true(equal(graph, add(graph, SUB, x, x), zero));
    egraph_protect(graph, difference);
    egraph_prune(graph, zero);
    assert_int_equal(matches(mem, graph, zero, pattern, NULL), 1);
    assert_lists_are_canonical(graph);
    arena_free(mem);
}

/* Saturation. A query's owner is its result, written as a pattern; variable 0 is the root. */

static eclass instantiate(egraph *graph, const epattern *result, const eclass *variables) {
    if (!result->is_operator)
        return variables[result->variable];
    enode node = node_of(result->op, 0, 0, 0);
    for (uint32_t index = 0; index < result->arity; index++)
        node.args[index] = instantiate(graph, result->args[index], variables);
    return egraph_add(graph, &node);
}

static void apply(void *context, const ematch_shape *shape, const eclass *registers, uint32_t count) {
    for (; count--; registers += shape->register_count) {
        eclass variables[EPATTERN_MAX_VARIABLES] = {0};
        for (uint32_t index = 0; index < shape->slot_count; index++)
            variables[shape->slots[index].variable] = registers[shape->slots[index].index];
        egraph_merge(context, variables[0], instantiate(context, shape->owner, variables));
    }
}

static void add_rule(pattern_set *set, const epattern *from, const epattern *with, const epattern *to, bool required) {
    equery query = {.patterns = {from, with}, .count = with ? 2 : 1, .owner = to, .required = required};
    assert_true(pattern_set_add_incremental(set, &query));
}

static saturation_report regroup_sum(uint32_t terms, saturation_budget budget, bool required) {
    arena *mem = arena_new();
    egraph *graph = egraph_new(mem, NULL);
    eclass sum = add(graph, LEAF, 0, 0);
    for (uint32_t index = 1; index < terms; index++)
        sum = add(graph, ADD, sum, add(graph, LEAF, index, 0));
    pattern_set *set = pattern_set_new(mem, UINT32_MAX);
    const epattern *regrouped = OPERATOR(0, ADD, OPERATOR(0, ADD, VARIABLE(1), VARIABLE(3)), VARIABLE(4));
    add_rule(set, OPERATOR(0, ADD, VARIABLE(1), OPERATOR(2, ADD, VARIABLE(3), VARIABLE(4))), NULL, regrouped, required);
    erewriter rewriter = {set, NULL, apply, graph};
    saturation_report report = egraph_saturate(graph, &rewriter, budget);
    assert_int_equal(egraph_saturate(graph, &rewriter, budget).rounds, 0);
    arena_free(mem);
    return report;
}

TEST(regrouping_finds_every_split_of_every_subset) {
    saturation_report report = regroup_sum(6, unlimited, false);
    assert_int_equal(report.stop, SATURATION_COMPLETE);
    assert_int_equal(report.classes, 63);
    assert_int_equal(report.nodes, 6 + ((729 - 128 + 1) / 2));
}

TEST(budgets_stop_optional_rules_only) {
    saturation_report report = regroup_sum(6, (saturation_budget){40, UINT64_MAX, UINT32_MAX}, false);
    assert_int_equal(report.stop, SATURATION_NODE_LIMIT);
    assert_in_range(report.nodes, 30, 41);
    report = regroup_sum(6, (saturation_budget){UINT32_MAX, 25, UINT32_MAX}, false);
    assert_int_equal(report.stop, SATURATION_MATCH_LIMIT);
    assert_int_equal(report.matches, 25);
    assert_int_equal(regroup_sum(6, (saturation_budget){UINT32_MAX, UINT64_MAX, 1}, false).stop,
                     SATURATION_ROUND_LIMIT);
    assert_int_equal(regroup_sum(6, (saturation_budget){0}, false).classes, 11);
    assert_int_equal(regroup_sum(6, (saturation_budget){0}, true).classes, 63);
}

/* Matching only what changed must leave nothing for a search of the whole graph to do. */
TEST(incremental_matching_misses_nothing) {
    const epattern *x = VARIABLE(1);
    const epattern *y = VARIABLE(2);
    const epattern *z = VARIABLE(3);
    const epattern *swapped = OPERATOR(0, SUB, y, x);
    const epattern *difference = OPERATOR(0, SUB, x, y);
    arena *rules = arena_new();
    pattern_set *set = pattern_set_new(rules, UINT32_MAX);
    add_rule(set, OPERATOR(0, NEG, OPERATOR(4, SUB, x, y)), NULL, swapped, false);
    add_rule(set, OPERATOR(0, ADD, x, OPERATOR(4, NEG, y)), NULL, difference, false);
    add_rule(set, OPERATOR(0, MUX, y, x, x), NULL, x, false);
    add_rule(set, OPERATOR(0, SUB, OPERATOR(4, ADD, OPERATOR(5, NEG, OPERATOR(6, SUB, x, y)), z), z), NULL, x, false);
    add_rule(set, OPERATOR(0, SUB, x, y), OPERATOR(4, NEG, OPERATOR(5, ADD, y, z)), z, false);
    uint64_t total_matches = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        arena *mem = arena_new();
        egraph *graph = egraph_new(mem, NULL);
        erewriter rewriter = {set, NULL, apply, graph};
        random_source random = {seed};
        naive_closure closure = {0};
        eclass classes[TERMS];
        for (uint32_t count = 1; count <= TERMS; count++) {
            classes[count - 1] = add_random_term(graph, &closure, classes, &random);
            if (count % 6)
                continue;
            egraph_merge(graph, classes[random_below(&random, count)], classes[random_below(&random, count)]);
            total_matches += egraph_saturate(graph, &rewriter, unlimited).matches;
            uint64_t version = egraph_version(graph);
            index_vec all = {0};
            for (eclass id = 0; id < egraph_id_limit(graph); id++)
                if (egraph_find(graph, id) == id)
                    vec_push(mem, &all, id);
            egraph_rewrite_classes(graph, &rewriter, all.items, all.count);
            assert_int_equal(egraph_version(graph), version);
        }
        arena_free(mem);
    }
    assert_true(total_matches > 1000);
    arena_free(rules);
}

/* An analysis: whether a class is the leaf 0, or a negation of it. */

static bool is_zero(egraph *const *graph, const enode *node) {
    const bool *zeros = egraph_data(*graph);
    return node->op == LEAF ? node->args[0] == 0 : node->op == NEG && zeros[node->args[0]];
}

static void make_zero(void *context, const enode *node, void *data) {
    *(bool *)data = is_zero(context, node);
}

static bool update_zero(void *context, const enode *node, void *data) {
    bool improves = !*(bool *)data && is_zero(context, node);
    *(bool *)data |= improves;
    return improves;
}

static unsigned join_zero(__attribute__((unused)) void *context, void *into, const void *from) {
    bool was_zero = *(bool *)into;
    *(bool *)into |= *(const bool *)from;
    return was_zero == *(const bool *)from ? 0 : was_zero ? JOIN_CHANGED_FROM : JOIN_CHANGED_INTO;
}

static bool subtracts_zero(void *context, const ematch_shape *shape, const eclass *registers) {
    const bool *zeros = egraph_data(context);
    return zeros[registers[shape->slots[2].index]];
}

TEST(a_guard_is_tried_again_when_the_analysis_improves) {
    arena *mem = arena_new();
    egraph *graph = NULL;
    graph = egraph_new(mem, &(egraph_analysis){sizeof(bool), &graph, make_zero, update_zero, join_zero, NULL});
    eclass x = add(graph, LEAF, 1, 0);
    eclass y = add(graph, LEAF, 2, 0);
    eclass root = add(graph, SUB, x, add(graph, NEG, add(graph, NEG, y, 0), 0));
    pattern_set *set = pattern_set_new(mem, UINT32_MAX);
    const epattern *minuend = VARIABLE(1);
    add_rule(set, OPERATOR(0, SUB, minuend, VARIABLE(2)), NULL, minuend, false);
    erewriter rewriter = {set, subtracts_zero, apply, graph};
    assert_int_equal(egraph_saturate(graph, &rewriter, unlimited).matches, 0);
    egraph_merge(graph, y, add(graph, LEAF, 0, 0));
    egraph_saturate(graph, &rewriter, unlimited);
    assert_true(equal(graph, root, x));
    arena_free(mem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(congruence_agrees_with_a_naive_closure),
        cmocka_unit_test(congruence_climbs_a_deep_chain),
        cmocka_unit_test(patterns_check_order_repetition_sorts_and_marks),
        cmocka_unit_test(joins_climb_from_a_shared_variable),
        cmocka_unit_test(pruning_hides_all_but_leaves_and_protected_nodes),
        cmocka_unit_test(regrouping_finds_every_split_of_every_subset),
        cmocka_unit_test(budgets_stop_optional_rules_only),
        cmocka_unit_test(incremental_matching_misses_nothing),
        cmocka_unit_test(a_guard_is_tried_again_when_the_analysis_improves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
