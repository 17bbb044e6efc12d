/* From what a variable is in terms of LLVM's values, to where a debugger finds it. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* libstdc++ 12 sorts stably by one, and clang says so */
#include "llvm/locations.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::dwarf;
using namespace eqsel;

namespace {

constexpr unsigned max_salvages = 8;

uint32_t bits_of(const DataLayout &layout, const Value *value) {
    Type *type = value->getType();
    return type->isSized() ? static_cast<uint32_t>(layout.getTypeSizeInBits(type).getKnownMinValue()) : 0;
}

MachineOperand debug_register(Register reg) {
    return MachineOperand::CreateReg(reg, false, false, false, false, false, false, 0, true);
}

/* Follows the nodes that leave the low bits of an incoming part as they are. */
void trace_arrival(const MachineFunction &machine, SDValue node, uint32_t first_bit, uint32_t bits, Fragments &found) {
    bits = std::min(bits, static_cast<uint32_t>(node.getValueSizeInBits().getKnownMinValue()));
    unsigned opcode = node.getOpcode();
    const auto *load = dyn_cast<LoadSDNode>(node);
    bool is_cast = opcode == ISD::AssertZext || opcode == ISD::AssertSext || opcode == ISD::AssertAlign ||
                   opcode == ISD::BITCAST || (opcode == ISD::TRUNCATE && !node.getValueType().isVector());
    if (is_cast) {
        trace_arrival(machine, node.getOperand(0), first_bit, bits, found);
    } else if (opcode == ISD::CopyFromReg) {
        Register reg = cast<RegisterSDNode>(node.getOperand(1))->getReg();
        if (MCRegister physical = machine.getRegInfo().getLiveInPhysReg(reg))
            found.push_back({first_bit, bits, debug_register(physical)});
    } else if (const auto *slot = dyn_cast<FrameIndexSDNode>(load ? load->getBasePtr() : node)) {
        if (!load || load->getMemoryVT().getSizeInBits().getKnownMinValue() >= bits)
            found.push_back({first_bit, bits, MachineOperand::CreateFI(slot->getIndex()), load != nullptr});
    }
}

std::optional<MachineOperand> constant_operand(const Value *value) {
    if (const auto *cast = dyn_cast<ConstantExpr>(value); cast && cast->getOpcode() == Instruction::IntToPtr)
        value = cast->getOperand(0);
    if (value->getType()->isVectorTy())
        return std::nullopt;
    if (const auto *number = dyn_cast<ConstantInt>(value)) {
        if (number->getBitWidth() > 64)
            return MachineOperand::CreateCImm(number);
        return MachineOperand::CreateImm(number->getBitWidth() == 1 ? number->isOne() : number->getSExtValue());
    }
    if (const auto *number = dyn_cast<ConstantFP>(value))
        return MachineOperand::CreateFPImm(number);
    if (isa<ConstantPointerNull>(value) && value->getType()->getPointerAddressSpace() == 0)
        return MachineOperand::CreateImm(0);
    return std::nullopt;
}

/* An expression that computes nothing names a register. One that computes is an address, unless it says otherwise. */
const DIExpression *before_use(const DIExpression *expression, ArrayRef<uint64_t> operations, unsigned index) {
    return operations.empty() ? expression
                              : DIExpression::appendOpsToArg(expression, operations, index, !expression->isComplex());
}

bool reads_upper_bits(const DIExpression::ExprOperand &operation) {
    static constexpr std::array<uint64_t, 10> readers = {DW_OP_shr, DW_OP_shra, DW_OP_div, DW_OP_mod, DW_OP_eq,
                                                         DW_OP_ne,  DW_OP_lt,   DW_OP_le,  DW_OP_gt,  DW_OP_ge};
    return is_contained(readers, operation.getOp());
}

/* Those that need a sign are left out, as DWARF computes at the width of an address. */
bool is_simple(const Instruction &instruction, const DataLayout &layout) {
    static constexpr std::array<unsigned, 15> opcodes = {
        Instruction::Add,     Instruction::Sub,      Instruction::Mul,     Instruction::And,
        Instruction::Or,      Instruction::Xor,      Instruction::Shl,     Instruction::LShr,
        Instruction::Trunc,   Instruction::ZExt,     Instruction::SExt,    Instruction::GetElementPtr,
        Instruction::BitCast, Instruction::PtrToInt, Instruction::IntToPtr};
    uint32_t bits = bits_of(layout, &instruction);
    auto fits = [&](const Value *value) {
        return value->getType()->isIntOrPtrTy() && bits_of(layout, value) <= layout.getPointerSizeInBits();
    };
    auto suits = [&](const Value *operand) {
        if (isa<GetElementPtrInst>(instruction))
            return isa<ConstantInt>(operand) || bits_of(layout, operand) == bits;
        return fits(operand) && (!instruction.isShift() || isa<ConstantInt>(instruction.getOperand(1)));
    };
    return is_contained(opcodes, instruction.getOpcode()) && fits(&instruction) &&
           all_of(instruction.operand_values(), suits);
}

/* LLVM's own spelling makes a typed value, which debuggers refuse to mix with plain numbers. */
SmallVector<uint64_t, 16> extension(uint32_t bits, bool is_signed) {
    SmallVector<uint64_t, 16> operations = {DW_OP_constu, maxUIntN(bits), DW_OP_and};
    uint64_t sign = uint64_t{1} << (bits - 1);
    if (is_signed)
        operations.append({DW_OP_constu, sign, DW_OP_xor, DW_OP_constu, sign, DW_OP_minus});
    return operations;
}

/* One location for each fragment, and an empty one for each gap. The expression must compute nothing. */
Locations in_fragments(const Formula &formula, const Fragments &fragments) {
    auto fragment = formula.expression->getFragmentInfo();
    uint64_t size = fragment ? fragment->SizeInBits : formula.variable->getSizeInBits().value_or(0);
    Locations locations;
    uint64_t done = 0;
    auto add = [&](uint64_t end, const Fragment *source) {
        end = std::min(end, size);
        if (end <= done)
            return;
        const DIExpression *part = formula.expression;
        if (source && source->in_memory)
            part = DIExpression::appendOpsToArg(part, {DW_OP_deref}, 0);
        std::optional<const DIExpression *> cut = part;
        if (end - done < size)
            cut = DIExpression::createFragmentExpression(part, static_cast<unsigned>(done),
                                                         static_cast<unsigned>(end - done));
        if (cut)
            locations.push_back({*cut, {}});
        if (cut && source)
            locations.back().operands.push_back(source->operand);
        done = end;
    };
    for (const Fragment &each : fragments) {
        add(each.first_bit, nullptr);
        if (each.first_bit == done && each.first_bit % 8 == 0 && each.bits % 8 == 0)
            add(each.first_bit + each.bits, &each);
    }
    add(size, nullptr);
    return locations.empty() ? Locations{{formula.expression, {}}} : locations;
}

} // namespace

