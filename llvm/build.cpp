/* From our instructions to LLVM's MachineInstrs. */
#include "llvm/locations.hpp"
#include "llvm/names.hpp"

#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/MachineJumpTableInfo.h>
#include <llvm/CodeGen/PseudoSourceValueManager.h>
#include <llvm/CodeGen/StackProtector.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace {

template <typename Vector> auto items_of(const Vector &vector) {
    return ArrayRef(vector.items, vector.count);
}

AtomicOrdering ordering_of(unsigned ordering) {
    static constexpr std::array<AtomicOrdering, IR_SEQ_CST + 1> orderings = {AtomicOrdering::NotAtomic,
                                                                             AtomicOrdering::Unordered,
                                                                             AtomicOrdering::Monotonic,
                                                                             AtomicOrdering::Acquire,
                                                                             AtomicOrdering::Release,
                                                                             AtomicOrdering::AcquireRelease,
                                                                             AtomicOrdering::SequentiallyConsistent};
    return orderings[std::min<unsigned>(ordering, IR_SEQ_CST)];
}

class Builder {
  public:
    Builder(host_function &host, const mir_function &source, diag *error)
        : host(host), machine(host.machine), info(*machine.getSubtarget().getInstrInfo()),
          registers(machine.getRegInfo()), names(eqsel::names_of(host)), source(source), ir(*source.ir), error(error) {
    }

    bool build() {
        if (!make_slots())
            return false;
        find_classes();
        make_blocks();
        for (uint32_t index = 0; index < ir.blocks.count; index++)
            for (const mir_instruction &instruction : items_of(source.blocks[index].instructions))
                if (!add(*blocks[index], instruction))
                    return false;
        add_unwinding();
        admit_stack_pointer();
        finish();
        return true;
    }

  private:
    bool make_slots();
    void find_classes();
    void make_blocks();
    unsigned table_of(uint32_t block);
    unsigned constant_of(uint32_t index);
    std::optional<MachineOperand> register_operand(const mir_operand &operand);
    std::optional<MachineOperand> operand_of(const mir_operand &operand);
    MachinePointerInfo pointer_of(const mir_memory &memory, const ir_access_entry &entry);
    MachineMemOperand *memory_of(const mir_memory &memory);
    void pad(MachineInstrBuilder &made, bool to_the_end);
    void fit_classes(MachineInstr &made);
    void clobber_rounding_mode(MachineInstrBuilder &made);
    void add_site(MachineInstrBuilder &made, const eqsel::Site &site);
    bool add_operands(MachineInstrBuilder &made, const mir_instruction &instruction);
    void add_assembly(MachineInstrBuilder &made, const eqsel::Site &site);
    bool add(MachineBasicBlock &block, const mir_instruction &instruction);
    void add_unwinding();
    void store_through_stack_pointer(MachineInstr &copy);
    void admit_stack_pointer();
    void finish();
    bool fail(const mir_instruction &instruction, const char *cause);

    host_function &host;
    MachineFunction &machine;
    const TargetInstrInfo &info;
    MachineRegisterInfo &registers;
    eqsel::Names &names;
    const mir_function &source;
    const ir_function &ir;
    diag *error;
    SmallVector<int, 16> slots;
    SmallVector<const TargetRegisterClass *, 0> classes;
    SmallVector<Register, 0> virtuals; /* made when first used */
    SmallVector<MachineBasicBlock *, 16> blocks;
    DenseMap<const BasicBlock *, MachineBasicBlock *> labels; /* that inline assembly may jump to */
    SmallDenseMap<uint32_t, unsigned> tables;
    DenseMap<const MachineInstr *, uint32_t> locations; /* only with debug information */
};

bool Builder::make_slots() {
    MachineFrameInfo &frame = machine.getFrameInfo();
    for (const ir_slot &slot : items_of(ir.slots)) {
        const auto *alloca = static_cast<const AllocaInst *>(slot.alloca);
        int index = slot.frame_index;
        if (slot.kind == IR_SLOT_DYNAMIC)
            index = frame.CreateVariableSizedObject(Align(slot.alignment), alloca);
        else if (slot.kind == IR_SLOT_LOCAL)
            index = frame.CreateStackObject(slot.size, Align(slot.alignment), false, alloca);
        if (frame.getObjectAlign(index) < slot.alignment)
            return diag_fail(error, "a variable that is aligned more than a stack that cannot be realigned");
        if (slot.is_guard)
            frame.setStackProtectorIndex(index);
        slots.push_back(index);
    }
    return true;
}

