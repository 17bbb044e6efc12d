/* Marks the loads and stores that are next to another of their size in the same block, which llc may then pair.
 * A pair takes no index, so a base that is a sum is pinned. */
#include "ir/edit.h"
#include "ir/passes/passes.h"

#include <stdlib.h>

typedef struct {
    uint64_t kind; /* its base, size and direction */
    int64_t offset;
    uint32_t bytes;
    ir_value access;
    bool has_neighbour;
} footprint;
typedef VEC(footprint) footprints;

static int by_address(const void *left, const void *right) {
    const footprint *a = left;
    const footprint *b = right;
    if (a->kind != b->kind)
        return a->kind > b->kind ? 1 : -1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static footprint footprint_of(const ir_node *nodes, ir_value value) {
    enum { MOST_STEPS = 3 };
    const ir_node *access = &nodes[value];
    bool stores = access->op == IR_STORE;
    footprint found = {.bytes = ir_size(stores ? nodes[access->args[2]].type : access->type) / 8, .access = value};
    ir_value base = access->args[1];
    for (int step = 0; step < MOST_STEPS && nodes[base].op == IR_ADD; step++) {
        const ir_node *addend = &nodes[nodes[base].args[1]];
        if (addend->op != IR_CONST ||
            ir_sign_extend(addend->constant, ir_bits(addend->type)) != (int32_t)addend->constant)
            break;
        found.offset += (int32_t)addend->constant;
        base = nodes[base].args[0];
    }
    found.kind = (uint64_t)base << 32 | found.bytes << 1 | stores;
    return found;
}

static ir_value base_of(const footprint *access) {
    return (ir_value)(access->kind >> 32);
}

static void find_neighbours(const footprints *found) {
    if (found->count < 2)
        return;
    qsort(found->items, found->count, sizeof *found->items, by_address);
    for (footprint *next = found->items + 1; next < found->items + found->count; next++)
        if (next[-1].kind == next->kind && next[-1].offset + next->bytes == next->offset)
            next[-1].has_neighbour = next->has_neighbour = true;
}

static ir_value insert_before(ir_editor *edit, ir_value access, ir_node node) {
    const ir_node *near = ir_edited_node(edit, access);
    node.block = near->block;
    node.location = near->location;
    node.source = near->source;
    return ir_insert(edit, node, access);
}

/* The accesses have one base. */
static void pin_base(ir_editor *edit, const footprint *first, const footprint *end) {
    ir_node *nodes = edit->function->nodes.items;
    ir_type type = nodes[base_of(first)].type;
    ir_value earliest = IR_NONE;
    for (const footprint *each = first; each < end; each++)
        earliest = each->has_neighbour && each->access < earliest ? each->access : earliest;
    if (earliest == IR_NONE || nodes[base_of(first)].op != IR_ADD)
        return;
    ir_value pin =
        insert_before(edit, earliest, (ir_node){.op = IR_PIN, .type = type, .arity = 1, .args = {base_of(first)}});
    for (const footprint *each = first; each < end; each++) {
        if (each->access < earliest)
            continue;
        ir_node offset = {.op = IR_CONST, .type = type, .constant = (uint128)each->offset & ir_low_bits(ir_bits(type))};
        ir_node sum = {
            .op = IR_ADD, .type = type, .arity = 2, .args = {pin, insert_before(edit, each->access, offset)}};
        nodes[each->access].args[1] = each->offset ? insert_before(edit, each->access, sum) : pin;
    }
}

static void mark_neighbours(ir_editor *edit, const footprints *found) {
    ir_node *nodes = edit->function->nodes.items;
    const footprint *first = found->items;
    vec_each (each, found) {
        const ir_node *access = &nodes[each->access];
        nodes[access->args[access->arity - 1]].constant |= (ir_access){.has_neighbour = each->has_neighbour}.bits;
        if (each == &vec_last(found) || base_of(each + 1) != base_of(each)) {
            pin_base(edit, first, each + 1);
            first = each + 1;
        }
    }
}

void ir_mark_neighbours(ir_function *function, const ir_pass_options *options) {
    const ir_node *nodes = function->nodes.items;
    ir_editor edit = {.function = function};
    footprints found = {0};
    vec_each (block, &function->blocks) {
        found.count = 0;
        for (ir_value value = block->first; value < block->end; value++) {
            if (nodes[value].op != IR_LOAD && nodes[value].op != IR_STORE)
                continue;
            footprint each = footprint_of(nodes, value);
            if (each.bytes >= options->paired_bytes)
                vec_push(function->mem, &found, each);
        }
        find_neighbours(&found);
        mark_neighbours(&edit, &found);
    }
    ir_commit(&edit);
}
