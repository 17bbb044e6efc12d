#include "llvm/vetting.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/EHPersonalities.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MemoryModelRelaxationAnnotations.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>

#include <array>

static_assert(LLVM_VERSION_MAJOR == 22, "review honoured.def, and the fields of TargetOptions, for this LLVM");

using namespace llvm;

namespace eqsel {
namespace {

enum List : uint8_t {
    SYSTEM,
    ENVIRONMENT,
    OPTION,
    MODULE_FLAG,
    ATTRIBUTE,
    CALLEE_ATTRIBUTE,
    BUNDLE,
    METADATA,
    AARCH64_FEATURE,
    ARM_FEATURE,
    AMDGPU_SWITCH,
    AMDGPU_ADDITION,
    LIST_COUNT
};

struct Subject {
    const Function &function;
    const TargetMachine &target;
    const TargetSubtargetInfo &subtarget;
};

class Names {
  public:
    void add(StringRef name) {
        if (name.consume_back("*"))
            prefixes.push_back(name);
        else
            exact.insert(name);
    }

    void add_words(StringRef words) {
        for (StringRef word : split(words, ' '))
            add(word);
    }

    bool has(StringRef name) const {
        return exact.contains(name) || any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
    }

    bool has(StringRef name, const Twine &value) const {
        return has(name) || exact.contains((name + "=" + value).str());
    }

  private:
    DenseSet<StringRef> exact;
    std::vector<StringRef> prefixes;
};

/* The first reason that `vet` gives for an item. */
template <class Items, class Vet> std::string first_refusal(const Items &items, Vet vet) {
    for (const auto &item : items)
        if (std::string reason = vet(item); !reason.empty())
            return reason;
    return {};
}

/* The first reason that one of the checks gives. */
template <class... Checks> std::string first_of(Checks... checks) {
    std::string reason;
    (void)((reason = checks()).empty() && ...);
    return reason;
}

template <class Key, class Vet> std::string remembered(DenseMap<Key, std::string> &verdicts, Key key, Vet vet) {
    auto [entry, is_new] = verdicts.try_emplace(key);
    if (is_new)
        entry->second = vet();
    return entry->second;
}

std::string unless(bool accepted, const char *kind, StringRef name) {
    return accepted ? std::string() : (Twine(kind) + " " + name).str();
}

std::string vet_convention(CallingConv::ID convention) {
    switch (convention) {
#define CONVENTION(name) case CallingConv::name:
#include "llvm/honoured.def"
        return {};
    default: return "the calling convention " + std::to_string(convention);
    }
}

/* The other fields of TargetOptions only permit, or are read by the target's lowering or by other passes.
 * AllowFPOpFusion matters only to llvm.fmuladd. */
std::string vet_target_options(const TargetMachine &target) {
    const TargetOptions &options = target.Options;
    if (options.EnableGlobalISel)
        return "the option -global-isel";
    if (options.EnableFastISel && target.getOptLevel() != CodeGenOptLevel::None)
        return "the option -fast-isel";
    if (options.HonorSignDependentRoundingFPMathOption)
        return "the option -enable-sign-dependent-rounding-fp-math";
    if (options.EmitCallGraphSection)
        return "the option -call-graph-section";
    bool has_others = target.getTargetTriple().isAArch64() && target.getTargetTriple().isOSBinFormatELF();
    if (CodeModel::Model model = target.getCodeModel();
        model != CodeModel::Small && !(has_others && (model == CodeModel::Tiny || model == CodeModel::Large)))
        return "this code model";
    Reloc::Model relocation = target.getRelocationModel();
    if (relocation != Reloc::Static && relocation != Reloc::PIC_ && relocation != Reloc::DynamicNoPIC)
        return "the relocation models ROPI and RWPI";
    return {};
}

std::string vet_personality(const Subject &subject) {
    const Function &function = subject.function;
    if (!function.hasPersonalityFn())
        return {};
    if (isScopedEHPersonality(classifyEHPersonality(function.getPersonalityFn())))
        return "exception handling by funclets";
    switch (subject.target.getMCAsmInfo()->getExceptionHandlingType()) {
    case ExceptionHandling::None:
    case ExceptionHandling::DwarfCFI:
    case ExceptionHandling::ARM: return {};
    default: return "exception handling other than DWARF's or EHABI's";
    }
}

bool uses_floats(const Instruction &instruction) {
    auto is_float = [](const Value *value) { return value->getType()->isFPOrFPVectorTy(); };
    return is_float(&instruction) || any_of(instruction.operand_values(), is_float);
}

/* Where inputs may be flushed, even x * 1.0 is not x. Only AMDGPU has rules for that, and only for single precision. */
std::string vet_denormals(const Subject &subject) {
    const Function &function = subject.function;
    DenormalMode single = function.getDenormalMode(APFloat::IEEEsingle());
    bool has_rules = single == DenormalMode::getIEEE() ||
                     (single == DenormalMode::getPreserveSign() && subject.target.getTargetTriple().isAMDGCN());
    if (has_rules && function.getDenormalMode(APFloat::IEEEdouble()) == DenormalMode::getIEEE())
        return {};
    return any_of(instructions(function), uses_floats) ? "this mode for denormal numbers" : "";
}

bool only_narrows_a_fence(const Instruction &instruction) {
    return isa<FenceInst>(instruction) && instruction.getModule()->getTargetTriple().isAMDGCN() &&
           all_of(MMRAMetadata(instruction), [](const auto &tag) { return tag.first == "amdgpu-synchronize-as"; });
}

std::string vet_intrinsic(const CallBase &call, const TargetOptions &options) {
    switch (call.getIntrinsicID()) {
    case Intrinsic::fmuladd: return options.AllowFPOpFusion == FPOpFusion::Strict ? "the option -fp-contract=off" : "";
    case Intrinsic::xray_customevent:
    case Intrinsic::xray_typedevent: return "an XRay event";
    default: return {};
    }
}

} // namespace

class Vetter::State {
  public:
    State() {
#define NAMES(list, words) lists[list].add_words(words);
#define NAME(list, name) lists[list].add(name);
#include "llvm/honoured.def"
        option_refusal = vet_command_line();
    }

