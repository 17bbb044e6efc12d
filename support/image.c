#include "support/image.h"

#include "support/hash.h"
#include <stdalign.h>
#include <string.h>

/* A stand-in is an offset, with this in its upper half. It is no UTF-8, no address and no mask of bits. */
static const uint64_t TAG = 0xfe1ac3f5U;

_Static_assert(sizeof(void *) == sizeof(uint64_t), "a stand-in takes the place of a pointer");

struct image_entry {
    UT_hash_handle hh;
    uint64_t stand_in;
};

static void align(image *saved, size_t alignment) {
    while (saved->bytes.length % alignment)
        text_putc(&saved->bytes, '\0');
}

void *image_add(image *saved, const void *object, size_t size) {
    if (!size)
        return NULL;
    image_entry *entry = NULL;
    HASH_FIND(hh, saved->entries, object, (unsigned)size, entry);
    if (!entry) {
        /* An object's alignment divides its size. */
        align(saved, size % alignof(max_align_t) ? size & -size : alignof(max_align_t));
        entry = ARENA_NEW(saved->bytes.mem, image_entry);
        entry->stand_in = TAG << 32 | saved->bytes.length;
        text_append(&saved->bytes, object, size);
        const void *key = arena_copy(saved->bytes.mem, object, size);
        HASH_ADD_KEYPTR(hh, saved->entries, key, (unsigned)size, entry);
    }
    void *stand_in = NULL;
    memcpy((void *)&stand_in, &entry->stand_in, sizeof stand_in);
    return stand_in;
}

const char *image_add_string(image *saved, const char *string) {
    return string ? image_add(saved, string, strlen(string) + 1) : NULL;
}

void image_finish(image *saved, const void *root) {
    align(saved, sizeof root);
    text_append(&saved->bytes, (const char *)&root, sizeof root);
    HASH_CLEAR(hh, saved->entries);
}

void *image_load(arena *mem, const void *bytes, size_t size) {
    char *base = arena_alloc_raw(mem, size);
    uint64_t word = 0;
    for (size_t at = 0; at < size; at += sizeof word) {
        memcpy(&word, (const char *)bytes + at, sizeof word);
        uint64_t loaded = word >> 32 == TAG ? (uintptr_t)base + (uint32_t)word : word;
        memcpy(base + at, &loaded, sizeof loaded);
    }
    return base + (uint32_t)word;
}
