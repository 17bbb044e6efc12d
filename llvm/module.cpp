#include "llvm/pass.hpp"
extern "C" {
#include "support/words.h"
#include "llvm/module.h"
}

#include <llvm/Analysis/RuntimeLibcallInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/InitializePasses.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

struct host_module {
    arena *mem;
    const char *name;
    string_vec *warnings;
    std::string errors;
    bool is_broken = false;       /* LLVM gave up halfway, so nothing of it may be touched again */
    bool verifies_passes = false; /* the input is always verified, and what passes make of it only on request */
    LLVMContext context;
    std::unique_ptr<TargetMachine> machine;
    std::unique_ptr<Module> ir;
    std::unique_ptr<eqsel::Retained> retained;
};

namespace {

/* LLVM ends the process on an error that it cannot report, such as an intrinsic of another target. This catches it. */
struct Recovery : CrashRecoveryContext {
    std::string cause = "LLVM crashed";
};

void on_fatal_error(void * /*unused*/, const char *reason, bool /*unused*/) {
    if (auto *recovery = static_cast<Recovery *>(CrashRecoveryContext::GetCurrent())) {
        recovery->cause = reason;
        recovery->HandleExit(1);
    }
    errs() << "LLVM ERROR: " << reason << "\n";
}

bool run_safely(host_module &module, diag *error, function_ref<bool()> work) {
    Recovery recovery;
    bool ok = false;
    module.is_broken = !recovery.RunSafely([&] { ok = work(); });
    if (module.is_broken)
        module.errors += recovery.cause;
    if (!module.errors.empty())
        return diag_fail_at(error, {module.name, 0, 0}, "%s", StringRef(module.errors).rtrim().str().c_str());
    return ok;
}

void on_diagnostic(const DiagnosticInfo *info, void *context) {
    auto &module = *static_cast<host_module *>(context);
    std::string message;
    raw_string_ostream out(message);
    DiagnosticPrinterRawOStream printer(out);
    info->print(printer);
    if (info->getSeverity() == DS_Error)
        module.errors += StringRef(message).rtrim().str() + "\n";
    else
        words_add(module.mem, module.warnings, arena_strdup(module.mem, StringRef(message).rtrim().str().c_str()),
                  nullptr);
}

/* The options that llc adds to those of LLVM's libraries. */
struct Flags {
    codegen::RegisterCodeGenFlags shared;
    cl::opt<bool> verbose{"asm-verbose", cl::init(true)};
    cl::opt<bool> comments{"preserve-as-comments", cl::init(true)};
    cl::opt<bool> encodings{"show-mc-encoding"};
    cl::opt<std::string> binutils{"binutils-version"};
    cl::opt<std::string> dwarf_file{"split-dwarf-file"};
    cl::list<std::string> folders{"I"};
    std::once_flag parsed;
    std::string complaint;

