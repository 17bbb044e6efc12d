#include "support/file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool failed(const char *path, const char *action, diag *error) {
    return diag_fail_at(error, (source_position){.file = path}, "cannot %s it: %s", action, strerror(errno));
}

static bool read_stream(FILE *stream, const char *path, size_t limit, text *out, diag *error) {
    char block[1 << 16];
    for (size_t total = 0; !feof(stream);) {
        size_t size = fread(block, 1, sizeof block, stream);
        if (ferror(stream))
            return failed(path, "read", error);
        total += size;
        if (total > limit)
            return diag_fail_at(error, (source_position){.file = path}, "it is over the limit of %zu bytes", limit);
        text_append(out, block, size);
    }
    return true;
}

bool file_read(const char *path, size_t limit, text *out, diag *error) {
    if (!strcmp(path, "-"))
        return read_stream(stdin, "<stdin>", limit, out, error);
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return failed(path, "read", error);
    bool ok = read_stream(stream, path, limit, out, error);
    fclose(stream);
    return ok;
}

static bool write_and_close(FILE *stream, const char *bytes, size_t size) {
    if (!stream)
        return false;
    bool written = fwrite(bytes, 1, size, stream) == size;
    return fclose(stream) == 0 && written;
}

bool file_write(const char *path, const char *bytes, size_t size, diag *error) {
    if (!strcmp(path, "-"))
        return (fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0) || failed("<stdout>", "write", error);
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_and_close(fopen(path, "wbe"), bytes, size) || failed(path, "write", error);

    char temporary[PATH_MAX + 32];
    snprintf(temporary, sizeof temporary, "%s.%d.tmp", path, (int)gettid());
    if (write_and_close(fopen(temporary, "wbe"), bytes, size) && rename(temporary, path) == 0)
        return true;
    failed(path, "write", error);
    unlink(temporary);
    return false;
}
