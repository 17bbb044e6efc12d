/* Samples are assembled in memory, and looked up in the tables that llvm-mca reads too. */
#include "llvm/scheduling.h"

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

#include <mutex>

using namespace llvm;

namespace {

/* A host that has the target may be using it on other threads, so it is not registered again. */
const Target *find_target(const Triple &triple) {
    std::string ignored;
    if (const Target *known = TargetRegistry::lookupTarget(triple, ignored); known && known->hasMCAsmParser())
        return known;
    static std::once_flag registered;
    std::call_once(registered, [] {
#define TARGET(name, backend)                                                                                          \
    LLVMInitialize##backend##TargetInfo();                                                                             \
    LLVMInitialize##backend##TargetMC();                                                                               \
    LLVMInitialize##backend##AsmParser();
#include "targets/targets.def"
    });
    return TargetRegistry::lookupTarget(triple, ignored);
}

/* Keeps each instruction with the line that spelt it. */
class Recorder : public MCStreamer {
  public:
    Recorder(MCContext &context, const SourceMgr &source) : MCStreamer(context), source(source) {
    }
    SmallVector<std::pair<unsigned, MCInst>, 0> instructions;

  private:
    void emitInstruction(const MCInst &instruction, const MCSubtargetInfo & /*unused*/) override {
        instructions.emplace_back(source.FindLineNumber(getStartTokLoc()), instruction);
    }
    bool emitSymbolAttribute(MCSymbol * /*unused*/, MCSymbolAttr /*unused*/) override {
        return true;
    }
    void emitCommonSymbol(MCSymbol * /*unused*/, uint64_t /*unused*/, Align /*unused*/) override {
    }

    const SourceMgr &source;
};

struct Processor {
    const MCSubtargetInfo &subtarget;
    const MCInstrInfo &instructions;
    const MCRegisterInfo &registers;

