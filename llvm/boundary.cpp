/* Asks LLVM's target to lower the places where a function meets its platform: its entry, calls and returns, the
 * addresses of globals, and whatever concerns its frame. */
#include "llvm/dag_reader.hpp"
#include "llvm/locations.hpp"
extern "C" {
#include "llvm/registers.h"
}

#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/CodeGen/Analysis.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;
using eqsel::DagReader;
using CallInfo = TargetLowering::CallLoweringInfo;

namespace {

/* LLVM cuts values into the parts that a convention passes, and joins them, only on its way to and from LowerCall.
 * This stands in for the target there, so that parameters and returns are cut by the same code. */
class Splitter : public TargetLowering {
  public:
    explicit Splitter(const host_function &host)
        : TargetLowering(host.services.machine, host.machine.getSubtarget()), real(host.lowering) {
    }

    /* `info` is left with the parts of its arguments. Gives the result whose parts are `parts`. */
    SDValue exchange(CallInfo &info, ArrayRef<SDValue> parts) {
        given = parts;
        return LowerCallTo(info.setChain(info.DAG.getEntryNode())).first;
    }

  private:
    SDValue LowerCall(CallInfo &info, SmallVectorImpl<SDValue> &parts) const override {
        parts.assign(given.begin(), given.end());
        return info.Chain;
    }
    MVT getPointerTy(const DataLayout &layout, uint32_t space) const override {
        return real.getPointerTy(layout, space);
    }
    MVT getRegisterTypeForCallingConv(LLVMContext &context, CallingConv::ID convention, EVT type) const override {
        return real.getRegisterTypeForCallingConv(context, convention, type);
    }
    unsigned getNumRegistersForCallingConv(LLVMContext &context, CallingConv::ID convention, EVT type) const override {
        return real.getNumRegistersForCallingConv(context, convention, type);
    }
    Align getABIAlignmentForCallingConv(Type *type, const DataLayout &layout) const override {
        return real.getABIAlignmentForCallingConv(type, layout);
    }
    Align getByValTypeAlignment(Type *type, const DataLayout &layout) const override {
        return real.getByValTypeAlignment(type, layout);
    }
    EVT getTypeForExtReturn(LLVMContext &context, EVT type, ISD::NodeType extension) const override {
        return real.getTypeForExtReturn(context, type, extension);
    }
    bool functionArgumentNeedsConsecutiveRegisters(Type *type, CallingConv::ID convention, bool variadic,
                                                   const DataLayout &layout) const override {
        return real.functionArgumentNeedsConsecutiveRegisters(type, convention, variadic, layout);
    }

