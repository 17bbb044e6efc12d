#include "ir/function.h"
#include "rules/prove/transfer.h"
#include "tests/unit/test.h"

TEST(every_transfer_function_is_sound) {
    arena *mem = arena_new();
    proof outcome = test_transfer_functions(mem);
    if (outcome.verdict != PROOF_TESTED)
        fail_msg("%s", outcome.detail);
    arena_free(mem);
}

TEST(strengthening_keeps_every_common_value) {
    const ir_type type = ir_int(3);
    for (uint32_t a = 1; a < 256; a++)
        for (uint32_t b = 1; b < 256; b++) {
            ir_facts facts = facts_of_set(a, type);
            ir_facts other = facts_of_set(b, type);
            ir_facts_strengthen(&facts, &other, type);
            for (uint32_t value = 0; value < 8; value++)
                assert_true(!((a & b) >> value & 1) || facts_allow(&facts, type, value));
        }
}

TEST(a_creeping_bound_is_not_passed_on) {
    ir_facts facts = ir_facts_unknown(IR_I64);
    ir_facts one = ir_facts_constant(IR_I64, 1);
    ir_operand_facts operands[] = {{IR_I64, &facts, NULL}, {IR_I64, &one, NULL}};
    ir_facts smaller = ir_facts_of(IR_USUBSAT, IR_I64, operands, 2);
    assert_false(ir_facts_strengthen(&facts, &smaller, IR_I64));
    assert_int_equal(facts.umax, UINT64_MAX - 1);
}

/* The facts of x = phi(start, step(x, by) & mask). */
static ir_facts loop_facts(ir_node start, ir_op step, uint32_t by, uint32_t mask) {
    ir_node nodes[] = {
        start,
        {.op = IR_PHI, .type = IR_I32},
        {.op = IR_CONST, .type = IR_I32, .constant = by},
        {.op = step, .type = IR_I32, .arity = 2, .args = {1, 2}},
        {.op = IR_CONST, .type = IR_I32, .constant = mask},
        {.op = IR_AND, .type = IR_I32, .arity = 2, .args = {3, 4}},
    };
    ir_phi_input inputs[] = {{0, 0}, {5, 1}};
    ir_phi phi = {.node = 1, .inputs = {inputs, 2, 2}};
    ir_function function = {.nodes = {nodes, COUNT_OF(nodes), COUNT_OF(nodes)}, .phis = {&phi, 1, 1}};
    arena *mem = arena_new();
    ir_facts facts = ir_function_facts(mem, &function)[1];
    arena_free(mem);
    return facts;
}

TEST(loops_keep_what_every_iteration_keeps) {
    ir_node zero = {.op = IR_CONST, .type = IR_I32};
    ir_facts stride = loop_facts(zero, IR_ADD, 8, UINT32_MAX);
    assert_int_equal(stride.zeros, 7);
    assert_int_equal(stride.umax, UINT32_MAX - 7);
    assert_int_equal(loop_facts(zero, IR_ADD, 1, 255).umax, 255);
    assert_int_equal(loop_facts(zero, IR_MUL, 3, UINT32_MAX).umax, 0);

    ir_facts halving =
        loop_facts((ir_node){.op = IR_CONST, .type = IR_I32, .constant = 1 << 30}, IR_LSHR, 1, UINT32_MAX);
    assert_int_equal(halving.zeros, 1U << 31);

    zero.undefined = true;
    assert_int_equal(loop_facts(zero, IR_ADD, 1, 255).umax, UINT32_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_transfer_function_is_sound),
        cmocka_unit_test(strengthening_keeps_every_common_value),
        cmocka_unit_test(a_creeping_bound_is_not_passed_on),
        cmocka_unit_test(loops_keep_what_every_iteration_keeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
