/* The candidates that lost. Each is priced by extracting the block again with no other way to reach its goal. */
#include "explain/parts.h"

#include <math.h>
#include <stdlib.h>

/* A block with more candidates than this would take too long, so its alternatives have only their own costs. */
enum { MOST_REPRICED = 4000 };

typedef struct {
    json_t *described;
    double rank;
    uint32_t node;
} alternative;
typedef VEC(alternative) alternative_vec;

static bool extract_with(const block_view *view, arena *mem, uint32_t forced, extraction *result) {
    extract_graph graph = view->block->costed;
    uint32_t goal_index = graph.nodes.items[forced].eclass;
    graph.nodes.items = arena_copy(mem, graph.nodes.items, graph.nodes.count * sizeof(extract_node));
    vec_each (other, &view->candidates[goal_index])
        if (*other != forced)
            graph.nodes.items[*other].cost = INFINITY;
    graph.roots.capacity = graph.roots.count;
    vec_push(mem, &graph.roots, goal_index);
    return extract_fast_once(mem, &graph, result);
}

/* The other instructions that this extraction has and the chosen one does not. */
static json_t *newly_needed(const block_selection *block, const extraction *other, uint32_t shown) {
    json_t *names = json_array();
    for (uint32_t index = 0; index < block->goals.count; index++) {
        uint32_t node = other->choices[index];
        if (node == EXTRACT_NONE || node == shown || node == block->chosen.choices[index])
            continue;
        const rule *tile = block->candidates.items[node].tile;
        if (tile && tile->kind == RULE_INST && tile->same == RULE_NONE)
            json_array_append_new(names, json_any_string(tile->name));
    }
    return names;
}

/* One result of an instruction stands for that instruction. */
static uint32_t behind_projection(const block_view *view, uint32_t node) {
    const block_selection *block = view->block;
    if (block->candidates.items[node].kind != CANDIDATE_PROJECTION)
        return node;
    return view->candidates[node_children(block, &block->costed.nodes.items[node])[0]].items[0];
}

static bool reads_value(const block_selection *block, const extract_node *node, eclass value) {
    for (uint32_t index = 0; index < node->child_count; index++)
        if (block->goals.items[node_children(block, node)[index]].value == value)
            return true;
    return false;
}

/* Whether two candidates differ only in the order of their inputs. */
static bool are_twins(const block_selection *block, uint32_t first, uint32_t second) {
    const extract_node *node = &block->costed.nodes.items[first];
    const rule *tile = block->candidates.items[first].tile;
    bool twins = tile && tile == block->candidates.items[second].tile && node->child_count;
    for (uint32_t index = 0; twins && index < node->child_count; index++)
        twins = reads_value(block, &block->costed.nodes.items[second],
                            block->goals.items[node_children(block, node)[index]].value);
    return twins;
}

static bool is_repeat(const block_view *view, const alternative_vec *found, uint32_t node, double rank) {
    const block_selection *block = view->block;
    uint32_t chosen = block->chosen.choices[block->costed.nodes.items[node].eclass];
    bool repeat = rank == 0 && are_twins(block, behind_projection(view, chosen), behind_projection(view, node));
    vec_each (known, found)
        repeat |= known->rank == rank &&
                  are_twins(block, behind_projection(view, known->node), behind_projection(view, node));
    return repeat;
}

static void add_alternative(const block_view *view, arena *scratch, uint32_t node, alternative_vec *found) {
    const block_selection *block = view->block;
    uint32_t shown = behind_projection(view, node);
    double cost = block->costed.nodes.items[shown].cost;
    bool repriced = block->candidates.count <= MOST_REPRICED;
    extraction other = {0};
    if (isinf(cost) || (repriced && !extract_with(view, scratch, node, &other)))
        return;
    double rank = repriced ? (round((other.cost - block->chosen.cost) * 1e6) / 1e6) + 0.0 : cost;
    if (is_repeat(view, found, node, rank))
        return;
    json_t *made = json_pack("{s:o, s:b, s:o, s:f}", "name", json_any_string(candidate_name(block, shown)), "operand",
                             is_operand_goal(block, block->costed.nodes.items[node].eclass), "meaning",
                             json_any_string(candidate_meaning(view, shown, other.choices)), "cost", cost);
    if (repriced)
        json_object_update_new(made,
                               json_pack("{s:f, s:o}", "extra", rank, "needs", newly_needed(block, &other, shown)));
    vec_push(block->mem, found, (alternative){made, rank, node});
}

static int cheapest_first(const void *left, const void *right) {
    const alternative *a = left;
    const alternative *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->node < b->node ? -1 : 1;
}

json_t *describe_alternatives(const block_view *view, const index_vec *goals) {
    alternative_vec found = {0};
    arena *scratch = arena_new();
    vec_each (goal_index, goals)
        vec_each (node, &view->candidates[*goal_index]) {
            if (*node != view->block->chosen.choices[*goal_index])
                add_alternative(view, scratch, *node, &found);
            arena_reset(scratch);
        }
    arena_free(scratch);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, cheapest_first);
    json_t *list = json_array();
    vec_each (each, &found)
        append_unless_present(list, each->described);
    return list;
}
