/* What the printers of an explanation share. */
#pragma once
#include "explain/explain.h"

/* `item` is each element of the array `key` of an object. */
#define each_member(item, object, key)                                                                                 \
    for (size_t item##_index = 0, item##_count = json_array_size(json_object_get(object, key));                        \
         item##_index < item##_count; item##_index++)                                                                  \
        for (const json_t *(item) = json_array_get(json_object_get(object, key), item##_index); item; (item) = NULL)

static inline double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static inline bool has_members(const json_t *object, const char *key) {
    return json_array_size(json_object_get(object, key)) > 0;
}

/* Control characters are escaped as LLVM does it. */
const char *printable(arena *mem, const json_t *string);
const char *string_at(arena *mem, const json_t *object, const char *key);

/* Sentences that the text and the page both have. */
const char *block_title(arena *mem, const json_t *block);
const char *block_summary(arena *mem, const json_t *block);
const char *alternative_price(arena *mem, const json_t *alternative);
const char *alternative_text(arena *mem, const json_t *alternative);
const char *rule_text(arena *mem, const json_t *reference);
void print_why_not(const json_t *block, text *out);
const char *assembly_summary(arena *mem, const json_t *document);
/* The source lines for which the two selectors take different numbers of instructions. */
void print_differing_lines(const json_t *document, text *out);
void print_assemblies(const json_t *document, text *out);

/* For HTML, and for Graphviz's labels in its style. */
void print_escaped(text *out, const char *string);
/* An <svg> element. */
bool draw_block(const json_t *block, text *out, diag *error);
