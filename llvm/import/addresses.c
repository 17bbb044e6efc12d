/* What makes pointers: element addresses, casts between address spaces, and allocas. */
#include "llvm/import/importer.h"

typedef struct {
    ir_value sum; /* of the base and the variable terms */
    uint64_t offset;
    bool varies;
    ir_flags flags; /* of each addition */
} address;

static void add_index(importer *im, address *total, LLVMValueRef index, uint64_t stride) {
    if (stride == 0)
        return;
    if (LLVMIsAConstantInt(index) && import_type_of(im, index) <= IR_I64) {
        total->offset += (uint64_t)LLVMConstIntGetSExtValue(index) * stride;
        return;
    }
    ir_type type = type_of(im, total->sum);
    ir_value term = value_of(im, index);
    term = import_resize(im, term, ir_with_lane(type_of(im, term), type), IR_SEXT);
    term = import_spread(im, import_scale(im, term, stride), type);
    total->sum = with_flags(im, emit_binary(im, IR_ADD, total->sum, term), total->flags);
    total->varies = true;
}

/* It may be a splat. */
static unsigned field_number(importer *im, LLVMValueRef index) {
    if (LLVMIsAConstantInt(index))
        return (unsigned)LLVMConstIntGetZExtValue(index);
    ir_value splat = value_of(im, index);
    return (unsigned)node_of(im, splat)->constant;
}

static void add_scalable_index(importer *im, address *total, LLVMValueRef index, ir_type element) {
    ir_type type = type_of(im, total->sum);
    ir_value count = import_resize(im, value_of(im, index), type, IR_SEXT);
    uint32_t bytes = ir_size(element) / 8;
    ir_value term = node_of(im, count)->op == IR_CONST ? emit_vscale(im, type, node_of(im, count)->constant * bytes)
                                                       : emit_binary(im, IR_MUL, count, emit_vscale(im, type, bytes));
    total->sum = emit_binary(im, IR_ADD, total->sum, term);
    total->varies = true;
}

static void add_indices(importer *im, address *total, LLVMValueRef gep) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind && LLVMGetNumOperands(gep) == 2 &&
        !ir_is_vector(type_of(im, total->sum)) && ir_bits(import_shape(im, type)->items[0].type) > 1) {
        add_scalable_index(im, total, LLVMGetOperand(gep, 1), import_shape(im, type)->items[0].type);
        return;
    }
    import_check_fixed_size(im, type);
    for (unsigned i = 1, count = (unsigned)LLVMGetNumOperands(gep); i < count; i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = field_number(im, index);
            total->offset += LLVMOffsetOfElement(im->layout, type, field);
            type = LLVMStructGetTypeAtIndex(type, field);
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            add_index(im, total, index, LLVMABISizeOfType(im->layout, type));
        }
    }
}

ir_value import_element_address(importer *im, LLVMValueRef gep, binding *bound) {
    ir_type type = import_type_of(im, gep);
    if (ir_bits(type) > 64)
        import_refuse(im, "arithmetic on a pointer of %u bits", ir_bits(type));
    const binding *base = import_binding(im, LLVMGetOperand(gep, 0));
    LLVMGEPNoWrapFlags no_wrap = LLVMGEPGetNoWrapFlags(gep);
    address total = {.sum = import_spread(im, base->parts[0], type), .flags = no_wrap & LLVMGEPFlagNUW ? IR_NUW : 0};
    add_indices(im, &total, gep);
    int128 offset = ir_sign_extend(total.offset, ir_bits(type));

    bound->read_only = base->read_only;
    if (!total.varies && offset >= 0) {
        bound->readable = base->readable > offset ? base->readable - (uint64_t)offset : 0;
        total.flags |= no_wrap & LLVMGEPFlagNUSW ? IR_NUW : 0;
    }
    if (offset == 0)
        return total.sum;
    return with_flags(im, emit_with_constant(im, IR_ADD, total.sum, (uint128)offset), total.flags);
}

ir_value import_space_cast(importer *im, LLVMValueRef cast) {
    uint32_t from = import_address_space(im, LLVMGetOperand(cast, 0));
    uint32_t to = import_address_space(im, cast);
    ir_value pointer = operand_of(im, cast, 0);
    ir_type type = import_type_of(im, cast);
    if (type == type_of(im, pointer) && host_spaces_agree(im->host, from, to))
        return pointer;
    return import_own_intrinsic(im, arena_printf(im->mem, "addrspacecast.%u.%u", from, to), true, type, &pointer, 1);
}

void import_alloca(importer *im, LLVMValueRef alloca) {
    enum { MAX_SLOTS = 1 << 24 };
    if (im->function->slots.count == MAX_SLOTS)
        import_refuse(im, "more than %d allocas", MAX_SLOTS);
    LLVMTypeRef allocated = LLVMGetAllocatedType(alloca);
    LLVMValueRef count = LLVMGetOperand(alloca, 0);
    import_check_fixed_size(im, allocated);
    uint64_t size = LLVMABISizeOfType(im->layout, allocated);
    ir_slot slot = {.kind = IR_SLOT_DYNAMIC, .alloca = alloca, .alignment = LLVMGetAlignment(alloca)};
    if (im->block == 0 && LLVMIsAConstantInt(count)) {
        binding *bound = &im->bindings[im->instruction];
        ir_slot_descriptor descriptor = {.bits = im->function->slots.count};
        descriptor.log_alignment = log_alignment_of(slot.alignment) & 15U;
        bound->remade = true;
        bound->descriptor = descriptor.bits;
        bound->readable = size * (uint64_t)import_integer(count);
        slot.kind = IR_SLOT_LOCAL;
        slot.size = bound->readable ? bound->readable : 1; /* each needs an address of its own */
    } else {
        const char *name = ir_function_attribute(im->function, "probes-inline") ? "probed-alloca" : "alloca";
        ir_type type = import_type_of(im, alloca);
        ir_value bytes = import_scale(im, import_resize(im, value_of(im, count), type, IR_ZEXT), size);
        ir_value arguments[] = {bytes, emit_constant(im, type, slot.alignment)};
        *import_results(im, 1) = import_own_intrinsic(im, name, false, type, arguments, COUNT_OF(arguments));
    }
    vec_push(im->mem, &im->function->slots, slot);
}
