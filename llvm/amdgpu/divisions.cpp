/* LLVM divides in single precision on AMDGPU if it knows that both operands fit 24 bits, and then keeps only as many
 * bits as they have. The quotient may be one too large if the dividend has more than 22, and the most negative dividend
 * over -1 needs one more bit than it has. So LLVM gets to see only those dividends' ranges that are safe. */
#include "llvm/amdgpu/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace {

/* A product with a reciprocal that is one unit off errs by 3 parts in 2^24, and must err by less than 1 in dividend. */
constexpr unsigned exact_bits = 22;

bool is_signed(const Instruction &division) {
    return division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
}

bool is_safe(const Instruction &division) {
    const DataLayout &layout = division.getDataLayout();
    const Value *dividend = division.getOperand(0);
    const Value *divisor = division.getOperand(1);
    unsigned width = division.getType()->getScalarSizeInBits();
    if (width > 64 || (width <= 32 && isa<Constant>(divisor))) /* LLVM leaves these as they are */
        return true;
    KnownBits known = computeKnownBits(dividend, layout);
    if (!is_signed(division))
        return known.countMaxActiveBits() <= exact_bits;
    return ComputeMaxSignificantBits(dividend, layout) <= exact_bits &&
           (division.getOpcode() == Instruction::SRem || known.isNonNegative() ||
            computeKnownBits(divisor, layout).countMinLeadingZeros() > 0);
}

/* Selection takes llvm.expect for its first operand, but no analysis of the IR does. */
Value *hidden(IRBuilder<> &builder, Value *value) {
    return builder.CreateIntrinsic(Intrinsic::expect, value->getType(),
                                   {value, Constant::getNullValue(value->getType())});
}

unsigned bits_needed(const Instruction &division, unsigned operand) {
    const Value *value = division.getOperand(operand);
    return is_signed(division) ? ComputeMaxSignificantBits(value, division.getDataLayout())
                               : computeKnownBits(value, division.getDataLayout()).countMaxActiveBits();
}

/* The operands must fit words. A divisor of -1 is set aside if the quotient might then not fit one. */
Value *in_words(IRBuilder<> &builder, BinaryOperator &division) {
    Type *word = division.getType()->getWithNewBitWidth(32);
    Value *dividend = builder.CreateIntCast(division.getOperand(0), word, is_signed(division));
    Value *divisor = builder.CreateIntCast(division.getOperand(1), word, is_signed(division));
    Value *negates = nullptr;
    if (is_signed(division) && bits_needed(division, 0) == 32) {
        negates = builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(word));
        divisor = builder.CreateSelect(negates, ConstantInt::get(word, 1), divisor);
    }
    Value *result = builder.CreateBinOp(division.getOpcode(), hidden(builder, dividend), divisor);
    result = builder.CreateIntCast(result, division.getType(), is_signed(division));
    return negates ? builder.CreateSelect(negates, builder.CreateNeg(result), result) : result;
}

/* A type of 23 or 24 bits would give the range away, and a long division is slow if LLVM cannot see that it is short.
 */
void guard(BinaryOperator &division) {
    IRBuilder<> builder(&division);
    unsigned width = division.getType()->getScalarSizeInBits();
    if (width <= exact_bits || width == 32 || bits_needed(division, 0) > 32 || bits_needed(division, 1) > 32) {
        division.setOperand(0, hidden(builder, division.getOperand(0)));
        return;
    }
    division.replaceAllUsesWith(in_words(builder, division));
    division.eraseFromParent();
}

} // namespace

bool eqsel::guard_divisions(Function &function) {
    SmallVector<BinaryOperator *, 8> unsafe;
    for (Instruction &instruction : instructions(function))
        if (instruction.isIntDivRem() && !is_safe(instruction))
            unsafe.push_back(cast<BinaryOperator>(&instruction));
    for (BinaryOperator *division : unsafe)
        guard(*division);
    return !unsafe.empty();
}
