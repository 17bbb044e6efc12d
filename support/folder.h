/* A temporary folder. Signals that would end the process wait until it has been removed. They still stop child
 * processes, when sent to the whole group as a terminal does. */
#pragma once
#include "support/arena.h"
#include "support/cleanup.h"
#include "support/diag.h"

#include <signal.h>

typedef struct {
    const char *path;
    cleanup_item cleanup;
    sigset_t deferred, before;
} temporary_folder;

/* Call it before starting threads. */
bool folder_open(arena *mem, temporary_folder *folder, diag *error);
/* Whether a signal is waiting, so that no more work should start. */
bool folder_is_interrupted(const temporary_folder *folder);
void folder_close(const temporary_folder *folder);
