/* The parts of a Machine IR document that list stack objects, constants and jump tables. */
#include "select/hooks.h"

#include <inttypes.h>

#define uthash_malloc(size) arena_alloc_raw(out->mem, size)
#define uthash_free(pointer, size) ((void)0)
#include "support/hash.h"

uint32_t guard_slot(const ir_function *function) {
    for (uint32_t index = 0; index < function->slots.count; index++)
        if (function->slots.items[index].is_guard)
            return index;
    return IR_NONE;
}

static void print_frame_info(const printer *out) {
    const ir_function *ir = out->function->ir;
    bool returns_twice = false;
    vec_each (call, &ir->calls)
        returns_twice |= call->returns_twice;
    if (returns_twice)
        text_puts(out->out, "exposesReturnsTwice: true\n");
    text_printf(out->out, "frameInfo: { hasCalls: %s, hasTailCall: %s, hasVAStart: %s",
                out->has_calls ? "true" : "false", out->has_tail_call ? "true" : "false",
                ir->signature.variadic ? "true" : "false");
    if (guard_slot(ir) != IR_NONE)
        text_printf(out->out, ", stackProtector: '%%stack.%u'", guard_slot(ir));
    text_puts(out->out, " }\n");
}

static void print_slot_entry(const printer *out, uint32_t index) {
    const ir_slot *slot = &out->function->ir->slots.items[index];
    text_printf(out->out, "  - { id: %u, alignment: %u", index, slot->alignment);
    if (slot->name)
        text_printf(out->out, ", name: '%s'", slot->name);
    if (slot->kind == IR_SLOT_DYNAMIC)
        text_puts(out->out, ", type: variable-sized");
    else
        text_printf(out->out, ", size: %" PRIu64, slot->size ? slot->size : 1);
    if (slot->kind == IR_SLOT_INCOMING)
        text_printf(out->out, ", offset: %" PRId64 ", %s: true", slot->offset,
                    slot->is_mutable ? "isAliased" : "isImmutable");
    text_puts(out->out, " }\n");
}

typedef enum { GROUP_INCOMING, GROUP_GUARD, GROUP_ARRAYS, GROUP_REST, GROUP_COUNT } slot_group;

/* Behind a stack protector, arrays come first, so that an overflow reaches the guard before anything else. */
static slot_group group_of(const ir_slot *slot, bool protected) {
    if (slot->kind == IR_SLOT_INCOMING)
        return GROUP_INCOMING;
    if (slot->is_guard)
        return GROUP_GUARD;
    return protected && slot->has_array ? GROUP_ARRAYS : GROUP_REST;
}

static void print_slots(const printer *out) {
    const ir_function *ir = out->function->ir;
    bool protected = guard_slot(ir) != IR_NONE;
    const char *heading = "fixedStack:\n";
    for (slot_group group = 0; group < GROUP_COUNT; group++) {
        if (group == GROUP_GUARD)
            heading = "stack:\n";
        for (uint32_t index = 0; index < ir->slots.count; index++) {
            if (group_of(&ir->slots.items[index], protected) != group)
                continue;
            text_puts(out->out, heading);
            heading = "";
            print_slot_entry(out, index);
        }
    }
}

typedef struct {
    uint64_t low, high, size;
} pool_key;

struct pool_entry {
    pool_key key;
    uint32_t index;
    UT_hash_handle hh;
};

/* llc loses track of an entry that is listed twice. */
void print_pooled(printer *out, uint128 bits, ir_type type) {
    bits &= ir_low_bits(ir_size(type));
    pool_key key = {(uint64_t)bits, (uint64_t)(bits >> 64), ir_size(type)};
    pool_entry *entry = NULL;
    HASH_FIND(hh, out->pool, &key, sizeof key, entry);
    if (!entry) {
        entry = ARENA_NEW(out->mem, pool_entry);
        *entry = (pool_entry){.key = key, .index = HASH_COUNT(out->pool)};
        HASH_ADD(hh, out->pool, key, sizeof key, entry);
    }
    print(out, "%const.{d}", entry->index);
}

static void print_pool(const printer *out) {
    text_puts(out->out, out->pool ? "constants:\n" : "");
    for (const pool_entry *entry = out->pool; entry; entry = entry->hh.next)
        text_printf(out->out,
                    "  - { id: %u, alignment: %" PRIu64 ", value: 'i%" PRIu64 " u0x%" PRIx64 "%016" PRIx64 "' }\n",
                    entry->index, entry->key.size / 8, entry->key.size, entry->key.high, entry->key.low);
}

static void print_tables(const printer *out) {
    if (out->tables.count)
        text_printf(out->out, "jumpTable:\n  kind: %s\n  entries:\n", out->hooks->jump_table_kind);
    for (uint32_t index = 0; index < out->tables.count; index++) {
        text_printf(out->out, "    - { id: %u, blocks: [", index);
        const char *separator = " ";
        vec_each (block, &out->function->ir->blocks.items[out->tables.items[index]].table) {
            text_printf(out->out, "%s'%%bb.%u'", separator, *block);
            separator = ", ";
        }
        text_puts(out->out, " ] }\n");
    }
}

void print_frame(printer *out) {
    print_frame_info(out);
    print_slots(out);
    print_pool(out);
    print_tables(out);
}
