#include "rules/rewrite.h"
#include "tests/unit/test.h"

static const saturation_budget ample = {100000, 1000000, 100};

typedef struct {
    arena *mem;
    rule_set *set;
    rule_matchers *matchers;
    value_graph *graph;
    rewrite_log log;
} bench;

static bench bench_with(const char *rules) {
    static const embedded_file no_files[] = {{0}};
    static const rule_native no_natives[] = {{0}};
    bench made = {.mem = arena_new(), .log = {.step_limit = UINT64_MAX}};
    made.set = rule_set_new(made.mem, no_files, no_natives);
    const char *contents = arena_printf(made.mem, "version 1\n%s", rules);
    diag error = {0};
    if (!rule_set_read(made.set, "test.rules", contents, strlen(contents), &error))
        fail_msg("line %u: %s", error.line, error.message);
    made.matchers = rule_matchers_new(made.mem, made.set, NULL);
    made.graph = graph_new(made.mem, made.set, 0);
    made.log.fired = ARENA_ARRAY(made.mem, uint32_t, made.set->rules.count + 1);
    return made;
}

static eclass input(const bench *b, ir_type type, uint32_t number) {
    ir_facts facts = ir_facts_unknown(type);
    return graph_leaf(b->graph, IR_INPUT, type, number, &facts);
}

static eclass constant(const bench *b, ir_type type, uint128 lane) {
    return graph_constant(b->graph, type, lane);
}

#define NODE(b, op, type, ...) graph_add((b)->graph, (op), (type), (const eclass[]){__VA_ARGS__})

static bool equal(const bench *b, eclass x, eclass y) {
    return egraph_find(graph_egraph(b->graph), x) == egraph_find(graph_egraph(b->graph), y);
}

static bool is_constant(const bench *b, eclass value) {
    return graph_info(b->graph, value)->is_constant;
}

static enode_id node_in(const bench *b, eclass value, ir_op op) {
    const egraph *graph = graph_egraph(b->graph);
    enode_id node = egraph_first_node(graph, value);
    while (node != ENODE_NONE && egraph_node(graph, node)->op != op)
        node = egraph_next_node(graph, node);
    return node;
}

static bool has(const bench *b, eclass value, ir_op op) {
    return node_in(b, value, op) != ENODE_NONE;
}

static saturation_report saturate(bench *b, saturation_budget budget) {
    return rewrite_saturate(b->graph, b->matchers, budget, &b->log);
}

TEST(constants_fold) {
    bench b = bench_with("define (twice:T x:T)\n  means (add x x)\n");
    ir_type v2i32 = ir_vector(IR_I32, 2);
    ir_type i256 = ir_int(256);
    eclass seven = constant(&b, IR_I32, 7);
    assert_int_equal(NODE(&b, IR_SUB, IR_I32, constant(&b, IR_I32, 2), seven), constant(&b, IR_I32, 0xfffffffb));
    assert_int_equal(NODE(&b, IR_SPLAT, v2i32, seven), constant(&b, v2i32, 7));
    assert_int_equal(NODE(&b, IR_BITCAST, IR_I64, constant(&b, v2i32, 7)), constant(&b, IR_I64, 0x700000007));
    assert_false(is_constant(&b, NODE(&b, IR_BITCAST, v2i32, constant(&b, IR_I64, 7))));
    assert_int_equal(NODE(&b, IR_HI, IR_I32, constant(&b, IR_I64, 0x700000002)), seven);
    assert_int_equal(NODE(&b, IR_HI, IR_I128, constant(&b, i256, 7)), constant(&b, IR_I128, 0));
    assert_int_equal(NODE(&b, rule_set_operator(b.set, "twice"), IR_I32, seven), constant(&b, IR_I32, 14));
    arena_free(b.mem);
}

TEST(chosen_nans_pins_and_eithers_do_not_fold) {
    bench b = bench_with("");
    eclass zero = constant(&b, IR_F32, 0);
    eclass seven = constant(&b, IR_I32, 7);
    assert_false(is_constant(&b, NODE(&b, IR_FDIV, IR_F32, zero, zero)));
    assert_int_equal(NODE(&b, IR_FNEG, IR_F32, constant(&b, IR_F32, 0x7fc00001)), constant(&b, IR_F32, 0xffc00001));
    assert_false(is_constant(&b, NODE(&b, IR_PIN, IR_I32, seven)));
    assert_false(is_constant(&b, NODE(&b, IR_EITHER, IR_I32, seven, seven)));
    eclass either = NODE(&b, IR_EITHER, IR_I32, seven, constant(&b, IR_I32, 5));
    assert_int_equal(graph_info(b.graph, either)->facts.ones, 5);
    assert_int_equal(graph_info(b.graph, either)->facts.zeros, 0xfffffff8);
    arena_free(b.mem);
}