void Builder::find_classes() {
    virtuals.resize(source.classes.count);
    for (const char *name : items_of(source.classes))
        classes.push_back(name ? names.register_class(name) : nullptr);
}

void Builder::make_blocks() {
    ArrayRef<ir_block> all = items_of(ir.blocks);
    SmallVector<uint32_t, 16> layout;
    for (const ir_block &block : all) {
        auto *original = static_cast<BasicBlock *>(block.source);
        layout.push_back(static_cast<uint32_t>(blocks.size()));
        blocks.push_back(machine.CreateMachineBasicBlock(original));
        if (block.address_taken)
            blocks.back()->setAddressTakenIRBlock(original);
    }
    for (const ir_block &block : all)
        for (const ir_edge &edge : items_of(block.successors).take_front(block.ending == IR_END_CALL ? SIZE_MAX : 0))
            labels[blocks[edge.block]->getBasicBlock()] = blocks[edge.block];
    sort(layout, [&](uint32_t a, uint32_t b) { return all[a].layout < all[b].layout; });
    for (uint32_t index : layout) {
        machine.push_back(blocks[index]);
        for (const ir_edge &edge : items_of(all[index].successors)) {
            double share = edge.probability * static_cast<double>(BranchProbability::getDenominator());
            blocks[index]->addSuccessor(blocks[edge.block],
                                        BranchProbability::getRaw(std::max(1U, static_cast<uint32_t>(share))));
        }
        blocks[index]->normalizeSuccProbs();
    }
}

/* A target notes the size of a table's entries as it lowers the jump. */
unsigned Builder::table_of(uint32_t block) {
    auto [entry, is_new] = tables.try_emplace(block);
    if (!is_new)
        return entry->second;
    std::vector<MachineBasicBlock *> targets;
    for (uint32_t target : items_of(ir.blocks.items[block].table))
        targets.push_back(blocks[target]);
    entry->second =
        machine.getOrCreateJumpTableInfo(host.lowering.getJumpTableEncoding())->createJumpTableIndex(targets);
    if (host.lowering.isOperationCustom(ISD::BR_JT, MVT::Other)) {
        SelectionDAG &dag = eqsel::scratch_dag(host);
        MVT word = host.lowering.getPointerTy(machine.getDataLayout());
        host.lowering.LowerOperation(dag.getNode(ISD::BR_JT, SDLoc(), MVT::Other, dag.getEntryNode(),
                                                 dag.getJumpTable(static_cast<int>(entry->second), word),
                                                 dag.getRegister(Register::index2VirtReg(0), word)),
                                     dag);
    }
    return entry->second;
}

unsigned Builder::constant_of(uint32_t index) {
    const mir_constant &constant = source.pool.items[index];
    std::array<uint64_t, 2> words = {static_cast<uint64_t>(constant.bits), static_cast<uint64_t>(constant.bits >> 64)};
    return machine.getConstantPool()->getConstantPoolIndex(
        ConstantInt::get(host.function.getContext(), APInt(constant.size, words)),
        Align(PowerOf2Ceil(divideCeil(constant.size, 8))));
}

std::optional<MachineOperand> Builder::register_operand(const mir_operand &operand) {
    std::optional<unsigned> part = 0;
    std::optional<Register> reg = operand.index;
    if (operand.kind == MIR_VIRTUAL) {
        if (!classes[operand.index])
            return std::nullopt;
        if (!virtuals[operand.index])
            virtuals[operand.index] = registers.createVirtualRegister(classes[operand.index]);
        reg = virtuals[operand.index];
        part = operand.name ? names.subregister(operand.name) : part;
    } else if (operand.name) {
        reg = names.physical(operand.name);
    }
    if (!reg || !part)
        return std::nullopt;
    return MachineOperand::CreateReg(*reg, operand.flags & MIR_DEFINES, operand.flags & MIR_IMPLICIT, false,
                                     operand.flags & MIR_DEAD, operand.flags & MIR_UNDEF,
                                     operand.flags & MIR_EARLY_CLOBBER, *part);
}

