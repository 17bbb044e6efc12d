/* Templates are not inverted. Types and constants are guessed from the registers and numbers that were matched, and a
 * guess is kept only if the tile's own conditions pass and it prints those numbers. */
#include "check/decode/parts.h"
#include "targets/amdgpu/internal.h"

#include <stdlib.h>

typedef VEC(int128) numbers;

typedef struct {
    decoder *state;
    const match *found;
    rule_binding *bindings[MOST_USES];
} solver;

typedef enum { READS_NUMBERS, READS_VALUES, READS_CONTEXT } expr_reach;

/* What a condition says of divergence or of uses decides only whether a tile pays, and llc has decided that. */
static expr_reach reach_of(const expr *formula) {
    if (formula->kind == EXPR_PROPERTY)
        return formula->builtin >= BUILTIN_IS_CONSTANT ? READS_CONTEXT
               : formula->builtin >= BUILTIN_ZEROS     ? READS_VALUES
                                                       : READS_NUMBERS;
    expr_reach reach = READS_NUMBERS;
    for (uint32_t i = 0; i < formula->arg_count; i++) {
        expr_reach inner = reach_of(formula->args[i]);
        reach = inner > reach ? inner : reach;
    }
    return reach;
}

static int rank(const typing *chosen) {
    int sum = 0;
    for (uint32_t i = 0; i < RULE_MAX_VARIABLES; i++)
        sum += 2 * (int)ir_bits(chosen->types[i]) + ir_is_int(chosen->types[i]);
    return sum;
}

/* The widest types come first, as they say the most, and integers before floats. */
static int by_rank(const void *a, const void *b) {
    return rank(b) - rank(a);
}

static const typing_vec *typings_of(decoder *state, const rule *tile) {
    static const char *const names[] = {"i1",    "i8",    "i16",   "i32",   "i64",   "f16",   "f32",   "f64",
                                        "v2i16", "v2f16", "v2f32", "v2i32", "v3i32", "v4i32", "v8i32", "v16i32"};
    if (state->typings[tile->index])
        return state->typings[tile->index];
    type_list candidates = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        vec_push(state->mem, &candidates, ir_type_parse(names[i], strlen(names[i])));
    term_vec patterns = {0};
    vec_each (output, &tile->outputs)
        vec_push(state->mem, &patterns, output->meaning);
    vec_each (pattern, &tile->patterns)
        vec_push(state->mem, &patterns, *pattern);
    typing_vec all = pattern_typings(state->mem, state->ours->rules, tile, &patterns, &tile->guards, &candidates);
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, by_rank);
    return state->typings[tile->index] = arena_copy(state->mem, &all, sizeof all);
}

static bool is_register(const solver *task, uint16_t operand_class) {
    operand_class_kind kind = task->state->ours->rules->operand_classes.items[operand_class].kind;
    return kind == OPERAND_CLASS_BANK || kind == OPERAND_CLASS_PHYSICAL;
}

static bool operand_class_holds(const solver *task, uint16_t operand_class, ir_type type) {
    return (type == IR_I1) == (operand_class >= BANK_MASK && is_register(task, operand_class)) &&
           (type == IR_STATE) == (operand_class == STATE_OPERAND_CLASS);
}

static bool input_fits(const solver *task, uint32_t use, uint32_t variable, ir_type type) {
    bool matched = false;
    vec_each (input, &task->found->inputs) {
        if (input->name != spelled_register(task->found->pattern, use, variable).name)
            continue;
        if (input->whole && ir_size(type) > parsed_size(task->state->made->code, &input->found))
            return false;
        matched = true;
    }
    return matched;
}

/* False if the output is no part of the root's results. */
static bool link_output(const solver *task, const rule_output *output, ir_type type, register_link *link) {
    const spelling *pattern = task->found->pattern;
    const parsed_instruction *actual = task->found->instruction;
    parsed_operand origin =
        parsed_origin(pattern->code, parsed_slice(spelled_register(pattern, 0, output->variable), 0, 1));
    for (uint32_t i = 0; i < pattern->root->results.count && i < actual->results.count; i++)
        if (origin.kind == PARSED_REGISTER && pattern->root->results.items[i].name == origin.name) {
            *link = (register_link){
                .offset = origin.offset, .result = i, .type = type, .by_lane = output->operand_class == BANK_MASK};
            return true;
        }
    return false;
}

