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

const char *tile_obstacle(const use_maker *maker, const rule *tile) {
    if (tile->call)
        return "it calls a library routine";
    if (tile->needs & ~maker->features || (tile->kind == RULE_OPERAND && tile->forbids & maker->features))
        return "it needs a feature that is no part of the processor";
    const char *obstacle = NULL;
    vec_each (output, &tile->outputs)
        obstacle = obstacle ? obstacle : term_obstacle(maker->rules, output->meaning);
    return obstacle;
}

const register_class *class_holding(const use_maker *maker, uint16_t operand_class, ir_type type) {
    vec_each (option, &maker->rules->operand_classes.items[operand_class].classes)
        if (ir_size(type) <= option->bits &&
            (!option->condition || expr_eval(option->condition, &(rule_env){.features = maker->features})))
            return option;
    return NULL;
}

static term_vec patterns_of(arena *mem, const rule *tile) {
    term_vec patterns = {0};
    vec_each (output, &tile->outputs)
        vec_push(mem, &patterns, output->meaning);
    vec_each (pattern, &tile->patterns)
        vec_push(mem, &patterns, *pattern);
    return patterns;
}

static bool operand_class_holds(const use_maker *maker, uint16_t operand_class, ir_type type) {
    operand_class_kind kind = maker->rules->operand_classes.items[operand_class].kind;
    return (type == IR_STATE) == (kind == OPERAND_CLASS_STATE) &&
           (kind == OPERAND_CLASS_STATE || kind == OPERAND_CLASS_COMPLEX || class_holding(maker, operand_class, type));
}

static bool registers_hold(const use_maker *maker, const rule *tile, const typing *chosen) {
    vec_each (input, &tile->inputs)
        if (!operand_class_holds(maker, tile->variables.items[*input].operand_class, chosen->types[*input]))
            return false;
    vec_each (output, &tile->outputs)
        if (!operand_class_holds(maker, output->operand_class, chosen->types[output->meaning->variable]))
            return false;
    return true;
}

/* In IR, addresses have the target's width, and atomic operations a size that is a power of two. */
static bool accesses_exist(const use_maker *maker, arena *scratch, const rule *tile, const typing *chosen) {
    partial_env env = typing_env(tile, &tile->guards, chosen);
    term_vec patterns = patterns_of(scratch, tile);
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

const typing_vec *tile_typings(use_maker *maker, const rule *tile) {
    typing_vec *kept = &maker->typings[tile->index];
    if (maker->has_typings[tile->index])
        return kept;
    maker->has_typings[tile->index] = true;
    arena *scratch = arena_new();
    term_vec patterns = patterns_of(scratch, tile);
    for (uint32_t every_width = 0; every_width < 2 && !kept->count; every_width++) {
        type_list candidates = candidate_types(scratch, &tile->guards, every_width);
        typing_vec all = pattern_typings(scratch, maker->rules, tile, &patterns, &tile->guards, &candidates);
        vec_each (chosen, &all)
            if (registers_hold(maker, tile, chosen) && accesses_exist(maker, scratch, tile, chosen))
                vec_push(maker->mem, kept, *chosen);
    }
    arena_free(scratch);
    return kept;
}

/* A bit for each constant that is an access descriptor. */
static uint64_t access_variables(const rule *tile, const term *node) {
    uint64_t found = 0;
    for (uint32_t i = 0; node->kind == TERM_OPERATOR && i < node->arity; i++)
        found |= access_variables(tile, node->args[i]);
    if (node->kind == TERM_OPERATOR && node->op >= IR_LOAD && node->op <= IR_CMPXCHG)
        found |= (uint64_t)1 << node->args[node->arity - 1]->variable;
    vec_each (line, &tile->lines)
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

static void pin_operands(const tile_use *use) {
    vec_each (input, &use->tile->inputs) {
        const tile_use *operand = use->operands[*input];
        if (operand)
            pin_value(use->run, *input, use_value(operand, operand->tile->outputs.items[0].meaning->variable));
    }
}

static bool find_constants(const tile_use *use, random_source *random) {
    enum { ATTEMPTS = 400 };
    uint64_t accesses = 0;
    vec_each (output, &use->tile->outputs)
        accesses |= access_variables(use->tile, output->meaning);
    pin_operands(use);
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        for (uint32_t i = 0; i < use->tile->variables.count; i++)
            if ((accesses >> i & 1) && use->tile->variables.items[i].kind == VARIABLE_CONSTANT)
                pin_value(use->run, i, &(ir_datum){IR_I64, {random_access(random).bits}});
        if (trial_next(use->run))
            return true;
    }
    return false;
}

static tile_use *make_operand(use_maker *maker, arena *mem, random_source *random, uint16_t operand_class, ir_type type,
                              const rule *wanted) {
    const rule *tile = NULL;
    const typing *types = NULL;
    uint32_t seen = 0;
    vec_each (entry, &maker->rules->rules) {
        if ((*entry)->kind != RULE_OPERAND || (*entry)->outputs.items[0].operand_class != operand_class ||
            (wanted && *entry != wanted) || tile_obstacle(maker, *entry))
            continue;
        vec_each (chosen, tile_typings(maker, *entry))
            if (chosen->types[(*entry)->outputs.items[0].meaning->variable] == type && !random_below(random, ++seen)) {
                tile = *entry;
                types = chosen;
            }
    }
    return tile ? make_use(maker, mem, random, tile, types, NULL) : NULL;
}

tile_use *make_use(use_maker *maker, arena *mem, random_source *random, const rule *tile, const typing *types,
                   const rule *wanted) {
    tile_use *use = ARENA_NEW(mem, tile_use);
    use->tile = tile;
    vec_each (input, &tile->inputs) {
        uint16_t operand_class = tile->variables.items[*input].operand_class;
        bool takes_wanted = wanted && wanted->outputs.items[0].operand_class == operand_class;
        if (variable_operand_class_kind(maker->rules, tile, *input) == OPERAND_CLASS_COMPLEX &&
            !(use->operands[*input] =
                  make_operand(maker, mem, random, operand_class, types->types[*input], takes_wanted ? wanted : NULL)))
            return NULL;
        wanted = takes_wanted ? NULL : wanted;
    }
    partial_env env = typing_env(tile, &tile->guards, types);
    term_vec patterns = patterns_of(mem, tile);
    (void)partial_check_guards(&env);
    claim subject = claim_of_patterns(mem, maker->rules, &env, &patterns);
    use->run = trial_new(mem, arena_copy(mem, &subject, sizeof subject), random_next(random));
    use->run->fixed_features = true;
    use->run->features = maker->features;
    if (!find_constants(use, random))
        return NULL;
    use->bindings = arena_copy(mem, use->run->bindings, tile->variables.count * sizeof(rule_binding));
    for (uint32_t i = 0; i < tile->variables.count; i++) {
        use->bindings[i].facts = NULL;
        if (tile->variables.items[i].kind == VARIABLE_CONSTANT)
            use->run->pinned |= (uint64_t)1 << i;
    }
    return use;
}

static bool keeps_numbers(const tile_use *use) {
    for (uint32_t i = 0; i < use->tile->variables.count; i++)
        if (use->tile->variables.items[i].kind == VARIABLE_NUMBER &&
            use->run->bindings[i].number != use->bindings[i].number)
            return false;
    return true;
}

bool vary_use(tile_use *use) {
    enum { ATTEMPTS = 20 };
    vec_each (input, &use->tile->inputs)
        if (use->operands[*input] && !vary_use(use->operands[*input]))
            return false;
    pin_operands(use);
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++)
        if (trial_next(use->run) && keeps_numbers(use))
            return true;
    return false;
}
