/* The nodes of a scratch DAG that are on its chain: accesses, copies of registers, and calls with their frames. */
#include "llvm/dag_reader.hpp"

#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>

using namespace llvm;
using eqsel::DagReader;

namespace {

Register register_of(const SDNode *copy) {
    return cast<RegisterSDNode>(copy->getOperand(1))->getReg();
}

/* A leaf that names a type or a source has the type of a chain too. */
bool has_chain(const SDNode *node) {
    return node->getNumOperands() && is_contained(node->values(), MVT::Other);
}

/* The instruction reads the register without naming it. */
bool feeds_instruction(const SDNode *copy) {
    return copy->hasOneUse() && copy->user_begin()->isMachineOpcode();
}

ir_frame_marker marker_of(const SDNode *node) {
    return {true, {node->getConstantOperandAPInt(1).getSExtValue(), node->getConstantOperandAPInt(2).getSExtValue()}};
}

ir_call no_call() {
    ir_call call{};
    call.callee = call.transfer.symbol = IR_NONE;
    return call;
}

/* Memory holds whole bytes. */
ir_type stored_type(ir_type type) {
    return ir_bits(type) % 8 ? ir_int((ir_size(type) + 7) / 8 * 8) : type;
}

} // namespace

/* The order of creation keeps a copy's loads ahead of its stores, as LLVM meant them. */
bool DagReader::read(SDValue chain, ArrayRef<SDValue> values, ir_value *results) {
    SmallVector<SDValue, 8> roots(values);
    roots.push_back(chain);
    dag.setRoot(roots.size() == 1 ? chain
                                  : dag.getMergeValues(roots, SDLoc()).getValue(static_cast<unsigned>(values.size())));
    dag.RemoveDeadNodes();
    SmallVector<SDNode *, 32> effects;
    for (SDNode &node : dag.allnodes())
        if (node.getOpcode() != ISD::MERGE_VALUES)
            effects.push_back(&node);
    for (SDNode *node : effects)
        run(node);
    for (SDValue result : values)
        *results++ = value(result);
    flush_frame();
    return ok();
}

void DagReader::run(SDNode *node) {
    if (failed || !has_chain(node) || done.contains(node))
        return;
    for (SDValue each : node->op_values())
        if (each.getValueType() == MVT::Other)
            run(each.getNode());
    if (failed || !done.insert(node).second) /* a call takes the nodes that are glued to it */
        return;
    switch (node->getOpcode()) {
    case ISD::TokenFactor:
    case ISD::MERGE_VALUES: break;
    case ISD::LOAD: load(cast<LoadSDNode>(node)); break;
    case ISD::STORE: store(cast<StoreSDNode>(node)); break;
    case ISD::CopyFromReg: read_register(node); break;
    case ISD::CopyToReg:
        if (!register_of(node).isPhysical() || (!node->getGluedUser() && !feeds_instruction(node)))
            refuse("a register that LLVM's lowering sets for later");
        break;
    case ISD::CALLSEQ_START: open_frame(node); break;
    case ISD::CALLSEQ_END: {
        flush_frame();
        ir_call marker = no_call();
        marker.destroy = marker_of(node);
        ir_build_call(&at, &marker);
        in_frame = false;
        break;
    }
    default:
        if (find_operator(node) == IR_MAX_OPS && node->isTargetOpcode())
            transfer(node);
        else if (ir_value state = defined_operator(node, IR_STATE); ok())
            at.state = state;
        if (ok() && node->getValueType(0) != MVT::Other)
            values[SDValue(node, 0)] = build(IR_RETURNED, type_of(node->getValueType(0)), at.state);
    }
}

ir_value DagReader::access(const MemSDNode *node) {
    constexpr unsigned max_log_alignment = 15;
    ir_access_entry entry{};
    entry.operand = node->getMemOperand();
    entry.dereferenceable = node->isDereferenceable();
    ir_access made = {ir_add_access(at.function, &entry)};
    made.log_alignment = std::min(Log2(node->getAlign()), max_log_alignment) & 15U;
    made.space = node->getAddressSpace() & 15U;
    made.invariant = node->isInvariant();
    if (!node->isSimple() || node->getMemoryVT().isScalableVector() ||
        (node->getMemoryVT().isVector() && node->getMemoryVT().getScalarSizeInBits() % 8 != 0))
        refuse("this kind of access in LLVM's lowering");
    return ir_build_constant(&at, IR_I64, made.bits);
}

