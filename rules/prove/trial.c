#include "rules/prove/trial.h"

#include "ir/bits.h"
#include "ir/eval_parts.h"
#include "rules/meaning.h"

/* A state's datum. Memory starts as a hash of SEED and the address. DIGEST sums a hash of each changed byte, so two
 * states with the same bytes have the same first two words. */
enum { SEED, DIGEST, LAST_WRITE };

static uint64_t mix(uint64_t a, uint64_t b) {
    random_source first = {a};
    random_source second = {random_next(&first) ^ b};
    return random_next(&second);
}

static uint8_t read_byte(const trial *run, const ir_datum *state, uint64_t address) {
    for (uint64_t at = state->words[LAST_WRITE]; at; at = run->writes.items[at - 1].previous)
        if (run->writes.items[at - 1].address == address)
            return run->writes.items[at - 1].byte;
    return (uint8_t)mix(state->words[SEED], address);
}

static ir_datum access_memory(trial *run, const claim_node *node, const ir_datum *args) {
    bool loads = node->op == IR_LOAD;
    ir_datum result = loads ? (ir_datum){.type = node->type} : args[0];
    for (uint32_t i = 0; i < ir_size(loads ? node->type : args[2].type) / 8; i++) {
        uint64_t address = (args[1].words[0] + i) & (uint64_t)ir_low_bits(ir_bits(args[1].type));
        uint8_t old = read_byte(run, &args[0], address);
        if (loads) {
            result.words[i / 8] |= (uint64_t)old << i % 8 * 8;
            continue;
        }
        uint8_t byte = (uint8_t)(args[2].words[i / 8] >> i % 8 * 8);
        vec_push(run->subject->mem, &run->writes, (trial_write){(uint32_t)result.words[LAST_WRITE], address, byte});
        result.words[LAST_WRITE] = run->writes.count;
        result.words[DIGEST] += mix(address, byte) - mix(address, old);
    }
    return result;
}

static uint64_t hash_datum(const ir_datum *datum) {
    uint64_t hash = datum->type;
    for (uint32_t at = 0; at < (datum->type == IR_STATE ? LAST_WRITE * 64 : ir_size(datum->type)); at += 64)
        hash = mix(hash, datum->words[at / 64]);
    return hash;
}

/* One function that an operator without a meaning could be. */
static ir_datum arbitrary(const trial *run, const claim_node *node, const ir_datum *args) {
    bool commutes = run->subject->set->operators.items[node->op].info.properties & OP_COMMUTES;
    random_source hash = {node->op};
    for (uint32_t i = 0; i < node->arity; i++)
        hash.state += mix(commutes && i == 1 ? 0 : i, hash_datum(&args[i]));
    if (node->type == IR_STATE)
        return (ir_datum){.type = IR_STATE, .words = {random_next(&hash)}};
    return ir_random_datum(&hash, node->type);
}

/* Its payload is one that samples do not have. */
static uint128 made_nan(ir_type type) {
    return ir_float_infinity(ir_bits(type)) | ir_float_quiet_bit(ir_bits(type)) | 0x15a;
}

static ir_datum sameness(ir_type mask, const ir_datum *args) {
    if (args[0].type == IR_STATE)
        return ir_datum_splat(mask, hash_datum(&args[0]) == hash_datum(&args[1]));
    ir_datum bits[2] = {args[0], args[1]};
    bits[0].type = bits[1].type = ir_with_lane(mask, ir_int(ir_bits(args[0].type)));
    (void)ir_eval(IR_EQ, mask, bits, bits);
    return bits[0];
}

static ir_datum evaluate(trial *run, const claim_node *node) {
    ir_datum args[IR_MAX_ARITY];
    for (uint32_t i = 0; i < node->arity; i++)
        args[i] = run->values[node->args[i]];
    rule_env env = {run->bindings, run->features};
    switch (node->op) {
    case IR_CONST:
        return ir_datum_splat(node->type, node->formula ? (uint128)expr_eval(node->formula, &env) : node->constant);
    case CLAIM_NAN: return ir_datum_splat(node->type, made_nan(node->type));
    case CLAIM_SAME: return sameness(node->type, args);
    case IR_LOAD:
    case IR_STORE: return access_memory(run, node, args);
    default: break;
    }
    ir_datum result;
    if (!ir_eval(node->op, node->type, args, &result))
        return arbitrary(run, node, args);
    for (uint32_t lane = 0; claim_makes_nan(node->op) && lane < ir_lanes(node->type); lane++)
        if (ir_float_is_nan(ir_datum_lane(&result, lane), ir_bits(node->type)))
            ir_datum_set_lane(&result, lane, made_nan(node->type));
    return result;
}

