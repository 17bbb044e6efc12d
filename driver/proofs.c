#include "driver/proofs.h"

#include "driver/embedded.h"
#include "driver/targets.h"
#include "support/clock.h"
#include "support/file.h"
#include "support/parallel.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_VERDICT_BYTES = 1 << 16 };

typedef struct {
    const char *path; /* the built-in path, if it replaces that file */
    text contents;
    bool is_built_in, was_read;
} given_file;
typedef VEC(given_file) given_files;

static bool ends_in_path(const char *path, const char *tail) {
    size_t extra = strlen(path) - strlen(tail);
    return strlen(path) >= strlen(tail) && !strcmp(path + extra, tail) && (!extra || path[extra - 1] == '/');
}

bool is_built_in_file(const char *path) {
    for (const embedded_file *file = embedded_files; file->path; file++)
        if (ends_in_path(path, file->path))
            return true;
    return false;
}

static const embedded_file *read_files(arena *mem, string_vec paths, given_files *files, diag *error) {
    size_t count = 0;
    while (embedded_files[count].path)
        count++;
    embedded_file *built_in = arena_copy(mem, embedded_files, (count + 1) * sizeof *built_in);
    vec_each (path, &paths) {
        given_file file = {.path = *path, .contents = {.mem = mem}};
        if (!file_read(*path, RULE_MAX_FILE_BYTES, &file.contents, error))
            return NULL;
        for (embedded_file *same = built_in; same->path && !file.is_built_in; same++)
            if ((file.is_built_in = ends_in_path(*path, same->path))) {
                file.path = same->path;
                same->contents = text_string(&file.contents);
            }
        vec_push(mem, files, file);
    }
    return built_in;
}

static bool is_named(const rule *entry, string_vec patterns) {
    vec_each (pattern, &patterns)
        if (!strcmp(*pattern, entry->name) || !fnmatch(*pattern, entry->name, 0))
            return true;
    return !patterns.count;
}

static bool is_in_files(const rule *entry, const given_files *files) {
    vec_each (file, files)
        if (!strcmp(file->path, entry->where.file))
            return true;
    return !files->count;
}

static rule_set *read_target(arena *mem, const embedded_file *built_in, const target *chosen, diag *error) {
    static const rule_native no_natives[] = {{0}};
    rule_set *rules = rule_set_new(mem, built_in, chosen ? chosen->natives : no_natives);
    const char *path =
        chosen ? arena_printf(mem, "targets/%s/%s.rules", chosen->name, chosen->name) : "rules/prelude.rules";
    return rule_set_include(rules, path, error) ? rules : NULL;
}

/* Leaves out the files that this target cannot read, and gives the first reason in `unread`. */
static bool choose_for_target(arena *mem, const embedded_file *built_in, given_files *files, string_vec only,
                              chosen_rules *set, diag *unread, diag *error) {
    bool *skipped = ARENA_ARRAY(mem, bool, files->count);
    rule_set *rules = NULL;
    uint32_t own = 0;
    while (!rules) {
        if (!(rules = read_target(mem, built_in, set->target, error)))
            return false;
        own = rules->rules.count;
        for (uint32_t i = 0; rules && i < files->count; i++) {
            given_file *file = &files->items[i];
            diag why = {0};
            if (skipped[i] || (file->is_built_in ? rule_set_include(rules, file->path, &why)
                                                 : rule_set_read(rules, file->path, text_string(&file->contents),
                                                                 file->contents.length, &why)))
                continue;
            skipped[i] = true;
            rules = NULL;
            if (why.line >= unread[i].line)
                unread[i] = why;
        }
    }
    for (uint32_t i = 0; i < files->count; i++)
        files->items[i].was_read |= !skipped[i];
    set->rules = rules;
    vec_each (entry, &rules->rules)
        if (((*entry)->index >= own || is_in_files(*entry, files)) && is_named(*entry, only))
            vec_push(mem, &set->chosen, *entry);
    return true;
}

static const given_file *first_unread(const given_files *files) {
    vec_each (file, files)
        if (!file->was_read)
            return file;
    return NULL;
}

bool choose_rules(arena *mem, const proof_options *options, chosen_rule_sets *sets, diag *error) {
    given_files files = {0};
    const embedded_file *built_in = read_files(mem, options->files, &files, error);
    if (!built_in)
        return false;
    diag *unread = ARENA_ARRAY(mem, diag, files.count);
    for (const target *const *each = all_targets;; each++) {
        chosen_rules set = {.target = *each};
        if (*each ? !options->target || options->target == *each : first_unread(&files) != NULL) {
            if (!choose_for_target(mem, built_in, &files, options->only, &set, unread, error))
                return false;
            vec_push(mem, sets, set);
        }
        if (!*each)
            break;
    }
    const given_file *failed = first_unread(&files);
    if (failed)
        *error = unread[failed - files.items];
    return !failed;
}