void eqsel::note_arrival(host_function &host, const Argument &parameter, ArrayRef<SDValue> parts) {
    Type *type = parameter.getType();
    uint32_t bits = bits_of(host.function.getDataLayout(), &parameter);
    uint32_t first_bit = 0;
    Fragments found;
    for (SDValue part : parts) {
        if (first_bit < bits)
            trace_arrival(host.machine, part, first_bit, bits - first_bit, found);
        first_bit += static_cast<uint32_t>(part.getValueSizeInBits().getKnownMinValue());
    }
    if (!type->isAggregateType() && !type->isScalableTy() && (!type->isVectorTy() || first_bit == bits))
        host.arrivals[&parameter] = found;
}

Locator::Locator(const host_function &host, const Built &built)
    : host(host), built(built), layout(host.function.getDataLayout()) {
    const ir_function &ir = *built.source.ir;
    for (auto [slot, index] : zip_equal(ArrayRef(ir.slots.items, ir.slots.count), built.slots))
        if (slot.kind == IR_SLOT_LOCAL && slot.alloca)
            allocas[static_cast<const Value *>(slot.alloca)] = index;
    for (const ir_watch &watch : ArrayRef(ir.watches.items, ir.watches.count))
        watches[static_cast<const Value *>(watch.original)].push_back(&watch);
    for (const mir_holder &holder : ArrayRef(built.source.holders.items, built.source.holders.count))
        holders[holder.value].push_back(&holder);
    number_dominator_tree();
}