/* All that facts can say of a value, or, now and then, less. */
static ir_facts true_facts(trial *run, const ir_datum *value, bool weaken) {
    ir_type type = value->type;
    if (type == IR_STATE)
        return ir_facts_unknown(type);
    ir_facts facts = ir_facts_constant(type, ir_datum_lane(value, 0));
    for (uint32_t lane = 1; lane < ir_lanes(type) + weaken; lane++) {
        ir_facts other = ir_facts_constant(type, lane < ir_lanes(type) ? ir_datum_lane(value, lane)
                                                                       : ir_sample_lane(&run->random, type));
        ir_facts_weaken(&facts, &other, type);
    }
    for (uint32_t word = 2; ir_bits(type) > 128 && word < COUNT_OF(value->words); word++)
        if (value->words[word])
            return ir_facts_unknown(type);
    return facts;
}

static bool is_constant(const trial *run, uint32_t variable) {
    return run->subject->env.entry->variables.items[variable].kind == VARIABLE_CONSTANT;
}

static void bind_variables(trial *run) {
    const claim *subject = run->subject;
    if (!run->fixed_features)
        run->features = (random_next(&run->random) | subject->env.entry->needs) & ~subject->env.entry->forbids;
    bool weaken = !random_below(&run->random, 4);
    for (uint32_t i = 0; i < subject->env.entry->variables.count; i++) {
        rule_binding *binding = &run->bindings[i];
        *binding = (rule_binding){.type = subject->env.types[i]};
        if (subject->of_variable[i] == CLAIM_NONE)
            continue;
        const ir_datum *value = &run->values[subject->of_variable[i]];
        uint64_t coins = random_next(&run->random);
        run->facts[i] = true_facts(run, value, weaken && !is_constant(run, i));
        run->facts[i].taints = coins & (TAINT_DIVERGENT | TAINT_VARYING);
        binding->facts = &run->facts[i];
        binding->single_use = (coins >> 8 & 3) != 0;
        binding->is_constant = is_constant(run, i) || (coins >> 16 & 3) == 0;
        binding->number = value->type == IR_STATE ? 0 : (int128)ir_datum_lane(value, 0);
    }
}

/* How many guards the inputs pass, with one more if the types that depend on them are the claim's. */
static uint32_t check_guards(trial *run) {
    const claim *subject = run->subject;
    run->writes.count = 0;
    for (uint32_t i = 0; i < subject->pattern_end; i++)
        if (subject->nodes.items[i].op != IR_INPUT)
            run->values[i] = evaluate(run, &subject->nodes.items[i]);
    bind_variables(run);
    rule_env env = {run->bindings, run->features};
    const rule_guard *failed = guards_check(subject->env.guards, &env);
    if (failed)
        return (uint32_t)(failed - subject->env.guards->items);
    vec_each (taken, &subject->result_types) {
        if (expr_eval(taken->formula, &env) != taken->type)
            return subject->env.guards->count;
    }
    vec_each (node, &subject->nodes) {
        if (node->formula && ir_bits(node->type) > 128 && !constant_fits(node->type, expr_eval(node->formula, &env)))
            return subject->env.guards->count;
    }
    return subject->env.guards->count + 1;
}

bool trial_try(trial *run) {
    uint32_t progress = check_guards(run);
    if (progress >= run->progress) {
        run->progress = progress;
        memcpy(run->kept, run->values, run->subject->pattern_end * sizeof(ir_datum));
    }
    return progress > run->subject->env.guards->count;
}

/* The value of some part of a guard: constants often have to equal one. */
static int128 number_in(trial *run, const expr *formula) {
    while (formula->arg_count && random_below(&run->random, 4))
        formula = formula->args[random_below(&run->random, formula->arg_count)];
    return expr_eval(formula, &(rule_env){run->bindings, run->features});
}

static uint128 sample_constant(trial *run, const claim_node *node) {
    const partial_env *env = &run->subject->env;
    const rule_variable *variable = &env->entry->variables.items[node->variable];
    uint32_t choice = random_below(&run->random, 4);
    if (variable->examples.count && choice < 2)
        return (uint128)variable->examples.items[random_below(&run->random, variable->examples.count)];
    if (choice == 2 && run->attempts > 1 && env->guards->count) {
        uint32_t guard =
            run->progress < env->guards->count ? run->progress : random_below(&run->random, env->guards->count);
        return (uint128)number_in(run, env->guards->items[guard].value) + random_below(&run->random, 5) / 2 -
               (random_below(&run->random, 2) ? 1 : 0);
    }
    return ir_sample_lane(&run->random, node->type);
}

static ir_datum sample_value(trial *run, ir_type type) {
    if (type == IR_STATE)
        return (ir_datum){.type = type, .words = {random_next(&run->random)}};
    const ir_datum *other = &run->values[run->inputs.items[random_below(&run->random, run->inputs.count)]];
    if (other->type != type || random_below(&run->random, 4))
        return ir_sample_datum(&run->random, type);
    ir_datum close = *other;
    ir_datum_set_lane(&close, 0,
                      ir_datum_lane(other, 0) + (random_below(&run->random, 2) ? 0 : random_below(&run->random, 9)));
    return close;
}

