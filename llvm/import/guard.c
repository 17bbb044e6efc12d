/* The stack protector. LLVM's pass has put its value in a slot, and may have left the checks to the selector. */
#include "llvm/import/importer.h"

static memory_ref guard_ref(importer *im) {
    ir_builder at = import_builder(im);
    uint32_t bits = im->function->pointer_bits;
    const ir_slot *slot = &im->function->slots.items[im->guard_slot];
    memory_ref found = {ir_build_slot(&at, ir_int(bits), im->guard_slot), .alignment = slot->alignment};
    found.access.index =
        ir_add_access(im->function, &(ir_access_entry){.pointer = slot->alloca, .size = bits / 8}) & IR_UNNAMED_ACCESS;
    found.access.is_volatile = true;
    return found;
}

ir_value import_guard(importer *im) {
    ir_type word = ir_int(im->function->pointer_bits);
    LLVMValueRef variable = host_guard_variable(im->host);
    if (!variable)
        return import_own_intrinsic(im, "llvm.stackguard", false, word, NULL, 0);
    memory_ref from = import_memory_ref(im, variable, ir_bits(word) / 8, ir_bits(word) / 8);
    from.access.is_volatile = true;
    from.access.invariant = false;
    return import_load_at(im, &from, 0, word);
}

void import_store_guard(importer *im, LLVMValueRef call) {
    LLVMValueRef alloca = LLVMGetOperand(call, 1);
    const binding *slot = LLVMIsAAllocaInst(alloca) ? pointer_map_get(&im->known, alloca) : NULL;
    if (!slot || !slot->remade)
        import_refuse(im, "a stack guard outside a static alloca");
    im->guard_slot = (ir_slot_descriptor){.bits = slot->descriptor}.index;
    im->function->slots.items[im->guard_slot].is_guard = true;
    ir_value value = operand_of(im, call, 0);
    memory_ref to = guard_ref(im);
    import_store_at(im, &to, 0, value);
}

ir_value import_guard_is_broken(importer *im) {
    if (im->guard_slot == IR_NONE)
        import_refuse(im, "a stack protector without a slot");
    memory_ref from = guard_ref(im);
    ir_value kept = import_load_at(im, &from, 0, ir_int(im->function->pointer_bits));
    return emit_test(im, IR_NE, import_guard(im), kept);
}

void import_guard_failure(importer *im) {
    import_routine(im, "__stack_chk_fail", NULL, 0);
    if (host_traps_after_noreturn(im->host))
        im->state = emit1(im, IR_TRAP, IR_STATE, im->state);
}
