#include "select/schedule/steps.h"

#include <math.h>

typedef struct {
    block_selection *block;
    step_graph *graph;
    uint32_t *step_of; /* for each goal, its step plus 1 */
} step_finder;

static uint32_t input_position(const rule *form, uint16_t variable) {
    uint32_t position = 0;
    while (form->inputs.items[position] != variable)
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
        else if (chosen->kind == CANDIDATE_FORM && chosen->form->same != RULE_NONE)
            goal_index = children[input_position(chosen->form, chosen->form->same)];
        else
            return (producer){goal_index, 0};
    }
}

static uint32_t origin_of(const block_selection *block, uint32_t goal_index) {
    const value_info *info = graph_info(block->graph, block->goals.items[goal_index].value);
    return info->is_constant ? IR_NONE : info->origin;
}

/* The step that gives a goal; it takes the place of the earliest value that it gives. */
static dependency need(step_finder *finder, uint32_t goal_index) {
    const block_selection *block = finder->block;
    producer source = producer_of(block, goal_index);
    if (!finder->step_of[source.goal]) {
        vec_push(block->mem, &finder->graph->steps,
                 (step){source.goal, IR_NONE, NO_STEP, .flags_from = NO_STEP, .state_from = NO_STEP,
                        .next_writer = NO_STEP});
        finder->step_of[source.goal] = finder->graph->steps.count;
    }
    uint32_t index = finder->step_of[source.goal] - 1;
    step *found = &finder->graph->steps.items[index];
    uint32_t origin = origin_of(block, goal_index);
    found->origin = origin < found->origin ? origin : found->origin;
    return (dependency){.step = index, .output = source.output};
}

static void depend(step_finder *finder, uint32_t user, dependency on) {
    step_graph *graph = finder->graph;
    on.next = graph->steps.items[user].first_dependency;
    graph->steps.items[user].first_dependency = graph->dependencies.count;
    graph->steps.items[on.step].users++;
    graph->steps.items[on.step].is_destroyed |= on.is_destroyed;
    vec_push(finder->block->mem, &graph->dependencies, on);
}

/* Operands are part of their instruction. They nest only as deep as the target declares them. */
static void depend_on_children(step_finder *finder, uint32_t user, uint32_t goal_index) {
    const block_selection *block = finder->block;
    const extract_node *node = chosen_node(block, goal_index);
    const rule *form = chosen_candidate(block, goal_index)->form;
    finder->graph->steps.items[user].spoils_flags |= form && form->clobbers;
    for (uint32_t i = 0; i < node->child_count; i++) {
        uint32_t child = node_children(block, node)[i];
        place_kind kind = kind_of_place(block, block->goals.items[child].place);
        if (kind == PLACE_OPERAND) {
            depend_on_children(finder, user, child);
            continue;
        }
        dependency on = need(finder, child);
        on.is_value = kind == PLACE_BANK;
        on.is_destroyed = form && form->destroys >> form->inputs.items[i] & 1;
        depend(finder, user, on);
        if (kind == PLACE_PHYSICAL)
            finder->graph->steps.items[user].flags_from = on.step;
        if (kind == PLACE_STATE)
            finder->graph->steps.items[user].state_from = on.step;
    }
}

static void describe_effects(const block_selection *block, step *item) {
    const candidate *chosen = chosen_candidate(block, item->goal);
    if (chosen->kind != CANDIDATE_FORM) {
        item->spoils_flags = chosen->kind == CANDIDATE_CALL;
        item->writes_memory = item->state_from != NO_STEP;
        return;
    }
    vec_each (output, &chosen->form->outputs) {
        item->gives_flags |= output->place == block->function->physical;
        item->writes_memory |= output->place == STATE_PLACE;
    }
    item->spoils_flags |= item->gives_flags || chosen->form->call;
    item->sinks = item->first_dependency == NO_STEP;
}

static void forbid(block_selection *block, const step *item) {
    block->costed.nodes.items[block->chosen.choices[item->goal]].cost = INFINITY;
}

static bool has_several_results(const block_selection *block, const step *item) {
    return block->goals.items[item->goal].value == NO_CLASS;
}

