/* Flat programs against the expressions that they were made from. */
#include "rules/match/flat.h"
#include "driver/session.h"
#include "driver/targets.h"
#include "rules/match/simplify.h"
#include "support/random.h"
#include "tests/unit/rules_test.h"

enum { TRIES = 12 };

static void bind_at_random(random_source *random, uint32_t count, rule_binding *bindings) {
    const ir_type types[] = {IR_I1, IR_I8, IR_I32, IR_I64, IR_I128, IR_F32, ir_int(24), ir_vector(IR_I16, 8)};
    ir_type usual = types[random_below(random, COUNT_OF(types))];
    for (uint32_t index = 0; index < count; index++) {
        ir_type type = random_below(random, 4) ? usual : types[random_below(random, COUNT_OF(types))];
        uint128 lane = (random_next(random) >> random_below(random, 64)) & ir_low_bits(ir_bits(type));
        bindings[index] =
            (rule_binding){(int128)lane, NULL, index, type, random_below(random, 2), random_below(random, 2)};
    }
}

/* Gives whether they pass. */
static bool assert_agree(const rule *entry, const guard_vec *guards, const flat_guards *flat, random_source *random) {
    rule_binding by_tree[RULE_MAX_VARIABLES];
    rule_binding by_program[RULE_MAX_VARIABLES];
    bind_at_random(random, entry->variables.count, by_tree);
    memcpy(by_program, by_tree, entry->variables.count * sizeof *by_tree);
    feature_set features = random_next(random);
    bool passes = !guards_check(guards, &(rule_env){by_tree, features});
    if ((flat_guards_run(flat, &(rule_env){by_program, features}) == GUARDS_PASS) != passes)
        fail_msg("%s: only one of the two passes", entry->name);
    for (uint32_t index = 0; passes && index < entry->variables.count; index++)
        assert_true(by_tree[index].number == by_program[index].number);
    return passes;
}

/* Each guard is also tried alone, as random values seldom get far. */
static uint32_t count_passes(arena *mem, const rule *entry, random_source *random) {
    guard_vec simplified = guards_simplify(mem, mem, &entry->guards);
    flat_guards whole = guards_flatten(mem, &simplified);
    uint32_t passes = 0;
    for (uint32_t each = 0; each < TRIES; each++)
        passes += assert_agree(entry, &entry->guards, &whole, random);
    vec_each (guard, &entry->guards) {
        guard_vec alone = {guard, 1, 1};
        flat_guards flat = guards_flatten(mem, &alone);
        assert_agree(entry, &alone, &flat, random);
    }
    return passes;
}

TEST(every_built_in_rule_has_the_same_guards_when_flat) {
    static const char *const names[] = {"aarch64", "arm", "amdgpu"};
    random_source random = {1};
    for (size_t name = 0; name < COUNT_OF(names); name++) {
        arena *mem = arena_new();
        diag error;
        const rule_set *rules =
            session_new(mem, target_find(names[name], &error), &(session_options){0}, &error)->rules;
        uint32_t passes = 0;
        vec_each (entry, &rules->rules)
            passes += count_passes(mem, *entry, &random);
        assert_in_range(passes, rules->rules.count, (TRIES - 1) * rules->rules.count);
        arena_free(mem);
    }
}

TEST(an_expression_may_need_more_than_the_slots) {
    arena *mem = arena_new();
    text source = {.mem = mem};
    text_puts(&source, "version 1\nfunction (f0 a b) (- a b)\n");
    for (uint32_t depth = 1; depth <= FLAT_SLOTS / 2; depth++)
        text_printf(&source, "function (f%u a b) (- a (f%u b (+ a 1)))\n", depth, depth - 1);
    text_printf(&source, "rule deep\n from (add #c #d)\n let e (f%d c d)\n to (sub c #e)\n", FLAT_SLOTS / 2);
    rule_set *set = declared_set(mem);
    diag error;
    if (!rule_set_read(set, "deep.rules", text_string(&source), source.length, &error))
        fail_msg("line %u: %s", error.line, error.message);
    const rule *deep = vec_last(&set->rules);
    flat_guards flat = guards_flatten(mem, &deep->guards);
    bool has_tree = false;
    vec_each (operation, &flat)
        has_tree |= operation->kind == FLAT_TREE;
    assert_true(has_tree);
    assert_true(count_passes(mem, deep, &(random_source){2}) > 0);
    arena_free(mem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_built_in_rule_has_the_same_guards_when_flat),
        cmocka_unit_test(an_expression_may_need_more_than_the_slots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
