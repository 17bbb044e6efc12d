/* Strength reduction runs long before selection, so the gate must foresee which functions eqsel will select. It leaves
 * the doubtful ones to LLVM's pass, so that a fallback is the code that llc makes. */
#include "llvm/loop_gate.hpp"

#include "llvm/vetting.hpp"

#include <llvm/Analysis/IVUsers.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/LoopPass.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/InitializePasses.h>
#include <llvm/PassInfo.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace {

bool is_unusual(const Type *type) {
    const Type *lane = type->getScalarType();
    return type->isScalableTy() || lane->isBFloatTy() || lane->isX86_FP80Ty() || lane->isPPC_FP128Ty();
}

bool is_unusual(const CallBase &call) {
    const Function *callee = call.getCalledFunction();
    if (callee && callee->isTargetIntrinsic())
        return !callee->getName().contains(".neon.");
    return call.isInlineAsm() || call.isStrictFP() || call.isMustTailCall();
}

bool is_unusual(const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return is_unusual(instruction.getType()) || (call && is_unusual(*call));
}

/* LLVM's hardware loops expect its own variables, and the older instruction sets have too few addressing modes. */
bool suits(const TargetSubtargetInfo &subtarget) {
    return subtarget.getTargetTriple().isAArch64() ||
           (subtarget.checkFeatures("+v7,+thumb2") && !subtarget.checkFeatures("+lob"));
}

/* The manager has the passes that it skips release their results, which this one must once have had. */
void find_users(Loop *loop, LPPassManager &manager) {
    for (unsigned index = 0; index < manager.getNumContainedPasses(); index++) {
        LoopPass *pass = manager.getContainedPass(index);
        if (pass->getPassID() == &IVUsersWrapperPass::ID) {
            manager.initializeAnalysisImpl(pass);
            pass->runOnLoop(loop, manager);
        }
    }
}

/* A user who steers LLVM's pass wants it to run. */
bool is_steered() {
    return any_of(cl::getRegisteredOptions(), [](const auto &option) {
        return option.first.starts_with("lsr-") && option.second->getNumOccurrences();
    });
}

class LoopGate : public LoopPass {
  public:
    LoopGate(const TargetMachine &machine, host_client client) : LoopPass(ID), machine(machine), client(client) {
    }

  private:
    StringRef getPassName() const override {
        return "eqsel's gate of strength reduction";
    }
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.setPreservesAll();
    }
    using LoopPass::doInitialization;
    bool doInitialization(Loop * /*loop*/, LPPassManager & /*manager*/) override {
        is_ours.reset();
        return false;
    }
    bool runOnLoop(Loop *loop, LPPassManager &manager) override {
        if (!is_ours)
            is_ours = !is_left(*loop->getHeader()->getParent()) && will_be_selected(*loop->getHeader()->getParent());
        if (!*is_ours)
            return false;
        if (!std::exchange(has_skipped, true))
            find_users(loop, manager);
        manager.markLoopAsDeleted(*loop); /* only from the manager's queue */
        return false;
    }
    bool is_left(const Function &function) const {
        return client.leaves_induction && client.leaves_induction(client.context, function.getName().str().c_str());
    }
    bool will_be_selected(const Function &function) {
        if (!vetter) {
            vetter.emplace();
            is_open = is_steered();
        }
        return !is_open && suits(*machine.getSubtargetImpl(function)) &&
               none_of(instructions(function), [](const Instruction &each) { return is_unusual(each); }) &&
               vetter->refusal(function, machine).empty();
    }

    static inline char ID; // NOLINT: LLVM knows a pass by this address
    const TargetMachine &machine;
    host_client client;
    std::optional<eqsel::Vetter> vetter;
    std::optional<bool> is_ours; /* of the function in hand */
    bool is_open = false;
    bool has_skipped = false;
};

} // namespace

void eqsel::insert_loop_gate(const TargetMachine &machine, TargetPassConfig &config, host_client client) {
    /* There is then no pass to follow, and nothing would own the gate. */
    if (*static_cast<cl::opt<bool> *>(cl::getRegisteredOptions().lookup("disable-lsr")))
        return;
    PassRegistry &registry = *PassRegistry::getPassRegistry();
    initializeCanonicalizeFreezeInLoopsPass(registry);
    config.insertPass(registry.getPassInfo(StringRef("canon-freeze"))->getTypeInfo(), new LoopGate(machine, client));
}
