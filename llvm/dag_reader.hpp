/* Translating a scratch SelectionDAG into our nodes. It is never combined, selected or scheduled. */
#pragma once
#include "llvm/function.hpp"

namespace eqsel {

class DagReader {
  public:
    DagReader(host_function &host, ir_builder &at, diag *why_not);

    /* Shows one of our values to the target as a node that nothing folds. */
    llvm::SDValue leaf(ir_value value, llvm::EVT type);
    /* The same for each member of a type. Takes them from `values`. */
    llvm::SDValue leaves(const ir_value *&values, llvm::Type *type);

    /* Translates the effects that lead to `chain`, and then `values` into `results`. */
    bool read(llvm::SDValue chain, llvm::ArrayRef<llvm::SDValue> values, ir_value *results);
    /* Gives each register that is live into the function a parameter. */
    void add_parameters();
    ir_value address(const llvm::GlobalValue *global);
    ir_value address(const llvm::BlockAddress *block);
    ir_type type_of(llvm::EVT type);
    ir_argument passed_in(llvm::Register reg, llvm::EVT type);
    ir_value refuse(const llvm::Twine &construct);
    bool ok() const {
        return !failed;
    }

    llvm::SelectionDAG &dag;
    ir_block *returning = nullptr; /* the block whose return the DAG is */
    bool jumps = false;            /* whether its call is a jump */

  private:
    ir_value value(llvm::SDValue node);
    ir_value translate(llvm::SDValue node);
    ir_value operand(llvm::SDValue node, unsigned index);
    ir_value build(ir_op op, ir_type type, ir_value a, ir_value b = IR_NONE, ir_value c = IR_NONE);
    ir_value translate_vector(llvm::SDValue node, ir_type type);
    ir_value translate_target(llvm::SDValue node, ir_type type);
    ir_value defined_operator(llvm::SDNode *node, ir_type type);
    ir_op find_operator(const llvm::SDNode *node);
    std::string name_of(const llvm::SDNode *node);
    ir_value slot(int frame_index, ir_type type);
    uint32_t symbol(llvm::SDNode *node);
    uint32_t add_symbol(const llvm::MachineOperand &operand, const char *name);
    std::string shape_of(llvm::SDValue node);
    Reach reach_of(llvm::SDValue lowered);

    void run(llvm::SDNode *node);
    ir_value access(const llvm::MemSDNode *node);
    ir_value narrowest(llvm::SDValue node);
    void load(llvm::LoadSDNode *node);
    void store(llvm::StoreSDNode *node);
    void read_register(llvm::SDNode *node);
    void open_frame(const llvm::SDNode *node);
    void flush_frame();
    void add_arguments(llvm::SDNode *node, ir_call &call, Site &site);
    void transfer(llvm::SDNode *node);

    host_function &host;
    ir_builder &at;
    diag *why_not;
    bool failed = false;
    llvm::SmallDenseMap<llvm::SDValue, ir_value, 32> values;
    llvm::SmallPtrSet<const llvm::SDNode *, 32> done;
    llvm::SmallVector<ir_value, 8> shown; /* the leaves */
    ir_frame_marker setup{};              /* seen, but not yet in our nodes */
    bool in_frame = false;
};

} // namespace eqsel
