/* Whole values and memory. */
#include "ir/bits.h"
#include "ir/eval_parts.h"
#include "rules/prove/smt.h"

typedef struct {
    smt *s;
    const claim *subject;
    smt_value *values;
    smt_scope *scope;
    Z3_ast *wholes;     /* of the nodes that were not encoded lane by lane */
    bool ignores_lanes; /* so that all types of one size give one formula */
} encoder;

enum { TOKEN_BITS = 8 };

static Z3_sort sort_of(const smt *s, ir_type type) {
    return Z3_mk_bv_sort(s->z3, type == IR_STATE ? TOKEN_BITS : ir_size(type));
}

static Z3_ast whole(const encoder *e, uint32_t node) {
    if (e->wholes[node])
        return e->wholes[node];
    Z3_ast joined = e->values[node][0];
    for (uint32_t lane = 1; lane < ir_lanes(claim_type(e->subject, node)); lane++)
        joined = Z3_mk_concat(e->s->z3, e->values[node][lane], joined);
    return joined;
}

/* Looks through the stores that made a state, down to one of which nothing is known. */
static Z3_ast read_byte(const encoder *e, uint32_t state, Z3_ast address) {
    const smt *s = e->s;
    const claim_node *store = &e->subject->nodes.items[state];
    if (store->op != IR_STORE)
        return smt_unknown(s, "byte", sort_of(s, IR_I8), (Z3_ast[]){whole(e, state), smt_resize(s, address, 64, false)},
                           2, false);
    Z3_ast value = whole(e, store->args[2]);
    uint32_t bits = smt_width(s, address);
    Z3_ast offset =
        Z3_simplify(s->z3, Z3_mk_bvsub(s->z3, address, smt_resize(s, whole(e, store->args[1]), bits, false)));
    uint64_t known = 0;
    if (Z3_is_numeral_ast(s->z3, offset) && Z3_get_numeral_uint64(s->z3, offset, &known))
        return known < smt_width(s, value) / 8 ? smt_slice(s, value, 8 * (uint32_t)known, 8)
                                               : read_byte(e, store->args[0], address);
    uint32_t bytes = smt_width(s, value) / 8;
    Z3_ast index = smt_slice(s, offset, 0, ir_bit_length(bytes));
    Z3_ast byte = smt_number(s, 0, 8);
    for (uint32_t i = 0; i < bytes; i++)
        byte = Z3_mk_ite(s->z3, Z3_mk_eq(s->z3, index, smt_number(s, i, ir_bit_length(bytes))),
                         smt_slice(s, value, 8 * i, 8), byte);
    return Z3_mk_ite(s->z3, Z3_mk_bvult(s->z3, offset, smt_number(s, bytes, bits)), byte,
                     read_byte(e, store->args[0], address));
}

static Z3_ast load(const encoder *e, const claim_node *node) {
    Z3_ast base = whole(e, node->args[1]);
    Z3_ast value = NULL;
    for (uint32_t i = 0; i < ir_size(node->type) / 8; i++) {
        Z3_ast byte =
            read_byte(e, node->args[0], Z3_mk_bvadd(e->s->z3, base, smt_number(e->s, i, smt_width(e->s, base))));
        value = value ? Z3_mk_concat(e->s->z3, byte, value) : byte;
    }
    return value;
}

/* An operator that is encoded on all of a value's bits at once. */
static Z3_ast encode_whole(const encoder *e, const claim_node *node) {
    const smt *s = e->s;
    Z3_ast args[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < node->arity; i++)
        args[i] = whole(e, node->args[i]);
    uint32_t size = ir_size(node->type);
    switch (node->op) {
    case IR_INPUT: return smt_variable(s, SMT_VALUE_PREFIX, node->variable, size);
    case IR_BITCAST:
    case IR_LO: return smt_slice(s, args[0], 0, size);
    case IR_HI: return smt_slice(s, args[0], smt_width(s, args[0]) - size, size);
    case IR_PAIR: return Z3_mk_concat(s->z3, args[1], args[0]);
    case IR_LOAD: return load(e, node);
    default: break;
    }
    /* Different stores can make the same state, but their tokens differ. */
    e->s->unreadable |= node->op != IR_STORE && node->arity && e->subject->nodes.items[node->args[0]].op == IR_STORE;
    const ir_op_info *info = &e->subject->set->operators.items[node->op].info;
    const char *name = arena_printf(s->mem, "%s:%s", info->name, ir_type_name(node->type).chars);
    return smt_unknown(s, name, sort_of(s, node->type), args, node->arity, info->properties & OP_COMMUTES);
}

