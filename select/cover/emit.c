/* Turns a block's schedule into machine instructions. */
#include "select/cover/block.h"

typedef struct {
    ir_type types[RULE_MAX_OUTPUTS]; /* of the results that are wanted */
    vreg *registers;                 /* for each result, once it is emitted */
    ir_value origin;
} results;

typedef struct {
    block_selection *block;
    function_selection *function;
    results **of_goal;
} block_writer;

static results *results_of(const block_writer *emit, uint32_t goal_index) {
    if (!emit->of_goal[goal_index]) {
        emit->of_goal[goal_index] = ARENA_NEW(emit->block->mem, results);
        emit->of_goal[goal_index]->origin = IR_NONE;
    }
    return emit->of_goal[goal_index];
}

static void note_wanted_results(const block_writer *emit) {
    const block_selection *block = emit->block;
    for (uint32_t index = 0; index < block->goals.count; index++) {
        if (block->chosen.choices[index] == EXTRACT_NONE || block->goals.items[index].value == NO_CLASS)
            continue;
        const candidate *chosen = chosen_candidate(block, index);
        bool joint = chosen->kind == CANDIDATE_PROJECTION;
        results *wanted = results_of(emit, joint ? node_children(block, chosen_node(block, index))[0] : index);
        const value_info *info = graph_info(block->graph, block->goals.items[index].value);
        if (chosen->output < RULE_MAX_OUTPUTS && ir_size(info->type) >= ir_size(wanted->types[chosen->output]))
            wanted->types[chosen->output] = info->type;
        if (!info->is_constant && info->origin < wanted->origin)
            wanted->origin = info->origin;
    }
}

static vreg register_for(const block_writer *emit, uint32_t goal_index) {
    producer source = producer_of(emit->block, goal_index);
    const candidate *chosen = chosen_candidate(emit->block, source.goal);
    if (chosen->kind == CANDIDATE_ARRIVES)
        return register_of(emit->function, chosen->value);
    return emit->of_goal[source.goal]->registers[source.output];
}

/* Binds a tile's inputs and temps. Each use of an operand gets a copy, as it may have temps of its own. */
static machine_tile instantiate(const block_writer *emit, uint32_t goal_index) {
    function_selection *function = emit->function;
    const candidate *chosen = chosen_candidate(emit->block, goal_index);
    const rule *tile = chosen->tile;
    machine_tile use = {tile, candidate_bindings(function->mem, emit->block, chosen)};
    for (uint32_t i = 0; i < tile->variables.count; i++) {
        use.bindings[i].facts = NULL;
        if (!tile->variables.items[i].register_class)
            continue;
        use.bindings[i].value = new_register(function, IR_NO_TYPE, RULE_NONE);
        vec_last(&function->machine->registers).register_class = tile->variables.items[i].register_class;
    }
    const uint32_t *children = node_children(emit->block, chosen_node(emit->block, goal_index));
    for (uint32_t i = 0; i < tile->inputs.count; i++) {
        uint32_t *value = &use.bindings[tile->inputs.items[i]].value;
        operand_class_kind kind =
            operand_class_kind_of(emit->block, emit->block->goals.items[children[i]].operand_class);
        if (kind == OPERAND_CLASS_COMPLEX) {
            vec_push(function->mem, &function->machine->operands, instantiate(emit, children[i]));
            *value = function->machine->operands.count - 1;
        } else {
            *value = kind == OPERAND_CLASS_STATE ? VREG_NONE : register_for(emit, children[i]);
        }
    }
    return use;
}

static ir_type output_type(const block_writer *emit, const machine_tile *use, const term *meaning, ir_type wanted) {
    if (wanted != IR_NO_TYPE || meaning->fixed_type != IR_NO_TYPE)
        return wanted != IR_NO_TYPE ? wanted : meaning->fixed_type;
    const rule_env env = {use->bindings, emit->function->job->features};
    return meaning->type ? (ir_type)expr_eval(meaning->type, &env) : IR_NO_TYPE;
}

/* Readers of a value use its first definition, so that a second copy made for its flags has no other result. */
static void define_outputs(const block_writer *emit, const machine_tile *use, const scheduled *entry) {
    results *made = emit->of_goal[entry->goal];
    bool first = !made->registers;
    if (first)
        made->registers = ARENA_ARRAY(emit->block->mem, vreg, use->tile->outputs.count);
    for (uint32_t i = 0; i < use->tile->outputs.count; i++) {
        const rule_output *output = &use->tile->outputs.items[i];
        if (output->operand_class == STATE_OPERAND_CLASS)
            continue;
        ir_type type = output_type(emit, use, output->meaning, made->types[i]);
        vreg defined = new_register(emit->function, type, output->operand_class);
        use->bindings[output->variable] = (rule_binding){.value = defined, .type = type};
        bool physical = output->operand_class == emit->function->physical;
        vec_last(&emit->function->machine->registers).unread = physical && !entry->flags_read;
        if (first || physical)
            made->registers[i] = defined;
    }
}

