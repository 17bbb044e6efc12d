#include "cli/plugin_path.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>

#define PLUGIN "eqsel-llvm.so"

const char *cli_plugin_path(arena *mem, diag *error) {
    static const char *const folders[] = {".", EQSEL_PLUGIN_FOLDER};
    char program[PATH_MAX];
    const char *folder = realpath("/proc/self/exe", program) ? dirname(program) : ".";
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        char path[PATH_MAX];
        if (realpath(arena_printf(mem, "%s/%s/" PLUGIN, folder, folders[i]), path))
            return arena_strdup(mem, path);
    }
    diag_fail(error, "cannot find " PLUGIN " in %s or %s/" EQSEL_PLUGIN_FOLDER, folder, folder);
    return NULL;
}