/* A kernel's entry loads even the arguments that nothing reads. */
void DagReader::load(LoadSDNode *node) {
    if (!node->hasAnyUseOfValue(0))
        return;
    ir_value address = value(node->getBasePtr());
    ir_type type = type_of(node->getValueType(0));
    ir_type stored = type_of(node->getMemoryVT());
    if (stored != type && node->getMemoryVT().getScalarType() == MVT::bf16)
        refuse("a conversion of bfloat in LLVM's lowering");
    ir_value loaded = build(IR_LOAD, stored_type(stored), at.state, address, access(node));
    loaded = ir_build_resize(&at, IR_ZEXT, stored, loaded);
    ir_op extension = node->getExtensionType() == ISD::SEXTLOAD ? IR_SEXT : ir_is_float(type) ? IR_FPEXT : IR_ZEXT;
    values[SDValue(node, 0)] = ir_build_resize(&at, extension, type, loaded);
}

/* Without an extension that leaves the upper bits open. A register of 32 bits holds anything narrower. */
ir_value DagReader::narrowest(SDValue node) {
    if (node.getOpcode() != ISD::ANY_EXTEND || node.getValueType().isVector())
        return value(node);
    uint64_t bits = node.getOperand(0).getScalarValueSizeInBits();
    return bits % 8 == 0 && (bits > 32) == (node.getScalarValueSizeInBits() > 32) ? operand(node, 0) : value(node);
}

void DagReader::store(StoreSDNode *node) {
    if (node->getValue().isUndef())
        return;
    ir_type stored = type_of(node->getMemoryVT());
    ir_value written = narrowest(node->getValue());
    ir_type type = ir_built(&at, written)->type;
    if (ir_size(type) > ir_size(stored))
        written = build(ir_is_float(type) ? IR_FPTRUNC : IR_TRUNC, stored, written);
    written = ir_build_resize(&at, IR_ZEXT, stored_type(ir_built(&at, written)->type), written);
    ir_value address = value(node->getBasePtr());
    flush_frame();
    at.state = ir_build_op(&at, IR_STORE, IR_STATE, at.state, address, written, access(node));
}

/* We take a vector of one lane for its scalar and a bfloat for its bits, but both travel in a float's register. */
ir_argument DagReader::passed_in(Register reg, EVT type) {
    const TargetRegisterInfo &registers = *host.machine.getSubtarget().getRegisterInfo();
    ir_argument passed{};
    passed.value = IR_NONE;
    passed.type = type_of(type);
    if ((type.isVector() || (type == MVT::bf16 && !host.analyses.uniformity)) && !ir_is_vector(passed.type))
        passed.type = ir_float(ir_bits(passed.type));
    passed.reg = reg.id();
    if (!host.analyses.uniformity ||
        !registers.isDivergentRegClass(reg.isVirtual() ? host.machine.getRegInfo().getRegClass(reg)
                                                       : registers.getMinimalPhysRegClass(reg)))
        passed.attributes = IR_UNIFORM_REGISTER;
    return passed;
}

void DagReader::add_parameters() {
    const MachineRegisterInfo &registers = host.machine.getRegInfo();
    SmallDenseMap<Register, EVT, 16> types;
    for (const SDNode &node : dag.allnodes())
        if (node.getOpcode() == ISD::CopyFromReg)
            types.try_emplace(register_of(&node), node.getValueType(0));
    for (auto [physical, reg] : registers.liveins()) {
        if (!reg || host.live_ins.contains(reg))
            continue;
        auto bits = static_cast<unsigned>(
            registers.getTargetRegisterInfo()->getRegSizeInBits(reg, registers).getKnownMinValue());
        if (!types.contains(reg) && bits > 64)
            continue;
        ir_argument parameter = passed_in(reg, types.lookup_or(reg, EVT::getIntegerVT(*dag.getContext(), bits)));
        ir_node node{};
        node.op = IR_PARAMETER;
        node.type = parameter.type;
        node.entry = at.function->signature.arguments.count;
        parameter.value = host.live_ins[reg] = ir_build(&at, &node);
        ir_add_argument(at.function, &at.function->signature.arguments, &parameter);
    }
}

/* A call's results never come here: the call takes them. Nor does a copy that only hands a register on to a call. */
void DagReader::read_register(SDNode *node) {
    ir_type type = type_of(node->getValueType(0));
    ir_value found = host.live_ins.lookup_or(register_of(node), IR_NONE);
    if (found == IR_NONE) {
        if (all_of(node->uses(),
                   [](const SDUse &use) { return use.getResNo() || use.getUser()->getOpcode() == ISD::CopyToReg; }))
            return;
        flush_frame();
        ir_call reading = no_call();
        ir_argument result = passed_in(register_of(node), node->getValueType(0));
        ir_add_argument(at.function, &reading.signature.results, &result);
        ir_build_call(&at, &reading);
        found = reading.signature.results.items[0].value;
    }
    ir_type held = ir_built(&at, found)->type;
    values[SDValue(node, 0)] = ir_size(held) == ir_size(type) ? ir_build_bitcast(&at, type, found)
                                                              : ir_build_resize(&at, IR_ZEXT, type, found);
}

