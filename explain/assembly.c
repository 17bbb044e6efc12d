#include "explain/assembly.h"

#include "support/file.h"
#include "support/words.h"

#include <stdlib.h>

enum { MAX_SOURCE_BYTES = 64 << 20 };

typedef struct {
    arena *mem;
    json_t *files; /* paths, by their number in `.file` */
    json_t *source, *lines;
    const char *file; /* of the last `.loc`, or NULL */
    unsigned long line;
} listing_reader;

/* The directive is `.file NUMBER "FOLDER" "NAME"`, in which the folder is optional. */
static void note_file(const listing_reader *in, char *rest) {
    const char *number = arena_printf(in->mem, "%lu", strtoul(rest, &rest, 10));
    string_vec words = words_split(in->mem, rest);
    bool has_folder = words.count > 1 && strcmp(words.items[1], "md5") != 0;
    if (!words.count)
        return;
    const char *name = words.items[has_folder];
    const char *path = has_folder && name[0] != '/' ? arena_printf(in->mem, "%s/%s", words.items[0], name) : name;
    json_object_set_new(in->files, number, json_any_string(path));
}

static void note_location(listing_reader *in, char *rest) {
    const char *number = arena_printf(in->mem, "%lu", strtoul(rest, &rest, 10));
    in->line = strtoul(rest, NULL, 10);
    in->file = in->line ? json_string_value(json_object_get(in->files, number)) : NULL;
}

/* All the lines of a file; none if it cannot be read. */
static json_t *lines_of(const listing_reader *in, const char *path) {
    json_t *lines = json_object_get(in->lines, path);
    if (lines)
        return lines;
    json_object_set_new(in->lines, path, lines = json_array());
    text contents = {.mem = in->mem};
    char *rest = file_read(path, MAX_SOURCE_BYTES, &contents, &(diag){0}) ? contents.chars : NULL;
    for (char *line; (line = strsep(&rest, "\n"));) {
        line[strcspn(line, "\r")] = '\0';
        json_array_append_new(lines, json_any_string(line + strspn(line, " \t")));
    }
    return lines;
}

/* Gives "FILE:LINE", which is its key in `source`. */
static const char *add_source(const listing_reader *in) {
    const char *slash = strrchr(in->file, '/');
    const char *place = arena_printf(in->mem, "%s:%lu", slash ? slash + 1 : in->file, in->line);
    json_t *words = json_array_get(lines_of(in, in->file), in->line - 1);
    json_object_set_new(in->source, place, words ? json_incref(words) : json_string(""));
    return place;
}

static char *without_comment(char *line, const char *comment_start) {
    char *end = strstr(line, comment_start);
    for (end = end ? end : line + strlen(line); end > line && strchr(" \t", end[-1]);)
        end--;
    *end = '\0';
    for (char *tab = line; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    return line + strspn(line, " ");
}

/* Mach-O puts an underscore before a name, and odd names are quoted. */
static bool is_label_of(const char *line, const char *name) {
    line += *line == '"';
    line += *line == '_' && strncmp(line, name, strlen(name)) != 0;
    return !strncmp(line, name, strlen(name)) &&
           (!strcmp(line + strlen(name), ":") || !strcmp(line + strlen(name), "\":"));
}

static bool starts_with(const char *line, const char *prefix) {
    return !strncmp(line, prefix, strlen(prefix));
}

static void add_row(const listing_reader *in, json_t *rows, const char *line) {
    bool is_label = *line && line[strlen(line) - 1] == ':';
    if (is_label && starts_with(line + (*line == '.'), "LBB"))
        json_array_append_new(rows, json_pack("{s:o}", "label", json_any_string(line)));
    else if (!is_label && *line && *line != '.')
        json_array_append_new(rows, json_pack("{s:o, s:o*}", "instruction", json_any_string(line), "source",
                                              in->file ? json_any_string(add_source(in)) : NULL));
}

static json_t *member_object(json_t *document, const char *key) {
    if (!json_object_get(document, key))
        json_object_set_new(document, key, json_object());
    return json_object_get(document, key);
}

void explanation_add_assembly(arena *mem, json_t *document, const char *selector, const char *assembly,
                              const char *comment_start) {
    const char *name = json_string_value(json_object_get(document, "function"));
    listing_reader in = {mem, json_object(), member_object(document, "source"), .lines = json_object()};
    json_t *rows = json_array();
    bool inside = false;
    char *rest = arena_strdup(mem, assembly);
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (starts_with(line, "\t.file\t")) {
            note_file(&in, line + strlen("\t.file\t"));
            continue;
        }
        line = without_comment(line, comment_start);
        if (inside && (starts_with(line + (*line == '.'), "Lfunc_end") || starts_with(line, ".cfi_endproc")))
            break;
        if (inside && starts_with(line, ".loc "))
            note_location(&in, line + strlen(".loc "));
        else if (inside)
            add_row(&in, rows, line);
        inside |= is_label_of(line, name);
    }
    json_object_set_new(member_object(document, "assembly"), selector, rows);
    json_decref(in.files);
    json_decref(in.lines);
}
