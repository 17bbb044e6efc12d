/* Templates: what they build, and what is refused when their file is read. */
#include "driver/templates.h"

#include "check/decode/decode.h"
#include "driver/embedded.h"
#include "driver/targets.h"
#include "mir/print.h"
#include "select/hooks.h"
#include "tests/unit/rules_test.h"

static const target *target_named(const char *name) {
    const target *const *each = all_targets;
    while (strcmp((*each)->name, name) != 0)
        each++;
    return *each;
}

/* The source starts on line 2, after the banks, which are as on AArch64. */
static rule_set *read_checked(arena *mem, const char *source, diag *error) {
    static const char banks[] = "version 1\nbank gpr\n  class gpr32 32\nbank flags\n  physical\n  class $nzcv 4\n"
                                "operand second\n  in x:gpr\n  means x\n  field form \"rr\"\n  field text \"{x}\"\n"
                                "  field whole \"ADDWrr {x}, {x}\"\n";
    rule_set *set = rule_set_new(mem, embedded_files, NULL);
    assert_true(rule_set_read(set, "banks.rules", banks, strlen(banks), error));
    uint32_t first = set->rules.count;
    const char *file = arena_printf(mem, "version 1\n%s", source);
    bool is_right = rule_set_read(set, "test.rules", file, strlen(file), error) &&
                    check_templates(set, first, target_named("aarch64"), error);
    return is_right ? set : NULL;
}

/* The text starts at line 5, column 8. */
static const char *with_line(arena *mem, const char *line) {
    return arena_printf(mem, "inst I\n in n:gpr m:second\n out d:gpr (add:i32 (mul n m) #c)\n emit \"%s\"", line);
}

static bool is_operand(const rule_set *set, const rule_variable *variable) {
    return variable->operand_class != RULE_NONE &&
           set->operand_classes.items[variable->operand_class].kind == OPERAND_CLASS_COMPLEX;
}

/* Each register is named by its first letter's place in the alphabet, and every constant is 5. */
static machine_tile bound(arena *mem, const rule_set *set, const rule *tile) {
    machine_tile use = {tile, ARENA_ARRAY(mem, rule_binding, tile->variables.count)};
    for (uint32_t i = 0; i < tile->variables.count; i++) {
        const rule_variable *variable = &tile->variables.items[i];
        bool is_register = variable->name && !is_operand(set, variable);
        use.bindings[i] =
            (rule_binding){5, .value = is_register ? (uint32_t)(*variable->name - 'a') : 0, .type = IR_I32};
    }
    return use;
}

static const char *emitted(arena *mem, const char *source) {
    diag error;
    const rule_set *set = read_checked(mem, source, &error);
    if (!set)
        fail_msg("%u:%u: %s", error.line, error.column, error.message);
    machine_function function = {target_named("aarch64"), set, .ir = ARENA_NEW(mem, ir_function)};
    mir_function code = {mem, function.ir, .blocks = ARENA_NEW(mem, mir_block)};
    for (int letter = 'a'; letter <= 'z'; letter++) {
        vec_push(mem, &function.registers, (machine_register){letter == 'f' ? "$nzcv" : "w", .unread = true});
        vec_push(mem, &code.classes, "w");
    }
    vec_each (entry, &set->rules)
        if ((*entry)->kind == RULE_OPERAND)
            vec_push(mem, &function.operands, bound(mem, set, *entry));
    machine_tile use = bound(mem, set, vec_last(&set->rules));
    emit_tile(&(emitter){.mem = mem, .function = &function, .out = &code}, &use);
    text out = {.mem = mem};
    vec_each (instruction, &code.blocks->instructions) {
        assert_ptr_equal(instruction->where, &use.tile->where);
        text_puts(&out, out.length ? "; " : "");
        mir_print_instruction(&code, instruction, &out);
    }
    return text_string(&out);
}

