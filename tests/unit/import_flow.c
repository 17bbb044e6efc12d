/* Importing control flow, and its analyses. */
#include "support/random.h"
#include "tests/unit/import_test.h"

enum { MAX_CASES = 40, VALUES = 256, FALLBACK = 99 };

/* A switch on a byte, or on one sign-extended, whose cases meet in a phi. Fills in what each value gives. */
static const char *random_switch(fixture *test, random_source *random, bool total, uint8_t *expected) {
    uint32_t targets = 1 + random_below(random, 6);
    uint32_t spread = 4U << random_below(random, 7);
    uint32_t base = random_below(random, 2) ? random_below(random, VALUES) : 0;
    const char *const types[] = {"i8", "i32", "i128"};
    const char *type = types[random_below(random, COUNT_OF(types))];
    memset(expected, FALLBACK, VALUES);
    for (uint32_t left = 1 + random_below(random, MAX_CASES); left > 0; left--)
        expected[(base + random_below(random, spread)) % VALUES] = (uint8_t)random_below(random, targets);

    text source = {.mem = test->mem};
    text weights = {.mem = test->mem};
    text_printf(&source, AARCH64 "define i8 @f(i8 %%a) %s {\n%%x = %s i8 %%a to %s\nswitch %s %%x, label %%other [\n",
                random_below(random, 4) ? "" : "minsize", type == types[0] ? "bitcast" : "sext", type, type);
    for (uint32_t value = 0; value < VALUES; value++)
        if (expected[value] != FALLBACK) {
            text_printf(&source, "%s %d, label %%t%u\n", type, (int8_t)value, expected[value]);
            text_printf(&weights, ", i32 %u", random_below(random, 20) ? 1U : 1000U);
        }
    text_printf(&source, "], !prof !{!\"branch_weights\", i32 1%s}\nother:\n%s\n", text_string(&weights),
                total ? "unreachable" : "ret i8 99");
    for (uint32_t target = 0; target < targets; target++)
        text_printf(&source, "t%u:\nbr label %%end\n", target);
    text_puts(&source, "end:\n%r = phi i8 [0, %t0]");
    for (uint32_t target = 1; target < targets; target++)
        text_printf(&source, ", [%u, %%t%u]", target, target);
    text_puts(&source, "\nret i8 %r\n}");
    return text_string(&source);
}

IMPORT_TEST(lowered_switches_pick_the_right_case) {
    random_source random = {1};
    uint32_t tables = 0;
    uint32_t bit_tests = 0;
    for (uint32_t round = 0; round < 300; round++) {
        uint8_t expected[VALUES];
        bool total = round % 3 == 0;
        const ir_function *function = import(test, random_switch(test, &random, total, expected));
        for (uint32_t value = 0; value < VALUES; value++)
            if (!total || expected[value] != FALLBACK)
                assert_int_equal(run_on(function, value, 0), expected[value]);
        bit_tests += count_of(function, IR_SHL);
        vec_each (block, &function->blocks)
            tables += block->ending == IR_END_DISPATCH;
    }
    assert_true(tables > 20 && bit_tests > 20);
}

IMPORT_TEST(a_table_over_a_whole_type_has_no_range_check) {
    const ir_function *function =
        import(test, AARCH64 "define i8 @f(i2 %a) {\nentry:\nswitch i2 %a, label %end [i2 0, label %end i2 1, label %b "
                             "i2 2, label %c i2 3, label %d]\nb:\nret i8 1\nc:\nret i8 2\nd:\nret i8 3\n"
                             "end:\n%r = phi i8 [0, %entry], [0, %entry]\nret i8 %r\n}");
    assert_int_equal(function->blocks.items[0].ending, IR_END_DISPATCH);
    for (uint32_t value = 0; value < 4; value++)
        assert_int_equal(run_on(function, value, 0), value);
}

static const ir_function *branch_on(fixture *test, const char *condition) {
    return import(test, arena_printf(test->mem,
                                     AARCH64
                                     "define i1 @f(i8 %%a, i8 %%b) {\nentry:\n%s\nbr i1 %%c, label %%yes, label %%end\n"
                                     "yes:\nret i1 1\nend:\nret i1 0\n}",
                                     condition));
}

