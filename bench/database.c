/* A build's compile_commands.json, as sources with the flags that decide what each means. */
#include "bench/workload.h"
#include "support/file.h"
#include "support/json.h"
#include "support/words.h"

#include <limits.h>
#include <stdlib.h>

enum { MAX_DATABASE_BYTES = 256 << 20 };

static bool starts_with_any(const char *word, const char *const *prefixes) {
    for (; *prefixes; prefixes++)
        if (!strncmp(word, *prefixes, strlen(*prefixes)))
            return true;
    return false;
}

static bool takes_next_word(const char *word) {
    static const char *const flags[] = {"-I",       "-D",       "-U",        "-isystem", "-iquote", "-idirafter",
                                        "-include", "-imacros", "--sysroot", "-target",  "-Xclang", "-x"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (!strcmp(word, flags[i]))
            return true;
    return false;
}

/* Other flags may be GCC's alone, or concern outputs, warnings and the level, which are the benchmark's to set. */
static bool shapes_language(const char *word) {
    static const char *const flags[] = {"-I",       "-D",       "-U",    "-isystem", "-iquote",  "-idirafter",
                                        "-include", "-imacros", "-std=", "-ansi",    "-pthread", NULL};
    static const char *const switches[] = {
        "exceptions",   "rtti",          "strict-aliasing", "strict-overflow",    "wrapv",
        "signed-char",  "unsigned-char", "fast-math",       "math-errno",         "finite-math-only",
        "builtin",      "common",        "freestanding",    "omit-frame-pointer", "stack-protector",
        "unroll-loops", "visibility",    "gnu89-inline",    "short-enums",        NULL};
    if (!strncmp(word, "-f", strlen("-f")))
        return starts_with_any(word + strlen(strncmp(word, "-fno-", strlen("-fno-")) ? "-f" : "-fno-"), switches);
    return starts_with_any(word, flags);
}

/* From --target, or from the name of a cross compiler. NULL unless eqsel has that target. */
static const char *triple_of(arena *mem, string_vec words) {
    const char *slash = strrchr(words.items[0], '/');
    const char *program = slash ? slash + 1 : words.items[0];
    const char *dash = strstr(program, "-g++") ? strstr(program, "-g++") : strstr(program, "-gcc");
    const char *triple = dash ? arena_strndup(mem, program, (size_t)(dash - program)) : NULL;
    vec_each (word, &words) {
        if (!strncmp(*word, "--target=", strlen("--target=")))
            triple = *word + strlen("--target=");
        else if (word > words.items && !strcmp(word[-1], "-target"))
            triple = *word;
    }
    return triple && tools_for_triple(triple) ? triple : NULL;
}

static void add_flags(arena *mem, string_vec words, workload_source *source) {
    for (uint32_t i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        bool is_for_machine = !strncmp(word, "-m", strlen("-m")) || !strncmp(word, "--sysroot", strlen("--sysroot"));
        bool is_kept = shapes_language(word) || (source->triple && is_for_machine && strcmp(word, "-mllvm") != 0);
        const char *value = takes_next_word(word) && i + 1 < words.count ? words.items[++i] : NULL;
        if (is_kept)
            words_add(mem, &source->flags, word, value, NULL);
    }
}

static string_vec command_of(arena *mem, const json_t *entry) {
    string_vec words = words_split(mem, json_string_value(json_object_get(entry, "command")));
    const json_t *arguments = json_object_get(entry, "arguments");
    words.count = arguments ? 0 : words.count;
    for (size_t i = 0; json_is_string(json_array_get(arguments, i)); i++)
        vec_push(mem, &words, arena_strdup(mem, json_string_value(json_array_get(arguments, i))));
    return words;
}

static const char *joined_path(arena *mem, const char *folder, const char *path) {
    return path[0] == '/' ? arena_strdup(mem, path) : arena_printf(mem, "%s/%s", folder, path);
}

/* `home` is the database's own folder. */
static bool add_entry(arena *mem, const char *home, const json_t *entry, source_list *sources) {
    const char *folder = json_string_value(json_object_get(entry, "directory"));
    const char *file = json_string_value(json_object_get(entry, "file"));
    string_vec words = command_of(mem, entry);
    if (!folder || !file || !words.count)
        return false;
    folder = joined_path(mem, home, folder);
    workload_source source = {arena_strdup(mem, file), joined_path(mem, folder, file), .triple = triple_of(mem, words)};
    words_add(mem, &source.flags, "-working-directory", folder, NULL);
    add_flags(mem, words, &source);
    if (is_source_name(file))
        sources_add_once(mem, source, sources, sources->count);
    return true;
}

bool sources_add_database(arena *mem, const char *path, source_list *sources, diag *error) {
    text contents = {.mem = mem};
    json_t *entries = file_read(path, MAX_DATABASE_BYTES, &contents, error) ? json_parse(path, &contents, error) : NULL;
    if (!entries)
        return false;
    char home[PATH_MAX] = "";
    if (realpath(path, home))
        *strrchr(home, '/') = '\0';
    uint32_t earlier = sources->count;
    size_t count = json_array_size(entries);
    size_t index = 0;
    while (index < count && add_entry(mem, home, json_array_get(entries, index), sources))
        index++;
    json_decref(entries);
    source_position where = {.file = path};
    if (index < count)
        return diag_fail_at(error, where, "entry %zu needs 'directory', 'file', and 'command' or 'arguments'",
                            index + 1);
    return sources->count > earlier || diag_fail_at(error, where, "it is no list of commands that compile C or C++");
}