void DagReader::open_frame(const SDNode *node) {
    if (in_frame)
        refuse("a call within the arguments of another");
    setup = marker_of(node);
    in_frame = true;
}

/* Something comes between the marker and its call. All arguments are computed first, as one may need a call itself. */
void DagReader::flush_frame() {
    if (!setup.present)
        return;
    for (ir_value argument : shown)
        if (ir_op op = ir_built(&at, argument)->op; op != IR_CONST && op != IR_SYMBOL && op != IR_SLOT)
            at.state = build(IR_KEEP, IR_STATE, at.state, argument);
    ir_call marker = no_call();
    marker.setup = std::exchange(setup, {});
    ir_build_call(&at, &marker);
}

void DagReader::add_arguments(SDNode *node, ir_call &call, Site &site) {
    SmallVector<SDNode *, 8> copies;
    for (SDNode *glued = node->getGluedNode(); glued; glued = glued->getGluedNode())
        if (glued->getOpcode() == ISD::CopyToReg)
            copies.push_back(glued);
    for (SDNode *copy : reverse(copies)) {
        SDValue source = copy->getOperand(2);
        erase(site.uses, register_of(copy));
        if (source.isUndef() && !returning)
            continue;
        if (source.getOpcode() == ISD::CopyFromReg && !values.contains(source)) {
            site.copies.emplace_back(register_of(copy), register_of(source.getNode()));
            continue;
        }
        ir_argument argument = passed_in(register_of(copy), source.getValueType());
        argument.value = narrowest(source);
        if (source.getValueType().isVector() || source.getValueType() == MVT::bf16)
            argument.value = ir_build_bitcast(&at, argument.type, argument.value);
        argument.type = ir_built(&at, argument.value)->type;
        ir_add_argument(at.function, &call.signature.arguments, &argument);
    }
}

void DagReader::transfer(SDNode *node) {
    ir_call call = no_call();
    Site site;
    for (SDValue each : drop_begin(node->op_values())) {
        auto *reg = dyn_cast<RegisterSDNode>(each);
        if (reg && !reg->getReg().isVirtual())
            site.uses.push_back(reg->getReg());
        else if (auto *mask = dyn_cast<RegisterMaskSDNode>(each))
            site.mask = mask->getRegMask();
        else if (auto *number = dyn_cast<ConstantSDNode>(each))
            site.immediates.push_back(number->getSExtValue());
        else if (uint32_t index = symbol(each.getNode()); index != IR_NONE)
            call.transfer.symbol = index;
        else if (each.getValueType() != MVT::Glue)
            call.callee =
                call.callee == IR_NONE ? value(each) : refuse("the node " + name_of(node) + " in LLVM's lowering");
    }
    add_arguments(node, call, site);
    site.info = dag.getCallSiteInfo(node);
    site.no_merge = dag.getNoMergeSiteInfo(node);
    site.cfi_type = node->getCFIType();
    host.sites.push_back(std::move(site));
    call.transfer.site = static_cast<uint32_t>(host.sites.size());
    call.transfer.kind = arena_strdup(at.function->mem, name_of(node).c_str());
    if (returning) {
        ir_set_return(at.function, returning, &call);
        return;
    }

    SmallVector<SDValue, 4> results;
    for (SDNode *glued = node->getGluedUser(); glued; glued = glued->getGluedUser()) {
        if (glued->getOpcode() == ISD::CALLSEQ_END) {
            call.destroy = marker_of(glued);
            in_frame = false;
        } else if (glued->getOpcode() == ISD::CopyFromReg) {
            ir_argument result = passed_in(register_of(glued), glued->getValueType(0));
            ir_add_argument(at.function, &call.signature.results, &result);
            results.emplace_back(glued, 0);
        } else {
            break;
        }
        done.insert(glued);
    }
    call.setup = std::exchange(setup, {});
    call.tail = jumps && dag.getRoot().getNode() == node;
    ir_build_call(&at, &call);
    for (auto [index, result] : enumerate(results))
        values[result] =
            ir_build_bitcast(&at, type_of(result.getValueType()), call.signature.results.items[index].value);
}
