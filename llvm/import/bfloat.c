/* A `bfloat` is carried as its bits, the upper half of a float's. Arithmetic is done in single precision, which has
 * more than twice the digits, and the target's rule for `round-to-bfloat` rounds the result. */
#include "llvm/import/importer.h"

enum { SIGN_BIT = 0x8000, SINGLE_DIGITS = 24, DOUBLE_DIGITS = 53 };

static bool is_bfloat(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind || LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
        type = LLVMGetElementType(type);
    return LLVMGetTypeKind(type) == LLVMBFloatTypeKind;
}

static bool involves_bfloat(LLVMValueRef instruction) {
    bool found = is_bfloat(instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        found |= is_bfloat(LLVMGetOperand(instruction, (unsigned)i));
    return found;
}

static ir_value widened(importer *im, LLVMValueRef instruction, unsigned position) {
    ir_value bits = operand_of(im, instruction, position);
    ir_type shape = type_of(im, bits);
    ir_value word = emit_with_constant(im, IR_SHL, emit1(im, IR_ZEXT, ir_with_lane(shape, IR_I32), bits), 16);
    return emit_bitcast(im, ir_with_lane(shape, IR_F32), word);
}

static ir_value rounded(importer *im, ir_value value) {
    return import_own_intrinsic(im, "round-to-bfloat", true, ir_with_lane(type_of(im, value), IR_I16), &value, 1);
}

static ir_value in_single_precision(importer *im, LLVMValueRef instruction, ir_op op) {
    ir_node node = {.op = op, .type = ir_with_lane(import_type_of(im, instruction), IR_F32), .arity = ir_ops[op].arity};
    for (unsigned i = 0; i < node.arity; i++)
        node.args[i] = widened(im, instruction, i);
    return rounded(im, emit(im, node));
}

/* Gathers the last bits of a large integer in one, so that a double holds it and it still rounds the same. */
static ir_value with_sticky_bit(importer *im, ir_value integer, bool is_signed) {
    const uint128 low = 0xfff;
    ir_value sticky = emit_with_constant(im, IR_ADD, emit_with_constant(im, IR_AND, integer, low), low);
    ir_value coarse = emit_with_constant(im, IR_AND, emit_binary(im, IR_OR, integer, sticky), ~low);
    ir_value magnitude = is_signed ? emit1(im, IR_ABS, type_of(im, integer), integer) : integer;
    ir_value fits = emit_test_constant(im, IR_ULT, magnitude, (uint128)1 << DOUBLE_DIGITS);
    return emit3(im, IR_SELECT, type_of(im, integer), fits, integer, coarse);
}

static ir_value from_integer(importer *im, LLVMValueRef instruction, ir_op op) {
    ir_value integer = operand_of(im, instruction, 0);
    ir_type type = type_of(im, integer);
    if (ir_bits(type) > 64)
        import_refuse(im, "a conversion of a wide integer to bfloat");
    if (ir_bits(type) > DOUBLE_DIGITS)
        integer = with_sticky_bit(im, integer, op == IR_SITOFP);
    return rounded(im, emit1(im, op, ir_with_lane(type, ir_bits(type) > SINGLE_DIGITS ? IR_F64 : IR_F32), integer));
}

static ir_value from_bfloat(importer *im, LLVMValueRef instruction, ir_op op) {
    ir_value single = widened(im, instruction, 0);
    ir_type type = import_type_of(im, instruction);
    return type == type_of(im, single) ? single
                                       : with_flags(im, emit1(im, op, type, single), op == IR_FPEXT ? 0 : IR_PARTIAL);
}

static ir_value with_sign_of(importer *im, LLVMValueRef call) {
    ir_value magnitude = emit_with_constant(im, IR_AND, operand_of(im, call, 0), SIGN_BIT - 1);
    return emit_binary(im, IR_OR, magnitude, emit_with_constant(im, IR_AND, operand_of(im, call, 1), SIGN_BIT));
}

/* As in LLVM's own code, `fma` rounds to single precision first. */
static const struct {
    const char *name;
    ir_op op;
} widened_intrinsics[] = {
    {"llvm.minnum", IR_FMINNUM},   {"llvm.maxnum", IR_FMAXNUM},
    {"llvm.minimum", IR_FMINIMUM}, {"llvm.maximum", IR_FMAXIMUM},
    {"llvm.sqrt", IR_FSQRT},       {"llvm.floor", IR_FLOOR},
    {"llvm.ceil", IR_CEIL},        {"llvm.trunc", IR_FTRUNC},
    {"llvm.round", IR_ROUND},      {"llvm.roundeven", IR_ROUNDEVEN},
    {"llvm.rint", IR_RINT},        {"llvm.nearbyint", IR_RINT},
    {"llvm.fma", IR_FMA},          {"llvm.fmuladd", IR_FMA},
};

/* IR_NONE for a call that takes the bits as they are. */
static ir_value of_call(importer *im, LLVMValueRef call) {
    const char *name = host_intrinsic_name(LLVMGetCalledValue(call));
    if (!name)
        return IR_NONE;
    for (const char *const *start = im->options->bfloat_intrinsics; *start; start++)
        if (!strncmp(name, *start, strlen(*start)))
            return IR_NONE;
    if (!strcmp(name, "llvm.fabs"))
        return emit_with_constant(im, IR_AND, operand_of(im, call, 0), SIGN_BIT - 1);
    if (!strcmp(name, "llvm.copysign"))
        return with_sign_of(im, call);
    for (size_t i = 0; i < COUNT_OF(widened_intrinsics); i++)
        if (!strcmp(name, widened_intrinsics[i].name))
            return in_single_precision(im, call, widened_intrinsics[i].op);
    import_refuse(im, "the intrinsic %s on bfloat", name);
}

static ir_value computed(importer *im, LLVMValueRef instruction, LLVMOpcode opcode) {
    switch (opcode) {
    case LLVMFAdd: return in_single_precision(im, instruction, IR_FADD);
    case LLVMFSub: return in_single_precision(im, instruction, IR_FSUB);
    case LLVMFMul: return in_single_precision(im, instruction, IR_FMUL);
    case LLVMFDiv: return in_single_precision(im, instruction, IR_FDIV);
    case LLVMFNeg: return emit_with_constant(im, IR_XOR, operand_of(im, instruction, 0), SIGN_BIT);
    case LLVMFCmp: {
        ir_value left = widened(im, instruction, 0);
        return import_float_comparison(im, instruction, (const ir_value[]){left, widened(im, instruction, 1)});
    }
    case LLVMFPExt: return from_bfloat(im, instruction, IR_FPEXT);
    case LLVMFPToSI: return from_bfloat(im, instruction, IR_FPTOSI);
    case LLVMFPToUI: return from_bfloat(im, instruction, IR_FPTOUI);
    case LLVMSIToFP: return from_integer(im, instruction, IR_SITOFP);
    case LLVMUIToFP: return from_integer(im, instruction, IR_UITOFP);
    case LLVMFPTrunc: return rounded(im, operand_of(im, instruction, 0));
    case LLVMCall: return of_call(im, instruction);
    case LLVMFRem:
    case LLVMAtomicRMW: import_refuse(im, "this operation on bfloat");
    default: return IR_NONE;
    }
}

bool import_bfloat(importer *im, LLVMValueRef instruction, LLVMOpcode opcode) {
    ir_value value = involves_bfloat(instruction) ? computed(im, instruction, opcode) : IR_NONE;
    if (value != IR_NONE)
        *import_results(im, 1) = value;
    return value != IR_NONE;
}
