#include "driver/imports.h"

typedef struct {
    job_maker jobs;
    imported_module *made;
} module_importer;

static bool import_one(void *context, host_function *host) {
    module_importer *self = context;
    arena *mem = self->jobs.mem;
    imported_function function = {host_describe(host)->name, .host = host};
    diag why_not;
    if (!job_make(&self->jobs, mem, host, &function.job, &why_not))
        function.why_not = arena_strdup(mem, why_not.message);
    vec_push(mem, &self->made->functions, function);
    return false;
}

static bool leaves_induction(void *context, const char *function) {
    return session_leaves_induction(((const module_importer *)context)->jobs.session, function);
}

static const imported_module *import_all(module *opened, const session *loaded, const char *cpu, host_output kind,
                                         diag *error) {
    module_importer self = {{opened->mem, loaded, .cpu = cpu, .keeps_imported = true},
                            ARENA_NEW(opened->mem, imported_module)};
    *self.made = (imported_module){loaded, opened, {0}};
    host_client client = {import_one, .context = &self, .chooses_induction = true,
                          .leaves_induction = leaves_induction};
    return host_module_compile(opened->host, &client, kind, NULL, error) ? self.made : NULL;
}

const imported_module *module_import(module *opened, const session *loaded, const char *cpu, diag *error) {
    return import_all(opened, loaded, cpu, HOST_RETAINED, error);
}

const imported_module *module_import_as_given(module *opened, const session *loaded, const char *cpu, diag *error) {
    return import_all(opened, loaded, cpu, HOST_AS_GIVEN, error);
}