    const TargetLowering &real;
    ArrayRef<SDValue> given;
};

Splitter &splitter_of(host_function &host) {
    std::unique_ptr<TargetLowering> &splitter = host.services.splitters[&host.machine.getSubtarget()];
    if (!splitter)
        splitter = std::make_unique<Splitter>(host);
    return static_cast<Splitter &>(*splitter);
}

SmallVector<EVT, 4> members_of(const host_function &host, Type *type) {
    SmallVector<EVT, 4> members;
    ComputeValueVTs(host.lowering, host.function.getDataLayout(), type, members);
    return members;
}

void append_members(SmallVectorImpl<SDValue> &values, SDValue whole, size_t count) {
    for (unsigned i = 0; i < count; i++)
        values.push_back(whole.getValue(whole.getResNo() + i));
}

TargetLowering::ArgListEntry entry_for(SDValue value, Type *type, AttributeSet attributes) {
    TargetLowering::ArgListEntry entry(value, type);
    entry.IsSExt = attributes.hasAttribute(Attribute::SExt);
    entry.IsZExt = attributes.hasAttribute(Attribute::ZExt);
    entry.IsInReg = attributes.hasAttribute(Attribute::InReg);
    entry.IsSRet = attributes.hasAttribute(Attribute::StructRet);
    entry.IsNest = attributes.hasAttribute(Attribute::Nest);
    entry.IsByVal = attributes.hasAttribute(Attribute::ByVal);
    entry.IsByRef = attributes.hasAttribute(Attribute::ByRef);
    entry.IsSwiftSelf = attributes.hasAttribute(Attribute::SwiftSelf);
    entry.IsSwiftAsync = attributes.hasAttribute(Attribute::SwiftAsync);
    entry.IndirectType = attributes.getByValType();
    entry.Alignment = attributes.getStackAlignment();
    if (entry.IsByVal && !entry.Alignment)
        entry.Alignment = attributes.getAlignment();
    return entry;
}

void describe_exchange(CallInfo &info, const Function &function, Type *result, TargetLowering::ArgListTy arguments,
                       AttributeSet attributes = {}) {
    info.setCallee(function.getCallingConv(), result, SDValue(), std::move(arguments), attributes);
    info.setVarArg(function.isVarArg());
}

bool returns_in_registers(host_function &host) {
    const Function &function = host.function;
    SmallVector<ISD::OutputArg, 4> parts;
    GetReturnInfo(function.getCallingConv(), function.getReturnType(), function.getAttributes(), parts, host.lowering,
                  function.getDataLayout());
    return host.lowering.CanLowerReturn(function.getCallingConv(), host.machine, function.isVarArg(), parts,
                                        function.getContext(), function.getReturnType());
}

/* A use by debug information does not count, as that must not change the code. */
bool is_wanted(const Argument &parameter) {
    return !parameter.use_empty();
}

SmallVector<ISD::InputArg, 16> cut_parameters(host_function &host, SelectionDAG &dag) {
    const Function &function = host.function;
    TargetLowering::ArgListTy whole;
    for (const Argument &parameter : function.args()) {
        SmallVector<SDValue, 4> members;
        for (EVT member : members_of(host, parameter.getType()))
            members.push_back(dag.getUNDEF(member));
        whole.push_back(entry_for(members.empty() ? SDValue() : dag.getMergeValues(members, SDLoc()),
                                  parameter.getType(), parameter.getAttributes()));
    }
    CallInfo info(dag);
    describe_exchange(info, function, Type::getVoidTy(function.getContext()), std::move(whole));
    splitter_of(host).exchange(info, {});
    SmallVector<ISD::InputArg, 16> parts;
    if (!host.lowering_info.CanLowerReturn) {
        const DataLayout &layout = function.getDataLayout();
        Type *pointer = PointerType::get(function.getContext(), layout.getAllocaAddrSpace());
        MVT type = host.lowering.getSimpleValueType(layout, pointer);
        parts.emplace_back(ISD::ArgFlagsTy(), type, type, pointer, true, unsigned{ISD::InputArg::NoArgIndex}, 0);
        parts.back().Flags.setSRet();
    }
    for (const ISD::OutputArg &part : info.Outs)
        parts.emplace_back(part.Flags, part.VT, part.ArgVT, part.OrigTy, is_wanted(*function.getArg(part.OrigArgIndex)),
                           part.OrigArgIndex, part.PartOffset);
    return parts;
}

/* Some targets look at these while they lower the entry, and a return address needs a live-in register. */
void survey_frame(host_function &host, SelectionDAG &dag) {
    MachineFrameInfo &frame = host.machine.getFrameInfo();
    for (const Instruction *instruction : host.instructions) {
        const auto *call = dyn_cast<CallInst>(instruction);
        if (call && call->getIntrinsicID() == Intrinsic::vastart)
            frame.setHasVAStart(true);
        if (call && call->isMustTailCall() && host.function.isVarArg())
            frame.setHasMustTailInVarArgFunc(true);
        if (call && call->getIntrinsicID() == Intrinsic::returnaddress &&
            cast<ConstantInt>(call->getArgOperand(0))->isZero())
            host.lowering.LowerOperation(dag.getNode(ISD::RETURNADDR, SDLoc(), members_of(host, call->getType())[0],
                                                     dag.getConstant(0, SDLoc(), MVT::i32)),
                                         dag);
    }
}

SDValue lowered_input(host_function &host, SelectionDAG &dag, Intrinsic::ID input) {
    Type *type = Intrinsic::getType(host.function.getContext(), input)->getReturnType();
    SDValue number = dag.getTargetConstant(input, SDLoc(), MVT::i64);
    return host.lowering.LowerOperation(
        dag.getNode(ISD::INTRINSIC_WO_CHAIN, SDLoc(), members_of(host, type)[0], number), dag);
}

/* The registers that hold a GPU function's work-item ids, and on gfx12 its work-group's, become live only once
 * something reads them. */
void claim_work_items(host_function &host, SelectionDAG &dag) {
    if (!host.services.machine.getTargetTriple().isAMDGCN())
        return;
    for (Intrinsic::ID input :
         {Intrinsic::amdgcn_workitem_id_x, Intrinsic::amdgcn_workitem_id_y, Intrinsic::amdgcn_workitem_id_z})
        lowered_input(host, dag, input);
    if (host.machine.getSubtarget().checkFeatures("+architected-sgprs"))
        for (Intrinsic::ID input : {Intrinsic::amdgcn_workgroup_id_x, Intrinsic::amdgcn_workgroup_id_y})
            lowered_input(host, dag, input);
}

Type *type_for(LLVMContext &context, ir_type type) {
    EVT lane = ir_is_float(type) ? EVT::getFloatingPointVT(ir_bits(type)) : EVT::getIntegerVT(context, ir_bits(type));
    return (ir_is_vector(type) ? EVT::getVectorVT(context, lane, ir_lanes(type)) : lane).getTypeForEVT(context);
}

void describe_routine(host_function &host, DagReader &reader, ir_builder &at, CallInfo &info, const char *name,
                      ArrayRef<ir_value> arguments, Type *result) {
    TargetLowering::ArgListTy list;
    for (const ir_value &argument : arguments) {
        const ir_value *next = &argument;
        Type *type = type_for(host.function.getContext(), ir_built(&at, argument)->type);
        list.emplace_back(reader.leaves(next, type), type);
    }
    RTLIB::LibcallImpl known = host.lowering.getSupportedLibcallImpl(name);
    if (known == RTLIB::Unsupported && StringRef(name).starts_with("__aeabi_"))
        reader.refuse(Twine("a call of ") + name + ", which this system lacks");
    SDValue callee = reader.dag.getExternalSymbol(host.machine.createExternalSymbolName(name),
                                                  host.lowering.getPointerTy(host.function.getDataLayout()));
    info.setLibCallee(known == RTLIB::Unsupported ? static_cast<CallingConv::ID>(CallingConv::C)
                                                  : host.lowering.getLibcallImplCallingConv(known),
                      result, callee, std::move(list));
}

void describe_call(host_function &host, DagReader &reader, CallInfo &info, const call_request &request) {
    const CallBase &call = *unwrap<CallBase>(request.instruction);
    TargetLowering::ArgListTy list;
    const ir_value *next = request.arguments;
    for (auto [position, argument] : enumerate(call.args())) {
        if (argument->getType()->isEmptyTy())
            continue;
        list.emplace_back(argument.get(), reader.leaves(next, argument->getType()));
        list.back().setAttributes(&call, static_cast<unsigned>(position));
    }
    EVT pointer = members_of(host, call.getCalledOperand()->getType())[0];
    SDValue callee = request.callee == IR_NONE
                         ? reader.dag.getGlobalAddress(cast<GlobalValue>(call.getCalledOperand()), SDLoc(), pointer)
                         : reader.leaf(request.callee, pointer);
    info.setCallee(call.getType(), call.getFunctionType(), callee, std::move(list), call)
        .setConvergent(call.isConvergent());
    if (auto bundle = call.getOperandBundle(LLVMContext::OB_kcfi); bundle && call.isIndirectCall())
        info.setCFIType(cast<ConstantInt>(bundle->Inputs[0]));
}

/* Whether nothing but the target can forbid a jump. A result's address may be in our frame if an instruction made it.
 */
bool may_jump(const host_function &host, const call_request &request, const CallInfo &info) {
    const auto *call = dyn_cast<CallInst>(unwrap(request.instruction));
    if (!request.may_jump || !call || !call->isTailCall())
        return false;
    if (!call->isMustTailCall() && host.function.getFnAttribute("disable-tail-calls").getValueAsBool())
        return false;
    for (const TargetLowering::ArgListEntry &argument : info.Args)
        if (argument.IsSRet && isa<Instruction>(argument.Val))
            return false;
    bool returns_first = isa<MemIntrinsic>(call) && funcReturnsFirstArgOfCall(*call);
    return isInTailCallPosition(*call, host.services.machine, returns_first);
}

SDValue node_for(host_function &host, DagReader &reader, const Instruction &instruction, const ir_value *operands) {
    SelectionDAG &dag = reader.dag;
    auto next = [&](unsigned index) { return reader.leaves(operands, instruction.getOperand(index)->getType()); };
    auto source = [&](unsigned index) { return dag.getSrcValue(instruction.getOperand(index)); };
    auto number = [&](unsigned index) {
        return dag.getConstant(*cast<ConstantInt>(instruction.getOperand(index)), SDLoc(), MVT::i32);
    };
    EVT type = instruction.getType()->isVoidTy() ? MVT::Other : members_of(host, instruction.getType())[0];
    if (isa<VAArgInst>(instruction))
        return dag.getVAArg(type, SDLoc(), dag.getEntryNode(), next(0), source(0),
                            static_cast<unsigned>(dag.getDataLayout().getABITypeAlign(instruction.getType()).value()));
    switch (cast<CallBase>(instruction).getIntrinsicID()) {
    case Intrinsic::vastart: return dag.getNode(ISD::VASTART, SDLoc(), type, dag.getEntryNode(), next(0), source(0));
    case Intrinsic::vacopy:
        return dag.getNode(ISD::VACOPY, SDLoc(), type, {dag.getEntryNode(), next(0), next(1), source(0), source(1)});
    case Intrinsic::returnaddress: return dag.getNode(ISD::RETURNADDR, SDLoc(), type, number(0));
    case Intrinsic::frameaddress: return dag.getNode(ISD::FRAMEADDR, SDLoc(), type, number(0));
    default:
        return dag.getNode(ISD::INTRINSIC_WO_CHAIN, SDLoc(), type,
                           dag.getTargetConstant(cast<CallBase>(instruction).getIntrinsicID(), SDLoc(), MVT::i64));
    }
}

SDValue lowered(host_function &host, SelectionDAG &dag, SDValue node) {
    unsigned opcode = node.getOpcode();
    /* Every target lowers these two, without saying so. */
    if (opcode == ISD::RETURNADDR || opcode == ISD::FRAMEADDR ||
        host.lowering.getOperationAction(opcode, MVT::Other) == TargetLowering::Custom)
        return host.lowering.LowerOperation(node, dag);
    if (opcode == ISD::VACOPY)
        return dag.expandVACopy(node.getNode());
    return opcode == ISD::VAARG ? dag.expandVAArg(node.getNode()) : SDValue();
}

} // namespace

