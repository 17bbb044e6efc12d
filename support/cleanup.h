/* What must not outlive the process if a signal ends it. Nothing here handles signals: that is the program's choice. */
#pragma once
#include <sys/types.h>

typedef struct cleanup_item {
    pid_t child;        /* or 0 */
    const char *folder; /* or NULL */
    struct cleanup_item *next;
} cleanup_item;

/* Between these two, cleanup_run waits. Once it has started, cleanup_hold never returns. */
void cleanup_hold(void);
void cleanup_release(void);
/* Call both during a hold. The item stays the caller's. */
void cleanup_add(cleanup_item *item);
void cleanup_remove(const cleanup_item *item);

/* Ends the children with their descendants, and removes the folders. The process must then end. */
void cleanup_run(void);
