#pragma once
#include <llvm/Pass.h>

namespace eqsel {

/* A pass over IR that must run just before AMDGPU's load and store vectorizer, which confuses some addresses. */
llvm::Pass *new_stride_guard();

} // namespace eqsel
