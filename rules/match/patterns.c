#include "rules/match/patterns.h"

#include "rules/match/simplify.h"

/* No pattern looks at more equal forms, or more users, of one value than this. */
enum { SEARCH_BREADTH = 128 };

_Static_assert((int)RULE_MAX_VARIABLES <= (int)EPATTERN_MAX_VARIABLES, "a rule's variables are its query's");

/* One rule's patterns, by variable. */
typedef struct {
    const rule_set *set;
    const rule *entry;
    arena *scratch;
    const term *sources[RULE_MAX_VARIABLES];
    const epattern *translated[RULE_MAX_VARIABLES];
} translation;

static bool operands_have_its_type(const rule_set *set, ir_op op) {
    uint8_t typing = set->operators.items[op].info.typing;
    return op < IR_GENERIC_OPS && (typing == TYPING_SAME || typing == TYPING_INT || typing == TYPING_FLOAT);
}

static bool takes_state(const rule_set *set, ir_op op) {
    return op == IR_LOAD || set->operators.items[op].info.typing == TYPING_EFFECT;
}

/* The guards check a literal in any case; the commonest ones are rejected sooner by their marks. */
static uint8_t marks_of_constant(const expr *value) {
    if (!value || value->kind != EXPR_NUMBER || value->number < -1 || value->number > 1)
        return MARK_CONSTANT;
    static const uint8_t marks[] = {MARK_ALL_ONES, MARK_ZERO, MARK_ONE};
    return marks[value->number + 1];
}

/* `implied` is the type that the pattern above has already ensured, if any. */
static const epattern *translate(translation *rule_patterns, const term *source, ir_type implied, bool is_state) {
    bool is_operator = source->kind == TERM_OPERATOR;
    if (is_operator && rule_patterns->sources[source->variable] == source)
        return rule_patterns->translated[source->variable];
    epattern *pattern = ARENA_NEW(rule_patterns->scratch, epattern);
    pattern->variable = source->variable;
    pattern->sort = source->fixed_type == implied ? 0 : source->fixed_type;
    pattern->high_fanout = is_state || source->kind == TERM_CONSTANT;
    if (source->kind == TERM_CONSTANT)
        pattern->marks = marks_of_constant(source->value);
    if (!is_operator)
        return pattern;
    pattern->is_operator = true;
    pattern->op = source->op;
    pattern->arity = source->arity;
    ir_type below = operands_have_its_type(rule_patterns->set, source->op) ? source->fixed_type : IR_NO_TYPE;
    for (uint32_t index = 0; index < source->arity; index++)
        pattern->args[index] = translate(rule_patterns, source->args[index], below,
                                         index == 0 && takes_state(rule_patterns->set, source->op));
    if (pattern->sort == source->fixed_type) {
        rule_patterns->sources[source->variable] = source;
        rule_patterns->translated[source->variable] = pattern;
    }
    return pattern;
}

static bool join_term(translation *rule_patterns, equery *query, const term *source) {
    if (query->count == EPATTERN_MAX_JOINED)
        return false;
    query->patterns[query->count++] = translate(rule_patterns, source, IR_NO_TYPE, false);
    return true;
}

static bool join_patterns(translation *rule_patterns, equery *query) {
    vec_each (source, &rule_patterns->entry->patterns)
        if (!join_term(rule_patterns, query, *source))
            return false;
    return true;
}

static bool is_constant_leaf(const rule *entry, const term *leaf) {
    return leaf->kind == TERM_CONSTANT ||
           (leaf->kind == TERM_VARIABLE && entry->variables.items[leaf->variable].kind == VARIABLE_CONSTANT);
}

static bool is_leaf_or_folds(const rule *entry, const term *operand) {
    for (uint32_t index = 0; operand->kind == TERM_OPERATOR && index < operand->arity; index++)
        if (!is_constant_leaf(entry, operand->args[index]))
            return false;
    return true;
}

static bool makes_classes(const rule *entry) {
    vec_each (result, &entry->results)
        for (uint32_t index = 0; (*result)->kind == TERM_OPERATOR && index < (*result)->arity; index++)
            if (!is_leaf_or_folds(entry, (*result)->args[index]))
                return true;
    return false;
}

/* The bits of the types that the filter rules out for a pattern's root. */
static uint32_t excluded_types(const rule_set *set, const epattern *pattern, const type_test_vec *tests) {
    uint32_t excluded = pattern->sort ? ~(1U << type_filter_bit(pattern->sort)) : 0;
    vec_each (test, tests)
        excluded |= test->variable == pattern->variable ? ~test->passing : 0;
    for (uint32_t index = 0; index < pattern->arity && operands_have_its_type(set, pattern->op); index++)
        excluded |= excluded_types(set, pattern->args[index], tests);
    return excluded;
}

/* A condition that asks only for a feature is tested with the rule's `needs`, before anything is bound. */
static void take_features(rule_query *owner, guard_vec *guards) {
    uint32_t kept = 0;
    vec_each (guard, guards) {
        const expr *value = guard->value;
        bool negated = value->kind == EXPR_BUILTIN && value->builtin == BUILTIN_NOT;
        const expr *asked = negated ? value->args[0] : value;
        if (guard->variable == RULE_NONE && asked->kind == EXPR_FEATURE)
            *(negated ? &owner->forbids : &owner->needs) |= (feature_set)1 << asked->index;
        else
            guards->items[kept++] = *guard;
    }
    guards->count = kept;
}

