#include "rules/prove/prove.h"
#include "driver/embedded.h"
#include "ir/bits.h"
#include "rules/prove/diagram.h"
#include "rules/prove/solve.h"
#include "rules/prove/typings.h"
#include "tests/unit/test.h"

#include <inttypes.h>

static int128 is_round(const int128 *arguments) {
    return arguments[0] % 256 == 0;
}

/* The last entry of `entries`. */
static rule_reading read_rule(arena *mem, const char *entries) {
    static const rule_native natives[] = {{"round?", 1, is_round}, {0}};
    rule_set *set = rule_set_new(mem, embedded_files, natives);
    const char *contents = arena_printf(mem, "version 1\ninclude \"rules/prelude.rules\"\n%s\n", entries);
    diag error;
    if (!rule_set_read(set, "test.rules", contents, strlen(contents), &error))
        fail_msg("%s: %s", entries, error.message);
    return (rule_reading){set, vec_last(&set->rules)};
}

static void expect(proof_verdict verdict, const char *entries) {
    arena *mem = arena_new();
    rule_reading reading = read_rule(mem, entries);
    proof outcome = prove_rewrite(mem, &reading, 1, 1);
    if (outcome.verdict != verdict)
        fail_msg("verdict %d, not %d, for\n%s\n%s", outcome.verdict, verdict, entries, outcome.detail);
    arena_free(mem);
}

TEST(a_dropped_guard_is_refuted) {
    expect(PROOF_PROVED, "rule r\n from (udiv x:i16 #c)\n when (pow2? c)\n to (lshr x #(log2 c))");
    expect(PROOF_REFUTED, "rule r\n from (udiv x:i16 #c)\n to (lshr x #(log2 c))");
}

TEST(a_refinement_is_not_an_equality) {
    expect(PROOF_PROVED, "refine r\n from (sext (add.nsw x:i32 y))\n to (add (sext x) (sext y))");
    expect(PROOF_REFUTED, "rule r\n from (sext (add x:i32 y))\n to (add (sext x) (sext y))");
    expect(PROOF_REFUTED, "refine r\n from (sext (add.nuw x:i32 y))\n to (add (sext x) (sext y))");
    expect(PROOF_REFUTED, "refine r\n from (sext (add.nsw x:i32 y))\n to (either (add (sext x) (sext y)) (sext x))");
}

TEST(a_wrong_carry_out_is_refuted) {
    expect(PROOF_PROVED, "rule r\n from (carry x:i32 y 0)\n to (ult (add x y) x)");
    expect(PROOF_REFUTED, "rule r\n from (carry x:i32 y c)\n to (ult (addc x y c) x)");
}

TEST(the_solver_finds_what_tests_miss) {
    expect(PROOF_REFUTED, "rule r\n from (eq (mul x:i32 0x9e3779b1) 0x12345678)\n to 0");
}

TEST(a_rule_that_is_wrong_only_at_an_odd_width_is_refuted) {
    expect(PROOF_REFUTED, "rule r\n from (rotr x:T (and n #(- (bits T) 1)))\n to (rotr x n)");
}

TEST(facts_are_true_and_no_more) {
    expect(PROOF_PROVED, "rule r\n from (and x #c)\n when (<= (bits (type x)) 64) (subset? (maybe-ones x) c)\n to x");
    expect(PROOF_PROVED, "rule r\n from (sext x)\n when (> (leading-zeros x) 0)\n to (zext x)");
    expect(PROOF_REFUTED, "rule r\n from (sext x)\n when (> (sign-bits x) 1)\n to (zext x)");
    expect(PROOF_REFUTED, "rule r\n from (and x y)\n when (= (zeros x) (zeros y)) (single-use? x)\n to x");
}

TEST(a_type_may_depend_on_a_constant) {
    const char *rule_for =
        "rule r\n from (and x:i64 #c)\n when (low-mask? c)\n let N (int (popcount c))\n to (%s (trunc:N x))";
    arena *mem = arena_new();
    expect(PROOF_PROVED, arena_printf(mem, rule_for, "zext"));
    expect(PROOF_REFUTED, arena_printf(mem, rule_for, "sext"));
    arena_free(mem);
}

