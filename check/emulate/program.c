#include "check/emulate/program.h"

#include "check/emulate/harness.h"
#include "select/select.h"
#include "support/file.h"
#include "support/process.h"
#include "support/words.h"
#include "llvm/import.h"

typedef struct {
    const probe *probes;
    uint32_t count, built;
    arena *mem; /* for one probe */
    bool failed;
    diag *error;
} probe_builder;

static void add_call(arena *mem, machine_block *block, const ir_call *info, vreg *value) {
    machine_call call = {info, VREG_NONE, value, value, IR_NONE};
    vec_push(mem, &block->instructions,
             (machine_instruction){MACHINE_CALL, IR_NONE, .call = arena_copy(mem, &call, sizeof call)});
}

/* The probe's instructions go between the calls of its outline, which LLVM has lowered. */
static machine_function fill_outline(arena *mem, const probe *one, const ir_function *outline) {
    ir_function *ir = arena_copy(mem, outline, sizeof *outline);
    machine_function filled = one->code;
    filled.ir = ir;
    filled.blocks = ARENA_ARRAY(mem, machine_block, PROBE_BLOCKS);
    const ir_call *fetches = outline->calls.items;
    const ir_call *deliveries = fetches + one->parameters.count;
    for (uint32_t i = 0; i < one->parameters.count; i++)
        add_call(mem, filled.blocks, &fetches[i], &one->code.parameters[i]);
    vec_each (instruction, &one->code.blocks[0].instructions)
        vec_push(mem, &filled.blocks[0].instructions, *instruction);
    ir->blocks.count = ir->blocks.capacity = 0;
    ir->blocks.items = NULL;
    for (uint32_t index = 0; index < one->code.ir->blocks.count; index++) {
        ir_block block = one->code.ir->blocks.items[index];
        block.layout = index;
        block.source = outline->blocks.items[0].source;
        block.exit = outline->blocks.items[0].exit;
        vec_push(mem, &ir->blocks, block);
        vreg *returned = filled.blocks[index].returned = one->code.blocks[index].returned;
        for (uint32_t i = 0; returned && i < one->results.count; i++)
            add_call(mem, &filled.blocks[index], &deliveries[i], &returned[i]);
    }
    return filled;
}

/* The probes come first in the module. LLVM selects the rest. */
static bool build_probe(void *context, host_function *host) {
    probe_builder *self = context;
    if (self->failed || self->built == self->count)
        return false;
    arena_reset(self->mem);
    const probe *one = &self->probes[self->built++];
    const target *chosen = one->code.target;
    const ir_pipeline pipeline = {chosen->pass_options(one->code.rules, one->code.features), NULL};
    const ir_function *outline = ir_import(self->mem, host, chosen, one->code.rules, &pipeline, self->error);
    const mir_function *code = NULL;
    if (outline) {
        machine_function filled = fill_outline(self->mem, one, outline);
        filled.system = host_platform(host);
        code = machine_emit(self->mem, &filled, self->error);
    }
    self->failed = !code || !host_build(host, code, self->error);
    return !self->failed;
}

static bool compile_probes(const program_options *options, const probe *probes, uint32_t count, text *object,
                           diag *error) {
    arena *mem = object->mem;
    text source = {.mem = mem};
    harness_print(&source, probes, count);
    string_vec warnings = {0};
    host_module *module =
        host_module_open(mem, "probes", text_string(&source), source.length, &options->code, &warnings, error);
    if (!module)
        return false;
    probe_builder builder = {probes, count, .mem = arena_new(), .error = error};
    bool ok = host_module_compile(module, &(host_client){build_probe, .context = &builder}, HOST_OBJECT, object, error);
    host_module_free(module);
    arena_free(builder.mem);
    return ok && !builder.failed;
}

/* Fails with the first lines that the program wrote to standard error. */
static bool run_tool(string_vec words, const text *input, text *output, diag *error) {
    text errors = {.mem = output->mem};
    int status = 0;
    if (!process_run(&(process){words, text_string(input), input->length, output, &errors}, &status, error))
        return false;
    return !status || diag_fail(error, "%s exited with %d: %.400s", words.items[0], status, text_string(&errors));
}

bool run_probes(const program_options *options, const probe *probes, uint32_t count, text *records, diag *error) {
    arena *mem = arena_new();
    text inputs = {.mem = mem};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t run = 0; run < probes[i].runs.count; run += 2)
            text_append(&inputs, (const char *)&probes[i].runs.items[run], sizeof(probe_record));
    const char *object_path = arena_printf(mem, "%s/probes.o", options->folder);
    const char *program = arena_printf(mem, "%s/program", options->folder);
    string_vec link = {0};
    words_add(mem, &link, "clang-22", arena_printf(mem, "--target=%s", options->where->triple), "-static",
              "-fuse-ld=lld", arena_printf(mem, "-Wl,--section-start=.record=%#x", PROBE_ADDRESS), object_path, "-o",
              program, NULL);
    string_vec run = {0};
    /* A wrong instruction can loop for ever. */
    words_add(mem, &run, "timeout", "30", options->where->qemu, "-cpu", "max", program, NULL);
    text object = {.mem = mem};
    bool ok = compile_probes(options, probes, count, &object, error) &&
              file_write(object_path, object.chars, object.length, error) && process_check(link, NULL, error) &&
              run_tool(run, &inputs, records, error);
    if (ok && records->length != inputs.length)
        ok = diag_fail(error, "the program stopped early");
    arena_free(mem);
    return ok;
}
