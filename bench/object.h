/* Sizes and addresses in an object file or a program that has kept LLVM's local labels. */
#pragma once
#include "bench/measure.h"

typedef struct object_label object_label;

typedef struct {
    object_label *labels;
    uint64_t text_bytes, constant_bytes;
} object_layout;

bool object_read(arena *mem, const char *path, object_layout *layout, diag *error);
void object_free(object_layout *layout);
/* The address of a label whose name starts with ".L", or 0 if there is none. */
uint64_t object_address(const object_layout *layout, const char *format, ...) __attribute__((format(printf, 2, 3)));
