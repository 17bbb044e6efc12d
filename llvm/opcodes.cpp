#include "llvm/opcodes.h"

#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <algorithm>
#include <cstring>

using namespace llvm;

namespace {

struct Backend {
    const char *name;
    void (*initializers[3])();
};

const Backend backends[] = {
#define TARGET(name, backend)                                                                                          \
    {#name, {LLVMInitialize##backend##TargetInfo, LLVMInitialize##backend##TargetMC, LLVMInitialize##backend##Target}},
#include "targets/targets.def"
};

// A host that already generates code for the target may be doing so on other threads, so it is not registered again.
std::unique_ptr<TargetMachine> new_machine(const Backend &backend, const Triple &triple) {
    std::string error;
    const Target *found = TargetRegistry::lookupTarget(triple, error);
    if (!found || !found->hasTargetMachine()) {
        for (auto *initialize : backend.initializers)
            initialize();
        found = TargetRegistry::lookupTarget(triple, error);
    }
    return std::unique_ptr<TargetMachine>(
        found ? found->createTargetMachine(triple, "", "", TargetOptions(), std::nullopt) : nullptr);
}

template <typename Item> const Item *kept(arena *mem, const std::vector<Item> &items) {
    return static_cast<const Item *>(
        arena_copy(mem, static_cast<const void *>(items.data()), items.size() * sizeof(Item)));
}

// A register operand of a type of the target's own, such as AMDGPU's sources, may take an immediate too. Pseudos and
// ARM's predicates have registers without a class.
char operand_shape(const MCInstrDesc &opcode, unsigned index) {
    const MCOperandInfo &operand = opcode.operands()[index];
    if (operand.isOptionalDef())
        return SHAPE_ANY;
    if (index < opcode.getNumDefs())
        return SHAPE_RESULT;
    if (operand.OperandType == MCOI::OPERAND_REGISTER)
        return SHAPE_REGISTER;
    if (operand.OperandType == MCOI::OPERAND_IMMEDIATE || operand.OperandType == MCOI::OPERAND_PCREL)
        return SHAPE_IMMEDIATE;
    if (operand.RegClass >= 0)
        return operand.OperandType >= MCOI::OPERAND_FIRST_TARGET ? SHAPE_SOURCE : SHAPE_REGISTER;
    return opcode.isPseudo() || operand.isPredicate() ? SHAPE_SOURCE : SHAPE_IMMEDIATE;
}

// The last operand that a variadic opcode describes is the first of a list.
const char *shape_of(arena *mem, const MCInstrDesc &opcode) {
    char *shape = static_cast<char *>(arena_alloc(mem, opcode.getNumOperands() + 2));
    unsigned count = opcode.getNumOperands();
    for (unsigned index = 0; index < count; index++)
        shape[index] = operand_shape(opcode, index);
    if (opcode.isVariadic() && count > opcode.getNumDefs())
        shape[count - 1] = SHAPE_ANY;
    if (opcode.isVariadic())
        shape[count] = SHAPE_MORE;
    return shape;
}

void describe_opcodes(arena *mem, const TargetInstrInfo &info, mir_description &made) {
    std::vector<mir_opcode> opcodes(info.getNumOpcodes());
    for (unsigned number = 0; number < opcodes.size(); number++) {
        StringRef name = info.getName(number);
        opcodes[number] = {arena_strndup(mem, name.data(), name.size()), shape_of(mem, info.get(number))};
    }
    std::sort(opcodes.begin(), opcodes.end(),
              [](mir_opcode a, mir_opcode b) { return std::strcmp(a.name, b.name) < 0; });
    made.opcodes = kept(mem, opcodes);
    made.opcode_count = static_cast<uint32_t>(opcodes.size());
}

void describe_names(arena *mem, const TargetInstrInfo &instructions, const TargetRegisterInfo &registers,
                    mir_description &made) {
    std::vector<const char *> lists[MIR_NAME_LISTS];
    auto lowered = [mem](StringRef name) { return arena_strdup(mem, name.lower().c_str()); };
    lists[MIR_REGISTER_NAMES].push_back("noreg");
    for (unsigned number = 1; number < registers.getNumRegs(); number++)
        lists[MIR_REGISTER_NAMES].push_back(lowered(registers.getName(number)));
    for (unsigned index = 1; index < registers.getNumSubRegIndices(); index++)
        lists[MIR_SUBREGISTER_NAMES].push_back(registers.getSubRegIndexName(index));
    for (const TargetRegisterClass *each : registers.regclasses())
        lists[MIR_CLASS_NAMES].push_back(lowered(registers.getRegClassName(each)));
    for (const char *name : registers.getRegMaskNames())
        lists[MIR_MASK_NAMES].push_back(lowered(name));
    for (auto flags : {instructions.getSerializableDirectMachineOperandTargetFlags(),
                       instructions.getSerializableBitmaskMachineOperandTargetFlags()})
        for (const auto &flag : flags)
            lists[MIR_TARGET_FLAG_NAMES].push_back(flag.second);
    for (unsigned list = 0; list < MIR_NAME_LISTS; list++) {
        lists[list].push_back(nullptr);
        made.names[list] = kept(mem, lists[list]);
    }
}

} // namespace

// The names that are not copied are in LLVM's static tables, which serve every processor of the target.
const mir_description *llvm_describe_target(arena *mem, const char *target, const char *triple) {
    const Backend *backend =
        find_if(backends, [target](const Backend &each) { return !std::strcmp(each.name, target); });
    std::unique_ptr<TargetMachine> machine =
        backend == std::end(backends) ? nullptr : new_machine(*backend, Triple(Triple::normalize(triple)));
    if (!machine)
        return nullptr;
    LLVMContext context;
    Module module("", context);
    const Function *function =
        Function::Create(FunctionType::get(Type::getVoidTy(context), false), Function::ExternalLinkage, "", module);
    const TargetSubtargetInfo *processor = machine->getSubtargetImpl(*function);
    auto *made = static_cast<mir_description *>(arena_alloc(mem, sizeof(mir_description)));
    describe_opcodes(mem, *processor->getInstrInfo(), *made);
    describe_names(mem, *processor->getInstrInfo(), *processor->getRegisterInfo(), *made);
    return made;
}
