/* Asserts what ir/function.h promises of a function. */
#pragma once
#include "ir/function.h"
#include "tests/unit/test.h"

#include <math.h>

static bool dominates(const ir_function *function, uint32_t above, uint32_t block) {
    while (block != IR_NONE && block > above)
        block = function->blocks.items[block].dominator;
    return block == above;
}

static void check_use(const ir_function *function, ir_value value, uint32_t block, ir_value before) {
    assert_true(value < before);
    const ir_node *node = &function->nodes.items[value];
    if (node->op == IR_CONST || node->type == IR_STATE)
        assert_int_equal(node->block, block);
    assert_true(dominates(function, node->block, block));
}

static void check_call(const ir_function *function, ir_value value) {
    const ir_node *node = &function->nodes.items[value];
    const ir_block *block = &function->blocks.items[node->block];
    const ir_call *call = &function->calls.items[node->entry];
    assert_true((call->callee == IR_NONE) == (call->intrinsic != NULL));
    if (!call->intrinsic)
        check_use(function, call->callee, node->block, value);
    vec_each (argument, &call->signature.arguments) {
        check_use(function, argument->value, node->block, value);
        assert_int_equal(function->nodes.items[argument->value].type, argument->type);
    }
    vec_each (result, &call->signature.results)
        assert_true(result->value == IR_NONE || function->nodes.items[result->value].args[0] == value);
    assert_true(!call->pure || node->args[0] == block->first);
    assert_true(!call->tail || (block->state == value && block->ending == IR_END_RETURN));
    for (uint32_t i = 0; call->tail && i < block->returned.count; i++)
        assert_int_equal(block->returned.items[i], call->signature.results.items[i].value);
}

static void check_phi(const ir_function *function, ir_value value) {
    const ir_node *node = &function->nodes.items[value];
    const ir_phi *phi = &function->phis.items[node->entry];
    const index_vec *predecessors = &function->blocks.items[node->block].predecessors;
    assert_int_equal(phi->node, value);
    assert_true(node[-1].op == IR_START || node[-1].op == IR_PHI);
    assert_int_equal(phi->inputs.count, predecessors->count);
    for (uint32_t i = 0; i < phi->inputs.count; i++) {
        ir_phi_input input = phi->inputs.items[i];
        assert_int_equal(input.block, predecessors->items[i]);
        check_use(function, input.value, input.block, function->blocks.items[input.block].end);
        assert_int_equal(function->nodes.items[input.value].type, node->type);
    }
}

static void check_node(const ir_function *function, ir_value value) {
    const ir_node *node = &function->nodes.items[value];
    ir_type operands[IR_MAX_ARITY] = {0};
    assert_int_equal(node->arity, ir_ops[node->op].arity);
    for (uint32_t i = 0; i < node->arity; i++) {
        check_use(function, node->args[i], node->block, value);
        operands[i] = function->nodes.items[node->args[i]].type;
    }
    if (!ir_op_accepts(node->op, node->type, operands))
        fail_msg("%s: %%%u, a %s, is ill-typed", function->name, value, ir_ops[node->op].name);
    if (node->op == IR_CONST)
        assert_true(node->constant <= ir_low_bits(ir_bits(node->type)));
    if (node->op == IR_CALL)
        check_call(function, value);
    if (node->op == IR_PHI)
        check_phi(function, value);
    if (node->op == IR_PARAMETER)
        assert_int_equal(function->signature.arguments.items[node->entry].value, value);
}

static void check_ending(const ir_function *function, uint32_t index, uint32_t *last_edge_from) {
    const ir_block *block = &function->blocks.items[index];
    float total = 0;
    vec_each (edge, &block->successors) {
        assert_int_not_equal(last_edge_from[edge->block], index + 1);
        last_edge_from[edge->block] = index + 1;
        assert_true(edge->probability >= 0);
        total += edge->probability;
    }
    assert_true(block->successors.count == 0 || fabsf(total - 1) < 0.01F);
    vec_each (target, &block->table)
        assert_int_equal(last_edge_from[*target], index + 1);
    if (block->ending != IR_END_DISPATCH)
        assert_int_equal(block->successors.count,
                         (block->ending == IR_END_JUMP) + 2 * (block->ending == IR_END_BRANCH));
    if (block->ending == IR_END_BRANCH || block->ending == IR_END_DISPATCH) {
        check_use(function, block->condition, index, block->end);
        assert_int_equal(function->nodes.items[block->condition].type,
                         ir_int(block->ending == IR_END_BRANCH ? 1 : function->pointer_bits));
    }
    assert_int_equal(block->returned.count, block->ending == IR_END_RETURN ? function->signature.results.count : 0);
    for (uint32_t i = 0; i < block->returned.count; i++) {
        check_use(function, block->returned.items[i], index, block->end);
        assert_int_equal(function->nodes.items[block->returned.items[i]].type,
                         function->signature.results.items[i].type);
    }
}

static void check_block(const ir_function *function, uint32_t index) {
    const ir_block *block = &function->blocks.items[index];
    assert_int_equal(block->first, index ? block[-1].end : 0);
    assert_int_equal(function->nodes.items[block->first].op, IR_START);
    assert_true(index ? block->dominator < index && block->predecessors.items[0] < index : block->dominator == IR_NONE);
    assert_true(block->frequency > 0 && isfinite(block->frequency));
    ir_value memory = block->first;
    for (ir_value value = block->first + 1; value < block->end; value++) {
        const ir_node *node = &function->nodes.items[value];
        assert_int_equal(node->block, index);
        check_node(function, value);
        if (node->op == IR_CALL && function->calls.items[node->entry].pure)
            continue;
        if (node->type == IR_STATE || node->op == IR_LOAD)
            assert_int_equal(node->args[0], memory);
        memory = node->type == IR_STATE ? value : memory;
    }
    assert_int_equal(block->state, memory);
}

static void check_invariants(const ir_function *function) {
    uint32_t *last_edge_from = ARENA_ARRAY(function->mem, uint32_t, function->blocks.count);
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        check_block(function, index);
        check_ending(function, index, last_edge_from);
    }
    assert_int_equal(vec_last(&function->blocks).end, function->nodes.count);
    for (uint32_t i = 1; i < function->promises.count; i++)
        assert_true(function->promises.items[i - 1].value < function->promises.items[i].value);
}