std::optional<MachineOperand> Builder::operand_of(const mir_operand &operand) {
    switch (operand.kind) {
    case MIR_IMMEDIATE: return MachineOperand::CreateImm(operand.number);
    case MIR_SUBREGISTER:
        if (std::optional<unsigned> part = names.subregister(operand.name))
            return MachineOperand::CreateImm(*part);
        return std::nullopt;
    case MIR_BLOCK: return MachineOperand::CreateMBB(blocks[operand.index]);
    case MIR_SLOT: return MachineOperand::CreateFI(slots[operand.index]);
    case MIR_SYMBOL: {
        MachineOperand symbol = host.symbols[ir.symbols.items[operand.index].operand];
        symbol.setOffset(symbol.getOffset() + operand.number);
        return symbol;
    }
    case MIR_POOL_SYMBOL: {
        const MachineOperand &symbol = host.symbols[ir.symbols.items[operand.index].operand];
        if (!symbol.isGlobal())
            return std::nullopt;
        Align alignment = machine.getDataLayout().getPointerABIAlignment(0);
        return MachineOperand::CreateCPI(machine.getConstantPool()->getConstantPoolIndex(symbol.getGlobal(), alignment),
                                         0);
    }
    case MIR_EXTERNAL: return MachineOperand::CreateES(machine.createExternalSymbolName(operand.name));
    case MIR_POOL: return MachineOperand::CreateCPI(constant_of(operand.index), static_cast<int>(operand.number));
    case MIR_TABLE: return MachineOperand::CreateJTI(table_of(operand.index));
    case MIR_MASK:
        if (const uint32_t *mask = names.mask(operand.name))
            return MachineOperand::CreateRegMask(mask);
        return std::nullopt;
    default: return register_operand(operand);
    }
}

MachinePointerInfo Builder::pointer_of(const mir_memory &memory, const ir_access_entry &entry) {
    switch (memory.source) {
    case MIR_FROM_POOL: return MachinePointerInfo::getConstantPool(machine);
    case MIR_FROM_GOT: return MachinePointerInfo::getGOT(machine);
    case MIR_FROM_TABLE: return MachinePointerInfo::getJumpTable(machine);
    case MIR_FROM_GUARD:
        if (const Value *guard = host.lowering.getSDagStackGuard(*host.function.getParent()))
            return MachinePointerInfo(guard);
        return MachinePointerInfo();
    default:
        if (entry.operand)
            return static_cast<const MachineMemOperand *>(entry.operand)
                ->getPointerInfo()
                .getWithOffset(memory.access.offset);
        if (entry.pointer)
            return MachinePointerInfo(static_cast<const Value *>(entry.pointer), memory.access.offset);
        return MachinePointerInfo(static_cast<unsigned>(memory.access.space));
    }
}

MachineMemOperand *Builder::memory_of(const mir_memory &memory) {
    using Operand = MachineMemOperand;
    ir_access_entry entry{};
    entry.scope = SyncScope::System;
    if (memory.source == MIR_FROM_ACCESS && memory.access.index < ir.accesses.count)
        entry = ir.accesses.items[memory.access.index];
    auto flag = [](bool has, Operand::Flags flag) { return has ? flag : Operand::MONone; };
    Operand::Flags flags =
        flag(memory.loads, Operand::MOLoad) | flag(memory.stores, Operand::MOStore) |
        flag(memory.access.is_volatile, Operand::MOVolatile) | flag(entry.nontemporal, Operand::MONonTemporal) |
        flag(memory.dereferenceable || entry.dereferenceable, Operand::MODereferenceable) |
        flag(memory.access.invariant, Operand::MOInvariant) | static_cast<Operand::Flags>(entry.target_flags);
    auto tag = [&](size_t index) { return static_cast<MDNode *>(entry.tags.nodes[index]); };
    return machine.getMachineMemOperand(
        pointer_of(memory, entry), flags,
        memory.bits ? LLT::scalar(static_cast<unsigned>(alignTo(memory.bits, 8))) : LLT(),
        Align(uint64_t{1} << memory.access.log_alignment), AAMDNodes(tag(0), nullptr, tag(1), tag(2), tag(3)), nullptr,
        memory.access.ordering ? static_cast<SyncScope::ID>(entry.scope) : SyncScope::ID{SyncScope::System},
        ordering_of(memory.access.ordering), ordering_of(entry.failure_ordering));
}

