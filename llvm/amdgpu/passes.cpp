#include "llvm/amdgpu/passes.hpp"

#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>

using namespace llvm;

namespace {

enum class Blocks : uint8_t { Kept, Changed };

template <bool (*run)(Function &), Blocks blocks = Blocks::Kept> class IrPass : public FunctionPass {
  public:
    explicit IrPass(StringRef name) : FunctionPass(ID), name(name) {
    }

  private:
    StringRef getPassName() const override {
        return name;
    }
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        if (blocks == Blocks::Kept)
            usage.setPreservesCFG();
    }
    bool runOnFunction(Function &function) override {
        return run(function);
    }

    static inline char ID; // NOLINT: LLVM knows a pass by this address
    StringRef name;
};

const PassInfo *pass_named(StringRef name) {
    return PassRegistry::getPassRegistry()->getPassInfo(name);
}

} // namespace

void eqsel::insert_amdgpu_passes(TargetPassConfig &config) {
    /* Just before the structurizer. */
    if (const PassInfo *exits = pass_named("unify-loop-exits"))
        config.insertPass(exits->getTypeInfo(), new IrPass<guard_joins, Blocks::Changed>("eqsel's guard of joins"));
    if (config.getOptLevel() == CodeGenOptLevel::None)
        return;
    /* Before AMDGPU expands divisions. */
    config.insertPass(&AtomicExpandID, new IrPass<guard_divisions>("eqsel's guard of divisions"));
    config.insertPass(&AtomicExpandID, new IrPass<expand_quotients>("eqsel's expansion of quotients"));
    /* Just before the load and store vectorizer. */
    if (const PassInfo *prepare = pass_named("codegenprepare"))
        config.insertPass(prepare->getTypeInfo(), new IrPass<guard_strides>("eqsel's guard of strides"));
}
