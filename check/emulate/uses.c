#include "check/emulate/uses.h"

#include "select/hooks.h"

use_maker use_maker_new(arena *mem, const target *chosen, const rule_set *rules, feature_set features) {
    use_maker maker = {mem,
                       rules,
                       features,
                       0,
                       ARENA_ARRAY(mem, typing_vec, rules->rules.count),
                       ARENA_ARRAY(mem, bool, rules->rules.count)};
    maker.pointer_bits = class_holding(&maker, chosen->hooks->home(rules, IR_I32, false), IR_I64) ? 64 : 32;
    return maker;
}

static const char *term_obstacle(const rule_set *rules, const term *node) {
    if (node->kind != TERM_OPERATOR)
        return NULL;
    const rule *definition = rules->operators.items[node->op].definition;
    const char *obstacle = NULL;
    if (definition)
        obstacle = definition->results.count ? term_obstacle(rules, definition->results.items[0])
                                             : "it has an operator without a meaning";
    else if (node->op == IR_SYMBOL || node->op == IR_SLOT || node->op == IR_LIFETIME_START ||
             node->op == IR_LIFETIME_END)
        obstacle = "it names a symbol or a stack slot";
    else if (node->op == IR_TRAP || node->op == IR_DISPATCH || node->op == IR_JUMP || node->op == IR_FENCE)
        obstacle = "it has an effect that a test cannot see";
    for (uint32_t i = 0; !obstacle && i < node->arity; i++)
        obstacle = term_obstacle(rules, node->args[i]);
    return obstacle;
}

const char *form_obstacle(const use_maker *maker, const rule *form) {
    if (form->call)
        return "it calls a library routine";
    if (form->needs & ~maker->features)
        return "it needs a feature that is no part of the processor";
    const char *obstacle = NULL;
    vec_each (output, &form->outputs)
        obstacle = obstacle ? obstacle : term_obstacle(maker->rules, output->meaning);
    return obstacle;
}

const register_class *class_holding(const use_maker *maker, uint16_t place, ir_type type) {
    vec_each (option, &maker->rules->places.items[place].classes)
        if (ir_size(type) <= option->bits &&
            (!option->condition || expr_eval(option->condition, &(rule_env){.features = maker->features})))
            return option;
    return NULL;
}

static term_vec patterns_of(arena *mem, const rule *form) {
    term_vec patterns = {0};
    vec_each (output, &form->outputs)
        vec_push(mem, &patterns, output->meaning);
    vec_each (pattern, &form->patterns)
        vec_push(mem, &patterns, *pattern);
    return patterns;
}

static bool place_holds(const use_maker *maker, uint16_t place, ir_type type) {
    place_kind kind = maker->rules->places.items[place].kind;
    return (type == IR_STATE) == (kind == PLACE_STATE) &&
           (kind == PLACE_STATE || kind == PLACE_OPERAND || class_holding(maker, place, type));
}

static bool registers_hold(const use_maker *maker, const rule *form, const typing *chosen) {
    vec_each (input, &form->inputs)
        if (!place_holds(maker, form->variables.items[*input].place, chosen->types[*input]))
            return false;
    vec_each (output, &form->outputs)
        if (!place_holds(maker, output->place, chosen->types[output->meaning->variable]))
            return false;
    return true;
}

/* In IR, addresses have the target's width, and atomic operations a size that is a power of two. */
static bool accesses_exist(const use_maker *maker, arena *scratch, const rule *form, const typing *chosen) {
    partial_env env = typing_env(form, &form->steps, chosen);
    term_vec patterns = patterns_of(scratch, form);
    claim subject = claim_of_patterns(scratch, maker->rules, &env, &patterns);
    vec_each (node, &subject.nodes) {
        if ((node->op == IR_LOAD || node->op == IR_STORE) &&
            claim_type(&subject, node->args[1]) != ir_int(maker->pointer_bits))
            return false;
        uint32_t size = node->returned ? ir_size(claim_type(&subject, node->returned)) : 8;
        if (node->op == IR_RETURNED || size < 8 || (size & (size - 1)))
            return false;
    }
    return true;
}

const typing_vec *form_typings(use_maker *maker, const rule *form) {
    typing_vec *kept = &maker->typings[form->index];
    if (maker->has_typings[form->index])
        return kept;
    maker->has_typings[form->index] = true;
    arena *scratch = arena_new();
    term_vec patterns = patterns_of(scratch, form);
    for (uint32_t every_width = 0; every_width < 2 && !kept->count; every_width++) {
        type_list candidates = candidate_types(scratch, &form->steps, every_width);
        typing_vec all = pattern_typings(scratch, maker->rules, form, &patterns, &form->steps, &candidates);
        vec_each (chosen, &all)
            if (registers_hold(maker, form, chosen) && accesses_exist(maker, scratch, form, chosen))
                vec_push(maker->mem, kept, *chosen);
    }
    arena_free(scratch);
    return kept;
}

