#include "support/cleanup.h"

#include "support/file.h"
#include "support/vec.h"

#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

enum { PAUSE_MICROSECONDS = 5000, MOST_PAUSES = 100 };

typedef VEC(pid_t) pid_vec;

/* Signals are sent to the whole process, so this is the process's too. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // NOLINT(*-avoid-non-const-global-variables)
static cleanup_item *items;                              // NOLINT(*-avoid-non-const-global-variables)

void cleanup_hold(void) {
    pthread_mutex_lock(&lock);
}

void cleanup_release(void) {
    pthread_mutex_unlock(&lock);
}

void cleanup_add(cleanup_item *item) {
    LL_PREPEND(items, item);
}

void cleanup_remove(const cleanup_item *item) {
    LL_DELETE(items, item);
}

/* 0 if the process has ended. */
static pid_t parent_of(pid_t id) {
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/stat", (int)id);
    FILE *status = fopen(line, "re");
    if (!status)
        return 0;
    size_t length = fread(line, 1, sizeof line - 1, status);
    fclose(status);
    line[length] = '\0';
    const char *name_end = strrchr(line, ')'); /* as in "12 (sh) S 11" */
    return name_end && strlen(name_end) > 4 && name_end[2] != 'Z' ? (pid_t)strtol(name_end + 4, NULL, 10) : 0;
}

/* Children stay in our process group, so that a terminal can stop them. So the group cannot be used to find them. */
static void add_descendants(arena *mem, pid_vec *family) {
    glob_t all;
    if (!family->count || glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &all) != 0)
        return;
    pid_t *ids = ARENA_ARRAY(mem, pid_t, all.gl_pathc);
    pid_t *parents = ARENA_ARRAY(mem, pid_t, all.gl_pathc);
    for (size_t i = 0; i < all.gl_pathc; i++) {
        ids[i] = (pid_t)strtol(all.gl_pathv[i] + strlen("/proc/"), NULL, 10);
        parents[i] = parent_of(ids[i]);
    }
    for (uint32_t member = 0; member < family->count; member++)
        for (size_t i = 0; i < all.gl_pathc; i++)
            if (parents[i] == family->items[member])
                vec_push(mem, family, ids[i]);
    globfree(&all);
}

/* Each gets a moment to remove its own files. */
static void end_processes(pid_vec family) {
    vec_each (id, &family)
        kill(*id, SIGTERM);
    uint32_t pauses = 0;
    vec_each (id, &family) {
        for (; parent_of(*id) && pauses < MOST_PAUSES; pauses++)
            usleep(PAUSE_MICROSECONDS);
        if (parent_of(*id))
            kill(*id, SIGKILL);
    }
}

void cleanup_run(void) {
    cleanup_hold();
    arena *mem = arena_new();
    pid_vec family = {0};
    for (const cleanup_item *item = items; item; item = item->next)
        if (item->child)
            vec_push(mem, &family, item->child);
    add_descendants(mem, &family);
    end_processes(family);
    for (const cleanup_item *item = items; item; item = item->next)
        if (item->folder)
            file_remove_tree(item->folder);
    arena_free(mem);
}
