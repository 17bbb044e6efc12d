/* Which values may differ between the lanes of a wave. LLVM has found the branches at which lanes part, and the phis
 * that differ where they meet again. This carries that through our own nodes, and finds the unit that makes each.
 *
 * Lanes part only at llvm.amdgcn.if, else and loop, and those that leave wait in a successor of that block until the
 * others arrive. */
#include "targets/amdgpu/internal.h"

/* Besides the taints: the value is the set of lanes that a control-flow instruction has parked. */
enum { HOLDS_LANES = 0x80 };

typedef enum { FOLLOWS_OPERANDS, DIFFERS, SAME, PARKED_LANES } behaviour;

static const struct {
    const char *name;
    behaviour gives;
} exceptions[] = {
    {"count-low-lanes", DIFFERS},
    {"count-high-lanes", DIFFERS},
    {"write-lane", DIFFERS},
    {"fetch-from-lane", DIFFERS},
    {"merge-lanes", DIFFERS},
    {"move-by-dpp", DIFFERS},
    {"permute-in-row", DIFFERS},
    {"permute-across-rows", DIFFERS},
    {"swap-wave-halves", DIFFERS},
    {"swizzle", DIFFERS},
    {"send-to-lane", DIFFERS},
    {"matrix-product", DIFFERS},
    {"buffer-place", DIFFERS},
    {"read-cycles", SAME},
    {"read-real-time", SAME},
    {"read-setting", SAME},
    {"read-first-lane", SAME},
    {"read-lane", SAME},
    {"ballot", SAME},
    {"parked-by-if", PARKED_LANES},
    {"parked-by-else", PARKED_LANES},
    {"add-breaking", PARKED_LANES},
};

typedef struct {
    const ir_function *function;
    uint8_t *marks;
    uint8_t *operators;  /* a behaviour for each */
    bool *has_waiting;   /* for each block: lanes reach it at different times from a divergent `if` or `else` */
    bool *leaves_singly; /* for each loop header */
    bool has_scalar_floats;
} analysis;

bool amdgpu_dominates(const ir_function *function, uint32_t above, uint32_t block) {
    while (block != IR_NONE && block > above)
        block = function->blocks.items[block].dominator;
    return block == above;
}

uint32_t *amdgpu_find_parking(arena *mem, const ir_function *function) {
    uint32_t *parks = ARENA_ARRAY(mem, uint32_t, function->blocks.count);
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const ir_block *block = &function->blocks.items[index];
        parks[index] = IR_NONE;
        if (block->ending != IR_END_BRANCH || function->nodes.items[block->condition].op != IR_RESULT)
            continue;
        const ir_node *call = &function->nodes.items[function->nodes.items[block->condition].args[0]];
        const char *name = function->calls.items[call->entry].intrinsic;
        if (name && (intrinsic_is(name, "llvm.amdgcn.if") || intrinsic_is(name, "llvm.amdgcn.else")))
            parks[index] = block->successors.items[1].block;
        if (name && intrinsic_is(name, "llvm.amdgcn.loop"))
            parks[index] = block->successors.items[0].block;
    }
    return parks;
}

uint32_t amdgpu_divergent_loop(const ir_function *function, const uint32_t *parks, uint32_t latch) {
    const ir_edge *edges = function->blocks.items[latch].successors.items;
    return parks[latch] != IR_NONE && parks[latch] == edges[0].block ? edges[1].block : IR_NONE;
}

/* Whether lanes may each have seen the value in a different iteration of a loop. */
static bool outlives_iteration(const analysis *run, ir_value value, uint32_t user) {
    const ir_function *function = run->function;
    const ir_node *node = &function->nodes.items[value];
    if (node->block == user || node->op == IR_CONST || node->op == IR_SYMBOL || node->op == IR_SLOT)
        return false;
    for (uint32_t loop = function->blocks.items[node->block].loop;
         loop != IR_NONE && !ir_loop_contains(function, loop, user); loop = function->blocks.items[loop].outer_loop)
        if (run->leaves_singly[loop])
            return true;
    return false;
}

