/* What patterns and results have in common: operators, abbreviations, labels and annotations. */
#include "rules/reader/draft.h"

static typed_term read_item(reader *in, const syntax *item, const scope *within, bool is_constant);

static int flag_number(const char *name, size_t length) {
    for (int i = 0; i < IR_FLAG_COUNT; i++)
        if (strlen(ir_flag_names[i]) == length && memcmp(ir_flag_names[i], name, length) == 0)
            return i;
    return -1;
}

/* An operator or an abbreviation, after which `.flag`s may follow. */
static const word *find_head(reader *in, const syntax *head, ir_flags *flags) {
    if (!head->word || head->has_hash || head->label)
        fail(in, head, "expected an operator");
    const word *name = head->word;
    const char *chars = name->chars;
    for (size_t length = name->length; !name || (name->op == RULE_NONE && !name->term);) {
        const char *dot = memrchr(chars, '.', length);
        int flag = dot ? flag_number(dot + 1, length - (size_t)(dot + 1 - chars)) : -1;
        if (flag < 0)
            fail(in, head, "unknown operator%s '%s'%s", dot ? " or flag in" : "", chars,
                 head->word->function ? ": a term reaches that function through '#(...)'" : "");
        *flags |= (ir_flags)(1U << flag);
        length = (size_t)(dot - chars);
        name = word_find(in->names, chars, length);
    }
    return name;
}

static void check_arity(reader *in, const syntax *list, const word *name) {
    uint32_t arity = name->term ? name->term->arity : in->set->operators.items[name->op].info.arity;
    if (list->count - 1 != arity)
        fail(in, list, "'%s' takes %u operand%s, not %u", name->chars, arity, arity == 1 ? "" : "s", list->count - 1);
}

/* Only the operators can be checked before the abbreviation is used. Its own operands may be expressions. */
static void check_body(reader *in, const syntax *item, const scope *within) {
    if (!item->first || item->has_hash || scope_parameter(within, item->first) >= 0)
        return;
    ir_flags flags = 0;
    const word *name = find_head(in, item->first, &flags);
    check_arity(in, item, name);
    syntax_each (operand, name->term ? NULL : item->first->next)
        check_body(in, operand, within);
}

void declare_term(reader *in, const syntax *name, const abbreviation *written) {
    if (name->word->term || name->word->op != RULE_NONE)
        fail(in, name, "there is already an operator or a term '%s'", name->word->chars);
    check_body(in, written->body, &(scope){.of = written});
    name->word->term = written;
}

static void annotate(reader *in, typed_term subject, const syntax *type, const scope *within) {
    if (!type)
        return;
    if (in->draft->reads_results)
        infer_give(&in->draft->result_types, subject.node, read_expr(in, type, within), type);
    else
        pattern_annotate(in, subject.made->variable, type, within);
}

static void check_usable(reader *in, const syntax *list, ir_op op) {
    if (op == IR_EITHER && !(in->draft->reads_results && in->draft->entry->kind == RULE_REFINE))
        fail(in, list, "only the result of a 'refine' may use 'either'");
    if (op == IR_CONST || op == IR_INPUT || (op >= IR_PARAMETER && op <= IR_RESULT))
        fail(in, list, "no rule may use '%s'", ir_ops[op].name);
}

static typed_term read_operator(reader *in, const syntax *list, const scope *within, ir_op op) {
    check_usable(in, list, op);
    bool in_result = in->draft->reads_results;
    term shape = {.kind = TERM_OPERATOR, .op = op, .variable = RULE_NONE};
    type_node nodes[1 + IR_MAX_ARITY];
    syntax_each (item, list->first->next) {
        typed_term operand = read_item(in, item, within, false);
        shape.args[shape.arity++] = operand.made;
        nodes[shape.arity] = operand.node;
    }
    typed_term made = in_result ? result_operator(in, list, &shape) : pattern_operator(in, list, &shape);
    nodes[0] = made.node;
    infer_operator(in_result ? &in->draft->result_types : &in->draft->pattern_types, op, nodes, list);
    return made;
}

static typed_term expand(reader *in, const syntax *list, const scope *within, const abbreviation *written) {
    scope *inner = ARENA_NEW(in->row_mem, scope);
    *inner = (scope){written, list->first->next, within, .patterns = ARENA_ARRAY(in->row_mem, term *, written->arity)};
    if (!within)
        in->site = list->text.start;
    return read_item(in, written->body, inner, false);
}

static typed_term read_list(reader *in, const syntax *list, const scope *within) {
    if (!list->first)
        fail(in, list, "expected an operator in the parentheses");
    const scope *outer = within;
    const syntax *head = list->first;
    if (head->word && head->word->op == RULE_NONE && !head->word->term)
        head = scope_resolve(&outer, head);
    ir_flags flags = 0;
    const word *name = find_head(in, head, &flags);
    check_arity(in, list, name);
    typed_term made = name->term ? expand(in, list, within, name->term) : read_operator(in, list, within, name->op);
    if (flags && (in->draft->reads_results || in->draft->entry->kind != RULE_REFINE ||
                  in->draft->entry->patterns.count || !made.made->arity))
        fail(in, head, "flags are allowed only on the operators in the 'from' of a 'refine'");
    made.made->flags |= flags;
    annotate(in, made, list->first->type, within);
    return made;
}

