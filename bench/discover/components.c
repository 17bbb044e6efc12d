#include "bench/discover/components.h"

#include "select/hooks.h"

/* A constant this narrow, such as a condition code, takes every value. */
enum { MOST_CONSTANTS = 3, MOST_NUMBERS = 40, EXHAUSTED_BITS = 4 };

static void add_number(arena *mem, number_vec *numbers, uint64_t number) {
    vec_each (each, numbers)
        if (*each == number)
            return;
    if (numbers->count < MOST_NUMBERS)
        vec_push(mem, numbers, number);
}

static uint64_t truncated(uint64_t number, ir_type type) {
    return number & (uint64_t)ir_low_bits(ir_bits(type));
}

static void add_neighbours(arena *mem, number_vec *numbers, const expression_node *constant) {
    uint64_t c = constant->number;
    uint32_t bits = ir_bits(constant->type);
    uint64_t derived[] = {
        ~c,    -c,   c ? (uint64_t)__builtin_ctzll(c) : 0, c < bits ? bits - c : (uint64_t)__builtin_popcountll(c),
        c + 1, c - 1};
    for (size_t index = 0; index < COUNT_OF(derived); index++)
        add_number(mem, numbers, truncated(derived[index], constant->type));
}

static void add_combinations(arena *mem, number_vec *numbers, const expression_node *first, uint64_t b) {
    uint64_t a = first->number;
    uint64_t derived[] = {a + b, a - b, b < 64 ? a << b : a & b, b < 64 ? a >> b : a ^ b, a * b};
    for (size_t index = 0; index < COUNT_OF(derived); index++)
        add_number(mem, numbers, truncated(derived[index], first->type));
}

number_vec constants_near(arena *mem, const expression *formula) {
    number_vec numbers = {0};
    expression constants = {0};
    add_number(mem, &numbers, 0);
    add_number(mem, &numbers, 1);
    vec_each (node, formula) {
        add_number(mem, &numbers, node->op == IR_CONST ? node->number : ir_bits(node->type) - 1);
        if (node->op == IR_CONST)
            vec_push(mem, &constants, *node);
    }
    vec_each (first, &constants)
        add_neighbours(mem, &numbers, first);
    vec_each (first, &constants)
        vec_each (second, &constants)
            if (first != second)
                add_combinations(mem, &numbers, first, second->number);
    return numbers;
}

/* One output of a tile at one typing. */
typedef struct {
    arena *mem;
    const component_source *source;
    const expression *wanted;
    number_vec numbers;
    component_vec made;
    const rule *tile;
    const rule_output *output;
    rule_binding bindings[RULE_MAX_VARIABLES];
    index_vec inputs, constants; /* variables */
} instance;

static uint32_t position_in(arena *mem, index_vec *variables, uint32_t variable) {
    vec_each (each, variables)
        if (*each == variable)
            return (uint32_t)(each - variables->items);
    vec_push(mem, variables, variable);
    return variables->count - 1;
}

static void find_leaves(instance *self, const term *node) {
    if (node->kind != TERM_OPERATOR && !node->value)
        position_in(self->mem,
                    self->tile->variables.items[node->variable].operand_class == RULE_NONE ? &self->constants
                                                                                           : &self->inputs,
                    node->variable);
    for (uint32_t arg = 0; node->kind == TERM_OPERATOR && arg < node->arity; arg++)
        find_leaves(self, node->args[arg]);
}

static uint32_t add_term(instance *self, const term *node, const rule_env *env, expression *meaning) {
    const rule_binding *binding = &self->bindings[node->variable];
    expression_node made = {IR_CONST, .type = binding->type};
    if (node->kind == TERM_OPERATOR) {
        made.op = node->op;
        for (; made.arity < node->arity; made.arity++)
            made.args[made.arity] = add_term(self, node->args[made.arity], env, meaning);
    } else if (self->tile->variables.items[node->variable].operand_class == RULE_NONE) {
        made.number = truncated((uint64_t)(node->value ? expr_eval(node->value, env) : binding->number), made.type);
    } else {
        made.op = IR_INPUT;
        made.number = position_in(self->mem, &self->inputs, node->variable);
    }
    return expression_add(self->mem, meaning, made);
}

static value_sort sort_of_input(const instance *self, uint32_t variable) {
    return (value_sort){self->tile->variables.items[variable].operand_class, self->bindings[variable].type};
}

static value_sort sort_of_result(const instance *self) {
    return (value_sort){self->output->operand_class, self->bindings[self->output->meaning->variable].type};
}

