/* Whole files. The path "-" is standard input or output. */
#pragma once
#include "support/diag.h"
#include "support/text.h"

/* Appends the file to `out`. Refuses one that is longer than `limit` bytes, unread if its size is known. */
bool file_read(const char *path, size_t limit, text *out, diag *error);
/* Replaces the file all at once, or leaves it as it was. Devices, pipes and links are written directly. */
bool file_write(const char *path, const char *bytes, size_t size, diag *error);
/* Removes a folder with all that it holds, as far as it can. */
void file_remove_tree(const char *path);
