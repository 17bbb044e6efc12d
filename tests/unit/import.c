/* Importing values, memory accesses, calls and modules. */
#include "tests/unit/import_test.h"

/* A function of two `operand`s named %a and %b, which returns what `expression` gives. */
static const ir_function *import_expression(fixture *test, const char *result, const char *operand,
                                            const char *expression) {
    return import(test, arena_printf(test->mem, AARCH64 "define %s @f(%s %%a, %s %%b) {\n%%r = %s\nret %s %%r\n}",
                                     result, operand, operand, expression, result));
}

static ir_datum constant(fixture *test, const char *type, const char *value) {
    const char *source =
        arena_printf(test->mem, AARCH64 "define void @f(ptr %%p) {\nstore %s %s, ptr %%p\nret void\n}", type, value);
    ir_datum stored = {0};
    run(import(test, source), (uint128[]){0}, stored.words);
    return stored;
}

IMPORT_TEST(constants_keep_every_bit) {
    assert_int_equal(constant(test, "float", "0x7FF0000020000000").words[0], 0x7f800001);
    assert_int_equal(constant(test, "float", "0x36A0000000000000").words[0], 1);
    assert_int_equal(constant(test, "double", "0xFFF0000000000001").words[0], 0xfff0000000000001);
    assert_int_equal(constant(test, "half", "0xH7C01").words[0], 0x7c01);
    assert_int_equal(constant(test, "fp128", "0xL00000000000000053FFF000000000000").words[0], 5);
    assert_int_equal(constant(test, "fp128", "0xL00000000000000053FFF000000000000").words[1], 0x3fff000000000000);
    assert_int_equal(constant(test, "i96", "-18446744073709551617").words[1], 0xfffffffe);
    assert_int_equal(constant(test, "i200", "-2").words[3], 0xff);
    assert_int_equal(constant(test, "<3 x i8>", "<i8 1, i8 2, i8 3>").words[0], 0x030201);
    assert_int_equal(constant(test, "<4 x i1>", "<i1 1, i1 0, i1 0, i1 1>").words[0], 9);
    assert_int_equal(constant(test, "<3 x i64>", "<i64 1, i64 2, i64 3>").words[2], 3);
    assert_int_equal(constant(test, "<2 x i128>", "<i128 1, i128 -1>").words[3], UINT64_MAX);
    assert_int_equal(constant(test, "{i8, [2 x i16]}", "{i8 1, [2 x i16] [i16 2, i16 3]}").words[0], 0x300020001);
    assert_int_equal(constant(test, "<2 x ptr>", "<ptr null, ptr inttoptr (i64 7 to ptr)>").words[1], 7);
    const ir_function *splat =
        import_expression(test, "<2 x i32>", "<2 x i32>", "add <2 x i32> %a, <i32 poison, i32 4>");
    assert_int_equal(constant_operand(splat, nth(splat, IR_ADD, 0), 1), 4);
}

