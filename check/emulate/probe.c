#include "check/emulate/probe.h"

#include "check/run/machine.h"
#include "ir/eval_parts.h"
#include "mir/print.h"
#include "select/hooks.h"
#include "select/select.h"

static uint32_t count_inputs(const rule_set *rules, const rule *tile, operand_class_kind kind) {
    uint32_t count = 0;
    vec_each (input, &tile->inputs)
        count += variable_operand_class_kind(rules, tile, *input) == kind;
    return count;
}

static uint32_t count_outputs(const rule_set *rules, const rule *tile, operand_class_kind kind) {
    uint32_t count = 0;
    vec_each (output, &tile->outputs)
        count += rules->operand_classes.items[output->operand_class].kind == kind;
    return count;
}

static bool reads_only(const rule_set *rules, const rule *tile, uint16_t bank) {
    vec_each (input, &tile->inputs)
        if (variable_operand_class_kind(rules, tile, *input) == OPERAND_CLASS_BANK &&
            tile->variables.items[*input].operand_class != bank)
            return false;
    return true;
}

/* Where no instruction turns the flags alone into a value, selects read them. Such a processor is too small to have
 * other registers than the general ones. */
static void keep_to_selects(probe_maker *maker) {
    const rule_set *rules = maker->uses.rules;
    uint16_t general = maker->target->hooks->home(rules, IR_I32, false);
    uint32_t kept = 0;
    vec_each (setter, &maker->flag_setters)
        if (reads_only(rules, *setter, general))
            maker->flag_setters.items[kept++] = *setter;
    maker->flag_setters.count = kept;
    maker->flag_readers.count = 0;
    vec_each (entry, &rules->rules)
        if ((*entry)->kind == RULE_INST && rule_available(*entry, maker->uses.features) &&
            (*entry)->outputs.items[0].meaning->op == IR_SELECT && reads_only(rules, *entry, general))
            vec_push(maker->uses.mem, &maker->flag_readers, *entry);
}

probe_maker probe_maker_new(arena *mem, const target *chosen, const rule_set *rules, feature_set features) {
    probe_maker maker = {use_maker_new(mem, chosen, rules, features), chosen, {0}, {0}};
    bool reads_flags_alone = false;
    vec_each (entry, &rules->rules) {
        const rule *tile = *entry;
        if (tile->kind != RULE_INST || !rule_available(tile, features) || tile_obstacle(&maker.uses, tile) ||
            count_inputs(rules, tile, OPERAND_CLASS_STATE))
            continue;
        bool sets = count_outputs(rules, tile, OPERAND_CLASS_PHYSICAL);
        if (sets && count_inputs(rules, tile, OPERAND_CLASS_BANK) && !count_inputs(rules, tile, OPERAND_CLASS_PHYSICAL))
            vec_push(mem, &maker.flag_setters, tile);
        if (!sets && tile->inputs.count == 1 && !count_inputs(rules, tile, OPERAND_CLASS_BANK) &&
            tile->outputs.count == 1)
            vec_push(mem, &maker.flag_readers, tile);
        reads_flags_alone |= !sets && tile->inputs.count == 1 && count_inputs(rules, tile, OPERAND_CLASS_PHYSICAL);
    }
    if (!reads_flags_alone)
        keep_to_selects(&maker);
    return maker;
}

/* A parameter, and the variable whose value it carries. */
typedef struct {
    const tile_use *use;
    uint32_t variable;
} source;

typedef struct {
    probe_maker *maker;
    arena *mem, *scratch; /* for the code, and for the rest */
    random_source *random;
    ir_function ir;
    machine_function machine;
    index_vec parameters, results;
    VEC(source) sources;
    VEC(tile_use *) uses;
    type_list result_carriers, compared;
    vreg flags;
    uint32_t vscale; /* of the next run */
    bool failed;
} builder;

static vreg add_register(builder *b, uint16_t operand_class, ir_type type) {
    const register_class *fitting = class_holding(&b->maker->uses, operand_class, type);
    vec_push(b->mem, &b->machine.registers, (machine_register){fitting->name, type, operand_class, false});
    return b->machine.registers.count - 1;
}

/* A type that fills the register, and that the convention passes in its bank. */
static ir_type carrier(builder *b, vreg name) {
    const machine_register *reg = &b->machine.registers.items[name];
    if (ir_is_scalable(reg->type))
        return (ir_bits(reg->type) == 1 ? ir_vector(IR_I1, GRANULE_BITS / 8) : ir_vector(IR_I32, GRANULE_BITS / 32)) |
               IR_SCALABLE;
    uint32_t bits = class_holding(&b->maker->uses, reg->operand_class, reg->type)->bits;
    const ir_type options[] = {ir_int(bits), ir_vector(IR_I32, bits / 32), ir_float(bits)};
    for (size_t i = 0; i < COUNT_OF(options) && bits <= 8 * PROBE_VALUE_BYTES; i++)
        if (expr_number_type(options[i]) &&
            b->maker->target->hooks->home(b->machine.rules, options[i], false) == reg->operand_class)
            return options[i];
    b->failed = true;
    return IR_I32;
}

