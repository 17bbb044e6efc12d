#pragma once
#include "llvm/pass.hpp"

namespace eqsel {

/* Has LLVM's loop strength reduction skip the functions in which the pass choose-induction takes its place. */
void insert_loop_gate(const llvm::TargetMachine &machine, llvm::TargetPassConfig &config, host_client client);

} // namespace eqsel
