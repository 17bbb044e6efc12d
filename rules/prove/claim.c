#include "rules/prove/claim.h"

#include "rules/meaning.h"

static uint32_t push(claim *subject, claim_node node) {
    node.type = ir_at_vscale(node.type, CLAIM_VSCALE);
    vec_push(subject->mem, &subject->nodes, node);
    return subject->nodes.count - 1;
}

static uint32_t push_operator(claim *subject, ir_op op, ir_type type, const uint32_t *args, uint8_t arity) {
    claim_node node = {.op = op, .type = type, .arity = arity};
    for (uint32_t i = 0; i < arity; i++)
        node.args[i] = args[i];
    return push(subject, node);
}

uint32_t claim_constant(claim *subject, ir_type type, uint128 lane) {
    return push(subject, (claim_node){.op = IR_CONST, .type = type, .constant = lane & ir_low_bits(ir_bits(type))});
}

uint32_t claim_unary(claim *subject, ir_op op, uint32_t a) {
    return claim_add(subject, op, claim_type(subject, a), &a);
}

uint32_t claim_binary(claim *subject, ir_op op, uint32_t a, uint32_t b) {
    ir_type type = claim_type(subject, a);
    if (op == CLAIM_SAME)
        return push_operator(subject, op, ir_mask_type(type), (uint32_t[]){a, b}, 2);
    bool is_test = ir_ops[op].typing == TYPING_INT_TEST || ir_ops[op].typing == TYPING_FLOAT_TEST;
    return claim_add(subject, op, is_test ? ir_mask_type(type) : type, (uint32_t[]){a, b});
}

uint32_t claim_ternary(claim *subject, ir_op op, uint32_t a, uint32_t b, uint32_t c) {
    return claim_add(subject, op, claim_type(subject, ir_ops[op].typing == TYPING_CARRY_OUT ? c : b),
                     (uint32_t[]){a, b, c});
}

uint32_t claim_or(claim *subject, uint32_t a, uint32_t b) {
    return a == CLAIM_NONE ? b : b == CLAIM_NONE ? a : claim_binary(subject, IR_OR, a, b);
}

bool claim_makes_nan(ir_op op) {
    return op == IR_FPEXT || op == IR_FPTRUNC ||
           (op < IR_GENERIC_OPS && ir_ops[op].typing == TYPING_FLOAT && op != IR_FNEG && op != IR_FABS &&
            op != IR_COPYSIGN);
}

static uint32_t build_constant(void *context, ir_type type, uint128 lane) {
    return claim_constant(context, type, lane);
}

static uint32_t build_node(void *context, ir_op op, ir_type type, const uint32_t *args) {
    return claim_add(context, op, type, args);
}

uint32_t claim_add(claim *subject, ir_op op, ir_type type, const uint32_t *args) {
    if (op == IR_VSCALE)
        return claim_binary(subject, IR_MUL, args[0], claim_constant(subject, type, CLAIM_VSCALE));
    type = ir_at_vscale(type, CLAIM_VSCALE);
    const rule_operator *known = &subject->set->operators.items[op];
    term_builder builder = {.constant = build_constant, .node = build_node, .context = subject};
    ir_type types[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < known->info.arity; i++)
        types[i] = claim_type(subject, args[i]);
    uint32_t expanded = op == IR_KEEP ? args[0] : 0; /* it only forces a value to be computed */
    if (op == IR_KEEP || operator_expand(subject->set, op, type, args, types, &builder, &expanded))
        return expanded;
    if (op == IR_RMW || op == IR_CMPXCHG) {
        uint32_t old = claim_add(subject, IR_LOAD, atomic_value_type(op, types[2]), args);
        uint32_t updated = atomic_update(op, old, args, types, &builder);
        uint32_t state = claim_add(subject, IR_STORE, IR_STATE, (uint32_t[]){args[0], args[1], updated, args[3]});
        subject->nodes.items[state].returned = old;
        return state;
    }
    uint32_t returned = op == IR_RETURNED ? subject->nodes.items[args[0]].returned : 0;
    if (returned && claim_type(subject, returned) == type)
        return returned;
    bool drops_descriptor = op == IR_LOAD || op == IR_STORE;
    return push_operator(subject, op, type, args, (uint8_t)(known->info.arity - drops_descriptor));
}

/* A variable may occur bare in one place and name an operator in another. */
static void find_definitions(const term *node, const term **definitions) {
    if (node->kind != TERM_OPERATOR)
        return;
    definitions[node->variable] = node;
    for (uint32_t i = 0; i < node->arity; i++)
        find_definitions(node->args[i], definitions);
}