/* The lane that `index` names among those of one or two nodes; 0 past the last. */
static Z3_ast pick_lane(const encoder *e, const uint32_t *nodes, uint32_t count, Z3_ast index) {
    ir_type type = claim_type(e->subject, nodes[0]);
    uint32_t lanes = ir_lanes(type);
    Z3_ast picked = smt_number(e->s, 0, ir_bits(type));
    unsigned known = 0;
    index = Z3_simplify(e->s->z3, index);
    if (Z3_is_numeral_ast(e->s->z3, index) && Z3_get_numeral_uint(e->s->z3, index, &known))
        return known < count * lanes ? e->values[nodes[known / lanes]][known % lanes] : picked;
    for (uint32_t i = 0; i < count * lanes; i++) {
        Z3_ast named = Z3_mk_eq(e->s->z3, index, smt_number(e->s, i, smt_width(e->s, index)));
        picked = Z3_mk_ite(e->s->z3, named, e->values[nodes[i / lanes]][i % lanes], picked);
    }
    return picked;
}

static Z3_ast reduce(const encoder *e, const claim_node *node) {
    static const ir_op guards[] = {IR_ADD, IR_MUL, IR_AND, IR_OR, IR_XOR, IR_UMIN, IR_UMAX, IR_SMIN, IR_SMAX};
    uint32_t count = ir_lanes(claim_type(e->subject, node->args[0]));
    Z3_ast *parts = arena_copy(e->s->mem, e->values[node->args[0]], count * sizeof(Z3_ast));
    /* Folds the upper part onto the lower, as rules and processors do. */
    while (count > 1) {
        uint32_t lower = ir_lanes(ir_lo_type(ir_vector(node->type, count)));
        for (uint32_t i = lower; i < count; i++)
            parts[i - lower] = smt_lane(e->s, guards[node->op - IR_REDUCE_ADD], node->type, node->type,
                                        (Z3_ast[]){parts[i - lower], parts[i]});
        count = lower;
    }
    return parts[0];
}

Z3_ast smt_constant_variable(const smt *s, uint32_t variable, ir_type type) {
    return smt_variable(s, "constant", variable, ir_bits(type) < 128 ? ir_bits(type) : 128);
}

static Z3_ast input_lane(const encoder *e, const claim_node *node, uint32_t lane) {
    const partial_env *env = &e->subject->env;
    uint32_t bits = ir_bits(node->type);
    if (node->type == IR_STATE)
        return smt_variable(e->s, "state", node->variable, TOKEN_BITS);
    if (env->known >> node->variable & 1)
        return smt_number(e->s, (uint128)env->numbers[node->variable], bits);
    if (env->entry->variables.items[node->variable].kind == VARIABLE_CONSTANT)
        return smt_resize(e->s, smt_constant_variable(e->s, node->variable, node->type), bits, false);
    if (e->ignores_lanes)
        return NULL;
    return smt_variable(e->s, SMT_VALUE_PREFIX, lane * RULE_MAX_VARIABLES + node->variable, bits);
}

/* Any address, as an offset from that of the last store, so that the distances to other stores simplify. */
static Z3_ast any_address(const encoder *e, const claim_node *node) {
    for (uint32_t i = 0; i < 2; i++) {
        const claim_node *store = &e->subject->nodes.items[node->args[i]];
        if (store->op != IR_STORE)
            continue;
        Z3_ast base = whole(e, store->args[1]);
        return Z3_mk_bvadd(e->s->z3, base, smt_variable(e->s, "offset", 0, smt_width(e->s, base)));
    }
    return smt_variable(e->s, "offset", 0, 64);
}

/* Two states are the same if they agree at an address that the solver picks. */
static Z3_ast sameness(const encoder *e, const claim_node *node, uint32_t lane) {
    Z3_ast a = e->values[node->args[0]][lane];
    Z3_ast b = e->values[node->args[1]][lane];
    if (claim_type(e->subject, node->args[0]) == IR_STATE) {
        Z3_ast address = any_address(e, node);
        a = read_byte(e, node->args[0], address);
        b = read_byte(e, node->args[1], address);
    }
    return a == b ? smt_number(e->s, 1, 1) : smt_bit(e->s, Z3_mk_eq(e->s->z3, a, b));
}