TEST(facts_make_constants_and_wake_conditions) {
    bench b = bench_with("rule unsigned\n  from (ashr x y)\n  when (> (leading-zeros x) 0)\n  to (lshr x y)\n");
    eclass x = input(&b, IR_I32, 0);
    eclass top = NODE(&b, IR_LSHR, IR_I32, x, constant(&b, IR_I32, 8));
    eclass above = NODE(&b, IR_ADD, IR_I32, top, constant(&b, IR_I32, 3));
    eclass shifted = NODE(&b, IR_ASHR, IR_I32, x, input(&b, IR_I32, 1));
    saturate(&b, ample);
    assert_false(has(&b, shifted, IR_LSHR));
    ir_facts small = graph_info(b.graph, NODE(&b, IR_ZEXT, IR_I32, input(&b, IR_I8, 2)))->facts;
    graph_assume(b.graph, x, &small);
    saturate(&b, ample);
    assert_true(has(&b, shifted, IR_LSHR));
    assert_true(equal(&b, above, constant(&b, IR_I32, 3)));
    assert_false(has(&b, above, IR_ADD));
    arena_free(b.mem);
}

TEST(a_taint_that_the_caller_sets_survives_better_operands) {
    bench b = bench_with("");
    eclass x = input(&b, IR_I32, 0);
    eclass masked = NODE(&b, IR_XOR, IR_I32, x, input(&b, IR_I32, 1));
    graph_info(b.graph, masked)->facts.taints = TAINT_DIVERGENT;
    graph_merge(b.graph, x, constant(&b, IR_I32, 1));
    saturate(&b, ample);
    assert_int_equal(graph_info(b.graph, masked)->facts.taints, TAINT_DIVERGENT);
    arena_free(b.mem);
}

TEST(results_are_attributed_and_logged) {
    bench b = bench_with("rule triple\n  from (mul x 3)\n  to (add (shl x 1) x)\n");
    eclass x = input(&b, IR_I32, 0);
    eclass first = NODE(&b, IR_MUL, IR_I32, constant(&b, IR_I32, 3), x);
    eclass second = NODE(&b, IR_MUL, IR_I32, first, constant(&b, IR_I32, 3));
    graph_info(b.graph, first)->origin = 42;
    b.log.step_limit = 1;
    saturate(&b, ample);
    const rule *triple = b.set->rules.items[0];
    assert_ptr_equal(graph_node_rule(b.graph, node_in(&b, first, IR_ADD)), triple);
    assert_null(graph_node_rule(b.graph, node_in(&b, first, IR_MUL)));
    assert_int_equal(graph_info(b.graph, NODE(&b, IR_SHL, IR_I32, x, constant(&b, IR_I32, 1)))->origin, 42);
    assert_false(has(&b, second, IR_ADD));
    assert_int_equal(b.log.steps, 1);
    assert_int_equal(b.log.fired[0], 1);
    assert_ptr_equal(b.log.last, triple);
    arena_free(b.mem);
}

TEST(an_ill_typed_result_adds_nothing) {
    bench b = bench_with("rule narrow\n  from (trunc:T (zext x))\n  to (zext:T (abs x))\n"
                         "rule negate\n  from (sub 0 x)\n  to (mul x -1)\n");
    NODE(&b, IR_TRUNC, IR_I8, NODE(&b, IR_ZEXT, IR_I64, input(&b, IR_I16, 0)));
    NODE(&b, IR_SUB, ir_int(256), constant(&b, ir_int(256), 0), input(&b, ir_int(256), 1));
    uint64_t version = egraph_version(graph_egraph(b.graph));
    assert_int_equal(saturate(&b, ample).matches, 2);
    assert_int_equal(egraph_version(graph_egraph(b.graph)), version);
    arena_free(b.mem);
}

TEST(each_kind_of_rewrite_runs_in_its_turn) {
    bench b = bench_with("rule optional\n  from (ctpop x)\n  to (ctpop (bswap x))\n"
                         "lower always\n  from (umin x y)\n  to (select (ult x y) x y)\n"
                         "expand asked\n  from (abs x)\n  to (smax x (sub 0 x))\n");
    eclass x = input(&b, IR_I32, 0);
    eclass least = NODE(&b, IR_UMIN, IR_I32, NODE(&b, IR_CTPOP, IR_I32, x), x);
    eclass magnitude = NODE(&b, IR_ABS, IR_I32, x);
    assert_int_not_equal(saturate(&b, (saturation_budget){0}).stop, SATURATION_COMPLETE);
    assert_true(has(&b, least, IR_SELECT));
    assert_int_equal(b.log.fired[0], 0);
    assert_false(has(&b, magnitude, IR_SMAX));
    assert_true(rewrite_expand(b.graph, b.matchers, &magnitude, 1, &b.log));
    assert_true(has(&b, magnitude, IR_SMAX));
    assert_false(rewrite_expand(b.graph, b.matchers, &magnitude, 1, &b.log));
    arena_free(b.mem);
}