static void add_component(instance *self) {
    const select_job *job = self->source->job;
    rule_env env = {self->bindings, job->features};
    if (guards_check(&self->tile->leaf_guards, &env))
        return;
    component made = {.result = sort_of_result(self), .cost = tile_price(job, self->tile, &env)};
    vec_each (input, &self->inputs)
        made.inputs[made.input_count++] = sort_of_input(self, *input);
    add_term(self, self->output->meaning, &env, &made.meaning);
    if (expression_expand(self->mem, job->selector->rules, &made.meaning, &made.plain))
        vec_push(self->mem, &self->made, made);
}

static void choose_constants(instance *self, uint32_t position) {
    if (position == self->constants.count) {
        add_component(self);
        return;
    }
    rule_binding *binding = &self->bindings[self->constants.items[position]];
    uint32_t bits = ir_bits(binding->type);
    uint32_t count = bits <= EXHAUSTED_BITS ? 1U << bits : self->numbers.count;
    binding->is_constant = true;
    for (uint32_t index = 0; index < count; index++) {
        uint64_t number = bits <= EXHAUSTED_BITS ? index : self->numbers.items[index];
        binding->number = number;
        if (number == truncated(number, binding->type))
            choose_constants(self, position + 1);
    }
}

static bool operand_class_is_useful(const component_source *source, uint16_t operand_class) {
    operand_class_kind kind = source->job->selector->rules->operand_classes.items[operand_class].kind;
    return operand_class == source->bank || kind == OPERAND_CLASS_PHYSICAL || kind == OPERAND_CLASS_COMPLEX;
}

/* Registers hold only the types that the expression has; conditions come and go. */
static bool sort_is_useful(const instance *self, value_sort sort) {
    bool in_expression = false;
    vec_each (node, self->wanted)
        in_expression |= node->type == sort.type;
    if (sort.operand_class == self->source->bank)
        return in_expression && class_holding(&self->source->registers, sort.operand_class, sort.type);
    return in_expression || (is_small_integer(sort.type) && ir_bits(sort.type) <= EXHAUSTED_BITS);
}

static void add_typing(instance *self, const typing *chosen) {
    for (uint32_t variable = 0; variable < self->tile->variables.count; variable++)
        self->bindings[variable] = (rule_binding){.type = chosen->types[variable]};
    bool useful = sort_is_useful(self, sort_of_result(self));
    vec_each (input, &self->inputs)
        useful &= sort_is_useful(self, sort_of_input(self, *input));
    if (useful)
        choose_constants(self, 0);
}

/* Of an instruction with several results, only the flags: a plainer one gives the others. */
static const rule_output *useful_output(const component_source *source, const rule *tile) {
    if (tile->kind < RULE_INST || !rule_available(tile, source->job->features))
        return NULL;
    vec_each (input, &tile->inputs)
        if (!operand_class_is_useful(source, tile->variables.items[*input].operand_class))
            return NULL;
    vec_each (output, &tile->outputs) {
        bool is_flags =
            source->job->selector->rules->operand_classes.items[output->operand_class].kind == OPERAND_CLASS_PHYSICAL;
        if (operand_class_is_useful(source, output->operand_class) &&
            (is_flags || (tile->outputs.count == 1 && !tile->patterns.count)))
            return tile_obstacle(&source->registers, tile) ? NULL : output;
    }
    return NULL;
}

component_source component_source_new(arena *mem, const select_job *job) {
    static const uint32_t widths[] = {1, EXHAUSTED_BITS, 8, 16, 32, 64};
    const selector *shared = job->selector;
    component_source source = {.job = job,
                               .bank = shared->target->hooks->home(shared->rules, IR_I32, false),
                               .registers = use_maker_new(mem, shared->target, shared->rules, job->features)};
    type_list types = {0};
    for (size_t index = 0; index < COUNT_OF(widths); index++)
        vec_push(mem, &types, ir_int(widths[index]));
    vec_each (entry, &shared->rules->rules) {
        typed_tile made = {*entry, .output = useful_output(&source, *entry)};
        if (!made.output)
            continue;
        term_vec patterns = {0};
        vec_each (output, &made.tile->outputs)
            vec_push(mem, &patterns, output->meaning);
        vec_each (pattern, &made.tile->patterns)
            vec_push(mem, &patterns, *pattern);
        made.typings = pattern_typings(mem, shared->rules, made.tile, &patterns, &made.tile->guards, &types);
        vec_push(mem, &source.tiles, made);
    }
    return source;
}

component_vec components_for(arena *mem, const component_source *source, const expression *formula) {
    instance self = {mem, source, formula, .numbers = constants_near(mem, formula)};
    vec_each (entry, &source->tiles) {
        self.tile = entry->tile;
        self.output = entry->output;
        self.inputs.count = self.constants.count = 0;
        find_leaves(&self, self.output->meaning);
        if (self.inputs.count <= EXPRESSION_MAX_INPUTS && self.constants.count <= MOST_CONSTANTS)
            vec_each (chosen, &entry->typings)
                add_typing(&self, chosen);
    }
    return self.made;
}
