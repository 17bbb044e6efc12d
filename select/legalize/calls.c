/* Parameters, calls and returns. Their values already fit the registers that pass them. */
#include "select/legalize/prepare.h"

uint16_t argument_bank(const lowering *lower, const ir_argument *argument) {
    return lower->hooks->home(lower->rules, argument->type, !(argument->attributes & IR_UNIFORM_REGISTER));
}

static ir_arguments copied(lowering *lower, const ir_arguments *old) {
    ir_arguments copy = *old;
    copy.capacity = old->count;
    copy.items = old->count ? arena_copy(lower->mem, old->items, old->count * sizeof *old->items) : NULL;
    return copy;
}

static ir_arguments lowered_arguments(lowering *lower, const ir_arguments *old) {
    ir_arguments arguments = copied(lower, old);
    vec_each (argument, &arguments)
        argument->value = lower_use(lower, argument->value);
    return arguments;
}

static void bind_results(lowering *lower, const ir_arguments *old, const ir_arguments *results) {
    for (uint32_t i = 0; i < old->count; i++)
        if (old->items[i].value != IR_NONE)
            lower->lowered[old->items[i].value] = results->items[i].value;
}

void lower_signature(lowering *lower) {
    lower->out->signature =
        (ir_signature){copied(lower, &lower->in->signature.arguments), lower->in->signature.results};
}

ir_value lower_parameter(lowering *lower, const ir_node *old) {
    ir_value value = lower_entry_node(lower, IR_PARAMETER, old->type, old->entry, IR_NONE);
    return lower->out->signature.arguments.items[old->entry].value = value;
}

void lower_returned(lowering *lower, const ir_block *old, ir_block *block) {
    block->returned = (index_vec){0};
    vec_each (value, &old->returned)
        vec_push(lower->mem, &block->returned, lower_use(lower, *value));
}

static ir_builder builder_at(const lowering *lower, ir_value state) {
    return (ir_builder){lower->out, lower->cursor.block, lower->cursor.location, lower->cursor.source, state};
}

void lower_call(lowering *lower, ir_value old) {
    const ir_node *node = &lower->in->nodes.items[old];
    const ir_call *original = &lower->in->calls.items[node->entry];
    ir_call call = *original;
    call.signature.arguments = lowered_arguments(lower, &original->signature.arguments);
    call.signature.results = copied(lower, &original->signature.results);
    call.callee = call.callee == IR_NONE ? IR_NONE : lower_use(lower, call.callee);
    ir_builder at = builder_at(lower, lower->lowered[node->args[0]]);
    lower->lowered[old] = ir_build_call(&at, &call);
    bind_results(lower, &original->signature.results, &call.signature.results);
}

/* A pure intrinsic stays outside the chain of states, unless its routine takes or gives something in memory. */
void lower_library_call(lowering *lower, ir_value old, const char *name) {
    const ir_node *node = &lower->in->nodes.items[old];
    const ir_call *original = &lower->in->calls.items[node->entry];
    ir_arguments arguments = lowered_arguments(lower, &original->signature.arguments);
    ir_arguments results = copied(lower, &original->signature.results);
    ir_function *out = lower->out;
    uint32_t calls = out->calls.count;
    uint32_t accesses = out->accesses.count;
    ir_builder at = builder_at(lower, lower->lowered[lower->state]);
    platform *system = lower->job->system;
    lower->failed |= !system->call_library(system, &at, name, &arguments, &results, lower->why_not);
    if (lower->failed)
        return;
    lower->lowered[old] = at.state;
    bind_results(lower, &original->signature.results, &results);
    if (original->pure && out->calls.count == calls + 1 && out->accesses.count == accesses) {
        vec_last(&out->calls).pure = true;
        out->nodes.items[at.state].args[0] = lower->lowered[node->args[0]];
    } else if (original->pure) {
        lower->lowered[lower->state] = at.state;
    }
}

/* Whether one of the two values is the other's bits. */
static bool carries(const ir_function *function, ir_value first, ir_value second) {
    const ir_node *later = &function->nodes.items[first > second ? first : second];
    return first == second || (later->op == IR_BITCAST && later->args[0] == (first < second ? first : second));
}

static bool are_carried(const ir_function *function, const ir_arguments *values, const ir_arguments *registers) {
    bool same = values->count == registers->count;
    for (uint32_t i = 0; same && i < values->count; i++)
        same = carries(function, values->items[i].value, registers->items[i].value);
    return same;
}

const ir_call *lower_routine(lowering *lower, const char *name, ir_signature *signature) {
    ir_function scratch = {.mem = lower->mem, .symbols = lower->out->symbols};
    ir_builder at = {.function = &scratch};
    at.state = ir_build(&at, &(ir_node){.op = IR_START, .type = IR_STATE});
    vec_each (argument, &signature->arguments)
        argument->value = ir_build(&at, &(ir_node){.op = IR_INPUT, .type = argument->type});
    platform *system = lower->job->system;
    lower->failed |=
        !system->call_library(system, &at, name, &signature->arguments, &signature->results, lower->why_not);
    lower->out->symbols = scratch.symbols;
    const ir_call *call = scratch.calls.items;
    if (scratch.calls.count != 1 || call->callee != IR_NONE ||
        !are_carried(&scratch, &signature->arguments, &call->signature.arguments) ||
        !are_carried(&scratch, &signature->results, &call->signature.results))
        lower_refuse(lower, "a call of %s that takes more than its registers", name);
    return lower->failed ? NULL : call;
}
