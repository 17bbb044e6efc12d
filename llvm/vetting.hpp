/* The gate before selection: whether a function holds only what eqsel honours or knows to be harmless.
 *
 * The lists are in honoured.def. Types, instructions and intrinsics are the importer's to refuse, and each target
 * checks that the processor has what its rules need. */
#pragma once
#include <memory>
#include <string>

namespace llvm {
class Function;
class TargetMachine;
} // namespace llvm

namespace eqsel {

/* Remembers its verdicts by address, so it must not outlive the modules and target machines that it has seen.
 * Each thread needs its own. */
class Vetter {
  public:
    /* Reads LLVM's command-line options, so make it after they are parsed. */
    Vetter();
    ~Vetter();

    /* Empty if eqsel may try. Otherwise what leaves the function to LLVM, such as "the attribute naked". */
    std::string refusal(const llvm::Function &function, const llvm::TargetMachine &target);

  private:
    class State;
    std::unique_ptr<State> state;
};

} // namespace eqsel
