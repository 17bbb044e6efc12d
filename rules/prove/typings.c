#include "rules/prove/typings.h"

#include "rules/lengths.h"
#include "rules/meaning.h"

#include <stdlib.h>

static const char *const usual_types[] = {
    "i1",   "i5",    "i8",    "i16",   "i24",   "i32",   "i64",   "i72",    "i128",  "i256",  "f16",
    "f32",  "f64",   "f128",  "v2i1",  "v2i8",  "v2i16", "v2i32", "v2i64",  "v2f16", "v2f32", "v2f64",
    "v3i1", "v3i32", "v3f32", "v4i1",  "v4i8",  "v4i16", "v4i32", "v4i64",  "v4f16", "v4f32", "v4f64",
    "v8i1", "v8i8",  "v8i16", "v8i32", "v8f16", "v16i1", "v16i8", "v16i16", "v32i8",
};

/* For entries that speak of them. */
static const char *const scalable_types[] = {
    "nxv2i1",   "nxv4i1",  "nxv8i1",  "nxv16i1",  "nxv32i1", "nxv2i8",  "nxv4i8",  "nxv8i8",  "nxv16i8", "nxv32i8",
    "nxv2i16",  "nxv4i16", "nxv8i16", "nxv16i16", "nxv2i32", "nxv4i32", "nxv8i32", "nxv2i64", "nxv4i64", "nxv16i24",
    "nxv16i32", "nxv2f16", "nxv4f16", "nxv8f16",  "nxv2f32", "nxv4f32", "nxv8f32", "nxv2f64", "nxv4f64",
};

static void add_candidate(arena *mem, type_list *types, ir_type type) {
    vec_each (other, types) {
        if (*other == type)
            return;
    }
    vec_push(mem, types, type);
}

static void add_named_types(arena *mem, type_list *types, const expr *formula) {
    ir_type type = formula->kind == EXPR_NUMBER ? expr_number_type(formula->number) : IR_NO_TYPE;
    if (ir_size(type) && ir_size(type) <= IR_DATUM_BITS && !ir_is_scalable(type))
        add_candidate(mem, types, type);
    for (uint32_t i = 0; i < formula->arg_count; i++)
        add_named_types(mem, types, formula->args[i]);
}

type_list candidate_types(arena *mem, const guard_vec *guards, bool every_width) {
    type_list types = {0};
    for (size_t i = 0; i < COUNT_OF(usual_types); i++)
        vec_push(mem, &types, ir_type_parse(usual_types[i], strlen(usual_types[i])));
    for (size_t i = guards_mention_scalable(guards) ? 0 : SIZE_MAX; i < COUNT_OF(scalable_types); i++)
        vec_push(mem, &types, ir_type_parse(scalable_types[i], strlen(scalable_types[i])));
    vec_each (guard, guards)
        add_named_types(mem, &types, guard->value);
    if (!every_width)
        return types;
    for (uint32_t bits = 2; bits <= 130; bits++)
        add_candidate(mem, &types, ir_int(bits));
    static const ir_type lanes[] = {IR_I1, IR_I8, IR_I16, IR_I32, IR_I64, IR_I128, IR_F16, IR_F32, IR_F64, IR_F128};
    static const uint32_t counts[] = {2, 3, 4, 6, 8, 16, 32};
    for (size_t i = 0; i < COUNT_OF(lanes); i++)
        for (size_t j = 0; j < COUNT_OF(counts) && ir_bits(lanes[i]) * counts[j] <= IR_DATUM_BITS; j++)
            add_candidate(mem, &types, ir_vector(lanes[i], counts[j]));
    for (uint32_t count = 2; count <= 4; count *= 2) {
        add_candidate(mem, &types, ir_vector(ir_int(5), count));
        add_candidate(mem, &types, ir_vector(ir_int(24), count));
    }
    return types;
}

partial_env typing_env(const rule *entry, const guard_vec *guards, const typing *chosen) {
    partial_env env = {.entry = entry, .guards = guards};
    memcpy(env.types, chosen->types, sizeof env.types);
    return env;
}

