/* For the pass inline-moves: finds local variables that only pass bytes from one memcpy to another. */
#include "llvm/import/importer.h"

enum { FARTHEST_READER = 8 }; /* in instructions, over which the bytes take registers */

static bool is_intrinsic(LLVMValueRef instruction, const char *name) {
    return LLVMIsAIntrinsicInst(instruction) &&
           LLVMGetIntrinsicID(LLVMGetCalledValue(instruction)) == LLVMLookupIntrinsicID(name, strlen(name));
}

static bool is_plain_copy(LLVMValueRef instruction) {
    return is_intrinsic(instruction, "llvm.memcpy") && LLVMIsAConstantInt(LLVMGetOperand(instruction, 2)) &&
           LLVMIsNull(LLVMGetOperand(instruction, 3)) &&
           LLVMGetOperand(instruction, 0) != LLVMGetOperand(instruction, 1);
}

static bool marks_lifetime(LLVMValueRef instruction) {
    return is_intrinsic(instruction, "llvm.lifetime.start") || is_intrinsic(instruction, "llvm.lifetime.end");
}

/* NULL unless there is just one. */
static LLVMValueRef other_user(LLVMValueRef variable, LLVMValueRef known) {
    LLVMValueRef found = NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (user == known || marks_lifetime(user))
            continue;
        if (found)
            return NULL;
        found = user;
    }
    return found;
}

static bool follows_soon(LLVMValueRef first, LLVMValueRef later) {
    LLVMValueRef next = LLVMGetNextInstruction(first);
    for (uint32_t distance = 1; next && next != later; distance++, next = LLVMGetNextInstruction(next))
        if (distance == FARTHEST_READER || (LLVMIsACallInst(next) && !LLVMIsAIntrinsicInst(next)))
            return false;
    return next != NULL;
}

LLVMValueRef import_sole_reader(LLVMValueRef copy) {
    LLVMValueRef variable = LLVMGetOperand(copy, 0);
    LLVMValueRef reader = LLVMIsAAllocaInst(variable) && is_plain_copy(copy) ? other_user(variable, copy) : NULL;
    bool passes_on = reader && is_plain_copy(reader) && LLVMGetOperand(reader, 1) == variable &&
                     LLVMGetOperand(reader, 2) == LLVMGetOperand(copy, 2) && follows_soon(copy, reader);
    return passes_on ? reader : NULL;
}