    std::string vet(const Subject &subject) {
        const Function &function = subject.function;
        const TargetSubtargetInfo *subtarget = &subject.subtarget;
        const Module *module = function.getParent();
        return first_of([&] { return remembered(subtargets, subtarget, [&] { return vet_subtarget(subject); }); },
                        [&] { return vet_target_options(subject.target); }, [&] { return option_refusal; },
                        [&] { return remembered(modules, module, [&] { return vet_module_flags(*module); }); },
                        [&] { return vet_definition(subject); }, [&] { return vet_body(subject); });
    }

  private:
    std::array<Names, LIST_COUNT> lists;
    std::string option_refusal;
    DenseMap<const TargetSubtargetInfo *, std::string> subtargets;
    DenseMap<const Module *, std::string> modules;
    DenseMap<AttributeSet, std::string> own_attributes, callee_attributes;
    DenseMap<std::pair<const LLVMContext *, unsigned>, std::string> metadata_kinds;
    SmallPtrSet<const Constant *, 32> seen_constants; /* of one function: LLVM frees those that lose their uses */

    /* Names the first in the alphabet, as the table's order differs from run to run. */
    std::string vet_command_line() const {
        StringRef first;
        for (const auto &[name, option] : cl::getRegisteredOptions())
            if (option->getNumOccurrences() && (first.empty() || name < first) && !lists[OPTION].has(name))
                first = name;
        return first.empty() ? "" : ("the option -" + first).str();
    }

