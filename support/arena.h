/* Memory that is freed all at once. Running out of it aborts the process. */
#pragma once
#include <stddef.h>

typedef struct arena arena;

arena *arena_new(void);
/* In huge pages, each of which can take milliseconds to fault in: for one that is reset and filled many times. */
arena *arena_new_large(void);
void arena_free(arena *mem);
/* Frees every allocation, but keeps the largest chunk for the next ones. */
void arena_reset(arena *mem);

/* Zeroed, and aligned for any type. */
void *arena_alloc(arena *mem, size_t size) __attribute__((returns_nonnull));
/* Like arena_alloc, but not zeroed. */
void *arena_alloc_raw(arena *mem, size_t size) __attribute__((returns_nonnull));
void *arena_copy(arena *mem, const void *bytes, size_t size) __attribute__((returns_nonnull));
char *arena_strndup(arena *mem, const char *chars, size_t length) __attribute__((returns_nonnull));
char *arena_strdup(arena *mem, const char *string) __attribute__((returns_nonnull));
char *arena_printf(arena *mem, const char *format, ...) __attribute__((format(printf, 2, 3), returns_nonnull));

#define ARENA_NEW(mem, type) ((type *)arena_alloc((mem), sizeof(type)))
#define ARENA_ARRAY(mem, type, count) ((type *)arena_alloc((mem), sizeof(type) * (size_t)(count)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
