/* Inline assembly. LLVM's target says what each constraint means, and the statement becomes a call whose arguments and
 * results are in registers of the classes that it names. */
#include "llvm/dag_reader.hpp"
#include "llvm/names.hpp"

#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/IR/InlineAsm.h>

using namespace llvm;
using Constraint = TargetLowering::AsmOperandInfo;
using Group = eqsel::OperandRegisters;

namespace {

/* Where an output goes that the statement leaves in a register, although its operand is an address. */
struct Destination {
    ir_value address;
    MVT type;
};
using Destinations = SmallDenseMap<size_t, Destination, 2>; /* by constraint */

class Statement {
  public:
    Statement(host_function &host, ir_builder &at, const CallBase &source, diag *why_not)
        : host(host), at(at), source(source), assembly(*cast<InlineAsm>(source.getCalledOperand())),
          info(*host.machine.getSubtarget().getRegisterInfo()), registers(host.machine.getRegInfo()),
          reader(host, at, why_not) {
    }

    bool lower(const ir_value *arguments, ir_value *results);

  private:
    SDValue shown(const Value *operand, ir_value value);
    void choose(Constraint &constraint, SDValue operand);
    bool choose_type(const Constraint &constraint, Group &group) const;
    Group assign(const Constraint &constraint);
    Group assign_like(const Group &output);
    void pair_up(Group &group, bool defines);
    void add_group(Group &group, InlineAsm::Kind kind, std::optional<unsigned> tied_to = std::nullopt);
    void pass(const Group &group, ir_value value);
    void add_constant(const Constraint &constraint, SDValue operand);
    void add_memory(const Constraint &constraint, ir_value address);
    void add_label(const Constraint &constraint);
    void add_clobber(const Constraint &constraint);
    void add_output(const Constraint &constraint, ir_value address);
    void add_condition(const Constraint &constraint);
    void add_tied_input(const Constraint &constraint, ir_value value);
    void add(Constraint &constraint, ir_value value);
    void finish_operands();
    void refuse(const Constraint &constraint) {
        reader.refuse("the constraint '" + constraint.ConstraintCode + "' of inline assembly, with this operand");
    }
    void add_flag(InlineAsm::Flag flag) {
        site.operands.push_back(MachineOperand::CreateImm(flag));
    }