static bool types_fit(const solver *task, uint32_t use, const typing *chosen) {
    const spelled_use *spelled = &task->found->pattern->uses[use];
    const rule *tile = spelled->tile;
    vec_each (input, &tile->inputs) {
        uint16_t operand_class = tile->variables.items[*input].operand_class;
        if (!operand_class_holds(task, operand_class, chosen->types[*input]) ||
            (is_register(task, operand_class) && !input_fits(task, use, *input, chosen->types[*input])))
            return false;
    }
    if (use)
        return chosen->types[tile->outputs.items[0].meaning->variable] ==
               task->bindings[spelled->parent][spelled->variable].type;
    vec_each (output, &tile->outputs) {
        ir_type type = chosen->types[output->meaning->variable];
        register_link link;
        if (!operand_class_holds(task, output->operand_class, type) ||
            (link_output(task, output, type, &link) &&
             link.offset + ir_size(type) >
                 parsed_size(task->state->made->code, &task->found->instruction->results.items[link.result])))
            return false;
    }
    return true;
}

/* Machine IR quotes a name that has unusual characters. */
static bool spells(const char *word, const char *name) {
    const char *quote = word[1] == '"' ? "\"" : "";
    word += 1 + strlen(quote);
    return !strncmp(word, name, strlen(name)) && !strcmp(word + strlen(name), quote);
}

/* The descriptor with which our own selection names the symbol, or -1. */
static int128 symbol_descriptor(const ir_function *function, const char *name) {
    vec_each (node, &function->nodes) {
        uint128 bits = node->op == IR_SYMBOL ? function->nodes.items[node->args[0]].constant : 0;
        if (node->op == IR_SYMBOL &&
            spells(name, function->symbols.items[((ir_symbol_descriptor){.bits = (uint64_t)bits}).index].name))
            return (int128)bits;
    }
    return -1;
}

static int128 hole_number(const solver *task, uint32_t index) {
    const parsed_operand *found = &task->found->holes[index];
    return found->kind == PARSED_SYMBOL ? symbol_descriptor(task->state->ours->ir, found->text) : found->number;
}

static void add_guess(const solver *task, numbers *guesses, int128 number) {
    vec_each (known, guesses)
        if (*known == number)
            return;
    vec_push(task->state->scratch, guesses, number);
}

/* A constant may be printed as it is, counted in words or doublewords, or as the width, position or end of a field. */
static numbers guess_numbers(const solver *task, uint32_t use) {
    numbers guesses = {0};
    int128 previous = 0;
    for (uint32_t i = 0; i < task->found->pattern->holes.count; i++) {
        if (task->found->pattern->holes.items[i].use != use)
            continue;
        int128 n = hole_number(task, i);
        int128 width = (int128)ir_low_bits((uint32_t)(n >> 16 ? n >> 16 : n) & 63);
        const int128 variants[] = {n,
                                   4 * n,
                                   8 * n,
                                   n & 63,
                                   width,
                                   width << (n >> 16 ? n & 63 : previous & 63),
                                   32 - n,
                                   32 - n - previous,
                                   (int128)1 << (n & 63)};
        for (size_t k = 0; k < COUNT_OF(variants); k++)
            add_guess(task, &guesses, variants[k]);
        previous = n;
    }
    return guesses;
}

/* The access is taken to be one that suits the instruction. */
static numbers guess_accesses(const solver *task) {
    enum { LEAST_LOG_ALIGNMENT = 2, MOST_LOG_ALIGNMENT = 4 };
    const parsed_instruction *instruction = task->found->instruction;
    numbers guesses = {0};
    for (uint32_t operation = 0; operation <= (instruction->stores ? RMW_UDEC_WRAP : 0); operation++)
        for (uint32_t log = MOST_LOG_ALIGNMENT; log >= LEAST_LOG_ALIGNMENT; log--) {
            ir_access access = {.index = IR_UNNAMED_ACCESS,
                                .log_alignment = log & 7,
                                .space = instruction->space & 15,
                                .invariant = 1,
                                .operation = operation & 31};
            vec_push(task->state->scratch, &guesses, access.bits);
        }
    return guesses;
}

static bool prints_as_matched(const solver *task, uint32_t use) {
    const spelling *pattern = task->found->pattern;
    const rule_env env = {task->bindings[use], task->state->made->tiles.features};
    vec_each (guard, &pattern->uses[use].tile->leaf_guards) {
        if (guard->variable != RULE_NONE)
            env.bindings[guard->variable].number = expr_eval(guard->value, &env);
        else if (reach_of(guard->value) == READS_NUMBERS && !expr_eval(guard->value, &env))
            return false;
    }
    for (uint32_t i = 0; i < pattern->holes.count; i++) {
        const parsed_operand *found = &task->found->holes[i];
        /* One on a line that the root does not read was never matched. */
        if (pattern->holes.items[i].use == use &&
            (found->kind == PARSED_WORD ||
             (uint128)(expr_eval(pattern->holes.items[i].value, &env) ^ hole_number(task, i)) &
                 ir_low_bits(parsed_size(task->state->made->code, found))))
            return false;
    }
    return true;
}