    Flags() {
#define TARGET(name, backend)                                                                                          \
    LLVMInitialize##backend##TargetInfo();                                                                             \
    LLVMInitialize##backend##Target();                                                                                 \
    LLVMInitialize##backend##TargetMC();                                                                               \
    LLVMInitialize##backend##AsmPrinter();                                                                             \
    LLVMInitialize##backend##AsmParser();
#include "targets/targets.def"
        for (auto *initialize : {initializeCore, initializeCodeGen, initializeScalarOpts, initializeVectorization,
                                 initializeTransformUtils, initializeAnalysis})
            initialize(*PassRegistry::getPassRegistry());
        CrashRecoveryContext::Enable();
        install_fatal_error_handler(on_fatal_error);
    }
};

/* LLVM's options and targets are the process's, so they are set up once. */
const Flags &set_up(const codegen_options &options) {
    static Flags flags;
    std::vector<const char *> words = {"eqsel"};
    words.insert(words.end(), options.extra_flags.items, options.extra_flags.items + options.extra_flags.count);
    if (options.verify)
        words.push_back("-verify-machineinstrs");
    if (words.size() > 1)
        std::call_once(flags.parsed, [&] {
            raw_string_ostream out(flags.complaint);
            cl::ParseCommandLineOptions(static_cast<int>(words.size()), words.data(), "", &out);
        });
    return flags;
}

template <typename Value>
std::optional<Value> chosen(const char *name, std::initializer_list<std::pair<StringRef, Value>> choices,
                            std::optional<Value> otherwise) {
    for (auto [spelling, value] : choices)
        if (name && spelling == name)
            return value;
    return otherwise;
}

TargetOptions target_options(const Triple &triple, const codegen_options &given, const Flags &flags) {
    TargetOptions options = codegen::InitTargetOptionsFromCodeGenFlags(triple);
    options.FloatABIType =
        chosen<FloatABI::ABIType>(given.float_abi, {{"soft", FloatABI::Soft}, {"hard", FloatABI::Hard}}, {})
            .value_or(options.FloatABIType);
    options.BinutilsVersion = TargetMachine::parseBinutilsVersion(flags.binutils);
    options.MCOptions.AsmVerbose = flags.verbose;
    options.MCOptions.PreserveAsmComments = flags.comments;
    options.MCOptions.ShowMCEncoding = flags.encodings;
    options.MCOptions.SplitDwarfFile = flags.dwarf_file;
    options.MCOptions.IASSearchPaths.assign(flags.folders.begin(), flags.folders.end());
    options.MCOptions.MCUseDwarfDirectory = MCTargetOptions::DefaultDwarfDirectory;
    return options;
}

std::optional<CodeModel::Model> code_model(const codegen_options &options) {
    return chosen(options.code_model,
                  {{"tiny", CodeModel::Tiny},
                   {"small", CodeModel::Small},
                   {"kernel", CodeModel::Kernel},
                   {"medium", CodeModel::Medium},
                   {"large", CodeModel::Large}},
                  codegen::getExplicitCodeModel());
}

/* LLVM ignores a processor or a feature that it does not know, but prints a complaint wherever it meets the name. */
void drop_unknown_names(host_module &module, const MCSubtargetInfo &known, codegen_options &options) {
    auto warn = [&](StringRef name, const char *kind) {
        const char *warning = arena_printf(module.mem, "'%s' is not a recognized %s for this target, and is ignored",
                                           name.str().c_str(), kind);
        words_add(module.mem, module.warnings, warning, nullptr);
    };
    if (options.cpu && *options.cpu && !known.isCPUStringValid(options.cpu))
        warn(std::exchange(options.cpu, nullptr), "processor");
    SmallVector<StringRef> kept;
    for (StringRef feature : split(options.features ? options.features : "", ',')) {
        StringRef name = feature.ltrim("+-");
        if (any_of(known.getAllProcessorFeatures(),
                   [&](const auto &each) { return name.equals_insensitive(each.Key); }))
            kept.push_back(feature);
        else if (!name.empty())
            warn(feature, "feature");
    }
    options.features = arena_strdup(module.mem, join(kept, ",").c_str());
}

/* Null for a target that eqsel lacks. */
TargetMachine *new_machine(host_module &module, const Triple &triple, codegen_options options, const Flags &flags) {
    std::string ignored;
    const Target *target = TargetRegistry::lookupTarget(triple, ignored);
    if (!target)
        return nullptr;
    drop_unknown_names(module, *std::unique_ptr<MCSubtargetInfo>(target->createMCSubtargetInfo(triple, "", "")),
                       options);
    std::optional<Reloc::Model> relocation = chosen(options.relocation_model,
                                                    {{"static", Reloc::Static},
                                                     {"pic", Reloc::PIC_},
                                                     {"dynamic-no-pic", Reloc::DynamicNoPIC},
                                                     {"ropi", Reloc::ROPI},
                                                     {"rwpi", Reloc::RWPI},
                                                     {"ropi-rwpi", Reloc::ROPI_RWPI}},
                                                    codegen::getExplicitRelocModel());
    return target->createTargetMachine(triple, options.cpu ? options.cpu : "", options.features,
                                       target_options(triple, options, flags), relocation, code_model(options),
                                       static_cast<CodeGenOptLevel>(options.level));
}

/* The verifier gives no position, but quotes instructions, the offender last. Gives 0 unless one matches one line. */
uint32_t line_of_quotation(StringRef source, StringRef complaint) {
    size_t offender = StringRef::npos;
    for (StringRef line : drop_begin(split(complaint, '\n'))) {
        if (!line.starts_with(" "))
            break;
        if (source.count(line.trim()) == 1)
            offender = source.find(line.trim());
    }
    return offender == StringRef::npos ? 0 : static_cast<uint32_t>(source.take_front(offender).count('\n')) + 1;
}

bool verify(const host_module &module, StringRef source, diag *error) {
    std::string complaint;
    raw_string_ostream out(complaint);
    if (!verifyModule(*module.ir, &out))
        return true;
    uint32_t line = isBitcode(source.bytes_begin(), source.bytes_end()) ? 0 : line_of_quotation(source, complaint);
    diag_fail_at(error, {module.name, line, 0}, "invalid IR: %s", StringRef(complaint).rtrim().str().c_str());
    diag_quote(error, source.data());
    return false;
}

bool parse(host_module &module, StringRef source, const codegen_options &options, const Flags &flags, diag *error) {
    Triple triple;
    auto choose_layout = [&](StringRef stated, StringRef /*unused*/) -> std::optional<std::string> {
        triple = Triple(options.triple ? Triple::normalize(options.triple) : stated.str());
        module.machine.reset(new_machine(module, triple, options, flags));
        return module.machine ? std::optional(module.machine->createDataLayout().getStringRepresentation())
                              : std::nullopt;
    };
    SMDiagnostic fault;
    module.ir = parseIR(MemoryBufferRef(source, module.name), fault, module.context, ParserCallbacks(choose_layout));
    if (!module.ir) {
        diag_fail_at(error,
                     {module.name, static_cast<uint32_t>(std::max(0, fault.getLineNo())),
                      static_cast<uint32_t>(fault.getColumnNo() + 1)},
                     "%s", fault.getMessage().str().c_str());
        diag_quote(error, source.data());
        return false;
    }
    module.ir->setTargetTriple(triple);
    return verify(module, source, error);
}

void apply_options(host_module &module, const codegen_options &options) {
    if (std::optional<CodeModel::Model> stated = module.ir->getCodeModel(); stated && !code_model(options))
        module.machine->setCodeModel(*stated);
    codegen::setFunctionAttributes(module.machine->getTargetCPU(), module.machine->getTargetFeatureString(),
                                   *module.ir);
    for (Function &function : *module.ir) {
        if (!options.for_size || function.isDeclaration() || function.hasOptNone() ||
            function.hasFnAttribute(Attribute::OptimizeForDebugging))
            continue;
        function.addFnAttr(Attribute::OptimizeForSize);
        if (options.for_least_size)
            function.addFnAttr(Attribute::MinSize);
    }
}

/* LLVM's passes use the freedom that !fpmath gives, and the importer knows it only as a flag. */
void mark_estimates(Module &ir) {
    for (Function &function : ir)
        for (Instruction &instruction : instructions(function))
            if (instruction.hasMetadata(LLVMContext::MD_fpmath) && isa<FPMathOperator>(instruction))
                instruction.setHasApproxFunc(true);
}

bool add_passes(host_module &module, legacy::PassManager &passes, const host_client *client, host_output kind,
                raw_pwrite_stream &out) {
    TargetMachine &machine = *module.machine;
    const TargetOptions &options = machine.Options;
    const Triple &triple = module.ir->getTargetTriple();
    passes.add(new TargetLibraryInfoWrapperPass(TargetLibraryInfoImpl(triple, options.VecLib)));
    passes.add(new RuntimeLibraryInfoWrapper(triple, options.ExceptionModel, options.FloatABIType, options.EABIVersion,
                                             options.MCOptions.ABIName, options.VecLib));
    auto *info = new MachineModuleInfoWrapperPass(&machine);
    TargetPassConfig *config = machine.createPassConfig(passes);
    config->setDisableVerify(!module.verifies_passes || (kind != HOST_ASSEMBLY && kind != HOST_OBJECT));
    passes.add(config);
    passes.add(info);
    if (kind == HOST_AS_GIVEN) {
        mark_estimates(*module.ir);
        config->setInitialized();
        passes.add(eqsel::new_pass(machine, *client, module.retained.get()));
        return true;
    }
    if (client)
        eqsel::insert_pass(machine, *config, *client, module.retained.get());
    if (!client && kind == HOST_MACHINE_IR)
        config->disablePass(&FinalizeISelID);
    if (config->addISelPasses())
        return false;
    if (kind == HOST_ASSEMBLY || kind == HOST_OBJECT)
        config->addMachinePasses();
    config->setInitialized();
    if (kind == HOST_MACHINE_IR)
        passes.add(createPrintMIRPass(out));
    if ((kind == HOST_ASSEMBLY || kind == HOST_OBJECT) &&
        machine.addAsmPrinter(passes, out, nullptr,
                              kind == HOST_OBJECT ? CodeGenFileType::ObjectFile : CodeGenFileType::AssemblyFile,
                              info->getMMI().getContext()))
        return false;
    passes.add(createFreeMachineFunctionPass());
    return true;
}

} // namespace

