#include "support/json.h"

#include <string.h>

/* Jansson names only short keys. `end` follows the key's closing quote. */
static void fail_at_repeated_key(const char *chars, size_t end, source_position where, diag *error) {
    size_t start = end - 2;
    while (start && (chars[start] != '"' || chars[start - 1] == '\\'))
        start--;
    diag_fail_at(error, where, "the name %.*s appears twice in one object", (int)(end - start), chars + start);
}

json_t *json_parse(const char *path, const text *contents, diag *error) {
    const char *chars = text_string(contents);
    size_t mark = strncmp(chars, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t fault;
    json_t *value =
        json_loadb(chars + mark, contents->length - mark, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &fault);
    if (!value) {
        source_position where = {path, fault.line > 0 ? (uint32_t)fault.line : 0,
                                 fault.column > 0 ? (uint32_t)fault.column : 0};
        if (json_error_code(&fault) == json_error_duplicate_key)
            fail_at_repeated_key(chars + mark, (size_t)fault.position, where, error);
        else
            diag_fail_at(error, where, "not valid JSON in UTF-8: %s", fault.text);
        diag_quote(error, chars + mark);
    }
    return value;
}

json_t *json_any_string(const char *string) {
    json_t *value = json_string(string);
    if (value)
        return value;
    text escaped = {.mem = arena_new()};
    for (const unsigned char *next = (const unsigned char *)string; *next; next++)
        text_printf(&escaped, *next < 128 ? "%c" : "\\x%02X", *next);
    value = json_string(text_string(&escaped));
    arena_free(escaped.mem);
    return value;
}

static int append_piece(const char *piece, size_t size, void *out) {
    text_append(out, piece, size);
    return 0;
}

void json_append(text *out, json_t *value, size_t flags) {
    json_dump_callback(value, append_piece, out, flags | JSON_ENCODE_ANY);
    text_putc(out, '\n');
    json_decref(value);
}
