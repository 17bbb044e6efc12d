/* Growable arrays in an arena. A zeroed one is empty. Growing moves the items; the old copy stays readable. */
#pragma once
#include "support/arena.h"

#include <stdint.h>
#include <string.h>

#define VEC(type)                                                                                                      \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

typedef VEC(uint32_t) index_vec;
typedef VEC(const char *) string_vec;

static inline void *vec_grown(arena *mem, const void *items, uint32_t *capacity, size_t item_size) {
    size_t used = *capacity * item_size;
    *capacity = *capacity ? *capacity * 2 : 8;
    void *grown = arena_alloc_raw(mem, *capacity * item_size);
    return items && used ? memcpy(grown, items, used) : grown;
}

/* The item is evaluated first, so it may itself push to `vec`. */
#define vec_push(mem, vec, ...)                                                                                        \
    do {                                                                                                               \
        __typeof__(*(vec)->items) pushed_ = (__VA_ARGS__);                                                             \
        if ((vec)->count == (vec)->capacity)                                                                           \
            (vec)->items = (__typeof__((vec)->items))vec_grown((mem), (const void *)(vec)->items, &(vec)->capacity,    \
                                                               sizeof pushed_);                                        \
        (vec)->items[(vec)->count++] = pushed_;                                                                        \
    } while (0)

/* Gives an empty array room for this many items. */
#define vec_reserve(mem, vec, room)                                                                                    \
    do {                                                                                                               \
        (vec)->capacity = (room);                                                                                      \
        (vec)->items = (__typeof__((vec)->items))arena_alloc_raw((mem), (vec)->capacity * sizeof *(vec)->items);       \
    } while (0)

#define vec_pop(vec) ((vec)->items[--(vec)->count])
#define vec_last(vec) ((vec)->items[(vec)->count - 1])

/* `item` points to each item in turn. The array must not grow meanwhile. */
#define vec_each(item, vec)                                                                                            \
    for (__typeof__(*(vec)->items) *(item) = (vec)->items; (vec)->count && (item) < (vec)->items + (vec)->count;       \
         (item)++)