TEST(only_arithmetic_may_change_a_nan) {
    expect(PROOF_PROVED, "rule r\n from (fmul (fneg x) (fneg y))\n to (fmul x y)");
    expect(PROOF_PROVED, "rule r\n from (fsub:f16 -0.0 x)\n to (fneg x)");
    expect(PROOF_REFUTED, "rule r\n from (fneg:f16 x)\n to (fsub -0.0 x)");
}

TEST(fast_math_flags_give_only_their_own_freedom) {
    expect(PROOF_PROVED, "refine r\n from (fadd.nsz x:f16 0.0)\n to x");
    expect(PROOF_REFUTED, "refine r\n from (fadd.nnan x:f16 0.0)\n to x");
    expect(PROOF_PROVED, "refine r\n from (fsub.contract z (fmul.contract x y))\n to (fma (fneg x) y z)");
    expect(PROOF_REFUTED, "refine r\n from (fadd.contract z (fmul x y))\n to (fma x y z)");
}

TEST(memory_is_bytes) {
    expect(PROOF_PROVED, "rule r\n from (load:T (store m p x:T a) p b)\n to x");
    expect(PROOF_REFUTED, "rule r\n from (load:T (store m p x:T a) q b)\n to x");
    const char *split = "lower r\n from (store m p x:i128 a)\n to (store (store m p (lo x) a) (add p %d) (hi x) a)";
    arena *mem = arena_new();
    expect(PROOF_PROVED, arena_printf(mem, split, 8));
    expect(PROOF_REFUTED, arena_printf(mem, split, 4));
    arena_free(mem);
}

TEST(atomic_operations_read_their_descriptor) {
    const char *swap = "rule r\n from (rmw m p x:i32 #a)\n when (= (rmw-operation a) %d)\n to (store m p x a)";
    arena *mem = arena_new();
    expect(PROOF_PROVED, arena_printf(mem, swap, 0));
    expect(PROOF_REFUTED, arena_printf(mem, swap, 1));
    expect(PROOF_PROVED, "rule r\n from (cmpxchg m p (pair x x) a)\n to m");
    arena_free(mem);
}

TEST(lanes_that_move_are_followed) {
    expect(PROOF_PROVED, "rule r\n from (extract (insert v x #i) #i)\n when (< i (lanes (type v)))\n to x");
    expect(PROOF_REFUTED, "rule r\n from (extract (insert v x #i) #i)\n to x");
}

TEST(defined_operators_expand_or_are_unknown) {
    expect(PROOF_PROVED, "define (twice:T x:T)\n means (add x x)\nrule r\n from (shl x:i32 1)\n to (twice x)");
    expect(PROOF_REFUTED, "define (twice:T x:T)\nrule r\n from (shl x:i32 1)\n to (twice x)");
}

/* Each pair needs one of the abstract styles or a split into cases; the second is wrong for very few inputs. */
TEST(wide_arithmetic_is_proved_and_near_misses_are_not) {
    static const char *const pairs[][3] = {
        {"from (mul:i64 a b)\n to (pair:i64 (mul (lo a) (lo b))\n"
         "  (add (add (umulh (lo a) (lo b)) (mul (lo a) (hi b))) (mul (hi a) %s)))",
         "(lo b)", "(umax (lo b) 1)"},
        {"from (sdiv:i64 a b)\n when (> (sign-bits a) %s) (> (sign-bits b) 32)\n to (sext:i64 (sdiv (lo a) (lo b)))",
         "33", "32"},
        {"from (urem:i64 x #d)\n when (%s (* 2 d) (umax x))\n to (umin x (sub x d))", ">", ">="},
        {"from (mul:i64 x #c)\n when (pow2? (- c 1)) %s\n to (add x (shl x #(log2 c)))", "(> c 2)", ""},
        {"from (fmul:f64 x %s)\n to (fadd x x)", "2.0", "2.0000000000000004"},
    };
    arena *mem = arena_new();
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const char *entry = arena_printf(mem, "rule r\n %s", pairs[i][0]);
        expect(PROOF_PROVED, arena_printf(mem, entry, pairs[i][1]));
        rule_reading wrong = read_rule(mem, arena_printf(mem, entry, pairs[i][2]));
        assert_int_not_equal(prove_rewrite(mem, &wrong, 1, 1).verdict, PROOF_PROVED);
    }
    arena_free(mem);
}