const char *proof_cache_folder(arena *mem) {
    const char *base = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (!base || *base != '/')
        base = home ? arena_printf(mem, "%s/.cache", home) : NULL;
    static const char *const levels[] = {"", "/eqsel", "/eqsel/proofs"};
    const char *folder = NULL;
    for (size_t i = 0; base && i < COUNT_OF(levels); i++) {
        folder = arena_printf(mem, "%s%s", base, levels[i]);
        (void)mkdir(folder, 0700);
    }
    return folder && access(folder, W_OK) == 0 ? folder : NULL;
}

/* A cached verdict is a file that its digest names. Counterexamples are always found again. */
static const char *const cache_headings[PROOF_VERDICTS] = {[PROOF_PROVED] = "version 1\nproved\n",
                                                           [PROOF_TESTED] = "version 1\ntested\n",
                                                           [PROOF_VACUOUS] = "version 1\nnever applies\n"};

static const char *cache_path(arena *mem, const proof_options *options, const rule_proof *item) {
    uint128 sum = options->effort;
    vec_each (reading, &item->readings) {
        uint128 digest = rule_digest(reading);
        if (!digest || !options->cache)
            return NULL;
        sum += digest;
    }
    return arena_printf(mem, "%s/%016" PRIx64 "%016" PRIx64, options->cache, (uint64_t)(sum >> 64), (uint64_t)sum);
}

static bool read_cached(arena *mem, const char *path, proof *outcome) {
    text contents = {.mem = mem};
    diag ignored;
    if (!path || !file_read(path, MAX_VERDICT_BYTES, &contents, &ignored))
        return false;
    for (proof_verdict verdict = PROOF_PROVED; verdict < PROOF_VERDICTS; verdict++) {
        if (!cache_headings[verdict])
            continue;
        size_t length = strlen(cache_headings[verdict]);
        if (!strncmp(text_string(&contents), cache_headings[verdict], length)) {
            *outcome = (proof){verdict, text_string(&contents) + length};
            return true;
        }
    }
    return false;
}

typedef struct {
    const proof_options *options;
    rule_proofs proofs;
    arena *mem;
    pthread_mutex_t lock; /* of `mem` */
} proof_run;

static void prove_one(void *context, uint32_t index) {
    proof_run *run = context;
    rule_proof *item = &run->proofs.items[index];
    arena *mem = arena_new();
    double start = clock_seconds();
    const char *path = cache_path(mem, run->options, item);
    if (!read_cached(mem, path, &item->outcome)) {
        item->outcome = prove_rewrite(mem, item->readings.items, item->readings.count, run->options->effort);
        diag ignored;
        if (path && cache_headings[item->outcome.verdict]) {
            const char *contents =
                arena_printf(mem, "%s%s", cache_headings[item->outcome.verdict], item->outcome.detail);
            (void)file_write(path, contents, strlen(contents), &ignored);
        }
    }
    item->seconds = clock_seconds() - start;
    pthread_mutex_lock(&run->lock);
    item->outcome.detail = arena_strdup(run->mem, item->outcome.detail);
    pthread_mutex_unlock(&run->lock);
    arena_free(mem);
}

bool is_entry_of(const rule_proof *item, const rule *entry) {
    return item->where.line == entry->where.line && !strcmp(item->name, entry->name) &&
           !strcmp(item->where.file, entry->where.file);
}

static void add_reading(arena *mem, rule_proofs *proofs, rule_reading reading) {
    const rule *entry = reading.entry;
    vec_each (item, proofs) {
        if (!is_entry_of(item, entry))
            continue;
        uint128 digest = rule_digest(&reading);
        vec_each (other, &item->readings)
            if (digest && digest == rule_digest(other))
                return;
        vec_push(mem, &item->readings, reading);
        return;
    }
    vec_push(mem, proofs, (rule_proof){.name = entry->name, .where = entry->where});
    vec_push(mem, &vec_last(proofs).readings, reading);
}

rule_proofs list_rewrites(arena *mem, const chosen_rule_sets *sets) {
    rule_proofs proofs = {0};
    vec_each (set, sets)
        vec_each (entry, &set->chosen)
            if (rule_is_rewrite(*entry))
                add_reading(mem, &proofs, (rule_reading){set->rules, *entry});
    return proofs;
}

rule_proofs prove_rules(arena *mem, const chosen_rule_sets *sets, const proof_options *options) {
    proof_run run = {options, list_rewrites(mem, sets), mem, PTHREAD_MUTEX_INITIALIZER};
    parallel_run(&(parallel_job){run.proofs.count, options->threads, prove_one, options->progress, &run});
    return run.proofs;
}
