#include "cli/unfired.h"

#include "cli/compile_options.h"
#include "cli/print.h"
#include "driver/targets.h"
#include "support/process.h"
#include "targets/tools.h"

#include <fts.h>
#include <stdio.h>
#include <stdlib.h>

extern const cli_command opt_command;

static bool find_tests(arena *mem, const char *folder, string_vec *paths, diag *error) {
    FTS *walk = fts_open((char *[]){arena_strdup(mem, folder), NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        const char *suffix = strrchr(entry->fts_path, '.');
        if (entry->fts_info == FTS_F && suffix && !strcmp(suffix, ".ll"))
            vec_push(mem, paths, arena_strdup(mem, entry->fts_path));
    }
    if (walk)
        fts_close(walk);
    return paths->count || diag_fail_at(error, (source_position){.file = folder}, "no .ll file is in this folder");
}

static bool is_in_folder(arena *mem, const char *path, const char *name) {
    return strstr(arena_printf(mem, "/%s", path), arena_printf(mem, "/%s/", name));
}

/* The target that one of its folders names; else every one whose code can run. */
static bool is_test_for(arena *mem, const char *path, const target *chosen) {
    for (const target *const *each = all_targets; *each; each++)
        if (is_in_folder(mem, path, (*each)->name))
            return *each == chosen;
    return tools_of(chosen)->qemu;
}

/* Adds the words of each line that starts with `directive`. */
static void add_flags(arena *mem, const ir_input *input, const char *directive, string_vec *words) {
    const char *slash = strrchr(input->name, '/');
    for (const char *line = input->bytes; (line = strstr(line, directive)); line++) {
        char *rest = arena_strndup(mem, line + strlen(directive), strcspn(line + strlen(directive), "\r\n"));
        for (const char *word; (word = strtok_r(rest, " \t", &rest));) {
            const char *folder = strstr(word, "%S");
            vec_push(mem, words,
                     folder && slash ? arena_printf(mem, "%.*s%.*s%s", (int)(folder - word), word,
                                                    (int)(slash - input->name), input->name, folder + 2)
                                     : word);
        }
    }
}

static bool mark_fired(arena *mem, const char *path, const target *chosen, const cli_arguments *arguments,
                       rule_proofs *rewrites, diag *error) {
    ir_input input;
    if (!input_read(mem, path, &input, error))
        return false;
    const target_tools *where = tools_of(chosen);
    string_vec words = {0};
    words_add(mem, &words, "-mtriple", where->triple, "-mcpu", chosen->default_cpu, NULL);
    if (where->test_features)
        words_add(mem, &words, "-mattr", where->test_features, NULL);
    vec_each (file, &arguments->operands)
        if (!is_built_in_file(*file))
            words_add(mem, &words, "--rules", *file, NULL);
    add_flags(mem, &input, "; flags:", &words);
    add_flags(mem, &input, arena_printf(mem, "; flags(%s):", chosen->name), &words);
    cli_arguments parsed = cli_parse(mem, &opt_command, (int)words.count, (char **)words.items);
    compile_options how = cli_compile_options(&parsed);
    how.selection.count_rules = true;
    how.session.skip_proofs = true;
    how.emit = EMIT_NOTHING;
    compilation result;
    if (!compile(mem, &input, &how, &result, error))
        return false;
    vec_each (entry, &result.selected->jobs.session->rules->rules)
        for (uint32_t i = 0; result.selected->log.fired[(*entry)->index] && i < rewrites->count; i++)
            if (is_entry_of(&rewrites->items[i], *entry))
                rewrites->items[i].fired = true;
    return true;
}

int report_unfired(const cli_arguments *arguments, const chosen_rule_sets *sets, const char *folder) {
    diag error;
    string_vec paths = {0};
    if (!find_tests(arguments->mem, folder, &paths, &error))
        return cli_fail(&error);
    rule_proofs rewrites = list_rewrites(arguments->mem, sets);
    arena *scratch = arena_new();
    bool ok = true;
    for (uint32_t i = 0; ok && i < paths.count; i++, arena_reset(scratch)) {
        vec_each (set, sets)
            if (ok && set->target && is_test_for(scratch, paths.items[i], set->target))
                ok = mark_fired(scratch, paths.items[i], set->target, arguments, &rewrites, &error);
        cli_progress("tests", i + 1, paths.count);
    }
    arena_free(scratch);
    if (!ok)
        return cli_fail(&error);
    uint32_t unfired = 0;
    vec_each (item, &rewrites)
        if (!item->fired && ++unfired)
            printf("%s:%u: not fired: %s\n", item->where.file, item->where.line, item->name);
    printf("%u fired, %u not fired\n", rewrites.count - unfired, unfired);
    return EXIT_SUCCESS;
}
