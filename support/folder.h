/* A temporary folder, which cleanup_run also removes. */
#pragma once
#include "support/arena.h"
#include "support/cleanup.h"
#include "support/diag.h"

#include <signal.h>

typedef struct {
    const char *path;
    cleanup_item cleanup;
    sigset_t mask_before;
} temporary_folder;

/* The folder must not move until it is closed, on the same thread. */
bool folder_open(arena *mem, temporary_folder *folder, diag *error);
void folder_close(const temporary_folder *folder);