/* A type that fills the register, and that a convention passes in its bank. */
static void pass_register(const function_selection *function, const rule_binding *binding, ir_arguments *parts,
                          index_vec *registers) {
    const lowering *lower = function->lower;
    uint16_t operand_class = function->machine->registers.items[binding->value].operand_class;
    ir_type word = ir_int(ir_size(binding->type) < 32 ? 32 : ir_size(binding->type));
    ir_type type = operand_class == function->general ? word : binding->type;
    if (lower->hooks->home(lower->rules, type, false) != operand_class)
        type = ir_float(ir_size(type));
    vec_push(function->mem, parts, (ir_argument){.type = type});
    vec_push(function->mem, registers, binding->value);
}

static machine_call *library_call(function_selection *function, const machine_tile *use) {
    const rule *tile = use->tile;
    ir_signature signature = {0};
    index_vec registers = {0};
    vec_each (input, &tile->inputs)
        if (tile->variables.items[*input].operand_class != STATE_OPERAND_CLASS)
            pass_register(function, &use->bindings[*input], &signature.arguments, &registers);
    vec_each (output, &tile->outputs)
        if (output->operand_class != STATE_OPERAND_CLASS)
            pass_register(function, &use->bindings[output->variable], &signature.results, &registers);
    machine_call call = {lower_routine(function->lower, tile->call, &signature), VREG_NONE, registers.items,
                         registers.items + signature.arguments.count, IR_NONE};
    return arena_copy(function->mem, &call, sizeof call);
}

static machine_instruction tile_instruction(const block_writer *emit, const scheduled *entry) {
    machine_instruction made = {.kind = MACHINE_TILE, .use = instantiate(emit, entry->goal)};
    define_outputs(emit, &made.use, entry);
    if (made.use.tile->call)
        made.call = library_call(emit->function, &made.use);
    return made;
}

static machine_instruction call_instruction(const block_writer *emit, uint32_t goal_index) {
    function_selection *function = emit->function;
    const ir_function *ir = function->ir;
    ir_value value = chosen_candidate(emit->block, goal_index)->value;
    const ir_call *call = &ir->calls.items[ir->nodes.items[value].entry];
    const ir_signature *signature = &call->signature;
    machine_call made = {call, VREG_NONE, ARENA_ARRAY(function->mem, vreg, signature->arguments.count),
                         ARENA_ARRAY(function->mem, vreg, signature->results.count), value};
    const uint32_t *child = node_children(emit->block, chosen_node(emit->block, goal_index)) + !call->pure;
    if (call->callee != IR_NONE)
        made.callee = register_for(emit, *child++);
    for (uint32_t i = 0; i < signature->arguments.count; i++)
        made.arguments[i] = register_for(emit, *child++);
    for (uint32_t i = 0; i < signature->results.count; i++) {
        const ir_argument *result = &signature->results.items[i];
        made.results[i] = new_register(function, result->type, argument_bank(function->lower, result));
    }
    emit->of_goal[goal_index]->registers = made.results;
    return (machine_instruction){.kind = MACHINE_CALL, .call = arena_copy(function->mem, &made, sizeof made)};
}

static void connect_roots(const block_writer *emit) {
    function_selection *function = emit->function;
    vec_each (root, &emit->block->roots) {
        vreg holder = register_for(emit, root->goal);
        if (root->reader)
            *root->reader = holder;
        else
            function->same_as.items[function->values[root->value].reg] = holder;
    }
}

/* Asking must not make another block compute a value, as register_for would. */
static vreg existing_register(const block_writer *emit, uint32_t goal_index) {
    producer source = producer_of(emit->block, goal_index);
    const candidate *chosen = chosen_candidate(emit->block, source.goal);
    if (chosen->kind == CANDIDATE_ARRIVES)
        return emit->function->values[chosen->value].reg;
    const results *made = emit->of_goal[source.goal];
    return made && made->registers ? made->registers[source.output] : VREG_NONE;
}

static vreg *registers_of_classes(const block_writer *emit) {
    const block_selection *block = emit->block;
    size_t size = egraph_id_limit(graph_egraph(block->graph)) * sizeof(vreg);
    vreg *held = memset(arena_alloc_raw(block->mem, size), 0xff, size);
    for (uint32_t index = 0; index < block->goals.count; index++) {
        const goal *met = &block->goals.items[index];
        if (block->chosen.choices[index] == EXTRACT_NONE || met->value == NO_CLASS ||
            operand_class_kind_of(block, met->operand_class) != OPERAND_CLASS_BANK)
            continue;
        if (held[met->value] == VREG_NONE || met->operand_class == emit->function->general)
            held[met->value] = existing_register(emit, index);
    }
    return held;
}

void block_emit(block_selection *block) {
    block_writer emit = {block, block->function, ARENA_ARRAY(block->mem, results *, block->goals.count)};
    machine_block *out = &block->function->machine->blocks[block->index];
    note_wanted_results(&emit);
    for (uint32_t at = block->schedule.count; at-- > 0;) {
        const scheduled *entry = &block->schedule.items[at];
        candidate_kind kind = chosen_candidate(block, entry->goal)->kind;
        if (kind != CANDIDATE_TILE && kind != CANDIDATE_CALL)
            continue;
        machine_instruction made =
            kind == CANDIDATE_TILE ? tile_instruction(&emit, entry) : call_instruction(&emit, entry->goal);
        made.flags_idle = entry->flags_idle;
        made.origin = emit.of_goal[entry->goal]->origin;
        vec_push(block->function->mem, &out->instructions, made);
    }
    connect_roots(&emit);
    if (block->function->ir->watches.count)
        block_note_holders(block, registers_of_classes(&emit));
}