static vreg add_parameter(builder *b, uint16_t operand_class, ir_type type, source from) {
    vec_push(b->mem, &b->parameters, add_register(b, operand_class, type));
    vec_push(b->scratch, &b->sources, from);
    return vec_last(&b->parameters);
}

static uint32_t count_leaves(const builder *b, const tile_use *use, operand_class_kind kind) {
    uint32_t count = count_inputs(b->machine.rules, use->tile, kind);
    vec_each (input, &use->tile->inputs)
        count += use->operands[*input] ? count_leaves(b, use->operands[*input], kind) : 0;
    return count;
}

static bool operands_clobber(const tile_use *use) {
    vec_each (input, &use->tile->inputs)
        if (use->operands[*input] && (use->operands[*input]->tile->clobbers || operands_clobber(use->operands[*input])))
            return true;
    return false;
}

static machine_tile bind_inputs(builder *b, const tile_use *use) {
    const rule *tile = use->tile;
    for (uint32_t i = 0; i < tile->variables.count; i++) {
        if (!tile->variables.items[i].register_class)
            continue;
        use->bindings[i].value = b->machine.registers.count;
        vec_push(b->mem, &b->machine.registers,
                 (machine_register){tile->variables.items[i].register_class, .operand_class = RULE_NONE});
    }
    vec_each (input, &tile->inputs) {
        rule_binding *binding = &use->bindings[*input];
        operand_class_kind kind = variable_operand_class_kind(b->machine.rules, tile, *input);
        if (kind == OPERAND_CLASS_COMPLEX) {
            vec_push(b->mem, &b->machine.operands, bind_inputs(b, use->operands[*input]));
            binding->value = b->machine.operands.count - 1;
        } else if (kind == OPERAND_CLASS_BANK) {
            binding->value =
                add_parameter(b, tile->variables.items[*input].operand_class, binding->type, (source){use, *input});
        } else {
            binding->value = kind == OPERAND_CLASS_PHYSICAL ? b->flags : VREG_NONE;
        }
    }
    return (machine_tile){tile, use->bindings};
}

static void add_instruction(builder *b, tile_use *use, bool returns_outputs) {
    const rule *tile = use->tile;
    machine_instruction made = {.kind = MACHINE_TILE, .origin = IR_NONE, .use = bind_inputs(b, use)};
    vec_each (output, &tile->outputs) {
        if (output->operand_class == STATE_OPERAND_CLASS)
            continue;
        ir_type type = use->bindings[output->meaning->variable].type;
        vreg defined =
            tile->same == RULE_NONE ? add_register(b, output->operand_class, type) : use->bindings[tile->same].value;
        use->bindings[output->variable] = (rule_binding){.value = defined, .type = type};
        if (b->machine.rules->operand_classes.items[output->operand_class].kind == OPERAND_CLASS_PHYSICAL) {
            b->flags = defined;
        } else if (returns_outputs) {
            vec_push(b->mem, &b->results, defined);
            vec_push(b->mem, &b->compared, type);
        }
    }
    vec_push(b->mem, &b->machine.blocks[0].instructions, made);
    vec_push(b->scratch, &b->uses, use);
}

static void add_flag_helper(builder *b, bool reads) {
    enum { ATTEMPTS = 200 };
    uint32_t count = reads ? b->maker->flag_readers.count : b->maker->flag_setters.count;
    for (uint32_t attempt = 0; count && attempt < ATTEMPTS; attempt++) {
        const rule *tile =
            (reads ? b->maker->flag_readers.items : b->maker->flag_setters.items)[random_below(b->random, count)];
        const typing_vec *typings = tile_typings(&b->maker->uses, tile);
        tile_use *use = typings->count ? make_use(&b->maker->uses, b->scratch, b->random, tile,
                                                  &typings->items[random_below(b->random, typings->count)], NULL)
                                       : NULL;
        if (use && count_leaves(b, use, OPERAND_CLASS_PHYSICAL) == reads && !operands_clobber(use) &&
            !(reads && tile->clobbers)) {
            add_instruction(b, use, reads);
            return;
        }
    }
    b->failed = true;
}

