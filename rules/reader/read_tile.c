/* The clauses of instructions and operands. */
#include "rules/reader/draft.h"

/* Of `NAME:KIND`, gives the kind. */
static const syntax *expect_pair(reader *in, const syntax *item, const char *usage) {
    if (!item->word || !item->type || item->has_hash || item->label)
        fail(in, item, "expected '%s'", usage);
    return item->type;
}

static variable_set nodes_of(const reader *in, const term *pattern) {
    return notes_at(in, pattern->variable)->below;
}

static void read_out(reader *in, const syntax *clause) {
    rule *entry = in->draft->entry;
    const syntax *name = expect_items(in, clause, 2, 2, "out NAME:BANK TERM");
    uint16_t operand_class = expect_operand_class(in, expect_pair(in, name, "NAME:BANK"));
    if (in->set->operand_classes.items[operand_class].kind == OPERAND_CLASS_COMPLEX)
        fail(in, name->type, "a result must be in a bank, and '%s' is a kind of operand", name->type->word->chars);
    if (entry->outputs.count == RULE_MAX_OUTPUTS)
        fail(in, clause, "an instruction may have at most %d results", RULE_MAX_OUTPUTS);
    typed_term meaning = read_term(in, name->next);
    if (operand_class == STATE_OPERAND_CLASS)
        infer_fix(&in->draft->pattern_types, meaning.node, IR_STATE, name->next);
    /* No template mentions a state, so its name may be that of the subterm too. */
    bool is_shared = operand_class == STATE_OPERAND_CLASS && name->word->variable == meaning.made->variable;
    uint16_t variable = add_variable(in, name, is_shared ? NULL : name->word, VARIABLE_REGISTER);
    variable_at(in, variable)->name = name->word->chars;
    variable_at(in, variable)->operand_class = operand_class;
    vec_push(in->row_mem, &entry->outputs, (rule_output){variable, operand_class, .meaning = meaning.made});
}

static void read_means(reader *in, const syntax *clause) {
    uint16_t operand_class = declare_operand_class(in, in->header->first->next, OPERAND_CLASS_COMPLEX);
    const term *meaning = read_term(in, expect_items(in, clause, 1, 1, "means TERM")).made;
    vec_push(in->row_mem, &in->draft->entry->outputs, (rule_output){RULE_NONE, operand_class, .meaning = meaning});
}

static void read_input(reader *in, const syntax *item) {
    uint16_t operand_class = expect_operand_class(in, expect_pair(in, item, "NAME:KIND"));
    uint16_t variable = item->word->variable;
    if (variable == RULE_NONE || !notes_at(in, variable)->pattern)
        fail(in, item, "the input '%s' is in no pattern", item->word->chars);
    if (variable_at(in, variable)->operand_class != RULE_NONE)
        fail(in, item, "'%s' already has an 'in'", item->word->chars);
    variable_at(in, variable)->operand_class = operand_class;
    if (operand_class == STATE_OPERAND_CLASS)
        infer_fix(&in->draft->pattern_types, variable, IR_STATE, item);
    else
        vec_push(in->row_mem, &in->draft->entry->inputs, variable);
}

static variable_set meaning_nodes(const reader *in) {
    variable_set nodes = 0;
    vec_each (output, &in->draft->entry->outputs)
        nodes |= nodes_of(in, output->meaning);
    return nodes;
}

void read_tile_patterns(reader *in) {
    rule *entry = in->draft->entry;
    const syntax *means = only_clause(in, KEY_MEANS);
    if (means)
        read_means(in, means);
    clauses_each (clause, in, KEY_OUT)
        read_out(in, clause);
    if (!entry->outputs.count)
        fail(in, in->header, "%s is missing", entry->kind == RULE_INST ? "an 'out'" : "a 'means'");
    read_withs(in, meaning_nodes(in));
    clauses_each (clause, in, KEY_IN)
        syntax_each (item, clause->first->next)
            read_input(in, item);
    clauses_each (clause, in, KEY_TEMP)
        syntax_each (item, clause->first->next) {
            const word *class_name = expect_word(in, expect_pair(in, item, "NAME:CLASS"), "a register class");
            variable_at(in, add_variable(in, item, item->word, VARIABLE_REGISTER))->register_class = class_name->chars;
        }
}

