/* Entries with patterns: the order in which their clauses are read, and the clauses of rewrites and intrinsics. */
#include "rules/lengths.h"
#include "rules/reader/draft.h"

#define KEY(name) ((uint64_t)1 << KEY_##name)
#define GUARDS (KEY(LET) | KEY(WHEN) | KEY(NEEDS) | KEY(FOR) | KEY(EXAMPLE))
#define REWRITE (GUARDS | KEY(FROM) | KEY(WITH) | KEY(TO))
#define TILE (GUARDS | KEY(WITH) | KEY(IN) | KEY(TEMP) | KEY(EMIT) | KEY(CLOBBERS) | KEY(COST) | KEY(BYTES))

_Static_assert(KEY_COUNT <= 64, "a set of keywords is one word");

static const uint64_t allowed_clauses[] = {
    [RULE_OPTIONAL] = REWRITE | KEY(FINITE),
    [RULE_LOWER] = REWRITE | KEY(REPLACES),
    [RULE_EXPAND] = REWRITE,
    [RULE_REFINE] = REWRITE,
    [RULE_INTRINSIC] = GUARDS | KEY(TAKES) | KEY(GIVES) | KEY(TO) | KEY(CALL) | KEY(MEMORY) | KEY(EFFECT) | KEY(ACCESS),
    [RULE_DEFINE] = GUARDS | KEY(MEANS) | KEY(COMMUTES) | KEY(STAYS),
    [RULE_INST] = TILE | KEY(OUT) | KEY(DESTROYS) | KEY(FLUSHES) | KEY(SAME) | KEY(CALL),
    [RULE_OPERAND] = TILE | KEY(MEANS) | KEY(FIELD),
};

const syntax *only_clause(reader *in, keyword key) {
    uint32_t position = 0;
    const syntax *first = next_clause(in, key, &position);
    const syntax *second = first ? next_clause(in, key, &position) : NULL;
    if (second)
        fail(in, second, "this entry may have only one '%s'", second->first->word->chars);
    return first;
}

bool has_flag(reader *in, keyword key, const char *usage) {
    const syntax *clause = only_clause(in, key);
    if (clause)
        expect_items(in, clause, 0, 0, usage);
    return clause != NULL;
}

static uint16_t add_unmatched(reader *in, const syntax *item, word *name, variable_kind kind) {
    uint16_t variable = add_variable(in, item, name, kind);
    in->draft->nodes |= variable_bit(variable);
    in->draft->leaves |= variable_bit(variable);
    return variable;
}

uint16_t add_given(reader *in, const syntax *item, const syntax *type) {
    uint16_t variable = add_unmatched(in, item, NULL, VARIABLE_VALUE);
    if (type)
        pattern_annotate(in, variable, type, NULL);
    return variable;
}

static void read_name(reader *in) {
    rule *entry = in->draft->entry;
    const syntax *item = expect_items(in, in->header, 1, 1, "KIND NAME");
    word *name = expect_word(in, item, "a name");
    entry->name = name->chars;
    if (entry->kind != RULE_INTRINSIC && entry->kind != RULE_OPERAND && name->rule_kinds >> entry->kind & 1) {
        const rule *const *earlier = in->set->rules.items;
        while ((*earlier)->name != entry->name || (*earlier)->kind != entry->kind)
            earlier++;
        fail(in, item, "this name is already used at %s:%u", (*earlier)->where.file, (*earlier)->where.line);
    }
    name->rule_kinds |= (uint8_t)(1U << entry->kind);
}

static void read_needs(reader *in, const syntax *clause) {
    rule *entry = in->draft->entry;
    syntax_each (item, clause->first->next) {
        const word *name = expect_word(in, item, "a feature");
        if (name->chars[0] == '!')
            entry->forbids |= (feature_set)1 << expect_feature(in, item, word_of(in->names, name->chars + 1));
        else
            entry->needs |= (feature_set)1 << expect_feature(in, item, name);
    }
}