static uint64_t open_constants(const term *node) {
    uint64_t found = node->kind == TERM_CONSTANT && !node->value ? (uint64_t)1 << node->variable : 0;
    for (uint32_t i = 0; node->kind == TERM_OPERATOR && i < node->arity; i++)
        found |= open_constants(node->args[i]);
    return found;
}

static bool solve_use(solver *task, uint32_t use);

static bool solve_constants(solver *task, uint32_t use, uint64_t open) {
    if (!open)
        return prints_as_matched(task, use) && solve_use(task, use + 1);
    uint32_t variable = (uint32_t)__builtin_ctzll(open);
    rule_binding *binding = &task->bindings[use][variable];
    numbers guesses =
        !use && task->found->pattern->accesses >> variable & 1 ? guess_accesses(task) : guess_numbers(task, use);
    vec_each (guess, &guesses) {
        binding->number = (int128)((uint128)*guess & ir_low_bits(ir_bits(binding->type)));
        if (solve_constants(task, use, open & (open - 1)))
            return true;
    }
    return false;
}

static bool solve_use(solver *task, uint32_t use) {
    if (use == task->found->pattern->use_count)
        return true;
    const rule *tile = task->found->pattern->uses[use].tile;
    const typing_vec *typings = typings_of(task->state, tile);
    uint64_t open = 0;
    vec_each (output, &tile->outputs)
        open |= open_constants(output->meaning);
    task->bindings[use] = ARENA_ARRAY(task->state->scratch, rule_binding, tile->variables.count);
    vec_each (chosen, typings) {
        if (!types_fit(task, use, chosen))
            continue;
        for (uint32_t variable = 0; variable < tile->variables.count; variable++)
            task->bindings[use][variable].type = chosen->types[variable];
        if (solve_constants(task, use, open))
            return true;
    }
    return false;
}

static void link_inputs(const solver *task, uint32_t use, const machine_tile *kept, vreg *next, reading *made) {
    vec_each (variable, &kept->tile->inputs) {
        uint16_t operand_class = kept->tile->variables.items[*variable].operand_class;
        if (!is_register(task, operand_class))
            continue;
        rule_binding *binding = &kept->bindings[*variable];
        binding->value = (*next)++;
        vec_each (input, &task->found->inputs)
            if (input->name == spelled_register(task->found->pattern, use, *variable).name)
                vec_push(task->state->mem, &made->inputs,
                         (register_link){binding->value, input->offset, input->found, .type = binding->type,
                                         .by_lane = operand_class == BANK_MASK});
    }
}

static void link_outputs(const solver *task, vreg *next, reading *made) {
    const machine_tile *use = &made->instruction.use;
    vec_each (output, &use->tile->outputs) {
        made->has_effect |= output->operand_class == STATE_OPERAND_CLASS;
        register_link link;
        if (output->operand_class == STATE_OPERAND_CLASS)
            continue;
        use->bindings[output->variable].value = (*next)++;
        if (!link_output(task, output, use->bindings[output->meaning->variable].type, &link))
            continue;
        link.name = use->bindings[output->variable].value;
        vec_push(task->state->mem, &made->outputs, link);
    }
}

static void keep_solution(const solver *task, reading *made) {
    arena *mem = task->state->mem;
    const spelling *pattern = task->found->pattern;
    machine_function *tiles = &task->state->made->tiles;
    machine_tile kept[MOST_USES] = {0};
    vreg next = 0;
    for (uint32_t use = 0; use < pattern->use_count; use++) {
        const spelled_use *spelled = &pattern->uses[use];
        kept[use] = (machine_tile){
            spelled->tile, arena_copy(mem, task->bindings[use], spelled->tile->variables.count * sizeof(rule_binding))};
        link_inputs(task, use, &kept[use], &next, made);
        vec_each (guard, &spelled->tile->leaf_guards)
            if (guard->variable == RULE_NONE && reach_of(guard->value) == READS_VALUES)
                vec_push(mem, &made->conditions, (value_condition){kept[use], guard->value});
        if (use) {
            kept[spelled->parent].bindings[spelled->variable].value = tiles->operands.count;
            vec_push(mem, &tiles->operands, kept[use]);
        }
    }
    made->instruction = (machine_instruction){.kind = MACHINE_TILE, .use = kept[0]};
    link_outputs(task, &next, made);
    while (tiles->registers.count < next)
        vec_push(mem, &tiles->registers, (machine_register){.operand_class = BANK_VECTOR});
}

bool solve_match(decoder *state, const match *found, reading *made) {
    solver task = {state, found, {0}};
    if (!solve_use(&task, 0))
        return false;
    *made = (reading){.parts_lanes = found->parts_lanes};
    keep_solution(&task, made);
    return made->has_effect || made->outputs.count;
}