TEST(a_native_function_is_only_tested) {
    expect(PROOF_TESTED, "rule r\n from (trunc:i8 (add x:i32 #c))\n when (round? c)\n to (trunc x)");
    expect(PROOF_REFUTED, "rule r\n from (trunc:i16 (add x:i32 #c))\n when (round? c)\n to (trunc x)");
}

TEST(a_rule_that_never_applies_is_no_proof) {
    expect(PROOF_VACUOUS, "rule r\n from (add x:i32 #c)\n when (< c 0)\n to x");
}

/* Calls `check` for each lane-wise operator at each combination of a few types. */
typedef void operator_check(void *context, random_source *source, ir_op op, ir_type result, const ir_type *types);

static void each_typed_operator(operator_check *check, void *context) {
    const ir_type types[] = {IR_I1, ir_int(5), IR_I8, ir_int(24), IR_I64, IR_I128, IR_F16, IR_F32, IR_F64, IR_F128};
    const uint32_t count = COUNT_OF(types);
    random_source source = {1};
    for (ir_op op = IR_ADD; op < IR_BITCAST; op++)
        for (uint32_t code = 0, end = count * count; code < end * (ir_ops[op].arity > 1 ? end : 1); code++) {
            ir_type operands[] = {types[code / count % count], types[code / end % count], types[code / end / count]};
            if ((ir_ops[op].arity == 3 || code < end * count) && ir_op_accepts(op, types[code % count], operands))
                for (uint32_t round = 0; round < 40; round++)
                    check(context, &source, op, types[code % count], operands);
        }
}

static void check_encoding(void *context, random_source *source, ir_op op, ir_type result, const ir_type *types) {
    smt *s = context;
    uint128 values[3] = {0};
    Z3_ast terms[3] = {0};
    for (uint32_t i = 0; i < ir_ops[op].arity; i++) {
        values[i] = ir_sample_lane(source, types[i]);
        terms[i] = smt_number(s, values[i], ir_bits(types[i]));
    }
    uint128 expected = 0;
    assert_true(ir_eval_lane(op, result, types[op == IR_SELECT], values, &expected));
    bool makes_nan = claim_makes_nan(op) && ir_float_is_nan(expected, ir_bits(result));
    Z3_ast wanted = makes_nan ? smt_made_nan(s, ir_bits(result)) : smt_number(s, expected, ir_bits(result));
    Z3_ast encoded = Z3_simplify(s->z3, smt_lane(s, op, result, types[op == IR_SELECT], terms));
    if (op != IR_FREM && encoded != Z3_simplify(s->z3, wanted))
        fail_msg("%s:%s of %s %#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 " is %#" PRIx64 ", not %s", ir_ops[op].name,
                 ir_type_name(result).chars, ir_type_name(types[0]).chars, (uint64_t)values[0], (uint64_t)values[1],
                 (uint64_t)values[2], (uint64_t)expected, Z3_ast_to_string(s->z3, encoded));
}

static void with_solver(operator_check *check) {
    Z3_config config = Z3_mk_config();
    smt s = {.z3 = Z3_mk_context(config), .mem = arena_new()};
    each_typed_operator(check, &s);
    Z3_del_context(s.z3);
    Z3_del_config(config);
    arena_free(s.mem);
}

TEST(the_solver_and_the_evaluator_agree_on_operators) {
    with_solver(check_encoding);
}