    host_function &host;
    ir_builder &at;
    const CallBase &source;
    const InlineAsm &assembly;
    const TargetRegisterInfo &info;
    MachineRegisterInfo &registers;
    eqsel::DagReader reader;
    eqsel::Site site;
    ir_call call{};
    SmallVector<Group, 4> outputs; /* by constraint; one in memory has no registers */
    Destinations destinations;
    unsigned effects = 0, labels = 0;
};

/* The target sees a constant as it is, since a constraint may ask for one. */
SDValue Statement::shown(const Value *operand, ir_value value) {
    SelectionDAG &dag = reader.dag;
    const DataLayout &layout = dag.getDataLayout();
    EVT type = host.lowering.getValueType(layout, operand->getType());
    if (const auto *integer = dyn_cast<ConstantInt>(operand))
        return dag.getConstant(*integer, SDLoc(), type);
    if (const auto *block = dyn_cast<BlockAddress>(operand))
        return dag.getBlockAddress(block, type);
    if (const auto *cast = dyn_cast<PtrToIntOperator>(operand); cast && type == host.lowering.getPointerTy(layout))
        operand = cast->getPointerOperand();
    if (isa<Constant>(operand) && operand->getType()->isPointerTy()) {
        APInt offset(layout.getIndexTypeSizeInBits(operand->getType()), 0);
        const auto *global = dyn_cast<GlobalValue>(operand->stripAndAccumulateConstantOffsets(layout, offset, true));
        if (global && global == operand->stripInBoundsConstantOffsets())
            return dag.getGlobalAddress(global, SDLoc(), type, offset.getSExtValue());
    }
    const ir_node *node = ir_built(&at, value);
    if (node->op == IR_CONST && type.isScalarInteger() && type.getSizeInBits() <= 64)
        return dag.getConstant(static_cast<uint64_t>(node->constant), SDLoc(), type);
    return reader.leaf(value, type);
}

/* Given the choice, a value stays in its register rather than going through memory. */
void Statement::choose(Constraint &constraint, SDValue operand) {
    host.lowering.ComputeConstraintToUse(constraint, operand, &reader.dag);
    if (constraint.ConstraintType != TargetLowering::C_Memory || constraint.isIndirect)
        return;
    for (const std::string &code : constraint.Codes) {
        if (host.lowering.getConstraintType(code) == TargetLowering::C_RegisterClass) {
            constraint.ConstraintCode = code;
            constraint.ConstraintType = TargetLowering::C_RegisterClass;
        }
    }
}

/* A value fills its register, or is cut into or extended to integers that do. */
bool Statement::choose_type(const Constraint &constraint, Group &group) const {
    const TargetRegisterClass &allowed = *group.register_class;
    MVT own = constraint.ConstraintVT;
    if (own == MVT::Other || own.isScalableVT())
        return false;
    bool fits = info.isTypeLegalForClass(allowed, own) && host.lowering.isTypeLegal(own);
    group.type = fits ? own : MVT(*info.legalclasstypes_begin(allowed));
    if (group.type == MVT::Untyped || group.type.isScalableVT() || !host.lowering.isTypeLegal(group.type))
        return false;
    uint64_t room = group.type.getFixedSizeInBits();
    uint64_t size = own.getFixedSizeInBits();
    /* A GPU's conditions are masks of lanes, and its 16-bit registers are halves of ours. */
    if (host.analyses.uniformity && (size == 1 || info.getRegSizeInBits(allowed).getFixedValue() < 32))
        return false;
    group.registers.resize(size > room ? 2 : 1);
    return size == room || (group.type.isScalarInteger() && (size == 2 * room || (size < room && !own.isVector())));
}

Group Statement::assign(const Constraint &constraint) {
    Group group;
    auto [named, allowed] =
        host.lowering.getRegForInlineAsmConstraint(&info, constraint.ConstraintCode, constraint.ConstraintVT);
    group.register_class = allowed;
    const MCPhysReg *next = allowed ? find(*allowed, named) : nullptr;
    bool may_be_indirect = constraint.Type == InlineAsm::isOutput && !isa<CallBrInst>(source) &&
                           constraint.ConstraintVT != MVT::Other &&
                           constraint.ConstraintVT.getScalarSizeInBits() % 8 == 0 && !host.analyses.uniformity;
    if (!allowed || (constraint.isIndirect && !may_be_indirect) || !choose_type(constraint, group) ||
        (named && static_cast<size_t>(allowed->end() - next) < group.registers.size())) {
        refuse(constraint);
        return {};
    }
    for (Register &reg : group.registers)
        reg = named ? Register(*next++) : registers.createVirtualRegister(allowed);
    return group;
}

Group Statement::assign_like(const Group &output) {
    Group group = output;
    if (output.registers[0].isPhysical())
        group.register_class = host.lowering.getRegClassFor(output.type);
    for (Register &reg : group.registers)
        reg = registers.createVirtualRegister(group.register_class);
    if (output.pair)
        pair_up(group, false);
    return group;
}

/* ARM's doubleword instructions need an even register and the next, which only a register of this class ensures. */
void Statement::pair_up(Group &group, bool defines) {
    const TargetRegisterClass *pairs = eqsel::names_of(host).register_class("gprpair");
    if (!pairs || group.registers.size() != 2 || group.registers[0].isPhysical())
        return;
    group.pair = registers.createVirtualRegister(pairs);
    site.pairs.push_back({group.pair, group.registers[0], group.registers[1], defines});
}

void Statement::add_group(Group &group, InlineAsm::Kind kind, std::optional<unsigned> tied_to) {
    ArrayRef<Register> listed = group.pair ? ArrayRef(group.pair) : ArrayRef(group.registers);
    InlineAsm::Flag flag(kind, static_cast<unsigned>(listed.size()));
    if (tied_to)
        flag.setMatchingOp(*tied_to);
    else if (listed[0].isVirtual())
        flag.setRegClass(registers.getRegClass(listed[0])->getID());
    add_flag(flag);
    group.first = static_cast<unsigned>(site.operands.size());
    bool defines = kind != InlineAsm::Kind::RegUse;
    for (auto [index, reg] : enumerate(listed)) {
        if (tied_to)
            site.ties.emplace_back(outputs[*tied_to].first + index, site.operands.size());
        site.operands.push_back(MachineOperand::CreateReg(reg, defines, defines && reg.isPhysical(), false, false,
                                                          false, defines && kind != InlineAsm::Kind::RegDef));
    }
}

void Statement::pass(const Group &group, ir_value value) {
    ir_type own = ir_built(&at, value)->type;
    uint32_t room = static_cast<uint32_t>(group.type.getFixedSizeInBits());
    for (auto [index, reg] : enumerate(group.registers)) {
        ir_argument argument = reader.passed_in(reg, group.type);
        ir_value part = ir_size(own) == room ? value : ir_build_bitcast(&at, ir_int(ir_size(own)), value);
        if (ir_size(own) > room)
            part = ir_build_op(&at, index ? IR_HI : IR_LO, argument.type, part, IR_NONE, IR_NONE, IR_NONE);
        argument.value = ir_size(own) < room ? ir_build_resize(&at, IR_ZEXT, argument.type, part)
                                             : ir_build_bitcast(&at, argument.type, part);
        ir_add_argument(at.function, &call.signature.arguments, &argument);
    }
}

std::optional<MachineOperand> constant_operand(SDValue node) {
    if (const auto *number = dyn_cast<ConstantSDNode>(node))
        return MachineOperand::CreateImm(number->getSExtValue());
    if (const auto *named = dyn_cast<GlobalAddressSDNode>(node))
        return MachineOperand::CreateGA(named->getGlobal(), named->getOffset(), named->getTargetFlags());
    if (const auto *block = dyn_cast<BlockAddressSDNode>(node))
        return MachineOperand::CreateBA(block->getBlockAddress(), block->getOffset(), block->getTargetFlags());
    if (const auto *zero = dyn_cast<RegisterSDNode>(node); zero && zero->getReg().isPhysical())
        return MachineOperand::CreateReg(zero->getReg(), false);
    return std::nullopt;
}

void Statement::add_constant(const Constraint &constraint, SDValue operand) {
    std::vector<SDValue> lowered;
    host.lowering.LowerAsmOperandForConstraint(operand, constraint.ConstraintCode, lowered, reader.dag);
    std::optional<MachineOperand> made = lowered.size() == 1 ? constant_operand(lowered[0]) : std::nullopt;
    if (!made || constraint.isIndirect)
        return refuse(constraint);
    add_flag(InlineAsm::Flag(InlineAsm::Kind::Imm, 1));
    site.operands.push_back(*made);
}

/* Every memory constraint of the CPUs accepts a plain base register. */
void Statement::add_memory(const Constraint &constraint, ir_value address) {
    InlineAsm::ConstraintCode code = host.lowering.getInlineAsmMemConstraint(constraint.ConstraintCode);
    if (!constraint.isIndirect || host.analyses.uniformity || code == InlineAsm::ConstraintCode::Unknown ||
        code == InlineAsm::ConstraintCode::X)
        return refuse(constraint);
    InlineAsm::Flag flag(InlineAsm::Kind::Mem, 1);
    flag.setMemConstraint(code);
    add_flag(flag);
    Group base;
    base.type = host.lowering.getPointerTy(host.function.getDataLayout());
    base.registers = {registers.createVirtualRegister(info.getPointerRegClass())};
    site.operands.push_back(MachineOperand::CreateReg(base.registers[0], false));
    pass(base, address);
}

/* The operand gets its block when the blocks are made. */
void Statement::add_label(const Constraint &constraint) {
    const auto *jump = dyn_cast<CallBrInst>(&source);
    if (!jump)
        return refuse(constraint);
    add_flag(InlineAsm::Flag(InlineAsm::Kind::Imm, 1));
    site.labels.emplace_back(site.operands.size(), jump->getIndirectDest(labels++));
    site.operands.push_back(MachineOperand::CreateMBB(nullptr));
}

void Statement::add_clobber(const Constraint &constraint) {
    auto [named, allowed] = host.lowering.getRegForInlineAsmConstraint(&info, constraint.ConstraintCode, MVT::Other);
    if (!allowed) /* "memory", or a name that means nothing here */
        return;
    if (!named || named == host.lowering.getStackPointerRegisterToSaveRestore())
        return refuse(constraint);
    Group group;
    group.registers = {named};
    add_group(group, InlineAsm::Kind::Clobber);
}

void Statement::add_output(const Constraint &constraint, ir_value address) {
    Group group = assign(constraint);
    for (Register reg : group.registers)
        if (reg.isPhysical() && info.isInlineAsmReadOnlyReg(host.machine, reg))
            refuse(constraint);
    if (!reader.ok())
        return;
    pair_up(group, true);
    add_group(group, constraint.isEarlyClobber ? InlineAsm::Kind::RegDefEarlyClobber : InlineAsm::Kind::RegDef);
    if (constraint.isIndirect)
        destinations[outputs.size() - 1] = {address, constraint.ConstraintVT};
    outputs.back() = group;
}

/* A flag output, such as "=@cceq". The target makes a conditional increment of it, which has the inverse's code. */
void Statement::add_condition(const Constraint &constraint) {
    SDValue chain = reader.dag.getEntryNode();
    SDValue glue;
    SDValue made = host.lowering.LowerAsmOutputForConstraint(chain, glue, SDLoc(), constraint, reader.dag);
    while (made && made.getNumOperands() == 1)
        made = made.getOperand(0);
    auto [flags, allowed] = host.lowering.getRegForInlineAsmConstraint(&info, constraint.ConstraintCode, MVT::i32);
    if (!made || !flags || constraint.isIndirect || made->getOperationName(&reader.dag) != "AArch64ISD::CSINC")
        return refuse(constraint);
    Group group;
    group.registers = {flags};
    add_group(group, InlineAsm::Kind::RegDef);
    group.type = MVT::i32;
    group.registers = {registers.createVirtualRegister(eqsel::names_of(host).register_class("gpr32"))};
    group.is_condition = true;
    site.conditions.emplace_back(group.registers[0], made.getConstantOperandVal(2));
    outputs.back() = group;
}

void Statement::add_tied_input(const Constraint &constraint, ir_value value) {
    unsigned position = constraint.getMatchedOperand();
    const Group &output = outputs[position];
    uint64_t size = ir_size(ir_built(&at, value)->type);
    uint64_t room = output.registers.empty() ? 0 : output.type.getFixedSizeInBits() * output.registers.size();
    if (output.is_condition || destinations.contains(position))
        return refuse(constraint);
    if (size != room && (size > room || output.registers.size() != 1 || !output.type.isScalarInteger()))
        return refuse(constraint);
    Group group = assign_like(output);
    add_group(group, InlineAsm::Kind::RegUse, position);
    pass(group, value);
}

void Statement::add(Constraint &constraint, ir_value value) {
    if (constraint.Type == InlineAsm::isLabel)
        return add_label(constraint);
    SDValue operand = value == IR_NONE ? SDValue() : shown(constraint.CallOperandVal, value);
    choose(constraint, operand);
    bool in_memory = constraint.ConstraintType == TargetLowering::C_Memory;
    bool is_other = constraint.ConstraintType == TargetLowering::C_Other;
    if (in_memory || is_other)
        effects |= (constraint.Type == InlineAsm::isOutput ? 0U : unsigned{InlineAsm::Extra_MayLoad}) |
                   (constraint.Type == InlineAsm::isInput ? 0U : unsigned{InlineAsm::Extra_MayStore});
    if (constraint.Type == InlineAsm::isClobber)
        return add_clobber(constraint);
    if (constraint.Type == InlineAsm::isOutput) {
        outputs.emplace_back();
        return in_memory  ? add_memory(constraint, value)
               : is_other ? add_condition(constraint)
                          : add_output(constraint, value);
    }
    if (constraint.isMatchingInputConstraint())
        return add_tied_input(constraint, value);
    if (in_memory)
        return add_memory(constraint, value);
    if (is_other || constraint.ConstraintType == TargetLowering::C_Immediate)
        return add_constant(constraint, operand);
    if (Group group = assign(constraint); reader.ok()) {
        pair_up(group, false);
        add_group(group, InlineAsm::Kind::RegUse);
        pass(group, value);
    }
}

/* GCC lets a statement read a register that it clobbers early, and Machine IR does not. */
void Statement::finish_operands() {
    effects |= (assembly.hasSideEffects() ? unsigned{InlineAsm::Extra_HasSideEffects} : 0U) |
               (assembly.isAlignStack() ? unsigned{InlineAsm::Extra_IsAlignStack} : 0U) |
               (source.isConvergent() ? unsigned{InlineAsm::Extra_IsConvergent} : 0U) |
               (assembly.getDialect() == InlineAsm::AD_Intel ? unsigned{InlineAsm::Extra_AsmDialect} : 0U);
    site.operands[InlineAsm::MIOp_ExtraInfo].setImm(effects);
    for (MachineOperand &written : site.operands) {
        auto reads_it = [&](const MachineOperand &read) {
            return read.isReg() && read.isUse() && info.regsOverlap(read.getReg(), written.getReg());
        };
        if (written.isReg() && written.isDef() && any_of(site.operands, reads_it))
            written.setIsEarlyClobber(false);
    }
    if (const MDNode *position = source.getMetadata("srcloc"))
        site.operands.push_back(MachineOperand::CreateMetadata(position));
}

ir_value join(ir_builder &at, const Group &group, ir_type own, const ir_argument *&parts) {
    ir_value whole = parts++->value;
    if (group.registers.size() == 2)
        whole = ir_build_op(&at, IR_PAIR, ir_int(ir_size(own)), whole, parts++->value, IR_NONE, IR_NONE);
    if (ir_size(ir_built(&at, whole)->type) != ir_size(own))
        whole = ir_build_resize(&at, IR_ZEXT, ir_int(ir_size(own)), whole);
    return ir_build_bitcast(&at, own, whole);
}

void store(ir_builder &at, ir_value address, ir_value value) {
    ir_value access = ir_build_constant(&at, IR_I64, IR_UNNAMED_ACCESS);
    at.state = ir_build_op(&at, IR_STORE, IR_STATE, at.state, address, value, access);
}

/* Builds the call with a result for each register of `outputs`. Those without a destination are joined into the members
 * of `type`. */
bool build_with_outputs(host_function &host, ir_builder &at, eqsel::DagReader &reader, ir_call &call,
                        ArrayRef<Group> outputs, Type *type, ir_value *results,
                        const Destinations &destinations = Destinations()) {
    for (const Group &group : outputs) {
        for (Register reg : group.registers) {
            ir_argument result = reader.passed_in(reg, group.type);
            ir_add_argument(at.function, &call.signature.results, &result);
        }
    }
    call.callee = call.transfer.symbol = IR_NONE;
    ir_build_call(&at, &call);
    const ir_argument *parts = call.signature.results.items;
    unsigned index = 0;
    for (auto [position, group] : enumerate(outputs)) {
        if (group.registers.empty())
            continue;
        if (auto found = destinations.find(position); found != destinations.end()) {
            store(at, found->second.address, join(at, group, reader.type_of(found->second.type), parts));
            continue;
        }
        Type *member = type->isStructTy() ? type->getStructElementType(index) : type;
        EVT own = host.lowering.getValueType(host.function.getDataLayout(), member);
        results[index++] = join(at, group, reader.type_of(own), parts);
    }
    return reader.ok();
}

bool Statement::lower(const ir_value *arguments, ir_value *results) {
    const DataLayout &layout = host.function.getDataLayout();
    site.operands = {MachineOperand::CreateES(host.machine.createExternalSymbolName(assembly.getAsmString())),
                     MachineOperand::CreateImm(0)};
    site.no_merge = source.cannotMerge();
    for (Constraint &constraint : host.lowering.ParseConstraints(layout, &info, source))
        if (reader.ok())
            add(constraint, constraint.hasArg() ? *arguments++ : IR_NONE);
    if (!reader.ok())
        return false;
    finish_operands();
    host.sites.push_back(std::move(site));
    call.transfer = {isa<CallBrInst>(source) ? "INLINEASM_BR" : "INLINEASM", static_cast<uint32_t>(host.sites.size()),
                     IR_NONE};
    if (isa<CallBrInst>(source))
        host.jump_outputs[&source] = outputs;
    return build_with_outputs(host, at, reader, call, outputs, source.getType(), results, destinations);
}

bool has_plain_operands(const CallBase &call) {
    auto is_plain = [](const Type *type) { return !type->isAggregateType(); };
    const auto *several = dyn_cast<StructType>(call.getType());
    return all_of(call.getFunctionType()->params(), is_plain) &&
           (several ? all_of(several->elements(), is_plain) : is_plain(call.getType()));
}

} // namespace

