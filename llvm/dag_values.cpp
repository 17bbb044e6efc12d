/* The nodes of a scratch DAG that only compute: conversions of a value's parts, and addresses. */
#include "llvm/dag_reader.hpp"

#include <llvm/CodeGen/Analysis.h>
#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;
using eqsel::DagReader;

namespace {

constexpr unsigned max_log_alignment = 15;

ir_op same_operator(unsigned opcode) {
    switch (opcode) {
    case ISD::ADD:
    case ISD::PTRADD: return IR_ADD;
    case ISD::SUB: return IR_SUB;
    case ISD::MUL: return IR_MUL;
    case ISD::AND: return IR_AND;
    case ISD::OR: return IR_OR;
    case ISD::XOR: return IR_XOR;
    case ISD::SHL: return IR_SHL;
    case ISD::SRL: return IR_LSHR;
    case ISD::SRA: return IR_ASHR;
    default: return IR_CONST;
    }
}

uint128 low_bits_of(const APInt &number) {
    APInt bits = number.zextOrTrunc(128);
    return static_cast<uint128>(bits.extractBitsAsZExtValue(64, 64)) << 64 | bits.extractBitsAsZExtValue(64, 0);
}

bool is_listed(const char *const *list, StringRef shape) {
    while (*list && shape != *list)
        list++;
    return *list != nullptr;
}

uint64_t describe(const GlobalValue &global, uint32_t index, bool direct) {
    const DataLayout &layout = global.getDataLayout();
    Type *type = global.getValueType();
    ir_symbol_descriptor descriptor = {index};
    if (isa<GlobalVariable>(global) && type->isSized() && !type->isScalableTy()) {
        descriptor.size = static_cast<uint16_t>(std::min<uint64_t>(layout.getTypeAllocSize(type), UINT16_MAX));
        descriptor.log_alignment = std::min(Log2(global.getPointerAlignment(layout)), max_log_alignment) & 15U;
    }
    descriptor.space = global.getAddressSpace() & 15U;
    descriptor.local = direct;
    descriptor.weak = global.hasExternalWeakLinkage();
    descriptor.function = type->isFunctionTy();
    return descriptor.bits;
}

} // namespace

DagReader::DagReader(host_function &host, ir_builder &at, diag *why_not)
    : dag(scratch_dag(host)), host(host), at(at), why_not(why_not) {
}

ir_value DagReader::refuse(const Twine &construct) {
    if (!failed)
        diag_fail(why_not, "%s", construct.str().c_str());
    failed = true;
    return IR_NONE;
}

/* A virtual register that is an operand in its own right, and not that of a copy, is a leaf. */
SDValue DagReader::leaf(ir_value value, EVT type) {
    if (ir_built(&at, value)->undefined)
        return dag.getUNDEF(type);
    shown.push_back(value);
    return dag.getRegister(Register::index2VirtReg(value), type);
}

SDValue DagReader::leaves(const ir_value *&values, Type *type) {
    SmallVector<EVT, 4> types;
    ComputeValueVTs(host.lowering, dag.getDataLayout(), type, types);
    SmallVector<SDValue, 4> members;
    for (EVT member : types)
        members.push_back(leaf(*values++, member));
    return members.empty() ? SDValue() : dag.getMergeValues(members, SDLoc());
}

ir_type DagReader::type_of(EVT type) {
    EVT lane = type.getScalarType();
    /* A bfloat is its bits, unless lowering would convert it. */
    if (lane == MVT::bf16 && host.lowering.isTypeLegal(lane))
        lane = MVT::i16;
    bool is_float = lane == MVT::f16 || lane == MVT::f32 || lane == MVT::f64 || lane == MVT::f128;
    if ((!is_float && !lane.isInteger()) || type.getSizeInBits().getKnownMinValue() > IR_MAX_TYPE_BITS) {
        refuse("the type " + type.getEVTString());
        return IR_I32;
    }
    auto bits = static_cast<uint32_t>(lane.getFixedSizeInBits());
    ir_type least =
        ir_vector(is_float ? ir_float(bits) : ir_int(bits), type.isVector() ? type.getVectorMinNumElements() : 1);
    return type.isScalableVector() ? least | IR_SCALABLE : least;
}

