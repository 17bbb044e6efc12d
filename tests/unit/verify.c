#include "ir/verify.h"

#include "ir/builder.h"
#include "ir/passes/passes.h"
#include "tests/unit/test.h"

/* The nodes of the sample, in order. Block 0 branches to 1 and 2, and 1 jumps to 2. */
enum { START0, POINTER, ZERO, IS_NULL, START1, ACCESS, LOADED, STORED, START2, MERGED, SUM };

static void add_block(ir_builder *at, ir_end ending) {
    ir_function *function = at->function;
    at->block = function->blocks.count;
    at->state = ir_build(at, &(ir_node){.op = IR_START, .type = IR_STATE});
    vec_push(function->mem, &function->blocks,
             (ir_block){.first = at->state, .state = at->state, .ending = ending, .frequency = 1});
}

static void add_nodes(ir_builder *at) {
    add_block(at, IR_END_BRANCH);
    ir_build(at, &(ir_node){.op = IR_PARAMETER, .type = IR_I64});
    ir_build_constant(at, IR_I64, 0);
    ir_build_op(at, IR_EQ, IR_I1, POINTER, ZERO, IR_NONE, IR_NONE);
    add_block(at, IR_END_JUMP);
    ir_build_constant(at, IR_I64, IR_UNNAMED_ACCESS);
    ir_build_op(at, IR_LOAD, IR_I64, START1, POINTER, ACCESS, IR_NONE);
    ir_build_op(at, IR_STORE, IR_STATE, START1, POINTER, POINTER, ACCESS);
    add_block(at, IR_END_RETURN);
    ir_build(at, &(ir_node){.op = IR_PHI, .type = IR_I64});
    ir_build_op(at, IR_ADD, IR_I64, MERGED, POINTER, IR_NONE, IR_NONE);
}

static ir_function sample(arena *mem) {
    ir_function function = {.mem = mem, .pointer_bits = 64};
    add_nodes(&(ir_builder){.function = &function});
    ir_block *blocks = function.blocks.items;
    blocks[0].end = START1;
    blocks[0].condition = IS_NULL;
    vec_push(mem, &blocks[0].successors, (ir_edge){2, 0.25F});
    vec_push(mem, &blocks[0].successors, (ir_edge){1, 0.75F});
    blocks[1].end = START2;
    blocks[1].state = STORED;
    vec_push(mem, &blocks[1].successors, (ir_edge){2, 1});
    blocks[2].end = function.nodes.count;
    vec_push(mem, &blocks[2].returned, SUM);
    vec_push(mem, &function.phis, (ir_phi){.node = MERGED});
    vec_push(mem, &function.phis.items[0].inputs, (ir_phi_input){ZERO, 0});
    vec_push(mem, &function.phis.items[0].inputs, (ir_phi_input){LOADED, 1});
    ir_add_argument(&function, &function.signature.arguments, &(ir_argument){POINTER, .type = IR_I64});
    ir_add_argument(&function, &function.signature.results, &(ir_argument){.type = IR_I64});
    ir_find_loops(&function);
    return function;
}

static void assert_broken(const ir_function *function, const char *cause) {
    diag fault;
    assert_false(ir_verify(function, &fault));
    if (!strstr(fault.message, cause))
        fail_msg("expected '%s' in '%s'", cause, fault.message);
}

/* `damage` changes `f`, which is a fresh sample. */
#define REJECTS(damage, cause) (f = sample(mem), (damage), assert_broken(&f, cause))

TEST(accepts_a_sound_function) {
    arena *mem = arena_new();
    ir_function f = sample(mem);
    diag fault;
    if (!ir_verify(&f, &fault))
        fail_msg("%s", fault.message);
    arena_free(mem);
}