static void end_blocks(builder *b, bool branches) {
    enum { TAKEN = 1, NOT_TAKEN = 2 };
    ir_block entry = {.ending = IR_END_BRANCH};
    vec_push(b->mem, &entry.successors, (ir_edge){TAKEN, 0.5F});
    vec_push(b->mem, &entry.successors, (ir_edge){NOT_TAKEN, 0.5F});
    if (branches) {
        vec_push(b->mem, &b->ir.blocks, entry);
        vec_push(b->mem, &b->results, VREG_NONE);
        vec_push(b->mem, &b->compared, IR_I32);
    }
    for (uint32_t exit = 0; exit <= branches; exit++) {
        if (branches)
            vec_last(&b->results) =
                add_parameter(b, b->maker->target->hooks->home(b->machine.rules, IR_I32, false), IR_I32, (source){0});
        vreg *returned = ARENA_ARRAY(b->mem, vreg, b->results.count + 1);
        for (uint32_t i = 0; i < b->results.count; i++)
            returned[i] = b->results.items[i];
        b->machine.blocks[b->ir.blocks.count].returned = returned;
        vec_push(b->mem, &b->ir.blocks, (ir_block){.ending = IR_END_RETURN, .returned = b->results});
    }
}

static void choose_carriers(builder *b) {
    vec_each (name, &b->parameters)
        b->machine.registers.items[*name].type = carrier(b, *name);
    vec_each (name, &b->results)
        vec_push(b->mem, &b->result_carriers, carrier(b, *name));
    b->failed |= b->parameters.count > PROBE_VALUES;
    b->machine.parameters = b->parameters.items;
}

static void build(builder *b, tile_use *use) {
    if (count_leaves(b, use, OPERAND_CLASS_PHYSICAL))
        add_flag_helper(b, false);
    vreg incoming = b->flags;
    add_instruction(b, use, true);
    bool branches = use->tile->outputs.items[0].meaning->op == IR_BRANCH;
    /* Flags that it does not claim to change are read too, as they must survive. */
    bool keeps_flags = incoming != VREG_NONE && !use->tile->clobbers && !operands_clobber(use) && !branches;
    for (uint32_t i = 0; (b->flags != incoming || keeps_flags) && i < 2; i++)
        add_flag_helper(b, true);
    end_blocks(b, branches);
    choose_carriers(b);
}

/* What one run of the meanings did. */
typedef struct {
    probe_record before, after;
    bool has_access, stays_inside, is_valid;
    uint64_t first_address;
} outcome;

static void note_accesses(const evaluator *run, outcome *result) {
    vec_each (use, &run->accesses) {
        uint64_t address = use->address.words[0];
        result->first_address = result->has_access ? result->first_address : address;
        result->stays_inside &= address - PROBE_ADDRESS <= PROBE_MEMORY - ir_size(use->value.type) / 8 &&
                                (result->has_access || address % 16 == 0);
        result->has_access = true;
    }
}

static outcome interpret(const builder *b, const ir_datum *arguments, uint64_t seed) {
    outcome result = {.stays_inside = true};
    sparse_memory memory = {.mem = b->scratch, .seed = seed};
    machine_thread *thread = machine_thread_new(b->scratch, &b->machine, &memory, seed);
    thread->run.vscale = result.before.vscale = result.after.vscale = b->vscale;
    for (uint32_t i = 0; i < b->parameters.count; i++) {
        machine_write(thread, b->parameters.items[i], &arguments[i]);
        memcpy(result.before.values[i], thread->registers[b->parameters.items[i]].words, PROBE_VALUE_BYTES);
    }
    vec_each (instruction, &b->machine.blocks[0].instructions) {
        machine_execute(thread, instruction);
        note_accesses(&thread->run, &result);
    }
    uint32_t exit = b->ir.blocks.count > 1 ? block_successor(b->ir.blocks.items, thread->run.choice) : 0;
    for (uint32_t i = 0; i < b->results.count; i++)
        memcpy(result.after.values[i],
               machine_read(thread, b->machine.blocks[exit].returned[i], ir_int(8 * PROBE_VALUE_BYTES)).words,
               PROBE_VALUE_BYTES);
    for (uint32_t i = 0; result.has_access && result.stays_inside && i < PROBE_MEMORY; i++) {
        result.before.memory[i] = memory_read(&(sparse_memory){.seed = seed}, PROBE_ADDRESS + i).value;
        result.after.memory[i] = memory_read(&memory, PROBE_ADDRESS + i).value;
    }
    result.is_valid = !thread->fault && result.stays_inside;
    return result;
}

