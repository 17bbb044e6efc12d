#include "driver/module.h"

#include "driver/targets.h"
#include "driver/yaml.h"
#include "support/clock.h"
#include "support/process.h"

#include <stdlib.h>

static const target *find_target(arena *mem, const ir_input *input, const llc_options *options, const char **triple,
                                 diag *error) {
    bool stated = true;
    const char *given = options->triple ? options->triple : input_triple(mem, input, &stated, error);
    if (!given)
        return NULL;
    *triple = triple_normalise(mem, given);
    const target *found = target_find(*triple, error);
    if (found || options->triple)
        return found;

    /* A file that is not IR at all has no triple either, and deserves that message instead. */
    text output = {.mem = mem};
    string_vec flags = {0};
    string_vec warnings = {0};
    vec_push(mem, &flags, "-stop-before=pre-isel-intrinsic-lowering");
    if (stated)
        diag_fail_at(error, (source_position){.file = input->name}, "%s", error->message);
    else if (llc_run_ir(mem, &(llc_options){.program = options->program}, flags, input, &output, &warnings, error))
        diag_fail_at(error, (source_position){.file = input->name},
                     "it has no target triple\nnote: give one, such as -mtriple=aarch64-linux-gnu");
    return NULL;
}

const target *module_target(arena *mem, const ir_input *input, const llc_options *options, diag *error) {
    const char *triple = NULL;
    return find_target(mem, input, options, &triple, error);
}

/* Runs llc up to a pass. Gives the IR at that point, and in `documents` what llc says of each function. */
static bool run_until(module *opened, const char *pass, ir_input *ir, const char **documents, diag *error) {
    string_vec flags = {0};
    words_add(opened->mem, &flags, arena_printf(opened->mem, "-stop-before=%s", pass), "-simplify-mir", NULL);
    text output = {.mem = opened->mem};
    if (!llc_run_ir(opened->mem, &opened->llc, flags, ir, &output, &opened->warnings, error))
        return false;
    *ir = (ir_input){.name = opened->name, .bytes = output.chars};
    *documents = output.length ? yaml_unindent_ir(output.chars, &ir->size) : NULL;
    return *documents || (llc_check_version(&opened->llc, error) && diag_fail(error, "llc printed no Machine IR"));
}

/* llc reads the input first, because only it knows the data layout that gives unstated alignments. */
static bool mark_for_size(module *opened, ir_input *ir, diag *error) {
    const char *documents = NULL;
    return run_until(opened, "pre-isel-intrinsic-lowering", ir, &documents, error) &&
           input_mark_for_size(opened->mem, ir, error);
}

static bool is_set_to(const char *setting, const char *value) {
    return setting && !strcmp(setting, value);
}

static bool has_small_code_model(const module *opened, const char *ir) {
    static const char module_flag[] = "!\"Code Model\", i32 ";
    enum { SMALL = 1 };
    if (opened->llc.code_model)
        return is_set_to(opened->llc.code_model, "small");
    const char *flag = strstr(ir, module_flag);
    return !flag || strtol(flag + strlen(module_flag), NULL, 10) == SMALL;
}

static const char *find_refusal(const module *opened, const char *ir) {
    const char *relocation = opened->llc.relocation_model;
    if (relocation && !is_set_to(relocation, "static") && !is_set_to(relocation, "pic"))
        return arena_printf(opened->mem, "the relocation model '%s'", relocation);
    if (!has_small_code_model(opened, ir))
        return "a code model other than 'small'";
    if (is_set_to(opened->llc.float_abi, "soft"))
        return "the soft-float calling convention";
    return opened->target->refuse_triple(opened->triple);
}

static void list_functions(module *opened, const char *documents) {
    yaml_alignments alignments = yaml_read_alignments(opened->mem, documents);
    for (uint32_t index = 0; index < ir_module_function_count(opened->ir); index++) {
        ir_function_summary summary = ir_module_function(opened->ir, index);
        vec_push(opened->mem, &opened->functions,
                 (module_function){summary, yaml_alignment(&alignments, summary.name)});
    }
}

