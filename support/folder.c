#include "support/folder.h"

#include "support/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* SIGPIPE goes to the thread that wrote, where nothing could clean up. So it waits until the folder is gone. */
static void defer_broken_pipes(temporary_folder *folder) {
    sigset_t broken;
    sigemptyset(&broken);
    sigaddset(&broken, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken, &folder->mask_before);
}

bool folder_open(arena *mem, temporary_folder *folder, diag *error) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    cleanup_hold();
    folder->path = mkdtemp(arena_printf(mem, "%s/eqsel-XXXXXX", parent));
    folder->cleanup = (cleanup_item){.folder = folder->path};
    if (folder->path) {
        cleanup_add(&folder->cleanup);
        defer_broken_pipes(folder);
    }
    cleanup_release();
    return folder->path || diag_fail(error, "cannot make a temporary folder in %s: %s", parent, strerror(errno));
}

void folder_close(const temporary_folder *folder) {
    cleanup_hold();
    file_remove_tree(folder->path);
    cleanup_remove(&folder->cleanup);
    cleanup_release();
    pthread_sigmask(SIG_SETMASK, &folder->mask_before, NULL);
}