host_module *host_module_open(arena *mem, const char *name, const char *bytes, size_t size,
                              const codegen_options *options, string_vec *warnings, diag *error) {
    const Flags &flags = set_up(*options);
    if (!flags.complaint.empty()) {
        diag_fail(error, "LLVM refuses a flag: %s",
                  StringRef(flags.complaint).split('\n').first.split(": ").second.str().c_str());
        return nullptr;
    }
    auto *module = new host_module;
    module->mem = mem;
    module->name = arena_strdup(mem, name);
    module->warnings = warnings;
    module->verifies_passes = options->verify;
    module->context.setDiagnosticHandlerCallBack(on_diagnostic, module, true);
    if (!run_safely(*module, error, [&] { return parse(*module, StringRef(bytes, size), *options, flags, error); })) {
        host_module_free(module);
        return nullptr;
    }
    if (module->machine)
        apply_options(*module, *options);
    return module;
}

void host_module_free(host_module *module) {
    if (!module->is_broken)
        delete module;
}

const char *host_module_triple(host_module *module) {
    const Triple &triple = module->ir->getTargetTriple();
    return arena_strdup(module->mem, triple.empty() ? "" : triple.normalize().c_str());
}

bool host_module_compile(host_module *module, const host_client *client, host_output kind, text *out, diag *error) {
    SmallVector<char, 0> buffer;
    bool ok = run_safely(*module, error, [&] {
        raw_svector_ostream stream(buffer);
        legacy::PassManager passes;
        if (kind == HOST_RETAINED || kind == HOST_AS_GIVEN)
            module->retained = std::make_unique<eqsel::Retained>(*module->machine);
        if (!module->machine || !add_passes(*module, passes, client, kind, stream))
            return diag_fail_at(error, {module->name, 0, 0}, "LLVM cannot generate this kind of file for its target");
        passes.run(*module->ir);
        return true;
    });
    if (ok && !buffer.empty())
        text_append(out, buffer.data(), buffer.size());
    return ok;
}