/* An instruction that no template spells leaves out ARM's predicate, which is "always", and last immediates of 0. */
void Builder::pad(MachineInstrBuilder &made, bool to_the_end) {
    constexpr int64_t always = 14;
    ArrayRef<MCOperandInfo> expected = made->getDesc().operands();
    for (size_t at = made->getNumOperands(); at < expected.size(); at = made->getNumOperands()) {
        if (expected[at].isPredicate())
            made.addImm(always).addReg(Register());
        else if (to_the_end)
            made.addImm(0);
        else
            return;
    }
}

/* A callee may have to be in one of a few registers. */
void Builder::fit_classes(MachineInstr &made) {
    for (MachineOperand &operand : made.explicit_uses()) {
        const TargetRegisterClass *needed =
            operand.isReg() ? info.getRegClass(made.getDesc(), operand.getOperandNo()) : nullptr;
        if (!needed || !operand.getReg().isVirtual() || needed->hasSubClassEq(registers.getRegClass(operand.getReg())))
            continue;
        Register fitting = registers.createVirtualRegister(needed);
        MachineBasicBlock::iterator before = made.getIterator();
        while (before != made.getParent()->begin() && std::prev(before)->isCopy() &&
               std::prev(before)->getOperand(0).getReg().isPhysical())
            --before;
        BuildMI(*made.getParent(), before, made.getDebugLoc(), info.get(TargetOpcode::COPY), fitting)
            .addReg(operand.getReg());
        operand.setReg(fitting);
    }
}

/* So that later passes move no constrained operation past the instruction. */
void Builder::clobber_rounding_mode(MachineInstrBuilder &made) {
    if (host.function.hasFnAttribute(Attribute::StrictFP) && (made->isCall() || made->isInlineAsm()))
        for (MCPhysReg reg : host.lowering.getRoundingControlRegisters())
            made.addReg(reg, RegState::ImplicitDefine);
}

void Builder::add_site(MachineInstrBuilder &made, const eqsel::Site &site) {
    MachineBasicBlock &block = *made->getParent();
    for (auto [to, from] : site.copies) {
        BuildMI(block, *made, made->getDebugLoc(), info.get(TargetOpcode::COPY), to).addReg(from);
        made.addReg(to, RegState::Implicit);
    }
    for (Register reg : site.uses)
        made.addReg(reg, RegState::Implicit);
    if (site.no_merge)
        made.setMIFlag(MachineInstr::NoMerge);
    if (site.cfi_type)
        made->setCFIType(machine, site.cfi_type);
    if (host.services.machine.Options.EmitCallSiteInfo && made->isCandidateForAdditionalCallInfo())
        machine.addCallSiteInfo(made, MachineFunction::CallSiteInfo(site.info));
    clobber_rounding_mode(made);
    fit_classes(*made);
}

/* Later passes expect the operands that an opcode implies ahead of the other implicit ones, in its own order. If the
 * instruction leaves out such a result, nothing reads it. */
void add_implicit_operands(MachineInstrBuilder &made, SmallVectorImpl<MachineOperand> &given) {
    auto add = [&](MCPhysReg reg, bool defines) {
        auto *found = find_if(given, [&](const MachineOperand &operand) {
            return operand.isReg() && operand.getReg() == reg && operand.isDef() == defines;
        });
        made.add(found != given.end() ? *found : MachineOperand::CreateReg(reg, defines, true, false, defines));
        if (found != given.end())
            given.erase(found);
    };
    for (MCPhysReg reg : made->getDesc().implicit_defs())
        add(reg, true);
    for (MCPhysReg reg : made->getDesc().implicit_uses())
        add(reg, false);
    made.add(given);
}

bool Builder::add_operands(MachineInstrBuilder &made, const mir_instruction &instruction) {
    SmallVector<MachineOperand, 8> implicit;
    std::optional<unsigned> tied;
    for (const mir_operand &operand : items_of(instruction.operands)) {
        std::optional<MachineOperand> built = operand_of(operand);
        std::optional<unsigned> flags = operand.target_flags ? names.target_flags(operand.target_flags) : 0;
        if (!built || !flags)
            return fail(instruction, "LLVM does not know a name among its operands");
        if (operand.target_flags)
            built->setTargetFlags(*flags);
        if (built->isReg() && built->isImplicit()) {
            tied = operand.flags & MIR_TIED ? static_cast<unsigned>(operand.number) : tied;
            implicit.push_back(*built);
            continue;
        }
        if (!instruction.where)
            pad(made, false);
        made.add(*built);
    }
    const eqsel::Site *site = instruction.site ? &host.sites[instruction.site - 1] : nullptr;
    for (int64_t number : site ? ArrayRef(site->immediates) : ArrayRef<int64_t>())
        made.addImm(number);
    if (!instruction.where)
        pad(made, true);
    if (site && site->mask)
        made.addRegMask(site->mask);
    add_implicit_operands(made, implicit);
    if (tied && (!(instruction.operands.items[instruction.operands.count - 1].flags & MIR_TIED) ||
                 *tied >= made->getNumExplicitDefs()))
        return fail(instruction, "only its last operand may be tied, and only to a result");
    if (tied)
        made->tieOperands(*tied, made->getNumOperands() - 1);
    return true;
}

