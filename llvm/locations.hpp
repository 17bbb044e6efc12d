/* Debug information for variables. Selection never sees it, and only reports which registers hold which values. */
#pragma once
#include "llvm/function.hpp"

namespace eqsel {

/* What the parts of a mir_function became. */
struct Built {
    const mir_function &source;
    llvm::ArrayRef<llvm::MachineBasicBlock *> blocks;
    llvm::ArrayRef<int> slots;
    llvm::ArrayRef<llvm::Register> virtuals;
    const llvm::DenseMap<const llvm::MachineInstr *, uint32_t> &locations; /* as in ir_node */
};

/* How a debugger finds a variable, or a fragment of one. */
struct Location {
    const llvm::DIExpression *expression;
    llvm::SmallVector<llvm::MachineOperand, 1> operands; /* none if it cannot */
};
using Locations = llvm::SmallVector<Location, 2>;

/* What a variable, or a fragment of one, is in terms of LLVM's values. */
struct Formula {
    const llvm::DILocalVariable *variable;
    const llvm::DIExpression *expression; /* names each value by DW_OP_LLVM_arg */
    llvm::SmallVector<const llvm::Value *, 1> values;
};

/* Puts registers, slots and constants in the place of LLVM's values. */
class Locator {
  public:
    Locator(const host_function &host, const Built &built);

    /* They cover all that the formula does. Registers are defined in that block, or in one that dominates it. */
    Locations locate(Formula formula, uint32_t block) const;
    /* As the function is entered. Empty unless the formula has just a parameter. */
    Locations locate_at_entry(const Formula &formula) const;
    /* The slot and the offset that an address always is. */
    std::optional<std::pair<int, int64_t>> slot_at(const llvm::Value *address) const;

  private:
    void number_dominator_tree();
    bool reaches(llvm::Register reg, uint32_t block) const;
    Fragments held(const llvm::Value *value, uint32_t block) const;
    Fragments fragments_of(const llvm::Value *value, uint32_t block) const;
    const llvm::DIExpression *narrowed(const Formula &formula, unsigned index) const;
    bool salvage(Formula &formula, unsigned index) const;
    bool is_whole(const Fragments &fragments, const llvm::Value *value) const;
    Location join(Formula formula, llvm::ArrayRef<Fragments> found) const;

    const host_function &host;
    const Built &built;
    const llvm::DataLayout &layout;
    llvm::DenseMap<const llvm::Value *, int> allocas;
    llvm::DenseMap<const llvm::Value *, llvm::SmallVector<const ir_watch *, 1>> watches;
    llvm::DenseMap<ir_value, llvm::SmallVector<const mir_holder *, 2>> holders;
    /* For each block: its number in a walk of the dominator tree, and the first number after its subtree. */
    llvm::DenseMap<const llvm::MachineBasicBlock *, std::pair<uint32_t, uint32_t>> subtrees;
};

/* Notes the registers or the memory that a parameter comes in. `parts` are as the target lowered them. */
void note_arrival(host_function &host, const llvm::Argument &parameter, llvm::ArrayRef<llvm::SDValue> parts);
/* Adds the debug instructions to a function that has all its others. */
void describe_variables(host_function &host, const Built &built);

} // namespace eqsel