/* After a failure it gives some value of the right type, so that the nodes around it can still be built. */
ir_value DagReader::value(SDValue node) {
    if (node->getNumValues() > 1 && node.getOpcode() != ISD::MERGE_VALUES)
        run(node.getNode());
    if (auto known = values.find(node); known != values.end())
        return known->second;
    ir_value made = failed ? IR_NONE : translate(node);
    if (failed)
        made = ir_build_undefined(&at, type_of(node.getValueType()));
    values[node] = made;
    return made;
}

ir_value DagReader::operand(SDValue node, unsigned index) {
    return value(node.getOperand(index));
}

ir_value DagReader::build(ir_op op, ir_type type, ir_value a, ir_value b, ir_value c) {
    return ir_build_op(&at, op, type, a, b, c, IR_NONE);
}

ir_value DagReader::translate(SDValue node) {
    ir_type type = type_of(node.getValueType());
    if (ir_op op = same_operator(node.getOpcode()); op != IR_CONST) {
        ir_value left = operand(node, 0);
        return build(op, type, left, ir_build_resize(&at, IR_ZEXT, type, operand(node, 1)));
    }
    switch (node.getOpcode()) {
    case ISD::Register: return cast<RegisterSDNode>(node)->getReg().virtRegIndex();
    case ISD::MERGE_VALUES: return operand(node, node.getResNo());
    case ISD::UNDEF:
    case ISD::POISON: return ir_build_undefined(&at, type);
    case ISD::Constant:
    case ISD::TargetConstant:
        return ir_build_constant(&at, type, low_bits_of(cast<ConstantSDNode>(node)->getAPIntValue()));
    case ISD::ConstantFP:
        return ir_build_constant(&at, type, low_bits_of(cast<ConstantFPSDNode>(node)->getValueAPF().bitcastToAPInt()));
    case ISD::FrameIndex:
    case ISD::TargetFrameIndex: return slot(cast<FrameIndexSDNode>(node)->getIndex(), type);
    case ISD::GlobalAddress:
        if (cast<GlobalAddressSDNode>(node)->getOffset())
            return refuse("an offset from a global in LLVM's lowering");
        return address(cast<GlobalAddressSDNode>(node)->getGlobal());
    case ISD::BITCAST: return ir_build_bitcast(&at, type, operand(node, 0));
    case ISD::TRUNCATE:
    case ISD::ZERO_EXTEND: return ir_build_resize(&at, IR_ZEXT, type, operand(node, 0));
    case ISD::SIGN_EXTEND: return ir_build_resize(&at, IR_SEXT, type, operand(node, 0));
    case ISD::ANY_EXTEND: {
        /* A mask's lanes are filled, as comparisons leave them. */
        bool is_mask = ir_is_vector(type) && node.getOperand(0).getScalarValueSizeInBits() == 1;
        return ir_build_resize(&at, is_mask ? IR_SEXT : IR_ZEXT, type, operand(node, 0));
    }
    case ISD::FP_EXTEND:
    case ISD::FP_ROUND:
        if (!ir_is_float(type) || !ir_is_float(type_of(node.getOperand(0).getValueType())))
            return refuse("a conversion of bfloat in LLVM's lowering");
        return build(node.getOpcode() == ISD::FP_EXTEND ? IR_FPEXT : IR_FPTRUNC, type, operand(node, 0));
    case ISD::AssertZext:
    case ISD::AssertSext:
        ir_promise_extension(at.function, operand(node, 0), node.getOpcode() == ISD::AssertSext ? IR_SEXT : IR_ZEXT,
                             static_cast<uint32_t>(cast<VTSDNode>(node.getOperand(1))->getVT().getScalarSizeInBits()));
        return operand(node, 0);
    case ISD::AssertAlign: return operand(node, 0);
    case ISD::BUILD_PAIR: {
        ir_type half = ir_int(ir_size(type) / 2);
        ir_value low = ir_build_bitcast(&at, half, operand(node, 0));
        ir_value high = ir_build_bitcast(&at, half, operand(node, 1));
        return ir_build_bitcast(&at, type, build(IR_PAIR, ir_int(ir_size(type)), low, high));
    }
    case ISD::EXTRACT_ELEMENT: return build(node.getConstantOperandVal(1) ? IR_HI : IR_LO, type, operand(node, 0));
    default: return translate_vector(node, type);
    }
}

