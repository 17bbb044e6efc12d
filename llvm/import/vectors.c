/* Moving lanes. A vector of one lane is its scalar. */
#include "llvm/import/importer.h"

enum { SHUFFLE_LANES = 16, NO_LANE = 255 };

typedef struct {
    ir_value sources[2];
    uint32_t lanes; /* of each source */
    uint32_t *mask; /* IR_NONE for a lane that is poison */
} shuffle;

ir_value import_lane(importer *im, ir_value vector, uint32_t lane) {
    const ir_node *node = node_of(im, vector);
    ir_type type = node->type;
    if (!ir_is_vector(type))
        return vector;
    if (ir_is_scalable(type) && node->op == IR_CONST)
        return emit_constant(im, ir_lane_type(type), node->constant);
    if (ir_is_scalable(type) && node->op == IR_SPLAT)
        return node->args[0];
    if (node->op == IR_SHUFFLE && node->args[0] == node->args[1] && node_of(im, node->args[0])->op == IR_SPLAT &&
        (uint8_t)(node_of(im, node->args[2])->constant >> 8 * lane) != NO_LANE)
        return node_of(im, node->args[0])->args[0];
    if (node->op == IR_INSERT) {
        const ir_node *index = node_of(im, node->args[2]);
        if (index->op == IR_CONST && index->constant == lane)
            return node->args[1];
    }
    return emit2(im, IR_EXTRACT, ir_lane_type(type), vector, emit_constant(im, IR_I32, lane));
}

/* A shuffle says that the other lanes are undefined. */
static ir_value lone_lane(importer *im, ir_type type, ir_value scalar, uint32_t lane) {
    ir_value splat = emit1(im, IR_SPLAT, type, scalar);
    uint128 indices = ir_low_bits(8 * ir_lanes(type)) & ~((uint128)NO_LANE << 8 * lane);
    return with_flags(im, emit3(im, IR_SHUFFLE, type, splat, splat, emit_constant(im, IR_I128, indices)), IR_PARTIAL);
}

ir_value import_with_lane(importer *im, ir_value vector, ir_value scalar, uint32_t lane) {
    ir_type type = type_of(im, vector);
    if (ir_is_scalable(type) && node_of(im, vector)->undefined)
        return import_spread(im, scalar, type);
    if (ir_is_vector(type) && ir_lanes(type) <= SHUFFLE_LANES && node_of(im, vector)->undefined)
        return lone_lane(im, type, scalar, lane);
    return ir_is_vector(type) ? emit3(im, IR_INSERT, type, vector, scalar, emit_constant(im, IR_I32, lane)) : scalar;
}

ir_value import_subvector(importer *im, ir_value whole, ir_type type, uint32_t first) {
    while (type_of(im, whole) != type) {
        ir_type half = ir_lo_type(type_of(im, whole));
        whole = emit1(im, first & ir_lanes(half) ? IR_HI : IR_LO, half, whole);
    }
    return whole;
}

/* Each level of the recursion halves a type of bounded size. */
ir_value import_with_subvector(importer *im, ir_value whole, ir_value inserted, uint32_t first) {
    ir_type type = type_of(im, whole);
    if (type == type_of(im, inserted))
        return inserted;
    ir_type half = ir_lo_type(type);
    ir_value halves[] = {emit1(im, IR_LO, half, whole), emit1(im, IR_HI, half, whole)};
    ir_value *changed = &halves[(first & ir_lanes(half)) != 0];
    *changed = import_with_subvector(im, *changed, inserted, first);
    return emit2(im, IR_PAIR, type, halves[0], halves[1]);
}

ir_value import_lane_access(importer *im, LLVMValueRef value, LLVMOpcode opcode) {
    bool inserts = opcode == LLVMInsertElement;
    ir_value vector = operand_of(im, value, 0);
    ir_value scalar = inserts ? operand_of(im, value, 1) : vector;
    ir_type type = type_of(im, vector);
    if (!ir_is_vector(type))
        return scalar;
    ir_value lane = import_resize(im, operand_of(im, value, inserts ? 2 : 1), IR_I32, IR_ZEXT);
    bool in_range = node_of(im, lane)->op == IR_CONST && node_of(im, lane)->constant < ir_lanes(type);
    if (inserts && in_range)
        return import_with_lane(im, vector, scalar, (uint32_t)node_of(im, lane)->constant);
    ir_value result = inserts ? emit3(im, IR_INSERT, type, vector, scalar, lane)
                              : emit2(im, IR_EXTRACT, ir_lane_type(type), vector, lane);
    node_of(im, result)->uniform_index = host_is_uniform(im->host, LLVMGetOperand(value, inserts ? 2 : 1));
    return with_flags(im, result, in_range ? 0 : IR_PARTIAL);
}

static ir_value source_lane(importer *im, const shuffle *whole, uint32_t index) {
    return import_lane(im, whole->sources[index / whole->lanes], index % whole->lanes);
}

static ir_value lane_by_lane(importer *im, const shuffle *whole, const uint32_t *mask, ir_type type) {
    ir_value result = emit_undefined(im, type);
    for (uint32_t lane = 0; lane < ir_lanes(type); lane++)
        if (mask[lane] != IR_NONE)
            result = import_with_lane(im, result, source_lane(im, whole, mask[lane]), lane);
    return result;
}

