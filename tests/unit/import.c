/* Importing values, memory accesses, calls and modules. */
#include "tests/unit/import_test.h"

/* A function of two `operand`s named %a and %b, which returns what `expression` gives. */
static ir_function *import_expression(fixture *test, const char *result, const char *operand, const char *expression) {
    return import(test, arena_printf(test->mem, AARCH64 "define %s @f(%s %%a, %s %%b) {\n%%r = %s\nret %s %%r\n}",
                                     result, operand, operand, expression, result));
}

static ir_datum constant(fixture *test, const char *type, const char *value) {
    const char *source = arena_printf(test->mem, AARCH64 "define %s @f() {\nret %s %s\n}", type, type, value);
    return run(import(test, source), NULL, NULL);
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
    assert_int_equal(constant(test, "{i8, [2 x i16]}", "{i8 1, [2 x i16] [i16 2, i16 3]}").words[0], 3);
    assert_int_equal(constant(test, "<2 x ptr>", "<ptr null, ptr inttoptr (i64 7 to ptr)>").words[1], 7);
    const ir_function *splat = import_expression(test, "<2 x i8>", "<2 x i8>", "add <2 x i8> %a, <i8 poison, i8 4>");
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
    return vec_last(&import_expression(test, type, type, expression)->nodes).flags;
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
    assert_int_equal(constant_operand(function, &vec_last(&function->nodes), 1), 62);
}

IMPORT_TEST(long_shuffles_are_pairs) {
    text source = {.mem = test->mem};
    text_puts(&source, "shufflevector <2 x i8> <i8 5, i8 6>, <2 x i8> %a, <19 x i32> <i32 poison");
    for (uint32_t lane = 1; lane < 19; lane++)
        text_printf(&source, ", i32 %u", lane % 3);
    text_putc(&source, '>');
    const ir_function *function = import_expression(test, "<19 x i8>", "<2 x i8>", text_string(&source));
    ir_datum result = run(function, (uint128[]){7, 0}, NULL);
    for (uint32_t lane = 1; lane < 19; lane++)
        assert_int_equal((uint64_t)ir_datum_lane(&result, lane), 5 + lane % 3);
    assert_int_equal(nth(function, IR_SHUFFLE, 0)->flags, 0);
    assert_int_equal(nth(function, IR_SHUFFLE, 1)->flags, 0);

    function = import(test, AARCH64 "define <4 x i8> @f(i8 %a) {\n%v = insertelement <4 x i8> poison, i8 %a, i64 0\n"
                                    "%r = shufflevector <4 x i8> %v, <4 x i8> poison, <4 x i32> zeroinitializer\n"
                                    "ret <4 x i8> %r\n}");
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
                           ARM "define void @f(ptr %%to, %s %%from) {\n"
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
    test->options.max_moves = UINT32_MAX;
    for (uint32_t step = 0; step < 2 * 72; step++) {
        test->options.unaligned_moves = step % 2;
        check_move(test, "memcpy.p0.p0", step / 2);
        check_move(test, "memmove.p0.p0", step / 2);
        check_move(test, "memset.p0", step / 2);
    }
}

static ir_access access_of(const ir_function *function, ir_op op, uint32_t skipped) {
    return (ir_access){.bits = constant_operand(function, nth(function, op, skipped), ir_ops[op].arity - 1U)};
}