IMPORT_TEST(conditions_split_unless_they_merge) {
    const ir_function *function =
        branch_on(test, "%p = icmp eq i8 %a, 1\n%q = icmp eq i8 %b, 1\n%s = icmp ult i8 %a, %b\n"
                        "%o = select i1 %p, i1 true, i1 %q\n%n = xor i1 %o, true\n"
                        "%c = and i1 %n, %s");
    assert_int_equal(function->blocks.count, 5);
    assert_true(function->blocks.items[1].is_split && function->blocks.items[2].is_split);
    for (uint32_t a = 0; a < 4; a++)
        for (uint32_t b = 0; b < 4; b++)
            assert_int_equal(run_on(function, a, b), !(a == 1 || b == 1) && a < b);
    function = branch_on(test, "%p = icmp eq i8 %a, 0\n%q = icmp eq i8 %b, 0\n%c = and i1 %p, %q");
    assert_int_equal(function->blocks.count, 3);
}

static float taken(const ir_function *function, uint32_t block) {
    return function->blocks.items[block].successors.items[0].probability;
}

IMPORT_TEST(probabilities_are_llvms) {
    assert_float_equal(taken(branch_on(test, "%c = icmp eq i8 %a, 0"), 0), 0.375F, 1e-6F);
    const ir_function *function =
        import(test, AARCH64 "define void @f(i1 %c) {\nbr label %loop\nloop:\n"
                             "br i1 %c, label %loop, label %end, !prof !{!\"branch_weights\", i32 3, i32 1}\n"
                             "end:\nret void\n}");
    const float frequencies[] = {1, 4, 1};
    assert_int_equal(function->blocks.count, COUNT_OF(frequencies));
    for (uint32_t index = 0; index < COUNT_OF(frequencies); index++)
        assert_float_equal(function->blocks.items[index].frequency, frequencies[index], 0.01F);
}

static bool dominates(const ir_function *function, uint32_t above, uint32_t block) {
    while (block != IR_NONE && block > above)
        block = function->blocks.items[block].dominator;
    return block == above;
}

/* Marks what can be reached from `from` without going through `avoided`. */
static uint64_t reachable(const ir_function *function, uint32_t from, uint32_t avoided) {
    uint64_t reached = from == avoided ? 0 : 1ULL << from;
    for (uint32_t round = 0; round < function->blocks.count; round++)
        for (uint32_t index = 0; index < function->blocks.count; index++)
            vec_each (edge, &function->blocks.items[index].successors)
                if (reached >> index & 1 && edge->block != avoided)
                    reached |= 1ULL << edge->block;
    return reached;
}

static bool is_in_natural_loop(const ir_function *function, uint32_t header, uint32_t block) {
    vec_each (latch, &function->blocks.items[header].predecessors)
        if (dominates(function, header, *latch) &&
            (block == header || reachable(function, block, header) >> *latch & 1))
            return true;
    return false;
}

IMPORT_TEST(analyses_match_their_definitions_on_any_graph) {
    random_source random = {2};
    for (uint32_t round = 0; round < 300; round++) {
        uint32_t count = 2 + random_below(&random, 20);
        text source = {.mem = test->mem};
        text_puts(&source, AARCH64 "define void @f(i1 %c) {\n");
        for (uint32_t i = 0; i < count; i++)
            text_printf(&source, "b%u:\nbr i1 %%c, label %%b%u, label %%b%u\n", i, 1 + random_below(&random, count),
                        random_below(&random, 4) ? i + 1 : 1 + random_below(&random, count));
        text_printf(&source, "b%u:\nret void\n}", count);
        const ir_function *function = import(test, text_string(&source));
        assert_true(function->blocks.count <= 64);
        for (uint32_t a = 0; a < function->blocks.count; a++)
            for (uint32_t b = 0; b < function->blocks.count; b++) {
                assert_int_equal(dominates(function, a, b), !(reachable(function, 0, a) >> b & 1));
                assert_int_equal(ir_loop_contains(function, a, b), is_in_natural_loop(function, a, b));
            }
    }
}

IMPORT_TEST(depth_needs_no_stack) {
    enum { DEPTH = 20000 };
    text source = {.mem = test->mem};
    text_puts(&source, AARCH64 "define void @f(i1 %c0) {\n");
    for (uint32_t i = 0; i < DEPTH; i++)
        text_printf(&source, "%%c%u = and i1 %%c%u, %%c0\n", i + 1, i);
    text_printf(&source, "br i1 %%c%u, label %%yes, label %%no\nyes:\nret void\nno:\nret void\n}", DEPTH);
    const ir_function *function = try_import(test, text_string(&source));
    assert_int_equal(function->blocks.count, DEPTH + 3);
    assert_int_equal(vec_last(&function->blocks).dominator, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LISTED(lowered_switches_pick_the_right_case),
        LISTED(a_table_over_a_whole_type_has_no_range_check),
        LISTED(conditions_split_unless_they_merge),
        LISTED(probabilities_are_llvms),
        LISTED(analyses_match_their_definitions_on_any_graph),
        LISTED(depth_needs_no_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