/* A parameter that is used twice in a pattern is one subterm. A literal is not: it may be at two types. */
static typed_term read_argument(reader *in, const scope *within, int parameter, bool is_constant) {
    term **shared = &within->patterns[parameter];
    if (*shared && !is_constant)
        return (typed_term){*shared, (*shared)->variable};
    typed_term made = read_item(in, scope_argument(within, parameter), within->outer, is_constant);
    if (!in->draft->reads_results && (made.made->kind == TERM_OPERATOR || in->draft->leaves & variable_bit(made.node)))
        *shared = made.made;
    return made;
}

static typed_term read_name(reader *in, const syntax *item, const scope *within, bool is_constant) {
    const word *name = item->word;
    if (name->variable == RULE_NONE && name->label != RULE_NONE) {
        const label *named = &in->draft->labels.items[name->label];
        if (named->is_open)
            fail(in, item, "'%s' is used inside the subterm that it names", name->chars);
        return read_item(in, named->item, named->within, false);
    }
    bool names_number = name->variable != RULE_NONE && variable_at(in, name->variable)->kind == VARIABLE_NUMBER;
    if (!in->draft->reads_results)
        return name->numeral || names_number ? pattern_literal(in, item, within) : pattern_name(in, item, is_constant);
    if (name->numeral || names_number || is_constant)
        return result_constant(in, item, within);
    return result_name(in, item, expect_variable(in, item));
}

static typed_term read_unlabelled(reader *in, const syntax *item, const scope *within, bool is_constant) {
    is_constant |= item->has_hash;
    int parameter = scope_parameter(within, item);
    if (parameter >= 0)
        return read_argument(in, within, parameter, is_constant);
    if (item->kind == SYNTAX_STRING)
        fail(in, item, "expected a term, not a string");
    if (item->word)
        return read_name(in, item, within, is_constant);
    if (!is_constant)
        return read_list(in, item, within);
    return in->draft->reads_results ? result_constant(in, item, within) : pattern_literal(in, item, within);
}

static void add_label(reader *in, const syntax *item, const scope *within) {
    if (item->label->label != RULE_NONE)
        return;
    if (in->draft->labels.count == RULE_MAX_VARIABLES)
        fail(in, item, "an entry may name at most %d subterms", RULE_MAX_VARIABLES);
    item->label->label = (uint16_t)in->draft->labels.count;
    vec_push(in->row_mem, &in->draft->labels, (label){.item = item, .within = within});
    vec_push(in->row_mem, &in->draft->named, item->label);
}

void note_labels(reader *in, const syntax *item) {
    if (item->label)
        add_label(in, item, NULL);
    syntax_each (inner, item->has_label ? item->first : NULL)
        note_labels(in, inner);
}

static bool same_text(span a, span b) {
    return span_length(a) == span_length(b) && memcmp(a.start, b.start, span_length(a)) == 0;
}

static typed_term read_labelled(reader *in, const syntax *item, const scope *within, bool is_constant) {
    add_label(in, item, within);
    word *name = item->label;
    const label first = in->draft->labels.items[name->label];
    if (first.is_open || first.within != within || !same_text(first.item->text, item->text))
        fail(in, item, "'%s' names two different subterms", name->chars);
    if (first.is_read && name->variable != RULE_NONE) {
        if (in->draft->reads_results)
            return result_name(in, item, name->variable);
        return (typed_term){notes_at(in, name->variable)->pattern, name->variable};
    }
    in->draft->labels.items[name->label].is_open = true;
    typed_term made = read_unlabelled(in, item, within, is_constant);
    in->draft->labels.items[name->label] = (label){first.item, first.within, .is_read = true};
    if (in->draft->reads_results)
        result_label(in, item, made);
    else
        name_variable(in, item, name, made.made->variable);
    return made;
}

static typed_term read_item(reader *in, const syntax *item, const scope *within, bool is_constant) {
    descend(in, item);
    typed_term made =
        item->label ? read_labelled(in, item, within, is_constant) : read_unlabelled(in, item, within, is_constant);
    annotate(in, made, item->type, within);
    ascend(in);
    return made;
}

typed_term read_term(reader *in, const syntax *item) {
    return read_item(in, item, NULL, false);
}

void check_kind(reader *in, const term *node, const syntax *item) {
    if (node->kind != TERM_OPERATOR || node->op >= IR_GENERIC_OPS || !node->arity)
        return;
    ir_typing typing = ir_ops[node->op].typing;
    ir_type type = node->args[0]->fixed_type;
    bool needs_int = typing == TYPING_INT || typing == TYPING_INT_TEST;
    bool needs_float = typing == TYPING_FLOAT || typing == TYPING_FLOAT_TEST;
    if (type && ((needs_int && !ir_is_int(type)) || (needs_float && !ir_is_float(type))))
        fail(in, item, "'%s' works on %s, not on %s", ir_ops[node->op].name, needs_int ? "integers" : "floats",
             ir_type_name(type).chars);
}
