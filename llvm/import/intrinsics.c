/* The intrinsics that generic operators can say, and those that only give hints. */
#include "llvm/import/importer.h"

#include <stdlib.h>

/* Returns the call's value, or IR_NONE if it has none or has bound several. */
typedef ir_value translator(importer *im, LLVMValueRef call, ir_op op);

typedef struct {
    const char *name; /* without its type suffixes */
    translator *translate;
    ir_op op;
} translation;

static ir_value same_operator(importer *im, LLVMValueRef call, ir_op op) {
    ir_node node = {.op = op, .type = import_type_of(im, call), .arity = ir_ops[op].arity};
    for (unsigned i = 0; i < node.arity; i++)
        node.args[i] = operand_of(im, call, i);
    node.flags = import_fast_math(call);
    return emit(im, node);
}

/* The second argument says whether the operator's odd case is poison. */
static ir_value maybe_partial(importer *im, LLVMValueRef call, ir_op op) {
    return with_flags(im, same_operator(im, call, op), LLVMIsNull(LLVMGetOperand(call, 1)) ? 0 : IR_PARTIAL);
}

static ir_value always_fused(importer *im, LLVMValueRef call, ir_op op) {
    if (im->pipeline->options.calls_fma && ir_bits(import_type_of(im, call)) == 64)
        return import_fma_call(im, call);
    return with_flags(im, same_operator(im, call, op), import_fast_math(call) & (ir_flags)~IR_CONTRACT);
}

static ir_value maybe_fused(importer *im, LLVMValueRef call, ir_op op) {
    return with_flags(im, same_operator(im, call, op), import_fast_math(call) | IR_CONTRACT);
}

static ir_value checked_sum(importer *im, LLVMValueRef call, ir_op overflow) {
    ir_value left = operand_of(im, call, 0);
    ir_value right = operand_of(im, call, 1);
    ir_type mask = ir_mask_type(type_of(im, left));
    ir_value *results = import_results(im, 2);
    results[0] = emit_binary(im, overflow == IR_CARRY || overflow == IR_ADD_OVERFLOW ? IR_ADD : IR_SUB, left, right);
    results[1] = emit3(im, overflow, mask, left, right, emit_constant(im, mask, 0));
    return IR_NONE;
}

static ir_value checked_product(importer *im, LLVMValueRef call, ir_op upper_half) {
    ir_value left = operand_of(im, call, 0);
    ir_value right = operand_of(im, call, 1);
    ir_type type = type_of(im, left);
    ir_value *results = import_results(im, 2);
    results[0] = emit_binary(im, IR_MUL, left, right);
    ir_value fitting = upper_half == IR_SMULH ? emit_with_constant(im, IR_ASHR, results[0], ir_bits(type) - 1)
                                              : emit_constant(im, type, 0);
    results[1] = emit_test(im, IR_NE, emit_binary(im, upper_half, left, right), fitting);
    return IR_NONE;
}

static ir_value three_way(importer *im, LLVMValueRef call, ir_op less) {
    ir_value first = operand_of(im, call, 0);
    ir_value second = operand_of(im, call, 1);
    ir_type type = import_type_of(im, call);
    ir_value above = emit1(im, IR_ZEXT, type, emit_test(im, less, second, first));
    ir_value below = emit1(im, IR_ZEXT, type, emit_test(im, less, first, second));
    return emit_binary(im, IR_SUB, above, below);
}

static ir_value reduce_integers(importer *im, LLVMValueRef call, ir_op op) {
    ir_value vector = operand_of(im, call, 0);
    return ir_is_vector(type_of(im, vector)) ? same_operator(im, call, op) : vector;
}

/* `total` may be IR_NONE. */
static ir_value fold_lanes(importer *im, ir_value total, ir_value vector, ir_op op, ir_flags flags) {
    for (uint32_t i = 0; i < ir_lanes(type_of(im, vector)); i++) {
        ir_value lane = import_lane(im, vector, i);
        total = total == IR_NONE ? lane : with_flags(im, emit_binary(im, op, total, lane), flags);
    }
    return total;
}

static bool is_negative_zero(const ir_node *node) {
    return node->op == IR_CONST && node->constant == (uint128)1 << (ir_bits(node->type) - 1);
}

