#include "extract/extract.h"
#include "support/random.h"
#include "tests/unit/test.h"

#include <math.h>

typedef struct {
    arena *mem;
    extract_graph graph;
} fixture;

static uint32_t add_node(fixture *f, uint32_t eclass, double cost, const uint32_t *children, size_t count) {
    vec_push(f->mem, &f->graph.nodes, (extract_node){eclass, f->graph.children.count, (uint32_t)count, cost});
    for (size_t i = 0; i < count; i++)
        vec_push(f->mem, &f->graph.children, children[i]);
    return f->graph.nodes.count - 1;
}

#define LEAF(f, eclass, cost) add_node(f, eclass, cost, NULL, 0)
#define NODE(f, eclass, cost, ...)                                                                                     \
    add_node(f, eclass, cost, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

/* The first classes are the roots. */
static fixture new_graph(uint32_t class_count, uint32_t root_count) {
    fixture f = {.mem = arena_new(), .graph.class_count = class_count};
    for (uint32_t i = 0; i < root_count; i++)
        vec_push(f.mem, &f.graph.roots, i);
    return f;
}

enum { SMALL = 9 };
typedef enum { UNSEEN, OPEN, DONE } colour;

/* Infinite if the choices are incomplete or cyclic. */
static double cost_below(const extract_graph *graph, const uint32_t *choices, uint32_t eclass, colour *colours) {
    if (colours[eclass] == DONE)
        return 0;
    if (colours[eclass] == OPEN || choices[eclass] == EXTRACT_NONE)
        return INFINITY;
    colours[eclass] = OPEN;
    const extract_node *node = &graph->nodes.items[choices[eclass]];
    double cost = node->eclass == eclass ? node->cost : INFINITY;
    for (uint32_t i = 0; i < node->child_count; i++)
        cost += cost_below(graph, choices, graph->children.items[node->first_child + i], colours);
    colours[eclass] = DONE;
    return cost;
}

static double cost_of(const extract_graph *graph, const uint32_t *choices, colour *colours) {
    double cost = 0;
    vec_each (root, &graph->roots)
        cost += cost_below(graph, choices, *root, colours);
    return cost;
}

static double brute_force(const extract_graph *graph, uint32_t *choices, uint32_t eclass) {
    if (eclass == graph->class_count)
        return cost_of(graph, choices, (colour[SMALL]){UNSEEN});
    double best = INFINITY;
    choices[eclass] = EXTRACT_NONE;
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i].eclass == eclass) {
            choices[eclass] = i;
            best = fmin(best, brute_force(graph, choices, eclass + 1));
        }
    return choices[eclass] == EXTRACT_NONE ? brute_force(graph, choices, eclass + 1) : best;
}

static void assert_valid(const fixture *f, const extraction *result) {
    colour *colours = ARENA_ARRAY(f->mem, colour, f->graph.class_count);
    assert_true(isfinite(result->cost));
    assert_true(cost_of(&f->graph, result->choices, colours) == result->cost);
    for (uint32_t i = 0; i < f->graph.class_count; i++)
        assert_int_equal(colours[i] == UNSEEN, result->choices[i] == EXTRACT_NONE);
}

/* Most edges lead to later classes; the rest make cycles. Some nodes are free and some forbidden. */
static fixture random_graph(random_source *random, uint32_t class_count) {
    fixture f = new_graph(class_count, 1 + random_below(random, 3));
    for (uint32_t i = 0; i < class_count * 5 / 2; i++) {
        uint32_t eclass = i < class_count ? i : random_below(random, class_count);
        uint32_t later = class_count - 1 - eclass;
        uint32_t children[3];
        uint32_t count = random_below(random, 8) && later ? 1 + random_below(random, 3) : 0;
        for (uint32_t j = 0; j < count; j++)
            children[j] =
                random_below(random, 6) ? eclass + 1 + random_below(random, later) : random_below(random, class_count);
        double cost = random_below(random, 4) ? random_below(random, count ? 6 : 20) : 0;
        add_node(&f, eclass, random_below(random, 30) ? cost : INFINITY, children, count);
    }
    return f;
}

TEST(fast_is_valid_and_nearly_always_cheapest) {
    random_source random = {1};
    uint32_t feasible = 0;
    uint32_t cheapest = 0;
    for (int i = 0; i < 2000; i++) {
        fixture f = random_graph(&random, SMALL);
        double best = brute_force(&f.graph, (uint32_t[SMALL]){0}, 0);
        const bool *has_term = extract_feasible(f.mem, &f.graph);
        bool roots_have_terms = true;
        vec_each (root, &f.graph.roots)
            roots_have_terms &= has_term[*root];
        assert_int_equal(roots_have_terms, best < INFINITY);
        extraction result;
        assert_int_equal(extract_fast(f.mem, &f.graph, &result), best < INFINITY);
        if (best < INFINITY) {
            assert_valid(&f, &result);
            assert_true(result.lower_bound <= best && (!result.optimal || result.cost == best));
            feasible++;
            cheapest += result.cost == best;
        }
        arena_free(f.mem);
    }
    assert_in_range(feasible, 1000, 1999);
    assert_in_range(cheapest, feasible * 98 / 100, feasible);
}

