#pragma once
#include <llvm/Pass.h>

namespace eqsel {

/* A pass over IR that must run before AMDGPU's own, whose expansion of OpenCL's division of floats is longer. */
llvm::Pass *new_quotient_expansion();

} // namespace eqsel
