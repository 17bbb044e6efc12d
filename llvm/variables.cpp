/* Turns the debug records of a function into debug instructions, at the places in its code where they take effect. */
#include "llvm/locations.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/CodeGen/AssignmentTrackingAnalysis.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>

using namespace llvm;
using namespace eqsel;

namespace {

/* From here on, a variable has another value. */
struct Change {
    Formula formula; /* has no values if the new one is not known */
    DebugLoc place;
    uint32_t position;           /* in the timeline */
    uint32_t until = UINT32_MAX; /* the position of the next change to any of its bits */
};

DebugVariableAggregate variable_of(const Change &change) {
    return DebugVariableAggregate(DebugVariable(change.formula.variable, std::nullopt, change.place.getInlinedAt()));
}

/* For each variable, a position for each fragment that has been met. */
class FragmentPositions {
  public:
    /* Gives the least position of those that overlap the change, or UINT32_MAX; and then notes its own. */
    uint32_t exchange(const Change &change) {
        auto &fragments = known[variable_of(change)];
        auto own = change.formula.expression->getFragmentInfo();
        uint32_t least = UINT32_MAX;
        for (const auto &[fragment, position] : fragments)
            if (!own || !fragment || DIExpression::fragmentsOverlap(*own, *fragment))
                least = std::min(least, position);
        erase_if(fragments, [&](const auto &entry) { return entry.first == own; });
        fragments.emplace_back(own, change.position);
        return least;
    }

  private:
    DenseMap<DebugVariableAggregate, SmallVector<std::pair<std::optional<DIExpression::FragmentInfo>, uint32_t>, 1>>
        known;
};

class Describer {
  public:
    Describer(host_function &host, const Built &built)
        : host(host), built(built), locator(host, built), info(*host.machine.getSubtarget().getInstrInfo()) {
    }

    void describe();

  private:
    bool declare(const DILocalVariable *variable, const DIExpression *expression, const Value *address,
                 const DebugLoc &place);
    void make_timeline(uint32_t block, uint32_t first, uint32_t last);
    void add_change(const DILocalVariable *variable, const DIExpression *expression, RawLocationWrapper values,
                    const DebugLoc &place, uint32_t position);
    void read_record(const DbgVariableRecord &record, uint32_t position, bool with_values);
    void read_records(const Instruction &instruction, uint32_t position);
    uint32_t ready_at(const Location &location) const;
    void insert(uint32_t position, const Change &change, const Location &location);
    Location before_copies(Location location) const;
    bool place_at_entry(const Change &change);
    void place(const Change &change, uint32_t block, bool is_first);
    void describe_block(uint32_t block);

    host_function &host;
    const Built &built;
    Locator locator;
    const TargetInstrInfo &info;
    DenseMap<const BasicBlock *, uint32_t> starts; /* the location of each block's first instruction */

