/* Vector operators as operators on their lanes. Recursion here halves a type. */
#include "targets/amdgpu/reshape.h"

/* With more lanes than the first, an indexed move beats a tree of selects. */
enum { MAX_SELECTED_LANES = 8, INDEXED_LANES = 16 };

static ir_type type_of(const reshaper *copy, ir_value value) {
    return reshaped(copy, value)->type;
}

static lanes one_lane(reshaper *copy, ir_value value) {
    return (lanes){arena_copy(copy->mem, &value, sizeof value), 1};
}

static ir_value flagged(reshaper *copy, const ir_node *old, ir_value made) {
    copy->out->nodes.items[made].flags = old->flags;
    return made;
}

static ir_value reinterpret(reshaper *copy, ir_value value, ir_type type) {
    return type_of(copy, value) == type ? value : RESHAPE(copy, IR_BITCAST, type, value);
}

static const ir_node *under_bitcast(const reshaper *copy, ir_value value) {
    const ir_node *node = reshaped(copy, value);
    return node->op == IR_BITCAST ? reshaped(copy, node->args[0]) : node;
}

/* The value whose two halves these are, or IR_NONE. Rules would find it too, but not in another block. */
static ir_value whole_of(const reshaper *copy, const ir_value *halves) {
    const ir_node *low = under_bitcast(copy, halves[0]);
    const ir_node *high = under_bitcast(copy, halves[1]);
    bool is_cut = low->op == IR_LO && high->op == IR_HI && low->args[0] == high->args[0];
    if (low->op == IR_TRUNC && high->op == IR_TRUNC) {
        const ir_node *shift = reshaped(copy, high->args[0]);
        is_cut = shift->op == IR_LSHR && shift->args[0] == low->args[0] &&
                 reshaped(copy, shift->args[1])->op == IR_CONST &&
                 reshaped(copy, shift->args[1])->constant == ir_size(low->type) && !ir_is_vector(shift->type);
    }
    return is_cut && ir_size(type_of(copy, low->args[0])) == 2 * ir_size(low->type) ? low->args[0] : IR_NONE;
}

ir_value lanes_join(reshaper *copy, const ir_value *scalars, uint32_t count) {
    if (count == 1)
        return scalars[0];
    ir_type type = ir_vector(type_of(copy, scalars[0]), count);
    ir_value whole = count == 2 && lanes_together(copy, type) == 2 ? whole_of(copy, scalars) : IR_NONE;
    if (whole != IR_NONE)
        return reinterpret(copy, whole, type);
    uint32_t low = ir_lanes(ir_lo_type(type));
    ir_value lo = lanes_join(copy, scalars, low);
    return RESHAPE(copy, IR_PAIR, type, lo, lanes_join(copy, scalars + low, count - low));
}

void lanes_split(reshaper *copy, ir_value vector, ir_value *scalars) {
    ir_type type = type_of(copy, vector);
    if (!ir_is_vector(type)) {
        *scalars = vector;
        return;
    }
    lanes_split(copy, RESHAPE(copy, IR_LO, ir_lo_type(type), vector), scalars);
    lanes_split(copy, RESHAPE(copy, IR_HI, ir_hi_type(type), vector), scalars + ir_lanes(ir_lo_type(type)));
}

lanes lanes_of_vector(reshaper *copy, ir_value vector) {
    lanes made = new_lanes(copy, ir_lanes(type_of(copy, vector)));
    lanes_split(copy, vector, made.items);
    return made;
}

/* Bits `first` to `first + count` of the lanes, laid end to end, as an integer. */
static ir_value bits_of(reshaper *copy, lanes from, uint32_t first, uint32_t count) {
    uint32_t width = ir_bits(type_of(copy, from.items[0]));
    ir_type type = ir_int(count);
    ir_value whole =
        width == 16 && count == 32 && first % width == 0 ? whole_of(copy, from.items + first / width) : IR_NONE;
    if (whole != IR_NONE)
        return reinterpret(copy, whole, type);
    if (first / width != (first + count - 1) / width) {
        uint32_t low = ir_bits(ir_lo_type(type));
        ir_value lo = bits_of(copy, from, first, low);
        return RESHAPE(copy, IR_PAIR, type, lo, bits_of(copy, from, first + low, count - low));
    }
    ir_value value = reinterpret(copy, from.items[first / width], ir_int(width));
    for (first %= width; width > 32 && width > count;) {
        uint32_t low = ir_bits(ir_lo_type(ir_int(width)));
        if (first < low && first + count > low)
            break;
        width = first < low ? low : width - low;
        value = RESHAPE(copy, first < low ? IR_LO : IR_HI, ir_int(width), value);
        first -= first < low ? 0 : low;
    }
    if (first)
        value = RESHAPE(copy, IR_LSHR, ir_int(width), value, reshape_constant(copy, ir_int(width), first));
    return width == count ? value : RESHAPE(copy, IR_TRUNC, type, value);
}