SelectionDAG &eqsel::scratch_dag(host_function &host) {
    SelectionDAG &dag = host.services.dag;
    dag.clear();
    if (!host.remarks) {
        host.remarks = std::make_unique<OptimizationRemarkEmitter>(&host.function, nullptr);
        FunctionLoweringInfo &info = host.lowering_info;
        info.Fn = &host.function;
        info.MF = &host.machine;
        /* Lowering may ask which block it is in. This one stays outside the function, and takes no block's ID. */
        info.MBB = host.machine.CreateMachineBasicBlock(&host.function.getEntryBlock(), UniqueBBID{0, 0});
        info.TLI = &host.lowering;
        info.RegInfo = &host.machine.getRegInfo();
        info.UA = host.analyses.uniformity;
    }
    dag.init(host.machine, *host.remarks, host.analyses.pass, host.analyses.library, host.analyses.uniformity, nullptr,
             nullptr, host.services.module, nullptr);
    dag.setFunctionLoweringInfo(&host.lowering_info);
    return dag;
}

void host_set_vocabulary(host_function *host, const target_vocabulary *vocabulary) {
    host->vocabulary = *vocabulary;
}

bool host_lower_entry(host_function *host, ir_builder *at, ir_value *parameters, ir_value *result_address,
                      diag *why_not) {
    const Function &function = host->function;
    DagReader reader(*host, *at, why_not);
    SelectionDAG &dag = reader.dag;
    /* AMDGPU claims this for every function, but has no such registers. */
    if (host->lowering.supportSplitCSR(&host->machine) && !host->services.machine.getTargetTriple().isAMDGCN())
        return diag_fail(why_not, "callee-saved registers that are kept by copies");
    host->lowering_info.CanLowerReturn = returns_in_registers(*host);
    survey_frame(*host, dag);
    SmallVector<ISD::InputArg, 16> parts = cut_parameters(*host, dag);
    SmallVector<SDValue, 16> arrived;
    SDValue chain = host->lowering.LowerFormalArguments(dag.getEntryNode(), function.getCallingConv(),
                                                        function.isVarArg(), parts, SDLoc(), dag, arrived);
    size_t next = host->lowering_info.CanLowerReturn ? 0 : 1;
    SmallVector<SDValue, 16> values(arrived.begin(), arrived.begin() + next);
    SmallVector<ir_value *, 16> places(next, result_address);
    *result_address = IR_NONE;
    for (const Argument &parameter : function.args()) {
        size_t first = next;
        while (next < parts.size() && parts[next].OrigArgIndex == parameter.getArgNo())
            next++;
        size_t count = members_of(*host, parameter.getType()).size();
        std::fill_n(parameters, count, IR_NONE);
        if (function.getSubprogram())
            eqsel::note_arrival(*host, parameter, ArrayRef(arrived).slice(first, next - first));
        if (is_wanted(parameter) && count) {
            CallInfo info(dag);
            describe_exchange(info, function, parameter.getType(), {}, parameter.getAttributes());
            append_members(values, splitter_of(*host).exchange(info, ArrayRef(arrived).slice(first, next - first)),
                           count);
            for (size_t i = 0; i < count; i++)
                places.push_back(&parameters[i]);
        }
        parameters += count;
    }
    claim_work_items(*host, dag);
    reader.add_parameters();
    SmallVector<ir_value, 16> read(values.size());
    if (!reader.read(chain, values, read.data()))
        return false;
    for (auto [place, value] : zip_equal(places, read))
        *place = value;
    return true;
}

