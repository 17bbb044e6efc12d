/* Ordering blocks. The order is as close to LLVM's as it can be, because later passes break ties by it. */
#include "ir/passes/plan.h"

typedef struct {
    uint32_t next_edge;
    uint32_t waiting;  /* for this many forward edges from blocks that are not yet placed */
    uint32_t finished; /* when the search left it, from 1 */
    bool seen, passed_over;
} visit;

/* A depth-first search. An edge closes a cycle if its target is finished no earlier than its source. */
static void search(arena *scratch, const ir_block *blocks, visit *visits) {
    index_vec path = {0};
    uint32_t clock = 0;
    vec_push(scratch, &path, 0);
    visits[0].seen = true;
    while (path.count) {
        uint32_t from = vec_last(&path);
        if (visits[from].next_edge == blocks[from].successors.count) {
            visits[vec_pop(&path)].finished = ++clock;
            continue;
        }
        uint32_t to = blocks[from].successors.items[visits[from].next_edge++].block;
        visits[to].waiting += !visits[to].seen || visits[to].finished;
        if (!visits[to].seen) {
            visits[to].seen = true;
            vec_push(scratch, &path, to);
        }
    }
}

static void renumber(ir_function *ordered, const uint32_t *rank) {
    vec_each (block, &ordered->blocks) {
        vec_each (edge, &block->successors)
            edge->block = rank[edge->block];
        vec_each (target, &block->table)
            *target = rank[*target];
    }
}

uint32_t *plan_order(arena *scratch, const ir_block *blocks, const index_vec *layout, ir_function *ordered) {
    visit *visits = ARENA_ARRAY(scratch, visit, layout->count);
    uint32_t *rank = memset(ARENA_ARRAY(scratch, uint32_t, layout->count), 0xff, layout->count * sizeof *rank);
    search(scratch, blocks, visits);
    ordered->blocks.capacity = layout->count;
    ordered->blocks.items = arena_alloc_raw(ordered->mem, layout->count * sizeof *blocks);
    index_vec ready = {0};
    vec_each (next, layout) {
        visits[*next].passed_over = true;
        if (visits[*next].seen && visits[*next].waiting == 0)
            vec_push(scratch, &ready, *next);
        while (ready.count) {
            uint32_t from = vec_pop(&ready);
            rank[from] = ordered->blocks.count;
            ordered->blocks.items[ordered->blocks.count++] = blocks[from];
            vec_each (edge, &blocks[from].successors) {
                visit *to = &visits[edge->block];
                if (to->finished < visits[from].finished && --to->waiting == 0 && to->passed_over)
                    vec_push(scratch, &ready, edge->block);
            }
        }
    }
    renumber(ordered, rank);
    return rank;
}