TEST(lines_become_instructions) {
    static const char *const cases[][2] = {
        {"{d} = ADD{@wx i32}{m.form} {n}, {m}", "%3:w = ADDWrr %13:w, %23:w"},
        {"{d} = {m.whole}, implicit {n}(tied-def 0)", "%3:w = ADDWrr %23:w, %23:w, implicit %13:w(tied-def 0)"},
        {"early-clobber {d} = nofpexcept nsw MOVi{(+ c 27)}imm -{c} /* five */ ; so",
         "early-clobber %3:w = nofpexcept MOVi32imm -5"},
        {"{d} = REG_SEQUENCE undef killed {n.sub_32}, %subreg.dsub{(- c 4)}, $w{c}, %subreg.{@sub f32}",
         "%3:w = REG_SEQUENCE undef %13.sub_32, %subreg.dsub1, $w5, %subreg.ssub"},
        {"{d} = ADRP target-flags(aarch64-page, aarch64-nc) {@pool c i64} - 4",
         "%3:w = ADRP target-flags(aarch64-page, aarch64-nc) %const.0 + -4"},
        {"{d} = LDRWui {n}, 0 :: (invariant load (s{(+ c 27)}) from got, addrspace 4)",
         "%3:w = LDRWui %13:w, 0 :: (invariant load (s32) from got, addrspace 4)"},
        {"{d} = LDRWui {n}, 0 :: (load (s32), align 2)", "%3:w = LDRWui %13:w, 0 :: (load (s32), basealign 2)"},
        {"BL &f, csr_aarch64_aapcs, implicit-def {d}\" \"", "BL &f, csr_aarch64_aapcs, implicit-def %3:w"},
        {"{d} = MOVaddrCP {@pool 7 i8}, {@pool 263 i8}", "%3:w = MOVaddrCP %const.0, %const.0"},
        {"{d} = MOVaddrCP {@pool 7 i8}, {@pool 7 i16}", "%3:w = MOVaddrCP %const.0, %const.1"},
    };
    arena *mem = arena_new();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(emitted(mem, with_line(mem, cases[i][0])), cases[i][1]);
    assert_string_equal(emitted(mem, "inst I\n in n:gpr\n out d:gpr (add:i32 n n)\n out f:flags (carry n n 0)\n"
                                     " emit \"{d} = ADDSWrr {n}, {n}, implicit-def {f}\""),
                        "%3:w = ADDSWrr %13:w, %13:w, implicit-def dead $nzcv");
    arena_free(mem);
}

TEST(values_that_cannot_be_spelled_give_no_real_opcode) {
    static const char *const lines[] = {
        "{d} = ADD{@vi c} {n}, {n}",
        "{d} = DUP{@vs i128} {n}",
        "{d} = ADRP {@pool 1 (int c)}",
        "{d} = MOVi{(- c)}imm 0",
        "{d} = COPY {n}, implicit {n}(tied-def 9)",
        "{d} = COPY {m} + 4",
        "{d} = LDRWui {n}, 0 :: (load (s{(- c)}))",
    };
    arena *mem = arena_new();
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_non_null(strstr(emitted(mem, with_line(mem, lines[i])), EMIT_INVALID_OPCODE));
    assert_non_null(strstr(emitted(mem, "inst I\n out d:gpr (symbol:i32 #s)\n emit \"{d} = ADRP {@symbol s}\""),
                           EMIT_INVALID_OPCODE));
    arena_free(mem);
}

