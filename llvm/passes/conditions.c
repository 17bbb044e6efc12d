/* The pass split-conditions: branches on a tree of `and`s and `or`s as one branch for each leaf. */
#include "llvm/import/importer.h"

/* Each subblock looks at every instruction of the block, so only the first few get instructions of their own. */
enum { MAX_DELAY = 16 };

typedef uint32_t subblock_set; /* a bit for each delay */

typedef enum { LEAF, CONJUNCTION, DISJUNCTION } connective;

typedef struct {
    LLVMValueRef condition;
    bool inverted;
    uint32_t subblock;
    ir_edge taken, otherwise;
} pending_branch;

static bool is_local(LLVMValueRef value, LLVMBasicBlockRef block) {
    return !LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) == block;
}

/* Whether only the branch in `block` needs the instruction's value. */
static bool is_private(LLVMValueRef value, LLVMBasicBlockRef block) {
    return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == block && has_one_use(value);
}

static bool is_boolean(LLVMValueRef value, bool truth) {
    return LLVMIsAConstantInt(value) && (LLVMIsNull(value) == 0) == truth;
}

static connective take_apart(LLVMValueRef value, LLVMBasicBlockRef block, LLVMValueRef *operands) {
    LLVMOpcode opcode = is_private(value, block) ? LLVMGetInstructionOpcode(value) : LLVMUnreachable;
    if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMSelect)
        return LEAF;
    connective kind = opcode == LLVMOr ? DISJUNCTION : CONJUNCTION;
    operands[0] = LLVMGetOperand(value, 0);
    operands[1] = LLVMGetOperand(value, 1);
    if (opcode == LLVMSelect && !is_boolean(LLVMGetOperand(value, 2), false)) {
        kind = is_boolean(operands[1], true) ? DISJUNCTION : LEAF;
        operands[1] = LLVMGetOperand(value, 2);
    }
    return kind;
}

static bool is_negation(LLVMValueRef value, LLVMBasicBlockRef block) {
    return is_private(value, block) && LLVMGetInstructionOpcode(value) == LLVMXor &&
           is_boolean(LLVMGetOperand(value, 1), true);
}

static bool is_null(LLVMValueRef value) {
    return LLVMIsAConstant(value) && LLVMIsNull(value);
}

/* Whether the two conditions are better left for one comparison to decide. */
static bool merge_well(LLVMValueRef first, LLVMValueRef second, connective kind) {
    if (LLVMIsAExtractElementInst(first) && LLVMIsAExtractElementInst(second))
        return LLVMGetOperand(first, 0) == LLVMGetOperand(second, 0);
    if (!LLVMIsACmpInst(first) || !LLVMIsACmpInst(second))
        return false;
    LLVMValueRef a = LLVMGetOperand(first, 0);
    LLVMValueRef b = LLVMGetOperand(first, 1);
    LLVMValueRef c = LLVMGetOperand(second, 0);
    LLVMValueRef d = LLVMGetOperand(second, 1);
    if ((a == c && b == d) || (a == d && b == c))
        return true;
    LLVMIntPredicate merging = kind == CONJUNCTION ? LLVMIntEQ : LLVMIntNE;
    return b == d && is_null(b) && LLVMIsAICmpInst(first) && LLVMGetICmpPredicate(first) == merging &&
           LLVMGetICmpPredicate(second) == merging;
}

static binding *binding_of(const importer *im, LLVMValueRef instruction) {
    return pointer_map_get(&im->known, instruction);
}

static void absorb(importer *im, LLVMValueRef instruction) {
    binding_of(im, instruction)->absorbed = true;
}

static void branch_on_leaf(importer *im, pending_branch leaf) {
    branch_test test = {.kind = TEST_CONDITION, .operand = leaf.condition};
    plan_branch(&im->flow, leaf.subblock, test, leaf.inverted ? leaf.otherwise : leaf.taken,
                leaf.inverted ? leaf.taken : leaf.otherwise);
}

/* The edge that either half can take gets half of its probability from each. */
static void halve(importer *im, pending_branch *first, pending_branch *second, connective kind) {
    ir_edge *shared = kind == CONJUNCTION ? &first->otherwise : &first->taken;
    ir_edge *onward = kind == CONJUNCTION ? &first->taken : &first->otherwise;
    shared->probability /= 2;
    *second = *first;
    second->subblock = plan_add_subblock(&im->flow, first->subblock);
    *onward = (ir_edge){second->subblock, onward->probability + shared->probability};
}

static void split(importer *im, pending_branch whole, LLVMBasicBlockRef block) {
    VEC(pending_branch) pending = {0};
    vec_push(im->scratch, &pending, whole);
    while (pending.count) {
        pending_branch first = vec_pop(&pending);
        for (; is_negation(first.condition, block); first.inverted = !first.inverted) {
            absorb(im, first.condition);
            first.condition = LLVMGetOperand(first.condition, 0);
        }
        LLVMValueRef operands[2] = {0};
        connective found = take_apart(first.condition, block, operands);
        if (found == LEAF || merge_well(operands[0], operands[1], found)) {
            branch_on_leaf(im, first);
            continue;
        }
        absorb(im, first.condition);
        pending_branch second;
        halve(im, &first, &second, (found == CONJUNCTION) != first.inverted ? CONJUNCTION : DISJUNCTION);
        first.condition = operands[0];
        second.condition = operands[1];
        vec_push(im->scratch, &pending, second);
        vec_push(im->scratch, &pending, first);
    }
}

