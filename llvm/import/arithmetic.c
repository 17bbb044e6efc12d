/* Arithmetic, comparisons, conversions and selects, with their flags. */
#include "ir/eval.h"
#include "llvm/import/importer.h"

static const ir_op operators[] = {
    [LLVMAdd] = IR_ADD,       [LLVMSub] = IR_SUB,         [LLVMMul] = IR_MUL,       [LLVMUDiv] = IR_UDIV,
    [LLVMSDiv] = IR_SDIV,     [LLVMURem] = IR_UREM,       [LLVMSRem] = IR_SREM,     [LLVMShl] = IR_SHL,
    [LLVMLShr] = IR_LSHR,     [LLVMAShr] = IR_ASHR,       [LLVMAnd] = IR_AND,       [LLVMOr] = IR_OR,
    [LLVMXor] = IR_XOR,       [LLVMFAdd] = IR_FADD,       [LLVMFSub] = IR_FSUB,     [LLVMFMul] = IR_FMUL,
    [LLVMFDiv] = IR_FDIV,     [LLVMFRem] = IR_FREM,       [LLVMFNeg] = IR_FNEG,     [LLVMTrunc] = IR_TRUNC,
    [LLVMZExt] = IR_ZEXT,     [LLVMSExt] = IR_SEXT,       [LLVMFPToUI] = IR_FPTOUI, [LLVMFPToSI] = IR_FPTOSI,
    [LLVMUIToFP] = IR_UITOFP, [LLVMFPTrunc] = IR_FPTRUNC, [LLVMSIToFP] = IR_SITOFP, [LLVMFPExt] = IR_FPEXT,
};

typedef struct {
    ir_op op;
    bool swapped, negated;
} predicate;

static const predicate integer_predicates[] = {
    [LLVMIntEQ] = {IR_EQ, false, false},   [LLVMIntNE] = {IR_NE, false, false},   [LLVMIntUGT] = {IR_ULT, true, false},
    [LLVMIntUGE] = {IR_ULE, true, false},  [LLVMIntULT] = {IR_ULT, false, false}, [LLVMIntULE] = {IR_ULE, false, false},
    [LLVMIntSGT] = {IR_SLT, true, false},  [LLVMIntSGE] = {IR_SLE, true, false},  [LLVMIntSLT] = {IR_SLT, false, false},
    [LLVMIntSLE] = {IR_SLE, false, false},
};

static const predicate float_predicates[] = {
    [LLVMRealPredicateFalse] = {IR_CONST, false, false},
    [LLVMRealOEQ] = {IR_FOEQ, false, false},
    [LLVMRealOGT] = {IR_FOLT, true, false},
    [LLVMRealOGE] = {IR_FOLE, true, false},
    [LLVMRealOLT] = {IR_FOLT, false, false},
    [LLVMRealOLE] = {IR_FOLE, false, false},
    [LLVMRealONE] = {IR_FONE, false, false},
    [LLVMRealORD] = {IR_FUNO, false, true},
    [LLVMRealUNO] = {IR_FUNO, false, false},
    [LLVMRealUEQ] = {IR_FONE, false, true},
    [LLVMRealUGT] = {IR_FOLE, false, true},
    [LLVMRealUGE] = {IR_FOLT, false, true},
    [LLVMRealULT] = {IR_FOLE, true, true},
    [LLVMRealULE] = {IR_FOLT, true, true},
    [LLVMRealUNE] = {IR_FOEQ, false, true},
    [LLVMRealPredicateTrue] = {IR_CONST, false, true},
};

static ir_flags flag_if(bool condition, ir_flags flag) {
    return condition ? flag : 0;
}

ir_flags import_fast_math(LLVMValueRef instruction) {
    LLVMFastMathFlags flags = LLVMCanValueUseFastMathFlags(instruction) ? LLVMGetFastMathFlags(instruction) : 0;
    return flag_if(flags & LLVMFastMathNoNaNs, IR_NNAN) | flag_if(flags & LLVMFastMathNoInfs, IR_NINF) |
           flag_if(flags & LLVMFastMathNoSignedZeros, IR_NSZ) | flag_if(flags & LLVMFastMathAllowReciprocal, IR_ARCP) |
           flag_if(flags & LLVMFastMathAllowContract, IR_CONTRACT) | flag_if(flags & LLVMFastMathApproxFunc, IR_AFN) |
           flag_if(flags & LLVMFastMathAllowReassoc, IR_REASSOC);
}

