#include "support/folder.h"

#include "support/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};

bool folder_open(arena *mem, temporary_folder *folder, diag *error) {
    sigemptyset(&folder->deferred);
    for (size_t index = 0; index < COUNT_OF(endings); index++) {
        struct sigaction action;
        if (sigaction(endings[index], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&folder->deferred, endings[index]);
    }
    pthread_sigmask(SIG_BLOCK, &folder->deferred, &folder->before);

    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    cleanup_hold();
    folder->path = mkdtemp(arena_printf(mem, "%s/eqsel-XXXXXX", parent));
    folder->cleanup = (cleanup_item){.folder = folder->path};
    if (folder->path)
        cleanup_add(&folder->cleanup);
    cleanup_release();
    if (folder->path)
        return true;
    diag_fail(error, "cannot make a temporary folder in %s: %s", parent, strerror(errno));
    pthread_sigmask(SIG_SETMASK, &folder->before, NULL);
    return false;
}

bool folder_is_interrupted(const temporary_folder *folder) {
    sigset_t pending;
    sigpending(&pending);
    for (size_t index = 0; index < COUNT_OF(endings); index++)
        if (sigismember(&pending, endings[index]) && sigismember(&folder->deferred, endings[index]))
            return true;
    return false;
}

void folder_close(const temporary_folder *folder) {
    cleanup_hold();
    file_remove_tree(folder->path);
    cleanup_remove(&folder->cleanup);
    cleanup_release();
    pthread_sigmask(SIG_SETMASK, &folder->before, NULL);
}