/* Sums and products begin with their first argument, and keep their order unless they may be reassociated. */
static ir_value reduce_floats(importer *im, LLVMValueRef call, ir_op op) {
    bool has_start = op == IR_FADD || op == IR_FMUL;
    ir_flags flags = import_fast_math(call);
    ir_value start = has_start ? operand_of(im, call, 0) : IR_NONE;
    ir_value vector = operand_of(im, call, has_start);
    if (ir_is_scalable(type_of(im, vector))) {
        import_intrinsic_call(im, call);
        return IR_NONE;
    }
    if (op == IR_FADD && is_negative_zero(node_of(im, start)))
        start = IR_NONE;
    if (has_start && !(flags & IR_REASSOC))
        return fold_lanes(im, start, vector, op, flags);
    for (ir_type type = type_of(im, vector); ir_lanes(type) > 2 && ir_lo_type(type) == ir_hi_type(type);) {
        type = ir_lo_type(type);
        ir_value low = emit1(im, IR_LO, type, vector);
        vector = with_flags(im, emit_binary(im, op, low, emit1(im, IR_HI, type, vector)), flags);
    }
    ir_value total = fold_lanes(im, IR_NONE, vector, op, flags);
    return start != IR_NONE ? with_flags(im, emit_binary(im, op, start, total), flags) : total;
}

/* In order of magnitude: zero, subnormal, normal, infinite, signalling NaN and quiet NaN. */
enum { FLOAT_CLASSES = 6 };

/* Adds to `found` a test of `bits` for each run of neighbours in the set `classes`. */
static ir_value test_classes(importer *im, ir_value found, ir_value bits, uint32_t classes, uint128 sign) {
    uint32_t width = ir_bits(type_of(im, bits));
    static const uint8_t fraction_widths[] = {10, 23, 52, 112};
    uint128 normal = (uint128)1 << fraction_widths[__builtin_ctz(width / 16)];
    uint128 end = (uint128)1 << (width - 1);
    const uint128 starts[FLOAT_CLASSES + 1] = {0, 1, normal, end - normal, end - normal + 1, end - normal / 2, end};
    while (classes) {
        int first = __builtin_ctz(classes);
        int past = first + __builtin_ctz(~(classes >> first));
        ir_builder at = import_builder(im);
        ir_value test = ir_build_range_test(&at, bits, sign + starts[first], sign + starts[past] - 1);
        found = found == IR_NONE ? test : emit_binary(im, IR_OR, found, test);
        classes &= ~0U << past;
    }
    return found;
}

/* The mask has the two NaNs, then the classes from negative infinity up to positive infinity. */
static ir_value classify(importer *im, LLVMValueRef call, ir_op mask_sign) {
    ir_value value = operand_of(im, call, 0);
    ir_type type = type_of(im, value);
    uint32_t mask = (uint32_t)import_integer(LLVMGetOperand(call, 1));
    uint32_t positive = (mask >> 6 & 15) | (mask & 3) << 4;
    uint32_t negative = (mask & 3) << 4;
    for (uint32_t i = 0; i < 4; i++)
        negative |= (mask >> (5 - i) & 1) << i;
    uint128 sign = (uint128)1 << (ir_bits(type) - 1);
    ir_value bits = emit_bitcast(im, ir_with_lane(type, ir_int(ir_bits(type))), value);
    ir_value found = IR_NONE;
    if (positive & negative)
        found = test_classes(im, found, emit_with_constant(im, mask_sign, bits, sign - 1), positive & negative, 0);
    found = test_classes(im, found, bits, positive & ~negative, 0);
    found = test_classes(im, found, bits, negative & ~positive, sign);
    return found == IR_NONE ? emit_constant(im, ir_mask_type(type), 0) : found;
}

static ir_value mask_pointer(importer *im, LLVMValueRef call, ir_op op) {
    if (import_type_of(im, LLVMGetOperand(call, 1)) != import_type_of(im, call))
        import_refuse(im, "llvm.ptrmask with a mask narrower than its pointer");
    return same_operator(im, call, op);
}

#define UNUSED __attribute__((unused))

static ir_value first_argument(importer *im, LLVMValueRef call, UNUSED ir_op op) {
    return operand_of(im, call, 0);
}