/* The leaves of a pattern that are not inside a subterm which is itself an input. */
static variable_set exposed_leaves(const reader *in, const term *pattern) {
    if (!pattern->arity || variable_at(in, pattern->variable)->operand_class != RULE_NONE)
        return variable_bit(pattern->variable) & in->draft->leaves;
    variable_set leaves = 0;
    for (uint32_t i = 0; i < pattern->arity; i++)
        leaves |= exposed_leaves(in, pattern->args[i]);
    return leaves;
}

static void operand_class_leaves(reader *in) {
    rule *entry = in->draft->entry;
    variable_set leaves = 0;
    vec_each (output, &entry->outputs) {
        spend(in, notes_at(in, output->meaning->variable)->size);
        leaves |= exposed_leaves(in, output->meaning);
        if (output->meaning->fixed_type == IR_STATE && output->operand_class != STATE_OPERAND_CLASS)
            fail(in, notes_at(in, output->meaning->variable)->where, "a state must go to the bank 'state'");
    }
    variables_each (leaf, leaves) {
        rule_variable *variable = variable_at(in, leaf);
        const variable_notes *notes = notes_at(in, leaf);
        if (notes->pattern->fixed_type == IR_STATE) {
            if (variable->operand_class != RULE_NONE && variable->operand_class != STATE_OPERAND_CLASS)
                fail(in, notes->where, "'%s' is a state, so it cannot be in a register", variable->name);
            variable->operand_class = STATE_OPERAND_CLASS;
            vec_push(in->row_mem, &entry->inputs, leaf);
        } else if (variable->kind == VARIABLE_VALUE && variable->operand_class == RULE_NONE) {
            fail(in, notes->where, "'%s' has no 'in' to say where it must be", variable->name ? variable->name : "_");
        }
    }
}

static void read_cost(reader *in, const syntax *clause) {
    const syntax *name = expect_items(in, clause, 1, 2, "cost TIMING [COUNT]");
    rule_cost cost = {expect_timing(in, name), name->next ? read_expr(in, name->next, NULL) : NULL};
    if (cost.count && is_number(cost.count) && cost.count->number < 0)
        fail(in, name->next, "a count cannot be negative");
    if (cost.count)
        in->draft->printed |= variables_read(in, cost.count);
    vec_push(in->row_mem, &in->draft->entry->costs, cost);
}

static const expr *read_figure(reader *in, const syntax *item) {
    const expr *figure = read_expr(in, item, NULL);
    if (is_number(figure) && figure->number < 0)
        fail(in, item, "this cannot be negative");
    in->draft->printed |= variables_read(in, figure);
    return figure;
}

static void read_bytes(reader *in, const syntax *clause) {
    const syntax *size = expect_items(in, clause, 1, 2, "bytes SIZE [PERCENT]");
    in->draft->entry->bytes = read_figure(in, size);
    in->draft->entry->percent = size->next ? read_figure(in, size->next) : NULL;
}

static void read_field(reader *in, const syntax *clause) {
    rule *entry = in->draft->entry;
    const syntax *name = expect_items(in, clause, 2, 2, "field NAME \"TEXT\"");
    rule_template field = read_template(in, name->next, expect_word(in, name, "the name of a field"));
    spend(in, entry->fields.count);
    vec_each (earlier, &entry->fields)
        if (earlier->name == field.name)
            fail(in, name, "there are two fields named '%s'", field.name);
    vec_push(in->row_mem, &entry->fields, field);
}

static void read_clobbers(reader *in, const syntax *clause) {
    syntax_each (item, clause->first->next) {
        uint16_t operand_class = expect_operand_class(in, item);
        if (in->set->operand_classes.items[operand_class].kind != OPERAND_CLASS_PHYSICAL)
            fail(in, item, "'%s' is not a physical bank", item->word->chars);
        in->draft->entry->clobbers |= (uint64_t)1 << operand_class;
    }
}

static uint16_t expect_input(reader *in, const syntax *name) {
    uint16_t variable = expect_variable(in, name);
    if (variable_at(in, variable)->operand_class == RULE_NONE || !notes_at(in, variable)->pattern)
        fail(in, name, "'%s' is not an input", name->word->chars);
    return variable;
}

