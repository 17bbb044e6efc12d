#include "driver/session.h"

#include "driver/embedded.h"
#include "driver/images.h"
#include "driver/proofs.h"
#include "driver/templates.h"
#include "rules/cost_file.h"
#include "rules/save.h"
#include "support/clock.h"
#include "support/file.h"

static rule_set *read_built_in_rules(arena *mem, const target *chosen, diag *error) {
    rule_set *rules = rule_set_new(mem, embedded_files, chosen->natives);
    const char *path = arena_printf(mem, "targets/%s/%s.rules", chosen->name, chosen->name);
    return rule_set_include(rules, path, error) ? rules : NULL;
}

static void keep_to_main_instruction_set(rule_set *rules, uint32_t first, const target *chosen) {
    if (!chosen->other_instruction_set)
        return;
    feature_set other = (feature_set)1 << rule_set_feature(rules, chosen->other_instruction_set);
    for (uint32_t index = first; index < rules->rules.count; index++) {
        rule *entry = (rule *)rules->rules.items[index];
        if (entry->lines.count || entry->fields.count)
            entry->forbids |= other & ~entry->needs;
    }
}

static bool read_rule_files(arena *mem, rule_set *rules, const target *chosen, string_vec files, diag *error) {
    uint32_t first = rules->rules.count;
    vec_each (path, &files) {
        text contents = {.mem = mem};
        if (!file_read(*path, RULE_MAX_FILE_BYTES, &contents, error) ||
            !rule_set_read(rules, arena_strdup(mem, *path), text_string(&contents), contents.length, error))
            return false;
    }
    keep_to_main_instruction_set(rules, first, chosen);
    return check_templates(rules, first, chosen, error);
}

rule_set *session_read_rules(arena *mem, const target *chosen, string_vec files, diag *error) {
    rule_set *rules = read_built_in_rules(mem, chosen, error);
    return rules && read_rule_files(mem, rules, chosen, files, error) ? rules : NULL;
}

static bool *find_disabled(arena *mem, const session *loaded, string_vec names, diag *error) {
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

/* The rules of the user's files are those from `first` up to `end`. */
typedef struct {
    uint32_t first, end;
} rule_range;

static rule_set *read_all_rules(arena *mem, const target *chosen, const session_options *options, rule_range *users,
                                diag *error) {
    rule_set *rules = read_built_in_rules(mem, chosen, error);
    if (!rules)
        return NULL;
    users->first = rules->rules.count;
    if (!read_rule_files(mem, rules, chosen, options->rule_files, error))
        return NULL;
    users->end = rules->rules.count;
    return !options->included || rule_set_include(rules, options->included, error) ? rules : NULL;
}

static bool refuse_rule(const rule_proof *refuted, diag *error) {
    const char *example = refuted->outcome.detail;
    int length = (int)strlen(example);
    return diag_fail_at(error, refuted->where, "rule '%s' is wrong: its two sides differ for these values\n%.*s",
                        refuted->name, length - (length && example[length - 1] == '\n'), example);
}

/* A rule that the prover could not apply may be meant for another target. It has no proof, so it is disabled. */
static bool prove_user_rules(arena *mem, const session *loaded, rule_range users, bool *disabled, diag *error) {
    chosen_rules set = {.target = loaded->target, .rules = loaded->rules};
    for (uint32_t i = users.first; i < users.end; i++)
        if (!disabled[i] && rule_is_rewrite(loaded->rules->rules.items[i]))
            vec_push(mem, &set.chosen, loaded->rules->rules.items[i]);
    if (!set.chosen.count)
        return true;
    proof_options how = {.cache = proof_cache_folder(mem), .effort = 1, .threads = 1};
    rule_proofs proofs = prove_rules(mem, &(chosen_rule_sets){&set, 1, 1}, &how);
    vec_each (item, &proofs) {
        if (item->outcome.verdict == PROOF_REFUTED)
            return refuse_rule(item, error);
        vec_each (entry, &set.chosen)
            disabled[(*entry)->index] |= item->outcome.verdict == PROOF_VACUOUS && is_entry_of(item, *entry);
    }
    return true;
}

static bool load_rules(arena *mem, session *loaded, const session_options *options, diag *error) {
    const target *chosen = loaded->target;
    const rule_image *saved = find_image(chosen, options);
    compiled_rules rules = {0};
    rule_range users = {0};
    if (saved)
        rules = rules_load(mem, saved->start, (size_t)(saved->end - saved->start), chosen->natives);
    else
        rules.set = read_all_rules(mem, chosen, options, &users, error);
    loaded->rules = rules.set;
    bool *disabled = rules.set ? find_disabled(mem, loaded, options->disabled_rules, error) : NULL;
    if (!disabled || (!options->skip_proofs && !prove_user_rules(mem, loaded, users, disabled, error)))
        return false;
    loaded->selector = (selector){.target = chosen,
                                  .rules = rules.set,
                                  .matchers = saved ? rules.matchers : rule_matchers_new(mem, rules.set, disabled),
                                  .greedy = options->greedy};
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

static bool read_users_costs(arena *mem, session *loaded, const char *path, diag *error) {
    text *file = &loaded->users_costs;
    file->mem = mem;
    if (!file_read(path, COST_MAX_FILE_BYTES, file, error))
        return false;
    const cost_model *model =
        cost_model_read(mem, loaded->rules, loaded->default_costs, path, text_string(file), file->length, error);
    if (model)
        loaded->sections = model->sections;
    return model != NULL;
}

session *session_new(arena *mem, const target *chosen, const session_options *options, diag *error) {
    double start = clock_seconds();
    session *loaded = ARENA_NEW(mem, session);
    loaded->target = chosen;
    if (!load_rules(mem, loaded, options, error) || !read_built_in_costs(mem, loaded, true, error) ||
        !read_built_in_costs(mem, loaded, false, error))
        return NULL;
    if (options->cost_file && !read_users_costs(mem, loaded, options->cost_file, error))
        return NULL;
    loaded->load_seconds = clock_seconds() - start;
    return loaded;
}

bool session_leaves_induction(const session *loaded, const char *function) {
    return cost_settings_disable(cost_settings_of(loaded->sections, function), PASS_CHOOSE_INDUCTION);
}

const cost_model *session_costs(const session *loaded, const char *cpu) {
    cpu = cpu && loaded->target->priced_as ? loaded->target->priced_as(cpu) : cpu;
    vec_each (entry, &loaded->other_costs)
        if (cpu && !strcmp(entry->cpu, cpu))
            return entry->model;
    return loaded->default_costs;
}
