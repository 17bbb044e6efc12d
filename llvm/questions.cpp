/* What LLVM knows of a function, and its C interface does not tell. */
#include "llvm/function.hpp"
extern "C" {
#include "support/clock.h"
}

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/StackProtector.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MemoryModelRelaxationAnnotations.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace {

const char *copied(arena *mem, StringRef string) {
    return arena_strndup(mem, string.empty() ? "" : string.data(), string.size());
}

/* LLVM ends the names and attributes that it keeps with a zero. */
const char *kept(StringRef string) {
    return string.empty() ? "" : string.data();
}

value_range range_of(const ConstantRange &range) {
    if (range.getBitWidth() > 64)
        return {};
    return {range.getLower().getZExtValue(), range.getUpper().getZExtValue()};
}

void add_attributes(value_notes &notes, AttributeSet attributes, const DataLayout &layout) {
    if (!attributes.hasAttributes())
        return;
    notes.noundef |= attributes.hasAttribute(Attribute::NoUndef);
    notes.alignment = std::max(notes.alignment, attributes.getAlignment().valueOrOne().value());
    notes.dereferenceable = std::max(notes.dereferenceable, attributes.getDereferenceableBytes());
    if (attributes.hasAttribute(Attribute::Range))
        notes.range = range_of(attributes.getAttribute(Attribute::Range).getRange());
    if (Type *element = attributes.getElementType())
        notes.element_size = static_cast<uint32_t>(layout.getTypeAllocSize(element).getKnownMinValue());
    if (Type *object = attributes.getByValType()) {
        notes.dereferenceable = layout.getTypeAllocSize(object).getKnownMinValue();
        notes.alignment = 0; /* the convention places the copy, and may align it less */
    }
}

MemoryLocation location_of(const ir_access_entry &entry) {
    auto tag = [&](size_t index) { return static_cast<MDNode *>(entry.tags.nodes[index]); };
    return MemoryLocation(static_cast<const Value *>(entry.pointer), LocationSize::upperBound(entry.size),
                          AAMDNodes(tag(0), nullptr, tag(1), tag(2), tag(3)));
}

const char *printed(arena *mem, function_ref<void(raw_ostream &)> print) {
    std::string text;
    raw_string_ostream out(text);
    print(out);
    return copied(mem, StringRef(text).ltrim());
}

bool is_arm(const MCSubtargetInfo &subtarget) {
    return subtarget.getTargetTriple().isARM() || subtarget.getTargetTriple().isThumb();
}

} // namespace

bool eqsel::may_alias(platform *self, const ir_access_entry *first, const ir_access_entry *second) {
    auto &host = *static_cast<host_function *>(self);
    if (!first->pointer || !second->pointer || !host.analyses.aliases)
        return true;
    if (!host.alias_cache)
        host.alias_cache.emplace(*host.analyses.aliases);
    return !host.alias_cache->isNoAlias(location_of(*first), location_of(*second));
}

eqsel::Services::Services(TargetMachine &machine, MachineModuleInfo &module)
    : machine(machine), module(module), dag(machine, machine.getOptLevel()) {
}

eqsel::Services::~Services() = default;