IMPORT_TEST(accesses_are_described) {
    const ir_function *function =
        import(test, AMDGPU "@\"a b\" = constant [4 x i32] zeroinitializer\n"
                            "define void @f(ptr addrspace(4), ptr %q) {\n"
                            "%a = load i32, ptr getelementptr (i8, ptr @\"a b\", i64 8), align 8\n"
                            "%2 = getelementptr i8, ptr addrspace(4) %0, i64 4\n%b = load i32, ptr addrspace(4) %2\n"
                            "%c = load volatile i32, ptr %q\n"
                            "%d = cmpxchg ptr %q, i32 1, i32 2 syncscope(\"agent\") acq_rel acquire\n"
                            "fence syncscope(\"singlethread\") seq_cst\nret void\n}");
    const ir_access_entry *entries = function->accesses.items;
    ir_access global = access_of(function, IR_LOAD, 0);
    assert_string_equal(entries[global.index].pointer, "@\"a b\"");
    assert_true(global.offset == 8 && global.log_alignment == 3 && global.invariant);
    assert_true(entries[global.index].dereferenceable);
    ir_access argument = access_of(function, IR_LOAD, 1);
    assert_string_equal(entries[argument.index].pointer, "%ir.2");
    assert_true(argument.space == 4 && argument.invariant && !entries[argument.index].dereferenceable);
    assert_true(access_of(function, IR_LOAD, 2).is_volatile && count_of(function, IR_KEEP) == 2);
    ir_access exchange = access_of(function, IR_CMPXCHG, 0);
    assert_string_equal(entries[exchange.index].scope, "agent");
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
    assert_int_equal(symbol_of(test, AARCH64, "@g = thread_local global i32 0").tls, IR_TLS_DYNAMIC);
    assert_int_equal(symbol_of(test, AARCH64,
                               "@g = dso_local thread_local global i32 0\n"
                               "!llvm.module.flags = !{!0}\n!0 = !{i32 7, !\"PIE Level\", i32 2}")
                         .tls,
                     IR_TLS_LOCAL_EXEC);
    test->options.position_independent = false;
    assert_int_equal(symbol_of(test, AARCH64, "@g = external thread_local global i32").tls, IR_TLS_INITIAL_EXEC);
    assert_false(symbol_of(test, AARCH64, "@g = external global i32").local);
    assert_true(symbol_of(test, ARM, "@g = external global i32").local);
}

IMPORT_TEST(only_defined_values_make_promises) {
    const ir_function *function = import(
        test, AARCH64 "define void @f(i8 range(i8 0, 4) %a, i8 noundef range(i8 -4, 3) %b, ptr noundef align 8 %p) {\n"
                      "%c = load i8, ptr %p, !range !0\n%d = load i8, ptr %p, !range !0, !noundef !{}\nret void\n}\n"
                      "!0 = !{i8 1, i8 5}");
    assert_int_equal(function->promises.count, 3);
    assert_int_equal(function->promises.items[0].facts.sign_bits, 6);
    assert_int_equal(function->promises.items[1].facts.zeros, 7);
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
        import(test, AMDGPU
               "define void @f(ptr addrspace(3) %p, i32 %n) {\ncall void @llvm.amdgcn.s.barrier()\n"
               "%id = call range(i32 0, 64) i32 @llvm.amdgcn.workitem.id.x()\n"
               "%first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %id)\n"
               "%q = addrspacecast ptr addrspace(3) %p to ptr\n%s = alloca i64, i32 %n, addrspace(5)\nret void\n}");
    const ir_call *calls = function->calls.items;
    assert_true(!calls[0].pure && calls[1].pure && !calls[2].pure && calls[3].pure && !calls[4].pure);
    assert_int_equal(function->promises.items[0].facts.umax, 63);
    assert_string_equal(calls[3].intrinsic, "addrspacecast.3.0");
    assert_string_equal(calls[4].intrinsic, "alloca");
    assert_int_equal(function->slots.items[0].kind, IR_SLOT_DYNAMIC);
}

