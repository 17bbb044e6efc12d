#include "cli/signals.h"

#include "cli/print.h"
#include "support/arena.h"
#include "support/cleanup.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static const char *_Atomic last_words; // NOLINT(*-avoid-non-const-global-variables)

/* Not those that our parent ignores, as nohup does. */
static sigset_t ending_signals(void) {
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t set;
    sigemptyset(&set);
    for (size_t index = 0; index < COUNT_OF(endings); index++) {
        struct sigaction action;
        if (sigaction(endings[index], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, endings[index]);
    }
    return set;
}

/* A thread rather than a handler: it may call anything, and no library can replace it. */
static void *watch(void *unused) {
    sigset_t set = ending_signals();
    int number = 0;
    if (sigwait(&set, &number) != 0)
        return unused;
    cleanup_run();
    const char *note = last_words;
    if (note)
        cli_warn("%s", note);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    raise(number);
    _exit(128 + number); /* the first process of a container outlives its own signals */
}

void cli_watch_signals(void) {
    sigset_t set = ending_signals();
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &set, &before);
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, watch, NULL) == 0)
        pthread_detach(watcher);
    else
        pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void cli_note_on_signal(const char *note) {
    last_words = note;
}
