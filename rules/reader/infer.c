#include "rules/reader/infer.h"

type_node infer_node(inference *types) {
    type_node node = types->cells.count;
    vec_push(types->in->row_mem, &types->cells, (type_cell){.parts = {{.parent = node}, {.parent = node}}});
    return node;
}

static const char *length_prefix(ir_type shape) {
    return ir_is_scalable(shape) ? "vscale x " : "";
}

static void fix_class(inference *types, type_part part, part_class *root, uint32_t fixed, const syntax *where) {
    if (root->fixed && root->fixed != fixed) {
        if (part == PART_SHAPE)
            fail(types->in, where, "types conflict: this must have both %s%u and %s%u lanes",
                 length_prefix(root->fixed), ir_lanes(root->fixed), length_prefix(fixed), ir_lanes(fixed));
        fail(types->in, where, "types conflict: this must be both %s and %s", ir_type_name(root->fixed).chars,
             ir_type_name(fixed).chars);
    }
    root->fixed = fixed;
}

void infer_fix_part(inference *types, type_part part, type_node node, uint32_t fixed, const syntax *where) {
    fix_class(types, part, class_of(types, part, node), fixed, where);
}

void infer_fix(inference *types, type_node node, ir_type type, const syntax *where) {
    infer_fix_part(types, PART_LANE, node, ir_lane_type(type), where);
    infer_fix_part(types, PART_SHAPE, node, ir_mask_type(type), where);
}

void infer_give(inference *types, type_node node, const expr *type, const syntax *where) {
    if (!types->cells.items[node].own)
        types->cells.items[node].own = type;
    if (is_number(type)) {
        if (!expr_number_type(type->number))
            fail(types->in, where, "this needs a type that cannot exist");
        infer_fix(types, node, (ir_type)type->number, where);
        return;
    }
    for (type_part part = 0; part < PART_COUNT; part++) {
        part_class *root = class_of(types, part, node);
        if (!root->source)
            root->source = type;
    }
}

void infer_share(inference *types, type_part part, type_node a, type_node b, const syntax *where) {
    part_class *kept = class_of(types, part, b);
    part_class *merged = class_of(types, part, a);
    if (merged->fixed)
        fix_class(types, part, kept, merged->fixed, where);
    if (!kept->source)
        kept->source = merged->source;
    merged->parent = kept->parent;
}

void infer_same(inference *types, type_node a, type_node b, const syntax *where) {
    infer_share(types, PART_LANE, a, b, where);
    infer_share(types, PART_SHAPE, a, b, where);
}

static void infer_mask(inference *types, type_node mask, type_node of, const syntax *where) {
    infer_fix_part(types, PART_LANE, mask, IR_I1, where);
    infer_share(types, PART_SHAPE, mask, of, where);
}

static void infer_lane(inference *types, type_node lane, type_node of, const syntax *where) {
    infer_fix_part(types, PART_SHAPE, lane, IR_I1, where);
    infer_share(types, PART_LANE, lane, of, where);
}

static void infer_half(inference *types, expr_builtin half, type_node target, type_node whole, const syntax *where) {
    expr function = {.kind = EXPR_BUILTIN, .builtin = (uint8_t)half, .arg_count = 1};
    vec_push(types->in->row_mem, &types->relations, (type_relation){function, target, {whole}, 1, .where = where});
}

static void infer_pair(inference *types, const type_node *nodes, const syntax *where) {
    infer_half(types, BUILTIN_LO_TYPE, nodes[1], nodes[0], where);
    infer_half(types, BUILTIN_HI_TYPE, nodes[2], nodes[0], where);
    expr function = {.kind = EXPR_BUILTIN, .builtin = BUILTIN_PAIR_TYPE, .arg_count = 2};
    vec_push(types->in->row_mem, &types->relations,
             (type_relation){function, nodes[0], {nodes[1], nodes[2]}, 3, .is_default = true, .where = where});
}

