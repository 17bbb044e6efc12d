#include "support/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { FIRST_CHUNK = 32 * 1024, HUGE_PAGE = 2 * 1024 * 1024, LARGEST_CHUNK = 2 * HUGE_PAGE };

typedef struct chunk {
    struct chunk *older;
    size_t size;
    alignas(max_align_t) char bytes[];
} chunk;

struct arena {
    chunk *chunks;
    char *next;
    size_t left;
    size_t next_size;
    bool has_huge_pages;
};

static void *checked(void *allocation) {
    if (!allocation)
        abort();
    return allocation;
}

/* Faults and TLB misses on small pages can take a sixth of selection's time. */
static void *allocate_huge_pages(size_t size) {
    size = (size + HUGE_PAGE - 1) & ~(size_t)(HUGE_PAGE - 1);
    void *pages = checked(aligned_alloc(HUGE_PAGE, size));
    madvise(pages, size, MADV_HUGEPAGE);
    return pages;
}

/* `size` includes the header. */
static char *add_chunk(arena *mem, size_t size) {
    chunk *added = mem->has_huge_pages && size >= HUGE_PAGE ? allocate_huge_pages(size) : checked(malloc(size));
    *added = (chunk){.older = mem->chunks, .size = size - sizeof *added};
    mem->chunks = added;
    return added->bytes;
}

arena *arena_new(void) {
    arena *mem = checked(malloc(sizeof *mem));
    *mem = (arena){.next_size = FIRST_CHUNK};
    return mem;
}

arena *arena_new_large(void) {
    arena *mem = arena_new();
    mem->next_size = HUGE_PAGE;
    mem->has_huge_pages = true;
    return mem;
}

static void free_chunks(chunk *first, const chunk *kept) {
    while (first) {
        chunk *older = first->older;
        if (first != kept)
            free(first);
        first = older;
    }
}

void arena_free(arena *mem) {
    if (mem)
        free_chunks(mem->chunks, NULL);
    free(mem);
}

void arena_reset(arena *mem) {
    chunk *largest = mem->chunks;
    if (!largest)
        return;
    for (chunk *each = largest; each; each = each->older)
        if (each->size > largest->size)
            largest = each;
    free_chunks(mem->chunks, largest);
    largest->older = NULL;
    mem->chunks = largest;
    mem->next = largest->bytes;
    mem->left = largest->size;
}

void *arena_alloc_raw(arena *mem, size_t size) {
#ifdef EQSEL_SANITIZE
    return add_chunk(mem, sizeof(chunk) + size); /* so that the sanitizer sees each object's bounds */
#else
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size >= mem->left) {
        if (size > mem->next_size / 2)
            return add_chunk(mem, sizeof(chunk) + size);
        mem->next = add_chunk(mem, mem->next_size);
        mem->left = mem->chunks->size;
        if (mem->next_size < LARGEST_CHUNK)
            mem->next_size *= 2;
    }
    void *start = mem->next;
    mem->next += size;
    mem->left -= size;
    return start;
#endif
}

void *arena_alloc(arena *mem, size_t size) {
    return memset(arena_alloc_raw(mem, size), 0, size);
}

void *arena_copy(arena *mem, const void *bytes, size_t size) {
    void *copy = arena_alloc_raw(mem, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_strndup(arena *mem, const char *chars, size_t length) {
    char *copy = arena_alloc_raw(mem, length + 1);
    if (length)
        memcpy(copy, chars, length);
    copy[length] = '\0';
    return copy;
}

char *arena_strdup(arena *mem, const char *string) {
    return arena_strndup(mem, string, strlen(string));
}

char *arena_printf(arena *mem, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *string = arena_alloc_raw(mem, size);
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}
