#include "check/emulate/harness.h"

#include "check/run/machine.h"

#include <sys/prctl.h>

static const char *spelling_of(arena *mem, ir_type type) {
    static const char *const floats[] = {"half", "float", "double", "", "fp128"};
    if (ir_is_vector(type))
        return arena_printf(mem, "<%s%u x i%u>", ir_is_scalable(type) ? "vscale x " : "", ir_lanes(type),
                            ir_bits(type));
    return ir_is_float(type) ? floats[ir_bits(type) / 32] : arena_printf(mem, "i%u", ir_bits(type));
}

static void note_type(arena *mem, type_list *seen, ir_type type) {
    vec_each (known, seen)
        if (*known == type)
            return;
    vec_push(mem, seen, type);
}

static void print_outline(text *out, const probe *one, uint32_t index, type_list *seen) {
    text_printf(out, "define void @probe%u() nounwind {\n", index);
    for (uint32_t slot = 0; slot < one->parameters.count; slot++) {
        ir_type type = one->parameters.items[slot];
        note_type(out->mem, seen, type);
        const char *spelling = spelling_of(out->mem, type);
        text_printf(out, "  %%a%u = call %s @fetch%u.%s()\n", slot, spelling, slot, ir_type_name(type).chars);
    }
    for (uint32_t slot = 0; slot < one->results.count; slot++) {
        ir_type type = one->results.items[slot];
        note_type(out->mem, seen, type);
        text_printf(out, "  call void @deliver%u.%s(%s zeroinitializer)\n", slot, ir_type_name(type).chars,
                    spelling_of(out->mem, type));
    }
    /* A call whose result has no use would not take it. */
    for (uint32_t slot = 0; slot < one->parameters.count; slot++) {
        ir_type type = one->parameters.items[slot];
        text_printf(out, "  call void @deliver0.%s(%s %%a%u)\n", ir_type_name(type).chars, spelling_of(out->mem, type),
                    slot);
    }
    text_puts(out, "  ret void\n}\n");
}

static void print_accessors(text *out, ir_type type) {
    const char *spelling = spelling_of(out->mem, type);
    for (uint32_t slot = 0; slot < PROBE_VALUES; slot++) {
        const char *address = arena_printf(out->mem, "ptr getelementptr (i8, ptr @record, i32 %zu)",
                                           offsetof(probe_record, values) + slot * (size_t)PROBE_VALUE_BYTES);
        text_printf(out, "define %s @fetch%u.%s() {\n  %%v = load %s, %s\n  ret %s %%v\n}\n", spelling, slot,
                    ir_type_name(type).chars, spelling, address, spelling);
        text_printf(out, "define void @deliver%u.%s(%s %%v) {\n  store %s %%v, %s\n  ret void\n}\n", slot,
                    ir_type_name(type).chars, spelling, spelling, address);
    }
}

/* Reads a record, runs the probe that it names, and writes it back. */
static void print_main(text *out, uint32_t first, uint32_t count) {
    text_printf(out,
                "@record = global [%zu x i8] zeroinitializer, section \".record\", align 16\n"
                "declare i32 @read(i32, ptr, ptr)\n"
                "declare i32 @write(i32, ptr, ptr)\n"
                "declare i32 @prctl(i32, ...)\n"
                "define i32 @main() {\n"
                "  %%size = inttoptr i32 %zu to ptr\n"
                "  br label %%next\n"
                "next:\n"
                "  %%got = call i32 @read(i32 0, ptr @record, ptr %%size)\n"
                "  %%more = icmp sgt i32 %%got, 0\n"
                "  br i1 %%more, label %%prepare, label %%done\n"
                "prepare:\n"
                "  %%vscale = load i32, ptr getelementptr (i8, ptr @record, i32 %zu)\n"
                "  %%matters = icmp ne i32 %%vscale, 0\n"
                "  br i1 %%matters, label %%resize, label %%run\n"
                "resize:\n"
                "  %%bytes = mul i32 %%vscale, %d\n"
                "  %%length = inttoptr i32 %%bytes to ptr\n"
                "  call i32 (i32, ...) @prctl(i32 %d, ptr %%length)\n"
                "  br label %%run\n"
                "run:\n"
                "  %%number = load i32, ptr getelementptr (i8, ptr @record, i32 %zu)\n"
                "  %%index = sub i32 %%number, %u\n"
                "  %%entry = getelementptr [%u x ptr], ptr @probes, i32 0, i32 %%index\n"
                "  %%probe = load ptr, ptr %%entry\n"
                "  call void %%probe()\n"
                "  call i32 @write(i32 1, ptr @record, ptr %%size)\n"
                "  br label %%next\n"
                "done:\n"
                "  ret i32 0\n"
                "}\n",
                sizeof(probe_record), sizeof(probe_record), offsetof(probe_record, vscale), GRANULE_BITS / 8,
                PR_SVE_SET_VL, offsetof(probe_record, probe), first, count);
}

void harness_print(text *out, const probe *probes, uint32_t count) {
    type_list seen = {0};
    for (uint32_t i = 0; i < count; i++)
        print_outline(out, &probes[i], i, &seen);
    vec_each (type, &seen)
        print_accessors(out, *type);
    text_printf(out, "@probes = constant [%u x ptr] [", count);
    for (uint32_t i = 0; i < count; i++)
        text_printf(out, "%sptr @probe%u", i ? ", " : "", i);
    text_puts(out, "]\n");
    print_main(out, count ? probes->runs.items[0].probe : 0, count);
}