/* Each state has one writer, and its readers come first. */
static bool order_memory(step_finder *finder) {
    step_graph *graph = finder->graph;
    for (uint32_t index = 0; index < graph->steps.count; index++) {
        const step *item = &graph->steps.items[index];
        if (!item->writes_memory)
            continue;
        uint32_t *writer = &graph->steps.items[item->state_from].next_writer;
        if (*writer != NO_STEP) {
            /* One is there only for another of its results, or it does the other's work too. */
            const step *other = &graph->steps.items[*writer];
            bool joint = has_several_results(finder->block, item);
            bool blamed = joint != has_several_results(finder->block, other) ? joint : item->origin > other->origin;
            forbid(finder->block, blamed ? item : other);
            return false;
        }
        *writer = index;
    }
    for (uint32_t index = 0; index < graph->steps.count; index++) {
        const step *item = &graph->steps.items[index];
        uint32_t writer = item->state_from == NO_STEP ? NO_STEP : graph->steps.items[item->state_from].next_writer;
        if (writer != NO_STEP && writer != index)
            depend(finder, writer, (dependency){.step = index});
    }
    return true;
}

static bool is_phi(const block_selection *block, const step *item) {
    const candidate *chosen = chosen_candidate(block, item->goal);
    return chosen->kind == CANDIDATE_ARRIVES && block->function->ir->nodes.items[chosen->value].op == IR_PHI;
}

/* The next value of a phi shares its register only if it is computed after the other readers of the current one. */
static void sink_updates(step_finder *finder) {
    const step_graph *graph = finder->graph;
    vec_each (root, &finder->block->roots) {
        step *update = &graph->steps.items[need(finder, root->goal).step];
        if (root->feeds == IR_NONE || update->state_from != NO_STEP)
            continue;
        for (uint32_t i = update->first_dependency; i != NO_STEP; i = graph->dependencies.items[i].next) {
            const step *input = &graph->steps.items[graph->dependencies.items[i].step];
            update->sinks |= input->users > 1 && is_phi(finder->block, input);
        }
    }
}

/* Whether the step reads only what is there when the block starts, besides memory. */
static bool reads_only_arrivals(const step_finder *finder, const step *item) {
    const step_graph *graph = finder->graph;
    for (uint32_t i = item->first_dependency; i != NO_STEP; i = graph->dependencies.items[i].next) {
        uint32_t input = graph->dependencies.items[i].step;
        if (input != item->state_from &&
            chosen_candidate(finder->block, graph->steps.items[input].goal)->kind != CANDIDATE_ARRIVES)
            return false;
    }
    return true;
}

static void find_advancing_loads(const step_graph *graph, uint32_t *advancer) {
    for (uint32_t index = 0; index < graph->steps.count; index++) {
        const step *item = &graph->steps.items[index];
        for (uint32_t i = item->first_dependency; i != NO_STEP; i = graph->dependencies.items[i].next)
            if (graph->dependencies.items[i].is_destroyed && item->state_from != NO_STEP && !item->writes_memory)
                advancer[graph->dependencies.items[i].step] = index + 1;
    }
}

/* The load that advances the pointer which another load reads, if that one could go first. */
static uint32_t advancer_after(const step_finder *finder, const uint32_t *advancer, uint32_t index) {
    const step_graph *graph = finder->graph;
    const step *load = &graph->steps.items[index];
    if (load->state_from == NO_STEP || load->writes_memory)
        return NO_STEP;
    for (uint32_t i = load->first_dependency; i != NO_STEP; i = graph->dependencies.items[i].next) {
        dependency on = graph->dependencies.items[i];
        uint32_t last = advancer[on.step] - 1;
        if (advancer[on.step] && !on.is_destroyed && last != index &&
            graph->steps.items[last].state_from == load->state_from && reads_only_arrivals(finder, load))
            return last;
    }
    return NO_STEP;
}

/* A load that advances its pointer comes after the other loads through that pointer, which then needs no copy. Each
 * that passes it holds a register for longer, so only a few may. */
