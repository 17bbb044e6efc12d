#include "support/file.h"

#include "support/cleanup.h"
#include "support/vec.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 20, OPEN_FOLDERS = 8 };

typedef VEC(char *) block_vec;

static bool failed(const char *path, const char *action, diag *error) {
    return diag_fail_at(error, (source_position){.file = path}, "cannot %s it: %s", action, strerror(errno));
}

static bool too_long(const char *path, size_t limit, diag *error) {
    return diag_fail_at(error, (source_position){.file = path}, "it is over the limit of %zu bytes", limit);
}

/* Reads at most `most` bytes. False if memory ran out. */
static bool read_blocks(FILE *stream, size_t most, arena *mem, block_vec *blocks, size_t *size) {
    while (*size < most && !feof(stream) && !ferror(stream)) {
        char *block = mmap(NULL, BLOCK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (block == MAP_FAILED)
            return false;
        vec_push(mem, blocks, block);
        *size += fread(block, 1, most - *size < BLOCK_BYTES ? most - *size : BLOCK_BYTES, stream);
    }
    return !ferror(stream);
}

/* Each block is given back as soon as it is copied, so that the input is never held twice. */
static bool read_stream(FILE *stream, const char *path, size_t limit, text *out, diag *error) {
    struct stat status;
    if (fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size - ftello(stream) > (off_t)limit)
        return too_long(path, limit, error);
    block_vec blocks = {0};
    size_t size = 0;
    bool ok = (read_blocks(stream, limit + 1, out->mem, &blocks, &size) || failed(path, "read", error)) &&
              (size <= limit || too_long(path, limit, error));
    if (ok)
        text_reserve(out, size);
    vec_each (block, &blocks) {
        size_t length = size < BLOCK_BYTES ? size : BLOCK_BYTES;
        if (ok)
            text_append(out, *block, length);
        size -= length;
        munmap(*block, BLOCK_BYTES);
    }
    return ok;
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

static bool write_standard_output(const char *bytes, size_t size, diag *error) {
    if (fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0)
        return true;
    clearerr(stdout); /* it is reported once, here */
    return failed("<stdout>", "write", error);
}

/* The temporary name is not made from the file's, which may already be as long as a name can be. */
static bool replace(const char *path, const char *bytes, size_t size, diag *error) {
    unsigned long long unique = (unsigned long long)gettid();
    (void)!getrandom(&unique, sizeof unique, GRND_NONBLOCK);
    arena *mem = arena_new();
    const char *slash = strrchr(path, '/');
    const char *temporary = arena_printf(mem, "%.*s.eqsel-%llx", slash ? (int)(slash + 1 - path) : 0, path, unique);
    bool ok = write_and_close(fopen(temporary, "wbxe"), bytes, size) && rename(temporary, path) == 0;
    if (!ok) {
        failed(path, "write", error);
        unlink(temporary);
    }
    arena_free(mem);
    return ok;
}

static bool overwrite(const char *path, const char *bytes, size_t size, diag *error) {
    return write_and_close(fopen(path, "wbe"), bytes, size) || failed(path, "write", error);
}

bool file_write(const char *path, const char *bytes, size_t size, diag *error) {
    if (!strcmp(path, "-"))
        return write_standard_output(bytes, size, error);
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return overwrite(path, bytes, size, error); /* a pipe may block for ever, so a signal must not wait for it */
    bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    cleanup_hold();
    bool ok = (is_link ? overwrite : replace)(path, bytes, size, error);
    cleanup_release();
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    (void)remove(path);
    return 0;
}

void file_remove_tree(const char *path) {
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