void Builder::add_assembly(MachineInstrBuilder &made, const eqsel::Site &site) {
    MachineBasicBlock &block = *made->getParent();
    made.add(site.operands);
    clobber_rounding_mode(made);
    for (auto [result, input] : site.ties)
        made->tieOperands(result, input);
    for (auto [position, target] : site.labels) {
        MachineBasicBlock *reached = labels.at(target);
        made->getOperand(position).setMBB(reached);
        reached->setIsInlineAsmBrIndirectTarget();
        reached->setLabelMustBeEmitted();
    }
    const MCInstrDesc &copy = info.get(TargetOpcode::COPY);
    for (auto [whole, low, high, is_written] : site.pairs) {
        unsigned first = names.subregister("gsub_0").value_or(0);
        unsigned second = names.subregister("gsub_1").value_or(0);
        if (is_written) {
            BuildMI(&block, made->getDebugLoc(), copy, low).addReg(whole, {}, first);
            BuildMI(&block, made->getDebugLoc(), copy, high).addReg(whole, {}, second);
        } else {
            MachineInstrBuilder joined =
                BuildMI(block, *made, made->getDebugLoc(), info.get(TargetOpcode::REG_SEQUENCE), whole);
            joined.addReg(low).addImm(first).addReg(high).addImm(second);
        }
    }
    for (auto [result, code] : site.conditions) {
        Register zero = names.physical("wzr").value_or(Register());
        BuildMI(&block, made->getDebugLoc(), info.get(names.opcode("CSINCWr").value_or(0)), result)
            .addReg(zero)
            .addReg(zero)
            .addImm(code);
    }
    if (site.no_merge)
        made.setMIFlag(MachineInstr::NoMerge);
    machine.setHasInlineAsm(true);
    if (made->isStackAligningInlineAsm())
        machine.getFrameInfo().setHasCalls(true);
}

bool has_expected_operands(const MachineInstr &made) {
    const MCInstrDesc &desc = made.getDesc();
    auto count = static_cast<unsigned>(count_if(made.operands(), [](const MachineOperand &operand) {
        return !operand.isRegMask() && !(operand.isReg() && operand.isImplicit());
    }));
    if (count < desc.getNumOperands() || (count > desc.getNumOperands() && !desc.isVariadic()))
        return false;
    for (unsigned i = 0; i < desc.getNumOperands(); i++) {
        const MachineOperand &operand = made.getOperand(i);
        bool wants_register = desc.operands()[i].OperandType == MCOI::OPERAND_REGISTER;
        if (i < desc.getNumDefs() ? !operand.isReg() || !operand.isDef()
                                  : wants_register && !operand.isReg() && !operand.isFI())
            return false;
    }
    return true;
}

