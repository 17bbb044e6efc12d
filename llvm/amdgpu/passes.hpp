/* Passes over LLVM's IR that keep AMDGPU's own from making wrong or long code. Each says whether it changed any. */
#pragma once

namespace llvm {
class Function;
class TargetPassConfig;
} // namespace llvm

namespace eqsel {

void insert_amdgpu_passes(llvm::TargetPassConfig &config);

bool guard_divisions(llvm::Function &function);
bool expand_quotients(llvm::Function &function);
bool guard_strides(llvm::Function &function);
bool guard_joins(llvm::Function &function);

} // namespace eqsel
