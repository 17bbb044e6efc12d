/* LLVM's load and store vectorizer compares two addresses that have one base and extended indices by the stride of the
 * first alone, and so merges accesses that are not adjacent. It does not look through a frozen index. */
#include "llvm/amdgpu/passes.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

bool eqsel::guard_strides(Function &function) {
    DenseMap<const Value *, const Type *> first_type;
    bool changed = false;
    for (Instruction &instruction : instructions(function)) {
        auto *address = dyn_cast<GetElementPtrInst>(&instruction);
        if (!address || !address->getNumIndices())
            continue;
        Use &index = address->getOperandUse(address->getNumOperands() - 1);
        const Type *type = address->getSourceElementType();
        if (isa<SExtInst, ZExtInst>(index.get()) &&
            first_type.try_emplace(address->getPointerOperand(), type).first->second != type) {
            index.set(new FreezeInst(index.get(), "", address->getIterator()));
            changed = true;
        }
    }
    return changed;
}
