/* Operands, and the nodes for those that are constants. */
#include "llvm/import/importer.h"

/* A whole value. Lanes are packed from bit 0. */
typedef struct {
    uint64_t words[IR_MAX_TYPE_BITS / 64];
} bit_string;

typedef VEC(LLVMValueRef) constant_vec;

static bool bit_at(const bit_string *bits, uint32_t index) {
    return bits->words[index / 64] >> index % 64 & 1;
}

/* At most 128 bits. */
static uint128 field_at(const bit_string *bits, uint32_t start, uint32_t width) {
    uint128 value = 0;
    for (uint32_t done = 0; done < width; done += 64 - (start + done) % 64)
        value |= (uint128)(bits->words[(start + done) / 64] >> (start + done) % 64) << done;
    return value & ir_low_bits(width);
}

static void read_number(LLVMValueRef constant, bit_string *bits) {
    host_constant_bits(constant, bits->words, COUNT_OF(bits->words));
}

uint128 import_integer(LLVMValueRef constant) {
    uint64_t words[2];
    host_constant_bits(constant, words, COUNT_OF(words));
    return (uint128)words[1] << 64 | words[0];
}

static bool lanes_are_equal(ir_type type, const bit_string *bits, uint32_t start) {
    uint32_t width = ir_bits(type);
    for (uint32_t lane = 1; lane < ir_lanes(type); lane++)
        if (field_at(bits, start + lane * width, width) != field_at(bits, start, width))
            return false;
    return true;
}

/* Each level of the recursion halves a type of bounded size. */
static ir_value from_bits(importer *im, ir_type type, const bit_string *bits, uint32_t start) {
    if (ir_bits(type) <= 128 && lanes_are_equal(type, bits, start))
        return emit_constant(im, type, field_at(bits, start, ir_bits(type)));
    if (ir_size(type) <= 128 || ir_pair_type(ir_lo_type(type), ir_hi_type(type)) != type)
        return emit_bitcast(im, type, from_bits(im, ir_int(ir_size(type)), bits, start));
    ir_value low = from_bits(im, ir_lo_type(type), bits, start);
    ir_value high = from_bits(im, ir_hi_type(type), bits, start + ir_size(ir_lo_type(type)));
    return emit2(im, IR_PAIR, type, low, high);
}

static bool is_number(LLVMValueRef constant) {
    return LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant);
}

static ir_value number(importer *im, LLVMValueRef constant, ir_type type) {
    bit_string bits;
    read_number(constant, &bits);
    return ir_bits(type) <= 128 ? emit_constant(im, type, field_at(&bits, 0, ir_bits(type)))
                                : import_spread(im, from_bits(im, ir_lane_type(type), &bits, 0), type);
}

/* Element `index` of a constant that LLVM keeps as bytes, each a `type`. */
static ir_value from_data(importer *im, LLVMValueRef constant, ir_type type, uint32_t index) {
    size_t size = 0;
    size_t bytes = ir_size(type) / 8;
    bit_string bits;
    bits.words[(bytes - 1) / 8] = 0;
    memcpy(bits.words, LLVMGetRawDataValues(constant, &size) + index * bytes, bytes);
    return from_bits(im, type, &bits, 0);
}

/* Undefined lanes copy the first defined one, so that a vector with one value is a splat. */
static ir_value from_lanes(importer *im, LLVMValueRef vector, ir_type type) {
    uint32_t width = ir_bits(type);
    uint32_t defined = 0;
    while (defined + 1 < ir_lanes(type) && LLVMIsUndef(LLVMGetOperand(vector, defined)))
        defined++;
    if (LLVMIsUndef(LLVMGetOperand(vector, defined)))
        return emit_undefined(im, type);
    bit_string bits = {0};
    for (uint32_t lane = 0; lane < ir_lanes(type); lane++) {
        LLVMValueRef element = LLVMGetOperand(vector, LLVMIsUndef(LLVMGetOperand(vector, lane)) ? defined : lane);
        if (!is_number(element))
            continue;
        bit_string value;
        read_number(element, &value);
        for (uint32_t i = 0, at = lane * width; i < width; i++, at++)
            bits.words[at / 64] |= (uint64_t)bit_at(&value, i) << at % 64;
    }
    ir_value result = from_bits(im, type, &bits, 0);
    for (uint32_t lane = 0; lane < ir_lanes(type); lane++) {
        LLVMValueRef element = LLVMGetOperand(vector, lane);
        if (!is_number(element) && !LLVMIsUndef(element) && !LLVMIsNull(element))
            result = import_with_lane(im, result, ((binding *)pointer_map_get(&im->known, element))->single, lane);
    }
    return result;
}

static ir_value address_of(importer *im, LLVMValueRef constant, binding *bound) {
    if (LLVMIsAGlobalVariable(constant)) {
        LLVMTypeRef type = LLVMGlobalGetValueType(constant);
        bool exists = LLVMGetLinkage(constant) != LLVMExternalWeakLinkage && LLVMTypeIsSized(type);
        bound->readable = exists ? LLVMABISizeOfType(im->layout, type) : 0;
        bound->read_only = LLVMIsGlobalConstant(constant);
    }
    ir_builder at = import_builder(im);
    ir_value address = IR_NONE;
    import_resume(im, &at, host_lower_address(im->host, &at, constant, &address, im->why_not));
    return address;
}

