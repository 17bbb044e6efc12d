#include "extract/extract.h"
#include "extract/exact.h"
#include "extract/serialize.h"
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

TEST(exact_agrees_with_brute_force) {
    random_source random = {3};
    for (int i = 0; i < 4000; i++) {
        fixture f = random_graph(&random, SMALL);
        double best = brute_force(&f.graph, (uint32_t[SMALL]){0}, 0);
        extraction result;
        assert_int_equal(extract_exact(f.mem, &f.graph, (extract_limits){0}, &result), best < INFINITY);
        if (best < INFINITY) {
            assert_valid(&f, &result);
            assert_true(result.optimal && result.cost == best && result.lower_bound == best);
        }
        arena_free(f.mem);
    }
}

/* The solver gets the graph without reductions, and costs that are not whole. */
TEST(solver_agrees_with_exact) {
    random_source random = {4};
    uint32_t improved = 0;
    for (int i = 0; i < 150; i++) {
        fixture f = random_graph(&random, 15 + random_below(&random, 20));
        vec_each (node, &f.graph.nodes)
            node->cost *= i % 2 ? 1 : 0x1p-30;
        extraction exact;
        extraction solved;
        if (extract_exact(f.mem, &f.graph, (extract_limits){0}, &exact) && extract_fast(f.mem, &f.graph, &solved) &&
            !solved.optimal) {
            improved += exact.cost < solved.cost;
            graph_index index = index_graph(f.mem, &f.graph);
            index_components(&index);
            search_with_solver(&index, &(search_budget){UINT64_MAX, INFINITY}, &solved);
            assert_valid(&f, &solved);
            assert_valid(&f, &exact);
            assert_true(solved.optimal && exact.optimal && solved.cost == exact.cost);
        }
        arena_free(f.mem);
    }
    assert_in_range(improved, 1, 30);
}

/* Set cover: each root picks one of three shared leaves. */
static fixture cover_graph(uint32_t roots, uint32_t leaves) {
    random_source random = {5};
    fixture f = new_graph(roots + leaves, roots);
    for (uint32_t i = 0; i < 3 * roots; i++)
        NODE(&f, i / 3, 1, roots + random_below(&random, leaves));
    for (uint32_t i = 0; i < leaves; i++)
        LEAF(&f, roots + i, 1);
    return f;
}

TEST(limits_give_a_bound_and_work_limits_repeat) {
    fixture f = cover_graph(400, 100);
    extraction fast;
    assert_true(extract_fast(f.mem, &f.graph, &fast));
    const extract_limits limits[] = {{.work = 100000}, {.work = 100000}, {.work = 1}, {.seconds = 0.1}};
    extraction results[COUNT_OF(limits)];
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        assert_true(extract_exact(f.mem, &f.graph, limits[i], &results[i]));
        assert_valid(&f, &results[i]);
        assert_true(!results[i].optimal && results[i].lower_bound < results[i].cost && results[i].cost <= fast.cost);
    }
    assert_true(results[0].lower_bound > fast.lower_bound);
    assert_memory_equal(results[0].choices, results[1].choices, f.graph.class_count * sizeof(uint32_t));
    arena_free(f.mem);
}

/* Apostrophes stand for quotation marks. */
static bool read_json(arena *mem, const char *source, named_graph *graph, diag *error) {
    text contents = {.mem = mem};
    for (; *source; source++)
        text_putc(&contents, *source == '\'' ? '"' : *source);
    return egraph_json_read(mem, "g.json", &contents, (string_vec){0}, graph, error);
}

TEST(json_children_name_nodes_and_costs_default_to_one) {
    arena *mem = arena_new();
    named_graph source;
    extraction result;
    assert_true(read_json(mem,
                          "\xef\xbb\xbf{'nodes': {'f': {'eclass': 'R', 'children': ['dear', 'dear']},\r\n"
                          "'dear': {'eclass': 'X', 'cost': 9}, 'cheap': {'eclass': 'X', 'cost': 0.25},"
                          "'gone': {'eclass': 'X', 'cost': 0, 'subsumed': true}}, 'root_eclasses': ['R', 'R']}",
                          &source, &(diag){0}));
    assert_true(extract_fast(mem, &source.graph, &result));
    text out = {.mem = mem};
    extraction_write_json(&out, &source, &result);
    assert_non_null(strstr(text_string(&out), "\"cost\": 1.25,"));
    assert_non_null(strstr(text_string(&out), "\"X\": \"cheap\""));
    arena_free(mem);
}