IMPORT_TEST(float_predicates_mean_what_llvm_says) {
    /* A predicate's number has a bit for each of equal, greater, less and unordered. */
    const char *const names[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                 "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
    const uint32_t against_one[] = {0x3f800000, 0x40000000, 0, 0x7fc00000};
    for (uint32_t predicate = 0; predicate < COUNT_OF(names); predicate++) {
        const char *expression = arena_printf(test->mem, "fcmp %s float %%a, %%b", names[predicate]);
        const ir_function *function = import_expression(test, "i1", "float", expression);
        for (uint32_t outcome = 0; outcome < COUNT_OF(against_one); outcome++)
            assert_int_equal(run_on(function, against_one[outcome], 0x3f800000), predicate >> outcome & 1);
    }
}

IMPORT_TEST(float_classes_are_told_apart) {
    /* Both ends of each class, in the order of the mask's bits. */
    const uint16_t ends[][2] = {{0x7c01, 0xfdff}, {0xfe00, 0x7fff}, {0xfc00, 0xfc00}, {0x8400, 0xfbff},
                                {0x8001, 0x83ff}, {0x8000, 0x8000}, {0, 0},           {1, 0x03ff},
                                {0x0400, 0x7bff}, {0x7c00, 0x7c00}};
    for (uint32_t mask = 0; mask < 1024; mask += 3) {
        const char *call = arena_printf(test->mem, "call i1 @llvm.is.fpclass.f16(half %%a, i32 %u)", mask);
        const ir_function *function = import_expression(test, "i1", "half", call);
        for (uint32_t i = 0; i < 2 * COUNT_OF(ends); i++)
            assert_int_equal(run_on(function, ends[i / 2][i % 2], 0), mask >> i / 2 & 1);
    }
}

IMPORT_TEST(overflow_intrinsics_match_wide_arithmetic) {
    const char *const names[] = {"uadd", "usub", "umul", "sadd", "ssub", "smul"};
    for (uint32_t kind = 0; kind < COUNT_OF(names); kind++) {
        const char *call =
            arena_printf(test->mem, "call {i4, i1} @llvm.%s.with.overflow.i4(i4 %%a, i4 %%b)", names[kind]);
        const ir_function *function = import_expression(test, "{i4, i1}", "i4", call);
        int min = kind < 3 ? 0 : -8;
        for (int i = 0; i < 256; i++) {
            int a = min + i / 16;
            int b = min + i % 16;
            int exact = (int[]){a + b, a - b, a * b}[kind % 3];
            assert_int_equal(run_on(function, (unsigned)a & 15, (unsigned)b & 15), exact < min || exact > min + 15);
        }
    }
    const ir_function *compare = import_expression(test, "i8", "i4", "call i8 @llvm.scmp.i8.i4(i4 %a, i4 %b)");
    assert_int_equal(run_on(compare, 15, 1), 0xff);
    assert_int_equal(run_on(compare, 1, 15), 1);
}

static ir_flags last_flags(fixture *test, const char *type, const char *expression) {
    const ir_function *function = import_expression(test, type, type, expression);
    return function->nodes.items[function->blocks.items[0].returned.items[0]].flags;
}

IMPORT_TEST(flags_say_what_is_left_open) {
    assert_int_equal(last_flags(test, "i8", "shl nuw i8 %a, %b"), IR_NUW | IR_PARTIAL);
    assert_int_equal(last_flags(test, "i8", "lshr exact i8 %a, 7"), IR_EXACT);
    assert_int_equal(last_flags(test, "i8", "sdiv i8 %a, -1"), IR_PARTIAL);
    assert_int_equal(last_flags(test, "i8", "or disjoint i8 %a, %b"), IR_DISJOINT);
    assert_int_equal(last_flags(test, "i8", "call i8 @llvm.ctlz.i8(i8 %a, i1 true)"), IR_PARTIAL);
    assert_int_equal(last_flags(test, "half", "call contract nsz half @llvm.fma.f16(half %a, half %a, half %b)"),
                     IR_NSZ);
    assert_int_equal(last_flags(test, "half", "call half @llvm.fmuladd.f16(half %a, half %a, half %b)"), IR_CONTRACT);
}

IMPORT_TEST(a_frozen_value_has_no_freedom) {
    const ir_function *function = import(test, AARCH64 "define i8 @f(i8 %a) {\n%s = add nsw i8 %a, 1\n"
                                                       "%x = xor i8 %s, undef\n%f = freeze i8 %x\n"
                                                       "%r = mul nsw i8 %f, %f\nret i8 %r\n}");
    assert_int_equal(nth(function, IR_ADD, 0)->flags, 0);
    assert_false(function->nodes.items[nth(function, IR_XOR, 0)->args[1]].undefined);
    assert_int_equal(nth(function, IR_MUL, 0)->flags, IR_NSW);
}

IMPORT_TEST(a_folded_constant_is_made_again_in_each_block) {
    const ir_function *function = import(test, AARCH64 "define i8 @f(i8 %a) {\n%c = extractvalue {i8} {i8 3}, 0\n"
                                                       "br label %next\nnext:\n%r = add i8 %a, %c\nret i8 %r\n}");
    assert_int_equal(run_on(function, 4, 0), 7);
}

IMPORT_TEST(addresses_add_their_constants_last) {
    const ir_function *function = import(
        test, AARCH64 "define ptr @f(ptr %p, i32 %i) {\n"
                      "%r = getelementptr {i8, [9 x [3 x i16]]}, ptr %p, i64 1, i32 1, i32 %i, i64 2\nret ptr %r\n}");
    assert_int_equal(run_on(function, 1000, UINT32_MAX), 1000 + 56 + 2 - 6 + 4);
    assert_int_equal(constant_operand(function, nth(function, IR_ADD, count_of(function, IR_ADD) - 1), 1), 62);
}

IMPORT_TEST(long_shuffles_are_pairs) {
    text source = {.mem = test->mem};
    text_puts(&source, AARCH64 "define void @f(ptr %p) {\n%a = load <2 x i8>, ptr %p\n"
                               "%r = shufflevector <2 x i8> <i8 5, i8 6>, <2 x i8> %a, <19 x i32> <i32 poison");
    for (uint32_t lane = 1; lane < 19; lane++)
        text_printf(&source, ", i32 %u", lane % 3);
    text_puts(&source, ">\nstore <19 x i8> %r, ptr %p\nret void\n}");
    const ir_function *function = import(test, text_string(&source));
    uint8_t memory[19] = {7};
    run(function, (uint128[]){0}, memory);
    for (uint32_t lane = 1; lane < 19; lane++)
        assert_int_equal(memory[lane], 5 + lane % 3);
    assert_int_equal(nth(function, IR_SHUFFLE, 0)->flags, 0);
    assert_int_equal(nth(function, IR_SHUFFLE, 1)->flags, 0);

    function =
        import(test, AARCH64 "define <4 x i32> @f(i32 %a) {\n%v = insertelement <4 x i32> poison, i32 %a, i64 0\n"
                             "%r = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> zeroinitializer\n"
                             "ret <4 x i32> %r\n}");
    assert_int_equal(nth(function, IR_SPLAT, 0)->args[0], function->signature.arguments.items[0].value);
}

IMPORT_TEST(aggregates_and_odd_widths_go_through_memory) {
    const ir_function *function =
        import(test, AARCH64 "define i1 @f(ptr %p) {\n%v = load {<4 x i1>, i12, i1}, ptr %p\n"
                             "%w = insertvalue {<4 x i1>, i12, i1} %v, i12 -1, 1\n"
                             "%x = insertvalue {<4 x i1>, i12, i1} %w, i1 undef, 2\n"
                             "store {<4 x i1>, i12, i1} %x, ptr %p\n%r = extractvalue {<4 x i1>, i12, i1} %v, 2\n"
                             "ret i1 %r\n}");
    uint8_t memory[] = {0xf5, 9, 0, 0, 1, 9};
    assert_int_equal(run(function, (uint128[]){0}, memory).words[0], 1);
    assert_memory_equal(memory, ((uint8_t[]){5, 9, 0xff, 0x0f, 1, 9}), sizeof memory);
}

static void check_move(fixture *test, const char *intrinsic, uint32_t size) {
    bool fills = strstr(intrinsic, "set") != NULL;
    const ir_function *function = import(
        test, arena_printf(test->mem,
                           AARCH64 "define void @f(ptr %%to, %s %%from) {\n"
                                   "call void @llvm.%s.i32(ptr align 4 %%to, %s %%from, i32 %u, i1 false)\nret void\n}",
                           fills ? "i8" : "ptr", intrinsic, fills ? "i8" : "ptr align 4", size));
    uint8_t memory[160];
    uint8_t expected[sizeof memory];
    for (uint32_t i = 0; i < sizeof memory; i++)
        memory[i] = expected[i] = (uint8_t)i;
    uint32_t from = strstr(intrinsic, "move") ? 0 : 80;
    if (fills)
        memset(expected + 4, (int)from, size);
    else
        memmove(expected + 4, expected + from, size);
    run(function, (uint128[]){4, from}, memory);
    assert_memory_equal(memory, expected, sizeof memory);
}

IMPORT_TEST(short_moves_are_inlined) {
    for (uint32_t size = 0; size < 72; size++) {
        check_move(test, "memcpy.p0.p0", size);
        check_move(test, "memmove.p0.p0", size);
        check_move(test, "memset.p0", size);
    }
}

static ir_access access_of(const ir_function *function, ir_op op, uint32_t skipped) {
    return (ir_access){.bits = constant_operand(function, nth(function, op, skipped), ir_ops[op].arity - 1U)};
}

IMPORT_TEST(accesses_are_described) {
    test->options.features = "+lse";
    const ir_function *function = import(test, AARCH64 "@g = constant [4 x i32] zeroinitializer\n"
                                                       "define i32 @f(ptr %q) {\n"
                                                       "%a = load i32, ptr getelementptr (i8, ptr @g, i64 8), align 8\n"
                                                       "%c = load volatile i32, ptr %q, !tbaa !{!1, !1, i64 0}\n"
                                                       "%d = cmpxchg ptr %q, i32 1, i32 2 acq_rel acquire\n"
                                                       "fence syncscope(\"singlethread\") seq_cst\nret i32 %a\n}\n"
                                                       "!0 = !{!\"C\"}\n!1 = !{!\"int\", !0, i64 0}");
    const ir_access_entry *entries = function->accesses.items;
    ir_access global = access_of(function, IR_LOAD, 0);
    assert_true(LLVMIsAConstant(entries[global.index].pointer) && global.log_alignment == 3 && global.invariant);
    assert_true(entries[global.index].dereferenceable && !entries[global.index].tags.nodes[0]);
    ir_access argument = access_of(function, IR_LOAD, 1);
    assert_true(LLVMIsAArgument(entries[argument.index].pointer) && argument.is_volatile && !argument.invariant);
    assert_true(!entries[argument.index].dereferenceable && entries[argument.index].tags.nodes[0]);
    ir_access exchange = access_of(function, IR_CMPXCHG, 0);
    assert_true(exchange.ordering == IR_ACQ_REL && entries[exchange.index].failure_ordering == IR_ACQUIRE);
    assert_true(access_of(function, IR_FENCE, 0).single_thread);
}

static ir_symbol_descriptor symbol_of(fixture *test, const char *target, const char *global) {
    const ir_function *function =
        import(test, arena_printf(test->mem, "%s%s\ndefine ptr @f() {\nret ptr @g\n}", target, global));
    return (ir_symbol_descriptor){.bits = constant_operand(function, nth(function, IR_SYMBOL, 0), 0)};
}

IMPORT_TEST(symbols_are_as_local_as_llc_takes_them) {
    assert_false(symbol_of(test, AARCH64, "@g = global i32 0, section \" dso_local \"").local);
    assert_true(symbol_of(test, AARCH64, "@g = external dso_local global i32").local);
    assert_true(symbol_of(test, AARCH64, "@g = external hidden global i32").local);
    assert_true(symbol_of(test, AARCH64, "declare dso_local void @\"\\67\"()").local);
    assert_false(symbol_of(test, ARM, "@g = external global i32").local);
    test->options.relocation_model = "static";
    assert_false(symbol_of(test, AARCH64, "@g = external global i32").local);
    assert_true(symbol_of(test, ARM, "@g = external global i32").local);
}

IMPORT_TEST(only_defined_values_make_promises) {
    const ir_function *function = import(
        test, AARCH64 "define void @f(i8 range(i8 0, 4) %a, i8 noundef range(i8 -4, 3) %b, ptr noundef align 8 %p) {\n"
                      "%c = load i8, ptr %p, !range !0\n%d = load i8, ptr %p, !range !0, !noundef !{}\n"
                      "store i8 %a, ptr %p\nstore i8 %b, ptr %p\nret void\n}\n"
                      "!0 = !{i8 1, i8 5}");
    assert_int_equal(function->promises.count, 3);
    assert_int_equal(function->promises.items[1].facts.sign_bits, 6);
    assert_int_equal(function->promises.items[0].facts.zeros, 7);
    assert_int_equal(function->promises.items[2].facts.umax, 4);
    assert_ptr_equal(&function->nodes.items[function->promises.items[2].value], nth(function, IR_LOAD, 1));
}

static bool is_tail_call(fixture *test, const char *result, const char *body) {
    const char *source =
        arena_printf(test->mem, AARCH64 "define %s @f(ptr %%p) {\n%%s = alloca i8\n%s\n}", result, body);
    return import(test, source)->calls.items[0].tail;
}

IMPORT_TEST(tail_calls_are_last_and_returned) {
    assert_true(is_tail_call(test, "i8", "%r = tail call i8 %p()\ncall void @llvm.lifetime.end.p0(ptr %s)\nret i8 %r"));
    assert_true(is_tail_call(test, "void", "%r = tail call i8 %p()\nret void"));
    assert_true(
        is_tail_call(test, "ptr", "tail call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 999, i1 0)\nret ptr %p"));
    assert_false(is_tail_call(test, "i8", "%r = call i8 %p()\nret i8 %r"));
    assert_false(is_tail_call(test, "i8", "%r = tail call i8 %p()\nret i8 1"));
    assert_false(is_tail_call(test, "zeroext i8", "%r = tail call i8 %p()\nret i8 %r"));
    assert_false(is_tail_call(test, "void", "tail call void %p()\nstore i8 0, ptr %p\nret void"));
}

IMPORT_TEST(other_intrinsics_stay_calls) {
    const ir_function *function =
        import(test, AARCH64 "define void @f(i32 %n) {\ncall void @llvm.aarch64.clrex()\n"
                             "%sum = call noundef range(i32 0, 64) i32 @llvm.aarch64.crc32b(i32 %n, i32 %n)\n"
                             "%s = alloca i64, i32 %sum\nret void\n}");
    const ir_call *calls = function->calls.items;
    assert_true(!calls[0].pure && calls[1].pure && !calls[2].pure);
    assert_string_equal(calls[1].intrinsic, "llvm.aarch64.crc32b");
    assert_int_equal(function->promises.items[0].facts.umax, 63);
    assert_string_equal(calls[2].intrinsic, "alloca");
    assert_int_equal(function->slots.items[0].kind, IR_SLOT_DYNAMIC);
}

IMPORT_TEST(refusals_name_the_construct) {
    const char *const cases[][2] = {
        {"%v = load volatile <vscale x 3 x i32>, ptr %p", "scalable"},
        {"%v = alloca [2 x <vscale x 4 x i32>]", "scalable"},
        {"%v = load volatile x86_fp80, ptr %p", "x86_fp80"},
        {"%v = load volatile i9000, ptr %p", "more than 8192 bits"},
        {"%v = load volatile [99999999 x {}], ptr %p", "aggregate"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(try_import(
            test, arena_printf(test->mem, AARCH64 "define void @f(ptr %%p) {\n%s\nret void\n}", cases[i][0])));
        if (!strstr(test->why_not, cases[i][1]))
            fail_msg("\"%s\" does not name %s", test->why_not, cases[i][1]);
    }
}

IMPORT_TEST(deep_loop_nests_are_refused) {
    enum { DEPTH = 257 };
    text source = {.mem = test->mem};
    text_puts(&source, AARCH64 "define void @f(i1 %c) {\n");
    for (uint32_t i = 0; i < DEPTH; i++)
        text_printf(&source, "br label %%head%u\nhead%u:\n", i, i);
    for (uint32_t i = DEPTH; i-- > 0;)
        text_printf(&source, "br i1 %%c, label %%head%u, label %%after%u\nafter%u:\n", i, i, i);
    text_puts(&source, "ret void\n}");
    assert_null(try_import(test, text_string(&source)));
    assert_string_equal(test->why_not, "loops nested more than 256 deep");
}

IMPORT_TEST(a_syntax_error_has_its_place) {
    const char source[] = "define void @f() {\n  nonsense\n}\n";
    diag error;
    assert_null(module_open(&(ir_input){"a:b.ll", source, sizeof source - 1}, &test->options, &error));
    assert_true(error.line == 2 && error.column == 3);
    assert_string_equal(error.message, "expected instruction opcode");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LISTED(constants_keep_every_bit),
        LISTED(float_predicates_mean_what_llvm_says),
        LISTED(float_classes_are_told_apart),
        LISTED(overflow_intrinsics_match_wide_arithmetic),
        LISTED(flags_say_what_is_left_open),
        LISTED(a_frozen_value_has_no_freedom),
        LISTED(a_folded_constant_is_made_again_in_each_block),
        LISTED(addresses_add_their_constants_last),
        LISTED(long_shuffles_are_pairs),
        LISTED(aggregates_and_odd_widths_go_through_memory),
        LISTED(short_moves_are_inlined),
        LISTED(accesses_are_described),
        LISTED(symbols_are_as_local_as_llc_takes_them),
        LISTED(only_defined_values_make_promises),
        LISTED(tail_calls_are_last_and_returned),
        LISTED(other_intrinsics_stay_calls),
        LISTED(refusals_name_the_construct),
        LISTED(deep_loop_nests_are_refused),
        LISTED(a_syntax_error_has_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