bool host_lower_return(host_function *host, ir_builder *at, const ir_value *results, ir_block *block, diag *why_not) {
    const Function &function = host->function;
    DagReader reader(*host, *at, why_not);
    SelectionDAG &dag = reader.dag;
    Type *type = function.getReturnType();
    TargetLowering::ArgListTy whole;
    if (host->lowering_info.CanLowerReturn && !type->isVoidTy() && !type->isEmptyTy()) {
        whole.push_back(entry_for(reader.leaves(results, type), type, function.getAttributes().getRetAttrs()));
        TargetLowering::ArgListEntry &result = whole.back();
        if (type->isIntegerTy() && (result.IsSExt || result.IsZExt)) {
            ISD::NodeType extension = result.IsSExt ? ISD::SIGN_EXTEND : ISD::ZERO_EXTEND;
            EVT wide = host->lowering.getTypeForExtReturn(function.getContext(), result.Node.getValueType(), extension);
            result.Node = dag.getNode(extension, SDLoc(), wide, result.Node);
            result.Ty = result.OrigTy = wide.getTypeForEVT(function.getContext());
        }
    }
    CallInfo info(dag);
    describe_exchange(info, function, Type::getVoidTy(function.getContext()), std::move(whole));
    splitter_of(*host).exchange(info, {});
    reader.returning = block;
    return reader.read(host->lowering.LowerReturn(dag.getEntryNode(), function.getCallingConv(), function.isVarArg(),
                                                  info.Outs, info.OutVals, SDLoc(), dag),
                       {}, nullptr);
}