/* A block comes after its dominator. */
void Locator::number_dominator_tree() {
    const ir_block *blocks = built.source.ir->blocks.items;
    SmallVector<uint32_t, 16> sizes(built.blocks.size(), 1);
    for (size_t index = sizes.size(); index-- > 1;)
        sizes[blocks[index].dominator] += sizes[index];
    SmallVector<uint32_t, 16> next(sizes.size());
    for (size_t index = 0; index < sizes.size(); index++) {
        uint32_t first = index ? next[blocks[index].dominator] : 0;
        if (index)
            next[blocks[index].dominator] += sizes[index];
        next[index] = first + 1;
        subtrees[built.blocks[index]] = {first, first + sizes[index]};
    }
}

bool Locator::reaches(Register reg, uint32_t block) const {
    const MachineInstr *definition = reg ? host.machine.getRegInfo().getUniqueVRegDef(reg) : nullptr;
    if (!definition)
        return false;
    auto [first, end] = subtrees.lookup(definition->getParent());
    uint32_t number = subtrees.lookup(built.blocks[block]).first;
    return first <= number && number < end;
}

/* In order, and without overlap. Of those that start at the same bit, the widest is taken. */
Fragments Locator::held(const Value *value, uint32_t block) const {
    Fragments all;
    for (const ir_watch *watch : watches.lookup(value)) {
        for (const mir_holder *holder : holders.lookup(watch->value)) {
            uint32_t first_bit = watch->first_bit + holder->first_bit;
            if (holder->reg == VREG_NONE) {
                int64_t number = holder->bits == 1 ? static_cast<int64_t>(holder->constant & 1)
                                                   : SignExtend64(holder->constant, holder->bits);
                all.push_back({first_bit, holder->bits, MachineOperand::CreateImm(number)});
            } else if (reaches(built.virtuals[holder->reg], block)) {
                all.push_back({first_bit, holder->bits, debug_register(built.virtuals[holder->reg])});
            }
        }
    }
    stable_sort(all, [](const Fragment &a, const Fragment &b) {
        return std::pair(a.first_bit, b.bits) < std::pair(b.first_bit, a.bits);
    });
    Fragments chosen;
    for (const Fragment &each : all)
        if (chosen.empty() || chosen.back().first_bit + chosen.back().bits <= each.first_bit)
            chosen.push_back(each);
    return chosen;
}

/* Memory is better than a register, as it lasts. */
Fragments Locator::fragments_of(const Value *value, uint32_t block) const {
    uint32_t bits = bits_of(layout, value);
    if (std::optional<MachineOperand> constant = constant_operand(value))
        return {{0, bits, *constant}};
    if (auto slot = allocas.find(value); slot != allocas.end())
        return {{0, bits, MachineOperand::CreateFI(slot->second)}};
    Fragments arrived = host.arrivals.lookup(value);
    if (!arrived.empty() && all_of(arrived, [](const Fragment &each) { return each.operand.isFI(); }))
        return arrived;
    return isa<GetElementPtrInst>(value) && slot_at(value) ? Fragments() : held(value, block);
}