TEST(a_joined_pattern_may_appear_last) {
    bench b = bench_with("rule reuse\n  from (urem x y)\n  with q=(udiv x y)\n  to (sub x (mul q y))\n");
    eclass x = input(&b, IR_I32, 0);
    eclass y = input(&b, IR_I32, 1);
    eclass rest = NODE(&b, IR_UREM, IR_I32, x, y);
    NODE(&b, IR_UDIV, IR_I32, y, x);
    saturate(&b, ample);
    assert_false(has(&b, rest, IR_SUB));
    NODE(&b, IR_UDIV, IR_I32, x, y);
    saturate(&b, ample);
    assert_true(has(&b, rest, IR_SUB));
    arena_free(b.mem);
}

typedef struct {
    const char *name;
    uint32_t output, count;
} tile_tally;

static void tally(void *context, const rule *tile, uint32_t output, __attribute__((unused)) const rule_env *env) {
    tile_tally *wanted = context;
    wanted->count += strcmp(tile->name, wanted->name) == 0 && output == wanted->output;
}

static uint32_t covers(const bench *b, eclass value, const char *bank, const char *name, uint32_t output) {
    tile_tally wanted = {name, output, 0};
    match_tiles(b->graph, b->matchers, value, rule_set_operand_class(b->set, bank), tally, &wanted);
    return wanted.count;
}

#define BANKS "bank gpr\n  class gpr64 64\nbank fpr\n  class fpr64 64\n"

TEST(tiles_match_through_what_a_rule_makes_of_a_constant) {
    bench b = bench_with(BANKS "lower through-integer\n  from #c:f32\n  to (bitcast:f32 #c:i32)\n"
                               "inst move\n  in n:gpr\n  out d:fpr (bitcast:f32 n:i32)\n  emit \"{d} = MOVE {n}\"\n"
                               "inst copy\n  in n:gpr\n  out d:fpr n:i32\n  emit \"{d} = COPY {n}\"\n");
    eclass one = constant(&b, IR_F32, 0x3f800000);
    saturate(&b, ample);
    assert_int_equal(covers(&b, one, "fpr", "move", 0), 1);
    assert_int_equal(covers(&b, one, "gpr", "move", 0), 0);
    assert_int_equal(covers(&b, one, "fpr", "copy", 0), 0);
    assert_int_equal(covers(&b, constant(&b, IR_I32, 0x3f800000), "fpr", "copy", 0), 1);
    arena_free(b.mem);
}

TEST(outputs_are_joined_where_they_bind_other_leaves) {
    bench b = bench_with(BANKS "inst post\n  in p:gpr\n  out d:gpr (load:i32 m p:i64 #a)\n  out w:gpr (add p #step)\n"
                               "  when (< step 256)\n  emit \"{w}, {d} = LOAD {p}, {step}\"\n");
    eclass p = input(&b, IR_I64, 0);
    eclass loaded = NODE(&b, IR_LOAD, IR_I32, input(&b, IR_STATE, 1), p, constant(&b, IR_I64, 0));
    eclass far = NODE(&b, IR_ADD, IR_I64, p, constant(&b, IR_I64, 4096));
    saturate(&b, ample);
    assert_int_equal(covers(&b, loaded, "gpr", "post", 0), 0);
    eclass near = NODE(&b, IR_ADD, IR_I64, constant(&b, IR_I64, 4), p);
    saturate(&b, ample);
    assert_int_equal(covers(&b, loaded, "gpr", "post", 0), 1);
    assert_int_equal(covers(&b, near, "gpr", "post", 1), 1);
    assert_int_equal(covers(&b, far, "gpr", "post", 1), 0);
    arena_free(b.mem);
}

static void add_users(const bench *b, eclass value, uint32_t first_input) {
    for (uint32_t count = 0; count < 300; count++)
        NODE(b, IR_XOR, IR_I64, value, input(b, IR_I64, first_input + count));
}

