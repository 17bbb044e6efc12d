/* Which rewrite made which node, and from what. */
#include "explain/parts.h"

#include <stdlib.h>

/* A chain of rewrites may run through a whole block. Only the nearest links explain anything. */
enum { MOST_STEPS = 64 };

static void note_matched(history *past, const egraph *classes, const term *pattern, const rule_binding *bindings) {
    if (pattern->kind != TERM_OPERATOR)
        return;
    enode_id node = matched_node(classes, pattern, bindings);
    if (node < vec_last(&past->steps).first_new)
        vec_push(past->mem, &vec_last(&past->steps).matched, node);
    for (uint32_t index = 0; index < pattern->arity; index++)
        note_matched(past, classes, pattern->args[index], bindings);
}

void history_watch(void *context, const value_graph *graph, const rule *entry, const rule_binding *bindings,
                   enode_id first_new) {
    history *past = context;
    const egraph *classes = graph_egraph(graph);
    vec_push(past->mem, &past->steps,
             (rewrite_step){entry, bindings[entry->patterns.items[0]->variable].value, first_new,
                            .end_new = egraph_id_limit(classes)});
    vec_each (pattern, &entry->patterns)
        note_matched(past, classes, *pattern, bindings);
}

static int compare_with_new_nodes(const void *key, const void *item) {
    enode_id node = *(const enode_id *)key;
    const rewrite_step *step = item;
    return node < step->first_new ? -1 : node >= step->end_new;
}

static void add_makers(const history *past, const index_vec *nodes, index_vec *steps) {
    vec_each (node, nodes) {
        const rewrite_step *maker =
            bsearch(node, past->steps.items, past->steps.count, sizeof *maker, compare_with_new_nodes);
        bool skipped = !maker || steps->count >= MOST_STEPS;
        vec_each (known, steps)
            skipped |= &past->steps.items[*known] == maker;
        if (!skipped)
            vec_push(past->mem, steps, (uint32_t)(maker - past->steps.items));
    }
}

static int ascending(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void sort_numbers(index_vec *numbers) {
    if (numbers->count)
        qsort(numbers->items, numbers->count, sizeof *numbers->items, ascending);
}

void history_trace(const history *past, const index_vec *nodes, index_vec *steps) {
    if (!past->steps.count)
        return;
    add_makers(past, nodes, steps);
    for (uint32_t index = 0; index < steps->count; index++)
        add_makers(past, &past->steps.items[steps->items[index]].matched, steps);
    sort_numbers(steps);
}