static void describe_query(arena *mem, const translation *rule_patterns, equery *query, uint32_t output,
                           const guard_vec *guards) {
    const rule *entry = rule_patterns->entry;
    rule_query *owner = ARENA_NEW(mem, rule_query);
    *owner = (rule_query){.entry = entry, .needs = entry->needs, .forbids = entry->forbids, .output = output};
    owner->root = query->patterns[0]->variable;
    owner->ages = !entry->finite && makes_classes(entry);
    guard_vec simplified = guards_simplify(mem, rule_patterns->scratch, guards);
    take_features(owner, &simplified);
    type_filter filter = type_filter_of(mem, rule_patterns->scratch, &simplified);
    owner->tests = filter.tests;
    owner->remaining = guards_flatten(mem, &filter.remaining);
    owner->all_guards = filter.tests.count ? guards_flatten(mem, &simplified) : owner->remaining;
    uint64_t bound = 0;
    for (uint32_t index = 0; index < query->count; index++) {
        bound |= epattern_variables(query->patterns[index]);
        query->excluded_groups[index] = excluded_types(rule_patterns->set, query->patterns[index], &filter.tests);
    }
    vec_each (test, &owner->tests)
        test->variable = (uint16_t)__builtin_popcountll(bound & (((uint64_t)1 << test->variable) - 1));
    query->owner = owner;
}

static void add_rewrite(arena *mem, rule_matchers *matchers, translation *rule_patterns) {
    const rule *entry = rule_patterns->entry;
    equery query = {.required = entry->kind != RULE_OPTIONAL};
    if (!join_patterns(rule_patterns, &query))
        return;
    describe_query(mem, rule_patterns, &query, 0, &entry->guards);
    if (entry->kind == RULE_EXPAND)
        pattern_set_add(matchers->expansions, &query);
    else
        pattern_set_add_incremental(matchers->rewrites, &query);
}

static bool is_same_literal(const expr *a, const expr *b) {
    return a && b && a->kind == EXPR_NUMBER && b->kind == EXPR_NUMBER && a->number == b->number;
}

static bool is_same_pattern(const term *a, const term *b) {
    if (a->variable == b->variable)
        return true;
    if (a->kind != TERM_OPERATOR || b->kind != TERM_OPERATOR)
        return a->kind == TERM_CONSTANT && b->kind == TERM_CONSTANT && is_same_literal(a->value, b->value);
    bool same = a->op == b->op;
    for (uint32_t index = 0; same && index < a->arity; index++)
        same = is_same_pattern(a->args[index], b->args[index]);
    return same;
}

static void add_output(arena *mem, rule_matchers *matchers, translation *rule_patterns, uint32_t index) {
    const rule *tile = rule_patterns->entry;
    const rule_output *output = &tile->outputs.items[index];
    equery query = {0};
    join_term(rule_patterns, &query, output->meaning);
    for (uint32_t other = 0; other < tile->outputs.count; other++)
        if (other != index && (output->joins >> other & 1))
            join_term(rule_patterns, &query, tile->outputs.items[other].meaning);
    uint32_t first_with = query.count;
    if (!join_patterns(rule_patterns, &query))
        return;
    /* A `with` that repeats this output is not looked for among its operands' users, which may be too many. */
    for (uint32_t with = 0; with < tile->patterns.count; with++)
        query.at_root[first_with + with] = is_same_pattern(tile->patterns.items[with], output->meaning);
    describe_query(mem, rule_patterns, &query, index, &output->guards);
    if (output->meaning->kind == TERM_VARIABLE)
        vec_each (input, &tile->inputs)
            matchers->moved_from[output->operand_class] |= (uint64_t)1 << tile->variables.items[*input].operand_class;
    if (!matchers->tiles[output->operand_class])
        matchers->tiles[output->operand_class] = pattern_set_new(mem, SEARCH_BREADTH);
    pattern_set_add(matchers->tiles[output->operand_class], &query);
}

rule_matchers *rule_matchers_new(arena *mem, const rule_set *set, const bool *disabled) {
    rule_matchers *matchers = ARENA_NEW(mem, rule_matchers);
    matchers->rewrites = pattern_set_new(mem, SEARCH_BREADTH);
    pattern_set_skip_loops(matchers->rewrites);
    matchers->expansions = pattern_set_new(mem, SEARCH_BREADTH);
    arena *scratch = arena_new();
    for (uint32_t index = 0; index < set->rules.count; index++) {
        const rule *entry = set->rules.items[index];
        if (disabled && disabled[index])
            continue;
        translation rule_patterns = {.set = set, .entry = entry, .scratch = scratch};
        if (entry->kind == RULE_OPTIONAL || entry->kind == RULE_LOWER || entry->kind == RULE_EXPAND)
            add_rewrite(mem, matchers, &rule_patterns);
        else if (entry->kind == RULE_INST || entry->kind == RULE_OPERAND)
            for (uint32_t output = 0; output < entry->outputs.count; output++)
                add_output(mem, matchers, &rule_patterns, output);
        arena_reset(scratch);
    }
    arena_free(scratch);
    return matchers;
}
