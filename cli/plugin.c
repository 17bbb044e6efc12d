/* The plugin's command line, which is in the environment, and its reports. Each module has a client of its own. */
#include "cli/compile_options.h"
#include "cli/print.h"
#include "driver/stats.h"
#include "driver/targets.h"
#include "support/file.h"
#include "support/words.h"

#include <stdio.h>
#include <stdlib.h>

const cli_command *const cli_commands[] = {NULL};

typedef struct {
    arena *mem;
    const target *target;
    compile_options options;
    const char *stats;
    selection *run; /* NULL until there is a function */
    diag load_error;
    bool failed;
} client;

static void report(client *self, host_function *host, const diag *error) {
    self->failed = true;
    host_report_error(host, arena_printf(self->mem, "eqsel: %s", diag_text(self->mem, error)));
}

/* Not before there is a function, as many modules have none. */
static bool begin_once(client *self) {
    if (!self->run && !self->load_error.message[0]) {
        diag error;
        const session *loaded = session_new(self->mem, self->target, &self->options.session, &error);
        if (loaded)
            self->run = selection_begin(self->mem, loaded, NULL, &self->options.selection);
        else
            self->load_error = error;
    }
    return self->run != NULL;
}

static bool leaves_induction(void *context, const char *function) {
    client *self = context;
    return begin_once(self) && session_leaves_induction(self->run->jobs.session, function);
}

static bool select_one(void *context, host_function *host) {
    client *self = context;
    if (!self->failed && !begin_once(self))
        report(self, host, &self->load_error);
    if (self->failed)
        return false;
    bool built = selection_select(self->run, host);
    if (self->run->failed)
        report(self, host, &self->run->error);
    return built;
}

/* A build compiles many modules at once, so a path that ends with a slash is a folder with a file for each. */
static bool write_stats(const client *self, const char *module_name, diag *error) {
    text stats = {.mem = self->mem};
    stats_print(self->run, 0, &stats);
    const char *path = self->stats;
    if (path[strlen(path) - 1] == '/') {
        uint32_t hash = 0;
        vec_each (function, &self->run->functions)
            for (const char *at = arena_printf(self->mem, "%s %s", module_name, function->name); *at; at++)
                hash = hash * 31 + (unsigned char)*at;
        path = arena_printf(self->mem, "%s%.200s.%08x.json", path, basename(module_name), hash);
    }
    return file_write(path, text_string(&stats), stats.length, error);
}

/* Not through the host's diagnostics, where -Werror would make a fallback fail the build. */
static bool finish(void *context, const char *module_name, diag *error) {
    client *self = context;
    if (!self->run || self->failed)
        return true;
    string_vec warnings = {0};
    selection_list_fallbacks(self->run, text_printable(self->mem, module_name), &warnings);
    cli_report_selection(self->run, warnings);
    return !self->stats || !*self->stats || write_stats(self, module_name, error);
}

static void release(void *context) {
    client *self = context;
    if (self->run)
        selection_end(self->run);
    arena_free(self->mem);
}

bool plugin_client(const char *triple, host_client *made) {
    diag unknown;
    const target *chosen = target_find(triple, &unknown);
    if (!chosen)
        return false;
    arena *mem = arena_new();
    string_vec words = words_split(mem, getenv(PLUGIN_FLAGS));
    cli_arguments arguments = cli_parse(mem, &cli_plugin_command, (int)words.count, (char **)words.items);
    client *self = ARENA_NEW(mem, client);
    *self = (client){mem, chosen, cli_compile_options(&arguments), .stats = cli_value(&arguments, "--stats", NULL)};
    self->options.selection.timed = self->stats != NULL;
    self->options.selection.effort = cli_has(&arguments, "-O") ? self->options.codegen.level + 1 : 0;
    *made = (host_client){select_one,      finish, release, self, selection_chooses_induction(&self->options.selection),
                          leaves_induction};
    return true;
}