static void read_code(reader *in) {
    rule *entry = in->draft->entry;
    clauses_each (clause, in, KEY_EMIT)
        syntax_each (line, expect_items(in, clause, 1, UINT32_MAX, "emit \"LINE\""))
            vec_push(in->row_mem, &entry->lines, read_template(in, line, NULL));
    const syntax *same = only_clause(in, KEY_SAME);
    if (same)
        entry->same = expect_input(in, expect_items(in, same, 1, 1, "same NAME"));
    clauses_each (clause, in, KEY_DESTROYS)
        syntax_each (name, clause->first->next)
            entry->destroys |= variable_bit(expect_input(in, name));
    int ways = (entry->lines.count > 0) + (same != NULL) + (entry->call != NULL);
    if (ways > 1)
        fail(in, in->header, "'emit', 'same' and 'call' exclude each other");
    vec_each (output, &entry->outputs)
        if (!ways && entry->kind == RULE_INST && output->operand_class != STATE_OPERAND_CLASS)
            fail(in, in->header, "an 'emit', 'same' or 'call' is missing");
}

/* Joins other outputs until every leaf is bound. Gives the nodes that are then matched. */
static variable_set join_outputs(reader *in, rule_output *output) {
    const rule *entry = in->draft->entry;
    variable_set matched = nodes_of(in, output->meaning);
    variable_set leaves = meaning_nodes(in) & in->draft->leaves;
    while (leaves & ~matched) {
        variable_set before = matched;
        for (uint32_t i = 0; i < entry->outputs.count; i++) {
            variable_set nodes = nodes_of(in, entry->outputs.items[i].meaning);
            if (nodes & leaves & ~matched && has_value(in, nodes & matched)) {
                output->joins |= (uint8_t)(1U << i);
                matched |= nodes;
            }
        }
        if (matched == before)
            fail(in, notes_at(in, output->variable)->where,
                 "this result must share a variable, other than a constant, with those that bind the other inputs");
    }
    vec_each (pattern, &entry->patterns)
        matched |= nodes_of(in, *pattern);
    return matched;
}

static void order_output(reader *in, rule_output *output) {
    variable_set matched = join_outputs(in, output);
    if (matched == in->draft->nodes) {
        output->guards = in->draft->entry->guards;
        return;
    }
    variable_set bound = 0;
    output->guards = order_guards(in, matched, false, &bound);
    vec_keep(in, &output->guards);
    variables_each (variable, in->draft->printed & ~bound)
        fail(in, notes_at(in, variable)->where, "a template or a cost uses this, but a match of '%s' would not bind it",
             variable_at(in, output->variable)->name);
}

static void order_leaves(reader *in) {
    rule *entry = in->draft->entry;
    variable_set bound = 0;
    variable_set leaves = in->draft->leaves;
    vec_each (input, &entry->inputs)
        leaves |= variable_bit(*input);
    entry->leaf_guards = order_guards(in, leaves, true, &bound);
    vec_keep(in, &entry->leaf_guards);
}

void finish_tile(reader *in) {
    rule *entry = in->draft->entry;
    operand_class_leaves(in);
    read_code(in);
    clauses_each (clause, in, KEY_FIELD)
        read_field(in, clause);
    clauses_each (clause, in, KEY_COST)
        read_cost(in, clause);
    const syntax *bytes = only_clause(in, KEY_BYTES);
    if (bytes)
        read_bytes(in, bytes);
    entry->flushes = has_flag(in, KEY_FLUSHES, "flushes");
    clauses_each (clause, in, KEY_CLOBBERS)
        read_clobbers(in, clause);
    vec_each (output, &entry->outputs)
        order_output(in, output);
    order_leaves(in);
    vec_keep(in, &entry->inputs);
    vec_keep(in, &entry->outputs);
    vec_keep(in, &entry->lines);
    vec_keep(in, &entry->fields);
    vec_keep(in, &entry->costs);
    const rule **first = &in->names->first_operands[entry->outputs.items[0].operand_class];
    if (entry->kind == RULE_OPERAND && !*first)
        *first = entry;
}
