#include "bench/discover/components.h"

#include "bench/discover/price.h"
#include "ir/eval.h"
#include "rules/meaning.h"

#include <math.h>

static void add_type(arena *mem, type_list *types, ir_type type) {
    vec_each (each, types)
        if (*each == type)
            return;
    if (ir_bits(type) <= 64)
        vec_push(mem, types, type);
}

type_list component_types(arena *mem, const rule_set *rules, const expression *code) {
    type_list types = {0};
    vec_each (node, code)
        add_type(mem, &types, node->type);
    add_type(mem, &types, ir_mask_type(code->items[0].type));
    vec_each (bank, &rules->operand_classes)
        if (bank->kind == OPERAND_CLASS_PHYSICAL && !ir_is_vector(code->items[0].type))
            add_type(mem, &types, ir_int(bank->classes.items[0].bits));
    return types;
}

/* How the available instructions use one operator. */
typedef struct {
    bool is_used;
    bool varies[IR_MAX_ARITY]; /* some take another value than a constant there */
} operator_use;

static void note_uses(const term *node, operator_use *uses) {
    if (node->kind != TERM_OPERATOR)
        return;
    uses[node->op].is_used = true;
    for (uint32_t arg = 0; arg < node->arity; arg++) {
        uses[node->op].varies[arg] |= node->args[arg]->kind != TERM_CONSTANT;
        note_uses(node->args[arg], uses);
    }
}

static const operator_use *find_uses(arena *mem, const select_job *job) {
    const rule_set *rules = job->selector->rules;
    operator_use *uses = ARENA_ARRAY(mem, operator_use, rules->operators.count);
    vec_each (tile, &rules->rules)
        if ((*tile)->kind >= RULE_INST && rule_available(*tile, job->features))
            vec_each (output, &(*tile)->outputs)
                note_uses(output->meaning, uses);
    return uses;
}

typedef struct {
    arena *mem;
    const select_job *job;
    const rule_set *rules;
    const expression *code;
    type_list types;
    const operator_use *uses;
    component next;
    component_vec made;
} collector;

static bool has_operator(const expression *code, ir_op op) {
    vec_each (node, code)
        if (node->op == op)
            return true;
    return false;
}

static bool is_useful(const collector *self, ir_op op) {
    const rule_operator *entry = &self->rules->operators.items[op];
    if (has_operator(self->code, op))
        return entry->info.arity > 0;
    if (!entry->info.arity || entry->info.properties & OP_STAYS)
        return false;
    if (entry->definition)
        return self->uses[op].is_used && entry->definition->results.count;
    return op == IR_PAIR ? has_operator(self->code, IR_LO) : op == IR_BITCAST || ir_is_lane_wise(op);
}

/* Conditions take only logic, and the flags only the target's operators. */
static bool suits_types(const component *made) {
    ir_op op = made->op;
    ir_type operand = made->operand_types[op == IR_SELECT];
    if (op >= IR_GENERIC_OPS)
        return true;
    if (is_code(made->type) || (op == IR_BITCAST && operand == made->type))
        return false;
    return ir_bits(operand) > 1 || op == IR_AND || op == IR_OR || op == IR_XOR || ir_typing_of(op) == TYPING_CONVERT;
}

static operand_kind kind_of(const collector *self, uint32_t arg) {
    ir_op op = self->next.op;
    if (op >= IR_GENERIC_OPS && !self->uses[op].varies[arg])
        return OPERAND_IMMEDIATE;
    if (is_code(self->next.operand_types[arg]) || (op == IR_SELECT && arg == 0))
        return OPERAND_VARIABLE;
    return op >= IR_SHL && op <= IR_FSHR && arg + 1 == self->next.arity ? OPERAND_AMOUNT : OPERAND_ANY;
}

/* One use on inputs, except that the operands from `first_constant` on are 1. */
static window use_of(arena *mem, const component *made, uint32_t first_constant) {
    window use = {0};
    expression_node node = {.op = made->op, .arity = made->arity, .type = made->type};
    for (uint32_t arg = 0; arg < made->arity; arg++) {
        ir_type type = made->operand_types[arg];
        expression_node input = {arg, IR_INPUT, .type = type, .facts = ir_facts_unknown(type)};
        node.args[arg] =
            arg < first_constant ? expression_add(mem, &use.code, input) : expression_constant(mem, &use.code, type, 1);
    }
    vec_push(mem, &use.results, expression_add(mem, &use.code, node));
    return use;
}

/* Many of a target's operators have a meaning at more types than it has instructions for. The flags cannot be passed to
 * a function, so what has to do with them gets the benefit of the doubt. */
static bool is_selectable(const collector *self, const component *made) {
    bool has_flags = is_code(made->type);
    for (uint32_t arg = 0; arg < made->arity; arg++)
        has_flags |= is_code(made->operand_types[arg]);
    if (made->op < IR_GENERIC_OPS || has_flags)
        return true;
    /* Its operands after the second may have to be constants. */
    for (uint32_t inputs = made->arity; inputs >= 2 || inputs == made->arity; inputs--) {
        window use = use_of(self->mem, made, inputs);
        if (isfinite(window_price(self->job, &use).price))
            return true;
    }
    return false;
}

static void add_component(collector *self) {
    component made = self->next;
    for (uint32_t arg = 0; arg < made.arity; arg++)
        made.operand_kinds[arg] = kind_of(self, arg);
    window use = use_of(self->mem, &made, made.arity);
    if (!expression_expand(self->mem, self->rules, &use.code, use.results.items[0], made.arity, &made.plain))
        return;
    vec_each (each, &made.plain)
        if (ir_bits(each->type) > 64)
            return;
    made.steps = column_steps(&made.plain);
    if (is_selectable(self, &made))
        vec_push(self->mem, &self->made, made);
}

static void choose_types(collector *self, uint32_t arg) {
    component *next = &self->next;
    if (arg == next->arity || arg == IR_MAX_ARITY) {
        if (suits_types(next) && operator_accepts(self->rules, next->op, next->type, next->operand_types))
            add_component(self);
        return;
    }
    const rule *definition = self->rules->operators.items[next->op].definition;
    ir_type fixed = definition ? definition->patterns.items[arg]->fixed_type : IR_NO_TYPE;
    vec_each (type, &self->types) {
        next->operand_types[arg] = *type;
        if (fixed ? fixed == *type : !is_code(*type) && (!definition || ir_bits(*type) > 1))
            choose_types(self, arg + 1);
    }
}

component_vec components_for(arena *mem, const select_job *job, const expression *code) {
    const rule_set *rules = job->selector->rules;
    collector self = {mem, job, rules, code, component_types(mem, rules, code), .uses = find_uses(mem, job)};
    for (ir_op op = 0; op < rules->operators.count; op++) {
        const ir_op_info *info = &rules->operators.items[op].info;
        if (!is_useful(&self, op))
            continue;
        vec_each (type, &self.types) {
            self.next = (component){op, info->arity, info->properties & OP_COMMUTES, .type = *type};
            choose_types(&self, 0);
        }
    }
    return self.made;
}
