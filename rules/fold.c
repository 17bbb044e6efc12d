#include "rules/fold.h"

#include "ir/bits.h"
#include "ir/eval.h"
#include "rules/rewrite.h"

static bool chooses_its_nan(ir_op op) {
    if (op == IR_FNEG || op == IR_FABS || op == IR_COPYSIGN)
        return false;
    return ir_ops[op].typing == TYPING_FLOAT || op == IR_FPEXT || op == IR_FPTRUNC;
}

/* These need no ir_datum, so they work at any size. */
static bool fold_reshaping(ir_op op, ir_type type, const rule_binding *operand, uint128 *lane) {
    bool splits = op == IR_LO || op == IR_HI;
    if (!splits && op != IR_SPLAT && op != IR_ZEXT && op != IR_TRUNC)
        return false;
    uint32_t shift = op == IR_HI && !ir_is_vector(operand->type) ? ir_bits(operand->type) - ir_bits(type) : 0;
    *lane = shift >= 128 ? 0 : (uint128)operand->number >> shift & ir_low_bits(ir_bits(type));
    return true;
}

static bool fold_lanes(ir_op op, ir_type type, const rule_binding *operands, uint128 *lane) {
    uint128 lanes[IR_MAX_ARITY] = {0};
    for (uint32_t index = 0; index < ir_ops[op].arity; index++)
        lanes[index] = (uint128)operands[index].number;
    ir_type operand = operands[op == IR_SELECT ? 1 : 0].type;
    return ir_eval_lane(op, ir_lane_type(type), ir_lane_type(operand), lanes, lane);
}

static bool has_scalable(ir_type type, const rule_binding *operands, uint32_t count) {
    for (uint32_t index = 0; index < count; index++)
        type |= operands[index].type;
    return ir_is_scalable(type);
}

static bool fold_whole(ir_op op, ir_type type, const rule_binding *operands, uint128 *lane) {
    if (op != IR_BITCAST && op != IR_PAIR && has_scalable(type, operands, ir_ops[op].arity))
        return false;
    ir_datum data[IR_MAX_ARITY];
    for (uint32_t index = 0; index < ir_ops[op].arity; index++) {
        if (ir_size(operands[index].type) > IR_DATUM_BITS)
            return false;
        data[index] = ir_datum_splat(operands[index].type, (uint128)operands[index].number);
    }
    ir_datum result;
    if (ir_bits(type) > 128 || ir_size(type) > IR_DATUM_BITS || !ir_eval(op, type, data, &result))
        return false;
    *lane = ir_datum_lane(&result, 0);
    for (uint32_t index = 1; index < ir_lanes(type); index++)
        if (ir_datum_lane(&result, index) != *lane)
            return false;
    return true;
}

static bool fold_generic(ir_op op, ir_type type, const rule_binding *operands, uint128 *lane) {
    if (ir_ops[op].arity == 0 || op == IR_PIN || op == IR_EITHER || op == IR_SYMBOL || op == IR_SLOT)
        return false;
    if (!fold_reshaping(op, type, operands, lane) && !fold_lanes(op, type, operands, lane) &&
        !fold_whole(op, type, operands, lane))
        return false;
    return !(chooses_its_nan(op) && ir_float_is_nan(*lane, ir_bits(type)));
}

/* A definition's meaning is built in a list of constants. It does not fold if it overflows the list. */
enum { MAX_MEANING_VALUES = 128 };

typedef struct {
    const rule_set *set;
    feature_set features;
    bool failed;
    uint32_t count;
    rule_binding values[MAX_MEANING_VALUES];
} meaning;

static uint32_t meaning_constant(void *context, ir_type type, uint128 lane) {
    meaning *built = context;
    if (built->count == MAX_MEANING_VALUES) {
        built->failed = true;
        return 0;
    }
    built->values[built->count] =
        (rule_binding){.number = (int128)lane, .value = built->count, .type = type, .is_constant = true};
    return built->count++;
}

static uint32_t meaning_node(void *context, ir_op op, ir_type type, const uint32_t *args) {
    meaning *built = context;
    rule_binding operands[IR_MAX_ARITY] = {0};
    for (uint32_t index = 0; index < built->set->operators.items[op].info.arity; index++)
        operands[index] = built->values[args[index]];
    uint128 lane = 0;
    built->failed = built->failed || !fold_operator(built->set, built->features, op, type, operands, &lane);
    return meaning_constant(built, type, lane);
}

static bool fold_defined(const rule_set *set, feature_set features, const rule *definition, ir_type type,
                         const rule_binding *operands, uint128 *lane) {
    if (definition->results.count == 0 ||
        (definition->lengths != LENGTHS_ANY && has_scalable(type, operands, definition->patterns.count)))
        return false;
    meaning built = {.set = set, .features = features};
    for (uint32_t index = 0; index < definition->patterns.count; index++)
        meaning_constant(&built, operands[index].type, (uint128)operands[index].number);
    rule_binding bindings[RULE_MAX_VARIABLES];
    rule_env env = {bindings, features};
    const term *means = definition->results.items[0];
    if (!definition_bind(definition, type, built.values, &env) || term_checked_type(set, means, &env) != type)
        return false;
    uint32_t value = term_build(means, &env, &(term_builder){meaning_constant, meaning_node, &built});
    *lane = (uint128)built.values[value].number;
    return !built.failed;
}

bool fold_operator(const rule_set *set, feature_set features, ir_op op, ir_type type, const rule_binding *operands,
                   uint128 *lane) {
    if (type == IR_STATE)
        return false;
    const rule *definition = set->operators.items[op].definition;
    return definition ? fold_defined(set, features, definition, type, operands, lane)
                      : fold_generic(op, type, operands, lane);
}