bool host_lower_call(host_function *host, ir_builder *at, call_request *request, diag *why_not) {
    const auto *call = dyn_cast<CallBase>(unwrap(request->instruction));
    DagReader reader(*host, *at, why_not);
    CallInfo info(reader.dag);
    if (request->routine) {
        describe_routine(*host, reader, *at, info, request->routine, {request->arguments, request->argument_count},
                         Type::getVoidTy(host->function.getContext()));
        info.NoMerge = call && call->hasFnAttr(Attribute::NoMerge);
    } else {
        describe_call(*host, reader, info, *request);
    }
    info.setChain(reader.dag.getEntryNode()).setTailCall(may_jump(*host, *request, info));
    auto [result, chain] = host->lowering.LowerCallTo(info);
    request->may_jump = reader.jumps = !chain;
    SmallVector<SDValue, 4> values;
    if (result && !request->routine && !call->use_empty())
        append_members(values, result, members_of(*host, call->getType()).size());
    return reader.read(chain ? chain : reader.dag.getRoot(), values, request->results);
}

bool eqsel::call_library(platform *self, ir_builder *at, const char *name, const ir_arguments *arguments,
                         ir_arguments *results, diag *why_not) {
    auto &host = *static_cast<host_function *>(self);
    std::lock_guard<std::mutex> guard(host.services.lock);
    DagReader reader(host, *at, why_not);
    SmallVector<ir_value, 4> given;
    for (const ir_argument &argument : ArrayRef(arguments->items, arguments->count))
        given.push_back(argument.value);
    SmallVector<Type *, 4> types;
    for (const ir_argument &result : ArrayRef(results->items, results->count))
        types.push_back(type_for(host.function.getContext(), result.type));
    CallInfo info(reader.dag);
    describe_routine(host, reader, *at, info, name, given,
                     types.size() == 1 ? types[0] : StructType::get(host.function.getContext(), types));
    auto [result, chain] = host.lowering.LowerCallTo(info.setChain(reader.dag.getEntryNode()));
    SmallVector<SDValue, 4> values;
    append_members(values, result, types.size());
    SmallVector<ir_value, 4> read(values.size());
    reader.read(chain, values, read.data());
    for (auto [index, value] : enumerate(read))
        results->items[index].value = value;
    return reader.ok();
}