TEST(joins_are_found_among_many_users) {
    bench b = bench_with(BANKS "inst both\n  in x:gpr y:gpr\n  out d:gpr (sub:i64 x y)\n  out c:gpr (borrow x y 0)\n"
                               "  with (borrow x y 0)\n  emit \"{d}, {c} = BOTH {x}, {y}\"\n");
    eclass x = input(&b, IR_I64, 0);
    eclass y = input(&b, IR_I64, 1);
    eclass difference = NODE(&b, IR_SUB, IR_I64, x, y);
    eclass borrow = NODE(&b, IR_BORROW, IR_I1, x, y, constant(&b, IR_I1, 0));
    add_users(&b, x, 1000);
    saturate(&b, ample);
    assert_int_equal(covers(&b, difference, "gpr", "both", 0), 1);
    add_users(&b, y, 2000);
    saturate(&b, ample);
    assert_int_equal(covers(&b, borrow, "gpr", "both", 1), 1);
    arena_free(b.mem);
}

TEST(ranks_leave_one_order_of_commuting_operands) {
    bench b = bench_with(BANKS "inst either\n  in x:gpr y:gpr\n  out d:gpr (add x y)\n  emit \"{d} = ADD {x}, {y}\"\n"
                               "inst one\n  in x:gpr y:gpr\n  out d:gpr (add x y)\n  when (<= (rank x) (rank y))\n"
                               "  emit \"{d} = ADD {x}, {y}\"\n");
    eclass sum = NODE(&b, IR_ADD, IR_I64, input(&b, IR_I64, 0), input(&b, IR_I64, 1));
    saturate(&b, ample);
    assert_int_equal(covers(&b, sum, "gpr", "either", 0), 2);
    assert_int_equal(covers(&b, sum, "gpr", "one", 0), 1);
    arena_free(b.mem);
}

TEST(conditions_on_types_hold_alike_for_common_and_rare_ones) {
    bench b =
        bench_with("feature extra\nrule filtered\n  from (zext:T x:S)\n  let W (* 2 (bits S))\n"
                   "  when (<= W 40) (or (has? extra) (!= (bits T) 64)) (!= (bits T) W)\n  to (abs (zext:T x))\n");
    static const uint32_t widths[] = {1, 8, 12, 16, 24, 32, 64, 65};
    for (feature_set extra = 0; extra < 2; extra++) {
        for (uint32_t narrow = 0; narrow < COUNT_OF(widths); narrow++) {
            for (uint32_t wide = narrow + 1; wide < COUNT_OF(widths); wide++) {
                b.graph = graph_new(b.mem, b.set, extra << rule_set_feature(b.set, "extra"));
                eclass value = NODE(&b, IR_ZEXT, ir_int(widths[wide]), input(&b, ir_int(widths[narrow]), 0));
                saturate(&b, ample);
                uint32_t twice = 2 * widths[narrow];
                assert_int_equal(has(&b, value, IR_ABS),
                                 twice <= 40 && (extra || widths[wide] != 64) && widths[wide] != twice);
            }
        }
    }
    arena_free(b.mem);
}

TEST(lowering_runs_down_a_long_chain) {
    bench b = bench_with("lower low-half\n  from (lo (xor x y))\n  to (xor (lo x) (lo y))\n");
    eclass x = input(&b, IR_I128, 0);
    eclass first = NODE(&b, IR_XOR, IR_I128, x, input(&b, IR_I128, 1));
    eclass chain = first;
    for (uint32_t length = 0; length < 20000; length++)
        chain = NODE(&b, IR_XOR, IR_I128, chain, x);
    NODE(&b, IR_LO, IR_I64, chain);
    saturate(&b, ample);
    assert_true(has(&b, NODE(&b, IR_LO, IR_I64, first), IR_XOR));
    arena_free(b.mem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_fold),
        cmocka_unit_test(chosen_nans_pins_and_eithers_do_not_fold),
        cmocka_unit_test(facts_make_constants_and_wake_conditions),
        cmocka_unit_test(a_taint_that_the_caller_sets_survives_better_operands),
        cmocka_unit_test(results_are_attributed_and_logged),
        cmocka_unit_test(an_ill_typed_result_adds_nothing),
        cmocka_unit_test(each_kind_of_rewrite_runs_in_its_turn),
        cmocka_unit_test(a_joined_pattern_may_appear_last),
        cmocka_unit_test(tiles_match_through_what_a_rule_makes_of_a_constant),
        cmocka_unit_test(outputs_are_joined_where_they_bind_other_leaves),
        cmocka_unit_test(joins_are_found_among_many_users),
        cmocka_unit_test(ranks_leave_one_order_of_commuting_operands),
        cmocka_unit_test(conditions_on_types_hold_alike_for_common_and_rare_ones),
        cmocka_unit_test(lowering_runs_down_a_long_chain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