/* A use's own values are at least as long. */
static ir_datum value_at_vscale(const source *from, uint32_t vscale) {
    return ir_datum_slice(use_value(from->use, from->variable), 0,
                          ir_at_vscale(from->use->bindings[from->variable].type, vscale));
}

/* If it uses memory, moves one register by as much as brings its first access to the middle of the probe's. */
static outcome try_run(builder *b) {
    ir_datum arguments[PROBE_VALUES];
    vec_each (use, &b->uses)
        if (!vary_use(*use))
            return (outcome){0};
    for (uint32_t i = 0; i < b->parameters.count; i++) {
        const source *from = &b->sources.items[i];
        arguments[i] = from->use ? value_at_vscale(from, b->vscale) : ir_random_datum(b->random, IR_I32);
    }
    uint64_t seed = random_next(b->random);
    outcome first = interpret(b, arguments, seed);
    outcome result = first;
    for (uint32_t i = 0; first.has_access && !result.is_valid && i < b->parameters.count; i++) {
        ir_datum original = arguments[i];
        if (original.type != ir_int(b->ir.pointer_bits))
            continue;
        ir_datum_set_lane(&arguments[i], 0, original.words[0] + PROBE_ADDRESS + PROBE_MEMORY / 2 - first.first_address);
        result = interpret(b, arguments, seed);
        arguments[i] = original;
    }
    return result;
}

static bool mentions_vscale(const term *node) {
    bool found = node->kind == TERM_OPERATOR && node->op == IR_VSCALE;
    for (uint32_t i = 0; node->kind == TERM_OPERATOR && i < node->arity; i++)
        found |= mentions_vscale(node->args[i]);
    return found;
}

static bool needs_vscale(const builder *b) {
    vec_each (reg, &b->machine.registers)
        if (ir_is_scalable(reg->type))
            return true;
    vec_each (use, &b->uses)
        if (mentions_vscale((*use)->tile->outputs.items[0].meaning))
            return true;
    return false;
}

static const char *listing_of(const builder *b) {
    machine_block blocks[PROBE_BLOCKS] = {b->machine.blocks[0]};
    blocks[0].returned = NULL;
    machine_function body = b->machine;
    body.blocks = blocks;
    const mir_function *code = machine_emit(b->scratch, &body, &(diag){0});
    text listing = {.mem = b->mem};
    vec_each (instruction, &code->blocks[0].instructions) {
        instruction->memory = (mir_memory){0};
        text_puts(&listing, "    ");
        mir_print_instruction(code, instruction, &listing);
        text_putc(&listing, '\n');
    }
    return text_string(&listing);
}

static void keep_bindings(arena *mem, machine_tile *use) {
    use->bindings = arena_copy(mem, use->bindings, use->tile->variables.count * sizeof *use->bindings);
}

static void describe(builder *b, probe *made) {
    vec_each (instruction, &b->machine.blocks[0].instructions)
        keep_bindings(b->mem, &instruction->use);
    vec_each (operand, &b->machine.operands)
        keep_bindings(b->mem, operand);
    made->code = b->machine;
    made->code.ir = arena_copy(b->mem, &b->ir, sizeof b->ir);
    made->listing = listing_of(b);
    vec_each (name, &b->parameters)
        vec_push(b->mem, &made->parameters, b->machine.registers.items[*name].type);
    made->results = b->result_carriers;
    made->compared = b->compared;
}

bool make_probe(probe_maker *maker, random_source *random, const rule *tile, const typing *types, const rule *wanted,
                uint32_t number, uint32_t runs, probe *made) {
    builder b = {maker, maker->uses.mem, arena_new(), random, .flags = VREG_NONE};
    b.ir = (ir_function){.mem = b.mem, .pointer_bits = maker->uses.pointer_bits};
    b.machine = (machine_function){maker->target, maker->uses.rules,
                                   "generic",     maker->uses.features,
                                   &b.ir,         .blocks = ARENA_ARRAY(b.mem, machine_block, PROBE_BLOCKS)};
    *made = (probe){.tile = tile};
    tile_use *use = make_use(&maker->uses, b.scratch, random, tile, types, wanted);
    if (use)
        build(&b, use);
    for (uint32_t i = 0; use && !b.failed && i < runs && (i < 4 || made->runs.count); i++) {
        b.vscale = needs_vscale(&b) ? 1 + i % CLAIM_VSCALE : 0;
        outcome result = try_run(&b);
        if (!result.is_valid)
            continue;
        result.before.probe = number;
        vec_push(maker->uses.mem, &made->runs, result.before);
        vec_push(maker->uses.mem, &made->runs, result.after);
    }
    if (made->runs.count)
        describe(&b, made);
    arena_free(b.scratch);
    return made->runs.count;
}