ir_value DagReader::translate_vector(SDValue node, ir_type type) {
    auto lane = [&](unsigned index) { return ir_build_resize(&at, IR_ZEXT, ir_lane_type(type), operand(node, index)); };
    auto position = [&](unsigned index) { return static_cast<uint32_t>(node.getConstantOperandVal(index)); };
    if (ir_is_scalable(type) ||
        any_of(node->op_values(), [](SDValue each) { return each.getValueType().isScalableVector(); }))
        return refuse("a scalable argument or result that is not one register");
    SmallVector<ir_value, 16> parts;
    switch (node.getOpcode()) {
    case ISD::EXTRACT_VECTOR_ELT:
        return ir_build_resize(&at, IR_ZEXT, type, ir_build_lanes(&at, operand(node, 0), position(1), 1));
    case ISD::EXTRACT_SUBVECTOR: return ir_build_lanes(&at, operand(node, 0), position(1), ir_lanes(type));
    case ISD::SCALAR_TO_VECTOR: return ir_is_vector(type) ? build(IR_SPLAT, type, lane(0)) : lane(0);
    case ISD::BUILD_VECTOR:
    case ISD::CONCAT_VECTORS:
        for (unsigned i = 0; i < node.getNumOperands(); i++)
            parts.push_back(node.getOpcode() == ISD::BUILD_VECTOR ? lane(i) : operand(node, i));
        return ir_build_concat(&at, parts.data(), static_cast<uint32_t>(parts.size()));
    case ISD::INSERT_VECTOR_ELT:
    case ISD::INSERT_SUBVECTOR: {
        ir_value whole = operand(node, 0);
        ir_value inserted = node.getOpcode() == ISD::INSERT_SUBVECTOR ? operand(node, 1) : lane(1);
        uint32_t end = position(2) + ir_lanes(ir_built(&at, inserted)->type);
        auto add_kept = [&](uint32_t first, uint32_t count) {
            if (count)
                parts.push_back(node.getOperand(0).isUndef() ? ir_build_undefined(&at, ir_vector(type, count))
                                                             : ir_build_lanes(&at, whole, first, count));
        };
        add_kept(0, position(2));
        parts.push_back(inserted);
        add_kept(end, ir_lanes(type) - end);
        return ir_build_concat(&at, parts.data(), static_cast<uint32_t>(parts.size()));
    }
    default: return translate_target(node, type);
    }
}

/* The targets' numbers for their nodes are private, but their names are not. */
std::string DagReader::name_of(const SDNode *node) {
    std::string name = node->getOperationName(&dag);
    size_t scope = name.rfind(':');
    return scope == std::string::npos ? name : name.substr(scope + 1);
}

ir_op DagReader::find_operator(const SDNode *node) {
    return host.vocabulary.find_operator(host.vocabulary.context, ("llvm-" + name_of(node)).c_str());
}

/* A chain becomes the state. Two last constants share an operand if there is no room for both. */
ir_value DagReader::defined_operator(SDNode *node, ir_type type) {
    ir_op op = find_operator(node);
    if (op == IR_MAX_OPS)
        return refuse("the node " + name_of(node) + " in LLVM's lowering");
    SmallVector<ir_value, 8> operands;
    for (SDValue each : node->op_values())
        if (each.getValueType() != MVT::Other && each.getValueType() != MVT::Glue)
            operands.push_back(value(each));
    if (any_of(node->op_values(), [](SDValue each) { return each.getValueType() == MVT::Other; })) {
        flush_frame();
        operands.insert(operands.begin(), at.state);
    }
    if (operands.size() == IR_MAX_ARITY + 1) {
        ir_value high = operands.pop_back_val();
        ir_type half = ir_built(&at, high)->type;
        operands.back() = build(IR_PAIR, ir_pair_type(half, half), operands.back(), high);
    }
    operands.resize(IR_MAX_ARITY, IR_NONE);
    return ir_build_op(&at, op, type, operands[0], operands[1], operands[2], operands[3]);
}

