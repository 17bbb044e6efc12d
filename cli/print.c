#include "cli/print.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, LABEL_WIDTH = 32 };

static void erase_progress(void) {
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

static void print_excerpt(const diag *error) {
    int margin = fprintf(stderr, "%4u ", error->line);
    fprintf(stderr, "| %s\n", error->excerpt);
    if (!error->column || error->column > strlen(error->excerpt) + 1)
        return;
    fprintf(stderr, "%*s| ", margin, "");
    for (uint32_t index = 0; index + 1 < error->column; index++)
        fputc(error->excerpt[index] == '\t' ? '\t' : ' ', stderr);
    fputs("^\n", stderr);
}

int cli_fail(const diag *error) {
    erase_progress();
    fputs(error->file[0] ? error->file : "eqsel", stderr);
    if (error->line)
        fprintf(stderr, ":%u", error->line);
    if (error->line && error->column)
        fprintf(stderr, ":%u", error->column);
    /* A message's later lines are notes, which follow the source line. */
    int first_line = (int)strcspn(error->message, "\n");
    fprintf(stderr, ": error: %.*s\n", first_line, error->message);
    if (error->excerpt[0])
        print_excerpt(error);
    if (error->message[first_line])
        fprintf(stderr, "%s\n", error->message + first_line + 1);
    return EXIT_FAILURE;
}

void cli_warn(const char *format, ...) {
    erase_progress();
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    fputs("eqsel: warning: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
}

void cli_progress(const char *label, size_t done, size_t total) {
    if (done >= total) {
        erase_progress();
    } else if (isatty(STDERR_FILENO)) {
        char bar[BAR_WIDTH + 1] = {0};
        memset(bar, '#', done * BAR_WIDTH / total);
        fprintf(stderr, "\r[%-*s] %zu/%zu %.*s\033[K", BAR_WIDTH, bar, done, total, LABEL_WIDTH, label);
    }
}
