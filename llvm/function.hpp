/* The C++ side of a host_function. */
#pragma once
extern "C" {
#include "llvm/host.h"
}
#include "llvm/vetting.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/CodeGen/FunctionLoweringInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/SelectionDAG.h>
#include <llvm/CodeGen/TargetLowering.h>

#include <mutex>

namespace llvm {
class BlockFrequencyInfo;
class BranchProbabilityInfo;
class FunctionVarLocs;
class StackProtector;
} // namespace llvm

namespace eqsel {

class Names;

enum class Reach : uint8_t { Direct, Indirect, Other };

/* What the functions of one run of the code generator share. */
struct Services {
    Services(llvm::TargetMachine &machine, llvm::MachineModuleInfo &module);
    ~Services();

    llvm::TargetMachine &machine;
    llvm::MachineModuleInfo &module;
    llvm::SelectionDAG dag;
    Vetter vetter;
    std::shared_ptr<Names> names;
    llvm::DenseMap<const llvm::TargetSubtargetInfo *, std::unique_ptr<llvm::TargetLowering>> splitters;
    llvm::DenseMap<std::pair<const llvm::GlobalValue *, const llvm::TargetSubtargetInfo *>, Reach> reaches;
    std::mutex lock; /* of all this, for functions that are selected after their pass has ended */
};

/* Those that LLVM does not compute at -O0 may be null. All are null once the pass has left the function. */
struct Analyses {
    const llvm::BranchProbabilityInfo *probabilities;
    const llvm::BlockFrequencyInfo *frequencies;
    llvm::AAResults *aliases;
    llvm::UniformityInfo *uniformity;
    const llvm::StackProtector *protector;
    const llvm::TargetLibraryInfo *library;
    const llvm::FunctionVarLocs *assignments; /* null unless the module tracks them */
    llvm::Pass *pass;
};

/* Two registers that an instruction reads or writes as one. */
struct RegisterPair {
    llvm::Register whole, low, high;
    bool is_written;
};

/* The registers of one operand of inline assembly. */
struct OperandRegisters {
    const llvm::TargetRegisterClass *register_class = nullptr;
    llvm::MVT type; /* of each */
    llvm::SmallVector<llvm::Register, 2> registers;
    llvm::Register pair;       /* stands for them in the instruction, if it is valid */
    unsigned first = 0;        /* the instruction's operand that is the first of them */
    bool is_condition = false; /* an instruction after the statement sets it from the flags */
};

/* What a call or a return has besides its callee and the registers that we fill. */
struct Site {
    llvm::SmallVector<int64_t, 1> immediates;
    llvm::SmallVector<llvm::Register, 1> uses;
    llvm::SmallVector<std::pair<llvm::Register, llvm::Register>, 1> copies; /* to and from physical registers */
    const uint32_t *mask = nullptr;
    llvm::MachineFunction::CallSiteInfo info;
    uint32_t cfi_type = 0;
    bool no_merge = false;

    /* Inline assembly has all its operands here. The pairs of numbers are positions among them. */
    llvm::SmallVector<llvm::MachineOperand, 0> operands;
    llvm::SmallVector<std::pair<unsigned, unsigned>, 0> ties;
    llvm::SmallVector<std::pair<unsigned, const llvm::BasicBlock *>, 0> labels;
    llvm::SmallVector<RegisterPair, 0> pairs;
    llvm::SmallVector<std::pair<llvm::Register, int64_t>, 0> conditions; /* each is 0 if its condition code holds */
};

/* Where a debugger finds some bits of a value. */
struct Fragment {
    uint32_t first_bit, bits;
    llvm::MachineOperand operand; /* a register, a constant, or the address of a slot */
    bool in_memory = false;       /* the bits are at that address */
};
using Fragments = llvm::SmallVector<Fragment, 2>;

bool may_alias(platform *self, const ir_access_entry *first, const ir_access_entry *second);
bool call_library(platform *self, ir_builder *at, const char *name, const ir_arguments *arguments,
                  ir_arguments *results, diag *why_not);
void begin_landing_pad(host_function &host, llvm::MachineBasicBlock &block);
/* Tells the unwinder that the last call of `block` continues at `pad` if it throws. */
void label_invoke(llvm::MachineBasicBlock &block, llvm::MachineBasicBlock &pad);
/* An empty DAG for the function. */
llvm::SelectionDAG &scratch_dag(host_function &host);

} // namespace eqsel

struct host_function : platform {
    host_function(eqsel::Services &services, llvm::MachineFunction &machine, const eqsel::Analyses &analyses);

    eqsel::Services &services;
    llvm::MachineFunction &machine;
    const llvm::Function &function;
    const llvm::TargetLowering &lowering;
    eqsel::Analyses analyses;
    std::optional<llvm::BatchAAResults> alias_cache;
    llvm::FunctionLoweringInfo lowering_info;
    std::unique_ptr<llvm::OptimizationRemarkEmitter> remarks;
    std::vector<const llvm::Instruction *> instructions;
    host_summary summary{};
    std::string refusal;
    target_vocabulary vocabulary{};

    std::vector<eqsel::Site> sites;
    std::vector<llvm::MachineOperand> symbols;
    llvm::DenseMap<const llvm::Value *, eqsel::Fragments> arrivals; /* of parameters, if there is debug information */
    llvm::DenseMap<const llvm::BasicBlock *, std::array<llvm::Register, 2>> pad_arrivals;
    llvm::DenseMap<const llvm::Value *, llvm::SmallVector<eqsel::OperandRegisters, 4>> jump_outputs; /* by `callbr` */
    /* These describe the imported function. */
    llvm::DenseMap<const llvm::GlobalValue *, uint64_t> descriptors;
    llvm::DenseMap<llvm::Register, ir_value> live_ins;
    llvm::DenseMap<std::pair<int64_t, int64_t>, uint32_t> slots; /* by offset and size if fixed, else by index */
};