TEST(rejects_broken_values) {
    arena *mem = arena_new();
    ir_function f;
    REJECTS(f.nodes.items[SUM].args[1] = LOADED, "%6 does not dominate its use in b2");
    REJECTS(f.nodes.items[SUM].args[1] = SUM, "%10 does not dominate");
    REJECTS(f.nodes.items[SUM].args[1] = IR_NONE, "does not dominate");
    REJECTS(f.nodes.items[SUM].args[1] = ZERO, "%2, a constant or a state, is used outside its block");
    REJECTS(f.nodes.items[SUM].args[1] = IS_NULL, "%10 has types that add does not take");
    REJECTS(f.nodes.items[SUM].arity = 1, "wrong number of operands");
    REJECTS(f.nodes.items[SUM].block = 1, "names another block");
    REJECTS(f.nodes.items[ZERO].constant = (uint128)1 << 64, "does not fit its type");
    REJECTS(f.nodes.items[POINTER].entry = 1, "parameter");
    REJECTS(f.nodes.items[STORED].op = IR_CALL, "wrong number of operands");
    REJECTS(f.nodes.items[SUM] = ((ir_node){IR_RESULT, .type = IR_I64, .arity = 1, .block = 2, .args = {START2}}),
            "no call lists");
    arena_free(mem);
}

TEST(rejects_broken_phis_and_memory) {
    arena *mem = arena_new();
    ir_function f;
    REJECTS(f.phis.items[0].inputs.count = 1, "an input for each predecessor");
    REJECTS(f.phis.items[0].inputs.items[0].value = LOADED, "%6 does not dominate its use in b0");
    REJECTS(f.phis.items[0].inputs.items[0].value = IS_NULL, "%3 is used in b0 as i64");
    REJECTS(f.phis.items[0].node = SUM, "no entry among the phis");
    REJECTS(f.blocks.items[1].state = START1, "b1 does not end in its latest state");
    REJECTS((f.nodes.items[LOADED] = ((ir_node){IR_TRAP, .type = IR_STATE, .arity = 1, .block = 1, .args = {START1}}),
             f.phis.items[0].inputs.items[1].value = POINTER),
            "%7 does not take the latest state");
    arena_free(mem);
}

TEST(rejects_broken_control_flow) {
    arena *mem = arena_new();
    ir_function f;
    REJECTS(f.blocks.count = 0, "no block");
    REJECTS(f.blocks.items[1].end = STORED, "b2 does not have the run of nodes");
    REJECTS(f.blocks.items[1].frequency = 0, "frequency");
    REJECTS(f.blocks.items[0].successors.count = 1, "wrong number of successors");
    REJECTS(f.blocks.items[0].successors.items[1].block = 2, "missing, repeated or the entry");
    REJECTS(f.blocks.items[1].successors.items[0].block = 9, "missing, repeated or the entry");
    REJECTS(f.blocks.items[0].successors.items[0].probability = 1, "do not add up");
    REJECTS(f.blocks.items[2].dominator = 1, "b2 has stale");
    REJECTS(f.blocks.items[0].condition = POINTER, "%1 is used in b0 as i1");
    REJECTS(f.blocks.items[2].returned.count = 0, "wrong number of values");
    arena_free(mem);
}

TEST(a_pass_that_breaks_a_function_is_named) {
    arena *mem = arena_new();
    ir_function f = sample(mem);
    ir_pass_monitor monitor = {.requests = {.verify = true}};
    const ir_pipeline pipeline = {.monitor = &monitor};
    diag error;
    assert_true(ir_run_passes(&pipeline, &f, &error));
    assert_false(monitor.broken);
    f.blocks.items[2].returned.count = 0;
    assert_false(ir_pass_finish(&pipeline, PASS_LEGALIZE, &f, &error));
    assert_true(monitor.broken);
    assert_string_equal(error.message, "broken IR after the pass legalize: b2 returns the wrong number of values");
    arena_free(mem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accepts_a_sound_function),
        cmocka_unit_test(rejects_broken_values),
        cmocka_unit_test(rejects_broken_phis_and_memory),
        cmocka_unit_test(rejects_broken_control_flow),
        cmocka_unit_test(a_pass_that_breaks_a_function_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
