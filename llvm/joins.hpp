#pragma once
#include <llvm/Pass.h>

namespace eqsel {

/* A pass over IR that must run just before AMDGPU's structurizer, which gives some phis a wrong input. */
llvm::Pass *new_join_guard();

} // namespace eqsel