    /* The current block's instructions from its last phi to its first terminator, and the location that each reaches.
     */
    MachineBasicBlock *current = nullptr;
    SmallVector<MachineBasicBlock::iterator, 0> timeline;
    SmallVector<uint32_t, 0> progress;
    DenseMap<const MachineInstr *, uint32_t> positions;
    SmallVector<Change, 0> changes;
};

/* False unless the variable is in one slot for the whole function. */
bool Describer::declare(const DILocalVariable *variable, const DIExpression *expression, const Value *address,
                        const DebugLoc &place) {
    std::optional<std::pair<int, int64_t>> slot = locator.slot_at(address);
    if (slot)
        host.machine.setVariableDbgInfo(
            variable, DIExpression::prepend(expression, DIExpression::ApplyOffset, slot->second), slot->first, place);
    return slot.has_value();
}

/* Selection reorders instructions. A change comes before the first that follows it in the source, but never before a
 * call or a store that precedes it there. */
void Describer::make_timeline(uint32_t block, uint32_t first, uint32_t last) {
    current = built.blocks[block];
    timeline.clear();
    progress.clear();
    positions.clear();
    uint32_t reached = 0;
    for (auto at = current->getFirstNonPHI(), end = current->getFirstTerminator();; ++at) {
        timeline.push_back(at);
        uint32_t location = at == current->end() ? 0 : built.locations.lookup(&*at);
        reached = location >= first && location <= last ? std::max(reached, location) : reached;
        progress.push_back(at == end && !current->succ_empty() ? last : reached);
        if (at == end)
            break;
        positions[&*at] = static_cast<uint32_t>(timeline.size() - 1);
    }
    uint32_t limit = last;
    for (size_t index = timeline.size() - 1; index-- > 0;) {
        const MachineInstr &instruction = *timeline[index];
        uint32_t location = built.locations.lookup(&instruction);
        if ((instruction.isCall() || instruction.mayStore()) && location >= first)
            limit = std::min(limit, location);
        progress[index] = std::min(progress[index], limit);
    }
}

void Describer::add_change(const DILocalVariable *variable, const DIExpression *expression, RawLocationWrapper values,
                           const DebugLoc &place, uint32_t position) {
    Formula formula = {variable, DIExpression::convertToVariadicExpression(expression), {}};
    if (!values.isKillLocation(expression) && !expression->isEntryValue())
        append_range(formula.values, values.location_ops());
    changes.push_back({formula, place, position});
}

void Describer::read_record(const DbgVariableRecord &record, uint32_t position, bool with_values) {
    const DIExpression *expression = record.getExpression();
    RawLocationWrapper values(record.getRawLocation());
    if (record.isDbgDeclare()) {
        const Value *address = record.getVariableLocationOp(0);
        if (!locator.slot_at(address))
            add_change(record.getVariable(), DIExpression::append(expression, {dwarf::DW_OP_deref}), values,
                       record.getDebugLoc(), position);
    } else if (with_values && (record.isDbgValue() || (record.isDbgAssign() && !host.analyses.assignments))) {
        add_change(record.getVariable(), expression, values, record.getDebugLoc(), position);
    }
}

/* Where assignments are tracked, LLVM's analysis has chosen between each variable's memory and its values. It
 * loses a run of records that ends with a declaration, so those are taken as they are. */
void Describer::read_records(const Instruction &instruction, uint32_t position) {
    const FunctionVarLocs *tracked = host.analyses.assignments;
    bool ends_with_declaration = false;
    for (const DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
        ends_with_declaration = record.isDbgDeclare();
    bool with_values =
        !tracked || (ends_with_declaration && tracked->locs_begin(&instruction) == tracked->locs_end(&instruction));
    if (tracked)
        for (const VarLocInfo &each : make_range(tracked->locs_begin(&instruction), tracked->locs_end(&instruction)))
            add_change(tracked->getDILocalVariable(&each), each.Expr, each.Values, each.DL, position);
    for (const DbgRecord &record : instruction.getDbgRecordRange()) {
        if (const auto *label = dyn_cast<DbgLabelRecord>(&record))
            BuildMI(*current, timeline[position], label->getDebugLoc(), info.get(TargetOpcode::DBG_LABEL))
                .addMetadata(label->getLabel());
        else
            read_record(cast<DbgVariableRecord>(record), position, with_values);
    }
}

/* The first position at which all its registers are defined. */
uint32_t Describer::ready_at(const Location &location) const {
    uint32_t ready = 0;
    for (const MachineOperand &operand : location.operands) {
        if (!operand.isReg() || !operand.getReg().isVirtual())
            continue;
        const MachineInstr *definition = host.machine.getRegInfo().getVRegDef(operand.getReg());
        if (definition->getParent() == current && !definition->isPHI())
            ready = std::max(ready, positions.lookup_or(definition, UINT32_MAX - 1) + 1);
    }
    return ready;
}

void Describer::insert(uint32_t position, const Change &change, const Location &location) {
    std::optional<const DIExpression *> single = DIExpression::convertToNonVariadicExpression(location.expression);
    const DILocalVariable *variable = change.formula.variable;
    const MCInstrDesc &plain = info.get(TargetOpcode::DBG_VALUE);
    if (location.operands.empty())
        BuildMI(*current, timeline[position], change.place, plain, false, Register(), variable,
                DIExpression::convertToUndefExpression(location.expression));
    else if (single && location.operands.size() == 1)
        BuildMI(*current, timeline[position], change.place, plain, false, location.operands, variable, *single);
    else
        BuildMI(*current, timeline[position], change.place, info.get(TargetOpcode::DBG_VALUE_LIST), false,
                location.operands, variable, location.expression);
}

/* LLVM's scheduler moves a debug instruction with the instruction before it, and by then our copies of parameters are
 * gone. So one that comes among them must follow the copy from the physical register, and name its result. */
Location Describer::before_copies(Location location) const {
    const MachineRegisterInfo &registers = host.machine.getRegInfo();
    for (MachineOperand &operand : location.operands) {
        const MachineInstr *copy = operand.isReg() ? registers.getVRegDef(operand.getReg()) : nullptr;
        Register source = copy && copy->isFullCopy() ? copy->getOperand(1).getReg() : Register();
        if (host.summary.level && source.isVirtual() && registers.isLiveIn(source))
            operand.setReg(source);
    }
    return location;
}

/* A parameter is first where its caller put it, even if nothing reads it, and then in the register that copies it. */
bool Describer::place_at_entry(const Change &change) {
    Locations arrived = locator.locate_at_entry(change.formula);
    if (arrived.empty())
        return false;
    for (const Location &location : arrived)
        insert(0, change, location);
    for (const Location &held : locator.locate(change.formula, 0)) {
        Location location = before_copies(held);
        if (uint32_t ready = ready_at(location); ready && ready < timeline.size() && ready < change.until)
            insert(ready, change, location);
    }
    return true;
}

/* Until a value has been computed, its variable has no location, rather than the old one. */
void Describer::place(const Change &change, uint32_t block, bool is_first) {
    bool is_among_copies = is_first && change.position && !progress[change.position - 1];
    for (const Location &held : locator.locate(change.formula, block)) {
        Location location = is_among_copies ? before_copies(held) : held;
        uint32_t ready = ready_at(location);
        bool is_late = ready > change.position;
        insert(is_among_copies && ready && !is_late ? ready : change.position, change,
               is_late ? Location{location.expression, {}} : location);
        if (is_late && ready < timeline.size() && ready < change.until)
            insert(ready, change, location);
    }
}

void Describer::describe_block(uint32_t block) {
    const auto &source = *static_cast<const BasicBlock *>(built.source.ir->blocks.items[block].source);
    uint32_t location = starts.lookup(&source);
    make_timeline(block, location, location + static_cast<uint32_t>(source.size()) - 1);
    changes.clear();
    size_t leading = 0; /* the changes ahead of the first instruction */
    for (const Instruction &instruction : source) {
        auto position = static_cast<uint32_t>(lower_bound(progress, location++) - progress.begin());
        if (position == timeline.size()) /* a tail call has left the function */
            break;
        read_records(instruction, position);
        leading = &instruction == &source.front() ? changes.size() : leading;
    }
    FragmentPositions later;
    for (Change &change : reverse(changes))
        change.until = later.exchange(change);
    FragmentPositions earlier;
    for (auto [index, change] : enumerate(changes)) {
        bool is_parameter = change.formula.variable->isParameter() && !change.place.getInlinedAt();
        bool is_first = block == 0 && earlier.exchange(change) == UINT32_MAX;
        if (!is_first || !(is_parameter || index < leading) || !place_at_entry(change))
            place(change, block, is_first);
    }
}

void Describer::describe() {
    const FunctionVarLocs *tracked = host.analyses.assignments;
    if (tracked)
        for (const VarLocInfo &each : make_range(tracked->single_locs_begin(), tracked->single_locs_end()))
            declare(tracked->getDILocalVariable(&each), each.Expr, each.Values.getVariableLocationOp(0), each.DL);
    for (auto [index, instruction] : enumerate(host.instructions)) {
        starts.try_emplace(instruction->getParent(), index + 1);
        for (const DbgVariableRecord &record : filterDbgVars(instruction->getDbgRecordRange()))
            if (!tracked && record.isDbgDeclare())
                declare(record.getVariable(), record.getExpression(), record.getVariableLocationOp(0),
                        record.getDebugLoc());
    }
    for (uint32_t block = 0; block < built.blocks.size(); block++)
        if (!built.source.ir->blocks.items[block].is_split)
            describe_block(block);
}

} // namespace

void eqsel::describe_variables(host_function &host, const Built &built) {
    if (any_of(host.instructions, [](const Instruction *instruction) { return instruction->hasDbgRecords(); }))
        Describer(host, built).describe();
}