/* A bit for each constant that is an access descriptor. */
static uint64_t access_variables(const rule *form, const term *node) {
    uint64_t found = 0;
    for (uint32_t i = 0; node->kind == TERM_OPERATOR && i < node->arity; i++)
        found |= access_variables(form, node->args[i]);
    if (node->kind == TERM_OPERATOR && node->op >= IR_LOAD && node->op <= IR_CMPXCHG)
        found |= (uint64_t)1 << node->args[node->arity - 1]->variable;
    vec_each (line, &form->lines)
        vec_each (item, &line->items)
            if (item->kind == ITEM_MEMORY && item->args[0]->kind == EXPR_VARIABLE)
                found |= (uint64_t)1 << item->args[0]->index;
    return found;
}

static ir_access random_access(random_source *random) {
    uint32_t ordering = random_below(random, 2) ? IR_NOT_ATOMIC : IR_MONOTONIC + random_below(random, 5);
    return (ir_access){.index = IR_UNNAMED_ACCESS,
                       .log_alignment = random_below(random, 5) & 7,
                       .ordering = ordering & 7,
                       .operation = random_below(random, RMW_UDEC_WRAP + 1) & 31};
}

static void pin_value(trial *run, uint32_t variable, const ir_datum *value) {
    run->pinned |= (uint64_t)1 << variable;
    run->kept[run->subject->of_variable[variable]] = *value;
}

static void pin_operands(const form_use *use) {
    vec_each (input, &use->form->inputs) {
        const form_use *operand = use->operands[*input];
        if (operand)
            pin_value(use->run, *input, use_value(operand, operand->form->outputs.items[0].meaning->variable));
    }
}

static bool find_constants(const form_use *use, random_source *random) {
    enum { ATTEMPTS = 400 };
    uint64_t accesses = 0;
    vec_each (output, &use->form->outputs)
        accesses |= access_variables(use->form, output->meaning);
    pin_operands(use);
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        for (uint32_t i = 0; i < use->form->variables.count; i++)
            if ((accesses >> i & 1) && use->form->variables.items[i].kind == VARIABLE_CONSTANT)
                pin_value(use->run, i, &(ir_datum){IR_I64, {random_access(random).bits}});
        if (trial_next(use->run))
            return true;
    }
    return false;
}

static form_use *make_operand(use_maker *maker, arena *mem, random_source *random, uint16_t place, ir_type type,
                              const rule *wanted) {
    const rule *form = NULL;
    const typing *types = NULL;
    uint32_t seen = 0;
    vec_each (entry, &maker->rules->rules) {
        if ((*entry)->kind != RULE_OPERAND || (*entry)->outputs.items[0].place != place ||
            (wanted && *entry != wanted) || form_obstacle(maker, *entry))
            continue;
        vec_each (chosen, form_typings(maker, *entry))
            if (chosen->types[(*entry)->outputs.items[0].meaning->variable] == type && !random_below(random, ++seen)) {
                form = *entry;
                types = chosen;
            }
    }
    return form ? make_use(maker, mem, random, form, types, NULL) : NULL;
}

form_use *make_use(use_maker *maker, arena *mem, random_source *random, const rule *form, const typing *types,
                   const rule *wanted) {
    form_use *use = ARENA_NEW(mem, form_use);
    use->form = form;
    vec_each (input, &form->inputs) {
        uint16_t place = form->variables.items[*input].place;
        bool takes_wanted = wanted && wanted->outputs.items[0].place == place;
        if (variable_place_kind(maker->rules, form, *input) == PLACE_OPERAND &&
            !(use->operands[*input] =
                  make_operand(maker, mem, random, place, types->types[*input], takes_wanted ? wanted : NULL)))
            return NULL;
        wanted = takes_wanted ? NULL : wanted;
    }
    partial_env env = typing_env(form, &form->steps, types);
    term_vec patterns = patterns_of(mem, form);
    (void)partial_take_steps(&env);
    claim subject = claim_of_patterns(mem, maker->rules, &env, &patterns);
    use->run = trial_new(mem, arena_copy(mem, &subject, sizeof subject), random_next(random));
    use->run->fixed_features = true;
    use->run->features = maker->features;
    if (!find_constants(use, random))
        return NULL;
    use->bindings = arena_copy(mem, use->run->bindings, form->variables.count * sizeof(rule_binding));
    for (uint32_t i = 0; i < form->variables.count; i++) {
        use->bindings[i].facts = NULL;
        if (form->variables.items[i].kind == VARIABLE_CONSTANT)
            use->run->pinned |= (uint64_t)1 << i;
    }
    return use;
}

static bool keeps_numbers(const form_use *use) {
    for (uint32_t i = 0; i < use->form->variables.count; i++)
        if (use->form->variables.items[i].kind == VARIABLE_NUMBER &&
            use->run->bindings[i].number != use->bindings[i].number)
            return false;
    return true;
}

bool vary_use(form_use *use) {
    enum { ATTEMPTS = 20 };
    vec_each (input, &use->form->inputs)
        if (use->operands[*input] && !vary_use(use->operands[*input]))
            return false;
    pin_operands(use);
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++)
        if (trial_next(use->run) && keeps_numbers(use))
            return true;
    return false;
}
