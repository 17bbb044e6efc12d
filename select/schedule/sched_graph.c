#include "select/schedule/sched_graph.h"

#include <math.h>

typedef struct {
    block_selection *block;
    sched_graph *graph;
    uint32_t *sched_node_of; /* for each goal, its instruction plus 1 */
} sched_graph_builder;

static uint32_t input_position(const rule *tile, uint16_t variable) {
    uint32_t position = 0;
    while (tile->inputs.items[position] != variable)
        position++;
    return position;
}

producer producer_of(const block_selection *block, uint32_t goal_index) {
    for (;;) {
        const candidate *chosen = chosen_candidate(block, goal_index);
        const uint32_t *children = node_children(block, chosen_node(block, goal_index));
        if (chosen->kind == CANDIDATE_PROJECTION)
            return (producer){children[0], chosen->output};
        if (chosen->kind == CANDIDATE_FORWARD)
            goal_index = children[0];
        else if (chosen->kind == CANDIDATE_TILE && chosen->tile->same != RULE_NONE)
            goal_index = children[input_position(chosen->tile, chosen->tile->same)];
        else
            return (producer){goal_index, 0};
    }
}

static uint32_t origin_of(const block_selection *block, uint32_t goal_index) {
    const value_info *info = graph_info(block->graph, block->goals.items[goal_index].value);
    return info->is_constant ? IR_NONE : info->origin;
}

/* The instruction that gives a goal; it takes the place of the earliest value that it gives. */
static dependency need(sched_graph_builder *finder, uint32_t goal_index) {
    const block_selection *block = finder->block;
    producer source = producer_of(block, goal_index);
    if (!finder->sched_node_of[source.goal]) {
        vec_push(block->mem, &finder->graph->sched_nodes,
                 (sched_node){source.goal, IR_NONE, NO_SCHED_NODE, .flags_from = NO_SCHED_NODE,
                              .state_from = NO_SCHED_NODE, .next_writer = NO_SCHED_NODE});
        finder->sched_node_of[source.goal] = finder->graph->sched_nodes.count;
    }
    uint32_t index = finder->sched_node_of[source.goal] - 1;
    sched_node *found = &finder->graph->sched_nodes.items[index];
    uint32_t origin = origin_of(block, goal_index);
    found->origin = origin < found->origin ? origin : found->origin;
    return (dependency){.sched_node = index, .output = source.output};
}

static void depend(sched_graph_builder *finder, uint32_t user, dependency on) {
    sched_graph *graph = finder->graph;
    on.next = graph->sched_nodes.items[user].first_dependency;
    graph->sched_nodes.items[user].first_dependency = graph->dependencies.count;
    graph->sched_nodes.items[on.sched_node].users++;
    graph->sched_nodes.items[on.sched_node].is_destroyed |= on.is_destroyed;
    vec_push(finder->block->mem, &graph->dependencies, on);
}

/* Operands are part of their instruction. They nest only as deep as the target declares them. */
static void depend_on_children(sched_graph_builder *finder, uint32_t user, uint32_t goal_index) {
    const block_selection *block = finder->block;
    const extract_node *node = chosen_node(block, goal_index);
    const rule *tile = chosen_candidate(block, goal_index)->tile;
    finder->graph->sched_nodes.items[user].spoils_flags |= tile && tile->clobbers;
    for (uint32_t i = 0; i < node->child_count; i++) {
        uint32_t child = node_children(block, node)[i];
        operand_class_kind kind = operand_class_kind_of(block, block->goals.items[child].operand_class);
        if (kind == OPERAND_CLASS_COMPLEX) {
            depend_on_children(finder, user, child);
            continue;
        }
        dependency on = need(finder, child);
        on.is_value = kind == OPERAND_CLASS_BANK;
        on.is_destroyed = tile && tile->destroys >> tile->inputs.items[i] & 1;
        depend(finder, user, on);
        if (kind == OPERAND_CLASS_PHYSICAL)
            finder->graph->sched_nodes.items[user].flags_from = on.sched_node;
        if (kind == OPERAND_CLASS_STATE)
            finder->graph->sched_nodes.items[user].state_from = on.sched_node;
    }
}

static void describe_effects(const block_selection *block, sched_node *item) {
    const candidate *chosen = chosen_candidate(block, item->goal);
    if (chosen->kind != CANDIDATE_TILE) {
        item->spoils_flags = chosen->kind == CANDIDATE_CALL;
        item->writes_memory = item->state_from != NO_SCHED_NODE;
        return;
    }
    vec_each (output, &chosen->tile->outputs) {
        item->gives_flags |= output->operand_class == block->function->physical;
        item->writes_memory |= output->operand_class == STATE_OPERAND_CLASS;
    }
    item->spoils_flags |= item->gives_flags || chosen->tile->call;
    item->sinks = item->first_dependency == NO_SCHED_NODE;
}