/* With the real arithmetic in place of each unknown function, every style must say the same for all operands. */
TEST(lemmas_about_integers_are_true) {
    static const ir_op ops[] = {IR_MUL, IR_UMULH, IR_SMULH, IR_UDIV, IR_SDIV, IR_UREM, IR_SREM};
    const ir_type type = ir_int(4);
    Z3_config config = Z3_mk_config();
    smt exact = {.z3 = Z3_mk_context(config), .mem = arena_new()};
    Z3_ast terms[] = {smt_variable(&exact, "a", 0, 4), smt_variable(&exact, "b", 0, 4)};
    for (smt_style style = SMT_RING; style < SMT_STYLES; style++)
        for (size_t i = 0; i < 2 * COUNT_OF(ops); i++) {
            smt s = {exact.z3, exact.mem, style, .limb_bits = i % 2 ? 2 : 4, .reveals = true};
            Z3_ast encoded = smt_lane(&s, ops[i / 2], type, type, terms);
            for (uint32_t code = 0; code < 256; code++) {
                uint128 values[] = {code % 16, code / 16};
                Z3_ast numbers[] = {smt_number(&s, values[0], 4), smt_number(&s, values[1], 4)};
                uint128 expected = 0;
                assert_true(ir_eval_lane(ops[i / 2], type, type, values, &expected));
                if (Z3_simplify(s.z3, Z3_substitute(s.z3, encoded, 2, terms, numbers)) != smt_number(&s, expected, 4))
                    fail_msg("%s of %u and %u in style %d", ir_ops[ops[i / 2]].name, code % 16, code / 16, style);
            }
        }
    Z3_del_context(exact.z3);
    Z3_del_config(config);
    arena_free(exact.mem);
}

/* The second operand is often a power of two, which is then a constant, or has the size of the first. */
static void check_float_lemmas(void *context, random_source *source, ir_op op, ir_type result, const ir_type *types) {
    if (op != IR_FADD && op != IR_FSUB && op != IR_FMUL && op != IR_FDIV && op != IR_FMA)
        return;
    smt s = *(smt *)context;
    s.style = SMT_LEMMAS;
    s.reveals = true;
    uint32_t bits = ir_bits(result);
    uint128 values[3];
    Z3_ast terms[3];
    Z3_ast numbers[3];
    for (uint32_t i = 0; i < 3; i++)
        values[i] = ir_sample_lane(source, types[0]);
    uint32_t kind = random_below(source, 4);
    uint128 sign = (uint128)1 << (bits - 1);
    values[1] = kind == 0   ? values[1] & (sign | ir_float_infinity(bits))
                : kind == 1 ? values[0] ^ (values[1] & sign)
                            : values[1];
    for (uint32_t i = 0; i < 3; i++) {
        terms[i] = smt_variable(&s, "x", i, bits);
        numbers[i] = smt_number(&s, values[i], bits);
    }
    uint128 expected = 0;
    assert_true(ir_eval_lane(op, result, result, values, &expected));
    Z3_ast wanted = ir_float_is_nan(expected, bits) ? smt_made_nan(&s, bits) : smt_number(&s, expected, bits);
    Z3_ast encoded = smt_lane(&s, op, result, result, (Z3_ast[]){terms[0], kind ? terms[1] : numbers[1], terms[2]});
    Z3_ast differs = Z3_mk_not(s.z3, Z3_mk_eq(s.z3, Z3_substitute(s.z3, encoded, 3, terms, numbers), wanted));
    Z3_ast nan = smt_variable(&s, "nan", bits, bits);
    Z3_ast some = smt_number(&s, ir_sample_lane(source, result), bits);
    if (Z3_get_bool_value(s.z3, Z3_simplify(s.z3, Z3_substitute(s.z3, differs, 1, &nan, &some))) != Z3_L_FALSE)
        fail_msg("%s:%s of %#" PRIx64 ", %#" PRIx64, ir_ops[op].name, ir_type_name(result).chars, (uint64_t)values[0],
                 (uint64_t)values[1]);
}

TEST(lemmas_about_floats_are_true) {
    with_solver(check_float_lemmas);
}

