#pragma once

namespace llvm {
class TargetMachine;
class TargetPassConfig;
} // namespace llvm

namespace eqsel {

/* Has LLVM's loop strength reduction skip the functions in which the pass choose-induction takes its place. */
void insert_loop_gate(const llvm::TargetMachine &machine, llvm::TargetPassConfig &config);

} // namespace eqsel