static void forbid(block_selection *block, const sched_node *item) {
    block->costed.nodes.items[block->chosen.choices[item->goal]].cost = INFINITY;
}

static bool has_several_results(const block_selection *block, const sched_node *item) {
    return block->goals.items[item->goal].value == NO_CLASS;
}

/* Each state has one writer, and its readers come first. */
static bool order_memory(sched_graph_builder *finder) {
    sched_graph *graph = finder->graph;
    for (uint32_t index = 0; index < graph->sched_nodes.count; index++) {
        const sched_node *item = &graph->sched_nodes.items[index];
        if (!item->writes_memory)
            continue;
        uint32_t *writer = &graph->sched_nodes.items[item->state_from].next_writer;
        if (*writer != NO_SCHED_NODE) {
            /* One is there only for another of its results, or it does the other's work too. */
            const sched_node *other = &graph->sched_nodes.items[*writer];
            bool joint = has_several_results(finder->block, item);
            bool blamed = joint != has_several_results(finder->block, other) ? joint : item->origin > other->origin;
            forbid(finder->block, blamed ? item : other);
            return false;
        }
        *writer = index;
    }
    for (uint32_t index = 0; index < graph->sched_nodes.count; index++) {
        const sched_node *item = &graph->sched_nodes.items[index];
        uint32_t writer =
            item->state_from == NO_SCHED_NODE ? NO_SCHED_NODE : graph->sched_nodes.items[item->state_from].next_writer;
        if (writer != NO_SCHED_NODE && writer != index)
            depend(finder, writer, (dependency){.sched_node = index});
    }
    return true;
}

static bool is_phi(const block_selection *block, const sched_node *item) {
    const candidate *chosen = chosen_candidate(block, item->goal);
    return chosen->kind == CANDIDATE_ARRIVES && block->function->ir->nodes.items[chosen->value].op == IR_PHI;
}

/* The next value of a phi shares its register only if it is computed after the other readers of the current one. */
static void sink_updates(sched_graph_builder *finder) {
    const sched_graph *graph = finder->graph;
    vec_each (root, &finder->block->roots) {
        sched_node *update = &graph->sched_nodes.items[need(finder, root->goal).sched_node];
        if (root->feeds == IR_NONE || update->state_from != NO_SCHED_NODE)
            continue;
        for (uint32_t i = update->first_dependency; i != NO_SCHED_NODE; i = graph->dependencies.items[i].next) {
            const sched_node *input = &graph->sched_nodes.items[graph->dependencies.items[i].sched_node];
            update->sinks |= input->users > 1 && is_phi(finder->block, input);
        }
    }
}

/* Whether the instruction reads only what is there when the block starts, besides memory. */
static bool reads_only_arrivals(const sched_graph_builder *finder, const sched_node *item) {
    const sched_graph *graph = finder->graph;
    for (uint32_t i = item->first_dependency; i != NO_SCHED_NODE; i = graph->dependencies.items[i].next) {
        uint32_t input = graph->dependencies.items[i].sched_node;
        if (input != item->state_from &&
            chosen_candidate(finder->block, graph->sched_nodes.items[input].goal)->kind != CANDIDATE_ARRIVES)
            return false;
    }
    return true;
}

static void find_advancing_loads(const sched_graph *graph, uint32_t *advancer) {
    for (uint32_t index = 0; index < graph->sched_nodes.count; index++) {
        const sched_node *item = &graph->sched_nodes.items[index];
        for (uint32_t i = item->first_dependency; i != NO_SCHED_NODE; i = graph->dependencies.items[i].next)
            if (graph->dependencies.items[i].is_destroyed && item->state_from != NO_SCHED_NODE && !item->writes_memory)
                advancer[graph->dependencies.items[i].sched_node] = index + 1;
    }
}

/* The load that advances the pointer which another load reads, if that one could go first. */
static uint32_t advancer_after(const sched_graph_builder *finder, const uint32_t *advancer, uint32_t index) {
    const sched_graph *graph = finder->graph;
    const sched_node *load = &graph->sched_nodes.items[index];
    if (load->state_from == NO_SCHED_NODE || load->writes_memory)
        return NO_SCHED_NODE;
    for (uint32_t i = load->first_dependency; i != NO_SCHED_NODE; i = graph->dependencies.items[i].next) {
        dependency on = graph->dependencies.items[i];
        uint32_t last = advancer[on.sched_node] - 1;
        if (advancer[on.sched_node] && !on.is_destroyed && last != index &&
            graph->sched_nodes.items[last].state_from == load->state_from && reads_only_arrivals(finder, load))
            return last;
    }
    return NO_SCHED_NODE;
}

/* A load that advances its pointer comes after the other loads through that pointer, which then needs no copy. Each
 * that passes it holds a register for longer, so only a few may. */
