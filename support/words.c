#include "support/words.h"

#include "support/file.h"

#include <errno.h>
#include <stdarg.h>
#include <sys/stat.h>

/* Both are for all the files together, as a few that each name the next one twice would never end. */
enum { MOST_BYTES = 64 << 20, MOST_FILES = 4096 };

typedef struct open_file {
    struct stat status;
    const struct open_file *named_by;
} open_file;

typedef struct {
    arena *mem;
    string_vec words;
    size_t bytes, files;
    diag *error;
} expansion;

void words_add(arena *mem, string_vec *words, ...) {
    va_list more;
    va_start(more, words);
    for (const char *word = NULL; (word = va_arg(more, const char *));)
        vec_push(mem, words, word);
    va_end(more);
}

/* Copies one word without its quotes and escapes, and gives what follows it. */
static const char *unquote(const char *next, char *word) {
    for (char quote = 0; *next && (quote || !strchr(" \t\r\n", *next)); next++) {
        if (*next == '\\' && next[1])
            *word++ = *++next;
        else if (quote ? *next == quote : *next == '"' || *next == '\'')
            quote = (char)(quote ^ *next);
        else
            *word++ = *next;
    }
    *word = '\0';
    return *next ? next + 1 : next;
}

string_vec words_split(arena *mem, const char *line) {
    string_vec words = {0};
    char *word = line ? arena_strdup(mem, line) : NULL;
    while (line && *line) {
        line = unquote(line, word);
        if (*word) {
            vec_push(mem, &words, word);
            word += strlen(word) + 1;
        }
    }
    return words;
}

static const char *read_response_file(expansion *self, const char *path) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    text contents = {.mem = self->mem};
    if (!file_read(strcmp(path, "-") ? path : "./-", MOST_BYTES, &contents, self->error))
        return NULL;
    const char *chars = text_string(&contents);
    source_position where = {.file = path};
    self->bytes += contents.length;
    if (self->bytes > MOST_BYTES || ++self->files > MOST_FILES)
        diag_fail_at(self->error, where, "response files are over the limit of %d files and %d bytes in all",
                     MOST_FILES, MOST_BYTES);
    else if (strlen(chars) < contents.length)
        diag_fail_at(self->error, where, "a response file must be text in UTF-8, but this has a zero byte");
    else
        return chars + (strncmp(chars, byte_order_mark, strlen(byte_order_mark)) ? 0 : strlen(byte_order_mark));
    return NULL;
}

static bool expand(expansion *self, string_vec words, const open_file *within) {
    vec_each (word, &words) {
        const char *path = *word + 1;
        open_file file = {.named_by = within};
        if (**word != '@' || (stat(path, &file.status) != 0 && errno == ENOENT)) {
            vec_push(self->mem, &self->words, *word);
            continue;
        }
        for (const open_file *outer = within; outer; outer = outer->named_by)
            if (outer->status.st_dev == file.status.st_dev && outer->status.st_ino == file.status.st_ino)
                return diag_fail_at(self->error, (source_position){.file = path}, "this response file includes itself");
        const char *contents = read_response_file(self, path);
        if (!contents || !expand(self, words_split(self->mem, contents), &file))
            return false;
    }
    return true;
}

bool words_expand_response_files(arena *mem, string_vec *words, diag *error) {
    expansion self = {.mem = mem, .error = error};
    if (!expand(&self, *words, NULL))
        return false;
    *words = self.words;
    return true;
}