static ir_value zero(importer *im, LLVMValueRef call, UNUSED ir_op op) {
    return emit_constant(im, import_type_of(im, call), 0);
}

static ir_value vector_scale(importer *im, LLVMValueRef call, UNUSED ir_op op) {
    return import_resize(im, emit_vscale(im, IR_I64, 1), import_type_of(im, call), IR_ZEXT);
}

static ir_value lane_numbers(importer *im, LLVMValueRef call, ir_op op) {
    ir_type type = import_type_of(im, call);
    if (ir_bits(type) > 128)
        import_refuse(im, "llvm.stepvector with lanes of more than 128 bits");
    return emit1(im, op, type, emit_constant(im, type, 1));
}

static ir_value subvector(importer *im, LLVMValueRef call, ir_op op) {
    bool inserts = op == IR_INSERT;
    ir_type inner = import_type_of(im, inserts ? LLVMGetOperand(call, 1) : call);
    if (!ir_is_scalable(import_type_of(im, LLVMGetOperand(call, 0)))) { /* a target may know it by its name */
        import_intrinsic_call(im, call);
        return IR_NONE;
    }
    if (!ir_is_scalable(inner))
        import_refuse(im, "llvm.vector.%s of a fixed number of lanes", ir_ops[op].name);
    uint32_t first = (uint32_t)import_integer(LLVMGetOperand(call, inserts ? 2 : 1));
    ir_value whole = operand_of(im, call, 0);
    return inserts ? import_with_subvector(im, whole, operand_of(im, call, 1), first)
                   : import_subvector(im, whole, inner, first);
}

static ir_value unknown_size(importer *im, LLVMValueRef call, UNUSED ir_op op) {
    bool wants_maximum = LLVMIsNull(LLVMGetOperand(call, 1));
    return emit_constant(im, import_type_of(im, call), wants_maximum ? ~(uint128)0 : 0);
}

static ir_value exception_type(importer *im, LLVMValueRef call, UNUSED ir_op op) {
    return emit_constant(im, IR_I32, host_exception_type_number(im->host, LLVMGetOperand(call, 0)));
}

/* Rules know each register as an intrinsic of its own. */
static ir_value named_register(importer *im, LLVMValueRef call, UNUSED ir_op op) {
    LLVMValueRef word = NULL;
    unsigned length = 0;
    if (LLVMGetMDNodeNumOperands(LLVMGetOperand(call, 0)) == 1)
        LLVMGetMDNodeOperands(LLVMGetOperand(call, 0), &word);
    const char *name = word ? LLVMGetMDString(word, &length) : NULL;
    return import_own_intrinsic(im, arena_printf(im->mem, "read-register-%.*s", (int)length, name ? name : ""), false,
                                import_type_of(im, call), NULL, 0);
}

static ir_value hint(UNUSED importer *im, UNUSED LLVMValueRef call, UNUSED ir_op op) {
    return IR_NONE;
}

/* NULL unless the value is a static alloca. */
static const binding *static_alloca(const importer *im, LLVMValueRef value) {
    const binding *bound = LLVMIsAAllocaInst(value) ? pointer_map_get(&im->known, value) : NULL;
    return bound && bound->remade ? bound : NULL;
}

static ir_value lifetime(importer *im, LLVMValueRef call, ir_op op) {
    const binding *slot = static_alloca(im, LLVMGetOperand(call, 0));
    if (slot && im->source->level > 0) /* at -O0, no pass of LLVM's takes the markers out again */
        im->state = emit2(im, op, IR_STATE, im->state, emit_constant(im, IR_I64, slot->descriptor));
    return IR_NONE;
}

/* The call may name a routine to call in the trap's place. */
static ir_value trap(importer *im, LLVMValueRef call, ir_op op) {
    const char *routine = host_call_attribute(call, "trap-func-name");
    if (routine && *routine) {
        uint32_t count = LLVMGetNumArgOperands(call);
        ir_value kind = count ? import_resize(im, operand_of(im, call, 0), IR_I32, IR_ZEXT) : IR_NONE;
        import_routine(im, routine, &kind, count);
    } else if (op == IR_TRAP) {
        im->state = emit1(im, op, IR_STATE, im->state);
    } else {
        import_intrinsic_call(im, call);
    }
    return IR_NONE;
}