static void read_example(reader *in, const syntax *clause) {
    const syntax *name = expect_items(in, clause, 2, UINT32_MAX, "example NAME NUMBER ...");
    if (in->family && name->word && name->word->variable == RULE_NONE)
        return;
    rule_variable *variable = variable_at(in, expect_variable(in, name));
    if (variable->kind == VARIABLE_REGISTER)
        fail(in, name, "'%s' is a register, so it has no examples", variable->name);
    syntax_each (item, name->next)
        vec_push(in->set->mem, &variable->examples, read_constant(in, item));
}

void read_withs(reader *in, variable_set earlier) {
    clauses_each (clause, in, KEY_WITH) {
        const term *pattern = read_term(in, expect_items(in, clause, 1, 1, "with TERM")).made;
        variable_set nodes = notes_at(in, pattern->variable)->below;
        if (!has_value(in, nodes & earlier))
            fail(in, clause, "a 'with' must share a variable, other than a constant, with an earlier pattern");
        earlier |= nodes;
        vec_push(in->row_mem, &in->draft->entry->patterns, pattern);
    }
}

static void read_rewrite_patterns(reader *in) {
    rule *entry = in->draft->entry;
    const syntax *from = only_clause(in, KEY_FROM);
    if (!from || !(in->draft->keywords & KEY(TO)))
        fail(in, in->header, "a '%s' is missing", from ? "to" : "from");
    entry->finite = has_flag(in, KEY_FINITE, "finite");
    if (entry->kind == RULE_REFINE)
        only_clause(in, KEY_TO);
    const term *pattern = read_term(in, expect_items(in, from, 1, 1, "from TERM")).made;
    entry->replaces = has_flag(in, KEY_REPLACES, "replaces");
    if (entry->replaces && pattern->kind != TERM_OPERATOR)
        fail(in, from, "only an operator can be replaced");
    vec_push(in->row_mem, &entry->patterns, pattern);
    read_withs(in, notes_at(in, pattern->variable)->below);
}

static uint16_t read_implicit(reader *in, keyword key, variable_kind kind, ir_type type) {
    const syntax *clause = only_clause(in, key);
    if (!clause)
        return RULE_NONE;
    const syntax *name = expect_items(in, clause, 1, 1, key == KEY_MEMORY ? "memory NAME" : "access NAME");
    if (!name->word)
        fail(in, name, "expected a name");
    uint16_t variable = add_unmatched(in, name, name->word, kind);
    infer_fix(&in->draft->pattern_types, variable, type, name);
    return variable;
}

static void read_intrinsic_patterns(reader *in) {
    rule *entry = in->draft->entry;
    clauses_each (clause, in, KEY_TAKES)
        syntax_each (item, clause->first->next)
            vec_push(in->row_mem, &entry->patterns, read_term(in, item).made);
    clauses_each (clause, in, KEY_GIVES)
        syntax_each (item, clause->first->next)
            vec_push(in->row_mem, &entry->gives, add_given(in, item, item));
    entry->memory = read_implicit(in, KEY_MEMORY, VARIABLE_VALUE, IR_STATE);
    entry->access = read_implicit(in, KEY_ACCESS, VARIABLE_CONSTANT, IR_I64);
    uint32_t results = 0;
    clauses_each (clause, in, KEY_TO) {
        results++;
        if (!(in->draft->keywords & KEY(GIVES)))
            vec_push(in->row_mem, &entry->gives, add_given(in, clause, NULL));
    }
    if (entry->call && in->draft->keywords & (KEY(TO) | KEY(EFFECT)))
        fail(in, in->header, "an intrinsic with a 'call' has no 'to' or 'effect'");
    if (!entry->call && results != entry->gives.count)
        fail(in, in->header, "each type in 'gives' needs one 'to': there are %u and %u", entry->gives.count, results);
}