static bool is_plain_load(LLVMValueRef instruction) {
    return LLVMIsALoadInst(instruction) && !LLVMGetVolatile(instruction) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
}

static bool is_pure(LLVMValueRef instruction) {
    if (!LLVMIsAIntrinsicInst(instruction))
        return LLVMIsABinaryOperator(instruction) || LLVMIsAUnaryOperator(instruction) ||
               LLVMIsACastInst(instruction) || LLVMIsACmpInst(instruction) || LLVMIsASelectInst(instruction) ||
               LLVMIsAGetElementPtrInst(instruction);
    static const char name[] = "speculatable";
    return LLVMGetEnumAttributeAtIndex(LLVMGetCalledValue(instruction), (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                       LLVMGetEnumAttributeKindForName(name, sizeof name - 1)) != NULL;
}

/* The last subblock that comes before every need of the instruction's value. A leaf already has its own. */
static uint32_t first_need(const importer *im, LLVMValueRef instruction, const subblock_set *dominators) {
    subblock_set common = LLVMGetFirstUse(instruction) ? ~0U : 1;
    for (LLVMUseRef use = LLVMGetFirstUse(instruction); use && common > 1; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!is_local(user, LLVMGetInstructionParent(instruction)))
            return 0;
        const binding *bound = binding_of(im, user);
        common &= dominators[(bound->absorbed ? binding_of(im, instruction) : bound)->delay];
    }
    return 31 - (uint32_t)__builtin_clz(common);
}

static void number_subblocks(importer *im, uint32_t first, LLVMBasicBlockRef block) {
    uint32_t delay = 0;
    for (uint32_t at = first; at != IR_NONE && im->flow.subblocks.items[at].origin->ref == block && delay <= MAX_DELAY;
         at = im->flow.subblocks.items[at].next) {
        LLVMValueRef leaf = im->flow.subblocks.items[at].test.operand;
        if (is_private(leaf, block))
            binding_of(im, leaf)->delay = delay;
        im->flow.subblocks.items[at].delay = delay++;
    }
}

/* The subblocks of one condition branch only forward, and only the numbered ones have a delay. */
static void find_dominators(const importer *im, uint32_t at, subblock_set *dominators) {
    const subblock *subblocks = im->flow.subblocks.items;
    dominators[0] = 1;
    for (uint32_t delay = 1; delay <= MAX_DELAY; delay++)
        dominators[delay] = ~0U;
    do {
        vec_each (edge, &im->flow.blocks.items[at].successors) {
            uint32_t delay = subblocks[edge->block].delay;
            if (delay)
                dominators[delay] &= dominators[subblocks[at].delay] | 1U << delay;
        }
        at = subblocks[at].next;
    } while (at != IR_NONE && subblocks[at].delay);
}

/* What only later leaves need is computed in their subblocks, which an early exit skips. */
static void delay_instructions(importer *im, uint32_t first) {
    const source_block *origin = im->flow.subblocks.items[first].origin;
    number_subblocks(im, first, origin->ref);
    subblock_set dominators[MAX_DELAY + 1];
    find_dominators(im, first, dominators);
    bool memory_is_final = true;
    for (uint32_t index = origin->last; index-- > origin->first;) {
        LLVMValueRef instruction = instruction_at(im, index);
        bool moves = is_pure(instruction) || (memory_is_final && is_plain_load(instruction));
        memory_is_final &= moves;
        im->bindings[index].delay = moves ? first_need(im, instruction, dominators) : 0;
    }
    /* A load can extend only in its own subblock. */
    for (uint32_t index = origin->first; index < origin->last; index++) {
        LLVMValueRef instruction = instruction_at(im, index);
        if ((LLVMIsAZExtInst(instruction) || LLVMIsASExtInst(instruction)) &&
            LLVMIsALoadInst(LLVMGetOperand(instruction, 0)) && is_local(LLVMGetOperand(instruction, 0), origin->ref))
            im->bindings[index].delay = binding_of(im, LLVMGetOperand(instruction, 0))->delay;
    }
}

void plan_condition(importer *im, uint32_t block, LLVMValueRef branch, const ir_edge *edges) {
    pending_branch whole = {LLVMGetCondition(branch), false, block, edges[0], edges[1]};
    LLVMBasicBlockRef parent = LLVMGetInstructionParent(branch);
    LLVMValueRef operands[2] = {0};
    bool may_split = ir_pass_runs(im->pipeline, PASS_SPLIT_CONDITIONS) &&
                     !host_terminator_notes(im->host, branch).unpredictable && edges[0].block != edges[1].block;
    connective kind = may_split ? take_apart(whole.condition, parent, operands) : LEAF;
    float early_exit = edges[kind == CONJUNCTION].probability;
    if (kind == LEAF || early_exit < im->pipeline->options.min_early_exit ||
        merge_well(operands[0], operands[1], kind)) {
        branch_on_leaf(im, whole);
        return;
    }
    split(im, whole, parent);
    delay_instructions(im, block);
}