    const MCSchedClassDesc *class_of(const MCInst &instruction) const;
    double latency_of(const MCInst &instruction, const MCSchedClassDesc &timing) const;
    double throughput_of(const MCSchedClassDesc &timing) const;
};

/* Null if the model lacks it, or needs more than the operands to tell. */
const MCSchedClassDesc *Processor::class_of(const MCInst &instruction) const {
    const MCSchedModel &model = subtarget.getSchedModel();
    unsigned number = instructions.get(instruction.getOpcode()).getSchedClass();
    while (number && model.getSchedClassDesc(number)->isVariant())
        number = subtarget.resolveVariantSchedClass(number, &instruction, &instructions, model.getProcessorID());
    return number && model.getSchedClassDesc(number)->isValid() ? model.getSchedClassDesc(number) : nullptr;
}

/* An instruction that feeds itself may get its operand by forwarding. */
double Processor::latency_of(const MCInst &instruction, const MCSchedClassDesc &timing) const {
    int latency = MCSchedModel::computeInstrLatency(subtarget, timing);
    unsigned results = instructions.get(instruction.getOpcode()).getNumDefs();
    auto register_at = [&](unsigned index) {
        return instruction.getOperand(index).isReg() ? instruction.getOperand(index).getReg() : MCRegister();
    };
    int recurrence = 0;
    for (unsigned result = 0; result < std::min<unsigned>(results, timing.NumWriteLatencyEntries); result++) {
        const MCWriteLatencyEntry *write = subtarget.getWriteLatencyEntry(&timing, result);
        for (unsigned use = results; use < instruction.getNumOperands(); use++) {
            int advance = subtarget.getReadAdvanceCycles(&timing, use - results, write->WriteResourceID);
            if (register_at(use) && register_at(result) && registers.regsOverlap(register_at(use), register_at(result)))
                recurrence = std::max({recurrence, 1, write->Cycles - advance});
        }
    }
    return recurrence ? std::min(latency, recurrence) : latency;
}

/* The busiest unit decides, or else the width of issue. */
double Processor::throughput_of(const MCSchedClassDesc &timing) const {
    const MCSchedModel &model = subtarget.getSchedModel();
    double cycles = static_cast<double>(timing.NumMicroOps) / model.IssueWidth;
    for (const MCWriteProcResEntry &use :
         make_range(subtarget.getWriteProcResBegin(&timing), subtarget.getWriteProcResEnd(&timing)))
        cycles = std::max(cycles, static_cast<double>(use.ReleaseAtCycle - use.AcquireAtCycle) /
                                      model.getProcResource(use.ProcResourceIdx)->NumUnits);
    return cycles;
}

/* One line for each sample, so that a fault spoils only its own. */
std::string source_of(ArrayRef<timed_sample> samples) {
    std::string source;
    for (const timed_sample &sample : samples)
        source.append(sample.assembly ? StringRef(sample.assembly).split('\n').first : "").append("\n");
    return source;
}

void time_samples(const Target &target, const Processor &processor, MutableArrayRef<timed_sample> samples) {
    const Triple &triple = processor.subtarget.getTargetTriple();
    MCTargetOptions options;
    std::unique_ptr<MCAsmInfo> syntax(target.createMCAsmInfo(processor.registers, triple, options));
    SourceMgr source;
    source.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(source_of(samples)), SMLoc());
    source.setDiagHandler([](const SMDiagnostic & /*unused*/, void * /*unused*/) {});
    MCContext context(triple, syntax.get(), &processor.registers, &processor.subtarget, &source);
    context.setDiagnosticHandler([](auto &&.../*unused*/) {});
    std::unique_ptr<MCObjectFileInfo> sections(target.createMCObjectFileInfo(context, false));
    context.setObjectFileInfo(sections.get());
    Recorder recorder(context, source);
    target.createNullTargetStreamer(recorder);
    std::unique_ptr<MCAsmParser> parser(createMCAsmParser(source, context, recorder, *syntax));
    std::unique_ptr<MCTargetAsmParser> own(
        target.createMCAsmParser(processor.subtarget, *parser, processor.instructions, options));
    parser->setTargetParser(*own);
    (void)parser->Run(false, true);
    for (const auto &[line, instruction] : recorder.instructions) {
        timed_sample &sample = samples[line - 1];
        if (const MCSchedClassDesc *timing = processor.class_of(instruction)) {
            sample.modelled = true;
            sample.latency += processor.latency_of(instruction, *timing);
            sample.throughput += processor.throughput_of(*timing);
        }
    }
}

} // namespace

bool llvm_time_samples(const char *triple, const char *cpu, const char *features, timed_sample *samples,
                       uint32_t count) {
    Triple normal(Triple::normalize(triple));
    const Target *target = find_target(normal);
    if (!target ||
        !std::unique_ptr<MCSubtargetInfo>(target->createMCSubtargetInfo(normal, "", ""))->isCPUStringValid(cpu))
        return false;
    std::unique_ptr<MCSubtargetInfo> subtarget(target->createMCSubtargetInfo(normal, cpu, features ? features : ""));
    if (!subtarget->getSchedModel().hasInstrSchedModel())
        return false;
    std::unique_ptr<MCInstrInfo> instructions(target->createMCInstrInfo());
    std::unique_ptr<MCRegisterInfo> registers(target->createMCRegInfo(normal));
    time_samples(*target, {*subtarget, *instructions, *registers}, {samples, count});
    return true;
}

llvm_processors llvm_list_processors(arena *mem, const char *triple) {
    Triple normal(Triple::normalize(triple));
    const Target *target = find_target(normal);
    if (!target)
        return {};
    std::unique_ptr<MCSubtargetInfo> subtarget(target->createMCSubtargetInfo(normal, "", ""));
    ArrayRef<SubtargetSubTypeKV> all = subtarget->getAllProcessorDescriptions();
    auto count = static_cast<uint32_t>(all.size());
    llvm_processors list = {ARENA_ARRAY(mem, llvm_processor, count), count, count};
    for (auto [index, processor] : enumerate(all))
        list.items[index] = {processor.Key, processor.SchedModel->hasInstrSchedModel()};
    return list;
}
