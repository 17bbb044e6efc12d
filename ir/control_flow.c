/* Predecessors, dominators and natural loops. All of it leans on the order of the blocks: a dominator has a lower
 * index than the blocks that it dominates. */
#include "ir/function.h"

/* A block in the depth-first tree. Vertices are numbered in preorder from 1, so 0 is none. */
typedef struct {
    uint32_t block, parent, next_edge;
    uint32_t semidominator, dominator;
    uint32_t ancestor, best; /* in the forest of handled vertices; `best` has the least semidominator on the way */
    uint32_t bucket, next_in_bucket; /* the vertices whose semidominator it is */
} vertex;

typedef struct {
    ir_function *function;
    vertex *vertices;
    uint32_t *vertex_of; /* by block */
    index_vec path;
} search_tree;

/* Where the blocks that one dominates are, in a preorder of the dominator tree. */
typedef struct {
    uint32_t start, size, used;
} extent;

static void find_predecessors(ir_function *function) {
    vec_each (block, &function->blocks) {
        block->predecessors.count = 0;
        block->dominator = block->loop = block->outer_loop = IR_NONE;
    }
    for (uint32_t from = 0; from < function->blocks.count; from++)
        vec_each (edge, &function->blocks.items[from].successors)
            vec_push(function->mem, &function->blocks.items[edge->block].predecessors, from);
}

static uint32_t number_vertices(search_tree *tree) {
    uint32_t count = 1;
    tree->vertices[1] = (vertex){.semidominator = 1, .best = 1};
    tree->vertex_of[0] = 1;
    for (uint32_t at = 1; at;) {
        vertex *current = &tree->vertices[at];
        const ir_block *block = &tree->function->blocks.items[current->block];
        if (current->next_edge == block->successors.count) {
            at = current->parent;
            continue;
        }
        uint32_t to = block->successors.items[current->next_edge++].block;
        if (!tree->vertex_of[to]) {
            tree->vertex_of[to] = ++count;
            tree->vertices[count] = (vertex){.block = to, .parent = at, .semidominator = count, .best = count};
            at = count;
        }
    }
    return count;
}

/* The vertex with the least semidominator between `start` and its root in the forest. Shortens that path. */
static uint32_t best_above(search_tree *tree, uint32_t start) {
    vertex *vertices = tree->vertices;
    for (uint32_t at = start; vertices[vertices[at].ancestor].ancestor; at = vertices[at].ancestor)
        vec_push(tree->function->mem, &tree->path, at);
    while (tree->path.count) {
        vertex *below = &vertices[vec_pop(&tree->path)];
        const vertex *above = &vertices[below->ancestor];
        if (vertices[above->best].semidominator < vertices[below->best].semidominator)
            below->best = above->best;
        below->ancestor = above->ancestor;
    }
    return vertices[start].best;
}

static void handle_vertex(search_tree *tree, uint32_t number) {
    vertex *vertices = tree->vertices;
    vertex *current = &vertices[number];
    vec_each (from, &tree->function->blocks.items[current->block].predecessors) {
        uint32_t candidate = vertices[best_above(tree, tree->vertex_of[*from])].semidominator;
        if (candidate && candidate < current->semidominator)
            current->semidominator = candidate;
    }
    current->next_in_bucket = vertices[current->semidominator].bucket;
    vertices[current->semidominator].bucket = number;
    current->ancestor = current->parent;
    for (uint32_t at = vertices[current->parent].bucket; at; at = vertices[at].next_in_bucket) {
        uint32_t best = best_above(tree, at);
        vertices[at].dominator = vertices[best].semidominator < vertices[at].semidominator ? best : current->parent;
    }
    vertices[current->parent].bucket = 0;
}

/* By the method of Lengauer and Tarjan, which stays fast on irreducible graphs. */
static void find_dominators(ir_function *function) {
    search_tree tree = {.function = function,
                        .vertices = ARENA_ARRAY(function->mem, vertex, function->blocks.count + 1),
                        .vertex_of = ARENA_ARRAY(function->mem, uint32_t, function->blocks.count)};
    uint32_t count = number_vertices(&tree);
    for (uint32_t number = count; number > 1; number--)
        handle_vertex(&tree, number);
    for (uint32_t number = 2; number <= count; number++) {
        vertex *current = &tree.vertices[number];
        if (current->dominator != current->semidominator)
            current->dominator = tree.vertices[current->dominator].dominator;
        function->blocks.items[current->block].dominator = tree.vertices[current->dominator].block;
    }
}

static const extent *find_extents(const ir_function *function) {
    const ir_block *blocks = function->blocks.items;
    extent *extents = ARENA_ARRAY(function->mem, extent, function->blocks.count);
    for (uint32_t index = function->blocks.count; index-- > 0;) {
        extents[index].size++;
        if (blocks[index].dominator != IR_NONE)
            extents[blocks[index].dominator].size += extents[index].size;
    }
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        if (blocks[index].dominator == IR_NONE)
            continue;
        extent *parent = &extents[blocks[index].dominator];
        extents[index].start = parent->start + 1 + parent->used;
        parent->used += extents[index].size;
    }
    return extents;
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
    find_dominators(function);
    const extent *extents = find_extents(function);
    uint32_t *owner = ARENA_ARRAY(function->mem, uint32_t, count);
    index_vec latches = {0};
    for (uint32_t header = count; header-- > 0;) {
        owner[header] = header;
        vec_each (from, &function->blocks.items[header].predecessors)
            if (extents[*from].start - extents[header].start < extents[header].size)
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
