/* Tracing a pointer to the object that it points into. */
#include "llvm/import/importer.h"

enum { MAX_STEPS = 8 };

static bool steps(LLVMValueRef pointer, LLVMValueRef from) {
    return LLVMIsAGetElementPtrInst(pointer) && LLVMGetOperand(pointer, 0) == from;
}

/* The pointer that this one is an offset from, in one step or in a loop's; else NULL. */
static LLVMValueRef origin_of(LLVMValueRef pointer) {
    if (LLVMIsAGetElementPtrInst(pointer) ||
        (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr))
        return LLVMGetOperand(pointer, 0);
    if (!LLVMIsAPHINode(pointer) || LLVMCountIncoming(pointer) != 2)
        return NULL;
    LLVMValueRef first = LLVMGetIncomingValue(pointer, 0);
    LLVMValueRef second = LLVMGetIncomingValue(pointer, 1);
    return steps(first, pointer) ? second : steps(second, pointer) ? first : NULL;
}

static bool is_lifetime_marker(LLVMValueRef instruction) {
    static const char prefix[] = "llvm.lifetime.";
    size_t length = 0;
    return LLVMIsAIntrinsicInst(instruction) &&
           !strncmp(LLVMGetValueName2(LLVMGetCalledValue(instruction), &length), prefix, sizeof prefix - 1);
}

static bool makes_no_pointer(LLVMValueRef user, LLVMValueRef pointer) {
    return LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer) ||
           LLVMIsAICmpInst(user) || LLVMIsAMemIntrinsic(user) || is_lifetime_marker(user);
}

/* Whether every pointer made from this one leads back to it within `room` steps, which bounds the recursion. */
static bool is_traceable(LLVMValueRef pointer, uint32_t room) {
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool closes_loop = LLVMIsAPHINode(user) && steps(pointer, user);
        if (!makes_no_pointer(user, pointer) && !closes_loop &&
            !(room && origin_of(user) == pointer && is_traceable(user, room - 1)))
            return false;
    }
    return true;
}

static ir_object_kind kind_of_object(const importer *im, LLVMValueRef object) {
    if (!LLVMIsAArgument(object) && !LLVMIsAAllocaInst(object))
        return LLVMIsAGlobalVariable(object) ? IR_OBJECT_GLOBAL : IR_OBJECT_UNKNOWN;
    binding *bound = pointer_map_get(&im->known, object);
    if (LLVMIsAArgument(object))
        return bound->noalias ? IR_OBJECT_PRIVATE : IR_OBJECT_PARAMETER;
    if (bound->object == IR_OBJECT_UNKNOWN)
        bound->object = is_traceable(object, MAX_STEPS) ? IR_OBJECT_SEALED : IR_OBJECT_PRIVATE;
    return bound->object;
}

ir_aliasing import_aliasing(const importer *im, LLVMValueRef pointer) {
    LLVMValueRef origin = NULL;
    for (int step = 0; step < MAX_STEPS && (origin = origin_of(pointer)); step++)
        pointer = origin;
    return (ir_aliasing){current_notes(im)->alias_tag, pointer, kind_of_object(im, pointer)};
}
