#pragma once
#include <stdio.h>
#include <stdlib.h>

/* Up to a megabyte of the file, followed by a zero. Exits if it has none. */
static inline unsigned char *read_file(const char *path, size_t *size) {
    static unsigned char bytes[(1 << 20) + 1];
    FILE *file = path ? fopen(path, "rb") : NULL;
    if (!file || !(*size = fread(bytes, 1, sizeof bytes - 1, file)))
        exit(1);
    fclose(file);
    return bytes;
}
