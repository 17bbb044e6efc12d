#include "driver/eqsel.h"

#include "driver/compile.h"

struct eqsel_result {
    arena *mem;
    compilation made;
    const char *error;
};

static compile_options translate(arena *mem, const eqsel_options *options) {
    compile_options how = {
        .codegen = {.triple = options->triple,
                    .cpu = options->cpu,
                    .features = options->features,
                    .relocation_model = options->position_independent ? "pic" : NULL,
                    .level = 2,
                    .for_size = options->level == EQSEL_OS},
        .session = {.cost_file = options->cost_file},
        .selection = {.forbid_fallback = options->forbid_fallback},
        .emit = options->output == EQSEL_OBJECT ? EMIT_OBJECT : EMIT_ASSEMBLY,
        .want_stats = true,
    };
    if (options->level == EQSEL_O1 || options->level == EQSEL_O3)
        how.codegen.level = options->level == EQSEL_O1 ? 1 : 3;
    if (options->output == EQSEL_MACHINE_IR)
        how.emit = EMIT_MIR;
    for (const char *const *path = options->rule_files; path && *path; path++)
        vec_push(mem, &how.session.rule_files, *path);
    return how;
}

eqsel_result *eqsel_compile(const char *name, const void *ir, size_t size, const eqsel_options *options) {
    arena *mem = arena_new();
    eqsel_result *result = ARENA_NEW(mem, eqsel_result);
    result->mem = mem;
    ir_input input = {.name = name, .bytes = arena_strndup(mem, ir, size), .size = size};
    compile_options how = translate(mem, options ? options : &(eqsel_options){0});
    diag error;
    if (!compile(mem, &input, &how, &result->made, &error)) {
        result->error = diag_text(mem, &error);
        result->made.output.length = 0;
    }
    return result;
}

void eqsel_free(eqsel_result *result) {
    if (result)
        arena_free(result->mem);
}

const char *eqsel_error(const eqsel_result *result) {
    return result->error;
}

const char *eqsel_output(const eqsel_result *result, size_t *size) {
    if (size)
        *size = result->made.output.length;
    return text_string(&result->made.output);
}

const char *eqsel_warning(const eqsel_result *result, size_t index) {
    return index < result->made.warnings.count ? result->made.warnings.items[index] : NULL;
}

const char *eqsel_stats(const eqsel_result *result) {
    return text_string(&result->made.stats);
}

const char *eqsel_version(void) {
    return EQSEL_VERSION;
}