static bool prepare(module *opened, ir_input ir, diag *error) {
    double start = clock_seconds();
    /* The default program has the version in its name, and is asked only if it fails. */
    if (opened->llc.program && !llc_check_version(&opened->llc, error))
        return false;
    opened->target = find_target(opened->mem, &ir, &opened->llc, &opened->triple, error);
    const char *documents = NULL;
    if (!opened->target || (opened->llc.for_size && !mark_for_size(opened, &ir, error)) ||
        !run_until(opened, opened->target->stop_before, &ir, &documents, error))
        return false;
    opened->llc_seconds = clock_seconds() - start;

    opened->ir = ir_module_parse("pre-selection IR", ir.bytes, ir.size, error);
    if (!opened->ir)
        return false;
    opened->refusal = find_refusal(opened, ir.bytes);
    opened->position_independent = is_set_to(opened->llc.relocation_model, "pic");
    list_functions(opened, documents);
    opened->parse_seconds = clock_seconds() - start - opened->llc_seconds;
    return true;
}

module *module_open(const ir_input *input, const llc_options *options, diag *error) {
    arena *mem = arena_new();
    module *opened = ARENA_NEW(mem, module);
    *opened = (module){.mem = mem, .name = arena_strdup(mem, input->name), .llc = *options};
    if (prepare(opened, *input, error))
        return opened;
    module_free(opened);
    return NULL;
}

void module_free(module *opened) {
    if (opened->ir)
        ir_module_free(opened->ir);
    arena_free(opened->mem);
}

static void print_document(const module_function *function, const char *document, text *out) {
    text_printf(out, "---\nalignment: %u\n", function->alignment);
    if (document) {
        text_puts(out, document + strlen("---\n"));
        return;
    }
    /* Without a document, the function's local labels would collide with another's. */
    text_puts(out, "name: ");
    yaml_print_string(out, function->summary.name);
    text_puts(out, "\ntracksRegLiveness: true\nisSSA: true\nnoPhis: false\nnoVRegs: false\n...\n");
}

/* llc numbers the functions without a document from 0 again. Stand-ins, which it does not emit, take those numbers. */
static void print_stand_ins(uint32_t count, text *ir, text *documents) {
    for (uint32_t index = 0; index < count; index++) {
        text_printf(ir, "define available_externally void @eqsel.stand.in.%u() { unreachable }\n", index);
        text_printf(documents, "---\nname: eqsel.stand.in.%u\n...\n", index);
    }
}

void module_print_mir(module *opened, const char *const *documents, text *out) {
    bool omits = opened->target->leaves_without_document;
    uint32_t left = 0;
    for (uint32_t index = 0; index < opened->functions.count; index++) {
        if (!documents[index])
            ir_module_leave_to_llvm(opened->ir, index);
        left += !documents[index];
    }
    text ir = {.mem = arena_new()};
    ir_module_print(opened->ir, &ir);
    text stand_ins = {.mem = ir.mem};
    print_stand_ins(omits ? left : 0, &ir, &stand_ins);
    yaml_print_ir(out, text_string(&ir));
    text_puts(out, text_string(&stand_ins));
    arena_free(ir.mem);
    for (uint32_t index = 0; index < opened->functions.count; index++)
        if (documents[index] || !omits)
            print_document(&opened->functions.items[index], documents[index], out);
}

bool module_finish(module *opened, const text *mir, bool as_object, text *out, diag *error) {
    const target *chosen = opened->target;
    const char *start =
        opened->llc.level < 2 && chosen->start_before_below_o2 ? chosen->start_before_below_o2 : chosen->start_before;
    string_vec flags = {0};
    words_add(opened->mem, &flags, arena_printf(opened->mem, "-start-before=%s", start),
              as_object ? "-filetype=obj" : "-filetype=asm", NULL);
    return llc_run_mir(opened->mem, &opened->llc, flags, opened->name, mir, out, &opened->warnings, error);
}
