/* Read-only structures, saved by one program and loaded by another that has the same types. */
#pragma once
#include "support/text.h"

enum { IMAGE_PAGE = 65536 };

typedef struct image_entry image_entry;

/* The only field to set before use is `bytes.mem`. */
typedef struct {
    text bytes;
    image_entry *entries;
} image;

/* Copies an object, or finds an equal one. Gives a stand-in for its address, which must not be dereferenced. Every
 * pointer in the object must be NULL or a stand-in. */
void *image_add(image *saved, const void *object, size_t size);
const char *image_add_string(image *saved, const char *string);
/* Ends the image, whose bytes then say where the root is. Its pointers are made for an address that `number` picks. */
void image_finish(image *saved, const void *root, uint8_t number);
/* Copies an image into `mem`, and relocates it. Gives its root. */
void *image_load(arena *mem, const void *bytes, size_t size);
/* Maps an image that is part of the program's file, aligned to IMAGE_PAGE, at the address that it was made for. Only
 * the pages that are read then cost anything. NULL if the address is taken, as by an earlier call. */
void *image_map(const void *bytes, size_t size);

/* Padding holds whatever was there before, and would make each build's image different. Only GCC can find it. */
#ifdef __clang__
#define CLEAR_PADDING(object) ((void)(object))
#else
#define CLEAR_PADDING(object) __builtin_clear_padding(object)
#endif

/* Adds a variable. */
#define IMAGE_OBJECT(saved, object) (CLEAR_PADDING(&(object)), image_add((saved), &(object), sizeof(object)))

/* Replaces each item of a vector by `save(context, item)`, in a copy, and then adds that to the image. */
#define IMAGE_VEC(saved, vec, save, context)                                                                           \
    do {                                                                                                               \
        (vec).items = (__typeof__((vec).items))arena_copy((saved)->bytes.mem, (const void *)(vec).items,               \
                                                          (vec).count * sizeof *(vec).items);                          \
        for (uint32_t item_ = 0; item_ < (vec).count; item_++)                                                         \
            (vec).items[item_] = save((context), (vec).items[item_]);                                                  \
        IMAGE_FLAT_VEC(saved, vec);                                                                                    \
    } while (0)

/* For items without pointers. */
#define IMAGE_FLAT_VEC(saved, vec)                                                                                     \
    do {                                                                                                               \
        for (uint32_t item_ = 0; item_ < (vec).count; item_++)                                                         \
            CLEAR_PADDING(&(vec).items[item_]);                                                                        \
        (vec).capacity = (vec).count;                                                                                  \
        (vec).items =                                                                                                  \
            (__typeof__((vec).items))image_add((saved), (const void *)(vec).items, (vec).count * sizeof *(vec).items); \
    } while (0)
