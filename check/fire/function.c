/* Builds the IR function that tests an instance. It is one block, which a loop follows if some value must vary. */
#include "check/fire/parts.h"
#include "rules/meaning.h"

enum { FIRST_ADDRESS = 0x1000, LOG_SPACING = 7 };

typedef struct {
    const rule_instance *instance;
    ir_function *function;
    rule_binding bindings[RULE_MAX_VARIABLES]; /* `value` is IR_NONE until it is built */
    ir_value state;
} builder;

static ir_value add_node(void *context, ir_op op, ir_type type, const ir_value *args) {
    builder *build = context;
    ir_function *function = build->function;
    ir_value value = function->nodes.count;
    ir_node node = {.op = op, .type = type, .block = function->blocks.count - 1, .source = value};
    node.arity = build->instance->rules->operators.items[op].info.arity;
    memcpy(node.args, args, node.arity * sizeof *args);
    vec_push(function->mem, &function->nodes, node);
    if (type == IR_STATE)
        build->state = value;
    return value;
}
#define ADD(build, op, type, ...) add_node((build), (op), (type), (const ir_value[IR_MAX_ARITY]){__VA_ARGS__})

static ir_value add_constant(void *context, ir_type type, uint128 lane) {
    builder *build = context;
    ir_value value = ADD(build, IR_CONST, type, 0);
    vec_last(&build->function->nodes).constant = lane;
    return value;
}

static void start_block(builder *build) {
    ir_function *function = build->function;
    vec_push(
        function->mem, &function->blocks,
        (ir_block){
            .frequency = 1, .first = function->nodes.count, .condition = IR_NONE, .layout = function->blocks.count});
    ADD(build, IR_START, IR_STATE, 0);
}

/* `next` is IR_NONE to return. */
static void end_block(builder *build, uint32_t next) {
    ir_block *block = &vec_last(&build->function->blocks);
    block->end = build->function->nodes.count;
    block->state = build->state;
    block->ending = next == IR_NONE ? IR_END_RETURN : IR_END_JUMP;
    if (next != IR_NONE)
        vec_push(build->function->mem, &block->successors, (ir_edge){next, 1});
}

/* Each access has an address of its own. */
static ir_value new_address(builder *build) {
    uint32_t address = FIRST_ADDRESS + (build->function->nodes.count << LOG_SPACING);
    return add_constant(build, ir_int(build->instance->processor->pointer_bits), address);
}

static ir_value add_descriptor(builder *build, ir_access access) {
    access.index = IR_UNNAMED_ACCESS;
    access.log_alignment = LOG_SPACING;
    return add_constant(build, IR_I64, access.bits);
}

static void add_write(builder *build, ir_op op, ir_value value, ir_access access) {
    ir_value address = new_address(build);
    ir_value descriptor = add_descriptor(build, access);
    ADD(build, op, IR_STATE, build->state, address, value, descriptor);
}

/* Makes selection compute the value. A constant is computed only as an operand. */
static void keep(builder *build, ir_value value) {
    ir_node node = build->function->nodes.items[value];
    if (node.type == IR_STATE)
        return;
    if (build->instance->stores && ir_bits(node.type) % 8 == 0) {
        add_write(build, IR_STORE, value, (ir_access){0});
        return;
    }
    if (node.op == IR_CONST && ir_is_int(node.type))
        value = ADD(build, IR_UDIV, node.type, value, ADD(build, IR_PIN, node.type, value));
    ADD(build, IR_KEEP, IR_STATE, build->state, value);
}

static ir_value set_variable(builder *build, uint32_t variable, ir_value value) {
    ir_promise promise = {value, build->instance->facts[variable]};
    promise.facts.taints = 0;
    if (build->bindings[variable].type != IR_STATE)
        vec_push(build->function->mem, &build->function->promises, promise);
    return build->bindings[variable].value = value;
}

/* The pin hides the load from rules. */
static ir_value add_unknown(builder *build, ir_type type, bool diverges) {
    ir_type stored = ir_bits(type) % 8 ? ir_with_lane(type, ir_int((ir_bits(type) + 7) & ~7U)) : type;
    uint32_t space = diverges ? 0 : build->instance->processor->uniform_space;
    ir_value address = new_address(build);
    ir_value descriptor = add_descriptor(build, (ir_access){.space = space & 15, .invariant = !diverges});
    ir_value loaded = ADD(build, IR_LOAD, stored, build->state, address, descriptor);
    return ADD(build, IR_PIN, type, stored == type ? loaded : ADD(build, IR_TRUNC, type, loaded));
}