host_function::host_function(eqsel::Services &services, MachineFunction &machine, const eqsel::Analyses &analyses)
    : platform{eqsel::call_library, eqsel::may_alias, nullptr, nullptr}, services(services), machine(machine),
      function(machine.getFunction()), lowering(*machine.getSubtarget().getTargetLowering()), analyses(analyses) {
    summary.started = clock_thread_seconds();
    refusal = services.vetter.refusal(function, services.machine);
    const TargetSubtargetInfo &subtarget = machine.getSubtarget();
    const TargetInstrInfo &info = *subtarget.getInstrInfo();
    frame_setup = info.getName(info.getCallFrameSetupOpcode()).data();
    frame_destroy = info.getName(info.getCallFrameDestroyOpcode()).data();
    for (const Instruction &instruction : llvm::instructions(function))
        instructions.push_back(&instruction);
    summary.function = wrap(&function);
    summary.name = kept(function.getName());
    summary.instructions = wrap(reinterpret_cast<const Value **>(instructions.data()));
    summary.instruction_count = static_cast<uint32_t>(instructions.size());
    summary.processor = &subtarget;
    summary.triple = subtarget.getTargetTriple().str().c_str();
    summary.cpu = subtarget.getCPU().empty() ? "generic" : subtarget.getCPU().data();
    summary.level = function.hasOptNone() ? 0 : static_cast<uint32_t>(services.machine.getOptLevel());
    summary.position_independent = services.machine.isPositionIndependent();
    summary.min_jump_table =
        lowering.areJTsAllowed(&function) ? std::max(2U, lowering.getMinimumJumpTableEntries()) : 0;
    summary.max_jump_table = function.hasOptSize() ? UINT32_MAX : lowering.getMaximumJumpTableSize();
    summary.min_jump_table_density = lowering.getMinimumJumpTableDensity(function.hasOptSize());
}

platform *host_platform(host_function *host) {
    return host;
}

const host_summary *host_describe(host_function *host) {
    return &host->summary;
}

const char *host_refusal(host_function *host) {
    return host->refusal.empty() ? nullptr : host->refusal.c_str();
}

const char *host_features(host_function *host, arena *mem) {
    const TargetSubtargetInfo &subtarget = host->machine.getSubtarget();
    std::string features = subtarget.getFeatureString().str();
    for (const SubtargetFeatureKV &feature : subtarget.getAllProcessorFeatures())
        if (subtarget.hasFeature(feature.Value))
            features.append(",+").append(feature.Key);
    if (host->services.machine.getCodeModel() == CodeModel::Large)
        features.append(",+large-model");
    return copied(mem, features);
}

bool host_decodes(host_function *host, uint32_t word) {
    static std::once_flag registered;
    std::call_once(registered, [] {
        LLVMInitializeAArch64Disassembler();
        LLVMInitializeARMDisassembler();
    });
    MCSubtargetInfo subtarget = host->machine.getSubtarget();
    if (is_arm(subtarget)) /* the word is in the A32 encoding */
        subtarget.ApplyFeatureFlag("-thumb-mode");
    std::unique_ptr<MCDisassembler> decoder(
        host->services.machine.getTarget().createMCDisassembler(subtarget, host->machine.getContext()));
    std::array<uint8_t, sizeof word> bytes{};
    support::endian::write32le(bytes.data(), word);
    MCInst instruction;
    uint64_t size = 0;
    return decoder && decoder->getInstruction(instruction, size, bytes, 0, nulls()) == MCDisassembler::Success;
}

void host_list_attributes(host_function *host, ir_function *function) {
    AttributeSet attributes = host->function.getAttributes().getFnAttrs();
    const std::array<const char *, 1> lists = {"reqd_work_group_size"};
    auto *listed = ARENA_ARRAY(function->mem, ir_attribute, attributes.getNumAttributes() + lists.size() + 2);
    uint32_t count = 0;
    for (Attribute attribute : attributes)
        listed[count++] = attribute.isStringAttribute()
                              ? ir_attribute{kept(attribute.getKindAsString()), kept(attribute.getValueAsString())}
                              : ir_attribute{kept(Attribute::getNameFromAttrKind(attribute.getKindAsEnum())), ""};
    if (host->lowering.hasInlineStackProbe(host->machine)) /* a module flag can ask for it too */
        listed[count++] = {"probes-inline", ""};
    if (is_arm(host->machine.getSubtarget()) && host->services.machine.Options.FloatABIType != FloatABI::Hard)
        listed[count++] = {"soft-float-abi", ""};
    for (const char *key : lists) {
        const MDNode *numbers = host->function.hasMetadata() ? host->function.getMetadata(key) : nullptr;
        if (!numbers)
            continue;
        std::string text;
        for (const MDOperand &operand : numbers->operands())
            if (auto *number = mdconst::dyn_extract_or_null<ConstantInt>(operand))
                text += (text.empty() ? "" : ",") + std::to_string(number->getLimitedValue());
        listed[count++] = {key, copied(function->mem, text)};
    }
    function->attributes = {listed, count, count};
}

