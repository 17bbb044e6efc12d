#include "check/emulate/program.h"

#include "support/file.h"
#include "support/process.h"
#include "support/words.h"

static void print_type(text *out, ir_type type) {
    static const char *const floats[] = {"half", "float", "double", "", "fp128"};
    if (ir_is_vector(type))
        text_printf(out, "<%u x i%u>", ir_lanes(type), ir_bits(type));
    else
        text_puts(out, ir_is_float(type) ? floats[ir_bits(type) / 32] : ir_type_name(type).chars);
}

static void print_slot_address(text *out, uint32_t slot) {
    text_printf(out, "ptr getelementptr (i8, ptr @record, i32 %zu)\n",
                offsetof(probe_record, values) + slot * (size_t)PROBE_VALUE_BYTES);
}

/* The body of a function that calls %probe on the record's values, and puts its results in their place. */
static const char *caller_body(arena *mem, const probe *called) {
    text out = {.mem = mem};
    text arguments = {.mem = mem};
    text results = {.mem = mem};
    for (uint32_t i = 0; i < called->parameters.count; i++) {
        text_printf(&out, "  %%a%u = load ", i);
        print_type(&out, called->parameters.items[i]);
        text_puts(&out, ", ");
        print_slot_address(&out, i);
        text_puts(&arguments, i ? ", " : "");
        print_type(&arguments, called->parameters.items[i]);
        text_printf(&arguments, " %%a%u", i);
    }
    for (uint32_t i = 0; i < called->results.count; i++) {
        text_puts(&results, i ? ", " : "");
        print_type(&results, called->results.items[i]);
    }
    text_printf(&out, "  %%all = call {%s} %%probe(%s)\n", text_string(&results), text_string(&arguments));
    for (uint32_t i = 0; i < called->results.count; i++) {
        text_printf(&out, "  %%r%u = extractvalue {%s} %%all, %u\n  store ", i, text_string(&results), i);
        print_type(&out, called->results.items[i]);
        text_printf(&out, " %%r%u, ", i);
        print_slot_address(&out, i);
    }
    return text_string(&out);
}

static uint32_t number_of(const probe *one) {
    return one->runs.items[0].probe;
}

/* Reads a record, runs the probe that it names, and writes it back. */
static void print_main(text *out, uint32_t first, uint32_t count) {
    text_printf(out,
                "@record = global [%zu x i8] zeroinitializer, section \".record\", align 16\n"
                "declare i32 @read(i32, ptr, ptr)\n"
                "declare i32 @write(i32, ptr, ptr)\n"
                "define i32 @main() {\n"
                "  %%size = inttoptr i32 %zu to ptr\n"
                "  br label %%next\n"
                "next:\n"
                "  %%got = call i32 @read(i32 0, ptr @record, ptr %%size)\n"
                "  %%more = icmp sgt i32 %%got, 0\n"
                "  br i1 %%more, label %%run, label %%done\n"
                "run:\n"
                "  %%number = load i32, ptr getelementptr (i8, ptr @record, i32 %zu)\n"
                "  %%index = sub i32 %%number, %u\n"
                "  %%entry = getelementptr [%u x {ptr, ptr}], ptr @probes, i32 0, i32 %%index\n"
                "  %%second = getelementptr ptr, ptr %%entry, i32 1\n"
                "  %%caller = load ptr, ptr %%entry\n"
                "  %%probe = load ptr, ptr %%second\n"
                "  call void %%caller(ptr %%probe)\n"
                "  call i32 @write(i32 1, ptr @record, ptr %%size)\n"
                "  br label %%next\n"
                "done:\n"
                "  ret i32 0\n"
                "}\n",
                sizeof(probe_record), sizeof(probe_record), offsetof(probe_record, probe), first, count);
}

/* The probes' numbers are consecutive. Those with one signature share a caller. */
static void print_harness(text *out, const probe *probes, uint32_t count) {
    string_vec callers = {0};
    text table = {.mem = out->mem};
    for (uint32_t i = 0; i < count; i++) {
        const char *body = caller_body(out->mem, &probes[i]);
        uint32_t caller = 0;
        while (caller < callers.count && strcmp(callers.items[caller], body) != 0)
            caller++;
        if (caller == callers.count) {
            vec_push(out->mem, &callers, body);
            text_printf(out, "define void @caller%u(ptr %%probe) {\n%s  ret void\n}\n", caller, body);
        }
        text_printf(out, "declare void @probe%u()\n", number_of(&probes[i]));
        text_printf(&table, "%s{ptr, ptr} {ptr @caller%u, ptr @probe%u}", i ? ",\n" : "", caller,
                    number_of(&probes[i]));
    }
    text_printf(out, "@probes = constant [%u x {ptr, ptr}] [%s]\n", count, text_string(&table));
    print_main(out, count ? number_of(probes) : 0, count);
}

static const char *const file_names[] = {"probes.o", "harness.o", "program"};

static const char *file_path(arena *mem, const program_options *options, size_t file) {
    return arena_printf(mem, "%s/%s", options->folder, file_names[file]);
}

/* Fails with the first lines that the program wrote to standard error. */
static bool run_tool(string_vec words, const text *input, text *output, diag *error) {
    text errors = {.mem = output->mem};
    int status = 0;
    if (!process_run(&(process){words, text_string(input), input->length, output, &errors}, &status, error))
        return false;
    const char *complaint = strstr(text_string(&errors), "*** Bad machine code");
    return !status || diag_fail(error, "%s exited with %d: %.400s", words.items[0], status,
                                complaint ? complaint : text_string(&errors));
}

static bool compile_object(const program_options *options, const text *source, bool is_mir, diag *error) {
    arena *mem = source->mem;
    string_vec words = {0};
    words_add(mem, &words, "llc-22", "-O0", "-filetype=obj", arena_printf(mem, "-mtriple=%s", options->where->triple),
              arena_printf(mem, "-mattr=%s", options->features), "-o", file_path(mem, options, !is_mir), NULL);
    if (is_mir)
        words_add(mem, &words, "-x", "mir", "-start-before=finalize-isel", NULL);
    else
        words_add(mem, &words, "-fast-isel=0", "-global-isel=0", NULL);
    return run_tool(words, source, &(text){.mem = mem}, error);
}

bool run_probes(const program_options *options, const probe *probes, uint32_t count, text *records, diag *error) {
    arena *mem = arena_new();
    text mir = {.mem = mem};
    text harness = {.mem = mem};
    text inputs = {.mem = mem};
    for (uint32_t i = 0; i < count; i++) {
        text_puts(&mir, probes[i].mir);
        for (uint32_t run = 0; run < probes[i].runs.count; run += 2)
            text_append(&inputs, (const char *)&probes[i].runs.items[run], sizeof(probe_record));
    }
    print_harness(&harness, probes, count);
    string_vec link = {0};
    words_add(mem, &link, "clang-22", arena_printf(mem, "--target=%s", options->where->triple), "-static",
              "-fuse-ld=lld", arena_printf(mem, "-Wl,--section-start=.record=%#x", PROBE_ADDRESS),
              file_path(mem, options, 0), file_path(mem, options, 1), "-o", file_path(mem, options, 2), NULL);
    string_vec run = {0};
    words_add(mem, &run, options->where->qemu, "-cpu", "max", file_path(mem, options, 2), NULL);
    bool ok = compile_object(options, &mir, true, error) && compile_object(options, &harness, false, error) &&
              process_check(link, NULL, error) && run_tool(run, &inputs, records, error);
    if (ok && records->length != inputs.length)
        ok = diag_fail(error, "the program stopped early");
    arena_free(mem);
    return ok;
}
