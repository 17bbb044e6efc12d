/* LLVM's load and store vectorizer compares two addresses that have one base and extended indices by the stride of the
 * first alone, and so merges accesses that are not adjacent. It does not look through a frozen index. */
#include "llvm/strides.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace {

class StrideGuard : public FunctionPass {
  public:
    StrideGuard() : FunctionPass(ID) {
    }

  private:
    StringRef getPassName() const override {
        return "eqsel's guard of strides";
    }
    bool runOnFunction(Function &function) override {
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

    static inline char ID; // NOLINT: LLVM knows a pass by this address
};

} // namespace

Pass *eqsel::new_stride_guard() {
    return new StrideGuard();
}
