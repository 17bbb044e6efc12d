/* How often each block runs. Loops are solved from the inside out: one run of the header is spread over the body, and
 * the loop around it then sees a single block whose successors are the exits. */
#include "ir/function.h"

#include <math.h>

static const double max_trips = 4096; /* also those of a loop without exits */
static const double min_frequency = 1e-6, max_frequency = 1e15;

typedef VEC(ir_edge) edge_vec;

typedef struct {
    double share;  /* runs for each run of the header of the loop around it */
    double trips;  /* of the loop that it heads */
    uint32_t next; /* the next block directly in the same loop, counting the headers of inner loops; 0 for none */
    uint32_t first_member;
    edge_vec exits;
} flow;

typedef struct {
    ir_function *function;
    flow *flows;
    uint32_t header; /* IR_NONE for the function's top level */
    double repeated, left;
} solver;

static uint32_t loop_around(const ir_function *function, uint32_t index) {
    const ir_block *block = &function->blocks.items[index];
    return block->loop == index ? block->outer_loop : block->loop;
}

static bool is_inside(const solver *loop, uint32_t block) {
    return loop->header == IR_NONE || ir_loop_contains(loop->function, loop->header, block);
}

/* Such an edge closes a cycle with several entries. Its share goes to the other edges. */
static bool is_irreducible(const solver *loop, uint32_t from, uint32_t to) {
    return to <= from && to != loop->header && is_inside(loop, to);
}

static void spread(solver *loop, uint32_t from, double share, const ir_edge *edges, uint32_t count) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += is_irreducible(loop, from, edges[i].block) ? 0 : edges[i].probability;
    for (uint32_t i = 0; i < count && total > 0; i++) {
        uint32_t to = edges[i].block;
        double part = share * edges[i].probability / total;
        if (to == loop->header) {
            loop->repeated += part;
        } else if (!is_inside(loop, to)) {
            loop->left += part;
            vec_push(loop->function->mem, &loop->flows[loop->header].exits, (ir_edge){to, (float)part});
        } else if (to > from) {
            loop->flows[to].share += part;
        }
    }
}

static void spread_over_members(solver *loop, uint32_t first) {
    for (uint32_t index = first; index; index = loop->flows[index].next) {
        const ir_block *block = &loop->function->blocks.items[index];
        const flow *member = &loop->flows[index];
        if (block->loop == index)
            spread(loop, index, member->share, member->exits.items, member->exits.count);
        else
            spread(loop, index, member->share, block->successors.items, block->successors.count);
    }
}

/* Returns how often the header runs each time that it is entered. */
static double solve(ir_function *function, flow *flows, uint32_t header) {
    const ir_block *block = &function->blocks.items[header];
    solver loop = {.function = function, .flows = flows, .header = block->loop};
    spread(&loop, header, 1, block->successors.items, block->successors.count);
    spread_over_members(&loop, flows[header].first_member);
    if (loop.header == IR_NONE)
        return 1;
    return loop.left > 0 ? fmin(1 + loop.repeated / loop.left, max_trips) : max_trips;
}

void ir_analyse_control_flow(ir_function *function) {
    ir_find_loops(function);
    ir_block *blocks = function->blocks.items;
    flow *flows = ARENA_ARRAY(function->mem, flow, function->blocks.count);
    /* The entry stands for the header of the top level. */
    for (uint32_t index = function->blocks.count; index-- > 0;) {
        flows[index].trips = index == 0 || blocks[index].loop == index ? solve(function, flows, index) : 1;
        uint32_t around = loop_around(function, index);
        flow *parent = &flows[around == IR_NONE ? 0 : around];
        flows[index].next = parent->first_member;
        parent->first_member = index;
    }
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        uint32_t around = loop_around(function, index);
        double entries = index == 0 ? 1 : flows[index].share * blocks[around == IR_NONE ? 0 : around].frequency;
        blocks[index].frequency = (float)fmin(fmax(entries * flows[index].trips, min_frequency), max_frequency);
    }
}
