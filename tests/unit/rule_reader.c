#include "tests/unit/rules_test.h"

static bool read_source(rule_set *set, const char *source, diag *error) {
    const char *file = arena_printf(set->mem, "version 1\n%s", source);
    return rule_set_read(set, "test.rules", file, strlen(file), error);
}

static const rule_set *read_set(arena *mem, const char *source) {
    diag error;
    rule_set *set = declared_set(mem);
    if (!read_source(set, source, &error))
        fail_msg("%u:%u: %s in\n%s", error.line, error.column, error.message, source);
    return set;
}

static const rule *read_last(arena *mem, const char *source) {
    const rule_set *set = read_set(mem, source);
    return vec_last(&set->rules);
}

static rule_env new_env(arena *mem) {
    return (rule_env){.bindings = ARENA_ARRAY(mem, rule_binding, RULE_MAX_VARIABLES)};
}

static void bind(const rule_env *env, const term *node, ir_type type, int128 number) {
    env->bindings[node->variable] = (rule_binding){.number = number, .type = type};
}

static void bind_all(const rule_env *env, ir_type type) {
    for (uint32_t i = 0; i < RULE_MAX_VARIABLES; i++)
        env->bindings[i].type = type;
}

/* `c` is 200 as an i8, so that an expression is evaluated as well as folded. */
TEST(expressions_have_their_documented_values) {
    static const struct {
        const char *source;
        int64_t value;
    } cases[] = {
        {"(+ c 1 2)", 203},
        {"(- c)", -200},
        {"(~ c)", -201},
        {"(/ c 0)", 0},
        {"(/ (- c) 7)", -28},
        {"(% (- c) 7)", -4},
        {"(= (/ (<< 1 127) -1) (<< 1 127))", 1},
        {"(<< 1 c)", 0},
        {"(>> -5 c)", -1},
        {"(>>> -1 126)", 3},
        {"(<= 0 c 199)", 0},
        {"(> 201 c 3)", 1},
        {"(>= 3 c)", 0},
        {"(in? c 1 200 3)", 1},
        {"(in? c 1 3)", 0},
        {"(and c 1)", 1},
        {"(or 0 c)", 1},
        {"(if c 4 5)", 4},
        {"(min c 3 9)", 3},
        {"(mask c)", -1},
        {"(signed c)", -56},
        {"(sext c 8)", -56},
        {"(popcount -1)", 128},
        {"(log2 c)", 7},
        {"(log2 0)", -1},
        {"(trailing-zeros 0)", 128},
        {"(pow2? c)", 0},
        {"(fold add i8 c c)", 144},
        {"(fold slt i8 c 0)", 1},
        {"(fold sext i16 i8 c)", 0xffc8},
        {"(fold fadd f32 1.0:f32 1.0:f32)", 0x40000000},
        {"(wide (type c))", IR_I16},
        {"(narrow i1)", IR_NO_TYPE},
        {"(size (vector i16 4))", 64},
        {"(float 24)", IR_NO_TYPE},
        {"(vector i64 c)", IR_NO_TYPE},
        {"(hi-type i96)", IR_I32},
        {"(maybe-ones c)", 255},
        {"(smin c)", -128},
        {"(run? 0x38)", 1},
        {"(has? pic)", 1},
        {"(has? lse)", 0},
        {"(shared? 1)", 1},
        {"(either? lse pic)", 1},
    };
    arena *mem = arena_new();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const rule *entry =
            read_last(mem, arena_printf(mem,
                                        "function (shared? n) (and n (has? pic))\n"
                                        "function (either? a b) (or (has? a) (has? b))\nrule r\n from #c\n to #%s",
                                        cases[i].source));
        rule_env env = new_env(mem);
        env.features = FEATURE_PIC;
        bind(&env, entry->patterns.items[0], IR_I8, 200);
        if (expr_eval(entry->results.items[0]->value, &env) != cases[i].value)
            fail_msg("%s is not %lld", cases[i].source, (long long)cases[i].value);
    }
    arena_free(mem);
}

