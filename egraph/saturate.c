#include "egraph/saturate.h"

#include "egraph/trie.h"

/* Each limit is a base, and so many more nodes for each that the graph began with. Required queries stop at the second.
 */
enum { LARGE_BASE = 256, LARGE_FACTOR = 8 };
enum { RUNAWAY_BASE = 1 << 20, RUNAWAY_FACTOR = 64 };
enum { MAX_EARLY_CLASSES = 8192 };

typedef struct {
    egraph *graph;
    const erewriter *rewriter;
    saturation_budget budget;
    saturation_report report;
    uint64_t large_limit, runaway_limit; /* of ids */
    trie_search search;
} saturation;

static void stop_optional(saturation *run, saturation_stop reason) {
    if (!run->search.required_only)
        run->report.stop = reason;
    run->search.required_only = true;
}

/* Applying a match changes the lists that the search walks, so it waits until the search from its root ends. */
static void collect(void *context, const ematch_shape *shape, const eclass *registers) {
    saturation *run = context;
    egraph *graph = run->graph;
    if (run->rewriter->accept && !run->rewriter->accept(run->rewriter->context, shape, registers))
        return;
    if (!shape->required && run->report.matches >= run->budget.matches) {
        stop_optional(run, SATURATION_MATCH_LIMIT);
        return;
    }
    run->report.matches += !shape->required;
    vec_push(graph->mem, &graph->matched_shapes, shape);
    for (uint32_t index = 0; index < shape->register_count; index++)
        vec_push(graph->mem, &graph->matched_registers, registers[index]);
}

/* Near the limit of nodes, matches go one by one. */
static uint32_t batch_size(const saturation *run, uint32_t first) {
    const egraph *graph = run->graph;
    bool has_room = graph->node_count + (EGRAPH_BATCH * EPATTERN_MAX_VARIABLES) < run->budget.nodes;
    uint32_t count = 1;
    while (has_room && count < EGRAPH_BATCH && first + count < graph->matched_shapes.count &&
           graph->matched_shapes.items[first + count] == graph->matched_shapes.items[first])
        count++;
    return count;
}

static void apply_collected(saturation *run) {
    egraph *graph = run->graph;
    if (!graph->matched_shapes.count)
        return;
    const eclass *registers = graph->matched_registers.items;
    for (uint32_t first = 0; first < graph->matched_shapes.count;) {
        const ematch_shape *shape = graph->matched_shapes.items[first];
        uint32_t count = batch_size(run, first);
        if (shape->required || graph->node_count < run->budget.nodes)
            run->rewriter->apply(run->rewriter->context, shape, registers, count);
        else
            stop_optional(run, SATURATION_NODE_LIMIT);
        registers += count * shape->register_count;
        first += count;
    }
    graph->matched_shapes.count = 0;
    graph->matched_registers.count = 0;
    egraph_rebuild(graph);
}

static void queue_root(egraph *graph, enode_id id) {
    if (!(graph->nodes[id].flags & (NODE_QUEUED | NODE_ABSENT))) {
        graph->nodes[id].flags |= NODE_QUEUED;
        vec_push(graph->mem, &graph->roots, id);
    }
}

static void queue_users_above(egraph *graph, const pattern_set *set, eclass id, uint32_t level) {
    class_record *operand = &graph->classes[id];
    use_id *link = &operand->first_use;
    while (*link != USE_NONE) {
        const node_record *user = &graph->nodes[use_node(*link)];
        if (user->flags & NODE_DUPLICATE) {
            *link = *use_link(graph, *link);
            continue;
        }
        if (user->key.op < set->operators.count &&
            (set->operators.items[user->key.op].below[level] & operand->climbing))
            queue_root(graph, use_node(*link));
        link = use_link(graph, *link);
    }
    operand->climbing = 0;
}

/* Queues the users of the roots from `first` on, where a pattern has the one operator above the other. */
static void climb_one_level(egraph *graph, const pattern_set *set, uint32_t first, uint32_t level) {
    graph->climbed.count = 0;
    for (uint32_t index = first; index < graph->roots.count; index++) {
        enode_id node = graph->roots.items[index];
        uint32_t bit = short_operator_bit(graph->nodes[node].key.op) & set->below_any[level];
        if (!bit)
            continue;
        eclass owner = find_leader(graph, node);
        if (!graph->classes[owner].climbing)
            vec_push(graph->mem, &graph->climbed, owner);
        graph->classes[owner].climbing |= bit;
    }
    for (uint32_t index = 0; index < graph->climbed.count; index++)
        queue_users_above(graph, set, graph->climbed.items[index], level);
}