TEST(diagrams_list_the_values_of_a_constant) {
    Z3_config config = Z3_mk_config();
    smt s = {.z3 = Z3_mk_context(config), .mem = arena_new()};
    Z3_ast c = smt_variable(&s, "constant", 0, 128);
    Z3_ast n = smt_variable(&s, SMT_VALUE_PREFIX, 0, 128);
    Z3_ast assumed = smt_and(&s, Z3_mk_bvult(s.z3, n, smt_number(&s, 3, 128)),
                             Z3_mk_eq(s.z3, c, Z3_mk_bvshl(s.z3, smt_number(&s, (uint128)5 << 100, 128), n)));
    value_list values;
    assert_false(diagram_values(&s, assumed, c, ORDER_BY_BIT, UINT32_MAX, 2, &values));
    assert_false(diagram_values(&s, assumed, c, ORDER_BY_BIT, 10, 3, &values));
    for (diagram_order order = 0; order < ORDER_COUNT; order++) {
        assert_true(diagram_values(&s, assumed, c, order, UINT32_MAX, 3, &values));
        assert_int_equal(values.count, 3);
        assert_true(values.items[0] + values.items[1] + values.items[2] == (uint128)35 << 100);
    }
    Z3_del_context(s.z3);
    Z3_del_config(config);
    arena_free(s.mem);
}

/* With variables that equal the operands, the operator must give its value, and must not be thought unable to. */
static void check_diagram(void *context, random_source *source, ir_op op, ir_type result, const ir_type *types) {
    smt *s = context;
    if (ir_is_float(result) || ir_is_float(types[0]) || random_below(source, 4))
        return;
    uint128 values[3] = {0};
    Z3_ast terms[3] = {0};
    Z3_ast assumed = Z3_mk_true(s->z3);
    for (uint32_t i = 0; i < ir_ops[op].arity; i++) {
        values[i] = ir_sample_lane(source, types[i]);
        terms[i] = smt_variable(s, i ? "constant" : SMT_VALUE_PREFIX, i, ir_bits(types[i]));
        assumed = smt_and(s, assumed, Z3_mk_eq(s->z3, terms[i], smt_number(s, values[i], ir_bits(types[i]))));
    }
    uint128 expected = 0;
    assert_true(ir_eval_lane(op, result, types[op == IR_SELECT], values, &expected));
    Z3_ast right = Z3_mk_eq(s->z3, smt_lane(s, op, result, types[op == IR_SELECT], terms),
                            smt_number(s, expected, ir_bits(result)));
    diagram_order order = random_below(source, ORDER_COUNT);
    assert_int_equal(diagram_decide(s, assumed, Z3_mk_not(s->z3, right), order, UINT32_MAX), DIAGRAM_IMPOSSIBLE);
    assert_int_equal(diagram_decide(s, assumed, right, order, UINT32_MAX), DIAGRAM_MAY_HOLD);
}

TEST(diagrams_and_the_evaluator_agree_on_operators) {
    with_solver(check_diagram);
}

static Z3_ast random_term(smt *s, random_source *source, uint32_t depth) {
    const ir_type type = ir_int(3);
    ir_op op = (ir_op)(IR_ADD + random_below(source, IR_EQ - IR_ADD));
    if (!depth || op == IR_BSWAP)
        return random_below(source, 4) ? smt_variable(s, random_below(source, 2) ? "constant" : SMT_VALUE_PREFIX,
                                                      random_below(source, 2), 3)
                                       : smt_number(s, random_next(source), 3);
    Z3_ast args[3];
    for (uint32_t i = 0; i < 3; i++)
        args[i] = random_term(s, source, random_below(source, depth));
    return smt_lane(s, op, type, type, args);
}

static Z3_ast random_equations(smt *s, random_source *source) {
    Z3_ast terms[4];
    for (uint32_t i = 0; i < 4; i++)
        terms[i] = random_term(s, source, 2);
    return smt_and(s, Z3_mk_eq(s->z3, terms[0], terms[1]), Z3_mk_eq(s->z3, terms[2], terms[3]));
}