TEST(literals_match_at_the_width_of_their_lane) {
    static const struct {
        const char *literal, *type;
        uint128 lane;
        bool matches;
    } cases[] = {
        {"-1", "v4i8", 0xff, true},
        {"-1", "i16", 0xff, false},
        {"0x1ff", "i8", 0xff, true},
        {"0", "i8", 1, false},
        {"-1", "i128", ~(uint128)0, true},
        {"-1", "i256", ~(uint128)0, false},
        {"1.0", "f16", 0x3c00, true},
        {"-2.0", "v2f32", 0xc0000000, true},
        {"1.0", "f64", 0x3ff0000000000000, true},
        {"1.0", "i16", 0x3c00, false},
        {"1.0", "f128", (uint128)0x3fff << 112, true},
        {"-0.0", "f32", 0, false},
        {"#(bits T)", "i24", 24, true},
    };
    arena *mem = arena_new();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const rule *entry =
            read_last(mem, arena_printf(mem, "rule r\n from (select c x:T %s)\n to x", cases[i].literal));
        rule_env env = new_env(mem);
        ir_type type = ir_type_parse(cases[i].type, strlen(cases[i].type));
        bind_all(&env, type);
        bind(&env, entry->patterns.items[0]->args[2], type, (int128)cases[i].lane);
        if ((rule_check_guards(entry, &env) == NULL) != cases[i].matches)
            fail_msg("%s at %s", cases[i].literal, cases[i].type);
    }
    arena_free(mem);
}

TEST(typing_implies_what_needs_no_guard) {
    arena *mem = arena_new();
    const rule *entry = read_last(mem, "rule r\n from (select (eq a b:v4i32) x y:v4f32)\n to x");
    assert_int_equal(entry->guards.count, 0);
    assert_int_equal(entry->patterns.items[0]->args[0]->fixed_type, ir_vector(IR_I1, 4));
    assert_int_equal(entry->patterns.items[0]->args[0]->args[0]->fixed_type, ir_vector(IR_I32, 4));
    assert_int_equal(read_last(mem, "rule r\n from (add:T x:T y:T)\n to x")->guards.count, 1);
    arena_free(mem);
}

TEST(annotations_are_conditions) {
    arena *mem = arena_new();
    const rule *entry = read_last(mem, "rule r\n to (zext (add x y))\n from (add:(wide T) (zext x:T) (zext y:T))");
    const term *sum = entry->patterns.items[0];
    rule_env env = new_env(mem);
    bind_all(&env, IR_I32);
    bind(&env, sum->args[0]->args[0], IR_I16, 0);
    bind(&env, sum->args[1]->args[0], IR_I16, 0);
    assert_null(rule_check_guards(entry, &env));
    assert_true(expr_eval(sum->type, &env) == IR_I32);
    assert_true(expr_eval(entry->results.items[0]->type, &env) == IR_I32);
    assert_true(expr_eval(entry->results.items[0]->args[0]->type, &env) == IR_I16);
    bind(&env, sum->args[1]->args[0], IR_I8, 0);
    assert_non_null(rule_check_guards(entry, &env));
    bind(&env, sum->args[0]->args[0], IR_I8, 0);
    assert_non_null(rule_check_guards(entry, &env));
    arena_free(mem);
}

TEST(a_result_must_have_the_type_of_its_pattern) {
    arena *mem = arena_new();
    const rule *entry = read_last(mem, "rule r\n from (trunc (zext x))\n to x");
    rule_env env = new_env(mem);
    bind_all(&env, IR_I16);
    assert_null(rule_check_guards(entry, &env));
    bind(&env, entry->patterns.items[0], IR_I8, 0);
    assert_non_null(rule_check_guards(entry, &env));
    arena_free(mem);
}

TEST(results_take_types_from_signatures_and_halves) {
    arena *mem = arena_new();
    const rule *entry = read_last(mem, "define (widen:(wide T) x:T n:i8)\n"
                                       "rule r\n from (abs x)\n to (lo (widen x 3))");
    const term *widened = entry->results.items[0]->args[0];
    rule_env env = new_env(mem);
    bind_all(&env, IR_I32);
    assert_true(expr_eval(widened->type, &env) == IR_I64);
    assert_int_equal(widened->args[1]->fixed_type, IR_I8);
    entry = read_last(mem, "rule r\n from (abs x:i96)\n to (pair 1 0)");
    assert_int_equal(entry->results.items[0]->args[1]->fixed_type, IR_I32);
    arena_free(mem);
}