static ir_flags written_flags(LLVMValueRef instruction, ir_op op) {
    switch (op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SHL:
    case IR_TRUNC: return flag_if(LLVMGetNSW(instruction), IR_NSW) | flag_if(LLVMGetNUW(instruction), IR_NUW);
    case IR_UDIV:
    case IR_SDIV:
    case IR_LSHR:
    case IR_ASHR: return flag_if(LLVMGetExact(instruction), IR_EXACT);
    case IR_OR: return flag_if(LLVMGetIsDisjoint(instruction), IR_DISJOINT);
    case IR_ZEXT:
    case IR_UITOFP: return flag_if(LLVMGetNNeg(instruction), IR_NNEG);
    default: return import_fast_math(instruction);
    }
}

/* Whether LLVM leaves the result open for some operands that this node can have. */
static bool is_partial(const importer *im, const ir_node *node) {
    const ir_node *right = node_of(im, node->args[node->arity - 1]);
    bool varies = right->op != IR_CONST;
    switch (node->op) {
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return varies || right->constant >= ir_bits(node->type);
    case IR_UDIV:
    case IR_UREM: return varies || right->constant == 0;
    case IR_SDIV:
    case IR_SREM: return varies || right->constant == 0 || right->constant == ir_low_bits(ir_bits(node->type));
    default: return node->op == IR_FPTOSI || node->op == IR_FPTOUI;
    }
}

static bool scales_vscale(const importer *im, const ir_node *node) {
    return (node->op == IR_MUL || node->op == IR_SHL) && node_of(im, node->args[0])->op == IR_VSCALE &&
           node_of(im, node->args[1])->op == IR_CONST;
}

/* Like a constant, a multiple of vscale is then made anew in each block that uses it, where addresses can absorb it. */
static ir_value scaled_vscale(importer *im, const ir_node *node) {
    const uint128 operands[] = {node_of(im, node_of(im, node->args[0])->args[0])->constant,
                                node_of(im, node->args[1])->constant};
    uint128 factor = 0;
    ir_eval_lane(node->op, node->type, node->type, operands, &factor);
    return emit_vscale(im, node->type, factor);
}

static ir_value same_operator(importer *im, LLVMValueRef value, ir_op op) {
    ir_node node = {.op = op, .type = import_type_of(im, value), .arity = ir_ops[op].arity};
    for (unsigned i = 0; i < node.arity; i++)
        node.args[i] = operand_of(im, value, i);
    if (scales_vscale(im, &node))
        return scaled_vscale(im, &node);
    node.flags = flag_if(is_partial(im, &node), IR_PARTIAL);
    if (LLVMIsAInstruction(value))
        node.flags |= written_flags(value, op);
    return emit(im, node);
}

/* `operands` may be NULL for the instruction's own. */
static ir_value comparison(importer *im, LLVMValueRef value, predicate test, const ir_value *operands, ir_flags flags) {
    if (test.op == IR_CONST)
        return emit_constant(im, import_type_of(im, value), test.negated);
    ir_value left = operands ? operands[test.swapped] : operand_of(im, value, test.swapped);
    ir_value right = operands ? operands[!test.swapped] : operand_of(im, value, !test.swapped);
    ir_value result = with_flags(im, emit_test(im, test.op, left, right), flags);
    return test.negated ? emit_with_constant(im, IR_XOR, result, 1) : result;
}

ir_value import_float_comparison(importer *im, LLVMValueRef value, const ir_value *operands) {
    return comparison(im, value, float_predicates[LLVMGetFCmpPredicate(value)], operands, import_fast_math(value));
}

