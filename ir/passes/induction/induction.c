/* The pass choose-induction: see loop.h. */
#include "ir/passes/induction/loop.h"

static uint32_t common_dominator(const loop_state *loop, uint32_t first, uint32_t second) {
    while (first != second) {
        if (first > second)
            first = block_at(loop, first)->dominator;
        else
            second = block_at(loop, second)->dominator;
    }
    return first;
}

/* False unless the loop is entered from one block, and both have room for new nodes at their ends. */
static bool find_ends(loop_state *loop) {
    loop->preheader = loop->tail = IR_NONE;
    const index_vec *sources = &block_at(loop, loop->header)->predecessors;
    /* From the last, so that the walk up a chain of latches is made once. */
    for (uint32_t i = sources->count; i-- > 0;) {
        uint32_t from = sources->items[i];
        if (in_loop(loop, from))
            loop->tail = loop->tail == IR_NONE ? from : common_dominator(loop, loop->tail, from);
        else if (loop->preheader == IR_NONE)
            loop->preheader = from;
        else
            return false;
    }
    while (loop->tail != loop->header && !can_increment_in(loop, loop->tail))
        loop->tail = block_at(loop, loop->tail)->dominator;
    return loop->preheader != IR_NONE && block_at(loop, loop->preheader)->ending != IR_END_CALL &&
           can_increment_in(loop, loop->tail);
}

static void choose_for_loop(loop_state *loop, arena *scratch) {
    loop->families.count = loop->variables.count = loop->groups.count = loop->made.count = 0;
    loop->first_insertion = loop->edit.insertions.count;
    loop->has_call = false;
    if (!find_ends(loop))
        return;
    find_progressions(loop);
    if (!loop->variables.count || !group_readers(loop) || !loop->groups.count)
        return;
    weigh_loop(loop);
    propose_variables(loop);
    const group_choice *choices = choose_variables(scratch, loop);
    if (choices)
        rewrite_readers(loop, choices);
}

static void note_use(void *context, ir_use use) {
    const loop_state *loop = context;
    const ir_node *node = node_at(loop, *use.operand);
    if (may_be_progression(loop->edit.function, node) && block_at(loop, node->block)->loop != IR_NONE)
        vec_push(loop->edit.function->mem, &loop->uses[*use.operand], use);
}

typedef struct {
    index_vec blocks;
    bool has_inner_loop;
} loop_body;

/* By header; NULL if there is no loop. */
static const loop_body *find_bodies(const ir_function *function) {
    loop_body *bodies = NULL;
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const ir_block *block = &function->blocks.items[index];
        if (block->loop == IR_NONE)
            continue;
        bodies = bodies ? bodies : ARENA_ARRAY(function->mem, loop_body, function->blocks.count);
        vec_push(function->mem, &bodies[block->loop].blocks, index);
        if (block->loop == index && block->outer_loop != IR_NONE)
            bodies[block->outer_loop].has_inner_loop = true;
    }
    return bodies;
}

void ir_choose_induction(ir_function *function, const ir_pass_options *options) {
    const loop_body *bodies = options->addressing ? find_bodies(function) : NULL;
    if (!bodies)
        return;
    uint32_t count = function->nodes.count;
    loop_state loop = {.edit.function = function,
                       .options = options,
                       .for_size =
                           ir_function_attribute(function, "optsize") || ir_function_attribute(function, "minsize"),
                       .uses = ARENA_ARRAY(function->mem, ir_uses, count),
                       .progressions = ARENA_ARRAY(function->mem, const progression *, count),
                       .counted = ARENA_ARRAY(function->mem, uint32_t, count)};
    ir_each_use(function, note_use, &loop);
    arena *scratch = arena_new();
    /* A loop comes before those that read its values, so they find them rewritten. */
    for (loop.header = 0; loop.header < function->blocks.count; loop.header++) {
        loop.blocks = bodies[loop.header].blocks;
        loop.has_inner_loop = bodies[loop.header].has_inner_loop;
        if (loop.blocks.count)
            choose_for_loop(&loop, scratch);
        arena_reset(scratch);
    }
    arena_free(scratch);
    if (!loop.edit.insertions.count)
        return;
    ir_commit(&loop.edit);
    ir_sweep(function);
}
