#include "driver/yaml.h"

#include <ctype.h>
#include <stdlib.h>

static const char ir_header[] = "--- |\n";
static const char ir_indent[] = "  ";

static const char *after(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) ? NULL : string + strlen(prefix);
}

static const char *line_after(const char *line) {
    line = strchrnul(line, '\n');
    return line + (*line != '\0');
}

const char *yaml_unindent_ir(char *file, size_t *ir_size) {
    const char *line = after(file, ir_header);
    if (!line)
        return NULL;
    char *end = file;
    for (const char *content = NULL; (content = after(line, ir_indent));) {
        line = line_after(content);
        memmove(end, content, (size_t)(line - content));
        end += line - content;
    }
    *end = '\0';
    *ir_size = (size_t)(end - file);
    return after(line, "...\n");
}

void yaml_print_ir(text *out, const char *ir) {
    text_puts(out, ir_header);
    for (const char *next = NULL; *ir; ir = next) {
        next = line_after(ir);
        text_puts(out, ir_indent);
        text_append(out, ir, (size_t)(next - ir));
    }
    text_puts(out, out->chars[out->length - 1] == '\n' ? "...\n" : "\n...\n");
}

void yaml_print_string(text *out, const char *string) {
    text_putc(out, '"');
    for (; *string; string++) {
        if (iscntrl((unsigned char)*string) || *string == '"' || *string == '\\')
            text_printf(out, "\\x%02x", (unsigned)*string);
        else
            text_putc(out, *string);
    }
    text_putc(out, '"');
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const yaml_function_alignment *)left)->name, ((const yaml_function_alignment *)right)->name);
}

static const char *read_name(arena *mem, const char *value) {
    value += strspn(value, " ");
    size_t length = strcspn(value, "\n");
    size_t quotes = length >= 2 && strchr("'\"", value[0]);
    return arena_strndup(mem, value + quotes, length - 2 * quotes);
}

yaml_alignments yaml_read_alignments(arena *mem, const char *documents) {
    yaml_alignments alignments = {0};
    for (const char *line = documents, *value = NULL; *line; line = line_after(line)) {
        if ((value = after(line, "name:")))
            vec_push(mem, &alignments, (yaml_function_alignment){read_name(mem, value), 1});
        else if ((value = after(line, "alignment:")) && alignments.count)
            vec_last(&alignments).bytes = (uint32_t)strtoul(value, NULL, 10);
    }
    if (alignments.count)
        qsort(alignments.items, alignments.count, sizeof *alignments.items, by_name);
    return alignments;
}

uint32_t yaml_alignment(const yaml_alignments *alignments, const char *name) {
    if (!alignments->count)
        return 1;
    const yaml_function_alignment *found =
        bsearch(&(yaml_function_alignment){.name = name}, alignments->items, alignments->count, sizeof *found, by_name);
    return (found ? found : alignments->items)->bytes;
}