TEST(diagrams_and_z3_agree_on_random_formulas) {
    enum { FORMULAS = 300 };
    Z3_config config = Z3_mk_config();
    smt s = {.z3 = Z3_mk_context(config), .mem = arena_new()};
    Z3_solver checker = Z3_mk_simple_solver(s.z3);
    Z3_solver_inc_ref(s.z3, checker);
    random_source source = {1};
    uint32_t impossible = 0;
    for (uint32_t round = 0; round < FORMULAS; round++) {
        Z3_ast assumed = random_equations(&s, &source);
        Z3_ast formula = random_equations(&s, &source);
        Z3_solver_reset(s.z3, checker);
        Z3_solver_assert(s.z3, checker, smt_and(&s, assumed, formula));
        bool holds = Z3_solver_check(s.z3, checker) == Z3_L_TRUE;
        impossible += !holds;
        assert_int_equal(diagram_decide(&s, assumed, formula, round % ORDER_COUNT, UINT32_MAX),
                         holds ? DIAGRAM_MAY_HOLD : DIAGRAM_IMPOSSIBLE);
    }
    assert_in_range(impossible, FORMULAS / 10, FORMULAS - FORMULAS / 10);
    Z3_solver_dec_ref(s.z3, checker);
    Z3_del_context(s.z3);
    Z3_del_config(config);
    arena_free(s.mem);
}

static void check_poison(void *context, random_source *source, ir_op op, ir_type result, const ir_type *types) {
    const rule_reading *reading = context;
    static const ir_flags choices[] = {IR_NSW, IR_NUW, IR_EXACT, IR_PARTIAL, IR_NNAN, IR_NINF};
    ir_flags flags = choices[random_below(source, COUNT_OF(choices))] | (op == IR_OR ? IR_DISJOINT : 0) |
                     (op == IR_ZEXT || op == IR_UITOFP ? IR_NNEG : 0);
    claim subject = {.mem = arena_new(), .set = reading->set, .env = {.entry = reading->entry}};
    uint128 values[3] = {0};
    uint32_t args[3] = {0};
    for (uint32_t i = 0; i < ir_ops[op].arity; i++) {
        values[i] = ir_sample_lane(source, types[i]);
        args[i] = claim_constant(&subject, types[i], values[i]);
    }
    uint32_t poison = claim_flag_poison(&subject, claim_add(&subject, op, result, args), flags);
    trial *run = trial_new(subject.mem, &subject, 1);
    assert_null(trial_failed_goal(run));
    if ((poison != CLAIM_NONE && run->values[poison].words[0]) !=
        ir_lane_is_poison(op, flags, result, types[op == IR_SELECT], values))
        fail_msg("%s:%s with flags %#x of %#" PRIx64 ", %#" PRIx64, ir_ops[op].name, ir_type_name(result).chars, flags,
                 (uint64_t)values[0], (uint64_t)values[1]);
    arena_free(subject.mem);
}

TEST(claims_and_the_evaluator_agree_on_poison) {
    arena *mem = arena_new();
    rule_reading reading = read_rule(mem, "rule r\n from (add x 0)\n to x");
    each_typed_operator(check_poison, &reading);
    arena_free(mem);
}

/* Fixes the constants a and b in the solver's formula, which must then give what expr_eval does. */
static void check_expression(smt *s, random_source *source, const char *formula, const char *type) {
    rule_reading reading =
        read_rule(s->mem, arena_printf(s->mem, "rule r\n from (zext:i128 (sub #a:%s #b))\n to #%s", type, formula));
    const rule *entry = reading.entry;
    type_list candidates = candidate_types(s->mem, &entry->guards, false);
    partial_env env =
        typing_env(entry, &entry->guards,
                   pattern_typings(s->mem, reading.set, entry, &entry->patterns, &entry->guards, &candidates).items);
    assert_true(partial_check_guards(&env));
    claim subject = claim_of_patterns(s->mem, reading.set, &env, &entry->patterns);
    claim_add_results(&subject);
    const smt_value *encoded = smt_encode(s, &subject);
    trial *run = trial_new(s->mem, &subject, random_next(source));
    for (uint32_t round = 0; round < 60; round++) {
        assert_true(trial_next(run));
        (void)trial_failed_goal(run);
        Z3_ast names[2];
        Z3_ast numbers[2];
        for (uint32_t i = 0; i < 2; i++) {
            names[i] = encoded[run->inputs.items[i]][0];
            numbers[i] = smt_number(s, ir_datum_lane(&run->values[run->inputs.items[i]], 0), smt_width(s, names[i]));
        }
        uint32_t result = subject.goals.items[0].result;
        Z3_ast value = Z3_simplify(s->z3, Z3_substitute(s->z3, encoded[result][0], 2, names, numbers));
        if (value != smt_number(s, ir_datum_lane(&run->values[result], 0), 128))
            fail_msg("%s at %s of %#" PRIx64 ", %#" PRIx64 " is not %s", formula, type,
                     run->values[run->inputs.items[0]].words[0], run->values[run->inputs.items[1]].words[0],
                     Z3_ast_to_string(s->z3, value));
    }
}

