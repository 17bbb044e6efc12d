/* A wave that runs IR. Each lane follows its own path, and has its own value of every node: the wave only decides whose
 * turn it is. */
#include "check/wave/wave.h"
#include "ir/bits.h"
#include "ir/eval_parts.h"

typedef struct {
    const ir_function *function;
    reference_thread *threads[MOST_LANES];
    uint32_t blocks[MOST_LANES]; /* where each lane is */
} lane_states;

static reference_thread *thread_of(const wave *run, uint32_t lane) {
    return ((const lane_states *)run->threads)->threads[lane];
}

/* Whether LLVM, which makes choices of its own, comes between this IR and the instructions. */
static bool passes_through_llvm(const wave *run) {
    return run->input->decoded || !run->parks;
}

static void receive(reference_thread *thread, const ir_argument *argument, ir_datum bits) {
    if (argument->value != IR_NONE)
        reference_set(thread, argument->value, &(open_value){bits, {.type = bits.type}});
}

void reference_wave_start(wave *run, const ir_function *function) {
    const launch *input = run->input;
    lane_states *states = run->threads = ARENA_NEW(input->mem, lane_states);
    states->function = function;
    for (uint32_t lane = 0; lane < run->lanes; lane++) {
        reference_thread *thread = reference_thread_new(input->mem, input->machine->rules, function, NULL);
        states->threads[lane] = thread;
        wave_adopt(run, &thread->run);
        for (uint32_t i = 0; i < function->signature.arguments.count; i++) {
            const ir_argument *parameter = &function->signature.arguments.items[i];
            uint32_t index = run->parks ? i : input->given_parameters.items[i];
            ir_datum bits = index == IR_NONE ? (ir_datum){0} : launch_parameter(input, run->first_item + lane, index);
            receive(thread, parameter, ir_datum_slice(&bits, 0, parameter->type));
        }
    }
    *calls_of(run) = (made_calls){0};
}

static uint128 nan_freedom(ir_type type) {
    return (uint128)1 << (ir_bits(type) - 1) | (ir_float_quiet_bit(ir_bits(type)) - 1);
}

static bool is_nan(const ir_datum *value) {
    return ir_is_float(value->type) && ir_float_is_nan(ir_datum_lane(value, 0), ir_bits(value->type));
}

/* Of a scalar. The target's operators read nothing of a NaN but that it is one. */
static bool matters(const open_value *operand) {
    return is_nan(&operand->bits) ? (ir_datum_lane(&operand->unknown, 0) & ~nan_freedom(operand->bits.type)) != 0
                                  : !datum_is_zero(&operand->unknown);
}

static open_value opened(const ir_datum *bits, bool unknown) {
    uint128 open = unknown ? ir_low_bits(ir_bits(bits->type)) : is_nan(bits) ? nan_freedom(bits->type) : 0;
    return (open_value){*bits, bits->type == IR_STATE ? *bits : ir_datum_splat(bits->type, open)};
}

static void execute_defined(reference_thread *thread, ir_value value) {
    const ir_node *node = &thread->run.function->nodes.items[value];
    bool merges = !strcmp(thread->run.rules->operators.items[node->op].info.name, "merge-lanes");
    bool unknown = false;
    uint32_t args[IR_MAX_ARITY] = {0};
    evaluator_begin(&thread->run);
    for (uint32_t i = 0; i < node->arity; i++) {
        const open_value *operand = &thread->values[node->args[i]];
        args[i] = evaluator_add(&thread->run, &operand->bits);
        unknown |= operand->bits.type != IR_STATE && !(merges && i == 0) && matters(operand);
    }
    uint32_t result = evaluate_operator(&thread->run, node->op, node->type, args);
    thread->values[value] = opened(&thread->run.values.items[result], unknown);
}

static uint32_t build_constant(void *context, ir_type type, uint128 lane) {
    ir_datum value = ir_datum_splat(type, lane);
    return evaluator_add(context, &value);
}

static uint32_t build_node(void *context, ir_op op, ir_type type, const uint32_t *args) {
    return evaluate_operator(context, op, type, args);
}