/* One occurrence of a term, in preorder. */
typedef struct {
    const term *node, *parent;
    uint32_t position;
} occurrence;

typedef struct {
    arena *mem;
    const rule_set *set;
    const type_list *candidates;
    VEC(occurrence) order;
    partial_env env;
    typing_vec found;
} search;

static void list_occurrences(search *state, const term *node, const term *parent, uint32_t position) {
    vec_push(state->mem, &state->order, (occurrence){node, parent, position});
    for (uint32_t i = 0; node->kind == TERM_OPERATOR && i < node->arity; i++)
        list_occurrences(state, node->args[i], node, i);
}

static bool is_descriptor(ir_op op, uint32_t position) {
    return op == IR_SYMBOL || op == IR_SLOT ||
           ((op == IR_FENCE || op == IR_LIFETIME_START || op == IR_LIFETIME_END) && position == 1) ||
           (op == IR_LOAD && position == 2) || (op >= IR_STORE && op <= IR_CMPXCHG && position == 3);
}

static bool is_address(const occurrence *at) {
    if (at->node->kind == TERM_OPERATOR && (at->node->op == IR_SYMBOL || at->node->op == IR_SLOT))
        return true;
    return at->parent && at->position == 1 &&
           ((at->parent->op >= IR_LOAD && at->parent->op <= IR_CMPXCHG) || at->parent->op == IR_DISPATCH);
}

/* The type that an operator's typing gives an operand, from the result and the first operand; else IR_NO_TYPE. */
static ir_type implied_type(ir_op op, uint32_t position, ir_type result, ir_type first) {
    if (is_descriptor(op, position))
        return IR_I64;
    switch ((ir_typing)ir_ops[op].typing) {
    case TYPING_SAME:
    case TYPING_INT:
    case TYPING_FLOAT: return result;
    case TYPING_INT_TEST:
    case TYPING_FLOAT_TEST: return position ? first : IR_NO_TYPE;
    case TYPING_CARRY_IN: return position == 2 ? ir_mask_type(result) : result;
    case TYPING_CARRY_OUT: return position == 2 ? result : position ? first : IR_NO_TYPE;
    case TYPING_SELECT: return position ? result : ir_mask_type(result);
    case TYPING_PAIR: return position ? ir_hi_type(result) : ir_lo_type(result);
    case TYPING_SPLAT: return ir_lane_type(result);
    case TYPING_LANE: return position ? IR_I32 : IR_NO_TYPE;
    case TYPING_INSERT: return position == 2 ? IR_I32 : position ? ir_lane_type(result) : result;
    case TYPING_SHUFFLE: return position == 2 ? IR_I128 : position ? first : IR_NO_TYPE;
    case TYPING_EFFECT: return !position ? IR_STATE : op == IR_BRANCH ? IR_I1 : IR_NO_TYPE;
    default: return !position && (op == IR_LOAD || op == IR_RETURNED) ? IR_STATE : IR_NO_TYPE;
    }
}

static bool definition_may_accept(const search *state, const term *parent, uint32_t position) {
    const rule *definition = state->set->operators.items[parent->op].definition;
    partial_env env = {.entry = definition, .guards = &definition->guards};
    env.types[definition->gives.items[0]] = state->env.types[parent->variable];
    for (uint32_t i = 0; i <= position; i++) {
        const term *parameter = definition->patterns.items[i];
        env.types[parameter->variable] = state->env.types[parent->args[i]->variable];
        if (parameter->fixed_type && parameter->fixed_type != env.types[parameter->variable])
            return false;
    }
    return partial_check_guards(&env);
}

/* Whether `parent` can be well-typed, given its operands up to `position`. */
static bool may_accept(const search *state, const term *parent, uint32_t position) {
    if (parent->op >= IR_GENERIC_OPS && position + 1 < parent->arity)
        return definition_may_accept(state, parent, position);
    const ir_type *types = state->env.types;
    ir_type result = types[parent->variable];
    ir_type operands[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < parent->arity; i++) {
        operands[i] =
            i <= position ? types[parent->args[i]->variable] : implied_type(parent->op, i, result, operands[0]);
        if (!operands[i])
            return true;
    }
    return operator_accepts(state->set, parent->op, result, operands);
}

