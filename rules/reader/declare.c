/* Entries that have no patterns, and the choice between the kinds of entry. */
#include "rules/reader/draft.h"

enum { DEFAULT_BYTES = 4, MAX_TIMINGS = 4096, MAX_TIMING_BYTES = 1 << 16 };

void fail_clause(reader *in, const syntax *clause) {
    const word *name = expect_word(in, clause->first, "the name of a clause");
    fail(in, clause, "'%s' is not a clause of this kind of entry", name->chars);
}

uint16_t expect_feature(reader *in, const syntax *item, const word *name) {
    if (name->feature == RULE_NONE)
        fail(in, item, "unknown feature '%s'", name->chars);
    return name->feature;
}

uint16_t expect_operand_class(reader *in, const syntax *item) {
    const word *name = expect_word(in, item, "a bank or a kind of operand");
    if (name->operand_class == RULE_NONE)
        fail(in, item, "unknown bank or kind of operand '%s'", name->chars);
    return name->operand_class;
}

uint16_t expect_timing(reader *in, const syntax *item) {
    const word *name = expect_word(in, item, "a timing class");
    if (name->timing == RULE_NONE)
        fail(in, item, "unknown timing class '%s'", name->chars);
    return name->timing;
}

uint16_t declare_operand_class(reader *in, const syntax *item, operand_class_kind kind) {
    word *name = item->word;
    if (name->operand_class != RULE_NONE) {
        if (kind != OPERAND_CLASS_COMPLEX ||
            in->set->operand_classes.items[name->operand_class].kind != OPERAND_CLASS_COMPLEX)
            fail(in, item, "there is already a bank or a kind of operand '%s'", name->chars);
        return name->operand_class;
    }
    if (in->set->operand_classes.count == RULE_MAX_OPERAND_CLASSES)
        fail(in, item, "there may be at most %d banks and kinds of operand", RULE_MAX_OPERAND_CLASSES);
    name->operand_class = (uint16_t)in->set->operand_classes.count;
    vec_push(in->set->mem, &in->set->operand_classes, (rule_operand_class){.name = name->chars, .kind = kind});
    return name->operand_class;
}

static const syntax *entry_name(reader *in, const char *usage) {
    const syntax *name = expect_items(in, in->header, 1, 1, usage);
    expect_word(in, name, "a name");
    return name;
}

static const char *word_or_string(reader *in, const syntax *item, const char *what) {
    return item->kind == SYNTAX_STRING ? expect_string(in, item, what) : expect_word(in, item, what)->chars;
}

static register_class read_class(reader *in, const syntax *clause) {
    const syntax *name = expect_items(in, clause, 2, 3, "class NAME BITS [CONDITION]");
    register_class made = {.name = word_or_string(in, name, "a register class")};
    made.bits = expect_count(in, name->next, IR_MAX_TYPE_BITS, "a number of bits");
    made.condition = name->next->next ? read_expr(in, name->next->next, NULL) : NULL;
    return made;
}

static void read_bank(reader *in, syntax_vec clauses) {
    uint16_t index = declare_operand_class(in, entry_name(in, "bank NAME"), OPERAND_CLASS_BANK);
    rule_operand_class *bank = &in->set->operand_classes.items[index];
    vec_each (clause, &clauses) {
        switch (clause_keyword(*clause)) {
        case KEY_CLASS: vec_push(in->set->mem, &bank->classes, read_class(in, *clause)); break;
        case KEY_PHYSICAL:
            expect_items(in, *clause, 0, 0, "physical");
            bank->kind = OPERAND_CLASS_PHYSICAL;
            break;
        default: fail_clause(in, *clause);
        }
    }
}

static void read_probe(reader *in, rule_feature *feature, const syntax *clause) {
    uint32_t probe = expect_count(in, expect_items(in, clause, 1, 1, "probe WORD"), UINT32_MAX, "an instruction word");
    if (feature->has_probe && feature->probe != probe)
        fail(in, clause, "this feature already has another probe");
    feature->has_probe = true;
    feature->probe = probe;
}

static void read_feature(reader *in, syntax_vec clauses) {
    word *name = entry_name(in, "feature NAME")->word;
    if (name->feature == RULE_NONE) {
        if (in->set->features.count == RULE_MAX_FEATURES)
            fail(in, in->header, "there may be at most %d features", RULE_MAX_FEATURES);
        name->feature = (uint16_t)in->set->features.count;
        vec_push(in->set->mem, &in->set->features, (rule_feature){.name = name->chars});
    }
    rule_feature *feature = &in->set->features.items[name->feature];
    vec_each (clause, &clauses) {
        switch (clause_keyword(*clause)) {
        case KEY_PROBE: read_probe(in, feature, *clause); break;
        case KEY_CPUS:
            syntax_each (cpu, expect_items(in, *clause, 1, UINT32_MAX, "cpus PREFIX ..."))
                vec_push(in->set->mem, &feature->cpus, word_or_string(in, cpu, "a processor"));
            break;
        default: fail_clause(in, *clause);
        }
    }
}

