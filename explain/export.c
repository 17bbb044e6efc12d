#include "explain/export.h"

#include "explain/parts.h"

static const char *goal_type(arena *mem, const block_selection *block, const goal *wanted) {
    if (wanted->value == NO_CLASS)
        return "results";
    return arena_printf(mem, "%s in %s", ir_type_name(graph_info(block->graph, wanted->value)->type).chars,
                        graph_rules(block->graph)->operand_classes.items[wanted->operand_class].name);
}

static void keep_graph(void *context, const block_selection *block) {
    graph_export *kept = context;
    extract_graph *graph = ARENA_NEW(kept->mem, extract_graph);
    graph->class_count = block->costed.class_count;
    vec_each (node, &block->costed.nodes)
        vec_push(kept->mem, &graph->nodes, *node);
    vec_each (child, &block->costed.children)
        vec_push(kept->mem, &graph->children, *child);
    vec_each (root, &block->costed.roots)
        vec_push(kept->mem, &graph->roots, *root);
    const char **operators = ARENA_ARRAY(kept->mem, const char *, graph->nodes.count);
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        operators[node] = candidate_name(block, node);
    const char **types = ARENA_ARRAY(kept->mem, const char *, graph->class_count);
    for (uint32_t index = 0; index < graph->class_count; index++)
        types[index] = goal_type(kept->mem, block, &block->goals.items[index]);
    vec_push(kept->mem, &kept->graphs, (labelled_graph){graph, operators, types});
}

select_observer export_observer(graph_export *kept) {
    return (select_observer){.selected = keep_graph, .context = kept};
}