    std::string vet_triple(const Triple &triple) const {
        bool is_plain_aarch64 = triple.getArch() == Triple::aarch64 &&
                                is_contained({Triple::NoSubArch, Triple::ARMSubArch_v8}, triple.getSubArch());
        if (!is_plain_aarch64 && triple.getArch() != Triple::arm && triple.getArch() != Triple::thumb &&
            !triple.isAMDGCN())
            return ("the architecture " + triple.getArchName()).str();
        StringRef system = Triple::getOSTypeName(triple.getOS());
        StringRef environment = Triple::getEnvironmentTypeName(triple.getEnvironment());
        return first_of([&] { return unless(lists[SYSTEM].has(system), "the system", system); },
                        [&] { return unless(lists[ENVIRONMENT].has(environment), "the environment", environment); },
                        [&] {
                            return unless(triple.isOSBinFormatELF() || triple.isOSBinFormatMachO(), "the object format",
                                          Triple::getObjectFormatTypeName(triple.getObjectFormat()));
                        });
    }

    static std::string vet_cpu_features(const MCSubtargetInfo &subtarget, const Names &honoured) {
        return first_refusal(subtarget.getAllProcessorFeatures(), [&](const SubtargetFeatureKV &feature) {
            bool is_on = subtarget.getFeatureBits()[feature.Value];
            return unless(!is_on || honoured.has(feature.Key), "the feature", feature.Key);
        });
    }

    /* AMDGPU's rules are written for whole processors, so what counts is how the features differ from the processor's.
     */
    std::string vet_amdgpu_features(const MCSubtargetInfo &subtarget, const TargetMachine &target) const {
        const Triple &triple = target.getTargetTriple();
        StringRef defaults = triple.getOS() == Triple::AMDHSA ? "+enable-ds128,+flat-for-global,+unaligned-access-mode"
                                                              : "+enable-ds128";
        std::unique_ptr<MCSubtargetInfo> usual(
            target.getTarget().createMCSubtargetInfo(triple, subtarget.getCPU(), defaults));
        return first_refusal(subtarget.getAllProcessorFeatures(), [&](const SubtargetFeatureKV &feature) {
            bool is_on = subtarget.getFeatureBits()[feature.Value];
            bool accepted = is_on == usual->getFeatureBits()[feature.Value] || lists[AMDGPU_SWITCH].has(feature.Key) ||
                            (is_on && lists[AMDGPU_ADDITION].has(feature.Key));
            return unless(accepted, is_on ? "the feature" : "the lack of the feature", feature.Key);
        });
    }

    std::string vet_subtarget(const Subject &subject) const {
        const Triple &triple = subject.target.getTargetTriple();
        if (std::string reason = vet_triple(triple); !reason.empty())
            return reason;
        if (triple.isAMDGCN())
            return vet_amdgpu_features(subject.subtarget, subject.target);
        return vet_cpu_features(subject.subtarget, lists[triple.isAArch64() ? AARCH64_FEATURE : ARM_FEATURE]);
    }

    std::string vet_module_flags(const Module &module) const {
        SmallVector<Module::ModuleFlagEntry> flags;
        module.getModuleFlagsMetadata(flags);
        return first_refusal(flags, [&](const Module::ModuleFlagEntry &flag) {
            const auto *number = mdconst::dyn_extract_or_null<ConstantInt>(flag.Val);
            std::string value = number ? toString(number->getValue(), 10, false) : "";
            StringRef name = flag.Key->getString();
            return unless(lists[MODULE_FLAG].has(name, value), "the module flag", name);
        });
    }

    std::string vet_attribute(Attribute attribute, bool of_callee) const {
        bool is_string = attribute.isStringAttribute();
        StringRef name =
            is_string ? attribute.getKindAsString() : Attribute::getNameFromAttrKind(attribute.getKindAsEnum());
        bool accepted = lists[ATTRIBUTE].has(name, is_string ? attribute.getValueAsString() : "") ||
                        (of_callee && lists[CALLEE_ATTRIBUTE].has(name));
        return unless(accepted, "the attribute", name);
    }

    std::string vet_attributes(AttributeList attributes, bool of_callee) {
        return first_refusal(attributes, [&](AttributeSet set) {
            return remembered(of_callee ? callee_attributes : own_attributes, set, [&] {
                return first_refusal(set, [&](Attribute attribute) { return vet_attribute(attribute, of_callee); });
            });
        });
    }