ir_value DagReader::translate_target(SDValue node, ir_type type) {
    if (uint32_t index = symbol(node.getNode()); index != IR_NONE)
        return build(IR_SYMBOL, type, ir_build_constant(&at, IR_I64, index));
    std::string name = name_of(node.getNode());
    if (name == "ASSERT_ZEXT_BOOL") {
        /* LLVM asserts it of a `signext` one too, which its callers pass as all ones. */
        if (none_of(dag.getMachineFunction().getFunction().args(), std::mem_fn(&Argument::hasSExtAttr)))
            ir_promise_zeros(at.function, operand(node, 0), dag.computeKnownBits(node).Zero.getZExtValue());
        return operand(node, 0);
    }
    if (name == "XPACLRI" && find_operator(node.getNode()) != IR_MAX_OPS)
        return build(find_operator(node.getNode()), type, operand(node.getOperand(0), 2));
    if (name == "VMOVDRR") {
        ir_value low = operand(node, 0);
        return ir_build_bitcast(&at, type, build(IR_PAIR, IR_I64, low, operand(node, 1)));
    }
    if (name == "VMOVRRD")
        return build(node.getResNo() ? IR_HI : IR_LO, type, ir_build_bitcast(&at, IR_I64, operand(node, 0)));
    if (name == "VMOVhr")
        return ir_build_bitcast(&at, type, ir_build_resize(&at, IR_ZEXT, IR_I16, operand(node, 0)));
    if (name == "VMOVrh")
        return ir_build_resize(&at, IR_ZEXT, type, ir_build_bitcast(&at, IR_I16, operand(node, 0)));
    return defined_operator(node.getNode(), type);
}

/* A tail call's argument and the parameter in its place become one slot, so that handing it on needs no code. */
ir_value DagReader::slot(int frame_index, ir_type type) {
    const MachineFrameInfo &frame = host.machine.getFrameInfo();
    int64_t size = frame.getObjectSize(frame_index);
    std::pair<int64_t, int64_t> key = {frame_index, -1};
    if (frame.isFixedObjectIndex(frame_index))
        key = {frame.getObjectOffset(frame_index), size};
    auto [entry, is_new] = host.slots.try_emplace(key);
    if (is_new) {
        ir_slot made = {IR_SLOT_EXISTING,
                        nullptr,
                        static_cast<uint64_t>(size),
                        static_cast<uint32_t>(frame.getObjectAlign(frame_index).value()),
                        frame_index,
                        false};
        entry->second = ir_add_slot(at.function, &made);
    }
    return ir_build_slot(&at, type, entry->second);
}

uint32_t DagReader::add_symbol(const MachineOperand &operand, const char *name) {
    ir_symbol made = {name, static_cast<uint32_t>(host.symbols.size())};
    host.symbols.push_back(operand);
    return ir_add_symbol(at.function, &made);
}

/* IR_NONE unless the node is an address as an instruction names it. */
uint32_t DagReader::symbol(SDNode *node) {
    switch (node->getOpcode()) {
    case ISD::TargetGlobalAddress:
    case ISD::TargetGlobalTLSAddress: {
        auto *named = cast<GlobalAddressSDNode>(node);
        const GlobalValue *global = named->getGlobal();
        return add_symbol(MachineOperand::CreateGA(global, named->getOffset(), named->getTargetFlags()),
                          global->hasName() ? global->getName().data() : "");
    }
    case ISD::TargetExternalSymbol: {
        auto *named = cast<ExternalSymbolSDNode>(node);
        return add_symbol(MachineOperand::CreateES(named->getSymbol(), named->getTargetFlags()), named->getSymbol());
    }
    case ISD::TargetBlockAddress: {
        auto *named = cast<BlockAddressSDNode>(node);
        return add_symbol(
            MachineOperand::CreateBA(named->getBlockAddress(), named->getOffset(), named->getTargetFlags()), "block");
    }
    case ISD::TargetConstantPool: {
        auto *named = cast<ConstantPoolSDNode>(node);
        MachineConstantPool &pool = *host.machine.getConstantPool();
        unsigned index = named->isMachineConstantPoolEntry()
                             ? pool.getConstantPoolIndex(named->getMachineCPVal(), named->getAlign())
                             : pool.getConstantPoolIndex(named->getConstVal(), named->getAlign());
        return add_symbol(MachineOperand::CreateCPI(index, named->getOffset(), named->getTargetFlags()), "constant");
    }
    default: return IR_NONE;
    }
}

