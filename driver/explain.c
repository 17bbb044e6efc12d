#include "driver/explain.h"

#include "driver/imports.h"
#include "explain/assembly.h"
#include "targets/tools.h"

static bool find_function(const imported_module *imported, const char *name, uint32_t *found, diag *error) {
    const module *opened = imported->module;
    text known = {.mem = opened->mem};
    for (*found = 0; *found < imported->functions.count; ++*found) {
        const char *each = imported->functions.items[*found].name;
        if (name ? !strcmp(each, name) || (name[0] == '@' && !strcmp(each, name + 1)) : imported->functions.count == 1)
            return true;
        if (*found < 8)
            text_printf(&known, "%s'%s'", *found ? ", " : "; it has ", each);
    }
    const char *more = imported->functions.count > 8 ? " and more" : "";
    source_position where = {.file = opened->name};
    if (!name && imported->functions.count)
        return diag_fail_at(error, where, "name a function with --function%s%s", text_string(&known), more);
    return diag_fail_at(error, where, "it defines no function '%s'%s%s", name ? name : "", text_string(&known), more);
}

static json_t *explain_opened(module *opened, const compile_options *options, const char *name,
                              const explain_request *request, diag *error) {
    const session *loaded = session_new(opened->mem, opened->target, &options->session, error);
    const imported_module *imported = loaded ? module_import(opened, loaded, options->codegen.cpu, error) : NULL;
    uint32_t index = 0;
    if (!imported || !find_function(imported, name, &index, error))
        return NULL;
    const imported_function *function = &imported->functions.items[index];
    if (function->why_not) {
        diag_fail_at(error, (source_position){.file = opened->name}, "function '%s' is left to LLVM: %s",
                     function->name, function->why_not);
        return NULL;
    }
    explain_subject subject = {opened->name, function->host, &function->job, options->session.disabled_rules};
    return explain(opened->mem, &subject, request, error);
}

static bool add_assemblies(arena *mem, const ir_input *input, compile_options options, json_t *document, diag *error) {
    options.emit = EMIT_ASSEMBLY;
    compilation ours;
    text theirs = {.mem = mem};
    module *opened = compile(mem, input, &options, &ours, error) ? module_open(input, &options.codegen, error) : NULL;
    if (!opened)
        return false;
    bool ok = host_module_compile(opened->host, NULL, HOST_ASSEMBLY, &theirs, error);
    const char *comment = strstr(host_module_triple(opened->host), "-apple-") ? ";" : tools_of(opened->target)->comment;
    module_free(opened);
    explanation_add_assembly(mem, document, "eqsel", text_string(&ours.output), comment);
    explanation_add_assembly(mem, document, "llc", text_string(&theirs), comment);
    return ok;
}

json_t *explain_input(const ir_input *input, const compile_options *options, const char *name,
                      const explain_request *request, diag *error) {
    module *opened = module_open(input, &options->codegen, error);
    if (!opened)
        return NULL;
    json_t *document = explain_opened(opened, options, name, request, error);
    module_free(opened);
    if (!document || request->block || request->why_not)
        return document;
    arena *mem = arena_new();
    if (!add_assemblies(mem, input, *options, document, error)) {
        json_decref(document);
        document = NULL;
    }
    arena_free(mem);
    return document;
}
