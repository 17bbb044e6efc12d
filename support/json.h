/* JSON files, through jansson. */
#pragma once
#include "support/diag.h"
#include "support/text.h"

#include <jansson.h>

/* `contents` may start with a byte order mark. All numbers are read as reals. A repeated key is an error.
 * `path` is for errors. */
json_t *json_parse(const char *path, const text *contents, diag *error);
/* Like json_string, but if the text is not UTF-8, each byte above 127 is written as \xNN. */
json_t *json_any_string(const char *string);
/* Appends the value and a newline, and releases the value. */
void json_append(text *out, json_t *value, size_t flags);