static void infer_by_typing(inference *types, const ir_op_info *info, const type_node *nodes, const syntax *where) {
    switch ((ir_typing)info->typing) {
    case TYPING_FREE: break;
    case TYPING_SAME:
    case TYPING_INT:
    case TYPING_FLOAT:
        for (uint32_t i = 1; i <= info->arity; i++)
            infer_same(types, nodes[i], nodes[0], where);
        break;
    case TYPING_CARRY_OUT: infer_mask(types, nodes[3], nodes[1], where); __attribute__((fallthrough));
    case TYPING_INT_TEST:
    case TYPING_FLOAT_TEST:
        infer_same(types, nodes[2], nodes[1], where);
        infer_mask(types, nodes[0], nodes[1], where);
        break;
    case TYPING_CARRY_IN:
    case TYPING_SELECT: {
        uint32_t mask = info->typing == TYPING_SELECT ? 1 : 3;
        infer_same(types, nodes[2], nodes[0], where);
        infer_same(types, nodes[4 - mask], nodes[0], where);
        infer_mask(types, nodes[mask], nodes[0], where);
        break;
    }
    case TYPING_CONVERT: infer_share(types, PART_SHAPE, nodes[1], nodes[0], where); break;
    case TYPING_LO: infer_half(types, BUILTIN_LO_TYPE, nodes[0], nodes[1], where); break;
    case TYPING_HI: infer_half(types, BUILTIN_HI_TYPE, nodes[0], nodes[1], where); break;
    case TYPING_PAIR: infer_pair(types, nodes, where); break;
    case TYPING_SPLAT: infer_lane(types, nodes[1], nodes[0], where); break;
    case TYPING_LANE: infer_lane(types, nodes[0], nodes[1], where); break;
    case TYPING_INSERT:
        infer_same(types, nodes[1], nodes[0], where);
        infer_lane(types, nodes[2], nodes[0], where);
        break;
    case TYPING_SHUFFLE:
        infer_same(types, nodes[2], nodes[1], where);
        infer_share(types, PART_LANE, nodes[1], nodes[0], where);
        break;
    case TYPING_EFFECT:
        infer_fix(types, nodes[0], IR_STATE, where);
        if (info->arity)
            infer_fix(types, nodes[1], IR_STATE, where);
        break;
    }
}

/* The operands whose type is the same in every use. */
static const ir_type fixed_operands[IR_GENERIC_OPS][IR_MAX_ARITY] = {
    [IR_EXTRACT] = {[1] = IR_I32},
    [IR_INSERT] = {[2] = IR_I32},
    [IR_SHUFFLE] = {[2] = IR_I128},
    [IR_SYMBOL] = {IR_I64},
    [IR_SLOT] = {IR_I64},
    [IR_LOAD] = {IR_STATE, [2] = IR_I64},
    [IR_STORE] = {[3] = IR_I64},
    [IR_RMW] = {[3] = IR_I64},
    [IR_CMPXCHG] = {[3] = IR_I64},
    [IR_RETURNED] = {IR_STATE},
    [IR_FENCE] = {[1] = IR_I64},
    [IR_LIFETIME_START] = {[1] = IR_I64},
    [IR_LIFETIME_END] = {[1] = IR_I64},
    [IR_BRANCH] = {[1] = IR_I1},
};

static uint8_t parameters_read(const expr *formula) {
    uint8_t read = formula->kind == EXPR_PARAMETER ? (uint8_t)(1U << formula->index) : 0;
    for (uint32_t i = 0; i < formula->arg_count; i++)
        read |= parameters_read(formula->args[i]);
    return read;
}

static void infer_by_signature(inference *types, ir_op op, const type_node *nodes, const syntax *where) {
    const signature *declared = &types->in->names->signatures.items[op - IR_GENERIC_OPS];
    uint16_t slots = (uint16_t)(1 + types->in->set->operators.items[op].info.arity);
    for (uint32_t i = 0; i < slots; i++) {
        const expr *type = declared->types[i];
        if (!type)
            continue;
        spend(types->in, type->weight);
        if (is_number(type)) {
            infer_fix(types, nodes[i], (ir_type)type->number, where);
        } else if (type->kind == EXPR_PARAMETER) {
            infer_same(types, nodes[i], nodes[type->index], where);
        } else {
            expr function = {.kind = EXPR_CALL, .arg_count = slots, .body = type};
            type_relation made = {function, nodes[i], .needed = parameters_read(type), .where = where};
            memcpy(made.operands, nodes, slots * sizeof *nodes);
            vec_push(types->in->row_mem, &types->relations, made);
        }
    }
}