    std::string vet_metadata_kind(const LLVMContext &context, unsigned kind) {
        return remembered(metadata_kinds, {&context, kind}, [&] {
            SmallVector<StringRef, 64> names;
            context.getMDKindNames(names);
            return lists[METADATA].has(names[kind]) ? "" : ("the metadata !" + names[kind]).str();
        });
    }

    std::string vet_metadata(const GlobalObject &global) {
        SmallVector<std::pair<unsigned, MDNode *>, 4> attached;
        global.getAllMetadata(attached);
        return first_refusal(attached,
                             [&](const auto &md) { return vet_metadata_kind(global.getContext(), md.first); });
    }

    std::string vet_metadata(const Instruction &instruction) {
        if (!instruction.hasMetadataOtherThanDebugLoc())
            return {};
        SmallVector<std::pair<unsigned, MDNode *>, 4> attached;
        instruction.getAllMetadataOtherThanDebugLoc(attached);
        return first_refusal(attached, [&](const auto &md) {
            bool is_honoured = md.first == LLVMContext::MD_mmra && only_narrows_a_fence(instruction);
            return is_honoured ? "" : vet_metadata_kind(instruction.getContext(), md.first);
        });
    }

    /* Looks at the globals that a user names, directly or through aliases and constant expressions. */
    std::string vet_globals(const User &user) {
        SmallVector<const User *, 8> pending = {&user};
        while (!pending.empty()) {
            for (const Value *operand : pending.pop_back_val()->operand_values()) {
                const auto *constant = dyn_cast<Constant>(operand);
                if (!constant || isa<ConstantData>(constant) || !seen_constants.insert(constant).second)
                    continue;
                const auto *global = dyn_cast<GlobalObject>(constant);
                if (!global)
                    pending.push_back(constant);
                else if (std::string reason = vet_metadata(*global); !reason.empty())
                    return reason;
            }
        }
        return {};
    }

    std::string vet_bundles(const CallBase &call) const {
        /* An assumption's bundles are only facts. */
        if (isa<AssumeInst>(call))
            return {};
        return first_refusal(call.bundle_op_infos(), [&](const CallBase::BundleOpInfo &bundle) {
            return unless(lists[BUNDLE].has(bundle.Tag->getKey()), "the operand bundle", bundle.Tag->getKey());
        });
    }

    std::string vet_call(const CallBase &call, const TargetOptions &options) {
        const auto *callee = dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
        return first_of([&] { return vet_convention(call.getCallingConv()); },
                        [&] { return vet_attributes(call.getAttributes(), false); },
                        [&] { return callee ? vet_attributes(callee->getAttributes(), true) : ""; },
                        [&] { return vet_bundles(call); }, [&] { return vet_intrinsic(call, options); });
    }

    std::string vet_definition(const Subject &subject) {
        const Function &function = subject.function;
        if (function.hasGC())
            return "garbage collection";
        return first_of([&] { return vet_convention(function.getCallingConv()); },
                        [&] { return vet_attributes(function.getAttributes(), false); },
                        [&] { return vet_metadata(function); }, [&] { return vet_personality(subject); },
                        [&] { return vet_denormals(subject); });
    }

    std::string vet_instruction(const Instruction &instruction, const Subject &subject) {
        if (isa<SwitchInst>(instruction) && subject.function.hasFnAttribute("aarch64-jump-table-hardening"))
            return "the attribute aarch64-jump-table-hardening";
        const auto *call = dyn_cast<CallBase>(&instruction);
        return first_of([&] { return call ? vet_call(*call, subject.target.Options) : ""; },
                        [&] { return vet_metadata(instruction); }, [&] { return vet_globals(instruction); });
    }

    std::string vet_body(const Subject &subject) {
        seen_constants.clear();
        return first_refusal(instructions(subject.function),
                             [&](const Instruction &instruction) { return vet_instruction(instruction, subject); });
    }
};

Vetter::Vetter() : state(std::make_unique<State>()) {
}

Vetter::~Vetter() = default;

std::string Vetter::refusal(const Function &function, const TargetMachine &target) {
    return state->vet({function, target, *target.getSubtargetImpl(function)});
}

} // namespace eqsel