TEST(a_pattern_may_use_a_later_let) {
    arena *mem = arena_new();
    const rule *entry = read_last(mem, "term (shifts x a b) (lshr (shl x #a) #b)\n"
                                       "rule r\n from (shifts x:i32 (+ n 1) c)\n let n (* 2 c)\n to x");
    rule_env env = new_env(mem);
    bind(&env, entry->patterns.items[0]->args[1], IR_I32, 3);
    bind(&env, entry->patterns.items[0]->args[0]->args[1], IR_I32, 7);
    assert_null(rule_check_guards(entry, &env));
    bind(&env, entry->patterns.items[0]->args[0]->args[1], IR_I32, 6);
    assert_string_equal(rule_check_guards(entry, &env)->text, "a constant must be (+ n 1)");
    arena_free(mem);
}

TEST(an_output_reads_only_what_it_matches) {
    arena *mem = arena_new();
    const rule *tile = read_last(mem, "inst ADDS\n in n:gpr m:gpr\n out d:gpr (add:T n m)\n out f:flags (carry n m 1)\n"
                                      " for T in i32 i64\n emit \"ADDS\"");
    const rule_output *sum = &tile->outputs.items[0];
    assert_int_equal(sum->joins | sum[1].joins, 0);
    rule_env env = new_env(mem);
    bind_all(&env, IR_I32);
    assert_null(guards_check(&sum->guards, &env));
    assert_non_null(guards_check(&sum[1].guards, &env));
    bind(&env, sum->meaning, IR_NO_TYPE, 0);
    bind(&env, sum[1].meaning->args[2], IR_I1, 1);
    assert_null(guards_check(&sum[1].guards, &env));
    bind_all(&env, IR_I16);
    assert_non_null(guards_check(&tile->leaf_guards, &env));
    arena_free(mem);
}

TEST(outputs_join_for_leaves_and_share_subterms) {
    arena *mem = arena_new();
    const rule *tile =
        read_last(mem, "inst POST\n in p:gpr\n out v:gpr (load:i32 s p #a)\n out q:gpr (add:i64 p #c)\n emit \"\"");
    assert_int_equal(tile->outputs.items[0].joins, 2);
    assert_int_equal(tile->outputs.items[1].joins, 1);
    assert_int_equal(tile->variables.items[tile->inputs.items[1]].operand_class, STATE_OPERAND_CLASS);
    tile = read_last(
        mem, "inst SWP\n in p:gpr v:gpr\n out d:gpr (returned t)\n out m:state t=(rmw s p v:i8 #a)\n emit \"\"");
    assert_ptr_equal(tile->outputs.items[0].meaning->args[0], tile->outputs.items[1].meaning);
    assert_int_equal(tile->outputs.items[0].meaning->fixed_type, IR_I8);
    arena_free(mem);
}

TEST(families_give_every_combination) {
    arena *mem = arena_new();
    const rule_set *set =
        read_set(mem, "table widths T X\n  i32 W\n  i64 X\n"
                      "inst <OP><X>\n  each widths\n  each op OP F in ctlz CLZ \"\",\n    (x) RBIT !lse\n  needs <F>\n"
                      "  in n:gpr m:imm\n  out d:gpr (add:<T> n m)\n  emit \"{d} = <OP><X> {n.sub}, {m}, {(< 1 2)}\"");
    const rule *last = vec_last(&set->rules);
    assert_int_equal(set->rules.count, 5);
    assert_string_equal(set->rules.items[2]->name, "RBITW");
    assert_int_equal(set->rules.items[3]->forbids, 0);
    assert_int_equal(last->forbids, 1U << rule_set_feature(set, "lse"));
    assert_int_equal(last->outputs.items[0].meaning->fixed_type, IR_I64);
    const template_item *items = last->lines.items[0].items.items;
    assert_int_equal(last->lines.items[0].items.count, 5);
    assert_string_equal(items[1].text, "RBITX");
    assert_string_equal(items[2].text, "sub");
    assert_int_equal(items[3].kind, ITEM_FIELD);
    assert_true(items[4].args[0]->number == 1);
    arena_free(mem);
}

