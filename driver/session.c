#include "driver/session.h"

#include "driver/embedded.h"
#include "driver/images.h"
#include "rules/save.h"
#include "support/clock.h"
#include "support/file.h"

enum { USER_FILE_LIMIT = 16 << 20 };

rule_set *session_read_rules(arena *mem, const target *chosen, string_vec files, diag *error) {
    rule_set *rules = rule_set_new(mem, embedded_files, chosen->natives);
    if (!rule_set_include(rules, arena_printf(mem, "targets/%s/%s.rules", chosen->name, chosen->name), error))
        return NULL;
    vec_each (path, &files) {
        text contents = {.mem = mem};
        if (!file_read(*path, USER_FILE_LIMIT, &contents, error) ||
            !rule_set_read(rules, arena_strdup(mem, *path), text_string(&contents), contents.length, error))
            return NULL;
    }
    return rules;
}

static const bool *find_disabled(arena *mem, const session *loaded, string_vec names, diag *error) {
    bool *disabled = ARENA_ARRAY(mem, bool, loaded->rules->rules.count);
    vec_each (name, &names) {
        bool found = false;
        vec_each (entry, &loaded->rules->rules)
            if (!strcmp((*entry)->name, *name))
                found = disabled[(*entry)->index] = true;
        if (!found) {
            diag_fail(error, "%s has no rule named '%s' to disable", loaded->target->name, *name);
            return NULL;
        }
    }
    return disabled;
}

/* The image has just the built-in rules, all enabled. */
static const rule_image *find_image(const target *chosen, const session_options *options) {
    for (const rule_image *each = rule_images; each->target; each++)
        if (!options->rule_files.count && !options->included && !options->disabled_rules.count &&
            !strcmp(each->target, chosen->name))
            return each;
    return NULL;
}

static rule_set *read_all_rules(arena *mem, const target *chosen, const session_options *options, diag *error) {
    rule_set *rules = session_read_rules(mem, chosen, options->rule_files, error);
    return rules && (!options->included || rule_set_include(rules, options->included, error)) ? rules : NULL;
}

static bool load_rules(arena *mem, session *loaded, const session_options *options, diag *error) {
    const target *chosen = loaded->target;
    const rule_image *saved = find_image(chosen, options);
    compiled_rules rules = {0};
    if (saved)
        rules = rules_load(mem, saved->start, (size_t)(saved->end - saved->start), chosen->natives);
    else
        rules.set = read_all_rules(mem, chosen, options, error);
    loaded->rules = rules.set;
    const bool *disabled = rules.set ? find_disabled(mem, loaded, options->disabled_rules, error) : NULL;
    if (!disabled)
        return false;
    loaded->selector = (selector){.target = chosen,
                                  .rules = rules.set,
                                  .matchers = saved ? rules.matchers : rule_matchers_new(mem, rules.set, disabled),
                                  .options = {.level = 2, .greedy = options->greedy}};
    selector_index_rules(mem, &loaded->selector, disabled);
    return true;
}

/* Reads either the default processor's file, or all the others on top of it. */
static bool read_built_in_costs(arena *mem, session *loaded, bool want_default, diag *error) {
    const char *folder = arena_printf(mem, "targets/%s/costs/", loaded->target->name);
    for (const embedded_file *file = embedded_files; file->path; file++) {
        if (strncmp(file->path, folder, strlen(folder)) != 0)
            continue;
        const char *name = file->path + strlen(folder);
        const char *cpu = arena_strndup(mem, name, strlen(name) - strlen(".cost"));
        if (want_default != !strcmp(cpu, loaded->target->default_cpu))
            continue;
        const cost_model *model = cost_model_read(mem, loaded->rules, loaded->default_costs, file->path, file->contents,
                                                  strlen(file->contents), error);
        if (!model)
            return false;
        if (want_default)
            loaded->default_costs = model;
        else
            vec_push(mem, &loaded->other_costs, (cpu_costs){cpu, model});
    }
    return loaded->default_costs || diag_fail(error, "%s%s.cost is not built in", folder, loaded->target->default_cpu);
}

static bool read_forced_costs(arena *mem, session *loaded, const char *path, diag *error) {
    text contents = {.mem = mem};
    if (!file_read(path, USER_FILE_LIMIT, &contents, error))
        return false;
    loaded->forced_costs = cost_model_read(mem, loaded->rules, loaded->default_costs, path, text_string(&contents),
                                           contents.length, error);
    return loaded->forced_costs != NULL;
}

session *session_new(arena *mem, const target *chosen, const session_options *options, diag *error) {
    double start = clock_seconds();
    session *loaded = ARENA_NEW(mem, session);
    loaded->target = chosen;
    if (!load_rules(mem, loaded, options, error) || !read_built_in_costs(mem, loaded, true, error) ||
        !read_built_in_costs(mem, loaded, false, error))
        return NULL;
    if (options->cost_file && !read_forced_costs(mem, loaded, options->cost_file, error))
        return NULL;
    loaded->load_seconds = clock_seconds() - start;
    return loaded;
}

const cost_model *session_costs(const session *loaded, const char *cpu) {
    vec_each (entry, &loaded->other_costs)
        if (cpu && !strcmp(entry->cpu, cpu))
            return entry->model;
    return loaded->default_costs;
}