lanes lanes_as(reshaper *copy, lanes from, ir_type type) {
    if (type_of(copy, from.items[0]) == ir_lane_type(type))
        return from;
    lanes made = new_lanes(copy, ir_lanes(type));
    for (uint32_t lane = 0; lane < made.count; lane++)
        made.items[lane] =
            reinterpret(copy, bits_of(copy, from, lane * ir_bits(type), ir_bits(type)), ir_lane_type(type));
    return made;
}

/* Memory is moved in words where it can be. */
static ir_type moved_type(ir_type type) {
    if (ir_bits(type) == 32 || (!ir_is_vector(type) && ir_bits(type) < 32))
        return type;
    return ir_size(type) % 32 ? ir_int(ir_size(type)) : ir_vector(IR_I32, ir_size(type) / 32);
}

static lanes load(reshaper *copy, const ir_node *old, const ir_value *args) {
    return lanes_as(copy, lanes_of_vector(copy, reshape_node(copy, IR_LOAD, moved_type(old->type), args)), old->type);
}

static ir_value store(reshaper *copy, const ir_node *old, ir_value *args) {
    lanes words = lanes_as(copy, copy->copies[old->args[2]], moved_type(copy->in->nodes.items[old->args[2]].type));
    args[2] = lanes_join(copy, words.items, words.count);
    return reshape_node(copy, IR_STORE, IR_STATE, args);
}

uint32_t lanes_together(const reshaper *copy, ir_type type) {
    const char *feature = ir_bits(type) == 16 ? "gfx9-insts" : ir_lane_type(type) == IR_F32 ? "packed-fp32-ops" : NULL;
    return ir_is_vector(type) && feature && lower_has_feature(copy->lower, feature) ? 2 : 1;
}

static bool is_packed(const reshaper *copy, const ir_node *old) {
    if (lanes_together(copy, old->type) == 1)
        return false;
    if (ir_bits(old->type) == 32)
        return old->op == IR_FADD || old->op == IR_FSUB || old->op == IR_FMUL || old->op == IR_FMA ||
               old->op == IR_FNEG;
    static const ir_op packed[] = {IR_ADD,     IR_SUB,     IR_MUL,     IR_AND,     IR_OR,          IR_XOR,  IR_UMIN,
                                   IR_UMAX,    IR_SMIN,    IR_SMAX,    IR_SHL,     IR_LSHR,        IR_ASHR, IR_UADDSAT,
                                   IR_SADDSAT, IR_USUBSAT, IR_SSUBSAT, IR_FADD,    IR_FSUB,        IR_FMUL, IR_FMA,
                                   IR_FNEG,    IR_FABS,    IR_FMINNUM, IR_FMAXNUM, IR_CANONICALIZE};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(packed); i++)
        found |= packed[i] == old->op;
    return found;
}

ir_value lanes_pack(reshaper *copy, const ir_value *scalars, uint32_t count) {
    const ir_node *first = reshaped(copy, scalars[0]);
    const ir_node *last = reshaped(copy, scalars[count - 1]);
    if (count == 1 || first->op != IR_CONST || last->op != IR_CONST || first->constant != last->constant)
        return lanes_join(copy, scalars, count);
    ir_type type = ir_vector(first->type, count);
    return first->undefined && last->undefined ? reshape_undefined(copy, type)
                                               : reshape_constant(copy, type, first->constant);
}

static lanes lane_by_lane(reshaper *copy, const ir_node *old) {
    lanes made = new_lanes(copy, ir_lanes(old->type));
    uint32_t step = is_packed(copy, old) ? 2 : 1;
    for (uint32_t lane = 0; lane < made.count; lane += step) {
        uint32_t count = lane + step <= made.count ? step : 1;
        ir_value args[IR_MAX_ARITY] = {0};
        for (uint32_t i = 0; i < old->arity; i++)
            args[i] = lanes_pack(copy, copy->copies[old->args[i]].items + lane, count);
        ir_value value = reshape_node(copy, old->op, ir_vector(old->type, count), args);
        lanes_split(copy, flagged(copy, old, value), made.items + lane);
    }
    return made;
}

