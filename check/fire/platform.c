/* Tests have no LLVM function of their own, so LLVM lowers their library calls as if they were in an empty one. */
#include "check/fire/fire.h"
#include "targets/tools.h"
#include "llvm/import.h"

typedef struct {
    arena *mem;
    const selector *shared;
    platform *found;
} finder;

/* Importing teaches the host our operators for its target's nodes. */
static bool take_platform(void *context, host_function *host) {
    finder *self = context;
    const selector *shared = self->shared;
    const ir_pipeline pipeline = {shared->target->pass_options(shared->rules, 0), NULL};
    (void)ir_import(self->mem, host, shared->target, shared->rules, &pipeline, &(diag){0});
    self->found = host_platform(host);
    return false;
}

bool firing_platform_open(arena *mem, const selector *shared, firing_platform *made, diag *error) {
    static const char source[] = "define void @test() {\n  unreachable\n}\n";
    const target_tools *tools = tools_of(shared->target);
    codegen_options options = {tools->triple, shared->target->default_cpu, tools->test_features, .level = 2};
    finder self = {mem, shared, NULL};
    made->module = host_module_open(mem, "test", source, strlen(source), &options, ARENA_NEW(mem, string_vec), error);
    bool ok = made->module && host_module_compile(made->module, &(host_client){take_platform, .context = &self},
                                                  HOST_RETAINED, NULL, error);
    made->system = self.found;
    return ok;
}

void firing_platform_close(firing_platform *opened) {
    if (opened->module)
        host_module_free(opened->module);
}