static void advance_pointers_last(sched_graph_builder *finder) {
    enum { MAX_PASSING = 3 };
    sched_graph *graph = finder->graph;
    uint32_t *advancer =
        ARENA_ARRAY(finder->block->mem, uint32_t, graph->sched_nodes.count); /* an instruction plus 1 */
    uint32_t *passing = ARENA_ARRAY(finder->block->mem, uint32_t, graph->sched_nodes.count);
    find_advancing_loads(graph, advancer);
    for (uint32_t index = 0; index < graph->sched_nodes.count; index++) {
        uint32_t last = advancer_after(finder, advancer, index);
        if (last != NO_SCHED_NODE)
            passing[last] += graph->sched_nodes.items[index].origin > graph->sched_nodes.items[last].origin;
    }
    for (uint32_t index = 0; index < graph->sched_nodes.count; index++) {
        uint32_t last = advancer_after(finder, advancer, index);
        if (last != NO_SCHED_NODE && passing[last] <= MAX_PASSING)
            depend(finder, last, (dependency){.sched_node = index});
    }
}

bool build_sched_graph(block_selection *block, sched_graph *graph) {
    sched_graph_builder finder = {block, graph, ARENA_ARRAY(block->mem, uint32_t, block->goals.count)};
    graph->last = need(&finder, block->state_goal).sched_node;
    vec_each (root, &block->roots) {
        dependency kept = need(&finder, root->goal);
        graph->sched_nodes.items[kept.sched_node].live |= result_bit(kept.output);
    }
    for (uint32_t index = 0; index < graph->sched_nodes.count; index++) {
        depend_on_children(&finder, index, graph->sched_nodes.items[index].goal);
        describe_effects(block, &graph->sched_nodes.items[index]);
    }
    sink_updates(&finder);
    advance_pointers_last(&finder);
    return order_memory(&finder);
}

static bool reads_later_than(const sched_graph *graph, const sched_node *item, uint32_t origin) {
    for (uint32_t i = item->first_dependency; i != NO_SCHED_NODE; i = graph->dependencies.items[i].next) {
        const dependency *on = &graph->dependencies.items[i];
        const sched_node *input = &graph->sched_nodes.items[on->sched_node];
        if (on->is_value && input->origin != IR_NONE && input->origin > origin)
            return true;
    }
    return false;
}

/* Those that may close a cycle, the likeliest first. */
typedef enum { SUSPECT_JOINT_ACCESS, SUSPECT_FOLDED_LOAD, SUSPECT_ANY, SUSPECT_KINDS } suspect_kind;

static bool is_suspect(const block_selection *block, const sched_graph *graph, const sched_node *item,
                       suspect_kind kind) {
    if (kind == SUSPECT_JOINT_ACCESS)
        return item->state_from != NO_SCHED_NODE && has_several_results(block, item);
    if (chosen_candidate(block, item->goal)->kind != CANDIDATE_TILE)
        return false;
    if (kind == SUSPECT_ANY)
        return reads_later_than(graph, item, item->origin);
    uint32_t writer =
        item->state_from == NO_SCHED_NODE ? NO_SCHED_NODE : graph->sched_nodes.items[item->state_from].next_writer;
    return writer != NO_SCHED_NODE && !item->writes_memory &&
           reads_later_than(graph, item, graph->sched_nodes.items[writer].origin);
}

/* The input's own order has no cycle, so an instruction in one reads something that the input computes later. */
void forbid_cycle(block_selection *block, const sched_graph *graph) {
    bool found = false;
    for (suspect_kind kind = 0; !found && kind < SUSPECT_KINDS; kind++) {
        vec_each (item, &graph->sched_nodes) {
            if (!item->done && is_suspect(block, graph, item, kind)) {
                forbid(block, item);
                found = true;
            }
        }
    }
}

static bool needs_late_sched_node(const sched_graph *graph, const sched_node *item) {
    for (uint32_t i = item->first_dependency; i != NO_SCHED_NODE; i = graph->dependencies.items[i].next)
        if (graph->sched_nodes.items[graph->dependencies.items[i].sched_node].is_late)
            return true;
    return false;
}

/* Only the conversions of its results need the call, so a few sweeps find them. */
uint32_t mark_late_sched_nodes(const block_selection *block, sched_graph *graph) {
    const ir_function *ir = block->function->ir;
    uint32_t leaving = NO_SCHED_NODE;
    for (uint32_t index = 0; block->ir->ending == IR_END_CALL && index < graph->sched_nodes.count; index++) {
        const candidate *chosen = chosen_candidate(block, graph->sched_nodes.items[index].goal);
        if (chosen->kind == CANDIDATE_CALL && ir->calls.items[ir->nodes.items[chosen->value].entry].leaves)
            graph->sched_nodes.items[leaving = index].is_late = true;
    }
    for (bool grew = leaving != NO_SCHED_NODE; grew;) {
        grew = false;
        vec_each (item, &graph->sched_nodes)
            if (!item->is_late && needs_late_sched_node(graph, item))
                grew = item->is_late = true;
    }
    return leaving;
}
