#include "llvm/pass.hpp"

#include "llvm/amdgpu/passes.hpp"
#include "llvm/loop_gate.hpp"

#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LazyBlockFrequencyInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/AssignmentTrackingAnalysis.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/StackProtector.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/InitializePasses.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;
using eqsel::Retained;

namespace {

class SelectPass : public MachineFunctionPass {
  public:
    SelectPass(TargetMachine &machine, host_client client, Retained *retained)
        : MachineFunctionPass(ID), machine(machine), client(client), retained(retained) {
    }
    ~SelectPass() override {
        if (client.release)
            client.release(client.context);
    }

  private:
    StringRef getPassName() const override {
        return "eqsel";
    }
    bool optimises() const {
        return machine.getOptLevel() != CodeGenOptLevel::None;
    }
    bool has_lanes() const {
        return machine.getTargetTriple().isAMDGCN();
    }
    void getAnalysisUsage(AnalysisUsage &usage) const override;
    eqsel::Analyses analyses();
    bool select(MachineFunction &function);
    void retain(MachineFunction &function);
    bool runOnMachineFunction(MachineFunction &function) override;
    bool doFinalization(Module &module) override;

    static inline char ID; // NOLINT: LLVM knows a pass by this address
    TargetMachine &machine;
    host_client client;
    Retained *retained;
    std::optional<eqsel::Services> services;
};

/* SelectionDAG asks for the same, so they are computed once. */
void SelectPass::getAnalysisUsage(AnalysisUsage &usage) const {
    usage.addRequired<StackProtector>().addRequired<TargetLibraryInfoWrapperPass>();
    usage.addRequired<AssignmentTrackingAnalysis>();
    if (optimises()) {
        usage.addRequired<AAResultsWrapperPass>().addRequired<BranchProbabilityInfoWrapperPass>();
        usage.addRequired<BlockFrequencyInfoWrapperPass>();
    }
    if (has_lanes()) {
        usage.addRequired<UniformityInfoWrapperPass>();
        /* Lowering a function's entry records its inputs there, for its callers. */
        if (const PassInfo *inputs =
                PassRegistry::getPassRegistry()->getPassInfo(StringRef("amdgpu-argument-reg-usage-info")))
            usage.addRequiredID(inputs->getTypeInfo());
    }
    usage.setPreservesAll(); /* or StackProtector would run a second time */
    MachineFunctionPass::getAnalysisUsage(usage);
}

eqsel::Analyses SelectPass::analyses() {
    eqsel::Analyses found{};
    found.pass = this;
    found.protector = &getAnalysis<StackProtector>();
    if (optimises()) {
        found.probabilities = &getAnalysis<BranchProbabilityInfoWrapperPass>().getBPI();
        found.frequencies = &getAnalysis<BlockFrequencyInfoWrapperPass>().getBFI();
        found.aliases = &getAnalysis<AAResultsWrapperPass>().getAAResults();
    }
    if (has_lanes())
        found.uniformity = &getAnalysis<UniformityInfoWrapperPass>().getUniformityInfo();
    return found;
}

bool SelectPass::select(MachineFunction &function) {
    if (!services)
        services.emplace(machine, getAnalysis<MachineModuleInfoWrapperPass>().getMMI());
    eqsel::Analyses known = analyses();
    known.library = &getAnalysis<TargetLibraryInfoWrapperPass>().getTLI(function.getFunction());
    if (function.getFunction().getSubprogram() && isAssignmentTrackingEnabled(*function.getFunction().getParent()))
        known.assignments = getAnalysis<AssignmentTrackingAnalysis>().getResults();
    host_function host(*services, function, known);
    bool built = client.select(client.context, &host);
    services->dag.clear();
    if (!built && host.remarks) { /* lowering has changed the function, and the target's notes on it */
        function.reset();
        function.initTargetMachineFunctionInfo(function.getSubtarget());
        machine.registerMachineRegisterInfoCallback(function);
    }
    return built;
}

/* The client gets a copy. The function itself is left empty, so that LLVM spends no time on it. */
void SelectPass::retain(MachineFunction &function) {
    MachineFunction &copy = *retained->machine_functions.emplace_back(
        std::make_unique<MachineFunction>(function.getFunction(), machine, function.getSubtarget(),
                                          retained->module.getContext(), function.getFunctionNumber()));
    copy.initTargetMachineFunctionInfo(function.getSubtarget());
    machine.registerMachineRegisterInfoCallback(copy);
    eqsel::Analyses known = analyses();
    known.library = &getAnalysis<TargetLibraryInfoWrapperPass>().getTLI(function.getFunction());
    host_function &host =
        *retained->functions.emplace_back(std::make_unique<host_function>(retained->services, copy, known));
    client.select(client.context, &host);
    host.alias_cache.reset();
    host.analyses = {};
    function.push_back(function.CreateMachineBasicBlock());
}

bool SelectPass::runOnMachineFunction(MachineFunction &function) {
    machine.resetTargetOptions(function.getFunction());
    if (retained)
        retain(function);
    else if (!select(function))
        return false;
    function.getProperties().setSelected();
    return true;
}

bool SelectPass::doFinalization(Module &module) {
    services.reset();
    diag error;
    if (client.finish && !client.finish(client.context, module.getSourceFileName().c_str(), &error))
        module.getContext().emitError(Twine("eqsel: ") + error.file + (*error.file ? ": " : "") + error.message);
    return false;
}

} // namespace

void eqsel::insert_pass(TargetMachine &machine, TargetPassConfig &config, host_client client, Retained *retained) {
    machine.setGlobalISel(false); /* AArch64's default at -O0, which would select our functions again */
    if (machine.getTargetTriple().isAMDGCN())
        insert_amdgpu_passes(config);
    else if (client.chooses_induction && machine.getOptLevel() != CodeGenOptLevel::None)
        insert_loop_gate(machine, config, client);
    config.insertPass(&StackProtector::ID, new_pass(machine, client, retained));
}

Pass *eqsel::new_pass(TargetMachine &machine, host_client client, Retained *retained) {
    return new SelectPass(machine, client, retained);
}

void host_rehearse(host_function *host, void (*use)(void *context, host_function *fresh), void *context) {
    eqsel::Services &services = host->services;
    MachineFunction &original = host->machine;
    MachineFunction copy(original.getFunction(), services.machine, original.getSubtarget(), original.getContext(),
                         original.getFunctionNumber());
    copy.initTargetMachineFunctionInfo(original.getSubtarget());
    services.machine.registerMachineRegisterInfoCallback(copy);
    host_function fresh(services, copy, host->analyses);
    use(context, &fresh);
    services.dag.clear();
}

void host_report_error(host_function *host, const char *message) {
    const Function &function = host->function;
    function.getContext().diagnose(DiagnosticInfoUnsupported(function, message, function.getSubprogram()));
}

void host_remark_fallback(host_function *host, const char *reason) {
    const Function &function = host->function;
    OptimizationRemarkEmitter(&function, nullptr).emit([&] {
        return OptimizationRemarkMissed("eqsel", "Fallback", function.getSubprogram(), &function.getEntryBlock())
               << ore::NV("Function", &function) << " is left to LLVM: " << ore::NV("Reason", reason);
    });
}