/* NULL if the node is not encoded lane by lane. */
static Z3_ast encode_lane(const encoder *e, const claim_node *node, uint32_t lane) {
    smt *s = e->s;
    const uint32_t *args = node->args;
    ir_type first = node->arity ? claim_type(e->subject, args[0]) : IR_NO_TYPE;
    if (ir_is_lane_wise(node->op)) {
        Z3_ast operands[IR_MAX_ARITY] = {0};
        for (uint32_t i = 0; i < node->arity; i++)
            operands[i] = e->values[args[i]][lane];
        return smt_lane(s, node->op, ir_lane_type(node->type), ir_lane_type(first), operands);
    }
    bool keeps_lanes = ir_bits(first) == ir_bits(node->type);
    switch (node->op) {
    case IR_INPUT: return input_lane(e, node, lane);
    case IR_CONST:
        return node->formula ? smt_constant(e->scope, node->formula, node->type)
                             : smt_number(s, node->constant, ir_bits(node->type));
    case CLAIM_NAN: return smt_made_nan(s, ir_bits(node->type));
    case CLAIM_SAME: return sameness(e, node, lane);
    case IR_BITCAST:
    case IR_LO: return keeps_lanes ? e->values[args[0]][lane] : NULL;
    case IR_HI: return keeps_lanes ? e->values[args[0]][ir_lanes(first) - ir_lanes(node->type) + lane] : NULL;
    case IR_PAIR:
        if (!keeps_lanes)
            return NULL;
        return lane < ir_lanes(first) ? e->values[args[0]][lane] : e->values[args[1]][lane - ir_lanes(first)];
    case IR_SPLAT: return e->values[args[0]][0];
    case IR_EXTRACT: return pick_lane(e, args, 1, e->values[args[1]][0]);
    case IR_INSERT:
        return Z3_mk_ite(s->z3, Z3_mk_eq(s->z3, e->values[args[2]][0], smt_number(s, lane, 32)), e->values[args[1]][0],
                         e->values[args[0]][lane]);
    case IR_LANES_AT: return pick_lane(e, args, 1, smt_resize(s, e->values[args[1]][lane], 64, false));
    case IR_RAMP: return Z3_mk_bvmul(s->z3, e->values[args[0]][lane], smt_number(s, lane, ir_bits(node->type)));
    case IR_SHUFFLE: return pick_lane(e, args, 2, smt_slice(s, e->values[args[2]][0], 8 * lane, 8));
    default: return node->op >= IR_REDUCE_ADD && node->op <= IR_REDUCE_SMAX ? reduce(e, node) : NULL;
    }
}

static smt_value encode_node(const encoder *e, const claim_node *node) {
    Z3_ast *lanes = ARENA_ARRAY(e->s->mem, Z3_ast, ir_lanes(node->type));
    Z3_ast joined = NULL;
    for (uint32_t lane = 0; lane < ir_lanes(node->type); lane++) {
        lanes[lane] = lane && node->op == IR_CONST ? lanes[0] : encode_lane(e, node, lane);
        if (lanes[lane])
            continue;
        joined = joined ? joined : encode_whole(e, node);
        lanes[lane] =
            node->type == IR_STATE ? joined : smt_slice(e->s, joined, lane * ir_bits(node->type), ir_bits(node->type));
    }
    e->wholes[node - e->subject->nodes.items] = joined;
    return lanes;
}

static bool only_stores_vectors(const claim *subject) {
    bool stores = false;
    vec_each (node, &subject->nodes) {
        stores |= node->op == IR_STORE;
        bool has_vector = ir_is_vector(node->type) || (node->arity && ir_is_vector(claim_type(subject, node->args[0])));
        if (has_vector && node->op != IR_INPUT && node->op != IR_LOAD)
            return false;
    }
    return stores;
}

const smt_value *smt_encode(smt *s, const claim *subject) {
    encoder e = {.s = s, .subject = subject, .values = ARENA_ARRAY(s->mem, smt_value, subject->nodes.count)};
    e.wholes = ARENA_ARRAY(s->mem, Z3_ast, subject->nodes.count);
    e.ignores_lanes = only_stores_vectors(subject);
    e.scope = smt_scope_new(s, subject, e.values);
    for (uint32_t i = 0; i < subject->pattern_end; i++)
        e.values[i] = encode_node(&e, &subject->nodes.items[i]);
    smt_assume_guards(e.scope);
    for (uint32_t i = subject->pattern_end; i < subject->nodes.count; i++)
        e.values[i] = encode_node(&e, &subject->nodes.items[i]);
    return e.values;
}

ir_datum smt_model_value(const smt *s, Z3_model model, smt_value value, ir_type type) {
    ir_datum datum = {.type = type};
    for (uint32_t lane = 0; lane < ir_lanes(type); lane++) {
        for (uint32_t at = 0; at < ir_bits(type); at += 64) {
            ir_datum word = {.type = ir_int(ir_bits(type) - at < 64 ? ir_bits(type) - at : 64)};
            Z3_ast number = NULL;
            if (Z3_model_eval(s->z3, model, smt_slice(s, value[lane], at, ir_bits(word.type)), true, &number) &&
                Z3_is_numeral_ast(s->z3, number))
                (void)Z3_get_numeral_uint64(s->z3, number, word.words);
            ir_datum_insert(&datum, lane * ir_bits(type) + at, &word);
        }
    }
    return datum;
}
