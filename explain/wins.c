/* Walks a block's history backwards from the chosen instructions. */
#include "explain/wins.h"

#include "explain/parts.h"

typedef struct {
    const rule_counts *counts;
    history past;
} win_counter;

/* What the chosen instructions cover, and what the rewrites that led to that matched. */
typedef struct {
    const egraph *classes;
    bool *nodes, *values;
} usage;

static void use_node(const usage *used, enode_id id) {
    const enode *node = egraph_node(used->classes, id);
    used->nodes[id] = used->values[egraph_find(used->classes, id)] = true;
    for (uint32_t i = 0; i < node->arity; i++)
        used->values[egraph_find(used->classes, node->args[i])] = true;
}

static void use_pattern(const usage *used, const term *pattern, const rule_binding *bindings) {
    enode_id node = pattern->kind == TERM_OPERATOR ? matched_node(used->classes, pattern, bindings) : ENODE_NONE;
    if (node == ENODE_NONE)
        return;
    use_node(used, node);
    for (uint32_t i = 0; i < pattern->arity; i++)
        use_pattern(used, pattern->args[i], bindings);
}

static usage chosen_usage(const block_selection *block) {
    const egraph *classes = graph_egraph(block->graph);
    usage used = {classes, ARENA_ARRAY(block->mem, bool, egraph_id_limit(classes)),
                  ARENA_ARRAY(block->mem, bool, egraph_id_limit(classes))};
    for (uint32_t index = 0; index < block->goals.count; index++) {
        if (block->chosen.choices[index] == EXTRACT_NONE)
            continue;
        const candidate *way = chosen_candidate(block, index);
        if (block->goals.items[index].value != NO_CLASS)
            used.values[block->goals.items[index].value] = true;
        if (way->kind == CANDIDATE_TILE)
            vec_each (output, &way->tile->outputs)
                use_pattern(&used, output->meaning, candidate_bindings(block->mem, block, way));
    }
    return used;
}

/* A rewrite that makes no operator only merges. It wins if its value is used, but not by way of what it matched. */
static bool has_won(const usage *used, const rewrite_step *step) {
    bool only_merges = true;
    for (enode_id id = step->first_new; id < step->end_new; id++) {
        if (used->nodes[id])
            return true;
        only_merges &= !egraph_node(used->classes, id)->arity;
    }
    return only_merges && used->values[egraph_find(used->classes, step->root)] &&
           !(step->matched.count && used->nodes[step->matched.items[0]]);
}

static void note_block(void *context, const block_selection *block) {
    win_counter *counter = context;
    usage used = chosen_usage(block);
    while (counter->past.steps.count) {
        const rewrite_step *step = &vec_pop(&counter->past.steps);
        if (!has_won(&used, step))
            continue;
        counter->counts->won[step->entry->index]++;
        vec_each (node, &step->matched)
            use_node(&used, *node);
    }
}

/* It replaces its instruction, so it has no rival. */
static void note_refinement(void *context, const rule *entry, const ir_node *replaced) {
    (void)replaced;
    ((win_counter *)context)->counts->won[entry->index]++;
}

void count_wins(arena *mem, select_job job, const rule_counts *counts) {
    win_counter counter = {counts, {.mem = mem}};
    rewrite_log log = {
        .step_limit = UINT64_MAX, .fired = counts->fired, .watch = history_watch, .context = &counter.past};
    select_stats stats = {0};
    select_observer observer = {note_refinement, note_block, &counter};
    job.log = &log;
    job.stats = &stats;
    job.observer = &observer;
    diag why_not;
    (void)select_function(mem, &job, &why_not);
}