static uint8_t seen_from(const analysis *run, ir_value value, uint32_t user) {
    if (run->function->nodes.items[value].type == IR_STATE)
        return 0;
    return run->marks[value] | (outlives_iteration(run, value, user) ? TAINT_DIVERGENT : 0);
}

/* Where lanes wait, a value that is undefined for some of them stays uniform only in a scalar register. */
static uint8_t of_phi(const analysis *run, const ir_node *node) {
    const ir_function *function = run->function;
    uint8_t marks = 0;
    const ir_phi *phi = &function->phis.items[node->entry];
    bool partial = false;
    vec_each (input, &phi->inputs) {
        partial |= function->nodes.items[input->value].undefined;
        marks |= seen_from(run, input->value, node->block);
    }
    if (marks & HOLDS_LANES)
        return HOLDS_LANES;
    bool per_lane = marks & TAINT_PER_THREAD || node->type == IR_I1;
    return run->has_waiting[node->block] && (!phi->uniform || (partial && per_lane)) ? marks | TAINT_DIVERGENT : marks;
}

static uint8_t behaving(behaviour gives, uint8_t operands) {
    switch (gives) {
    case DIFFERS: return TAINT_DIVERGENT;
    case SAME: return 0;
    case PARKED_LANES: return HOLDS_LANES;
    default: return operands;
    }
}

static uint8_t of_register(const ir_argument *passed) {
    return passed->attributes & IR_UNIFORM_REGISTER ? 0 : TAINT_DIVERGENT;
}

static uint8_t of_result(const analysis *run, const ir_node *node) {
    const ir_call *call = &run->function->calls.items[run->function->nodes.items[node->args[0]].entry];
    return of_register(&call->signature.results.items[node->entry]);
}

/* Each lane has private memory of its own, which a flat address may reach. */
static uint8_t of_load(const analysis *run, const ir_node *node) {
    ir_access access = {.bits = (uint64_t)run->function->nodes.items[node->args[2]].constant};
    if (access.space == SPACE_PRIVATE || access.space == SPACE_FLAT)
        return TAINT_DIVERGENT;
    bool scalar = (access.invariant || access.unclobbered) && access.space != SPACE_LOCAL &&
                  ir_access_is_plain(access) && access.log_alignment >= 2;
    return (seen_from(run, node->args[1], node->block) & TAINT_DIVERGENT) | (scalar ? 0 : TAINT_PER_THREAD);
}

static bool is_scalar_float(const analysis *run, const ir_node *node) {
    static const ir_op scalar[] = {IR_FADD, IR_FSUB, IR_FMUL, IR_FMA, IR_UITOFP, IR_SITOFP, IR_FPTOUI, IR_FPTOSI};
    bool found = false;
    for (size_t i = 0; run->has_scalar_floats && i < COUNT_OF(scalar); i++)
        found |= scalar[i] == node->op;
    return found && ir_size(node->type) == 32 && !ir_is_vector(node->type) &&
           ir_size(run->function->nodes.items[node->args[0]].type) == 32;
}

/* Mostly, only the vector unit computes on floats. What merely moves its results stays with them. */
static uint8_t unit_of(const analysis *run, const ir_node *node, uint8_t operands) {
    const ir_function *function = run->function;
    if (is_scalar_float(run, node))
        return operands & TAINT_PER_THREAD;
    switch (node->op) {
    case IR_BITCAST:
    case IR_LO:
    case IR_HI:
    case IR_PAIR:
    case IR_PIN:
    case IR_TRUNC:
    case IR_FNEG:
    case IR_FABS:
    case IR_SELECT: return operands & TAINT_PER_THREAD;
    case IR_CONST: return 0;
    default:
        return ir_is_float(node->type) || (node->arity && ir_is_float(function->nodes.items[node->args[0]].type))
                   ? TAINT_PER_THREAD
                   : 0;
    }
}

static uint8_t of_node(const analysis *run, const ir_node *node) {
    const ir_signature *signature = &run->function->signature;
    if (node->type == IR_STATE)
        return 0;
    switch (node->op) {
    case IR_PARAMETER: return of_register(&signature->arguments.items[node->entry]);
    case IR_PHI: return of_phi(run, node);
    case IR_RESULT: return of_result(run, node);
    case IR_LOAD: return of_load(run, node);
    case IR_RETURNED: return run->operators[run->function->nodes.items[node->args[0]].op] == SAME ? 0 : TAINT_DIVERGENT;
    default: break;
    }
    uint8_t operands = 0;
    for (uint32_t i = 0; i < node->arity; i++)
        operands |= seen_from(run, node->args[i], node->block);
    return behaving(run->operators[node->op], (operands & TAINT_DIVERGENT) | unit_of(run, node, operands));
}

