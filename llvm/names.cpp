#include "llvm/names.hpp"

#include <llvm/ADT/Sequence.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>

using namespace llvm;
using eqsel::Names;

namespace {

template <typename Search>
std::optional<unsigned> cached(StringMap<std::optional<unsigned>> &found, StringRef name, Search search) {
    auto [entry, is_new] = found.try_emplace(name);
    if (is_new)
        entry->second = search();
    return entry->second;
}

template <typename NameOf> std::optional<unsigned> scan(StringRef name, size_t first, size_t end, NameOf name_of) {
    for (auto number = static_cast<unsigned>(first); number < end; number++)
        if (name.equals_insensitive(name_of(number)))
            return number;
    return std::nullopt;
}

} // namespace

Names::Names(const TargetSubtargetInfo &subtarget)
    : instructions(*subtarget.getInstrInfo()), registers(*subtarget.getRegisterInfo()), runs{0} {
    for (unsigned number = 1; number < instructions.getNumOpcodes(); number++)
        if (std::strcmp(instructions.getName(number).data(), instructions.getName(number - 1).data()) < 0)
            runs.push_back(number);
    runs.push_back(instructions.getNumOpcodes());
}

std::optional<unsigned> Names::opcode(StringRef name) {
    return cached(opcodes, name, [&]() -> std::optional<unsigned> {
        for (size_t run = 1; run < runs.size(); run++) {
            unsigned found = *partition_point(seq_inclusive(runs[run - 1], runs[run]), [&](unsigned number) {
                return number < runs[run] && instructions.getName(number) < name;
            });
            if (found < runs[run] && instructions.getName(found) == name)
                return found;
        }
        return std::nullopt;
    });
}

std::optional<unsigned> Names::physical(StringRef name) {
    return cached(physicals, name, [&] {
        return scan(name, 0, registers.getNumRegs(),
                    [&](unsigned reg) { return reg ? registers.getName(reg) : "noreg"; });
    });
}

std::optional<unsigned> Names::subregister(StringRef name) {
    return cached(subregisters, name, [&] {
        return scan(name, 1, registers.getNumSubRegIndices(),
                    [&](unsigned index) { return registers.getSubRegIndexName(index); });
    });
}

const TargetRegisterClass *Names::register_class(StringRef name) {
    std::optional<unsigned> found = cached(classes, name, [&] {
        return scan(name, 0, registers.getNumRegClasses(),
                    [&](unsigned id) { return registers.getRegClassName(registers.getRegClass(id)); });
    });
    return found ? registers.getRegClass(*found) : nullptr;
}

const uint32_t *Names::mask(StringRef name) {
    ArrayRef<const char *> all = registers.getRegMaskNames();
    std::optional<unsigned> found =
        cached(masks, name, [&] { return scan(name, 0, all.size(), [&](unsigned index) { return all[index]; }); });
    return found ? registers.getRegMasks()[*found] : nullptr;
}

std::optional<unsigned> Names::target_flags(const char *const *list) const {
    auto all =
        concat<const std::pair<unsigned, const char *>>(instructions.getSerializableDirectMachineOperandTargetFlags(),
                                                        instructions.getSerializableBitmaskMachineOperandTargetFlags());
    unsigned flags = 0;
    for (; *list; list++) {
        auto found = find_if(all, [&](const auto &flag) { return !std::strcmp(flag.second, *list); });
        if (found == all.end())
            return std::nullopt;
        flags |= found->first;
    }
    return flags;
}

Names &eqsel::names_of(host_function &host) {
    if (!host.services.names)
        host.services.names = std::make_shared<Names>(host.machine.getSubtarget());
    return *host.services.names;
}