ir_value import_operation(importer *im, LLVMValueRef value, LLVMOpcode opcode, binding *bound) {
    switch (opcode) {
    case LLVMICmp: return comparison(im, value, integer_predicates[LLVMGetICmpPredicate(value)], NULL, 0);
    case LLVMFCmp: return import_float_comparison(im, value, NULL);
    case LLVMPtrToInt:
    case LLVMPtrToAddr:
    case LLVMIntToPtr: return import_resize(im, operand_of(im, value, 0), import_type_of(im, value), IR_ZEXT);
    case LLVMBitCast: return emit_bitcast(im, import_type_of(im, value), operand_of(im, value, 0));
    case LLVMAddrSpaceCast: return import_space_cast(im, value);
    case LLVMGetElementPtr: return import_element_address(im, value, bound);
    case LLVMExtractElement:
    case LLVMInsertElement: return import_lane_access(im, value, opcode);
    case LLVMShuffleVector: return import_shuffle(im, value);
    default:
        if (opcode >= COUNT_OF(operators) || operators[opcode] == IR_CONST)
            import_refuse(im, "LLVM's opcode %d", opcode);
        return same_operator(im, value, operators[opcode]);
    }
}

ir_value import_resize(importer *im, ir_value value, ir_type type, ir_op extension) {
    const ir_node *node = node_of(im, value);
    uint32_t width = ir_bits(node->type);
    if (width == ir_bits(type))
        return value;
    if (node->op == IR_CONST && ir_bits(type) <= 128)
        return emit_constant(im, type,
                             extension == IR_SEXT ? (uint128)ir_sign_extend(node->constant, width) : node->constant);
    return emit1(im, width < ir_bits(type) ? extension : IR_TRUNC, type, value);
}

ir_value import_spread(importer *im, ir_value value, ir_type like) {
    const ir_node *node = node_of(im, value);
    ir_type type = ir_with_lane(like, node->type);
    if (type == node->type)
        return value;
    return node->op == IR_CONST ? emit_constant(im, type, node->constant) : emit1(im, IR_SPLAT, type, value);
}

ir_value import_scale(importer *im, ir_value value, uint64_t factor) {
    if (factor == 1)
        return value;
    if (__builtin_popcountll(factor) == 1)
        return emit_with_constant(im, IR_SHL, value, (uint128)__builtin_ctzll(factor));
    return emit_with_constant(im, IR_MUL, value, factor);
}

void import_select(importer *im, LLVMValueRef instruction) {
    const shape *parts = import_shape(im, LLVMTypeOf(instruction));
    ir_value condition = operand_of(im, instruction, 0);
    const ir_value *chosen = import_binding(im, LLVMGetOperand(instruction, 1))->parts;
    const ir_value *otherwise = import_binding(im, LLVMGetOperand(instruction, 2))->parts;
    ir_value *results = import_results(im, parts->count);
    for (uint32_t i = 0; i < parts->count; i++) {
        ir_type type = parts->items[i].type;
        results[i] = emit3(im, IR_SELECT, type, import_spread(im, condition, type), chosen[i], otherwise[i]);
        with_flags(im, results[i], import_fast_math(instruction));
    }
}

/* A frozen value is the same for all its users, which a refinement of what it is computed from could break. Every
 * operator is total, so without the flags that allow poison the operand is such a value already. */
static void forbid_poison(importer *im, ir_value value) {
    const ir_flags poison = IR_NSW | IR_NUW | IR_EXACT | IR_DISJOINT | IR_NNEG | IR_NNAN | IR_NINF;
    while (im->frozen.count < im->function->nodes.count)
        vec_push(im->scratch, &im->frozen, false);
    index_vec pending = {0};
    vec_push(im->scratch, &pending, value);
    while (pending.count) {
        ir_value next = vec_pop(&pending);
        ir_node *node = node_of(im, next);
        if (im->frozen.items[next] || node->type == IR_STATE || node->op == IR_LOAD || node->op == IR_PIN)
            continue;
        im->frozen.items[next] = true;
        /* What a division leaves open is undefined behaviour, and freezing does not help that. */
        bool divides = node->op == IR_UDIV || node->op == IR_SDIV || node->op == IR_UREM || node->op == IR_SREM;
        node->flags &= (ir_flags) ~(poison | flag_if(!divides, IR_PARTIAL));
        node->undefined = false;
        for (uint32_t i = 0; i < node->arity; i++)
            vec_push(im->scratch, &pending, node->args[i]);
    }
}

void import_freeze(importer *im, LLVMValueRef instruction) {
    uint32_t count = import_shape(im, LLVMTypeOf(instruction))->count;
    const ir_value *operands = import_binding(im, LLVMGetOperand(instruction, 0))->parts;
    ir_value *results = import_results(im, count);
    for (uint32_t i = 0; i < count; i++) {
        results[i] = operands[i];
        forbid_poison(im, results[i]);
    }
}