value_notes host_parameter_notes(LLVMValueRef owner, unsigned position) {
    value_notes notes{};
    const auto *call = dyn_cast<CallBase>(unwrap(owner));
    const Function *function = call ? call->getCalledFunction() : unwrap<Function>(owner);
    if (function)
        add_attributes(notes, function->getAttributes().getParamAttrs(position), function->getDataLayout());
    if (call)
        add_attributes(notes, call->getParamAttributes(position), call->getDataLayout());
    return notes;
}

value_notes host_result_notes(LLVMValueRef instruction) {
    value_notes notes{};
    const Instruction &source = *unwrap<Instruction>(instruction);
    if (const auto *call = dyn_cast<CallBase>(&source)) {
        if (const Function *callee = call->getCalledFunction())
            add_attributes(notes, callee->getAttributes().getRetAttrs(), source.getDataLayout());
        add_attributes(notes, call->getRetAttributes(), source.getDataLayout());
    }
    if (!source.hasMetadataOtherThanDebugLoc())
        return notes;
    notes.noundef |= source.hasMetadata(LLVMContext::MD_noundef);
    if (const MDNode *ranges = source.getMetadata(LLVMContext::MD_range))
        notes.range = range_of(getConstantRangeFromMetadata(*ranges));
    if (const MDNode *alignment = source.getMetadata(LLVMContext::MD_align))
        notes.alignment = mdconst::extract<ConstantInt>(alignment->getOperand(0))->getZExtValue();
    return notes;
}

access_notes host_access_notes(host_function *host, LLVMValueRef instruction) {
    const Instruction &source = *unwrap<Instruction>(instruction);
    access_notes notes{};
    notes.entry.scope = getAtomicSyncScopeID(&source).value_or(SyncScope::System);
    if (!source.hasMetadataOtherThanDebugLoc())
        return notes;
    /* The type of a block move is not that of its pieces. */
    AAMDNodes tags = source.getAAMetadata();
    notes.entry.tags = {{isa<CallBase>(source) ? nullptr : tags.TBAA, tags.Scope, tags.NoAlias, tags.NoAliasAddrSpace}};
    notes.entry.nontemporal = source.hasMetadata(LLVMContext::MD_nontemporal);
    notes.entry.target_flags = host->lowering.getTargetMMOFlags(source);
    notes.invariant = source.hasMetadata(LLVMContext::MD_invariant_load);
    notes.unclobbered = notes.entry.target_flags && source.hasMetadata("amdgpu.noclobber");
    if (isa<FenceInst>(source)) {
        MMRAMetadata relaxations(source);
        notes.orders_local = relaxations.size() == 1 && relaxations.hasTag("amdgpu-synchronize-as", "local");
    }
    return notes;
}

terminator_notes host_terminator_notes(host_function *host, LLVMValueRef terminator) {
    const Instruction &source = *unwrap<Instruction>(terminator);
    const TargetOptions &options = host->services.machine.Options;
    const auto *end = dyn_cast<UnreachableInst>(&source);
    return {source.hasMetadata(LLVMContext::MD_unpredictable),
            host->analyses.uniformity && source.hasMetadata("amdgpu.uniform"),
            host->analyses.protector && host->analyses.protector->shouldEmitSDCheck(*source.getParent()),
            end && end->shouldLowerToTrap(options.TrapUnreachable, options.NoTrapAfterNoreturn)};
}

float host_edge_probability(host_function *host, LLVMBasicBlockRef block, unsigned successor) {
    if (!host->analyses.probabilities)
        return 1;
    BranchProbability probability = host->analyses.probabilities->getEdgeProbability(unwrap(block), successor);
    return static_cast<float>(probability.getNumerator()) / static_cast<float>(BranchProbability::getDenominator());
}