/* Whether the bytes of a vector already lie side by side in words. */
static bool is_in_words(const reshaper *copy, ir_value value, uint32_t depth) {
    const ir_node *node = &copy->in->nodes.items[value];
    if (node->op != IR_AND && node->op != IR_OR && node->op != IR_XOR)
        return node->op == IR_LOAD || node->op == IR_CONST || node->op == IR_BITCAST;
    return depth && is_in_words(copy, node->args[0], depth - 1) && is_in_words(copy, node->args[1], depth - 1);
}

static bool is_logic_on_bytes(const reshaper *copy, const ir_node *old) {
    enum { DEEPEST = 4 };
    return ir_bits(old->type) == 8 && ir_size(old->type) % 32 == 0 && old->arity == 2 &&
           is_in_words(copy, (ir_value)(old - copy->in->nodes.items), DEEPEST);
}

static lanes word_by_word(reshaper *copy, const ir_node *old) {
    lanes first = lanes_as(copy, copy->copies[old->args[0]], moved_type(old->type));
    lanes second = lanes_as(copy, copy->copies[old->args[1]], moved_type(old->type));
    lanes made = new_lanes(copy, first.count);
    for (uint32_t word = 0; word < made.count; word++)
        made.items[word] = RESHAPE(copy, old->op, IR_I32, first.items[word], second.items[word]);
    return lanes_as(copy, made, old->type);
}

static lanes repeated(reshaper *copy, ir_value scalar, ir_type type) {
    lanes made = new_lanes(copy, ir_lanes(type));
    for (uint32_t lane = 0; lane < made.count; lane++)
        made.items[lane] = scalar;
    return made;
}

static lanes shuffle(reshaper *copy, const ir_node *old) {
    lanes made = new_lanes(copy, ir_lanes(old->type));
    uint32_t each = copy->copies[old->args[0]].count;
    for (uint32_t lane = 0; lane < made.count; lane++) {
        uint32_t index = (uint8_t)(copy->in->nodes.items[old->args[2]].constant >> 8 * lane);
        made.items[lane] = index < 2 * each ? copy->copies[old->args[index / each]].items[index % each]
                                            : reshape_undefined(copy, ir_lane_type(old->type));
    }
    return made;
}

static bool uses_indexed_move(const ir_node *old, lanes vector) {
    return old->uniform_index && vector.count > MAX_SELECTED_LANES && vector.count <= INDEXED_LANES &&
           ir_bits(old->type) == 32;
}

static ir_value indexed_vector(reshaper *copy, lanes vector) {
    ir_value padded[INDEXED_LANES];
    for (uint32_t lane = 0; lane < INDEXED_LANES; lane++)
        padded[lane] =
            lane < vector.count ? vector.items[lane] : reshape_undefined(copy, type_of(copy, vector.items[0]));
    return lanes_join(copy, padded, INDEXED_LANES);
}

static ir_value test_index(reshaper *copy, ir_op test, ir_value index, uint32_t number) {
    return RESHAPE(copy, test, IR_I1, index, reshape_constant(copy, IR_I32, number));
}

/* An index past the last lane gives poison, here and in `insert`. */
static ir_value extract(reshaper *copy, const ir_node *old, ir_value index) {
    lanes vector = copy->copies[old->args[0]];
    const ir_node *known = reshaped(copy, index);
    if (known->op == IR_CONST)
        return known->constant < vector.count ? vector.items[known->constant] : reshape_undefined(copy, old->type);
    if (uses_indexed_move(old, vector))
        return flagged(copy, old, RESHAPE(copy, IR_EXTRACT, old->type, indexed_vector(copy, vector), index));
    ir_value chosen = vector.items[0];
    for (uint32_t lane = 1; lane < vector.count; lane++)
        chosen = RESHAPE(copy, IR_SELECT, old->type, test_index(copy, IR_EQ, index, lane), vector.items[lane], chosen);
    return chosen;
}

static lanes insert(reshaper *copy, const ir_node *old, ir_value scalar, ir_value index) {
    lanes vector = copy->copies[old->args[0]];
    lanes made = new_lanes(copy, vector.count > INDEXED_LANES ? vector.count : INDEXED_LANES);
    made.count = vector.count;
    bool is_known = reshaped(copy, index)->op == IR_CONST;
    if (!is_known && uses_indexed_move(old, vector)) {
        ir_value whole = indexed_vector(copy, vector);
        whole = RESHAPE(copy, IR_INSERT, type_of(copy, whole), whole, scalar, index);
        lanes_split(copy, flagged(copy, old, whole), made.items);
        return made;
    }
    for (uint32_t lane = 0; lane < made.count; lane++) {
        if (is_known)
            made.items[lane] = reshaped(copy, index)->constant == lane ? scalar : vector.items[lane];
        else
            made.items[lane] = RESHAPE(copy, IR_SELECT, ir_lane_type(old->type), test_index(copy, IR_EQ, index, lane),
                                       scalar, vector.items[lane]);
    }
    return made;
}