static void read_patterns(reader *in) {
    rule *entry = in->draft->entry;
    const uint64_t with_patterns =
        KEY(FROM) | KEY(WITH) | KEY(OUT) | KEY(TAKES) | (entry->kind == RULE_OPERAND ? KEY(MEANS) : 0);
    vec_each (clause, &in->draft->clauses)
        if ((*clause)->has_label && with_patterns >> clause_keyword(*clause) & 1)
            note_labels(in, *clause);
    clauses_each (clause, in, KEY_LET) {
        const syntax *name = expect_items(in, clause, 2, 2, "let NAME EXPRESSION");
        add_variable(in, name, expect_word(in, name, "a name"), VARIABLE_NUMBER);
    }
    if (is_tile(entry))
        read_tile_patterns(in);
    else if (entry->kind == RULE_DEFINE)
        read_define_patterns(in);
    else if (entry->kind == RULE_INTRINSIC)
        read_intrinsic_patterns(in);
    else
        read_rewrite_patterns(in);
}

/* `for T in i32` is as good as writing i32. */
static void fix_only_choice(reader *in, const syntax *clause) {
    const syntax *name = clause->count == 4 ? clause->first->next : NULL;
    const word *type = name ? name->next->next->word : NULL;
    if (type && type->type && in->draft->type_variables & variable_bit(expect_variable(in, name)))
        infer_fix(&in->draft->pattern_types, name->word->variable, type->type, clause);
}

static void read_clauses(reader *in) {
    rule *entry = in->draft->entry;
    const syntax *call = only_clause(in, KEY_CALL);
    if (call)
        entry->call = expect_string(in, expect_items(in, call, 1, 1, "call \"SYMBOL\""), "a symbol");
    clauses_each (clause, in, KEY_NEEDS)
        read_needs(in, clause);
    read_patterns(in);
    clauses_each (clause, in, KEY_FOR)
        fix_only_choice(in, clause);
    infer_patterns(in, false);
    read_conditions(in);
    infer_patterns(in, true);
    finish_patterns(in);
    clauses_each (clause, in, KEY_EXAMPLE)
        read_example(in, clause);
    variable_set bound = 0;
    entry->guards = order_guards(in, in->draft->nodes, false, &bound);
    if (!is_tile(entry))
        read_results(in);
    vec_keep(in, &entry->guards);
    if (is_tile(entry))
        finish_tile(in);
    if (entry->kind == RULE_DEFINE)
        declare_operator(in);
}

static void finish(reader *in) {
    rule *entry = in->draft->entry;
    entry->variables.items = in->draft->variables;
    entry->variables.count = in->draft->variable_count;
    vec_keep(in, &entry->variables);
    vec_keep(in, &entry->patterns);
    vec_keep(in, &entry->results);
    vec_keep(in, &entry->gives);
    entry->lengths = (uint8_t)rule_find_lengths(in->set, entry);
    vec_push(in->set->mem, &in->set->rules, entry);
    vec_each (name, &in->draft->named)
        (*name)->variable = (*name)->label = RULE_NONE;
}

void read_rule(reader *in, rule_kind kind, syntax_vec clauses) {
    rule_variable variables[RULE_MAX_VARIABLES];
    variable_notes notes[RULE_MAX_VARIABLES];
    type_cell cells[RULE_MAX_VARIABLES];
    rule *entry = arena_alloc_raw(in->set->mem, sizeof *entry);
    *entry = (rule){.kind = kind,
                    .index = in->set->rules.count,
                    .where = {in->path, in->entry_line, 1},
                    .memory = RULE_NONE,
                    .access = RULE_NONE,
                    .same = RULE_NONE};
    draft so_far = {.entry = entry,
                    .clauses = clauses,
                    .variables = variables,
                    .notes = notes,
                    .pattern_types = {in, .cells = {cells, 0, RULE_MAX_VARIABLES}},
                    .result_types.in = in};
    vec_each (clause, &clauses) {
        uint64_t key = (uint64_t)1 << clause_keyword(*clause);
        if (!(allowed_clauses[kind] & key))
            fail_clause(in, *clause);
        so_far.keywords |= key;
    }
    in->draft = &so_far;
    if (kind != RULE_DEFINE)
        read_name(in);
    read_clauses(in);
    finish(in);
    in->draft = NULL;
}