static ir_value make_part(importer *im, LLVMValueRef constant, binding *bound, ir_type type, uint32_t index) {
    switch (LLVMGetValueKind(constant)) {
    case LLVMConstantIntValueKind:
    case LLVMConstantFPValueKind: return number(im, constant, type);
    case LLVMConstantPointerNullValueKind:
    case LLVMConstantAggregateZeroValueKind: return emit_constant(im, type, 0);
    case LLVMUndefValueValueKind:
    case LLVMPoisonValueValueKind: return emit_undefined(im, type);
    case LLVMConstantDataVectorValueKind:
    case LLVMConstantDataArrayValueKind: return from_data(im, constant, type, index);
    case LLVMConstantVectorValueKind: return from_lanes(im, constant, type);
    case LLVMFunctionValueKind:
    case LLVMGlobalAliasValueKind:
    case LLVMGlobalIFuncValueKind:
    case LLVMBlockAddressValueKind:
    case LLVMGlobalVariableValueKind: return address_of(im, constant, bound);
    case LLVMInstructionValueKind: return emit1(im, IR_SLOT, type, emit_constant(im, IR_I64, bound->descriptor));
    case LLVMConstantExprValueKind: return import_operation(im, constant, LLVMGetConstOpcode(constant), bound);
    case LLVMConstantPtrAuthValueKind: import_refuse(im, "a signed pointer");
    default: import_refuse(im, "a constant that is no number, symbol or expression");
    }
}

static bool has_members(LLVMValueRef constant) {
    return LLVMIsAConstantStruct(constant) || LLVMIsAConstantArray(constant);
}

static void join_members(importer *im, LLVMValueRef aggregate, ir_value *parts) {
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(aggregate); i++) {
        LLVMValueRef member = LLVMGetOperand(aggregate, i);
        uint32_t count = import_shape(im, LLVMTypeOf(member))->count;
        memcpy(parts, ((binding *)pointer_map_get(&im->known, member))->parts, count * sizeof *parts);
        parts += count;
    }
}

static bool is_ready(const importer *im, const binding *bound) {
    return bound && bound->parts && (!bound->remade || bound->block == im->block);
}

/* The constants that it is built from must be ready. */
static binding *make(importer *im, LLVMValueRef constant, binding *bound) {
    if (!bound) {
        bound = ARENA_NEW(im->scratch, binding);
        bound->remade = true;
        pointer_map_put(&im->known, constant, bound);
    }
    const shape *parts = import_shape(im, LLVMTypeOf(constant));
    if (!bound->parts)
        bound->parts = parts->count > 1 ? ARENA_ARRAY(im->scratch, ir_value, parts->count) : &bound->single;
    if (has_members(constant))
        join_members(im, constant, bound->parts);
    else
        for (uint32_t i = 0; i < parts->count; i++)
            bound->parts[i] = make_part(im, constant, bound, parts->items[i].type, i);
    bound->block = im->block;
    return bound;
}

/* Returns whether it pushed any. */
static bool push_missing_operands(importer *im, LLVMValueRef constant, constant_vec *pending) {
    LLVMValueKind kind = LLVMGetValueKind(constant);
    bool is_vector = kind == LLVMConstantVectorValueKind;
    if (!is_vector && kind != LLVMConstantExprValueKind && kind != LLVMConstantStructValueKind &&
        kind != LLVMConstantArrayValueKind)
        return false;
    uint32_t before = pending->count;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(constant); i++) {
        LLVMValueRef operand = LLVMGetOperand(constant, i);
        if (!(is_vector && is_number(operand)) && !is_ready(im, pointer_map_get(&im->known, operand)))
            vec_push(im->scratch, pending, operand);
    }
    return pending->count > before;
}

/* An instruction can come down to a constant, which every block that uses it needs its own node for. */
static void copy_constants_here(importer *im, LLVMValueRef value, binding *bound) {
    uint32_t count = import_shape(im, LLVMTypeOf(value))->count;
    for (uint32_t i = 0; i < count; i++) {
        const ir_node *node = node_of(im, bound->parts[i]);
        if (node->op == IR_CONST && node->block != im->block)
            bound->parts[i] = emit(im, *node);
    }
    bound->block = im->block;
}

binding *import_binding(importer *im, LLVMValueRef value) {
    binding *bound = pointer_map_get(&im->known, value);
    if (is_ready(im, bound)) {
        if (bound->block != im->block)
            copy_constants_here(im, value, bound);
        return bound;
    }
    if (bound && !bound->remade)
        import_refuse(im, "a value that is used before it is defined");
    constant_vec pending = {0};
    push_missing_operands(im, value, &pending);
    while (pending.count) {
        LLVMValueRef next = vec_last(&pending);
        binding *inner = pointer_map_get(&im->known, next);
        if (is_ready(im, inner))
            pending.count--;
        else if (!push_missing_operands(im, next, &pending))
            make(im, next, inner);
    }
    return make(im, value, bound);
}
