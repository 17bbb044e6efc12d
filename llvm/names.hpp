/* LLVM's numbers for the names that Machine IR gives to a target's opcodes, registers and the like. */
#pragma once
#include "llvm/function.hpp"

#include <llvm/ADT/StringMap.h>

namespace eqsel {

class Names {
  public:
    explicit Names(const llvm::TargetSubtargetInfo &subtarget);

    std::optional<unsigned> opcode(llvm::StringRef name);
    std::optional<unsigned> physical(llvm::StringRef name);
    std::optional<unsigned> subregister(llvm::StringRef name);
    const llvm::TargetRegisterClass *register_class(llvm::StringRef name);
    const uint32_t *mask(llvm::StringRef name);
    /* The list ends with null. */
    std::optional<unsigned> target_flags(const char *const *list) const;

  private:
    /* A module uses few of a target's names, so each is searched for once, and none is listed in advance. */
    using Found = llvm::StringMap<std::optional<unsigned>>;

    const llvm::TargetInstrInfo &instructions;
    const llvm::TargetRegisterInfo &registers;
    llvm::SmallVector<unsigned, 8> runs; /* where the opcodes' names start to ascend, and at last their number */
    Found opcodes, physicals, subregisters, classes, masks;
};

Names &names_of(host_function &host);

} // namespace eqsel
