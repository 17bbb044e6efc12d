/* Division of singles to 2.5 units in the last place on AMDGPU, where denormals are kept. The reciprocal instruction
 * flushes them, so LLVM splits both operands into a fraction and an exponent. Splitting the divisor is enough:
 *
 *     x / (m * 2^e) = ldexp(x, -e) * rcp(m), where 1 < |rcp(m)| <= 2
 *
 * The scaling overflows only if the quotient does. Unless it gives a denormal it is exact, and the result is LLVM's.
 * Otherwise its rounding, the reciprocal's error and the product's rounding stay below 1, 1 and 0.5 units. */
#include "llvm/amdgpu/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace {

constexpr float allowed_error = 2.5F;

bool is_unit(const Value *value) {
    const APFloat *number = nullptr;
    return PatternMatch::match(value, PatternMatch::m_APFloat(number)) && abs(*number).isExactlyValue(1.0);
}

/* LLVM has shorter ways for reciprocals, and for what flags allow. */
bool is_loose(const Instruction &division) {
    return division.getOpcode() == Instruction::FDiv && division.getType()->getScalarType()->isFloatTy() &&
           !division.getType()->isScalableTy() && cast<FPMathOperator>(division).getFPAccuracy() >= allowed_error &&
           !division.hasApproxFunc() && !division.hasAllowReciprocal() && !is_unit(division.getOperand(0));
}

/* Null unless that of a constant is a normal number, which errs by half a unit. */
Value *known_reciprocal(const Value *divisor) {
    const auto *constant = dyn_cast<ConstantFP>(divisor);
    APFloat reciprocal = constant ? APFloat(1.0F) / constant->getValue() : APFloat(0.0F);
    return reciprocal.isNormal() ? ConstantFP::get(divisor->getType(), reciprocal) : nullptr;
}

Value *quotient(IRBuilder<> &builder, Value *dividend, Value *divisor) {
    if (Value *reciprocal = known_reciprocal(divisor))
        return builder.CreateFMul(dividend, reciprocal);
    std::array<Type *, 2> types = {divisor->getType(), builder.getInt32Ty()};
    Value *parts = builder.CreateIntrinsic(Intrinsic::frexp, types, divisor);
    Value *exponent = builder.CreateNeg(builder.CreateExtractValue(parts, 1));
    Value *reciprocal = builder.CreateUnaryIntrinsic(Intrinsic::amdgcn_rcp, builder.CreateExtractValue(parts, 0));
    return builder.CreateFMul(builder.CreateIntrinsic(Intrinsic::ldexp, types, {dividend, exponent}), reciprocal);
}

Value *expand(Instruction &division) {
    IRBuilder<> builder(&division);
    FastMathFlags flags;
    flags.setAllowContract(division.hasAllowContract());
    builder.setFastMathFlags(flags);
    const auto *vector = dyn_cast<FixedVectorType>(division.getType());
    if (!vector)
        return quotient(builder, division.getOperand(0), division.getOperand(1));
    Value *whole = PoisonValue::get(division.getType());
    for (unsigned lane = 0; lane < vector->getNumElements(); lane++) {
        Value *dividend = builder.CreateExtractElement(division.getOperand(0), lane);
        Value *divisor = builder.CreateExtractElement(division.getOperand(1), lane);
        whole = builder.CreateInsertElement(whole, quotient(builder, dividend, divisor), lane);
    }
    return whole;
}

} // namespace

bool eqsel::expand_quotients(Function &function) {
    if (function.hasOptNone() || function.getDenormalMode(APFloat::IEEEsingle()) != DenormalMode::getIEEE())
        return false;
    bool changed = false;
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        if (!is_loose(instruction))
            continue;
        instruction.replaceAllUsesWith(expand(instruction));
        instruction.eraseFromParent();
        changed = true;
    }
    return changed;
}
