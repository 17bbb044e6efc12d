#include "check/run/machine.h"

#include "ir/eval_parts.h"
#include "ir/sample.h"

machine_thread *machine_thread_new(arena *mem, const machine_function *function, sparse_memory *memory, uint64_t seed) {
    machine_thread *thread = ARENA_NEW(mem, machine_thread);
    *thread = (machine_thread){
        .function = function,
        .run = {.mem = mem,
                .rules = function->rules,
                .function = function->ir,
                .addresses = address_map_new(mem, function->ir),
                .memory = memory,
                .vscale = CHECKED_VSCALE},
        .registers = ARENA_ARRAY(mem, ir_datum, function->registers.count),
        .flags = VREG_NONE,
        .junk = {seed},
    };
    return thread;
}

static operand_class_kind kind_of(const machine_thread *thread, uint16_t operand_class) {
    return thread->function->rules->operand_classes.items[operand_class].kind;
}

static void note_fault(machine_thread *thread, vreg name, const char *what) {
    if (!thread->fault)
        thread->fault = arena_printf(thread->run.mem, "%%%u is read %s", name, what);
}

/* Of a fixed type that a scalable one has come to. */
static uint32_t lane_spacing(ir_type type, uint32_t vscale) {
    return (ir_bits(type) == 1 ? GRANULE_BITS / 8 : GRANULE_BITS) * vscale / ir_lanes(type);
}

ir_datum scalable_lanes(const ir_datum *reg, ir_type type, uint32_t vscale) {
    ir_datum value = {.type = ir_at_vscale(type, vscale)};
    for (uint32_t lane = 0; lane < ir_lanes(value.type); lane++) {
        ir_datum one = ir_datum_slice(reg, lane * lane_spacing(value.type, vscale), ir_lane_type(type));
        ir_datum_insert(&value, lane * ir_bits(type), &one);
    }
    return value;
}

static bool holds_scalable(const machine_thread *thread, vreg name, ir_type type) {
    return ir_is_vector(type) && ir_is_scalable(thread->function->registers.items[name].type);
}

ir_datum machine_read(machine_thread *thread, vreg name, ir_type type) {
    if (thread->registers[name].type == IR_NO_TYPE)
        note_fault(thread, name, "before it is written");
    else if (kind_of(thread, thread->function->registers.items[name].operand_class) == OPERAND_CLASS_PHYSICAL &&
             thread->flags != name)
        note_fault(thread, name, "after its flags were overwritten");
    if (holds_scalable(thread, name, type))
        return scalable_lanes(&thread->registers[name], type, thread->run.vscale);
    return ir_datum_slice(&thread->registers[name], 0, type);
}

void machine_write(machine_thread *thread, vreg name, const ir_datum *value) {
    enum { JUNK_WORDS = 4 };
    ir_datum *reg = &thread->registers[name];
    for (uint32_t i = 0; i < JUNK_WORDS; i++)
        reg->words[i] = random_next(&thread->junk);
    reg->type = ir_int(IR_DATUM_BITS);
    bool spreads = holds_scalable(thread, name, value->type);
    for (uint32_t lane = 0; spreads && lane < ir_lanes(value->type); lane++) {
        ir_datum one = ir_datum_slice(value, lane * ir_bits(value->type), ir_lane_type(value->type));
        ir_datum_insert(reg, lane * lane_spacing(value->type, thread->run.vscale), &one);
    }
    if (!spreads)
        ir_datum_insert(reg, 0, value);
    if (kind_of(thread, thread->function->registers.items[name].operand_class) == OPERAND_CLASS_PHYSICAL)
        thread->flags = name;
}

#define NO_VALUE UINT32_MAX

/* One tile while it is evaluated. Each subterm is evaluated once, however many outputs name it. */
typedef struct {
    const machine_tile *use;
    uint32_t values[RULE_MAX_VARIABLES];
} tile_values;

static uint32_t evaluate_term(machine_thread *thread, tile_values *tile, const term *node);

static uint32_t evaluate_operand(machine_thread *thread, uint32_t index) {
    tile_values operand = {&thread->function->operands.items[index], {0}};
    memset(operand.values, 0xff, sizeof operand.values);
    return evaluate_term(thread, &operand, operand.use->tile->outputs.items[0].meaning);
}

static uint32_t evaluate_leaf(machine_thread *thread, const machine_tile *use, const term *node, ir_type type) {
    const rule_binding *binding = &use->bindings[node->variable];
    uint16_t operand_class = use->tile->variables.items[node->variable].operand_class;
    ir_datum value = {.type = IR_STATE};
    if (operand_class == RULE_NONE) {
        rule_env env = {use->bindings, thread->function->features};
        value = ir_datum_splat(type, (uint128)(node->value ? expr_eval(node->value, &env) : binding->number));
    } else if (kind_of(thread, operand_class) == OPERAND_CLASS_COMPLEX) {
        return evaluate_operand(thread, binding->value);
    } else if (operand_class != STATE_OPERAND_CLASS) {
        value = machine_read(thread, binding->value, type);
    }
    return evaluator_add(&thread->run, &value);
}

