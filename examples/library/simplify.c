/* Records that x * 2 equals x << 1, and extracts the cheapest form of (x * 2) + (x * 2). */
#include <egraph/egraph.h>
#include <extract/extract.h>
#include <stdio.h>

enum { VARIABLE, NUMBER, ADD, MULTIPLY, SHIFT };
static const char *const names[] = {"variable", "number", "add", "multiply", "shift"};
static const double costs[] = {0, 0, 1, 3, 1};

static eclass leaf(egraph *graph, uint16_t op, uint32_t payload) {
    return egraph_add(graph, &(enode){.op = op, .args = {payload}});
}

static eclass binary(egraph *graph, uint16_t op, eclass left, eclass right) {
    return egraph_add(graph, &(enode){.op = op, .arity = 2, .args = {left, right}});
}

/* `ops` gets the operator of each costed node. */
static extract_graph price(arena *mem, const egraph *graph, index_vec *ops) {
    extract_graph priced = {.class_count = egraph_id_limit(graph)};
    for (eclass id = 0; id < priced.class_count; id++) {
        if (egraph_find(graph, id) != id)
            continue;
        for (enode_id each = egraph_first_node(graph, id); each != ENODE_NONE; each = egraph_next_node(graph, each)) {
            const enode *node = egraph_node(graph, each);
            vec_push(mem, &priced.nodes, (extract_node){id, priced.children.count, node->arity, costs[node->op]});
            for (uint32_t index = 0; index < node->arity; index++)
                vec_push(mem, &priced.children, node->args[index]);
            vec_push(mem, ops, node->op);
        }
    }
    return priced;
}

int main(void) {
    arena *mem = arena_new();
    egraph *graph = egraph_new(mem, NULL);
    eclass x = leaf(graph, VARIABLE, 0);
    eclass twice = binary(graph, MULTIPLY, x, leaf(graph, NUMBER, 2));
    eclass sum = binary(graph, ADD, twice, twice);
    egraph_merge(graph, twice, binary(graph, SHIFT, x, leaf(graph, NUMBER, 1)));
    egraph_rebuild(graph);

    index_vec ops = {0};
    extract_graph priced = price(mem, graph, &ops);
    vec_push(mem, &priced.roots, egraph_find(graph, sum));
    extraction best;
    bool found = extract_exact(mem, &priced, (extract_limits){0}, &best);
    if (found)
        printf("cost %g, with %s\n", best.cost, names[ops.items[best.choices[egraph_find(graph, twice)]]]);
    arena_free(mem);
    return !found;
}