/* The flags cannot be loaded: they come from an operator that the target defines to compare two words. */
static ir_value add_leaf(builder *build, ir_type type, bool diverges) {
    const rule_set *rules = build->instance->rules;
    for (ir_op op = IR_GENERIC_OPS; ir_size(type) < 8 && type != IR_I1 && op < rules->operators.count; op++) {
        if (rules->operators.items[op].info.arity != 2 ||
            !operator_accepts(rules, op, type, (ir_type[]){IR_I32, IR_I32}))
            continue;
        ir_value first = add_unknown(build, IR_I32, diverges);
        return ADD(build, op, type, first, add_unknown(build, IR_I32, diverges));
    }
    return add_unknown(build, type, diverges);
}

/* Loads those that vary, or those that do not. Gives whether there are others. */
static bool load_leaves(builder *build, bool varying) {
    const rule_instance *instance = build->instance;
    bool has_others = false;
    for (uint32_t i = 0; i < RULE_MAX_VARIABLES; i++) {
        const rule_binding *binding = &build->bindings[i];
        if (!(instance->values >> i & 1) || instance->operators[i] || binding->is_constant || binding->type == IR_STATE)
            continue;
        uint8_t taints = instance->facts[i].taints;
        if (varying == ((taints & TAINT_VARYING) != 0))
            set_variable(build, i, add_leaf(build, binding->type, taints & TAINT_DIVERGENT));
        else
            has_others = true;
    }
    return has_others;
}

static ir_value add_pattern(builder *build, uint32_t variable) {
    rule_binding *binding = &build->bindings[variable];
    const term *node = build->instance->operators[variable];
    if (binding->value != IR_NONE)
        return binding->value;
    if (node && node->op == IR_RETURNED && !build->instance->operators[node->args[0]->variable])
        add_write(build, IR_RMW, add_constant(build, binding->type, 0), (ir_access){.ordering = IR_MONOTONIC});
    if (!node)
        return binding->value = binding->type == IR_STATE
                                    ? build->state
                                    : add_constant(build, binding->type, (uint128)binding->number);
    ir_value args[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < node->arity; i++)
        args[i] = add_pattern(build, node->args[i]->variable);
    ir_value value = add_node(build, node->op, binding->type, args);
    vec_last(&build->function->nodes).flags = node->flags;
    return set_variable(build, variable, value);
}

static void add_patterns(builder *build) {
    const rule_instance *instance = build->instance;
    vec_each (pattern, &instance->entry->patterns)
        keep(build, add_pattern(build, (*pattern)->variable));
    for (uint32_t i = 0; i < RULE_MAX_VARIABLES; i++)
        if ((instance->values >> i & 1) && !build->bindings[i].single_use && !build->bindings[i].is_constant)
            keep(build, build->bindings[i].value);
}

/* Builds the parts of the patterns that a result uses. */
static void add_reused(builder *build, const term *result) {
    if (result->kind == TERM_VARIABLE && (build->instance->values >> result->variable & 1))
        add_pattern(build, result->variable);
    for (uint32_t i = 0; result->kind == TERM_OPERATOR && i < result->arity; i++)
        add_reused(build, result->args[i]);
}

static void add_results(builder *build) {
    rule_env env = {build->bindings, build->instance->features};
    vec_each (result, &build->instance->entry->results) {
        add_reused(build, *result);
        keep(build, term_build(*result, &env, &(term_builder){add_constant, add_node, build}));
    }
}

static ir_function *build_function(arena *mem, const rule_instance *instance, void (*add_terms)(builder *build)) {
    ir_function *function = ARENA_NEW(mem, ir_function);
    *function = (ir_function){.mem = mem, .name = "test", .pointer_bits = instance->processor->pointer_bits};
    vec_push(mem, &function->symbols, (ir_symbol){.name = "object"});
    vec_push(mem, &function->slots, (ir_slot){.size = 1 << LOG_SPACING, .alignment = 16});
    builder build = {.instance = instance, .function = function};
    for (uint32_t i = 0; i < RULE_MAX_VARIABLES; i++) {
        build.bindings[i] = instance->bindings[i];
        build.bindings[i].value = IR_NONE;
    }
    start_block(&build);
    bool loops = load_leaves(&build, false);
    if (loops) {
        end_block(&build, 1);
        start_block(&build);
        load_leaves(&build, true);
    }
    add_terms(&build);
    end_block(&build, loops ? 1 : IR_NONE);
    ir_find_loops(function);
    return function;
}

ir_function *function_of_patterns(arena *mem, const rule_instance *instance) {
    return build_function(mem, instance, add_patterns);
}

ir_function *function_of_results(arena *mem, const rule_instance *instance) {
    return build_function(mem, instance, add_results);
}