bool host_lower_address(host_function *host, ir_builder *at, LLVMValueRef constant, ir_value *address, diag *why_not) {
    DagReader reader(*host, *at, why_not);
    const auto *global = dyn_cast<GlobalValue>(unwrap(constant));
    *address = global ? reader.address(global) : reader.address(unwrap<BlockAddress>(constant));
    return reader.ok();
}

bool host_lower_instruction(host_function *host, ir_builder *at, LLVMValueRef instruction, const ir_value *operands,
                            ir_value *result, diag *why_not) {
    const Instruction &source = *unwrap<Instruction>(instruction);
    DagReader reader(*host, *at, why_not);
    if (isa<VAArgInst>(source) &&
        !host->lowering.isTypeLegal(host->lowering.getValueType(source.getDataLayout(), source.getType(), true)))
        return diag_fail(why_not, "va_arg of a type that fits no register");
    SDValue node = node_for(*host, reader, source, operands);
    SDValue made = lowered(*host, reader.dag, node);
    if (!made || made == node)
        return diag_fail(why_not, "%s, which LLVM's target does not lower",
                         node->getOperationName(&reader.dag).c_str());
    if (source.getType()->isVoidTy())
        return reader.read(made, {}, nullptr);
    return reader.read(isa<VAArgInst>(source) ? made.getValue(1) : reader.dag.getEntryNode(), made, result);
}

host_input host_find_input(platform *function, const char *intrinsic) {
    auto &host = *static_cast<host_function *>(function);
    std::lock_guard<std::mutex> guard(host.services.lock);
    host_input found{};
    SDValue node = lowered_input(host, eqsel::scratch_dag(host), Intrinsic::lookupIntrinsicID(intrinsic));
    for (; node && node.getNumOperands() && node.getOpcode() != ISD::CopyFromReg; node = node.getOperand(0)) {
        if (node.getOpcode() == ISD::SRL)
            found.shift = static_cast<uint32_t>(node.getConstantOperandVal(1));
        if (node->isAnyAdd())
            found.offset += node.getConstantOperandVal(1);
    }
    if (node && node.getOpcode() == ISD::CopyFromReg)
        found.reg = cast<RegisterSDNode>(node.getOperand(1))->getReg().id();
    return found;
}

const char *host_register_name(platform *function, arena *mem, uint32_t reg) {
    auto &host = *static_cast<host_function *>(function);
    std::lock_guard<std::mutex> guard(host.services.lock);
    const MachineRegisterInfo &registers = host.machine.getRegInfo();
    MCRegister physical = Register(reg).isVirtual() ? registers.getLiveInPhysReg(reg) : MCRegister(reg);
    return arena_strdup(mem, ("$" + StringRef(registers.getTargetRegisterInfo()->getName(physical)).lower()).c_str());
}
