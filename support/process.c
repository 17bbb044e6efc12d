#include "support/process.h"

#include "support/cleanup.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAM_COUNT = 3, SHARED = -1 };

/* Leaves the file's position at its start. */
static bool fill(int file, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(file, bytes + done, size - done, (off_t)done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

static bool drain(int file, text *out) {
    off_t size = lseek(file, 0, SEEK_END);
    if (size <= 0)
        return size == 0;
    char *bytes = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    if (bytes == MAP_FAILED)
        return false;
    text_append(out, bytes, (size_t)size);
    return munmap(bytes, (size_t)size) == 0;
}

static bool open_streams(const process *child, int *streams) {
    const bool own[STREAM_COUNT] = {child->input, child->output, child->errors};
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        if (own[stream] && (streams[stream] = memfd_create("eqsel", MFD_CLOEXEC)) < 0)
            return false;
    return !child->input || fill(streams[STDIN_FILENO], child->input, child->input_size);
}

static bool start(const process *child, const int *streams, pid_t *id) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        if (streams[stream] != SHARED)
            posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);

    /* The child must stay interruptible, though we block signals in order to clean up. */
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    arena *mem = arena_new();
    char **words = ARENA_ARRAY(mem, char *, child->words.count + 1);
    memcpy(words, child->words.items, child->words.count * sizeof *words);
    int failure = posix_spawnp(id, words[0], &actions, &attributes, words, environ);
    arena_free(mem);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    return !failure;
}

static bool await(pid_t id, int *status, double *cpu_seconds) {
    int ending = 0;
    struct rusage usage;
    if (TEMP_FAILURE_RETRY(wait4(id, &ending, 0, &usage)) < 0)
        return false;
    struct timeval used;
    timeradd(&usage.ru_utime, &usage.ru_stime, &used);
    *cpu_seconds = (double)used.tv_sec + 1e-6 * (double)used.tv_usec;
    *status = WIFSIGNALED(ending) ? PROCESS_SIGNALLED + WTERMSIG(ending) : WEXITSTATUS(ending);
    return true;
}

static bool start_and_await(const process *child, const int *streams, int *status, double *cpu_seconds) {
    cleanup_item running = {0};
    cleanup_hold();
    bool started = start(child, streams, &running.child);
    if (started)
        cleanup_add(&running);
    cleanup_release();
    if (!started)
        return false;
    bool ended = await(running.child, status, cpu_seconds);
    cleanup_hold();
    cleanup_remove(&running);
    cleanup_release();
    return ended;
}

bool process_run(const process *child, int *status, diag *error) {
    return process_run_timed(child, status, &(double){0}, error);
}

bool process_run_timed(const process *child, int *status, double *cpu_seconds, diag *error) {
    int streams[STREAM_COUNT] = {SHARED, SHARED, SHARED};
    bool ran = open_streams(child, streams) && start_and_await(child, streams, status, cpu_seconds) &&
               (!child->output || drain(streams[STDOUT_FILENO], child->output)) &&
               (!child->errors || drain(streams[STDERR_FILENO], child->errors));
    if (!ran)
        diag_fail(error, "cannot run '%s': %s", child->words.items[0], strerror(errno));
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        if (streams[stream] != SHARED)
            close(streams[stream]);
    return ran;
}

bool process_check(string_vec words, text *output, diag *error) {
    arena *mem = arena_new();
    text discarded = {.mem = mem};
    text errors = {.mem = mem};
    process child = {.words = words, .input = "", .output = output ? output : &discarded, .errors = &errors};
    int status = 0;
    bool ok = process_run(&child, &status, error);
    if (ok && status) {
        int length = (int)errors.length - (errors.length && errors.chars[errors.length - 1] == '\n');
        ok = diag_fail(error, "'%s' failed with status %d%s%.*s", words.items[0], status, length ? "\n" : "", length,
                       text_string(&errors));
    }
    arena_free(mem);
    return ok;
}