IMPORT_TEST(refusals_name_the_construct) {
    const char *const cases[][2] = {
        {"call void asm \"nop\", \"\"()", "inline assembly"},
        {"%v = load <vscale x 4 x i32>, ptr %p", "scalable"},
        {"%v = alloca [2 x <vscale x 4 x i32>]", "scalable"},
        {"%v = load bfloat, ptr %p", "bfloat"},
        {"%v = load i9000, ptr %p", "more than 8192 bits"},
        {"%v = load [99999999 x {}], ptr %p", "aggregate"},
        {"%v = va_arg ptr %p, i32", "va_arg"},
        {"call void %p() [\"kcfi\"(i32 1)]", "operand bundle"},
        {"call void %p(ptr swiftself %p)", "swiftself"},
        {"%v = call i64 @llvm.read_register.i64(metadata !{!\"sp\"})", "metadata"},
        {"store ptr blockaddress(@f, %b), ptr %p\nbr label %b\nb:", "blockaddress"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(try_import(
            test, arena_printf(test->mem, AARCH64 "define void @f(ptr %%p) {\n%s\nret void\n}", cases[i][0])));
        if (!strstr(test->error.message, cases[i][1]))
            fail_msg("\"%s\" does not name %s", test->error.message, cases[i][1]);
    }
}

IMPORT_TEST(an_unnamed_function_gets_a_name) {
    const ir_function *function =
        import(test, AARCH64 "@0 = private global i8 0\ndefine internal ptr @1() {\nret ptr @0\n}");
    assert_string_equal(function->name, "unnamed.function");
    assert_string_equal(function->symbols.items[0].spelling, "@0");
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
    assert_string_equal(test->error.message, "loops nested more than 256 deep");
}

IMPORT_TEST(a_syntax_error_has_its_place) {
    const char source[] = "define void @f() {\n  nonsense\n}\n";
    assert_null(ir_module_parse("a:b.ll", source, sizeof source - 1, &test->error));
    assert_true(test->error.line == 2 && test->error.column == 3);
    assert_string_equal(test->error.message, "expected instruction opcode");
}

IMPORT_TEST(names_and_numbers_hold_in_the_printed_module) {
    const ir_function *function = import(
        test, AARCH64
        "define void @f() !dbg !2 {\n%1 = alloca i8\n%\"a: b\" = alloca {[2 x i8]}\n%StackGuardSlot = alloca ptr\n"
        "%2 = call ptr @llvm.stackguard()\ncall void @llvm.stackprotector(ptr %2, ptr %StackGuardSlot)\n"
        "store i8 0, ptr %1, !dbg !DILocation(line: 41, scope: !2)\nret void\n}\n"
        "!llvm.module.flags = !{!0}\n!llvm.dbg.cu = !{!1}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n"
        "!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: \"f\", directory: \"\"))\n"
        "!2 = distinct !DISubprogram(name: \"f\", unit: !1, spFlags: DISPFlagDefinition)");
    const ir_slot *slots = function->slots.items;
    assert_true(!slots[0].has_array && slots[1].has_array && slots[2].is_guard);
    const ir_node *store = nth(function, IR_STORE, 0);
    assert_non_null(strstr(ir_module_instruction_text(test->mem, test->module, 0, store->source), "store i8 0"));
    uint32_t number = ir_module_locations(test->module)[store->location];

    ir_module_leave_to_llvm(test->module, 0);
    text printed = {.mem = test->mem};
    ir_module_print(test->module, &printed);
    assert_non_null(strstr(text_string(&printed), arena_printf(test->mem, "!%u = !DILocation(line: 41", number)));
    for (uint32_t i = 0; i < 2; i++)
        assert_non_null(strstr(text_string(&printed), arena_printf(test->mem, "%%%s = alloca", slots[i].name)));
    assert_null(strstr(text_string(&printed), "StackGuardSlot"));
    assert_null(strstr(text_string(&printed), "call "));
}

static bool loads_may_alias(const ir_function *function, uint32_t first, uint32_t second) {
    ir_access one = {.bits = constant_operand(function, nth(function, IR_LOAD, first), 2)};
    ir_access other = {.bits = constant_operand(function, nth(function, IR_LOAD, second), 2)};
    return ir_may_alias(&function->accesses.items[one.index].aliasing, &function->accesses.items[other.index].aliasing);
}

IMPORT_TEST(types_tell_accesses_apart) {
    enum { INT, SHORT, CHAR, FIRST_MEMBER, SECOND_MEMBER, FOREIGN, UNTYPED };
    const ir_function *function =
        import(test, ARM "define void @f(ptr %p) {\n"
                         "load i32, ptr %p, !tbaa !{!2, !2, i64 0}\n load i16, ptr %p, !tbaa !{!3, !3, i64 0}\n"
                         "load i8, ptr %p, !tbaa !{!1, !1, i64 0}\n load i32, ptr %p, !tbaa !{!4, !2, i64 0}\n"
                         "load i32, ptr %p, !tbaa !{!4, !2, i64 4}\n load i32, ptr %p, !tbaa !{!6, !6, i64 0}\n"
                         "load i32, ptr %p\n ret void }\n"
                         "!0 = !{!\"C\"}\n !1 = !{!\"char\", !0, i64 0}\n !2 = !{!\"int\", !1, i64 0}\n"
                         "!3 = !{!\"short\", !1, i64 0}\n !4 = !{!\"point\", !2, i64 0, !2, i64 4}\n"
                         "!5 = !{!\"another language\"}\n !6 = !{!\"word\", !5, i64 0}\n");
    assert_false(loads_may_alias(function, INT, SHORT));
    assert_false(loads_may_alias(function, FIRST_MEMBER, SECOND_MEMBER));
    assert_false(loads_may_alias(function, SHORT, SECOND_MEMBER));
    for (uint32_t other = CHAR; other <= UNTYPED; other++)
        assert_true(loads_may_alias(function, INT, other));
}

IMPORT_TEST(objects_tell_accesses_apart) {
    enum { PLAIN, OTHER_PLAIN, GLOBAL, SAME_GLOBAL, OTHER_GLOBAL, RESTRICTED, LOADED };
    const ir_function *function =
        import(test, ARM "@g = global [2 x i32] zeroinitializer\n @h = global i32 0\n"
                         "define void @f(ptr %p, ptr %q, ptr noalias %r, i32 %i) {\n"
                         "%any = load ptr, ptr %p\n load i32, ptr %q\n load i32, ptr @g\n"
                         "%in = getelementptr i32, ptr @g, i32 %i\n load i32, ptr %in\n load i32, ptr @h\n"
                         "load i32, ptr %r\n load i32, ptr %any\n ret void }");
    assert_true(loads_may_alias(function, PLAIN, OTHER_PLAIN));
    assert_true(loads_may_alias(function, PLAIN, GLOBAL));
    assert_true(loads_may_alias(function, GLOBAL, SAME_GLOBAL));
    assert_true(loads_may_alias(function, RESTRICTED, LOADED));
    assert_false(loads_may_alias(function, SAME_GLOBAL, OTHER_GLOBAL));
    assert_false(loads_may_alias(function, RESTRICTED, PLAIN));
}

IMPORT_TEST(only_traced_pointers_reach_a_sealed_alloca) {
    enum { LOADED = 1, SEALED, STORED, CHOSEN, CHOICE, STEPPED };
    const ir_function *function =
        import(test, ARM "define void @f(ptr %p, i1 %c) {\n"
                         "entry: %sealed = alloca [4 x i32]\n %stored = alloca i32\n %chosen = alloca i32\n"
                         "store ptr %stored, ptr %p\n %choice = select i1 %c, ptr %chosen, ptr %p\n"
                         "%any = load ptr, ptr %p\n br label %loop\n"
                         "loop: %at = phi ptr [%sealed, %entry], [%next, %loop]\n"
                         "load i32, ptr %any\n load i32, ptr %sealed\n load i32, ptr %stored\n load i32, ptr %chosen\n"
                         "load i32, ptr %choice\n load i32, ptr %at\n"
                         "%next = getelementptr i32, ptr %at, i32 1\n br i1 %c, label %loop, label %done\n"
                         "done: ret void }");
    assert_false(loads_may_alias(function, LOADED, SEALED));
    assert_false(loads_may_alias(function, LOADED, STEPPED));
    assert_true(loads_may_alias(function, SEALED, STEPPED));
    assert_true(loads_may_alias(function, LOADED, STORED));
    assert_true(loads_may_alias(function, CHOSEN, CHOICE));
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
        LISTED(types_tell_accesses_apart),
        LISTED(objects_tell_accesses_apart),
        LISTED(only_traced_pointers_reach_a_sealed_alloca),
        LISTED(symbols_are_as_local_as_llc_takes_them),
        LISTED(only_defined_values_make_promises),
        LISTED(tail_calls_are_last_and_returned),
        LISTED(other_intrinsics_stay_calls),
        LISTED(refusals_name_the_construct),
        LISTED(an_unnamed_function_gets_a_name),
        LISTED(deep_loop_nests_are_refused),
        LISTED(a_syntax_error_has_its_place),
        LISTED(names_and_numbers_hold_in_the_printed_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