bool host_lower_assembly(host_function *host, ir_builder *at, LLVMValueRef instruction, const ir_value *arguments,
                         ir_value *results, diag *why_not) {
    const CallBase &call = *unwrap<CallBase>(instruction);
    if (isa<InvokeInst>(call) || cast<InlineAsm>(call.getCalledOperand())->canThrow())
        return diag_fail(why_not, "inline assembly that unwinds");
    if (!has_plain_operands(call))
        return diag_fail(why_not, "inline assembly with an aggregate in registers");
    return Statement(*host, *at, call, why_not).lower(arguments, results);
}

/* A label reads the statement's own registers, since what follows the statement has not run. */
bool host_lower_assembly_landing(host_function *host, ir_builder *at, LLVMValueRef instruction, ir_value *results,
                                 diag *why_not) {
    const CallBase &landing = *unwrap<CallBase>(instruction);
    ArrayRef<Group> outputs = host->jump_outputs[landing.getArgOperand(0)];
    for (const Group &group : outputs)
        if (group.pair || group.is_condition || any_of(group.registers, [](Register reg) { return reg.isPhysical(); }))
            return diag_fail(why_not, "a named register, a pair or a flag that inline assembly passes to a label");
    eqsel::DagReader reader(*host, *at, why_not);
    ir_call reading{};
    return build_with_outputs(*host, *at, reader, reading, outputs, landing.getType(), results);
}
