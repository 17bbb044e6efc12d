/* A table keyed by LLVM's objects. It is flat because the importer looks up every operand in it. */
#pragma once
#include "support/arena.h"

#include <stdint.h>

typedef struct {
    const void *key;
    void *value;
} pointer_entry;

typedef struct {
    arena *mem;
    pointer_entry *entries;
    size_t count, capacity; /* the capacity is a power of two, and at least twice the count */
} pointer_map;

static inline pointer_map pointer_map_new(arena *mem, size_t expected) {
    size_t capacity = 32;
    while (capacity < 2 * expected)
        capacity *= 2;
    return (pointer_map){.mem = mem, .entries = ARENA_ARRAY(mem, pointer_entry, capacity), .capacity = capacity};
}

static inline pointer_entry *pointer_map_entry(const pointer_map *map, const void *key) {
    size_t index = (size_t)((uint64_t)(uintptr_t)key * 0x9e3779b97f4a7c15U >> 32) & (map->capacity - 1);
    while (map->entries[index].key && map->entries[index].key != key)
        index = (index + 1) & (map->capacity - 1);
    return &map->entries[index];
}

/* NULL if it is absent. */
static inline void *pointer_map_get(const pointer_map *map, const void *key) {
    return pointer_map_entry(map, key)->value;
}

static inline void pointer_map_put(pointer_map *map, const void *key, void *value) {
    if (2 * ++map->count > map->capacity) {
        pointer_map grown = pointer_map_new(map->mem, map->capacity);
        for (size_t i = 0; i < map->capacity; i++)
            if (map->entries[i].key)
                *pointer_map_entry(&grown, map->entries[i].key) = map->entries[i];
        grown.count = map->count;
        *map = grown;
    }
    *pointer_map_entry(map, key) = (pointer_entry){key, value};
}
