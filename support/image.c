#include "support/image.h"

#include "support/hash.h"
#include <stdalign.h>
#include <string.h>
#include <sys/mman.h>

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

/* The last bytes of an image. Before them is a bit for each word of the objects, which is set if it is a pointer. */
typedef struct {
    uint64_t home, root; /* addresses */
    uint64_t words;
} trailer;

/* Far from where Linux and the sanitizers put anything. */
static const uint64_t FIRST_HOME = 0x2e9500000000;

static uint64_t word_at(const void *bytes, size_t index) {
    uint64_t word = 0;
    memcpy(&word, (const char *)bytes + (index * sizeof word), sizeof word);
    return word;
}

void image_finish(image *saved, const void *root, uint8_t number) {
    align(saved, sizeof root);
    trailer end = {FIRST_HOME + ((uint64_t)number << 32), .words = saved->bytes.length / sizeof root};
    end.root = end.home + (uint32_t)(uintptr_t)root;
    uint8_t *pointers = ARENA_ARRAY(saved->bytes.mem, uint8_t, (end.words / 8) + 1);
    for (size_t index = 0; index < end.words; index++) {
        uint64_t word = word_at(saved->bytes.chars, index);
        if (word >> 32 != TAG)
            continue;
        word = end.home + (uint32_t)word;
        memcpy(saved->bytes.chars + (index * sizeof word), &word, sizeof word);
        pointers[index / 8] |= (uint8_t)(1U << index % 8);
    }
    text_append(&saved->bytes, (const char *)pointers, (end.words / 8) + 1);
    while ((saved->bytes.length + sizeof end) % IMAGE_PAGE)
        text_putc(&saved->bytes, '\0');
    text_append(&saved->bytes, (const char *)&end, sizeof end);
    HASH_CLEAR(hh, saved->entries);
}

static trailer trailer_of(const void *bytes, size_t size) {
    trailer end;
    memcpy(&end, (const char *)bytes + size - sizeof end, sizeof end);
    return end;
}

void *image_load(arena *mem, const void *bytes, size_t size) {
    trailer end = trailer_of(bytes, size);
    uint64_t *words = arena_alloc_raw(mem, end.words * sizeof *words);
    const uint8_t *pointers = (const uint8_t *)bytes + (end.words * sizeof *words);
    uint64_t distance = (uintptr_t)words - end.home;
    for (size_t index = 0; index < end.words; index++)
        words[index] = word_at(bytes, index) + (pointers[index / 8] >> index % 8 & 1 ? distance : 0);
    return (char *)words + (end.root - end.home);
}

/* The original stays mapped, for those who come later and must copy it. */
void *image_map(const void *bytes, size_t size) {
    trailer end = trailer_of(bytes, size);
    char *home = (char *)(uintptr_t)end.home; // NOLINT(performance-no-int-to-ptr): the image's pointers assume it
    void *reserved = mmap(home, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (reserved == home &&
        mremap((void *)bytes, size, size, MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP, home) == home &&
        mprotect(home, size, PROT_READ | PROT_WRITE) == 0)
        return home + (end.root - end.home);
    if (reserved != MAP_FAILED)
        munmap(reserved, size);
    return NULL;
}