TEST(the_solver_and_the_evaluator_agree_on_expressions) {
    static const char *const binary[] = {"+", "-", "*",  "/", "%",  "<<",  ">>", ">>>", "&",   "|",
                                         "^", "=", "!=", "<", "<=", "and", "or", "min", "max", "sext"};
    static const char *const unary[] = {"not", "mask", "popcount", "trailing-zeros", "log2", "pow2?"};
    static const char *const operands[][2] = {
        {"a", "b"}, {"(signed a)", "(signed b)"}, {"(- a)", "3"}, {"(* a a)", "(& b 255)"}};
    Z3_config config = Z3_mk_config();
    smt s = {.z3 = Z3_mk_context(config), .mem = arena_new()};
    random_source source = {1};
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        for (size_t j = 0; j < COUNT_OF(binary) + COUNT_OF(unary); j++) {
            const char *formula = j < COUNT_OF(binary)
                                      ? arena_printf(s.mem, "(%s %s %s)", binary[j], operands[i][0], operands[i][1])
                                      : arena_printf(s.mem, "(%s %s)", unary[j - COUNT_OF(binary)], operands[i][0]);
            check_expression(&s, &source, formula, "i1");
            check_expression(&s, &source, formula, "i8");
            check_expression(&s, &source, formula, "i64");
        }
    Z3_del_context(s.z3);
    Z3_del_config(config);
    arena_free(s.mem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dropped_guard_is_refuted),
        cmocka_unit_test(a_refinement_is_not_an_equality),
        cmocka_unit_test(a_wrong_carry_out_is_refuted),
        cmocka_unit_test(the_solver_finds_what_tests_miss),
        cmocka_unit_test(a_rule_that_is_wrong_only_at_an_odd_width_is_refuted),
        cmocka_unit_test(facts_are_true_and_no_more),
        cmocka_unit_test(a_type_may_depend_on_a_constant),
        cmocka_unit_test(only_arithmetic_may_change_a_nan),
        cmocka_unit_test(fast_math_flags_give_only_their_own_freedom),
        cmocka_unit_test(memory_is_bytes),
        cmocka_unit_test(atomic_operations_read_their_descriptor),
        cmocka_unit_test(lanes_that_move_are_followed),
        cmocka_unit_test(defined_operators_expand_or_are_unknown),
        cmocka_unit_test(wide_arithmetic_is_proved_and_near_misses_are_not),
        cmocka_unit_test(lemmas_about_integers_are_true),
        cmocka_unit_test(lemmas_about_floats_are_true),
        cmocka_unit_test(diagrams_list_the_values_of_a_constant),
        cmocka_unit_test(a_native_function_is_only_tested),
        cmocka_unit_test(a_rule_that_never_applies_is_no_proof),
        cmocka_unit_test(the_solver_and_the_evaluator_agree_on_operators),
        cmocka_unit_test(diagrams_and_the_evaluator_agree_on_operators),
        cmocka_unit_test(diagrams_and_z3_agree_on_random_formulas),
        cmocka_unit_test(claims_and_the_evaluator_agree_on_poison),
        cmocka_unit_test(the_solver_and_the_evaluator_agree_on_expressions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