TEST(fast_is_valid_on_larger_cyclic_graphs) {
    random_source random = {2};
    for (int i = 0; i < 2000; i++) {
        fixture f = random_graph(&random, 10 + random_below(&random, 150));
        extraction result;
        if (extract_fast(f.mem, &f.graph, &result))
            assert_valid(&f, &result);
        arena_free(f.mem);
    }
}

static void expect_cost(fixture *f, double cost) {
    extraction result;
    assert_true(extract_fast(f->mem, &f->graph, &result));
    assert_valid(f, &result);
    assert_true(result.cost == cost);
    arena_free(f->mem);
}

/* Four roots may each use a shared class, or fold it for one more. Unused alternatives make it look widely shared. */
static void expect_folding(double shared_cost, uint32_t decoys, double cost) {
    enum { USERS = 4, SHARED = USERS, DECOY };
    fixture f = new_graph(DECOY + decoys, USERS);
    LEAF(&f, SHARED, shared_cost);
    for (uint32_t i = 0; i < USERS; i++) {
        NODE(&f, i, 1, SHARED);
        LEAF(&f, i, 2);
    }
    for (uint32_t i = 0; i < decoys; i++) {
        NODE(&f, 0, 50, DECOY + i);
        NODE(&f, DECOY + i, 1, SHARED);
    }
    expect_cost(&f, cost);
}

TEST(folds_a_shared_class_into_all_users_or_none) {
    expect_folding(5, 0, 8);
    expect_folding(5, 10, 8);
    expect_folding(3, 0, 7);
    expect_folding(3, 10, 7);
}

TEST(takes_both_results_of_one_instruction) {
    enum { LOW, HIGH, HIGH_VIEW, PAIR, CLASSES };
    for (int pair_cost = 3; pair_cost <= 7; pair_cost++) {
        fixture f = new_graph(CLASSES, 2);
        LEAF(&f, LOW, 1);
        LEAF(&f, HIGH, 5);
        LEAF(&f, PAIR, pair_cost);
        NODE(&f, LOW, 0, PAIR);
        NODE(&f, HIGH_VIEW, 0, PAIR);
        NODE(&f, HIGH, 0, HIGH_VIEW);
        NODE(&f, HIGH_VIEW, 0, HIGH);
        expect_cost(&f, pair_cost < 6 ? pair_cost : 6);
    }
}

TEST(ties_go_to_the_earlier_node) {
    fixture f = new_graph(3, 1);
    uint32_t earlier = NODE(&f, 0, 1, 1);
    NODE(&f, 0, 1, 2);
    LEAF(&f, 0, 3);
    NODE(&f, 2, 0, 1);
    LEAF(&f, 1, 2);
    extraction result;
    assert_true(extract_fast(f.mem, &f.graph, &result));
    assert_int_equal(result.choices[0], earlier);
    arena_free(f.mem);
}

TEST(a_free_cycle_is_no_term) {
    fixture f = new_graph(2, 1);
    NODE(&f, 0, 0, 1);
    NODE(&f, 1, 0, 0);
    extraction result;
    assert_false(extract_fast(f.mem, &f.graph, &result));
    LEAF(&f, 1, 7);
    expect_cost(&f, 7);
}

/* As a tree, this would cost 1.6 to the power of its depth. */
TEST(handles_a_deep_shared_chain) {
    enum { DEPTH = 100000 };
    fixture f = new_graph(DEPTH + 2, 1);
    for (uint32_t i = 0; i < DEPTH; i++) {
        NODE(&f, i, 2, i + 1, i + 2, i + 2);
        NODE(&f, i, 1, i + 1, i + 2);
        NODE(&f, i + 1, 0, i);
    }
    LEAF(&f, DEPTH, 0);
    LEAF(&f, DEPTH + 1, 0);
    extraction result;
    assert_true(extract_fast(f.mem, &f.graph, &result));
    assert_true(result.cost == DEPTH);
    arena_free(f.mem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fast_is_valid_and_nearly_always_cheapest),
        cmocka_unit_test(fast_is_valid_on_larger_cyclic_graphs),
        cmocka_unit_test(folds_a_shared_class_into_all_users_or_none),
        cmocka_unit_test(takes_both_results_of_one_instruction),
        cmocka_unit_test(ties_go_to_the_earlier_node),
        cmocka_unit_test(a_free_cycle_is_no_term),
        cmocka_unit_test(handles_a_deep_shared_chain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