static ir_value store_guard(importer *im, LLVMValueRef call, UNUSED ir_op op) {
    import_store_guard(im, call);
    return IR_NONE;
}

static ir_value load_guard(importer *im, UNUSED LLVMValueRef call, UNUSED ir_op op) {
    return import_guard(im);
}

static ir_value as_lowered(importer *im, LLVMValueRef call, UNUSED ir_op op) {
    import_lowered(im, call);
    return IR_NONE;
}

/* For these two, `kind` is a move_kind. */
static ir_value move(importer *im, LLVMValueRef call, ir_op kind) {
    import_block_move(im, call, kind, false);
    return IR_NONE;
}

static ir_value inline_move(importer *im, LLVMValueRef call, ir_op kind) {
    import_block_move(im, call, kind, true);
    return IR_NONE;
}

/* In order of name. */
static const translation translations[] = {
    {"llvm.abs", maybe_partial, IR_ABS},
    {"llvm.annotation", first_argument, 0},
    {"llvm.arithmetic.fence", same_operator, IR_PIN},
    {"llvm.assume", hint, 0},
    {"llvm.bitreverse", same_operator, IR_BITREVERSE},
    {"llvm.bswap", same_operator, IR_BSWAP},
    {"llvm.canonicalize", same_operator, IR_CANONICALIZE},
    {"llvm.ceil", same_operator, IR_CEIL},
    {"llvm.copysign", same_operator, IR_COPYSIGN},
    {"llvm.ctlz", maybe_partial, IR_CTLZ},
    {"llvm.ctpop", same_operator, IR_CTPOP},
    {"llvm.cttz", maybe_partial, IR_CTTZ},
    {"llvm.debugtrap", trap, 0},
    {"llvm.donothing", hint, 0},
    {"llvm.eh.typeid.for", exception_type, 0},
    {"llvm.expect", first_argument, 0},
    {"llvm.expect.with.probability", first_argument, 0},
    {"llvm.experimental.noalias.scope.decl", hint, 0},
    {"llvm.fabs", same_operator, IR_FABS},
    {"llvm.fake.use", hint, 0},
    {"llvm.floor", same_operator, IR_FLOOR},
    {"llvm.fma", always_fused, IR_FMA},
    {"llvm.fmuladd", maybe_fused, IR_FMA},
    {"llvm.fptosi.sat", same_operator, IR_FPTOSI},
    {"llvm.fptoui.sat", same_operator, IR_FPTOUI},
    {"llvm.frameaddress", as_lowered, 0},
    {"llvm.fshl", same_operator, IR_FSHL},
    {"llvm.fshr", same_operator, IR_FSHR},
    {"llvm.invariant.end", hint, 0},
    {"llvm.invariant.start", zero, 0},
    {"llvm.is.constant", zero, 0},
    {"llvm.is.fpclass", classify, IR_AND},
    {"llvm.launder.invariant.group", first_argument, 0},
    {"llvm.lifetime.end", lifetime, IR_LIFETIME_END},
    {"llvm.lifetime.start", lifetime, IR_LIFETIME_START},
    {"llvm.maximum", same_operator, IR_FMAXIMUM},
    {"llvm.maxnum", same_operator, IR_FMAXNUM},
    {"llvm.memcpy", move, MOVE_COPY},
    {"llvm.memcpy.inline", inline_move, MOVE_COPY},
    {"llvm.memmove", move, MOVE_OVERLAPPING},
    {"llvm.memset", move, MOVE_FILL},
    {"llvm.memset.inline", inline_move, MOVE_FILL},
    {"llvm.minimum", same_operator, IR_FMINIMUM},
    {"llvm.minnum", same_operator, IR_FMINNUM},
    {"llvm.nearbyint", same_operator, IR_RINT},
    {"llvm.objectsize", unknown_size, 0},
    {"llvm.ptr.annotation", first_argument, 0},
    {"llvm.ptrmask", mask_pointer, IR_AND},
    {"llvm.read_register", named_register, 0},
    {"llvm.returnaddress", as_lowered, 0},
    {"llvm.rint", same_operator, IR_RINT},
    {"llvm.round", same_operator, IR_ROUND},
    {"llvm.roundeven", same_operator, IR_ROUNDEVEN},
    {"llvm.sadd.sat", same_operator, IR_SADDSAT},
    {"llvm.sadd.with.overflow", checked_sum, IR_ADD_OVERFLOW},
    {"llvm.scmp", three_way, IR_SLT},
    {"llvm.sideeffect", hint, 0},
    {"llvm.smax", same_operator, IR_SMAX},
    {"llvm.smin", same_operator, IR_SMIN},
    {"llvm.smul.with.overflow", checked_product, IR_SMULH},
    {"llvm.sqrt", same_operator, IR_FSQRT},
    {"llvm.ssub.sat", same_operator, IR_SSUBSAT},
    {"llvm.ssub.with.overflow", checked_sum, IR_SUB_OVERFLOW},
    {"llvm.stackguard", load_guard, 0},
    {"llvm.stackprotector", store_guard, 0},
    {"llvm.stepvector", lane_numbers, IR_RAMP},
    {"llvm.strip.invariant.group", first_argument, 0},
    {"llvm.thread.pointer", as_lowered, 0},
    {"llvm.threadlocal.address", first_argument, 0},
    {"llvm.trap", trap, IR_TRAP},
    {"llvm.trunc", same_operator, IR_FTRUNC},
    {"llvm.uadd.sat", same_operator, IR_UADDSAT},
    {"llvm.uadd.with.overflow", checked_sum, IR_CARRY},
    {"llvm.ubsantrap", trap, 0},
    {"llvm.ucmp", three_way, IR_ULT},
    {"llvm.umax", same_operator, IR_UMAX},
    {"llvm.umin", same_operator, IR_UMIN},
    {"llvm.umul.with.overflow", checked_product, IR_UMULH},
    {"llvm.usub.sat", same_operator, IR_USUBSAT},
    {"llvm.usub.with.overflow", checked_sum, IR_BORROW},
    {"llvm.va_copy", as_lowered, 0},
    {"llvm.va_end", hint, 0},
    {"llvm.va_start", as_lowered, 0},
    {"llvm.var.annotation", hint, 0},
    {"llvm.vector.extract", subvector, IR_EXTRACT},
    {"llvm.vector.insert", subvector, IR_INSERT},
    {"llvm.vector.reduce.add", reduce_integers, IR_REDUCE_ADD},
    {"llvm.vector.reduce.and", reduce_integers, IR_REDUCE_AND},
    {"llvm.vector.reduce.fadd", reduce_floats, IR_FADD},
    {"llvm.vector.reduce.fmax", reduce_floats, IR_FMAXNUM},
    {"llvm.vector.reduce.fmaximum", reduce_floats, IR_FMAXIMUM},
    {"llvm.vector.reduce.fmin", reduce_floats, IR_FMINNUM},
    {"llvm.vector.reduce.fminimum", reduce_floats, IR_FMINIMUM},
    {"llvm.vector.reduce.fmul", reduce_floats, IR_FMUL},
    {"llvm.vector.reduce.mul", reduce_integers, IR_REDUCE_MUL},
    {"llvm.vector.reduce.or", reduce_integers, IR_REDUCE_OR},
    {"llvm.vector.reduce.smax", reduce_integers, IR_REDUCE_SMAX},
    {"llvm.vector.reduce.smin", reduce_integers, IR_REDUCE_SMIN},
    {"llvm.vector.reduce.umax", reduce_integers, IR_REDUCE_UMAX},
    {"llvm.vector.reduce.umin", reduce_integers, IR_REDUCE_UMIN},
    {"llvm.vector.reduce.xor", reduce_integers, IR_REDUCE_XOR},
    {"llvm.vscale", vector_scale, 0},
};

static int by_name(const void *name, const void *entry) {
    return strcmp(name, ((const translation *)entry)->name);
}

bool import_generic_intrinsic(importer *im, LLVMValueRef call, const char *name) {
    const translation *found = bsearch(name, translations, COUNT_OF(translations), sizeof *found, by_name);
    ir_value value = found ? found->translate(im, call, found->op) : IR_NONE;
    if (value != IR_NONE)
        *import_results(im, 1) = value;
    return found != NULL;
}