/* NO_VALUE for a result that nothing reads, if the leaves do not say what type it has. */
static uint32_t evaluate_term(machine_thread *thread, tile_values *tile, const term *node) {
    uint32_t *value = &tile->values[node->variable];
    if (*value != NO_VALUE)
        return *value;
    const machine_tile *use = tile->use;
    /* An input is in its register, even if a pattern also says what computed it. */
    bool is_input = use->tile->variables.items[node->variable].operand_class != RULE_NONE;
    bool is_leaf = is_input || (node->kind != TERM_OPERATOR && !node->value);
    ir_type type = node->fixed_type ? node->fixed_type
                   : node->type && !is_leaf
                       ? expr_number_type(expr_eval(node->type, &(rule_env){use->bindings, thread->function->features}))
                       : use->bindings[node->variable].type;
    type = ir_at_vscale(type, thread->run.vscale);
    if (is_input || node->kind != TERM_OPERATOR)
        return *value = evaluate_leaf(thread, use, node, type);
    uint32_t args[IR_MAX_ARITY] = {0};
    for (uint32_t i = 0; i < node->arity; i++)
        if ((args[i] = evaluate_term(thread, tile, node->args[i])) == NO_VALUE)
            return NO_VALUE;
    return type ? *value = evaluate_operator(&thread->run, node->op, type, args) : NO_VALUE;
}

ir_datum machine_input(machine_thread *thread, const machine_tile *use, uint32_t variable) {
    evaluator_begin(&thread->run);
    uint32_t value = evaluate_leaf(thread, use, &(term){.variable = (uint16_t)variable}, use->bindings[variable].type);
    return thread->run.values.items[value];
}

/* An operand's lines come before its instruction. */
static void clobber_for_operands(machine_thread *thread, const machine_tile *use) {
    vec_each (input, &use->tile->inputs) {
        if (kind_of(thread, use->tile->variables.items[*input].operand_class) != OPERAND_CLASS_COMPLEX)
            continue;
        const machine_tile *operand = &thread->function->operands.items[use->bindings[*input].value];
        clobber_for_operands(thread, operand);
        if (operand->tile->clobbers)
            thread->flags = VREG_NONE;
    }
}

void machine_execute(machine_thread *thread, const machine_instruction *instruction) {
    static const ir_datum nothing = {0};
    evaluator_begin(&thread->run);
    if (instruction->kind == MACHINE_UNDEFINED) {
        machine_write(thread, instruction->result, &nothing);
        return;
    }
    const rule *entry = instruction->use.tile;
    tile_values tile = {&instruction->use, {0}};
    memset(tile.values, 0xff, sizeof tile.values);
    clobber_for_operands(thread, tile.use);
    uint32_t results[RULE_MAX_OUTPUTS];
    for (uint32_t i = 0; i < entry->outputs.count; i++)
        results[i] = evaluate_term(thread, &tile, entry->outputs.items[i].meaning);
    if (entry->clobbers || entry->call)
        thread->flags = VREG_NONE;
    for (uint32_t i = 0; i < entry->outputs.count; i++)
        if (entry->outputs.items[i].operand_class != STATE_OPERAND_CLASS)
            machine_write(thread, tile.use->bindings[entry->outputs.items[i].variable].value,
                          results[i] == NO_VALUE ? &nothing : &thread->run.values.items[results[i]]);
    evaluator_commit(&thread->run);
}

void machine_enter(machine_thread *thread, uint32_t from, uint32_t to) {
    const machine_block *block = &thread->function->blocks[to];
    evaluator_begin(&thread->run);
    vec_each (phi, &block->phis) {
        uint32_t input = 0;
        while (phi->phi->inputs.items[input].block != from)
            input++;
        ir_datum value = machine_read(thread, phi->inputs[input], ir_int(IR_DATUM_BITS));
        evaluator_add(&thread->run, &value);
    }
    for (uint32_t i = 0; i < block->phis.count; i++)
        thread->registers[block->phis.items[i].result] = thread->run.values.items[i];
    thread->flags = VREG_NONE;
}

uint32_t block_successor(const ir_block *block, uint64_t choice) {
    switch (block->ending) {
    case IR_END_JUMP:
    case IR_END_CALL: return block->successors.items[0].block;
    case IR_END_BRANCH: return block->successors.items[!choice].block;
    case IR_END_DISPATCH: return choice < block->table.count ? block->table.items[choice] : IR_NONE;
    default: return IR_NONE;
    }
}
