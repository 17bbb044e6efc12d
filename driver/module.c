#include "driver/module.h"

#include "driver/targets.h"
#include "support/clock.h"

static const target *find_target(const module *opened, bool is_from_file, diag *error) {
    const char *triple = host_module_triple(opened->host);
    source_position where = {.file = opened->name};
    const target *found = target_find(triple, error);
    if (!*triple)
        diag_fail_at(error, where, "it has no target triple\nnote: give one, such as -mtriple=aarch64-linux-gnu");
    else if (!found && is_from_file)
        diag_fail_at(error, where, "%s", error->message);
    return found;
}

module *module_open(const ir_input *input, const codegen_options *options, diag *error) {
    double start = clock_seconds();
    arena *mem = arena_new();
    module *opened = ARENA_NEW(mem, module);
    *opened = (module){.mem = mem, .name = arena_strdup(mem, input->name)};
    opened->host = host_module_open(mem, input->name, input->bytes, input->size, options, &opened->warnings, error);
    opened->target = opened->host ? find_target(opened, !options->triple, error) : NULL;
    opened->parse_seconds = clock_seconds() - start;
    if (opened->target)
        return opened;
    module_free(opened);
    return NULL;
}

void module_free(module *opened) {
    if (opened->host)
        host_module_free(opened->host);
    arena_free(opened->mem);
}