TEST(json_faults_are_named) {
    const struct {
        const char *source, *message;
        uint32_t line;
    } cases[] = {
        {"{\n'nodes': {", "not valid JSON", 2},
        {"[]", "not an e-graph", 0},
        {"{'nodes': {\n'a': {}}}", "node 'a' needs an \"eclass\"", 2},
        {"{'nodes': {'a': {'eclass': 'A'}}}", "no roots", 0},
        {"{'nodes': {},\n'root_eclasses': ['A']}", "the root 'A' is not the class of any node", 2},
        {"{'nodes': {'a': {'eclass': 'A', 'children': ['A']}}}", "children name nodes", 1},
        {"{'nodes': {'b': {'eclass': 'A', 'children': ['a']},\n'a': {'eclass': 'A', 'cost': -1}}}", "negative cost", 2},
        {"{'nodes': {'a': {'eclass': 'A', 'cost': '1'}}}", "not a number", 1},
        {"{'nodes': {'a': {'eclass': 'A', 'children': ['a']}}, 'root_eclasses': ['A']}", "no acyclic term", 1},
    };
    arena *mem = arena_new();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        diag error = {0};
        assert_false(read_json(mem, cases[i].source, &(named_graph){0}, &error));
        assert_non_null(strstr(error.message, cases[i].message));
        assert_int_equal(error.line, cases[i].line);
    }
    arena_free(mem);
}

TEST(written_graphs_read_back_with_the_same_optimum) {
    random_source random = {6};
    for (int i = 0; i < 100; i++) {
        fixture f = random_graph(&random, SMALL);
        double best = brute_force(&f.graph, (uint32_t[SMALL]){0}, 0);
        const char **labels = ARENA_ARRAY(f.mem, const char *, f.graph.nodes.count);
        for (uint32_t j = 0; j < f.graph.nodes.count; j++)
            labels[j] = "\"not UTF-8: \xff";
        text out = {.mem = f.mem};
        egraph_json_write(&out, (labelled_graph[]){{&f.graph, labels, labels}, {&f.graph, labels, NULL}}, 2);
        named_graph both;
        extraction result;
        assert_int_equal(egraph_json_read(f.mem, "-", &out, (string_vec){0}, &both, &(diag){0}), best < INFINITY);
        if (best < INFINITY)
            assert_true(extract_exact(f.mem, &both.graph, (extract_limits){0}, &result) && result.cost == 2 * best);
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

/* A post-indexed store yields the address too, which must not keep it alive in place of a plain store. */
TEST(lets_go_of_an_instruction_whose_other_result_the_replacement_could_use) {
    enum { MEMORY, ADDRESS, INDEXED, BASE, CLASSES };
    fixture f = new_graph(CLASSES, 1);
    NODE(&f, MEMORY, 0, INDEXED);
    NODE(&f, MEMORY, 1, ADDRESS);
    NODE(&f, INDEXED, 3, BASE);
    NODE(&f, ADDRESS, 0, INDEXED);
    NODE(&f, ADDRESS, 0, BASE);
    LEAF(&f, BASE, 1);
    graph_index index = index_graph(f.mem, &f.graph);
    index_components(&index);
    bool *favoured = ARENA_ARRAY(f.mem, bool, index.option_count);
    for (uint32_t i = 0; i < index.option_count; i++)
        favoured[i] = index.options[i].node != 1;
    assert_true(extract_near(&index, favoured).cost == 2);
    expect_cost(&f, 2);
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
    assert_true(result.cost == (double)DEPTH);
    arena_free(f.mem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fast_is_valid_and_nearly_always_cheapest),
        cmocka_unit_test(fast_is_valid_on_larger_cyclic_graphs),
        cmocka_unit_test(exact_agrees_with_brute_force),
        cmocka_unit_test(solver_agrees_with_exact),
        cmocka_unit_test(limits_give_a_bound_and_work_limits_repeat),
        cmocka_unit_test(json_children_name_nodes_and_costs_default_to_one),
        cmocka_unit_test(json_faults_are_named),
        cmocka_unit_test(written_graphs_read_back_with_the_same_optimum),
        cmocka_unit_test(folds_a_shared_class_into_all_users_or_none),
        cmocka_unit_test(takes_both_results_of_one_instruction),
        cmocka_unit_test(lets_go_of_an_instruction_whose_other_result_the_replacement_could_use),
        cmocka_unit_test(ties_go_to_the_earlier_node),
        cmocka_unit_test(a_free_cycle_is_no_term),
        cmocka_unit_test(handles_a_deep_shared_chain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
