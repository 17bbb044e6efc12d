#include "bench/tune/journal.h"

#include "bench/digest.h"
#include "driver/embedded.h"
#include "rules/cost_file.h"
#include "support/file.h"
#include "support/json.h"

#include <inttypes.h>
#include <unistd.h>

enum { JOURNAL_VERSION = 2, JOURNAL_LIMIT = 64 << 20 };

static void add_digest(text *key, const text *source) {
    text_printf(key, "%016" PRIx64, digest_of(source));
}

static bool add_file_digest(text *key, const char *path, diag *error) {
    text contents = {.mem = key->mem};
    bool ok = file_read(path, SIZE_MAX / 2, &contents, error);
    add_digest(key, &contents);
    return ok;
}

/* A digest of what the scores depend on, apart from the trial. */
static const char *search_key(const tuning *subject, const corpus *inputs, diag *error) {
    text settings = {.mem = inputs->mem};
    text_printf(&settings, "%s %s %llu ", EQSEL_VERSION, inputs->command ? inputs->command : metric_names[inputs->goal],
                (unsigned long long)inputs->seed);
    cost_model_write(subject->base, subject->rules, NULL, &settings);
    for (const embedded_file *file = embedded_files; file->path; file++)
        text_puts(&settings, file->contents);
    vec_each (line, &inputs->training_runs)
        text_printf(&settings, "train %s\n", *line);
    vec_each (line, &inputs->held_out_runs)
        text_printf(&settings, "test %s\n", *line);
    vec_each (flag, &inputs->how_to_run.link_flags)
        text_printf(&settings, "link %s\n", *flag);
    vec_each (flag, &inputs->selector.flags) {
        static const char rules[] = "--rules=";
        text_puts(&settings, *flag);
        if (!strncmp(*flag, rules, strlen(rules)) && !add_file_digest(&settings, *flag + strlen(rules), error))
            return NULL;
    }
    vec_each (file, &inputs->files) {
        string_vec words = llc_command_line(inputs->mem, &file->llc, (string_vec){0});
        vec_each (word, &words)
            text_puts(&settings, *word);
        if (!add_file_digest(&settings, file->ir, error))
            return NULL;
    }
    text key = {.mem = inputs->mem};
    add_digest(&key, &settings);
    return text_string(&key);
}

bool journal_open(journal *self, const char *path, const tuning *subject, const corpus *inputs, diag *error) {
    *self = (journal){.path = path};
    const char *key = search_key(subject, inputs, error);
    if (!key)
        return false;
    self->trials = json_object();
    self->whole = json_pack("{s:i,s:s,s:o}", "version", JOURNAL_VERSION, "search", key, "trials", self->trials);
    if (access(path, F_OK) != 0)
        return true;
    text contents = {.mem = inputs->mem};
    json_t *saved = file_read(path, JOURNAL_LIMIT, &contents, error) ? json_parse(path, &contents, error) : NULL;
    if (!saved)
        return false;
    self->stale = json_number_value(json_object_get(saved, "version")) != (double)JOURNAL_VERSION ||
                  !json_equal(json_object_get(saved, "search"), json_object_get(self->whole, "search"));
    if (!self->stale)
        json_object_update(self->trials, json_object_get(saved, "trials"));
    self->resumed = (uint32_t)json_object_size(self->trials);
    json_decref(saved);
    return true;
}

void journal_close(journal *self) {
    json_decref(self->whole);
    self->whole = self->trials = NULL;
}

static const char *trial_key(const text *trial) {
    text key = {.mem = trial->mem};
    add_digest(&key, trial);
    return key.chars;
}

json_t *journal_find(const journal *self, const text *trial) {
    return json_object_get(self->trials, trial_key(trial));
}

bool journal_add(journal *self, const text *trial, json_t *score, diag *error) {
    json_object_set_new(self->trials, trial_key(trial), score);
    text saved = {.mem = trial->mem};
    json_append(&saved, json_incref(self->whole), 0);
    return file_write(self->path, saved.chars, saved.length, error);
}
