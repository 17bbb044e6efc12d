/* How likely each edge is. The figures are those that llc assumes, because its block placement is tuned to them. */
#include "llvm/import/plan.h"

/* How often a block runs, where something in it or after it tells. */
enum { NEVER = 0, AT_MOST_ONCE = 1, COLD = 0xffff, ORDINARY = 0xfffff, UNKNOWN = INT32_MAX };
enum { ASSUMED_TRIPS = 31 };
enum { MAX_PHIS = 32, MAX_PHI_INPUTS = 64 }; /* that are searched for one branch */

static const float likely = 0.625F, unlikely = 0.375F, not_a_number = 0x1p-20F;
static const float no_guess = -1;

typedef struct {
    const plan *flow;
    ir_function *graph;
    uint32_t *block_weights;
    uint32_t *loop_weights; /* by header: the heaviest exit; 0 while it has none */
} estimator;

static uint32_t heavier(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static bool has_call_that_is(const importer *im, const source_block *block, known_attribute attribute) {
    for (uint32_t i = block->first; i < block->last; i++) {
        LLVMValueRef instruction = im->source->instructions.items[i].ref;
        if (LLVMIsACallInst(instruction) && import_call_attribute(im, instruction, attribute))
            return true;
    }
    return false;
}

static uint32_t own_weight(const plan *flow, uint32_t index) {
    const source_block *block = flow->pieces.items[index].origin;
    if (LLVMIsAUnreachableInst(terminator_of(flow, index)->ref))
        return has_call_that_is(flow->im, block, ATTRIBUTE_noreturn) ? AT_MOST_ONCE : NEVER;
    return has_call_that_is(flow->im, block, ATTRIBUTE_cold) ? COLD : UNKNOWN;
}

static uint32_t edge_weight(const estimator *guess, uint32_t from, uint32_t to) {
    if (guess->graph->blocks.items[to].loop == to && !ir_loop_contains(guess->graph, to, from))
        return guess->loop_weights[to] ? guess->loop_weights[to] : UNKNOWN;
    return guess->block_weights[to];
}

static bool leaves(const estimator *guess, uint32_t loop, uint32_t to) {
    return loop != IR_NONE && !ir_loop_contains(guess->graph, loop, to);
}

/* A block runs no more often than the heaviest of its successors, and a loop is entered as often as it is left. */
static void spread_weights(estimator *guess) {
    const ir_block *blocks = guess->graph->blocks.items;
    for (uint32_t index = 0; index < guess->graph->blocks.count; index++)
        guess->block_weights[index] = own_weight(guess->flow, index);
    for (uint32_t index = guess->graph->blocks.count; index-- > 0;) {
        uint32_t heaviest = NEVER;
        vec_each (edge, &blocks[index].successors) {
            uint32_t weight = edge_weight(guess, index, edge->block);
            heaviest = heavier(heaviest, weight);
            for (uint32_t loop = blocks[index].loop; leaves(guess, loop, edge->block); loop = blocks[loop].outer_loop)
                guess->loop_weights[loop] = heavier(guess->loop_weights[loop], heavier(weight, AT_MOST_ONCE));
        }
        if (guess->block_weights[index] == UNKNOWN && blocks[index].successors.count)
            guess->block_weights[index] = heaviest;
    }
}

static bool use_profile(const estimator *guess, uint32_t index) {
    const uint32_t *weights = terminator_of(guess->flow, index)->weights;
    const ir_block *block = &guess->graph->blocks.items[index];
    for (uint32_t i = 0; weights && i < block->successors.count; i++) {
        ir_edge *edge = &block->successors.items[i];
        edge->probability = edge_weight(guess, index, edge->block) == NEVER ? 0 : (float)weights[i];
    }
    return weights != NULL;
}

static bool is_in_loop(const estimator *guess, uint32_t loop, LLVMBasicBlockRef block) {
    uint32_t index = ((const source_block *)pointer_map_get(&guess->flow->im->known, block))->piece;
    return index != IR_NONE && ir_loop_contains(guess->graph, loop, index);
}

static bool is_plain_constant(LLVMValueRef value) {
    return LLVMIsAConstantInt(value) || LLVMIsAConstantPointerNull(value);
}

static void add_phi(LLVMValueRef *phis, uint32_t *count, LLVMValueRef phi) {
    for (uint32_t i = 0; i < *count; i++)
        if (phis[i] == phi)
            return;
    if (*count < MAX_PHIS && LLVMCountIncoming(phi) <= MAX_PHI_INPUTS)
        phis[(*count)++] = phi;
}

/* Whether a successor sets the compared variable to a constant that sends the next iteration the other way. */
static bool disables_itself(const estimator *guess, uint32_t index, unsigned successor) {
    uint32_t loop = guess->graph->blocks.items[index].loop;
    LLVMValueRef branch = terminator_of(guess->flow, index)->ref;
    LLVMValueRef test = loop != IR_NONE && LLVMIsABranchInst(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    LLVMValueRef variable = test ? LLVMIsAPHINode(LLVMGetOperand(test, 0)) : NULL;
    if (!variable || !is_plain_constant(LLVMGetOperand(test, 1)) ||
        !is_in_loop(guess, loop, LLVMGetInstructionParent(variable)))
        return false;
    LLVMValueRef phis[MAX_PHIS];
    uint32_t count = 0;
    add_phi(phis, &count, variable);
    for (uint32_t next = 0; next < count; next++)
        for (unsigned i = 0; i < LLVMCountIncoming(phis[next]); i++) {
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(phis[next], i);
            LLVMValueRef value = LLVMGetIncomingValue(phis[next], i);
            if (LLVMIsAPHINode(value) && is_in_loop(guess, loop, from))
                add_phi(phis, &count, value);
            else if (from == LLVMGetSuccessor(branch, successor) && is_plain_constant(value) &&
                     is_in_loop(guess, loop, from) && import_holds_for(guess->flow->im, test, value) == successor)
                return true;
        }
    return false;
}

static bool use_weights(const estimator *guess, uint32_t index) {
    const ir_block *block = &guess->graph->blocks.items[index];
    bool informed = false;
    bool runs = false;
    vec_each (edge, &block->successors) {
        uint32_t weight = edge_weight(guess, index, edge->block);
        bool exits = leaves(guess, block->loop, edge->block);
        bool rare = disables_itself(guess, index, (unsigned)(edge - block->successors.items));
        uint32_t divisor = (exits ? ASSUMED_TRIPS : 1U) * (rare ? 2U : 1U);
        informed |= divisor > 1 || weight != UNKNOWN;
        runs |= weight != NEVER;
        weight = weight == UNKNOWN ? ORDINARY : weight;
        edge->probability = (float)(weight == NEVER ? NEVER : heavier(weight / divisor, AT_MOST_ONCE));
    }
    return informed && runs;
}

static bool compares_memory(LLVMValueRef value) {
    static const char *const names[] = {"bcmp", "memcmp", "strcasecmp", "strcmp", "strncasecmp", "strncmp"};
    LLVMValueRef callee = LLVMIsACallInst(value) ? import_direct_callee(value) : NULL;
    size_t length = 0;
    for (size_t i = 0; callee && i < COUNT_OF(names); i++)
        if (strcmp(LLVMGetValueName2(callee, &length), names[i]) == 0)
            return true;
    return false;
}

static bool is_one_bit(LLVMValueRef value) {
    if (LLVMGetInstructionOpcode(value) != LLVMAnd || !LLVMIsAConstantInt(LLVMGetOperand(value, 1)))
        return false;
    uint128 mask = import_integer(LLVMGetOperand(value, 1));
    return mask != 0 && (mask & (mask - 1)) == 0;
}

/* Pointers tend to differ, and integers tend to be positive. */
static float guess_integer_test(LLVMValueRef test) {
    LLVMValueRef left = LLVMGetOperand(test, 0);
    LLVMValueRef right = LLVMGetOperand(test, 1);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    float if_equality = no_guess;
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
        if_equality = predicate == LLVMIntEQ ? unlikely : likely;
    if (LLVMGetTypeKind(LLVMTypeOf(left)) == LLVMPointerTypeKind)
        return if_equality;
    if (!LLVMIsAConstantInt(right) || is_one_bit(left))
        return no_guess;
    if (compares_memory(left))
        return if_equality;
    int128 constant = ir_sign_extend(import_integer(right), LLVMGetIntTypeWidth(LLVMTypeOf(right)));
    if (predicate == LLVMIntSLT)
        return constant == 0 || constant == 1 ? unlikely : no_guess;
    if (constant != 0 && constant != -1)
        return no_guess;
    return predicate == LLVMIntSGT ? likely : if_equality;
}

static float guess_float_test(LLVMValueRef test) {
    switch (LLVMGetFCmpPredicate(test)) {
    case LLVMRealUEQ: return unlikely;
    case LLVMRealOEQ:
    case LLVMRealONE:
    case LLVMRealUNE: return likely;
    case LLVMRealORD: return 1 - not_a_number;
    case LLVMRealUNO: return not_a_number;
    default: return no_guess;
    }
}

static void use_condition(const estimator *guess, uint32_t index) {
    const ir_block *block = &guess->graph->blocks.items[index];
    LLVMValueRef terminator = terminator_of(guess->flow, index)->ref;
    LLVMValueRef condition = LLVMIsABranchInst(terminator) ? LLVMGetCondition(terminator) : NULL;
    float taken = no_guess;
    if (LLVMIsAICmpInst(condition))
        taken = guess_integer_test(condition);
    else if (LLVMIsAFCmpInst(condition))
        taken = guess_float_test(condition);
    vec_each (edge, &block->successors)
        edge->probability = 1;
    if (taken >= 0) {
        block->successors.items[0].probability = taken;
        block->successors.items[1].probability = 1 - taken;
    }
}

void plan_estimate_probabilities(const plan *flow, ir_function *graph) {
    estimator guess = {.flow = flow,
                       .graph = graph,
                       .block_weights = ARENA_ARRAY(graph->mem, uint32_t, graph->blocks.count),
                       .loop_weights = ARENA_ARRAY(graph->mem, uint32_t, graph->blocks.count)};
    spread_weights(&guess);
    for (uint32_t index = 0; index < graph->blocks.count; index++)
        if (graph->blocks.items[index].successors.count > 1 && !use_profile(&guess, index) &&
            !use_weights(&guess, index))
            use_condition(&guess, index);
}