/* Such as "load(WrapperPIC(arm-got))": a global shows as its target flags. */
std::string DagReader::shape_of(SDValue node) {
    std::string shape;
    if (auto *global = dyn_cast<GlobalAddressSDNode>(node)) {
        const TargetInstrInfo &info = *host.machine.getSubtarget().getInstrInfo();
        auto [direct, bits] = info.decomposeMachineOperandsTargetFlags(global->getTargetFlags());
        unsigned unnamed = global->getTargetFlags();
        auto add = [&](unsigned flag, const char *name) {
            shape.append(shape.empty() ? "" : "|").append(name);
            unnamed &= ~flag;
        };
        for (auto [flag, name] : info.getSerializableDirectMachineOperandTargetFlags())
            if (flag && flag == direct)
                add(flag, name);
        for (auto [flag, name] : info.getSerializableBitmaskMachineOperandTargetFlags())
            if ((bits & flag) == flag)
                add(flag, name);
        return unnamed || global->getOffset() ? "?" : shape;
    }
    for (SDValue each : node->op_values())
        if (each.getValueType() != MVT::Other && !each.isUndef())
            shape.append(shape.empty() ? "" : ",").append(shape_of(each));
    return name_of(node.getNode()) + "(" + shape + ")";
}

eqsel::Reach DagReader::reach_of(SDValue lowered) {
    std::string shape = shape_of(lowered);
    if (is_listed(host.vocabulary.direct_addresses, shape))
        return Reach::Direct;
    return is_listed(host.vocabulary.indirect_addresses, shape) ? Reach::Indirect : Reach::Other;
}

/* The usual ways to reach a global become a `symbol`, which rules fold into accesses. Any other is taken as it is. */
ir_value DagReader::address(const GlobalValue *global) {
    EVT type = host.lowering.getValueType(dag.getDataLayout(), global->getType());
    auto [reach, is_new] = host.services.reaches.try_emplace({global, &host.machine.getSubtarget()}, Reach::Other);
    if (reach->second == Reach::Other) {
        SDValue lowered = host.lowering.LowerOperation(dag.getGlobalAddress(global, SDLoc(), type), dag);
        if (!lowered || lowered.isUndef() || lowered.getOpcode() == ISD::GlobalAddress ||
            lowered.getOpcode() == ISD::GlobalTLSAddress)
            return refuse("an address that LLVM's target does not lower");
        if (is_new && !global->isThreadLocal())
            reach->second = reach_of(lowered);
        if (reach->second == Reach::Other) {
            const HandleSDNode used(lowered); /* a load without a use would be skipped */
            return value(lowered);
        }
    }
    auto [descriptor, is_first] = host.descriptors.try_emplace(global);
    if (is_first) {
        uint32_t index =
            add_symbol(MachineOperand::CreateGA(global, 0), global->hasName() ? global->getName().data() : "");
        descriptor->second = describe(*global, index, reach->second == Reach::Direct);
    }
    return build(IR_SYMBOL, type_of(type), ir_build_constant(&at, IR_I64, descriptor->second));
}

ir_value DagReader::address(const BlockAddress *block) {
    EVT type = host.lowering.getValueType(dag.getDataLayout(), block->getType());
    SDValue node = dag.getBlockAddress(block, type);
    if (!host.lowering.isOperationCustom(ISD::BlockAddress, type))
        return refuse("the address of a block");
    return value(host.lowering.LowerOperation(node, dag));
}