void infer_operator(inference *types, ir_op op, const type_node *nodes, const syntax *where) {
    if (op >= IR_GENERIC_OPS) {
        infer_by_signature(types, op, nodes, where);
        return;
    }
    infer_by_typing(types, &ir_ops[op], nodes, where);
    for (uint32_t i = 0; i < ir_ops[op].arity; i++)
        if (fixed_operands[op][i])
            infer_fix(types, nodes[1 + i], fixed_operands[op][i], where);
}

static bool is_determined(inference *types, type_node node) {
    const part_class *shape = class_of(types, PART_SHAPE, node);
    const part_class *lane = class_of(types, PART_LANE, node);
    return (shape->fixed || shape->source) && (lane->fixed || lane->source);
}

static bool can_be(inference *types, type_node node, ir_type type) {
    ir_type shape = infer_fixed_part(types, PART_SHAPE, node);
    ir_type lane = infer_fixed_part(types, PART_LANE, node);
    return type && (!shape || shape == ir_mask_type(type)) && (!lane || lane == ir_lane_type(type));
}

/* True if the relation has just been used. */
static bool follow(inference *types, type_relation *relation) {
    expr call = relation->function;
    for (uint32_t i = 0; i < call.arg_count; i++)
        if (relation->needed >> i & 1 && !is_determined(types, relation->operands[i]))
            return false;
    relation->is_done = true;
    bool is_known = is_determined(types, relation->target);
    if (is_known && relation->is_default)
        return false;
    const expr *args[1 + IR_MAX_ARITY];
    for (uint32_t i = 0; i < call.arg_count; i++)
        args[i] = relation->needed >> i & 1 ? infer_type(types, relation->operands[i]) : make_number(types->in, 0);
    call.args = args;
    const expr *type = make_node(types->in, call);
    if (relation->is_default && is_number(type) && !can_be(types, relation->target, (ir_type)type->number))
        return false;
    if (!is_known || is_number(type))
        infer_give(types, relation->target, type, relation->where);
    return true;
}

static bool follow_all(inference *types, bool defaults) {
    bool changed = false;
    spend(types->in, 4 * (size_t)types->relations.count);
    vec_each (relation, &types->relations)
        if (!relation->is_done && relation->is_default == defaults && !(defaults && changed))
            changed |= follow(types, relation);
    return changed;
}

void infer_solve(inference *types, bool with_defaults) {
    while (follow_all(types, false) || (with_defaults && follow_all(types, true))) {
    }
}

const expr *compose_type(reader *in, const part_class *shape, const part_class *lane) {
    if (!(shape->fixed || shape->source) || !(lane->fixed || lane->source))
        return NULL;
    if (!shape->fixed && !lane->fixed && shape->source == lane->source)
        return shape->source;
    const expr *element = lane->fixed ? make_number(in, lane->fixed) : make_unary(in, BUILTIN_LANE, lane->source);
    if (!shape->fixed)
        return make_binary(in, BUILTIN_WITH_LANE, shape->source, element);
    return shape->fixed == IR_I1 ? element : make_binary(in, BUILTIN_WITH_LANE, make_number(in, shape->fixed), element);
}

const expr *infer_type(inference *types, type_node node) {
    if (types->cells.items[node].own)
        return types->cells.items[node].own;
    ir_type fixed = infer_fixed(types, node);
    if (fixed)
        return make_number(types->in, fixed);
    const part_class *shape = class_of(types, PART_SHAPE, node);
    const part_class *lane = class_of(types, PART_LANE, node);
    spend(types->in, types->cells.count);
    for (type_node other = 0; other < types->cells.count; other++)
        if (types->cells.items[other].own && class_of(types, PART_SHAPE, other) == shape &&
            class_of(types, PART_LANE, other) == lane)
            return types->cells.items[other].own;
    return compose_type(types->in, shape, lane);
}