bool Builder::add(MachineBasicBlock &block, const mir_instruction &instruction) {
    std::optional<unsigned> opcode = names.opcode(instruction.opcode);
    if (!opcode)
        return fail(instruction, "LLVM has no such opcode");
    const Instruction *origin = instruction.location ? host.instructions[instruction.location - 1] : nullptr;
    MachineInstrBuilder made(
        machine, machine.CreateMachineInstr(info.get(*opcode), origin ? origin->getDebugLoc() : DebugLoc(), true));
    block.push_back(made);
    if (host.function.getSubprogram())
        locations[made] = instruction.location;
    if (instruction.site && made->isInlineAsm()) {
        add_assembly(made, host.sites[instruction.site - 1]);
        return true;
    }
    if (!add_operands(made, instruction))
        return false;
    if (!has_expected_operands(*made))
        return fail(instruction, "its operands are not those that LLVM expects");
    if (machine.getTarget().getCodeModel() == CodeModel::Large && StringRef(instruction.opcode) == "ADRP" &&
        made->getOperand(1).isCPI())
        return diag_fail(error, "this kind of constant under the large code model");
    if (instruction.memory.loads || instruction.memory.stores)
        made.addMemOperand(memory_of(instruction.memory));
    if (instruction.flags & MIR_NO_FP_EXCEPT)
        made.setMIFlag(MachineInstr::NoFPExcept);
    if (instruction.site)
        add_site(made, host.sites[instruction.site - 1]);
    if (const auto *call = dyn_cast_or_null<CallBase>(origin);
        call && made->hasUnmodeledSideEffects() && call->cannotMerge())
        made.setMIFlag(MachineInstr::NoMerge);
    if (made->isCall())
        made->isReturn() ? machine.getFrameInfo().setHasTailCall() : machine.getFrameInfo().setHasCalls(true);
    return true;
}

void Builder::add_unwinding() {
    for (auto [block, made] : zip_equal(items_of(ir.blocks), blocks)) {
        if (!block.is_split && made->getBasicBlock()->isLandingPad())
            eqsel::begin_landing_pad(host, *made);
        if (block.ending == IR_END_CALL && isa<InvokeInst>(made->getBasicBlock()->getTerminator()))
            eqsel::label_invoke(*made, *blocks[block.successors.items[1].block]);
    }
}

/* Thumb-1 has another opcode for a store whose base is the stack pointer itself. */
void Builder::store_through_stack_pointer(MachineInstr &copy) {
    Register stack = copy.getOperand(1).getReg();
    for (MachineInstr &next : make_range(std::next(copy.getIterator()), copy.getParent()->instr_end())) {
        if (next.modifiesRegister(stack, registers.getTargetRegisterInfo()))
            return;
        if (info.getName(next.getOpcode()) == "tSTRi" && next.getOperand(1).getReg() == copy.getOperand(0).getReg()) {
            next.setDesc(info.get(names.opcode("tSTRspi").value_or(0)));
            next.getOperand(1).setReg(stack);
        }
    }
}

/* The coalescer removes a copy of the stack pointer only if the copy's class has that register. */
void Builder::admit_stack_pointer() {
    const TargetRegisterInfo &target = *registers.getTargetRegisterInfo();
    Register stack = host.lowering.getStackPointerRegisterToSaveRestore();
    if (!stack || host.analyses.uniformity)
        return;
    const TargetRegisterClass *pointers = target.getPointerRegClass();
    auto accepts_pointers = [&](const MachineOperand &use) {
        const TargetRegisterClass *needed = use.getParent()->getRegClassConstraint(use.getOperandNo(), &info, &target);
        return !use.getSubReg() && !use.isTied() && needed && needed->hasSubClassEq(pointers);
    };
    for (MachineInstr *reader : to_vector(make_pointer_range(registers.use_instructions(stack)))) {
        Register copy = reader->isCopy() ? reader->getOperand(0).getReg() : Register();
        if (!copy.isVirtual() || registers.getRegClass(copy)->contains(stack))
            continue;
        if (!pointers->contains(stack))
            store_through_stack_pointer(*reader);
        else if (all_of(registers.use_nodbg_operands(copy), accepts_pointers))
            registers.setRegClass(copy, pointers);
    }
}

bool Builder::fail(const mir_instruction &instruction, const char *cause) {
    return diag_fail_at(error, instruction.where ? *instruction.where : source_position{},
                        "cannot make the instruction %s: %s", instruction.opcode, cause);
}

void Builder::finish() {
    registers.EmitLiveInCopies(&machine.front(), *registers.getTargetRegisterInfo(), info);
    machine.front().sortUniqueLiveIns();
    machine.setExposesReturnsTwice(host.function.callsFunctionThatReturnsTwice());
    if (host.analyses.protector)
        host.analyses.protector->copyToMachineFrameInfo(machine.getFrameInfo());
    for (const Instruction *instruction : host.instructions)
        if (const auto *call = dyn_cast<CallInst>(instruction))
            diagnoseDontCall(*call);
    if (host.function.getSubprogram())
        eqsel::describe_variables(host, {source, blocks, slots, virtuals, locations});
}

} // namespace

bool host_build(host_function *host, const mir_function *function, diag *error) {
    return Builder(*host, *function, error).build();
}