static open_value part_of(const open_value *value, ir_type type, uint32_t index) {
    uint32_t offset = ir_is_vector(value->bits.type) ? index * ir_size(type) : 0;
    return (open_value){ir_datum_slice(&value->bits, offset, type), ir_datum_slice(&value->unknown, offset, type)};
}

static open_value lane_of(const open_value *value, uint32_t lane) {
    return part_of(value, ir_lane_type(value->bits.type), lane);
}

/* What an intrinsic's entry sees of a value: one lane of it, or all its words. */
static ir_type element_type(const ir_call *call, ir_type type) {
    return amdgpu_takes_words(call->intrinsic) ? amdgpu_as_words(type) : ir_lane_type(type);
}

static open_value element_of(const reference_thread *thread, const ir_call *call, uint32_t position, uint32_t element) {
    const open_value *whole = &thread->values[call->signature.arguments.items[position].value];
    return part_of(whole, element_type(call, whole->bits.type), element);
}

/* Binds an `intrinsic` entry to one element of a call's vectors. One that looks into its arguments is passed over for
 * the general one after it. */
static bool binds(reference_thread *thread, const rule *entry, const ir_call *call, uint32_t element,
                  const rule_env *env) {
    const ir_signature *signature = &call->signature;
    if (!intrinsic_is(call->intrinsic, entry->name) || entry->patterns.count != signature->arguments.count ||
        entry->gives.count != signature->results.count)
        return false;
    for (uint32_t i = 0; i < entry->gives.count; i++)
        env->bindings[entry->gives.items[i]] =
            (rule_binding){.type = element_type(call, signature->results.items[i].type)};
    if (entry->memory != RULE_NONE)
        env->bindings[entry->memory] =
            (rule_binding){.value = evaluator_add(&thread->run, &(ir_datum){.type = IR_STATE}), .type = IR_STATE};
    for (uint32_t i = 0; i < entry->patterns.count; i++) {
        const term *pattern = entry->patterns.items[i];
        ir_datum bits = element_of(thread, call, i, element).bits;
        if (pattern->kind == TERM_OPERATOR || (pattern->fixed_type != IR_NO_TYPE && pattern->fixed_type != bits.type))
            return false;
        env->bindings[pattern->variable] =
            (rule_binding){.number = bits.words[0], .value = evaluator_add(&thread->run, &bits), .type = bits.type};
    }
    bool fits =
        !rule_check_guards(entry, env) && (!entry->effect || term_is_well_typed(thread->run.rules, entry->effect, env));
    vec_each (result, &entry->results)
        fits = fits && term_is_well_typed(thread->run.rules, *result, env);
    return fits;
}

static bool is_open(const reference_thread *thread, const ir_call *call, uint32_t element) {
    bool reads_payload = call->flags & IR_NNAN || !strcmp(call->intrinsic, "round-to-bfloat");
    bool unknown = false;
    for (uint32_t i = 0; i < call->signature.arguments.count; i++) {
        open_value operand = element_of(thread, call, i, element);
        unknown |= matters(&operand) || (reads_payload && is_nan(&operand.bits));
    }
    return unknown;
}

static void set_element(reference_thread *thread, const ir_argument *result, uint32_t element,
                        const open_value *value) {
    if (result->value == IR_NONE)
        return;
    open_value *whole = &thread->values[result->value];
    whole->bits.type = whole->unknown.type = result->type;
    ir_datum_insert(&whole->bits, element * ir_bits(result->type), &value->bits);
    ir_datum_insert(&whole->unknown, element * ir_bits(result->type), &value->unknown);
}