static void read_timing(reader *in, syntax_vec clauses) {
    const syntax *name = entry_name(in, "timing NAME");
    if (name->word->timing != RULE_NONE)
        fail(in, name, "there is already a timing class '%s'", name->word->chars);
    if (in->set->timings.count == MAX_TIMINGS)
        fail(in, name, "there may be at most %d timing classes", MAX_TIMINGS);
    rule_timing made = {.name = name->word->chars, .bytes = UINT32_MAX, .over = RULE_NONE};
    vec_each (each, &clauses) {
        const syntax *clause = *each;
        switch (clause_keyword(clause)) {
        case KEY_SAMPLE:
            made.sample = expect_string(in, expect_items(in, clause, 1, 1, "sample \"ASSEMBLY\""), "assembly");
            break;
        case KEY_BYTES:
            made.bytes = expect_count(in, expect_items(in, clause, 1, 1, "bytes N"), MAX_TIMING_BYTES, "a size");
            break;
        case KEY_OVER: made.over = expect_timing(in, expect_items(in, clause, 1, 1, "over TIMING")); break;
        default: fail_clause(in, clause);
        }
    }
    if (made.bytes == UINT32_MAX)
        made.bytes = made.over == RULE_NONE ? DEFAULT_BYTES : 0;
    name->word->timing = (uint16_t)in->set->timings.count;
    vec_push(in->set->mem, &in->set->timings, made);
}

static void read_parameters(reader *in, abbreviation *made, const syntax *first) {
    syntax_each (item, first) {
        const word *name = expect_word(in, item, "the name of a parameter");
        if (name->numeral)
            fail(in, item, "expected the name of a parameter");
        if (scope_parameter(&(scope){.of = made}, item) >= 0)
            fail(in, item, "there are two parameters named '%s'", name->chars);
        if (made->arity == RULE_MAX_PARAMETERS)
            fail(in, item, "there may be at most %d parameters", RULE_MAX_PARAMETERS);
        made->parameters[made->arity++] = name;
    }
}

/* The body follows the head, on its line or on a later one. */
static void read_abbreviation(reader *in, keyword kind, syntax_vec clauses) {
    const char *usage =
        kind == KEY_TERM ? "term (NAME PARAMETER ...) TERM" : "function (NAME PARAMETER ...) EXPRESSION";
    const syntax *head = expect_items(in, in->header, 1, 2, usage);
    abbreviation *made = ARENA_NEW(in->set->mem, abbreviation);
    made->body = head->next;
    vec_each (clause, &clauses) {
        if (made->body || (*clause)->count > 1)
            fail(in, *clause, "too much here: expected '%s'", usage);
        made->body = (*clause)->first;
    }
    if (!head->first || !made->body)
        fail(in, head, "expected '%s'", usage);
    expect_word(in, head->first, "a name");
    read_parameters(in, made, head->first->next);
    if (kind == KEY_TERM)
        declare_term(in, head->first, made);
    else
        declare_function(in, head->first, made);
}

static void read_version(reader *in) {
    if (clause_keyword(in->header) != KEY_VERSION)
        fail(in, in->header, "a rule file must start with 'version %d'", LANGUAGE_VERSION);
    const syntax *item = expect_items(in, in->header, 1, 1, "version NUMBER");
    const word *version = expect_word(in, item, "the number of a version");
    if (version->numeral != NUMERAL_INTEGER || version->number < 1)
        fail(in, item, "expected the number of a version");
    if (version->number > LANGUAGE_VERSION)
        fail(in, item, "version %s is newer than this eqsel, which reads version %d", version->chars, LANGUAGE_VERSION);
    in->has_version = true;
}

static void read_one_line(reader *in, keyword kind, syntax_vec clauses) {
    if (!in->has_version || kind == KEY_VERSION) {
        read_version(in);
    } else if (kind == KEY_TABLE) {
        declare_table(in, in->header);
    } else {
        const syntax *path = expect_items(in, in->header, 1, 1, "include \"PATH\"");
        include_file(in, path, expect_string(in, path, "a path"));
    }
    if (clauses.count)
        fail_clause(in, clauses.items[0]);
}

void read_entry(reader *in, syntax_vec clauses) {
    keyword kind = clause_keyword(in->header);
    clauses.items++;
    clauses.count--;
    switch (in->has_version ? kind : KEY_VERSION) {
    case KEY_VERSION:
    case KEY_INCLUDE:
    case KEY_TABLE: read_one_line(in, kind, clauses); break;
    case KEY_FUNCTION:
    case KEY_TERM: read_abbreviation(in, kind, clauses); break;
    case KEY_BANK: read_bank(in, clauses); break;
    case KEY_FEATURE: read_feature(in, clauses); break;
    case KEY_TIMING: read_timing(in, clauses); break;
    case KEY_RULE: read_rule(in, RULE_OPTIONAL, clauses); break;
    case KEY_LOWER: read_rule(in, RULE_LOWER, clauses); break;
    case KEY_EXPAND: read_rule(in, RULE_EXPAND, clauses); break;
    case KEY_REFINE: read_rule(in, RULE_REFINE, clauses); break;
    case KEY_INTRINSIC: read_rule(in, RULE_INTRINSIC, clauses); break;
    case KEY_DEFINE: read_rule(in, RULE_DEFINE, clauses); break;
    case KEY_INST: read_rule(in, RULE_INST, clauses); break;
    case KEY_OPERAND: read_rule(in, RULE_OPERAND, clauses); break;
    default: {
        const syntax *first = in->header->first ? in->header->first : in->header;
        const word *name = expect_word(in, first, "the kind of an entry");
        in->header = NULL;
        fail(in, first, "unknown kind of entry '%s'%s", name->chars, kind ? ": a clause must be indented" : "");
    }
    }
}