TEST(faults_in_a_line_are_located) {
    static const struct {
        const char *line;
        uint32_t column; /* 0 if only the line is given */
        const char *cause;
    } cases[] = {
        {"{d} =", 13, "expected an opcode"},
        {"1 = COPY {n}", 8, "expected a register"},
        {"{d} = COPY n", 19, "expected an operand"},
        {"{d} = ADDWrr {n} {n}", 25, "expected ','"},
        {"{d} = COPY {n},", 22, "after this ','"},
        {"{d} = COPY implicit 1", 28, "expected a register"},
        {"{d} = MOVi32imm 0x10", 24, "a decimal number"},
        {"{d} = COPY {n} :: (load (s32) from heaven)", 43, "expected 'constant-pool'"},
        {"{d} = COPY {n} :: (load (s32)), 1", 38, "nothing may follow"},
        {"INLINEASM &nop, 0", 8, "inline assembly"},
        {"B {@taken}", 11, "result is a 'branch'"},
        {"B {@other}", 11, "result is a 'branch'"},
        {"B {@table}", 11, "result is a 'dispatch'"},
        {"B {@symbol 99999}", 19, "'(symbol #s)'"},
        {"B {@slot c}", 17, "'(slot #s)'"},
        {"B {@memory c i32}", 19, "access descriptor"},
        {"B {@pool c i24}", 19, "a type of 8, 16"},
        {"B {@pool c}", 11, "expected '{@pool BITS TYPE}'"},
        {"{d} = ADD{@xw i32}rr {n}, {n}", 0, "no printer '@xw'"},
        {"{d} = ADD{@wx}rr {n}, {n}", 0, "takes 1 operand, not 0"},
        {"{d} = ADD{@wx 32}rr {n}, {n}", 0, "must be a type"},
        {"{d} = COPY {@wx i32}", 0, "'@wx' is part of a name"},
        {"{d} = ADDWrq {n}, {n}", 0, "no opcode 'ADDWrq'"},
        {"{d} = ADQ{@wx i32}rr {n}, {n}", 0, "no opcode 'ADQ*rr'"},
        {"{d} = ADDWrr {n}", 0, "has 3 explicit operands, results included, but this line gives it fewer"},
        {"{d} = ADDWrr {n}, {m}, {@zr i32}", 0, "gives it more"},
        {"{d} = ADDWrr {n}, {c}", 0, "operand 3 of ADDWrr, results included, must be a register"},
        {"{d} = ADDWrs {n}, {n}, {m}", 0, "must be an immediate"},
        {"ADDWrr {n}, {n}, {n}", 0, "must be a result"},
        {"{d} = COPY *", 0, "what llc selects"},
        {"{d} = COPY $w99", 0, "no register 'w99'"},
        {"{d} = COPY {n.sub_33}", 0, "no subregister 'sub_33'"},
        {"{d} = ADRP target-flags(arm-got) &f", 0, "no target flag 'arm-got'"},
        {"BL &f, csr_aapcs", 0, "no register mask"},
        {"{n} = COPY {n}", 0, "'n' already has a value"},
        {"{d} = COPY {d}", 0, "'d' is read before"},
    };
    arena *mem = arena_new();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        diag error;
        if (read_checked(mem, with_line(mem, cases[i].line), &error))
            fail_msg("'%s' was accepted", cases[i].line);
        assert_fault(&error, 5, cases[i].column, cases[i].cause);
        assert_string_equal(error.file, "test.rules");
    }
    arena_free(mem);
}

TEST(faults_of_a_whole_tile_are_located) {
    arena *mem = arena_new();
    diag error;
    const char *copy = with_line(mem, "{d} = COPY {m}");
    assert_null(read_checked(mem, with_line(mem, "HINT 0"), &error));
    assert_fault(&error, 2, error.column, "no line defines the result 'd'");
    assert_null(read_checked(mem, arena_printf(mem, "%s\n temp t:gpr33", copy), &error));
    assert_fault(&error, 2, error.column, "no register class 'gpr33'");
    assert_null(
        read_checked(mem, arena_printf(mem, "%s\noperand second\n means #c\n field text \"ri\"", copy), &error));
    assert_fault(&error, 8, 0, "'ri' is part of a name");
    arena_free(mem);
}

/* The build checks only those that a target includes. */
TEST(what_only_llc_selects_fits_llvm) {
    arena *mem = arena_new();
    diag error;
    const target *amdgpu = target_named("amdgpu");
    rule_set *set = rule_set_new(mem, embedded_files, amdgpu->natives);
    assert_true(rule_set_include(set, "targets/amdgpu/amdgpu.rules", &error));
    uint32_t first = set->rules.count;
    if (!rule_set_include(set, DECODE_RULES, &error) || !check_templates(set, first, amdgpu, &error))
        fail_msg("%s:%u: %s", error.file, error.line, error.message);
    arena_free(mem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_become_instructions),
        cmocka_unit_test(values_that_cannot_be_spelled_give_no_real_opcode),
        cmocka_unit_test(faults_in_a_line_are_located),
        cmocka_unit_test(faults_of_a_whole_tile_are_located),
        cmocka_unit_test(what_only_llc_selects_fits_llvm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