static void execute_element(const wave *run, const ir_call *call, uint32_t element) {
    reference_thread *thread = thread_of(run, run->lane);
    const select_job *job = run->input->job;
    feature_set features = features_of_call(thread->run.rules, job->features, call);
    rule_binding bindings[RULE_MAX_VARIABLES];
    const rule_env env = {bindings, job->features};
    const term_builder builder = {build_constant, build_node, &thread->run};
    /* llc has approximations of its own for the generic intrinsics. */
    bool approximate = passes_through_llvm(run) && call->flags & IR_AFN && !strstr(call->intrinsic, ".amdgcn.");
    vec_each (entry, &job->selector->intrinsics) {
        evaluator_begin(&thread->run);
        if (!rule_available(*entry, features) || !binds(thread, *entry, call, element, &env))
            continue;
        if ((*entry)->effect)
            term_build((*entry)->effect, &env, &builder);
        for (uint32_t i = 0; i < (*entry)->results.count; i++) {
            uint32_t result = term_build((*entry)->results.items[i], &env, &builder);
            open_value value = opened(&thread->run.values.items[result], approximate || is_open(thread, call, element));
            set_element(thread, &call->signature.results.items[i], element, &value);
        }
        evaluator_commit(&thread->run);
        return;
    }
    thread->undefined = true;
}

static void move_subvector(reference_thread *thread, const ir_signature *signature) {
    const ir_argument *result = signature->results.items;
    const open_value *whole = &thread->values[signature->arguments.items[0].value];
    uint32_t first = (uint32_t)thread->values[vec_last(&signature->arguments).value].bits.words[0];
    bool inserts = signature->arguments.count == 3;
    const open_value *part = &thread->values[signature->arguments.items[1].value];
    for (uint32_t element = 0; element < ir_lanes(result->type); element++) {
        bool in_part = inserts && element - first < ir_lanes(part->bits.type);
        open_value value = in_part ? lane_of(part, element - first) : lane_of(whole, element + (inserts ? 0 : first));
        set_element(thread, result, element, &value);
    }
}

static void execute_intrinsic(const wave *run, const ir_call *call) {
    const ir_arguments *results = &call->signature.results;
    if (intrinsic_is(call->intrinsic, "llvm.vector.insert") || intrinsic_is(call->intrinsic, "llvm.vector.extract")) {
        move_subvector(thread_of(run, run->lane), &call->signature);
        return;
    }
    uint32_t count = results->count && !amdgpu_takes_words(call->intrinsic) ? ir_lanes(results->items[0].type) : 1;
    for (uint32_t element = 0; element < count; element++)
        execute_element(run, call, element);
}

static void execute_call(const wave *run, const ir_call *call) {
    reference_thread *thread = thread_of(run, run->lane);
    const made_call made = {thread->run.function, call};
    for (uint32_t i = 0; i < call->signature.arguments.count; i++)
        launch_show(run, run->lane, i, &thread->values[call->signature.arguments.items[i].value]);
    for (uint32_t i = 0; i < call->signature.results.count; i++)
        receive(thread, &call->signature.results.items[i], launch_result(run, run->lane, &made, i));
    if (call->transfer.kind && run->lane == first_lane(run->active))
        vec_push(run->input->mem, calls_of(run), made);
}

/* The lanes that a shuffle takes from nowhere become values of their own, which a phi may leave undefined. */
static void open_missing_lanes(const reference_thread *thread, const ir_node *shuffle, open_value *result) {
    uint128 indices = ir_datum_lane(&thread->values[shuffle->args[2]].bits, 0);
    for (uint32_t lane = 0; lane < ir_lanes(shuffle->type); lane++)
        if ((uint8_t)(indices >> 8 * lane) >= 2 * ir_lanes(thread->values[shuffle->args[0]].bits.type))
            ir_datum_set_lane(&result->unknown, lane, ir_low_bits(ir_bits(shuffle->type)));
}

/* Our operators decide what LLVM leaves open: an undefined value is 0, a minimum or maximum does not ignore a
 * signalling NaN, and arithmetic makes one quiet. */
