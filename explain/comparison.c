/* The part of an explanation that sets our final assembly beside llc's. */
#include "explain/formats.h"

enum { PLACE_WIDTH = 6, CODE_WIDTH = 44 };

static uint32_t count_instructions(const json_t *document, const char *selector, const char *place) {
    uint32_t count = 0;
    each_member (row, json_object_get(document, "assembly"), selector) {
        const char *source = json_string_value(json_object_get(row, "source"));
        count += json_object_get(row, "instruction") && (!place || (source && !strcmp(source, place)));
    }
    return count;
}

const char *assembly_summary(arena *mem, const json_t *document) {
    uint32_t ours = count_instructions(document, "eqsel", NULL);
    uint32_t theirs = count_instructions(document, "llc", NULL);
    if (ours == theirs)
        return arena_printf(mem, "eqsel and llc each take %u instructions.", ours);
    return arena_printf(mem, "eqsel takes %u instructions, and llc %u.", ours, theirs);
}

void print_differing_lines(const json_t *document, text *out) {
    const char *place;
    json_t *words;
    json_object_foreach (json_object_get(document, "source"), place, words) {
        uint32_t ours = count_instructions(document, "eqsel", place);
        uint32_t theirs = count_instructions(document, "llc", place);
        if (ours != theirs)
            text_printf(out, "  %s takes %u, and %u with llc: %s\n", text_printable(out->mem, place), ours, theirs,
                        printable(out->mem, words));
    }
}

/* A label, or an instruction after the number of its source line. */
static const char *row_text(arena *mem, const json_t *row) {
    if (!json_object_get(row, "instruction"))
        return string_at(mem, row, "label");
    const char *line = strrchr(string_at(mem, row, "source"), ':');
    return arena_printf(mem, "%*s  %s", PLACE_WIDTH, line ? line + 1 : "", string_at(mem, row, "instruction"));
}

void print_assemblies(const json_t *document, text *out) {
    const json_t *ours = json_object_get(json_object_get(document, "assembly"), "eqsel");
    const json_t *theirs = json_object_get(json_object_get(document, "assembly"), "llc");
    text_printf(out, "  %-*s %s\n", CODE_WIDTH, "eqsel", "llc");
    for (size_t index = 0; index < json_array_size(ours) || index < json_array_size(theirs); index++) {
        const char *right = row_text(out->mem, json_array_get(theirs, index));
        text_printf(out, "  %-*s%s%s\n", *right ? CODE_WIDTH : 0, row_text(out->mem, json_array_get(ours, index)),
                    *right ? " " : "", right);
    }
}