static ir_value reduce(reshaper *copy, const ir_node *old) {
    static const ir_op steps[] = {IR_ADD, IR_MUL, IR_AND, IR_OR, IR_XOR, IR_UMIN, IR_UMAX, IR_SMIN, IR_SMAX};
    _Static_assert(IR_REDUCE_SMAX - IR_REDUCE_ADD + 1 == COUNT_OF(steps), "one for each reduction");
    lanes vector = copy->copies[old->args[0]];
    ir_value total = vector.items[0];
    for (uint32_t lane = 1; lane < vector.count; lane++)
        total = RESHAPE(copy, steps[old->op - IR_REDUCE_ADD], old->type, total, vector.items[lane]);
    return total;
}

static lanes joined(reshaper *copy, lanes low, lanes high) {
    lanes made = new_lanes(copy, low.count + high.count);
    memcpy(made.items, low.items, low.count * sizeof(ir_value));
    memcpy(made.items + low.count, high.items, high.count * sizeof(ir_value));
    return made;
}

static ir_value keep(reshaper *copy, ir_value state, lanes kept) {
    for (uint32_t lane = 0; lane < kept.count; lane++)
        state = RESHAPE(copy, IR_KEEP, IR_STATE, state, kept.items[lane]);
    return state;
}

static ir_value update_vector(reshaper *copy, const ir_node *old, const ir_value *args) {
    lanes operand = copy->copies[old->args[2]];
    return RESHAPE(copy, IR_RMW, IR_STATE, args[0], args[1], lanes_join(copy, operand.items, operand.count), args[3]);
}

static bool involves_vector(const reshaper *copy, const ir_node *old) {
    bool found = ir_is_vector(old->type);
    for (uint32_t i = 0; i < old->arity; i++)
        found |= copy->copies[old->args[i]].count > 1;
    return found;
}

static lanes of_vector_node(reshaper *copy, const ir_node *old, const ir_value *args) {
    lanes first = copy->copies[old->args[0]];
    switch (old->op) {
    case IR_BITCAST: return lanes_as(copy, first, old->type);
    case IR_SPLAT: return repeated(copy, args[0], old->type);
    case IR_SHUFFLE: return shuffle(copy, old);
    case IR_EXTRACT: return one_lane(copy, extract(copy, old, args[1]));
    case IR_INSERT: return insert(copy, old, args[1], args[2]);
    case IR_LO: return (lanes){first.items, ir_lanes(old->type)};
    case IR_HI: return (lanes){first.items + first.count - ir_lanes(old->type), ir_lanes(old->type)};
    case IR_PAIR: return joined(copy, first, copy->copies[old->args[1]]);
    case IR_KEEP: return one_lane(copy, keep(copy, args[0], copy->copies[old->args[1]]));
    case IR_RMW: return one_lane(copy, update_vector(copy, old, args));
    case IR_RETURNED: return lanes_of_vector(copy, reshape_node(copy, IR_RETURNED, old->type, args));
    default:
        if (is_logic_on_bytes(copy, old))
            return word_by_word(copy, old);
        return old->op >= IR_REDUCE_ADD && old->op <= IR_REDUCE_SMAX ? one_lane(copy, reduce(copy, old))
                                                                     : lane_by_lane(copy, old);
    }
}

lanes lanes_of_node(reshaper *copy, const ir_node *old) {
    if (old->op == IR_CONST) {
        ir_type lane = ir_lane_type(old->type);
        return repeated(copy,
                        old->undefined ? reshape_undefined(copy, lane) : reshape_constant(copy, lane, old->constant),
                        old->type);
    }
    ir_value args[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < old->arity; i++)
        args[i] = copy->copies[old->args[i]].items[0];
    switch (old->op) {
    case IR_LOAD: return load(copy, old, args);
    case IR_STORE: return one_lane(copy, store(copy, old, args));
    default:
        return involves_vector(copy, old)
                   ? of_vector_node(copy, old, args)
                   : one_lane(copy, flagged(copy, old, reshape_node(copy, old->op, old->type, args)));
    }
}
