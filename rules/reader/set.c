/* Sets of rules, and reading whole files into them. */
#include "rules/reader/reader.h"

static const char prelude_path[] = "rules/prelude.rules";

static const char *const keywords[KEY_COUNT] = {
    "",
#define KEYWORD(enumerator, spelling) spelling,
#include "rules/reader/keywords.def"
#undef KEYWORD
};

static void add_feature(rule_set *set, const char *name) {
    word_of(set->names, name)->feature = (uint16_t)set->features.count;
    vec_push(set->mem, &set->features, (rule_feature){.name = name});
}

rule_set *rule_set_new(arena *mem, const embedded_file *files, const rule_native *natives) {
    rule_set *set = ARENA_NEW(mem, rule_set);
    set->mem = mem;
    set->names = ARENA_NEW(mem, rule_names);
    set->names->mem = mem;
    set->names->files = files;
    for (uint32_t key = KEY_NONE + 1; key < KEY_COUNT; key++)
        word_of(set->names, keywords[key])->keyword = (uint8_t)key;
    for (uint32_t op = 0; op < IR_GENERIC_OPS; op++) {
        word_of(set->names, ir_ops[op].name)->op = (ir_op)op;
        vec_push(mem, &set->operators, (rule_operator){.info = ir_ops[op]});
    }
    word_of(set->names, "state")->operand_class = STATE_OPERAND_CLASS;
    vec_push(mem, &set->operand_classes, (rule_operand_class){.name = "state", .kind = OPERAND_CLASS_STATE});
    add_feature(set, "pic");
    add_feature(set, "optsize");
    declare_builtins(set->names, natives);
    return set;
}

static bool read_entries(reader *in) {
    if (setjmp(in->failed))
        return false;
    for (span_vec clauses; (clauses = next_entry(in)).count; arena_reset(in->entry_mem))
        read_family(in, clauses);
    if (!in->has_version)
        fail_at(in, in->entry.start, "the file is empty: it must start with 'version %d'", LANGUAGE_VERSION);
    return true;
}

static const embedded_file *find_file(const rule_set *set, const char *path) {
    for (const embedded_file *file = set->names->files; file && file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file;
    return NULL;
}

/* `contents` must last as long as the set. */
static bool read_text(rule_set *set, const char *path, const char *contents, diag *error) {
    word *name = word_of(set->names, path);
    name->is_read = true;
    if (find_file(set, prelude_path) && !rule_set_include(set, prelude_path, error))
        return false;
    if (strncmp(contents, "\xef\xbb\xbf", 3) == 0)
        contents += 3;
    reader in = {
        .set = set,
        .names = set->names,
        .entry_mem = arena_new(),
        .row_mem = arena_new(),
        .path = name->chars,
        .file = {contents, contents + strlen(contents)},
        .entry = {contents, contents},
        .cursor = contents,
        .line = 1,
        .entry_line = 1,
        .error = error,
    };
    bool succeeded = read_entries(&in);
    arena_free(in.entry_mem);
    arena_free(in.row_mem);
    return succeeded;
}

bool rule_set_read(rule_set *set, const char *path, const char *contents, size_t size, diag *error) {
    source_position where = {path, 1, 1};
    if (size > RULE_MAX_FILE_BYTES)
        return diag_fail_at(error, where, "a rule file may have at most %d bytes", RULE_MAX_FILE_BYTES);
    char *copy = arena_strndup(set->mem, contents, size);
    for (size_t i = 0; i < size; i++) {
        if (!copy[i])
            return diag_fail_at(error, where, "the file has a zero byte: save it as UTF-8 text");
        if (copy[i] == '\r' && copy[i + 1] != '\n')
            copy[i] = '\n';
        where.line += copy[i] == '\n';
    }
    return read_text(set, path, copy, error);
}

bool rule_set_include(rule_set *set, const char *path, diag *error) {
    if (word_of(set->names, path)->is_read)
        return true;
    const embedded_file *file = find_file(set, path);
    if (!file)
        return diag_fail(error, "there is no built-in file '%s'", path);
    return read_text(set, path, file->contents, error);
}

void include_file(reader *in, const syntax *item, const char *path) {
    if (!word_of(in->names, path)->is_read && !find_file(in->set, path))
        fail(in, item, "there is no built-in file '%s'", path);
    if (!rule_set_include(in->set, path, in->error))
        longjmp(in->failed, 1);
}

/* A saved set has no table of words. Each item starts with its name. The latest come first, as targets mostly ask for
 * their own. */
static uint16_t find_named(const void *items, uint32_t count, size_t size, const char *name) {
    while (count-- > 0) {
        const char *known = *(const char *const *)((const char *)items + (count * size));
        if (known[0] == name[0] && !strcmp(known, name))
            return (uint16_t)count;
    }
    return RULE_NONE;
}
#define FIND_NAMED(vec, name) find_named((vec).items, (vec).count, sizeof *(vec).items, name)

uint16_t rule_set_operator(const rule_set *set, const char *name) {
    return FIND_NAMED(set->operators, name);
}

uint16_t rule_set_operand_class(const rule_set *set, const char *name) {
    return FIND_NAMED(set->operand_classes, name);
}

uint16_t rule_set_feature(const rule_set *set, const char *name) {
    return FIND_NAMED(set->features, name);
}

uint16_t rule_set_timing(const rule_set *set, const char *name) {
    return FIND_NAMED(set->timings, name);
}

const char *const *rule_set_defined_names(arena *mem, const rule_set *set) {
    string_vec names = {0};
    for (uint32_t op = IR_GENERIC_OPS; op < set->operators.count; op++)
        vec_push(mem, &names, set->operators.items[op].info.name);
    return names.items;
}