float host_block_frequency(host_function *host, LLVMBasicBlockRef block) {
    const BlockFrequencyInfo *frequencies = host->analyses.frequencies;
    if (!frequencies)
        return 1;
    return static_cast<float>(frequencies->getBlockFreq(unwrap(block)).getFrequency()) /
           static_cast<float>(frequencies->getEntryFreq().getFrequency());
}

LLVMValueRef host_guard_variable(host_function *host) {
    const Module &module = *host->function.getParent();
    return host->lowering.useLoadStackGuardNode(module) ? nullptr : wrap(host->lowering.getSDagStackGuard(module));
}

bool host_has_routine(host_function *host, const char *name) {
    return host->lowering.getSupportedLibcallImpl(name) != RTLIB::Unsupported;
}

bool host_call_has(LLVMValueRef call, const char *attribute) {
    Attribute::AttrKind kind = Attribute::getAttrKindFromName(attribute);
    return unwrap<CallBase>(call)->hasFnAttr(kind);
}

const char *host_call_attribute(LLVMValueRef call, const char *key) {
    Attribute attribute = unwrap<CallBase>(call)->getAttributes().getFnAttr(key);
    return attribute.isValid() ? kept(attribute.getValueAsString()) : nullptr;
}

bool host_has_known_bundles(LLVMValueRef call) {
    return !unwrap<CallBase>(call)->hasOperandBundlesOtherThan({LLVMContext::OB_kcfi});
}

bool host_accesses_no_memory(LLVMValueRef function_or_call) {
    const auto *call = dyn_cast<CallBase>(unwrap(function_or_call));
    return call ? call->doesNotAccessMemory() : unwrap<Function>(function_or_call)->doesNotAccessMemory();
}

const char *host_intrinsic_name(LLVMValueRef function) {
    const auto *callee = dyn_cast<Function>(unwrap(function));
    return callee && callee->getIntrinsicID() ? Intrinsic::getBaseName(callee->getIntrinsicID()).data() : nullptr;
}

void host_constant_bits(LLVMValueRef constant, uint64_t *words, uint32_t room) {
    const auto *integer = dyn_cast<ConstantInt>(unwrap(constant));
    APInt bits = integer ? integer->getValue() : unwrap<ConstantFP>(constant)->getValueAPF().bitcastToAPInt();
    words[1] = 0;
    std::copy_n(bits.getRawData(), std::min(room, bits.getNumWords()), words);
}

const char *host_instruction_text(host_function *host, arena *mem, uint32_t index) {
    return printed(mem, [&](raw_ostream &out) { host->instructions[index]->print(out); });
}

const char *host_parameter_text(host_function *host, arena *mem, uint32_t position) {
    return host_value_name(host, mem, host->function.getArg(position));
}

const char *host_value_name(host_function *host, arena *mem, void *value) {
    return printed(mem, [&](raw_ostream &out) {
        static_cast<const Value *>(value)->printAsOperand(out, false, host->function.getParent());
    });
}

bool host_is_uniform(host_function *host, LLVMValueRef value) {
    return host->analyses.uniformity && host->analyses.uniformity->isUniform(unwrap(value));
}

bool host_spaces_agree(host_function *host, uint32_t from, uint32_t to) {
    return host->services.machine.isNoopAddrSpaceCast(from, to);
}

bool host_is_builtin(host_function *host, LLVMValueRef call) {
    const CallBase &site = *unwrap<CallBase>(call);
    LibFunc routine{};
    return host->analyses.library->getLibFunc(site, routine) && host->analyses.library->has(routine) &&
           site.getCalledFunction()->isDeclaration() && !site.isMustTailCall();
}

bool host_traps_after_noreturn(host_function *host) {
    const TargetOptions &options = host->services.machine.Options;
    return options.TrapUnreachable && !options.NoTrapAfterNoreturn;
}
