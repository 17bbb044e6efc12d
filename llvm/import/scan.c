/* What only the text of a module tells. A stray match in a string or a comment adds an entry that nothing looks up. */
#include "llvm/import/module.h"

#include <ctype.h>
#include <stdlib.h>

/* Decodes the name at `cursor`, which may be quoted, and returns its end. */
static const char *read_name(const char *cursor, text *name) {
    name->length = 0;
    if (*cursor != '"') {
        while (isalnum((unsigned char)*cursor) || (*cursor && strchr("-$._", *cursor)))
            text_putc(name, *cursor++);
        return cursor;
    }
    for (cursor++; *cursor && *cursor != '"'; cursor++) {
        if (cursor[0] == '\\' && isxdigit((unsigned char)cursor[1]) && isxdigit((unsigned char)cursor[2])) {
            char digits[] = {cursor[1], cursor[2], 0};
            text_putc(name, (char)strtoul(digits, NULL, 16));
            cursor += 2;
        } else {
            text_putc(name, *cursor);
            cursor += cursor[0] == '\\' && cursor[1] == '\\';
        }
    }
    return *cursor ? cursor + 1 : cursor;
}

/* The keyword is the first word, or follows the linkage. */
static bool says_dso_local(const char *words) {
    static const char keyword[] = "dso_local ";
    words += strspn(words, " =");
    if (strncmp(words, keyword, sizeof keyword - 1) == 0)
        return true;
    words += strcspn(words, " \n");
    return *words == ' ' && strncmp(words + 1, keyword, sizeof keyword - 1) == 0;
}

static void mark_dso_local(ir_module *module, const text *name) {
    const char *chars = text_string(name);
    LLVMValueRef global = LLVMGetNamedFunctionWithLength(module->ref, chars, name->length);
    if (!global)
        global = LLVMGetNamedGlobalWithLength(module->ref, chars, name->length);
    if (!global)
        global = LLVMGetNamedGlobalAlias(module->ref, chars, name->length);
    global_notes *notes = global ? pointer_map_get(&module->globals, global) : NULL;
    if (notes)
        notes->dso_local = true;
}

static void scan_definition(ir_module *module, const char *line, text *name) {
    line += *line == '\n';
    line += strspn(line, " \t");
    if (*line == '@' && !isdigit((unsigned char)line[1])) {
        if (says_dso_local(read_name(line + 1, name)))
            mark_dso_local(module, name);
    } else if (strncmp(line, "define ", strlen("define ")) == 0 || strncmp(line, "declare ", strlen("declare ")) == 0) {
        const char *words = strchr(line, ' ');
        const char *at = words + strcspn(words, "@\n");
        if (*at == '@' && !isdigit((unsigned char)at[1]) && says_dso_local(words)) {
            read_name(at + 1, name);
            mark_dso_local(module, name);
        }
    }
}

/* LLVM keeps one copy of each attribute, so making it again gives the pointer that the module uses. */
static void scan_range(ir_module *module, const char *width) {
    char *cursor = NULL;
    unsigned long bits = strtoul(width, &cursor, 10);
    if (bits == 0 || bits > 64)
        return;
    uint64_t mask = (uint64_t)ir_low_bits((uint32_t)bits);
    value_range range = {.low = strtoull(cursor, &cursor, 10) & mask};
    range.high = *cursor == ',' ? strtoull(cursor + 1, &cursor, 10) & mask : range.low;
    if (range.low == range.high)
        return;
    LLVMAttributeRef attribute = LLVMCreateConstantRangeAttribute(
        module->context, module->attribute_kinds[ATTRIBUTE_range], (unsigned)bits, &range.low, &range.high);
    if (!pointer_map_get(&module->ranges, attribute))
        pointer_map_put(&module->ranges, attribute, arena_copy(module->mem, &range, sizeof range));
}

static void scan_scope(ir_module *module, const char *quoted, text *name) {
    read_name(quoted, name);
    unsigned number = LLVMGetSyncScopeID(module->context, text_string(name), name->length);
    while (module->scopes.count <= number)
        vec_push(module->mem, &module->scopes, NULL);
    if (name->length && !module->scopes.items[number])
        module->scopes.items[number] = arena_strdup(module->mem, text_string(name));
}

/* The text after the next `word`, or NULL. */
static const char *after(const char *cursor, const char *word) {
    cursor = strstr(cursor, word);
    return cursor ? cursor + strlen(word) : NULL;
}

void import_scan_text(ir_module *module, const char *source) {
    text name = {.mem = module->mem};
    module->ranges = pointer_map_new(module->mem, 0);
    for (const char *line = source; line && *line; line = strchr(line + 1, '\n'))
        scan_definition(module, line, &name);
    for (const char *cursor = after(source, "range(i"); cursor; cursor = after(cursor, "range(i"))
        scan_range(module, cursor);
    for (const char *cursor = after(source, "syncscope("); cursor; cursor = after(cursor, "syncscope("))
        scan_scope(module, cursor, &name);
}
