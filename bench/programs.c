#include "bench/programs.h"

#include "support/process.h"

#define uthash_malloc(size) arena_alloc_raw(self->mem, size)
#define uthash_free(pointer, size) ((void)0)
#include "support/hash.h"

typedef struct {
    const char *name;
    uint32_t file;
    UT_hash_handle hh;
} definition;

typedef struct {
    arena *mem;
    workload *const *files;
    uint32_t count;
} linker;

/* The first file to define a name is the one that provides it. */
static definition *index_definitions(const linker *self, const workload *program) {
    definition *table = NULL;
    for (uint32_t file = 0; file < self->count; file++) {
        if (self->files[file]->is_program || self->files[file]->machine != program->machine)
            continue;
        vec_each (name, &self->files[file]->defined) {
            definition *known;
            HASH_FIND_STR(table, *name, known);
            if (known)
                continue;
            known = arena_copy(self->mem, &(definition){*name, .file = file}, sizeof *known);
            HASH_ADD_KEYPTR(hh, table, known->name, strlen(known->name), known);
        }
    }
    return table;
}

static index_vec members_of(const linker *self, uint32_t program) {
    definition *table = index_definitions(self, self->files[program]);
    bool *taken = ARENA_ARRAY(self->mem, bool, self->count);
    index_vec members = {0};
    vec_push(self->mem, &members, program);
    for (uint32_t i = 0; i < members.count; i++) {
        vec_each (name, &self->files[members.items[i]]->undefined) {
            definition *found;
            HASH_FIND_STR(table, *name, found);
            if (found && !taken[found->file]) {
                taken[found->file] = true;
                vec_push(self->mem, &members, found->file);
            }
        }
    }
    return members;
}

static bool link_members(const linker *self, workload *program, index_vec members, bool *absorbed, diag *error) {
    const char *whole = arena_printf(self->mem, "%s.whole", program->ir);
    string_vec words = {0};
    words_add(self->mem, &words, "llvm-link-22", "-o", whole, NULL);
    vec_each (member, &members) {
        vec_push(self->mem, &words, self->files[*member]->ir);
        program->needs_cxx_library |= self->files[*member]->needs_cxx_library;
        absorbed[*member] |= member != members.items;
    }
    program->ir = whole;
    return process_check(words, NULL, error) ||
           diag_fail_at(error, (source_position){.file = program->name}, "%s", arena_strdup(self->mem, error->message));
}

bool programs_link(arena *mem, workload *const *files, uint32_t count, bool *absorbed, diag *error) {
    const linker self = {mem, files, count};
    for (uint32_t file = 0; file < count; file++) {
        index_vec members = files[file]->is_program ? members_of(&self, file) : (index_vec){0};
        if (members.count > 1 && !link_members(&self, files[file], members, absorbed, error))
            return false;
    }
    return true;
}