std::optional<std::pair<int, int64_t>> Locator::slot_at(const Value *address) const {
    if (!address || !address->getType()->isPointerTy())
        return std::nullopt;
    APInt offset(layout.getIndexTypeSizeInBits(address->getType()), 0);
    address = address->stripAndAccumulateInBoundsConstantOffsets(layout, offset);
    if (auto slot = allocas.find(address); slot != allocas.end())
        return std::pair(slot->second, offset.getSExtValue());
    Fragments arrived = host.arrivals.lookup(address);
    if (arrived.size() == 1 && arrived[0].operand.isFI() && !arrived[0].in_memory)
        return std::pair(arrived[0].operand.getIndex(), offset.getSExtValue());
    return std::nullopt;
}

/* Nothing is known of the bits above a narrow value, so it is extended wherever a debugger would read them. */
const DIExpression *Locator::narrowed(const Formula &formula, unsigned index) const {
    const Value *value = formula.values[index];
    uint32_t bits = bits_of(layout, value);
    bool is_narrow = value->getType()->isIntegerTy() && !isa<Constant>(value) && bits < layout.getPointerSizeInBits();
    auto operations = formula.expression->expr_ops();
    auto readers = count_if(operations, reads_upper_bits);
    if (!is_narrow || (bits % 8 == 0 && !readers))
        return formula.expression;
    bool is_signed = readers && readers == count_if(operations, [](auto each) { return each.getOp() == DW_OP_shra; });
    return before_use(formula.expression, extension(bits, is_signed), index);
}

/* Replaces a value by the operands of its instruction. */
bool Locator::salvage(Formula &formula, unsigned index) const {
    const auto *instruction = dyn_cast<Instruction>(formula.values[index]);
    if (!instruction || !is_simple(*instruction, layout))
        return false;
    SmallVector<uint64_t, 16> operations;
    SmallVector<Value *, 2> others;
    const Value *operand = instruction->getOperand(0);
    if (!instruction->isCast())
        operand = salvageDebugInfoImpl(const_cast<Instruction &>(*instruction), // NOLINT: it changes nothing
                                       formula.values.size(), operations, others);
    else if (bits_of(layout, operand) < bits_of(layout, instruction))
        operations = extension(bits_of(layout, operand), isa<SExtInst>(instruction));
    if (!operand)
        return false;
    formula.expression = before_use(narrowed(formula, index), operations, index);
    formula.values[index] = operand;
    formula.values.append(others.begin(), others.end());
    return true;
}

bool Locator::is_whole(const Fragments &fragments, const Value *value) const {
    return fragments.size() == 1 && fragments[0].first_bit == 0 && fragments[0].bits >= bits_of(layout, value);
}

/* Each value is found whole. */
Location Locator::join(Formula formula, ArrayRef<Fragments> found) const {
    Location location{};
    for (unsigned index = 0; index < found.size(); index++) {
        formula.expression = narrowed(formula, index);
        if (found[index][0].in_memory)
            formula.expression = DIExpression::appendOpsToArg(formula.expression, {DW_OP_deref}, index);
        location.operands.push_back(found[index][0].operand);
    }
    location.expression = formula.expression;
    return location;
}

Locations Locator::locate(Formula formula, uint32_t block) const {
    const Locations nowhere = {{formula.expression, {}}};
    SmallVector<Fragments, 1> found;
    for (unsigned salvages = 0; found.size() < formula.values.size();) {
        auto index = static_cast<unsigned>(found.size());
        Fragments fragments = fragments_of(formula.values[index], block);
        if (is_whole(fragments, formula.values[index]))
            found.push_back(fragments);
        else if (!fragments.empty() && formula.values.size() == 1 && !formula.expression->isComplex())
            return in_fragments(formula, fragments);
        else if (salvages++ == max_salvages || !salvage(formula, index))
            return nowhere;
    }
    return {join(formula, found)};
}

Locations Locator::locate_at_entry(const Formula &formula) const {
    Fragments arrived = formula.values.size() == 1 ? host.arrivals.lookup(formula.values[0]) : Fragments();
    if (arrived.empty())
        return {};
    if (is_whole(arrived, formula.values[0]))
        return {join(formula, arrived)};
    return formula.expression->isComplex() ? Locations() : in_fragments(formula, arrived);
}