/* A new match has a changed node, so its root is that node or lies a pattern's height above it at most. */
static void gather_roots(egraph *graph, const pattern_set *set) {
    graph->roots.count = 0;
    for (uint32_t index = 0; index < graph->changed_nodes.count; index++) {
        enode_id node = graph->changed_nodes.items[index];
        graph->nodes[node].flags &= (uint8_t)~NODE_CHANGED;
        queue_root(graph, node);
    }
    graph->changed_nodes.count = 0;
    uint32_t first = 0;
    for (uint32_t level = 0; level + 1 < set->height && graph->roots.count < graph->node_count; level++) {
        uint32_t end = graph->roots.count;
        climb_one_level(graph, set, first, level < TRIE_LEVELS ? level : TRIE_LEVELS - 1);
        first = end;
    }
}

static bool has_run_away(const saturation *run) {
    return run->graph->id_limit > run->runaway_limit && run->search.required_only;
}

static void rewrite_root(saturation *run, enode_id id) {
    node_record *root = &run->graph->nodes[id];
    if ((root->flags & NODE_ABSENT) || has_run_away(run))
        return;
    search_from_node(&run->search, id, root->matched_at);
    root->matched_at = run->graph->clock++;
    apply_collected(run);
}

/* In a graph that has grown large, most new classes equal old ones. Finding that out at once spares the rest of the
 * round from building on both. */
static void rewrite_new_classes(saturation *run, eclass first) {
    const egraph *graph = run->graph;
    for (eclass id = first; id < graph->id_limit && id - first < MAX_EARLY_CLASSES; id++)
        if (graph->leaders[id] == id)
            rewrite_root(run, id);
}

static void rewrite_roots(saturation *run) {
    egraph *graph = run->graph;
    for (uint32_t index = 0; index < graph->roots.count; index++) {
        eclass first_new = graph->id_limit;
        graph->nodes[graph->roots.items[index]].flags &= (uint8_t)~NODE_QUEUED;
        rewrite_root(run, graph->roots.items[index]);
        if (first_new > run->large_limit)
            rewrite_new_classes(run, first_new);
    }
}

/* Classes that change meanwhile wait for the next round. */
static void rewrite_changed_classes(saturation *run) {
    egraph *graph = run->graph;
    index_vec *changed = &graph->changed_classes;
    uint32_t count = changed->count;
    if (!count)
        return;
    for (uint32_t index = 0; index < count; index++) {
        eclass id = changed->items[index];
        graph->classes[id].changed = false;
        if (graph->leaders[id] == id && !has_run_away(run)) {
            search_from_class(&run->search, id);
            apply_collected(run);
        }
    }
    changed->count -= count;
    memmove(changed->items, changed->items + count, changed->count * sizeof *changed->items);
}

static void start(saturation *run, egraph *graph, const erewriter *rewriter, saturation_budget budget) {
    run->graph = graph;
    run->rewriter = rewriter;
    run->budget = budget;
    run->report = (saturation_report){0};
    run->runaway_limit = RUNAWAY_BASE + ((uint64_t)RUNAWAY_FACTOR * graph->id_limit);
    run->large_limit = LARGE_BASE + ((uint64_t)LARGE_FACTOR * graph->id_limit);
    search_start(&run->search, graph, rewriter->patterns, collect, run);
    egraph_rebuild(graph);
}

saturation_report egraph_saturate(egraph *graph, const erewriter *rewriter, saturation_budget budget) {
    saturation run;
    start(&run, graph, rewriter, budget);
    while ((graph->changed_nodes.count || graph->changed_classes.count) && !has_run_away(&run)) {
        if (run.report.rounds++ == budget.rounds)
            stop_optional(&run, SATURATION_ROUND_LIMIT);
        if (graph->node_count >= budget.nodes)
            stop_optional(&run, SATURATION_NODE_LIMIT);
        rewrite_changed_classes(&run);
        gather_roots(graph, rewriter->patterns);
        rewrite_roots(&run);
    }
    run.report.nodes = graph->node_count;
    run.report.classes = graph->class_count;
    return run.report;
}

void egraph_rewrite_classes(egraph *graph, const erewriter *rewriter, const eclass *classes, uint32_t count) {
    saturation run;
    start(&run, graph, rewriter, (saturation_budget){UINT32_MAX, UINT64_MAX, UINT32_MAX});
    for (uint32_t index = 0; index < count; index++)
        ematch_class(graph, rewriter->patterns, classes[index], collect, &run);
    apply_collected(&run);
}
