/* Predecessors, dominators and natural loops. All of it leans on the order of the blocks: a dominator has a lower
 * index than the blocks that it dominates. */
#include "ir/function.h"

typedef struct {
    ir_block *blocks;
    uint32_t *depth;
    uint32_t *shortcut; /* a far dominator, spaced so that any other is logarithmically many steps away */
} dominator_tree;

static void find_predecessors(ir_function *function) {
    vec_each (block, &function->blocks) {
        block->predecessors.count = 0;
        block->dominator = block->loop = block->outer_loop = IR_NONE;
    }
    for (uint32_t from = 0; from < function->blocks.count; from++)
        vec_each (edge, &function->blocks.items[from].successors)
            vec_push(function->mem, &function->blocks.items[edge->block].predecessors, from);
}

static uint32_t common_dominator(const dominator_tree *tree, uint32_t a, uint32_t b) {
    while (a != b) {
        uint32_t later = a > b ? a : b;
        b = a > b ? b : a;
        a = tree->shortcut[later] >= b ? tree->shortcut[later] : tree->blocks[later].dominator;
    }
    return a;
}

static void attach(dominator_tree *tree, uint32_t block, uint32_t parent) {
    uint32_t far = tree->shortcut[parent];
    bool equal_spans = tree->depth[parent] - tree->depth[far] == tree->depth[far] - tree->depth[tree->shortcut[far]];
    tree->blocks[block].dominator = parent;
    tree->depth[block] = tree->depth[parent] + 1;
    tree->shortcut[block] = equal_spans ? tree->shortcut[far] : parent;
}

/* One round of the iteration of Cooper, Harvey and Kennedy. Only irreducible graphs change after the first. */
static bool refine_dominators(dominator_tree *tree, uint32_t count) {
    bool changed = false;
    for (uint32_t index = 1; index < count; index++) {
        const ir_block *block = &tree->blocks[index];
        uint32_t found = block->dominator;
        vec_each (from, &block->predecessors)
            if (*from == 0 || tree->blocks[*from].dominator != IR_NONE)
                found = found == IR_NONE ? *from : common_dominator(tree, found, *from);
        changed |= found != block->dominator;
        attach(tree, index, found);
    }
    return changed;
}

/* `owner` leads from a block toward the header of the outermost loop found so far that holds it. */
static uint32_t outermost(uint32_t *owner, uint32_t block) {
    while (owner[block] != block)
        block = owner[block] = owner[owner[block]];
    return block;
}

/* Walks backward from the latches in `pending`, taking each inner loop as one block. */
static void gather_loop(ir_function *function, uint32_t header, uint32_t *owner, index_vec *pending) {
    function->blocks.items[header].loop = header;
    while (pending->count) {
        uint32_t member = outermost(owner, vec_pop(pending));
        if (member == header)
            continue;
        ir_block *block = &function->blocks.items[member];
        owner[member] = header;
        if (block->loop == member)
            block->outer_loop = header;
        else
            block->loop = header;
        vec_each (from, &block->predecessors)
            vec_push(function->mem, pending, *from);
    }
}

void ir_find_loops(ir_function *function) {
    uint32_t count = function->blocks.count;
    find_predecessors(function);
    dominator_tree tree = {.blocks = function->blocks.items,
                           .depth = ARENA_ARRAY(function->mem, uint32_t, count),
                           .shortcut = ARENA_ARRAY(function->mem, uint32_t, count)};
    for (bool changed = true; changed;)
        changed = refine_dominators(&tree, count);

    uint32_t *owner = ARENA_ARRAY(function->mem, uint32_t, count);
    index_vec latches = {0};
    for (uint32_t header = count; header-- > 0;) {
        owner[header] = header;
        vec_each (from, &tree.blocks[header].predecessors)
            if (*from >= header && common_dominator(&tree, *from, header) == header)
                vec_push(function->mem, &latches, *from);
        if (latches.count)
            gather_loop(function, header, owner, &latches);
    }
}

bool ir_loop_contains(const ir_function *function, uint32_t header, uint32_t block) {
    uint32_t loop = function->blocks.items[block].loop;
    while (loop != IR_NONE && loop > header)
        loop = function->blocks.items[loop].outer_loop;
    return loop != IR_NONE && loop == header;
}