static void resample(trial *run, uint32_t input) {
    const claim_node *node = &run->subject->nodes.items[input];
    if (!(run->pinned >> node->variable & 1))
        run->values[input] = is_constant(run, node->variable) ? ir_datum_splat(node->type, sample_constant(run, node))
                                                              : sample_value(run, node->type);
}

/* Sets a constant to what the failed guard compares it with. */
static bool repair(trial *run, const expr *condition) {
    if (condition->kind != EXPR_BUILTIN || condition->arg_count != 2)
        return false;
    uint32_t side = random_below(&run->random, 2);
    const expr *name = condition->args[side];
    if (condition->builtin == BUILTIN_AND || condition->builtin == BUILTIN_OR)
        return repair(run, name);
    if ((name->kind != EXPR_VARIABLE && name->kind != EXPR_PROPERTY) || !is_constant(run, name->index) ||
        run->subject->of_variable[name->index] == CLAIM_NONE || (run->pinned >> name->index & 1))
        return false;
    ir_datum *value = &run->values[run->subject->of_variable[name->index]];
    int128 other = expr_eval(condition->args[!side], &(rule_env){run->bindings, run->features});
    *value = ir_datum_splat(value->type, (uint128)other);
    return true;
}

/* Climbs towards inputs that pass every guard, then wanders among those that do. */
bool trial_next(trial *run) {
    const guard_vec *guards = run->subject->env.guards;
    memcpy(run->values, run->kept, run->subject->pattern_end * sizeof(ir_datum));
    bool afresh = run->attempts++ % 256 == 0;
    if (afresh)
        run->progress = 0;
    uint32_t how = random_below(&run->random, 4);
    vec_each (input, &run->inputs) {
        if (afresh || how == 0 || (how == 1 && !is_constant(run, run->subject->nodes.items[*input].variable)))
            resample(run, *input);
    }
    if (how >= 2 && run->inputs.count)
        resample(run, run->inputs.items[random_below(&run->random, run->inputs.count)]);
    uint32_t progress = run->progress;
    if (trial_try(run))
        return true;
    const rule_guard *failed = guards_check(guards, &(rule_env){run->bindings, run->features});
    return failed && (uint32_t)(failed - guards->items) + 2 >= progress / 2 && repair(run, failed->value) &&
           trial_try(run);
}

trial *trial_new(arena *mem, const claim *subject, uint64_t seed) {
    trial *run = ARENA_NEW(mem, trial);
    run->subject = subject;
    run->random.state = seed;
    run->values = ARENA_ARRAY(mem, ir_datum, subject->nodes.count);
    run->kept = ARENA_ARRAY(mem, ir_datum, subject->pattern_end);
    for (uint32_t i = 0; i < subject->pattern_end; i++) {
        const claim_node *node = &subject->nodes.items[i];
        if (node->op == IR_INPUT && (subject->env.known >> node->variable & 1))
            run->kept[i] = run->values[i] = ir_datum_splat(node->type, (uint128)subject->env.numbers[node->variable]);
        else if (node->op == IR_INPUT)
            vec_push(mem, &run->inputs, i);
    }
    return run;
}

const claim_goal *trial_failed_goal(trial *run) {
    const claim *subject = run->subject;
    for (uint32_t i = subject->pattern_end; i < subject->nodes.count; i++)
        run->values[i] = evaluate(run, &subject->nodes.items[i]);
    vec_each (goal, &subject->goals) {
        ir_datum all = ir_datum_splat(claim_type(subject, goal->holds), 1);
        if (!ir_datum_equal(&run->values[goal->holds], &all))
            return goal;
    }
    return NULL;
}

static void describe_value(const char *name, ir_type type, const ir_datum *value, text *out) {
    text_printf(out, "  %s: %s", name, ir_type_name(type).chars);
    if (type != IR_STATE) {
        text_puts(out, value->type == ir_at_vscale(type, CLAIM_VSCALE) ? " = " : ", in one lane = ");
        ir_datum_print(value, out);
    }
    text_putc(out, '\n');
}

void claim_describe(const claim *subject, const claim_goal *goal, const ir_datum *values, text *out) {
    const rule *entry = subject->env.entry;
    for (uint32_t i = 0; i < entry->variables.count; i++)
        if (entry->variables.items[i].name && subject->of_variable[i] != CLAIM_NONE)
            describe_value(entry->variables.items[i].name, subject->env.types[i], &values[subject->of_variable[i]],
                           out);
    uint16_t root = entry->patterns.items[0]->variable;
    ir_type type = subject->env.types[root];
    if (type == IR_STATE) {
        text_puts(out, "  the pattern and the result have different effects\n");
        return;
    }
    describe_value("the pattern", type, &values[subject->of_variable[root]], out);
    describe_value(entry->results.count > 1 ? arena_printf(out->mem, "result %u", goal->index + 1) : "the result", type,
                   &values[goal->result], out);
}