static void advance_pointers_last(step_finder *finder) {
    enum { MAX_PASSING = 3 };
    step_graph *graph = finder->graph;
    uint32_t *advancer = ARENA_ARRAY(finder->block->mem, uint32_t, graph->steps.count); /* a step plus 1 */
    uint32_t *passing = ARENA_ARRAY(finder->block->mem, uint32_t, graph->steps.count);
    find_advancing_loads(graph, advancer);
    for (uint32_t index = 0; index < graph->steps.count; index++) {
        uint32_t last = advancer_after(finder, advancer, index);
        if (last != NO_STEP)
            passing[last] += graph->steps.items[index].origin > graph->steps.items[last].origin;
    }
    for (uint32_t index = 0; index < graph->steps.count; index++) {
        uint32_t last = advancer_after(finder, advancer, index);
        if (last != NO_STEP && passing[last] <= MAX_PASSING)
            depend(finder, last, (dependency){.step = index});
    }
}

bool find_steps(block_selection *block, step_graph *graph) {
    step_finder finder = {block, graph, ARENA_ARRAY(block->mem, uint32_t, block->goals.count)};
    graph->last = need(&finder, block->state_goal).step;
    vec_each (root, &block->roots) {
        dependency kept = need(&finder, root->goal);
        graph->steps.items[kept.step].live |= result_bit(kept.output);
    }
    for (uint32_t index = 0; index < graph->steps.count; index++) {
        depend_on_children(&finder, index, graph->steps.items[index].goal);
        describe_effects(block, &graph->steps.items[index]);
    }
    sink_updates(&finder);
    advance_pointers_last(&finder);
    return order_memory(&finder);
}

static bool reads_later_than(const step_graph *graph, const step *item, uint32_t origin) {
    for (uint32_t i = item->first_dependency; i != NO_STEP; i = graph->dependencies.items[i].next) {
        const dependency *on = &graph->dependencies.items[i];
        const step *input = &graph->steps.items[on->step];
        if (on->is_value && input->origin != IR_NONE && input->origin > origin)
            return true;
    }
    return false;
}

/* Those that may close a cycle, the likeliest first. */
typedef enum { SUSPECT_JOINT_ACCESS, SUSPECT_FOLDED_LOAD, SUSPECT_ANY, SUSPECT_KINDS } suspect_kind;

static bool is_suspect(const block_selection *block, const step_graph *graph, const step *item, suspect_kind kind) {
    if (kind == SUSPECT_JOINT_ACCESS)
        return item->state_from != NO_STEP && has_several_results(block, item);
    if (chosen_candidate(block, item->goal)->kind != CANDIDATE_FORM)
        return false;
    if (kind == SUSPECT_ANY)
        return reads_later_than(graph, item, item->origin);
    uint32_t writer = item->state_from == NO_STEP ? NO_STEP : graph->steps.items[item->state_from].next_writer;
    return writer != NO_STEP && !item->writes_memory &&
           reads_later_than(graph, item, graph->steps.items[writer].origin);
}

/* The input's own order has no cycle, so a step in one reads something that the input computes later. */
void forbid_cycle(block_selection *block, const step_graph *graph) {
    bool found = false;
    for (suspect_kind kind = 0; !found && kind < SUSPECT_KINDS; kind++) {
        vec_each (item, &graph->steps) {
            if (!item->done && is_suspect(block, graph, item, kind)) {
                forbid(block, item);
                found = true;
            }
        }
    }
}

static bool needs_late_step(const step_graph *graph, const step *item) {
    for (uint32_t i = item->first_dependency; i != NO_STEP; i = graph->dependencies.items[i].next)
        if (graph->steps.items[graph->dependencies.items[i].step].is_late)
            return true;
    return false;
}

/* Only the conversions of its results need the call, so a few sweeps find them. */
uint32_t mark_late_steps(const block_selection *block, step_graph *graph) {
    const ir_function *ir = block->function->ir;
    uint32_t leaving = NO_STEP;
    for (uint32_t index = 0; block->ir->ending == IR_END_CALL && index < graph->steps.count; index++) {
        const candidate *chosen = chosen_candidate(block, graph->steps.items[index].goal);
        if (chosen->kind == CANDIDATE_CALL && ir->calls.items[ir->nodes.items[chosen->value].entry].leaves)
            graph->steps.items[leaving = index].is_late = true;
    }
    for (bool grew = leaving != NO_STEP; grew;) {
        grew = false;
        vec_each (item, &graph->steps)
            if (!item->is_late && needs_late_step(graph, item))
                grew = item->is_late = true;
    }
    return leaving;
}