static uint32_t add_pattern(claim *subject, uint16_t variable, const term **definitions) {
    if (subject->of_variable[variable] != CLAIM_NONE)
        return subject->of_variable[variable];
    const term *node = definitions[variable];
    ir_type type = subject->env.types[variable];
    definitions[variable] = NULL;
    if (!node)
        return subject->of_variable[variable] =
                   push(subject, (claim_node){.op = IR_INPUT, .type = type, .variable = variable});
    uint32_t args[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < node->arity; i++)
        args[i] = add_pattern(subject, node->args[i]->variable, definitions);
    subject->approximate |= (node->flags & (IR_AFN | IR_REASSOC)) != 0;
    return subject->of_variable[variable] = claim_add(subject, node->op, type, args);
}

claim claim_of_patterns(arena *mem, const rule_set *set, const partial_env *env, const term_vec *patterns) {
    claim subject = {.mem = mem, .set = set, .env = *env};
    memset(subject.of_variable, 0xff, sizeof subject.of_variable);
    const term *definitions[RULE_MAX_VARIABLES] = {0};
    vec_each (pattern, patterns)
        find_definitions(*pattern, definitions);
    vec_each (pattern, patterns)
        add_pattern(&subject, (*pattern)->variable, definitions);
    subject.pattern_end = subject.nodes.count;
    return subject;
}

/* Bit k of `choices` picks the operand of the kth `either`. */
typedef struct {
    uint32_t choices, count;
    uint32_t named[RULE_MAX_VARIABLES];
} result_state;

static uint32_t add_result_constant(claim *subject, const term *node, ir_type type) {
    int128 number = 0;
    if (!ir_size(type))
        return CLAIM_NONE;
    if (partial_eval(&subject->env, node->value, &number))
        return constant_fits(type, number) ? claim_constant(subject, type, (uint128)number) : CLAIM_NONE;
    return push(subject, (claim_node){.op = IR_CONST, .type = type, .formula = node->value});
}

/* CLAIM_NONE if it is ill-typed, or a type is undecided. */
static uint32_t add_result(claim *subject, const term *node, result_state *state) {
    if (node->kind == TERM_VARIABLE)
        return state->named[node->variable];
    uint32_t args[IR_MAX_ARITY] = {0};
    ir_type types[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; node->kind == TERM_OPERATOR && i < node->arity; i++) {
        if ((args[i] = add_result(subject, node->args[i], state)) == CLAIM_NONE)
            return CLAIM_NONE;
        types[i] = claim_type(subject, args[i]);
    }
    ir_type type = node->fixed_type;
    if ((!type && !partial_type(&subject->env, node->type, &type)) ||
        ir_size(ir_at_vscale(type, CLAIM_VSCALE)) > IR_DATUM_BITS)
        return CLAIM_NONE;
    if (subject->env.pin_count && !node->fixed_type)
        vec_push(subject->mem, &subject->result_types, (type_pin){node->type, type});
    uint32_t built = CLAIM_NONE;
    if (node->kind == TERM_CONSTANT)
        built = add_result_constant(subject, node, type);
    else if (operator_accepts(subject->set, node->op, ir_at_vscale(type, CLAIM_VSCALE), types))
        built = node->op == IR_EITHER ? args[state->choices >> state->count++ & 1]
                                      : claim_add(subject, node->op, type, args);
    if (node->variable != RULE_NONE) {
        state->named[node->variable] = built;
        subject->env.types[node->variable] = type;
    }
    return built;
}

void claim_add_results(claim *subject) {
    const rule *entry = subject->env.entry;
    ir_type type = ir_at_vscale(subject->env.types[entry->patterns.items[0]->variable], CLAIM_VSCALE);
    result_state state = {0};
    memcpy(state.named, subject->of_variable, sizeof state.named);
    for (uint32_t index = 0; index < entry->results.count; index++) {
        state.choices = 0;
        do {
            state.count = 0;
            uint32_t result = add_result(subject, entry->results.items[index], &state);
            if (result == CLAIM_NONE || claim_type(subject, result) != type)
                break;
            vec_push(subject->mem, &subject->goals, (claim_goal){index, result, claim_stands_for(subject, result)});
        } while (++state.choices < 1U << state.count);
    }
}

void claim_keep_one_lane(claim *subject) {
    vec_each (node, &subject->nodes) {
        bool same_lanes =
            node->op == IR_BITCAST && ir_lanes(node->type) == ir_lanes(claim_type(subject, node->args[0]));
        if (node->op > IR_INPUT && node->op < CLAIM_NAN && !ir_is_lane_wise(node->op) && !same_lanes)
            return;
    }
    vec_each (node, &subject->nodes)
        node->type = ir_lane_type(node->type);
}
