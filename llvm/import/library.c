/* Intrinsics whose library routines need the stack: for results that they give through pointers, or for arguments. */
#include "llvm/import/importer.h"

typedef struct {
    const char *intrinsic, *routine;
    ir_type second;
} pointer_routine;

static const pointer_routine routines[] = {
    {"llvm.frexp.f32.i32", "frexpf", IR_I32},  {"llvm.frexp.f64.i32", "frexp", IR_I32},
    {"llvm.frexp.f128.i32", "frexpl", IR_I32}, {"llvm.modf.f32", "modff", IR_F32},
    {"llvm.modf.f64", "modf", IR_F64},         {"llvm.modf.f128", "modfl", IR_F128},
};

static memory_ref new_temporary(importer *im, ir_type type) {
    uint32_t size = ir_size(type) / 8;
    ir_builder at = import_builder(im);
    uint32_t slot = ir_add_slot(im->function, &(ir_slot){.size = size, .alignment = size});
    ir_value address = ir_build_slot(&at, ir_int(im->function->pointer_bits), slot);
    return (memory_ref){.address = address, .access.index = IR_UNNAMED_ACCESS, .alignment = size};
}

/* Not every C library has `sincos`. */
static void import_sine_and_cosine(importer *im, LLVMValueRef call) {
    ir_value angle = operand_of(im, call, 0);
    ir_type type = type_of(im, angle);
    if (type != IR_F32 && type != IR_F64 && type != IR_F128)
        import_refuse(im, "llvm.sincos of %s", ir_type_name(type).chars);
    const char *suffix = type == IR_F32 ? "f" : type == IR_F64 ? "" : "l";
    const char *both = arena_printf(im->mem, "sincos%s", suffix);
    ir_value *results = import_results(im, 2);
    if (!host_has_routine(im->host, both)) {
        results[0] = import_library_call(im, arena_printf(im->mem, "sin%s", suffix), type, &angle, 1);
        results[1] = import_library_call(im, arena_printf(im->mem, "cos%s", suffix), type, &angle, 1);
        return;
    }
    const memory_ref places[] = {new_temporary(im, type), new_temporary(im, type)};
    const ir_value arguments[] = {angle, places[0].address, places[1].address};
    (void)import_library_call(im, both, IR_I32, arguments, COUNT_OF(arguments));
    for (uint32_t i = 0; i < COUNT_OF(places); i++)
        results[i] = import_load_at(im, &places[i], 0, type);
}

bool import_pointer_routine(importer *im, LLVMValueRef call) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (!im->options->has_library || LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMStructTypeKind ||
        !LLVMIsAFunction(callee))
        return false;
    if (!strcmp(host_intrinsic_name(callee), "llvm.sincos")) {
        import_sine_and_cosine(im, call);
        return true;
    }
    size_t length = 0;
    const char *name = LLVMGetValueName2(callee, &length);
    for (const pointer_routine *found = routines; found < routines + COUNT_OF(routines); found++) {
        if (strcmp(found->intrinsic, name) != 0)
            continue;
        memory_ref second = new_temporary(im, found->second);
        const ir_value arguments[] = {operand_of(im, call, 0), second.address};
        ir_value *results = import_results(im, 2);
        results[0] = import_library_call(im, found->routine, type_of(im, arguments[0]), arguments, COUNT_OF(arguments));
        results[1] = import_load_at(im, &second, 0, found->second);
        return true;
    }
    return false;
}

ir_value import_fma_call(importer *im, LLVMValueRef call) {
    ir_type type = import_type_of(im, call);
    ir_value whole = emit_undefined(im, type);
    for (uint32_t lane = 0; lane < ir_lanes(type); lane++) {
        ir_value arguments[3];
        for (unsigned i = 0; i < COUNT_OF(arguments); i++)
            arguments[i] = import_lane(im, operand_of(im, call, i), lane);
        ir_value fused = import_library_call(im, "fma", IR_F64, arguments, COUNT_OF(arguments));
        whole = import_with_lane(im, whole, fused, lane);
    }
    return whole;
}