TEST(files_may_be_saved_any_way) {
    const char file[] = "\xef\xbb\xbf; title\r\nversion 1\r\n\r\nfeature lse\r\n\tcpus small ; too\r\nrefine r\r\n"
                        "\tfrom (add.nsw.nuw x\r\n\t\ty)\r\n\r\n\tto x";
    arena *mem = arena_new();
    diag error;
    rule_set *set = declared_set(mem);
    assert_true(rule_set_read(set, "test.rules", file, strlen(file), &error));
    assert_int_equal(vec_last(&set->rules)->patterns.items[0]->flags, IR_NSW | IR_NUW);
    assert_int_equal(vec_last(&set->rules)->where.line, 6);
    assert_int_equal(vec_last(&set->features).cpus.count, 2);
    assert_false(rule_set_read(set, "new.rules", "version 2", 9, &error));
    assert_fault(&error, 1, 9, "newer");
    assert_string_equal(error.excerpt, "version 2");
    assert_false(rule_set_read(declared_set(mem), "old.rules", "bank b", 6, &error));
    assert_fault(&error, 1, 1, "must start with 'version 1'");
    arena_free(mem);
}

TEST(faults_name_their_place_and_cause) {
    static const struct {
        const char *source;
        uint32_t line, column;
        const char *cause;
    } cases[] = {
        {"rule r\n from (add x y)\n to z", 4, 5, "'z' is not bound; the entry binds 'x', 'y' (in rule 'r')"},
        {"rule r\n from (plus x y)\n to x", 3, 8, "unknown operator 'plus'"},
        {"rule r\n from (add x)\n to x", 3, 7, "'add' takes 2 operands, not 1"},
        {"rule r\n from #c\n to #(log c)", 4, 7, "unknown function 'log'"},
        {"rule r\n from #c\n to #(+ c)", 4, 5, "at least 2 operands, not 1"},
        {"rule r\n from x\n when (pow2? x)\n to x", 4, 14, "not known while compiling"},
        {"rule r\n from #c\n when c=0\n to c", 4, 7, "a comparison is written"},
        {"rule r\n from #c\n when n\n let n c\n to c", 4, 7, "before its 'let'"},
        {"rule r\n from (add x:i8 y:i16)\n to x", 3, 7, "both i8 and i16"},
        {"rule r\n from (fadd x:i8 y)\n to x", 3, 7, "works on floats"},
        {"rule r\n from (add x:i8 1.0)\n to x", 3, 17, "a float cannot be an i8"},
        {"rule r\n from (abs x)\n to (trunc (zext x))", 4, 12, "cannot infer"},
        {"rule r\n from (add.nsw x y)\n to x", 3, 8, "only on the operators in the 'from' of a 'refine'"},
        {"rule r\n from x\n to (either x x)", 4, 5, "only the result of a 'refine'"},
        {"rule r\n from s=(abs s)\n to s", 3, 14, "inside the subterm"},
        {"rule r\n from (abs x)\n with (abs y)\n to x", 4, 2, "must share a variable"},
        {"rule r\n from x", 2, 1, "'to' is missing"},
        {"rule r\n from x\n from y\n to x", 4, 2, "only one 'from'"},
        {"rule r\n from x\n to x\nrule r", 5, 6, "already used at test.rules:2"},
        {"rule r\n from (abs x\n to x", 3, 7, "never closed"},
        {"rule r\n from x)\n to x", 3, 8, "closes nothing"},
        {"rule r\nfrom x", 2, 1, "'from' is missing"},
        {"rule r\n emit \"x\"", 3, 2, "not a clause"},
        {"rule r\n needs sve", 3, 8, "unknown feature 'sve'"},
        {"rules r", 2, 1, "unknown kind of entry"},
        {"rule r<a>\n each a in abs, oops\n from (neg (<a> x))\n to x", 3, 17,
         "(in rule 'roops', row a=oops)\ntest.rules:4:13: note: the cell is used here"},
        {"rule r\n each a in abs, neg\n from (<a> (oops x))\n to x", 4, 13, "unknown operator 'oops'"},
        {"table t a\n\n (abs (oops x))\nrule r\n each t\n from <a>\n to x", 4, 8, "test.rules:7:7: note"},
        {"rule r<b>\n each a in (<b> x)\n each b in abs,\n  oops\n from <a>\n to x", 5, 3, "test.rules:6:7: note"},
        {"rule r\n each a b in 1 2, 3", 3, 19, "1 cell, but there are 2 columns"},
        {"rule <a>\n each a in <a>", 3, 12, "in a circle"},
        {"term (bad x) (add x z)\nrule r\n from x\n to (abs (bad x))", 5, 10, "'z' is not bound"},
        {"function (f x) (f x)", 2, 17, "unknown function 'f'"},
        {"inst I\n out d:gpr (abs n)\n emit \"\"", 3, 17, "'n' has no 'in'"},
        {"inst I\n in n:fpr\n out d:gpr n", 3, 7, "unknown bank"},
        {"inst I\n in n:gpr\n out d:gpr n", 2, 1, "'emit', 'same' or 'call' is missing"},
        {"inst I\n in n:imm\n out d:gpr n\n emit \"{n.low}\"", 5, 9, "no field 'low'"},
        {"inst I\n out d:gpr #c\n emit \"{e}\"", 4, 9, "'e' is not bound"},
        {"inst I\n out d:gpr #c\n emit \"{c\"", 4, 8, "never closed"},
        {"intrinsic i\n gives i8 i8\n to 0", 2, 1, "needs one 'to'"},
        {"include \"none.rules\"", 2, 9, "no built-in file"},
    };
    arena *mem = arena_new();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        diag error;
        assert_false(read_source(declared_set(mem), cases[i].source, &error));
        assert_fault(&error, cases[i].line, cases[i].column, cases[i].cause);
    }
    arena_free(mem);
}

