/* Finds the values that no instruction covers, and has `expand` rules rewrite them. */
#include "select/cover/block.h"

typedef struct {
    block_selection *block;
    const egraph *graph;
    bool *seen;
    index_vec uncovered; /* classes that fit a register, but that no tile gives */
    index_vec oversized; /* classes behind those that fit no register */
} stuck_search;

bool block_has_tile(const block_selection *block, eclass value) {
    for (uint32_t index = block->first_goal[value]; index != EXTRACT_NONE; index = block->goals.items[index].next)
        if (block->goals.items[index].has_tile &&
            operand_class_kind_of(block, block->goals.items[index].operand_class) != OPERAND_CLASS_COMPLEX)
            return true;
    return false;
}

/* No tile has asked for the operands of an uncovered class. Covering them too finds every stuck class in one round. */
static void look_behind(stuck_search *search, eclass value) {
    block_selection *block = search->block;
    const lowering *lower = block->function->lower;
    for (enode_id id = egraph_first_node(search->graph, value); id != ENODE_NONE;
         id = egraph_next_node(search->graph, id)) {
        const enode *node = egraph_node(search->graph, id);
        for (uint32_t i = 0; i < node->arity; i++) {
            eclass operand = node->args[i];
            const value_info *info = graph_info(block->graph, operand);
            if (info->type == IR_STATE) {
                block_cover_class(block, operand, STATE_OPERAND_CLASS);
            } else if (lower->hooks->held_as(lower, info->type) == info->type) {
                bool divergent = info->facts.taints & TAINT_DIVERGENT;
                block_cover_class(block, operand, lower->hooks->home(lower->rules, info->type, divergent));
            } else if (!search->seen[operand]) {
                search->seen[operand] = true;
                vec_push(block->mem, &search->oversized, operand);
                /* No instruction gives a mask, so its users wait for nothing but its expansion. */
                if (ir_is_vector(info->type) && ir_bits(info->type) == 1)
                    vec_push(block->mem, &search->uncovered, operand);
            }
        }
    }
}

static void find_uncovered(stuck_search *search) {
    block_selection *block = search->block;
    for (uint32_t next_goal = 0, next_oversized = 0;;) {
        if (next_goal < block->goals.count) {
            goal wanted = block->goals.items[next_goal++];
            if (wanted.value == NO_CLASS || search->seen[wanted.value] ||
                operand_class_kind_of(block, wanted.operand_class) == OPERAND_CLASS_COMPLEX ||
                block_has_tile(block, wanted.value))
                continue;
            search->seen[wanted.value] = true;
            vec_push(block->mem, &search->uncovered, wanted.value);
            look_behind(search, wanted.value);
        } else if (next_oversized < search->oversized.count) {
            look_behind(search, search->oversized.items[next_oversized++]);
        } else {
            return;
        }
    }
}

/* Drops the classes that some bank can have after all. */
static index_vec infeasible(const block_selection *block, const bool *feasible, const index_vec *classes) {
    index_vec left = {0};
    vec_each (value, classes) {
        bool found = false;
        for (uint32_t index = block->first_goal[*value]; index != EXTRACT_NONE;
             index = block->goals.items[index].next) {
            operand_class_kind kind = operand_class_kind_of(block, block->goals.items[index].operand_class);
            found |= feasible[index] && (kind == OPERAND_CLASS_BANK || kind == OPERAND_CLASS_STATE);
        }
        if (!found)
            vec_push(block->mem, &left, *value);
    }
    return left;
}

static index_vec classes_with_goals(const block_selection *block) {
    index_vec classes = {0};
    vec_each (wanted, &block->goals) {
        if (wanted->value != NO_CLASS && wanted->next == EXTRACT_NONE)
            vec_push(block->mem, &classes, wanted->value);
    }
    return classes;
}

/* Values that give each other, such as a mask's lanes and their inverse, all have tiles although none can be had. */
static index_vec masks_behind(const block_selection *block, const index_vec *classes) {
    const egraph *graph = graph_egraph(block->graph);
    index_vec masks = {0};
    vec_each (value, classes) {
        for (enode_id id = egraph_first_node(graph, *value); id != ENODE_NONE; id = egraph_next_node(graph, id)) {
            const enode *node = egraph_node(graph, id);
            ir_type type = node->op == IR_SEXT ? graph_info(block->graph, node->args[0])->type : IR_NO_TYPE;
            if (type != IR_NO_TYPE && ir_is_vector(type) && ir_bits(type) == 1)
                vec_push(block->mem, &masks, node->args[0]);
        }
    }
    return masks;
}

/* A word of a wide value has tiles once it is split and joined again, which hides that the wide value is the cause. */
static index_vec oversized_behind(const block_selection *block, const index_vec *classes) {
    const egraph *graph = graph_egraph(block->graph);
    const lowering *lower = block->function->lower;
    bool *seen = ARENA_ARRAY(block->mem, bool, egraph_id_limit(graph));
    index_vec found = {0};
    for (uint32_t next = 0; next < classes->count + found.count; next++) {
        eclass value = next < classes->count ? classes->items[next] : found.items[next - classes->count];
        for (enode_id id = egraph_first_node(graph, value); id != ENODE_NONE; id = egraph_next_node(graph, id)) {
            const enode *node = egraph_node(graph, id);
            for (const eclass *operand = node->args; operand < node->args + node->arity; operand++) {
                ir_type type = graph_info(block->graph, *operand)->type;
                if (!seen[*operand] && type != IR_STATE && lower->hooks->held_as(lower, type) != type)
                    vec_push(block->mem, &found, *operand);
                seen[*operand] = true;
            }
        }
    }
    return found;
}

static bool name_construct(const block_selection *block, const index_vec *classes, diag *why_not) {
    if (!classes->count)
        return diag_fail(why_not, "a block whose instructions have no valid order");
    const egraph *graph = graph_egraph(block->graph);
    eclass value = vec_last(classes);
    const enode *node = egraph_node(graph, egraph_first_node(graph, value));
    text name = {.mem = block->mem};
    text_printf(&name, "(%s:%s", block->function->lower->rules->operators.items[node->op].info.name,
                ir_type_name(node->sort).chars);
    for (uint32_t i = 0; i < node->arity; i++)
        text_printf(&name, " %s", ir_type_name(graph_info(block->graph, node->args[i])->type).chars);
    return diag_fail(why_not, "%s), which no instruction covers", text_string(&name));
}

bool block_expand(block_selection *block, diag *why_not) {
    const egraph *graph = graph_egraph(block->graph);
    stuck_search search = {block, graph, .seen = ARENA_ARRAY(block->mem, bool, egraph_id_limit(graph))};
    find_uncovered(&search);
    const bool *feasible = extract_feasible(block->mem, &block->costed);
    index_vec reached = classes_with_goals(block);
    index_vec stuck = infeasible(block, feasible, &reached);
    /* The likeliest causes first, since expanding a class that only depends on a stuck one wastes time. */
    const index_vec suspects[] = {infeasible(block, feasible, &search.uncovered), search.oversized,
                                  masks_behind(block, &stuck), stuck, oversized_behind(block, &stuck)};
    const select_job *job = block->function->job;
    for (size_t i = 0; i < COUNT_OF(suspects); i++)
        if (rewrite_expand(block->graph, job->selector->matchers, suspects[i].items, suspects[i].count, job->log))
            return true;
    return name_construct(block, suspects[0].count ? &suspects[0] : &stuck, why_not);
}
