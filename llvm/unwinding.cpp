/* Exceptions: what a landing pad receives, and the labels from which LLVM writes the unwinder's tables. */
#include "llvm/dag_reader.hpp"

#include <llvm/CodeGen/Analysis.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/MC/MCContext.h>

using namespace llvm;
using Position = MachineBasicBlock::iterator;

namespace {

/* Those of the exception and of its selector. */
std::array<Register, 2> pad_registers(const host_function &host) {
    const Constant *personality = host.function.getPersonalityFn();
    return {host.lowering.getExceptionPointerRegister(personality),
            host.lowering.getExceptionSelectorRegister(personality)};
}

MCSymbol *add_label(MachineBasicBlock &block, Position before, MCSymbol *label, const DebugLoc &location) {
    const TargetInstrInfo &info = *block.getParent()->getSubtarget().getInstrInfo();
    BuildMI(block, before, location, info.get(TargetOpcode::EH_LABEL)).addSym(label);
    return label;
}

} // namespace

bool host_lower_landing_pad(host_function *host, ir_builder *at, LLVMValueRef instruction, ir_value *results,
                            diag *why_not) {
    const auto &pad = *unwrap<LandingPadInst>(instruction);
    eqsel::DagReader reader(*host, *at, why_not);
    SelectionDAG &dag = reader.dag;
    SmallVector<EVT, 2> types;
    ComputeValueVTs(host->lowering, dag.getDataLayout(), pad.getType(), types);
    if (types.size() != 2 || !types[0].isScalarInteger() || !types[1].isScalarInteger() ||
        is_contained(pad_registers(*host), Register()))
        return diag_fail(why_not, "this kind of landing pad");
    if (pad.use_empty()) {
        for (EVT type : types)
            *results++ = ir_build_undefined(at, reader.type_of(type));
        return true;
    }
    MVT word = host->lowering.getPointerTy(dag.getDataLayout());
    SDValue chain = dag.getEntryNode();
    SmallVector<SDValue, 2> values;
    for (auto [arrival, type] : zip_equal(host->pad_arrivals[pad.getParent()], types)) {
        arrival = host->machine.getRegInfo().createVirtualRegister(host->lowering.getRegClassFor(word));
        SDValue copy = dag.getCopyFromReg(chain, SDLoc(), arrival, word);
        chain = copy.getValue(1);
        values.push_back(dag.getZExtOrTrunc(copy, SDLoc(), type));
    }
    return reader.read(chain, values, results);
}

uint32_t host_exception_type_number(host_function *host, LLVMValueRef type_info) {
    return host->machine.getTypeIDFor(ExtractTypeInfo(unwrap(type_info)));
}

void eqsel::begin_landing_pad(host_function &host, MachineBasicBlock &block) {
    MachineFunction &machine = host.machine;
    const TargetSubtargetInfo &subtarget = machine.getSubtarget();
    const DebugLoc &location = block.getBasicBlock()->getLandingPadInst()->getDebugLoc();
    Position start = block.getFirstNonPHI();
    block.setIsEHPad();
    add_label(block, start, machine.addLandingPad(&block), location);
    if (const uint32_t *preserved = subtarget.getRegisterInfo()->getCustomEHPadPreservedMask(machine))
        machine.getRegInfo().addPhysRegsUsedFromRegMask(preserved);
    for (auto [arrival, reg] : zip_equal(host.pad_arrivals[block.getBasicBlock()], pad_registers(host))) {
        block.addLiveIn(reg);
        if (arrival)
            BuildMI(block, start, location, subtarget.getInstrInfo()->get(TargetOpcode::COPY), arrival).addReg(reg);
    }
}

/* The labels go outside the call's frame and the copies of its results, which must stay next to it. */
void eqsel::label_invoke(MachineBasicBlock &block, MachineBasicBlock &pad) {
    MachineFunction &machine = *block.getParent();
    const TargetInstrInfo &info = *machine.getSubtarget().getInstrInfo();
    MachineInstr &call = *find_if(reverse(block), [](const MachineInstr &each) { return each.isCall(); });
    auto copies = [](const MachineInstr &each, unsigned side) {
        return each.isCopy() && each.getOperand(side).getReg().isPhysical();
    };
    Position first(call);
    while (first != block.begin() && (copies(*std::prev(first), 0) || info.isFrameSetup(*std::prev(first))))
        --first;
    Position end = std::next(Position(call));
    while (copies(*end, 1) || info.isFrameInstr(*end))
        ++end;
    MCSymbol *before = add_label(block, first, machine.getContext().createTempSymbol(), call.getDebugLoc());
    machine.addInvoke(&pad, before, add_label(block, end, machine.getContext().createTempSymbol(), call.getDebugLoc()));
}