/* Each level of `step` is given its own number, and that of the level before twice. */
static void assert_refused(const char *first, const char *guard, const char *last, const char *cause) {
    arena *mem = arena_new();
    text source = {.mem = mem};
    text_puts(&source, first);
    for (int level = 1; level <= 80; level++)
        text_printf(&source, guard, level, level - 1, level - 1);
    text_puts(&source, last);
    diag error;
    assert_false(read_source(declared_set(mem), text_string(&source), &error));
    assert_fault(&error, error.line, error.column, cause);
    arena_free(mem);
}

TEST(what_would_blow_up_is_refused) {
    assert_refused("rule r\n from ", "(abs ", "", "nested more than");
    assert_refused("function (f0 x) x\n", "function (f%d x) (f%d (f%d x))\n", "", "could take more than");
    assert_refused("rule r\n", " each c%d in a, b\n", "", "at most 16384 members");
    assert_refused("term (t0 x) (abs x)\n", "term (t%d x) (add (t%d x) (t%d x))\n", "rule r\n from x\n to (t40 x)",
                   "more than 2048 nodes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_have_their_documented_values),
        cmocka_unit_test(literals_match_at_the_width_of_their_lane),
        cmocka_unit_test(typing_implies_what_needs_no_guard),
        cmocka_unit_test(annotations_are_conditions),
        cmocka_unit_test(a_result_must_have_the_type_of_its_pattern),
        cmocka_unit_test(results_take_types_from_signatures_and_halves),
        cmocka_unit_test(a_pattern_may_use_a_later_let),
        cmocka_unit_test(an_output_reads_only_what_it_matches),
        cmocka_unit_test(outputs_join_for_leaves_and_share_subterms),
        cmocka_unit_test(families_give_every_combination),
        cmocka_unit_test(files_may_be_saved_any_way),
        cmocka_unit_test(faults_name_their_place_and_cause),
        cmocka_unit_test(what_would_blow_up_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
