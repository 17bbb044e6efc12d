#pragma once
#include <llvm/Pass.h>

namespace eqsel {

/* A pass over IR that must run before AMDGPU's own, whose expansions of some divisions are wrong. */
llvm::Pass *new_division_guard();

} // namespace eqsel