/* Machines' permutations advance by one step from each pair of lanes to the next. This fills in the undefined lanes of
 * a mask if it fits that step, and every index stays below `limit`. */
static bool complete_by_step(uint32_t *mask, uint32_t count, int64_t step, int64_t limit) {
    int64_t starts[2] = {0};
    bool known[2] = {false};
    for (uint32_t lane = 0; lane < count; lane++) {
        if (mask[lane] == IR_NONE)
            continue;
        int64_t start = mask[lane] - step * (lane / 2);
        if (known[lane % 2] && starts[lane % 2] != start)
            return false;
        starts[lane % 2] = start;
        known[lane % 2] = true;
    }
    starts[0] = known[0] ? starts[0] : starts[1] - step / 2;
    starts[1] = known[1] ? starts[1] : starts[0] + step / 2;
    uint32_t completed[SHUFFLE_LANES];
    for (uint32_t lane = 0; lane < count; lane++) {
        int64_t index = starts[lane % 2] + step * (lane / 2);
        if (index < 0 || index >= limit)
            return false;
        completed[lane] = (uint32_t)index;
    }
    memcpy(mask, completed, count * sizeof *mask);
    return true;
}

/* Chooses the undefined lanes, but for an upper half or more, which a target can leave as it finds them. */
static void complete(const shuffle *whole, uint32_t *mask, ir_type type) {
    static const int64_t steps[] = {2, 4, 1, -2};
    uint32_t count = 0;
    uint32_t largest = 0;
    for (uint32_t lane = 0; lane < ir_lanes(type); lane++) {
        if (mask[lane] != IR_NONE) {
            count = lane + 1;
            largest = mask[lane] > largest ? mask[lane] : largest;
        }
    }
    while (count & (count - 1) && count < ir_lanes(type))
        count++;
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (complete_by_step(mask, count, steps[i], largest < whole->lanes ? whole->lanes : 2 * whole->lanes))
            return;
    for (uint32_t lane = 0; lane < count; lane++)
        if (mask[lane] == IR_NONE)
            mask[lane] = lane < whole->lanes ? lane : largest;
}

static ir_value one_shuffle(importer *im, const shuffle *whole, uint32_t *mask, ir_type type) {
    complete(whole, mask, type);
    uint128 indices = 0;
    ir_flags flags = 0;
    for (uint32_t lane = 0; lane < ir_lanes(type); lane++) {
        if (mask[lane] != IR_NONE && mask[lane] >= NO_LANE)
            return lane_by_lane(im, whole, mask, type);
        indices |= (uint128)(mask[lane] == IR_NONE ? NO_LANE : mask[lane]) << 8 * lane;
        flags |= mask[lane] == IR_NONE ? IR_PARTIAL : 0;
    }
    ir_value constant = emit_constant(im, IR_I128, indices);
    return with_flags(im, emit3(im, IR_SHUFFLE, type, whole->sources[0], whole->sources[1], constant), flags);
}

/* Each level of the recursion halves a type of bounded size. */
static ir_value shuffled(importer *im, const shuffle *whole, uint32_t *mask, ir_type type) {
    uint32_t used = IR_NONE;
    bool is_splat = true;
    for (uint32_t lane = 0; lane < ir_lanes(type); lane++) {
        used = used == IR_NONE ? mask[lane] : used;
        is_splat &= mask[lane] == IR_NONE || mask[lane] == used;
    }
    if (used == IR_NONE)
        return emit_undefined(im, type);
    if (is_splat)
        return import_spread(im, source_lane(im, whole, used), type);
    if (whole->lanes == 1)
        return lane_by_lane(im, whole, mask, type);
    if (ir_lanes(type) <= SHUFFLE_LANES)
        return one_shuffle(im, whole, mask, type);
    ir_value low = shuffled(im, whole, mask, ir_lo_type(type));
    ir_value high = shuffled(im, whole, mask + ir_lanes(ir_lo_type(type)), ir_hi_type(type));
    return emit2(im, IR_PAIR, type, low, high);
}

ir_value import_shuffle(importer *im, LLVMValueRef instruction) {
    ir_type type = import_type_of(im, instruction);
    /* Its mask can only be zero or poison. */
    if (ir_is_scalable(type))
        return import_spread(im, import_lane(im, operand_of(im, instruction, 0), 0), type);
    if (!LLVMIsAInstruction(instruction))
        import_refuse(im, "a shufflevector constant expression");
    shuffle whole = {.mask = ARENA_ARRAY(im->scratch, uint32_t, ir_lanes(type))};
    for (unsigned i = 0; i < 2; i++)
        whole.sources[i] = operand_of(im, instruction, i);
    whole.lanes = ir_lanes(type_of(im, whole.sources[0]));
    for (unsigned lane = 0; lane < ir_lanes(type); lane++) {
        int index = LLVMGetMaskValue(instruction, lane);
        bool poison = index < 0 || LLVMIsPoison(LLVMGetOperand(instruction, (unsigned)index / whole.lanes));
        whole.mask[lane] = poison ? IR_NONE : (uint32_t)index;
    }
    return shuffled(im, &whole, whole.mask, type);
}
