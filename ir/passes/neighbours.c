/* Marks the loads and stores that are next to another of their size in the same block, which llc may then pair. */
#include "ir/passes/passes.h"

#include <stdlib.h>

typedef struct {
    uint64_t kind; /* its base, size and direction */
    int64_t offset;
    uint32_t bytes;
    ir_value descriptor;
} footprint;
typedef VEC(footprint) footprints;

static int by_address(const void *left, const void *right) {
    const footprint *a = left;
    const footprint *b = right;
    if (a->kind != b->kind)
        return a->kind > b->kind ? 1 : -1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static footprint footprint_of(const ir_node *nodes, const ir_node *access) {
    enum { MOST_STEPS = 3 };
    bool stores = access->op == IR_STORE;
    footprint found = {.bytes = ir_size(stores ? nodes[access->args[2]].type : access->type) / 8,
                       .descriptor = access->args[access->arity - 1]};
    ir_value base = access->args[1];
    for (int step = 0; step < MOST_STEPS && nodes[base].op == IR_ADD; step++) {
        const ir_node *addend = &nodes[nodes[base].args[1]];
        if (addend->op != IR_CONST)
            break;
        found.offset += (int32_t)addend->constant;
        base = nodes[base].args[0];
    }
    found.kind = (uint64_t)base << 32 | found.bytes << 1 | stores;
    return found;
}

static void mark(ir_node *descriptor) {
    descriptor->constant |= (ir_access){.has_neighbour = 1}.bits;
}

static void mark_neighbours(ir_node *nodes, const footprints *found) {
    if (found->count < 2)
        return;
    qsort(found->items, found->count, sizeof *found->items, by_address);
    for (const footprint *next = found->items + 1; next < found->items + found->count; next++) {
        if (next[-1].kind == next->kind && next[-1].offset + next->bytes == next->offset) {
            mark(&nodes[next[-1].descriptor]);
            mark(&nodes[next->descriptor]);
        }
    }
}

void ir_mark_neighbours(ir_function *function, const ir_pass_options *options) {
    ir_node *nodes = function->nodes.items;
    footprints found = {0};
    vec_each (block, &function->blocks) {
        found.count = 0;
        for (const ir_node *node = nodes + block->first; node < nodes + block->end; node++) {
            if (node->op != IR_LOAD && node->op != IR_STORE)
                continue;
            footprint each = footprint_of(nodes, node);
            if (each.bytes >= options->paired_bytes)
                vec_push(function->mem, &found, each);
        }
        mark_neighbours(nodes, &found);
    }
}