static void open_for_llc(const reference_thread *thread, const ir_node *node, open_value *result) {
    uint32_t bits = ir_bits(node->type);
    if (node->op == IR_CONST && node->undefined)
        result->unknown = ir_datum_splat(node->type, ir_low_bits(bits));
    for (uint32_t lane = 0; ir_is_float(node->type) && lane < ir_lanes(node->type); lane++)
        if (ir_datum_lane(&result->unknown, lane) && ir_float_is_nan(ir_datum_lane(&result->bits, lane), bits))
            ir_datum_set_lane(&result->unknown, lane, ir_low_bits(bits));
    for (uint32_t lane = 0; (node->op == IR_FMINNUM || node->op == IR_FMAXNUM) && lane < ir_lanes(node->type); lane++)
        for (uint32_t i = 0; i < node->arity; i++)
            if (ir_float_is_signalling(ir_datum_lane(&thread->values[node->args[i]].bits, lane), bits))
                ir_datum_set_lane(&result->unknown, lane, ir_low_bits(bits));
}

static void execute(wave *run, const void *what) {
    reference_thread *thread = thread_of(run, run->lane);
    const ir_function *function = thread->run.function;
    const ir_node *node = what;
    ir_value value = (ir_value)(node - function->nodes.items);
    const ir_call *call = node->op == IR_CALL ? &function->calls.items[node->entry] : NULL;
    if (node->op >= IR_GENERIC_OPS)
        execute_defined(thread, value);
    else if (!call)
        reference_execute(thread, value);
    else if (call->intrinsic)
        execute_intrinsic(run, call);
    else
        execute_call(run, call);
    if (node->op == IR_SHUFFLE && (node->flags & IR_PARTIAL || passes_through_llvm(run)))
        open_missing_lanes(thread, node, &thread->values[value]);
    if (passes_through_llvm(run))
        open_for_llc(thread, node, &thread->values[value]);
    if (thread->undefined || thread->run.trapped)
        run->fault = "its behaviour is undefined";
}

/* The selection may split a store, and then lanes whose bytes overlap in part would write them in another order. */
static bool tears(const wave *run, const ir_node *store) {
    const ir_function *function = thread_of(run, 0)->run.function;
    uint64_t size = ir_size(function->nodes.items[store->args[2]].type) / 8;
    each_lane (lane, run->active)
        each_lane (other, run->active) {
            uint64_t distance = thread_of(run, lane)->values[store->args[1]].bits.words[0] -
                                thread_of(run, other)->values[store->args[1]].bits.words[0];
            if (distance && distance < size)
                return true;
        }
    return false;
}

static wave_progress return_results(const wave *run, const ir_block *block) {
    each_lane (lane, run->active)
        for (uint32_t i = 0; i < block->returned.count; i++)
            launch_show(run, lane, i, &thread_of(run, lane)->values[block->returned.items[i]]);
    return WAVE_RETURNED;
}

static wave_progress leave_block(wave *run, const ir_block *block) {
    lane_states *states = run->threads;
    if (block->ending == IR_END_RETURN)
        return return_results(run, block);
    lane_set taken = 0;
    each_lane (lane, run->active) {
        reference_thread *thread = states->threads[lane];
        uint64_t choice = block->ending == IR_END_BRANCH ? reference_decide(thread, block->condition) : 0;
        states->blocks[lane] = block_successor(block, choice);
        if (thread->undefined || states->blocks[lane] == IR_NONE)
            return WAVE_FAILED;
        reference_enter(thread, run->block, states->blocks[lane]);
        taken |= choice << lane;
    }
    run->block = wave_branch(run, block, taken);
    run->position = 0;
    run->active = 0;
    for (uint32_t lane = 0; lane < run->lanes; lane++)
        run->active |= (lane_set)(states->blocks[lane] == run->block) << lane;
    return run->fault ? WAVE_FAILED : WAVE_ENDED_BLOCK;
}

wave_progress reference_wave_advance(wave *run) {
    const ir_function *function = ((const lane_states *)run->threads)->function;
    const ir_block *block = &function->blocks.items[run->block];
    for (run->at_barrier = false; block->first + run->position < block->end;) {
        const ir_node *node = &function->nodes.items[block->first + run->position++];
        wave_for_lanes(run, run->active, execute, node);
        run->events += node->op == IR_CALL && function->calls.items[node->entry].transfer.kind;
        if (run->fault || (node->op == IR_STORE && tears(run, node)))
            return WAVE_FAILED;
        if (run->at_barrier)
            return WAVE_WAITS;
    }
    return leave_block(run, block);
}