static analysis new_analysis(const lowering *lower, const uint32_t *parks) {
    arena *mem = lower->mem;
    const rule_set *rules = lower->rules;
    const ir_function *function = lower->out;
    analysis run = {function,
                    ARENA_ARRAY(mem, uint8_t, function->nodes.count),
                    ARENA_ARRAY(mem, uint8_t, rules->operators.count),
                    ARENA_ARRAY(mem, bool, function->blocks.count),
                    ARENA_ARRAY(mem, bool, function->blocks.count),
                    lower_has_feature(lower, "salu-float")};
    for (size_t i = 0; i < COUNT_OF(exceptions); i++)
        run.operators[rule_set_operator(rules, exceptions[i].name)] = (uint8_t)exceptions[i].gives;
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        uint32_t loop = amdgpu_divergent_loop(function, parks, index);
        if (loop != IR_NONE)
            run.leaves_singly[loop] = true;
        if (parks[index] != IR_NONE)
            run.has_waiting[parks[index]] = true;
    }
    return run;
}

/* Marks only grow, except that a phi found to hold parked lanes loses its taints; nothing else has read those. */
static void settle(const analysis *run) {
    const ir_function *function = run->function;
    for (bool changed = true; changed;) {
        changed = false;
        for (ir_value value = 0; value < function->nodes.count; value++) {
            uint8_t marks = run->marks[value] | of_node(run, &function->nodes.items[value]);
            marks = marks & HOLDS_LANES ? HOLDS_LANES : marks;
            changed |= marks != run->marks[value] && function->phis.count;
            run->marks[value] = marks;
        }
    }
}

/* A scalar register or a mask has only the last iteration's value, so such a value must leave its loop by a phi. */
static bool escapes_unsafely(const analysis *run, ir_value value, uint32_t user) {
    ir_type type = run->function->nodes.items[value].type;
    bool kept = run->marks[value] & HOLDS_LANES || (run->marks[value] & TAINT_DIVERGENT && type != IR_I1);
    return type != IR_STATE && !kept && outlives_iteration(run, value, user);
}

static bool has_unsafe_escape(const analysis *run) {
    const ir_function *function = run->function;
    bool found = false;
    vec_each (node, &function->nodes) {
        for (uint32_t i = 0; i < node->arity; i++)
            found |= escapes_unsafely(run, node->args[i], node->block);
        if (node->op == IR_CALL)
            vec_each (argument, &function->calls.items[node->entry].signature.arguments)
                found |= escapes_unsafely(run, argument->value, node->block);
    }
    vec_each (phi, &function->phis)
        vec_each (input, &phi->inputs)
            found |= escapes_unsafely(run, input->value, input->block);
    for (uint32_t index = 0; index < function->blocks.count; index++)
        vec_each (value, &function->blocks.items[index].returned)
            found |= escapes_unsafely(run, *value, index);
    return found;
}

/* It would take a loop over the different addresses. */
static bool has_divergent_callee(const analysis *run) {
    bool found = false;
    vec_each (call, &run->function->calls)
        found |= call->callee != IR_NONE && run->marks[call->callee] & TAINT_DIVERGENT;
    return found;
}

void amdgpu_mark_divergence(lowering *lower, ir_facts *facts) {
    const amdgpu_function *plan = lower->target_data;
    analysis run = new_analysis(lower, plan->parks);
    settle(&run);
    if (has_unsafe_escape(&run))
        lower_refuse(lower, "a value that leaves a divergent loop without a phi");
    if (has_divergent_callee(&run))
        lower_refuse(lower, "a call whose callee differs between lanes");
    for (ir_value value = 0; value < lower->out->nodes.count; value++)
        facts[value].taints = run.marks[value] & (uint8_t)~HOLDS_LANES;
}
