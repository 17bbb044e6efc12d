#include "bench/embedded.h"
#include "bench/workload.h"
#include "support/file.h"

#include <errno.h>
#include <fts.h>
#include <strings.h>

bool is_source_name(const char *name) {
    static const char *const suffixes[] = {".ll", ".bc", ".c", ".cc", ".cpp", ".cxx", ".cl", ".hip"};
    const char *suffix = strrchr(name, '.');
    for (size_t i = 0; suffix && i < COUNT_OF(suffixes); i++)
        if (!strcasecmp(suffix, suffixes[i]))
            return true;
    return false;
}

static int by_name(const FTSENT **left, const FTSENT **right) {
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

void sources_add_once(arena *mem, workload_source source, source_list *sources, uint32_t earlier) {
    for (uint32_t i = 0; i < earlier; i++)
        if (!strcmp(sources->items[i].path, source.path))
            return;
    vec_push(mem, sources, source);
}

bool sources_add(arena *mem, const char *path, source_list *sources, diag *error) {
    if (strrchr(path, '.') && !strcasecmp(strrchr(path, '.'), ".json"))
        return sources_add_database(mem, path, sources, error);
    FTS *walk = fts_open((char *[]){arena_strdup(mem, path), NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!walk)
        return diag_fail(error, "cannot read '%s': %s", path, strerror(errno));
    uint32_t earlier = sources->count;
    bool found = false;
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_errno) {
            ok = diag_fail(error, "cannot read '%s': %s", entry->fts_path, strerror(entry->fts_errno));
        } else if (entry->fts_info == FTS_F && is_source_name(entry->fts_name)) {
            const char *name = arena_strdup(mem, entry->fts_path);
            sources_add_once(mem, (workload_source){.name = name, .path = name}, sources, earlier);
            found = true;
        }
    }
    fts_close(walk);
    return ok &&
           (found ||
            diag_fail(error, "'%s' is not a .ll, .bc, .c, .cc, .cpp, .cxx, .cl or .hip file, and holds none", path));
}

/* A file of the suite starts with a comment that names its Debian packages. */
static const char *packages_of(arena *mem, const char *contents) {
    static const char label[] = "Needs: ";
    const char *first = strstr(contents, label) + strlen(label);
    return arena_strndup(mem, first, (size_t)(strstr(first, " */") - first));
}

bool sources_add_suite(arena *mem, const char *folder, const char *triple, source_list *sources, diag *error) {
    const target_tools *only = triple ? tools_for_triple(triple) : NULL;
    if (triple && !only)
        return diag_fail(error, "unsupported target '%s'", triple);
    for (const target_tools *const *each = all_tools; *each; each++)
        for (const embedded_file *file = bench_suite; file->path; file++) {
            const char *name = file->path;
            const char *suffix = strrchr(name, '.');
            const char *path = arena_printf(mem, "%s/%s", folder, name);
            if (!file_write(path, file->contents, strlen(file->contents), error))
                return false;
            if ((!only || only == *each) && !strcmp(suffix, (*each)->qemu ? ".c" : ".cl"))
                vec_push(mem, sources,
                         (workload_source){name, path, triple ? triple : (*each)->triple,
                                           .packages = packages_of(mem, file->contents)});
        }
    return true;
}