/* A rule's addresses all have one width. */
static bool suits_address(const search *state, uint32_t index, ir_type type) {
    for (uint32_t i = 0; i < index; i++)
        if (is_address(&state->order.items[i]))
            return type == state->env.types[state->order.items[i].node->variable];
    return type == IR_I32 || type == IR_I64;
}

static bool is_odd(ir_type type) {
    uint32_t bits = ir_bits(type);
    return bits > 128 || (bits & (bits - 1)) != 0;
}

static void assign_from(search *state, uint32_t index, uint32_t odd_width);

static void try_type(search *state, uint32_t index, ir_type type, uint32_t odd_width) {
    const occurrence *at = &state->order.items[index];
    ir_type *slot = &state->env.types[at->node->variable];
    ir_type before = *slot;
    if ((before && before != type) || (at->node->fixed_type && at->node->fixed_type != type) ||
        (is_address(at) && !suits_address(state, index, type)) || (at->node->kind == TERM_CONSTANT && type == IR_STATE))
        return;
    *slot = type;
    bool leaf_operator = at->node->kind == TERM_OPERATOR && !at->node->arity;
    if ((!at->parent || may_accept(state, at->parent, at->position)) &&
        (!leaf_operator || may_accept(state, at->node, 0)) && (before || partial_check_guards(&state->env)))
        assign_from(state, index + 1, odd_width);
    *slot = before;
}

static ir_type forced_type(const search *state, const occurrence *at) {
    const ir_type *types = state->env.types;
    if (types[at->node->variable] || at->node->fixed_type)
        return types[at->node->variable] ? types[at->node->variable] : at->node->fixed_type;
    if (!at->parent || at->parent->op >= IR_GENERIC_OPS)
        return IR_NO_TYPE;
    return implied_type(at->parent->op, at->position, types[at->parent->variable],
                        types[at->parent->args[0]->variable]);
}

static void assign_from(search *state, uint32_t index, uint32_t odd_width) {
    enum { MOST_TYPINGS = 20000 };
    if (index == state->order.count) {
        typing complete;
        memcpy(complete.types, state->env.types, sizeof complete.types);
        vec_push(state->mem, &state->found, complete);
        return;
    }
    ir_type forced = forced_type(state, &state->order.items[index]);
    if (forced) {
        try_type(state, index, forced, odd_width);
        return;
    }
    vec_each (type, state->candidates) {
        if (state->found.count < MOST_TYPINGS && (!is_odd(*type) || !odd_width || odd_width == ir_bits(*type)))
            try_type(state, index, *type, is_odd(*type) ? ir_bits(*type) : odd_width);
    }
    if (!state->order.items[index].parent || state->order.items[index].parent->op >= IR_GENERIC_OPS)
        try_type(state, index, IR_STATE, odd_width);
}

static uint64_t weight(const typing *chosen) {
    uint64_t lanes = 0;
    uint64_t bits = 0;
    for (uint32_t i = 0; i < RULE_MAX_VARIABLES; i++) {
        lanes += ir_lanes(chosen->types[i]);
        bits += ir_bits(chosen->types[i]);
    }
    return bits << 32 | lanes;
}

static int narrowest_first(const void *first, const void *second) {
    uint64_t a = weight(first);
    uint64_t b = weight(second);
    return a != b ? (a > b) - (a < b) : memcmp(first, second, sizeof(typing));
}

typing_vec pattern_typings(arena *mem, const rule_set *set, const rule *entry, const term_vec *patterns,
                           const guard_vec *guards, const type_list *candidates) {
    search state = {.mem = mem, .set = set, .candidates = candidates, .env = {.entry = entry, .guards = guards}};
    vec_each (pattern, patterns)
        list_occurrences(&state, *pattern, NULL, 0);
    assign_from(&state, 0, 0);
    if (state.found.count)
        qsort(state.found.items, state.found.count, sizeof(typing), narrowest_first);
    return state.found;
}
