#include "bench/tune/preview.h"

#include "bench/digest.h"
#include "driver/jobs.h"
#include "driver/module.h"
#include "mir/print.h"

struct preview {
    const tuning *subject;
    preview_visitor visitor;
    job_maker jobs;
    arena *scratch, *block_mem;
    failed_matches *failures;
    host_function *host; /* the one in hand: LLVM's analyses of it do not outlast the visit */
    bool *used;
    previewed_code code;
};

static void mark_tile(const rule *tile, bool *used) {
    vec_each (cost, &tile->costs)
        used[cost->timing] = true;
}

static void mark_timings(const machine_function *function, bool *used) {
    vec_each (operand, &function->operands)
        mark_tile(operand->tile, used);
    for (uint32_t block = 0; block < function->ir->blocks.count; block++)
        vec_each (instruction, &function->blocks[block].instructions)
            if (instruction->kind == MACHINE_TILE)
                mark_tile(instruction->use.tile, used);
}

static uint32_t count_calls(const machine_function *function) {
    uint32_t calls = 0;
    for (uint32_t block = 0; block < function->ir->blocks.count; block++)
        vec_each (instruction, &function->blocks[block].instructions)
            calls += instruction->call != NULL;
    return calls;
}

static uint64_t digest_code(arena *mem, const mir_function *code) {
    text listing = {.mem = mem};
    for (uint32_t block = 0; block < code->ir->blocks.count; block++) {
        text_putc(&listing, ':');
        vec_each (instruction, &code->blocks[block].instructions) {
            mir_print_instruction(code, instruction, &listing);
            text_putc(&listing, '\n');
        }
    }
    return digest_of(&listing) | 1;
}

static void select_fresh(void *context, host_function *host) {
    preview *self = context;
    select_job job;
    diag why_not;
    if (!job_make(&self->jobs, self->scratch, host, &job, &why_not))
        return;
    job.stats = &(select_stats){0};
    job.block_mem = self->block_mem;
    job.failures = self->failures;
    const machine_function *selected = select_function(self->scratch, &job, &why_not);
    const mir_function *code = selected ? machine_emit(self->scratch, selected, &why_not) : NULL;
    if (!code)
        return;
    mark_timings(selected, self->used);
    self->code = (previewed_code){digest_code(self->scratch, code), count_calls(selected)};
}

previewed_code preview_select(preview *function, cost_settings settings, bool *used) {
    arena_reset(function->scratch);
    const tuning *subject = function->subject;
    function->jobs.costs = cost_model_with(function->scratch, subject->base, subject->rules, settings);
    function->used = used;
    function->code = (previewed_code){0};
    host_rehearse(function->host, select_fresh, function);
    return function->code;
}

static bool visit(void *context, host_function *host) {
    preview *self = context;
    self->host = host;
    self->visitor.visit(self->visitor.context, self, host_describe(host)->name);
    return false;
}

static bool leaves_induction(void *context, const char *name) {
    const preview_visitor *visitor = &((const preview *)context)->visitor;
    return visitor->leaves_induction && visitor->leaves_induction(visitor->context, name);
}

bool preview_program(const tuning *subject, const workload *program, preview_visitor visitor, diag *error) {
    arena *scratch = arena_new();
    ir_input input;
    module *opened = input_read(scratch, program->ir, &input, error) ? module_open(&input, &program->llc, error) : NULL;
    bool ok = opened != NULL;
    if (ok) {
        preview self = {subject, visitor, {opened->mem, subject->session, .cpu = program->llc.cpu}, .scratch = scratch};
        self.block_mem = arena_new_large();
        self.failures = ARENA_NEW(opened->mem, failed_matches);
        host_client client = {visit, .context = &self, .chooses_induction = true, .leaves_induction = leaves_induction};
        ok = host_module_compile(opened->host, &client, HOST_RETAINED, NULL, error);
        arena_free(self.block_mem);
        module_free(opened);
    }
    arena_free(scratch);
    return ok;
}
