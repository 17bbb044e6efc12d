/* LLVM's types as ours. An aggregate is flattened into its scalars and vectors. */
#include "llvm/import/importer.h"

/* Bounds a walk over a type, whose members may be empty or shared and so be far more than its text. */
enum { MAX_MEMBERS = 4 * MAX_PARTS };

typedef struct {
    LLVMTypeRef type;
    uint64_t offset;
} member;
typedef VEC(member) member_vec;

static _Noreturn void refuse_type(importer *im, LLVMTypeRef type) {
    char *printed = LLVMPrintTypeToString(type);
    const char *name = arena_strdup(im->scratch, printed);
    LLVMDisposeMessage(printed);
    if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
        import_refuse(im, "the scalable vector type %s", name);
    import_refuse(im, "the type %s", name);
}

static ir_type scalar_type(importer *im, LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMHalfTypeKind: return IR_F16;
    case LLVMBFloatTypeKind:
        if (!im->options->bfloat_intrinsics)
            refuse_type(im, type);
        return IR_I16;
    case LLVMFloatTypeKind: return IR_F32;
    case LLVMDoubleTypeKind: return IR_F64;
    case LLVMFP128TypeKind: return IR_F128;
    case LLVMPointerTypeKind: return ir_int(8 * LLVMPointerSizeForAS(im->layout, LLVMGetPointerAddressSpace(type)));
    case LLVMIntegerTypeKind:
        if (LLVMGetIntTypeWidth(type) > IR_MAX_TYPE_BITS)
            import_refuse(im, "an integer of more than %d bits", IR_MAX_TYPE_BITS);
        return ir_int(LLVMGetIntTypeWidth(type));
    default: refuse_type(im, type);
    }
}

static bool is_scalable(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind;
}

/* Others could not be halved down to what a register holds. */
static bool may_scale(const importer *im, ir_type lane, uint32_t lanes) {
    uint32_t bits = ir_bits(lane);
    return im->options->has_scalable_vectors && lanes > 1 && __builtin_popcount(lanes) == 1 &&
           (bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64);
}

static part part_at(importer *im, member leaf) {
    bool is_vector = LLVMGetTypeKind(leaf.type) == LLVMVectorTypeKind || is_scalable(leaf.type);
    LLVMTypeRef lane = is_vector ? LLVMGetElementType(leaf.type) : leaf.type;
    uint32_t lanes = is_vector ? LLVMGetVectorSize(leaf.type) : 1;
    ir_type lane_type = scalar_type(im, lane);
    if ((uint64_t)lanes * ir_bits(lane_type) > IR_MAX_TYPE_BITS)
        import_refuse(im, "a vector of more than %d bits", IR_MAX_TYPE_BITS);
    if (is_scalable(leaf.type) && !may_scale(im, lane_type, lanes))
        refuse_type(im, leaf.type);
    return (part){.type = ir_vector(lane_type, lanes) | (is_scalable(leaf.type) ? IR_SCALABLE : 0),
                  .offset = (uint32_t)leaf.offset,
                  .is_pointer = LLVMGetTypeKind(lane) == LLVMPointerTypeKind};
}

static bool is_struct(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

static bool is_array(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static uint64_t member_count(LLVMTypeRef aggregate) {
    return is_struct(aggregate) ? LLVMCountStructElementTypes(aggregate) : LLVMGetArrayLength2(aggregate);
}

/* A scalable member has no offset: such a struct is never in memory. */
static member member_at(importer *im, member whole, unsigned index) {
    if (is_struct(whole.type) && is_scalable(LLVMStructGetTypeAtIndex(whole.type, index)))
        return (member){LLVMStructGetTypeAtIndex(whole.type, index), 0};
    import_check_fixed_size(im, whole.type);
    if (is_struct(whole.type))
        return (member){LLVMStructGetTypeAtIndex(whole.type, index),
                        whole.offset + LLVMOffsetOfElement(im->layout, whole.type, index)};
    LLVMTypeRef element = LLVMGetElementType(whole.type);
    return (member){element, whole.offset + index * LLVMABISizeOfType(im->layout, element)};
}

static void flatten(importer *im, LLVMTypeRef type, shape *parts) {
    member_vec pending = {0};
    uint64_t members = 0;
    vec_push(im->scratch, &pending, (member){type, 0});
    while (pending.count) {
        member next = vec_pop(&pending);
        if (!is_struct(next.type) && !is_array(next.type)) {
            vec_push(im->scratch, parts, part_at(im, next));
            continue;
        }
        uint64_t count = member_count(next.type);
        members += count;
        if (count > MAX_PARTS || members > MAX_MEMBERS || parts->count + count > MAX_PARTS)
            import_refuse(im, "an aggregate value of more than %d members", MAX_PARTS);
        if (!LLVMTypeIsSized(next.type))
            refuse_type(im, next.type);
        for (unsigned i = (unsigned)count; i-- > 0;)
            vec_push(im->scratch, &pending, member_at(im, next, i));
    }
}

const shape *import_shape(importer *im, LLVMTypeRef type) {
    shape *parts = pointer_map_get(&im->known, type);
    if (!parts) {
        parts = ARENA_NEW(im->scratch, shape);
        if (LLVMGetTypeKind(type) != LLVMVoidTypeKind)
            flatten(im, type, parts);
        pointer_map_put(&im->known, type, parts);
    }
    return parts;
}

ir_type import_type_of(importer *im, LLVMValueRef value) {
    return import_shape(im, LLVMTypeOf(value))->items[0].type;
}

uint32_t import_address_space(importer *im, LLVMValueRef pointer) {
    enum { LAST_SPACE = 15 };
    LLVMTypeRef type = LLVMTypeOf(pointer);
    uint32_t space =
        LLVMGetPointerAddressSpace(LLVMGetTypeKind(type) == LLVMPointerTypeKind ? type : LLVMGetElementType(type));
    if (space > LAST_SPACE)
        import_refuse(im, "address space %u", space);
    return space;
}

uint32_t import_member_start(importer *im, LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    const unsigned *indices = LLVMGetIndices(instruction);
    uint32_t start = 0;
    for (unsigned level = 0; level < LLVMGetNumIndices(instruction); level++) {
        if (is_array(type)) {
            type = LLVMGetElementType(type);
            start += indices[level] * import_shape(im, type)->count;
            continue;
        }
        for (unsigned i = 0; i < indices[level]; i++)
            start += import_shape(im, LLVMStructGetTypeAtIndex(type, i))->count;
        type = LLVMStructGetTypeAtIndex(type, indices[level]);
    }
    return start;
}

/* A struct with a scalable member has only such members, so the first one tells. */
void import_check_fixed_size(importer *im, LLVMTypeRef type) {
    while (is_array(type) || (is_struct(type) && LLVMCountStructElementTypes(type) > 0))
        type = is_array(type) ? LLVMGetElementType(type) : LLVMStructGetTypeAtIndex(type, 0);
    if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind || LLVMGetTypeKind(type) == LLVMTargetExtTypeKind)
        refuse_type(im, type);
}
