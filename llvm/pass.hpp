#pragma once
#include "llvm/function.hpp"
extern "C" {
#include "llvm/pass.h"
}

#include <llvm/CodeGen/MachineModuleInfo.h>

namespace llvm {
class TargetPassConfig;
}

namespace eqsel {

/* Functions that outlast the pass, for tools that select them again and again. They are never built. */
struct Retained {
    explicit Retained(llvm::TargetMachine &machine) : module(&machine), services(machine, module) {
    }

    llvm::MachineModuleInfo module;
    Services services;
    std::vector<std::unique_ptr<llvm::MachineFunction>> machine_functions;
    std::vector<std::unique_ptr<host_function>> functions;
};

/* `retained` may be null. */
void insert_pass(llvm::TargetMachine &machine, llvm::TargetPassConfig &config, host_client client, Retained *retained);
/* The pass alone, for a pipeline without LLVM's. */
llvm::Pass *new_pass(llvm::TargetMachine &machine, host_client client, Retained *retained);

} // namespace eqsel
