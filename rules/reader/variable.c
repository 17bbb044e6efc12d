/* A rule's variables, and what expressions may ask of them. */
#include "rules/reader/draft.h"

#include <ctype.h>

void name_variable(reader *in, const syntax *item, word *name, uint16_t variable) {
    if (!name || strcmp(name->chars, "_") == 0)
        return;
    if (!isalpha((unsigned char)name->chars[0]) && name->chars[0] != '_')
        fail(in, item, "'%s' is neither a name nor a number%s", name->chars,
             name->chars[0] == '<' ? ", and no 'each' has such a column" : " of at most 128 bits");
    if (name->variable != RULE_NONE)
        fail(in, item, "the name '%s' is already in use", name->chars);
    name->variable = variable;
    vec_push(in->row_mem, &in->draft->named, name);
    if (!variable_at(in, variable)->name)
        variable_at(in, variable)->name = name->chars;
}

uint16_t add_variable(reader *in, const syntax *item, word *name, variable_kind kind) {
    draft *so_far = in->draft;
    if (so_far->variable_count == RULE_MAX_VARIABLES)
        fail(in, item, "an entry may have at most %d names and pattern nodes", RULE_MAX_VARIABLES);
    uint16_t variable = so_far->variable_count++;
    so_far->variables[variable] = (rule_variable){.kind = (uint8_t)kind, .operand_class = RULE_NONE};
    so_far->notes[variable] = (variable_notes){.where = item};
    infer_node(&so_far->pattern_types);
    name_variable(in, item, name, variable);
    return variable;
}

void fail_unbound(reader *in, const syntax *item) {
    const char *name = item->label ? item->label->chars : item->word->chars;
    if (isdigit((unsigned char)name[name[0] == '-']))
        fail(in, item, "'%s' is not a number of at most 128 bits", name);
    text bound = {.mem = in->row_mem};
    for (uint32_t i = 0; in->draft && i < in->draft->variable_count; i++)
        if (variable_at(in, i)->name)
            text_printf(&bound, "%s'%s'", bound.length ? ", " : "; the entry binds ", variable_at(in, i)->name);
    fail(in, item, "'%s' is not bound%s", name, text_string(&bound));
}

uint16_t expect_variable(reader *in, const syntax *item) {
    if (!item->word)
        fail(in, item, "expected a variable");
    if (item->word->variable == RULE_NONE)
        fail_unbound(in, item);
    return item->word->variable;
}

const expr *matched_type(reader *in, uint16_t variable) {
    ir_type fixed = infer_fixed(&in->draft->pattern_types, variable);
    if (fixed)
        return make_number(in, fixed);
    variable_notes *notes = notes_at(in, variable);
    if (!notes->type_of)
        notes->type_of = make_leaf(in, EXPR_PROPERTY, BUILTIN_TYPE, variable);
    return notes->type_of;
}

const expr *type_from(reader *in, uint16_t variable, variable_set sources) {
    inference *types = &in->draft->pattern_types;
    if (infer_fixed(types, variable))
        return matched_type(in, variable);
    variable_set sharing[PART_COUNT] = {0};
    for (type_part part = 0; part < PART_COUNT; part++) {
        type_node root = infer_root(types, part, variable);
        variables_each (other, sources)
            if (infer_root(types, part, other) == root)
                sharing[part] |= variable_bit(other);
    }
    if (sharing[PART_SHAPE] & sharing[PART_LANE])
        return matched_type(in, first_variable(sharing[PART_SHAPE] & sharing[PART_LANE]));
    part_class parts[PART_COUNT];
    for (type_part part = 0; part < PART_COUNT; part++)
        parts[part] = (part_class){.fixed = infer_fixed_part(types, part, variable),
                                   .source = sharing[part] ? matched_type(in, first_variable(sharing[part])) : NULL};
    return compose_type(in, &parts[PART_SHAPE], &parts[PART_LANE]);
}

const expr *variable_type(reader *in, uint16_t variable) {
    /* Every match of a tile binds its leaves, but not each binds every operator. */
    const expr *type = is_tile(in->draft->entry) ? type_from(in, variable, in->draft->leaves) : NULL;
    return type ? type : type_from(in, variable, in->draft->nodes);
}

const expr *variable_number(reader *in, const syntax *item, uint16_t variable) {
    const rule_variable *declared = variable_at(in, variable);
    variable_notes *notes = notes_at(in, variable);
    if (declared->kind == VARIABLE_VALUE || declared->kind == VARIABLE_REGISTER)
        fail(in, item, "'%s' is not known while compiling: a pattern matches a constant with '#%s'", declared->name,
             declared->name);
    if (in->draft->type_variables & variable_bit(variable)) {
        if (in->draft->reads_results || infer_fixed(&in->draft->pattern_types, variable))
            return variable_type(in, variable);
    } else if (declared->kind == VARIABLE_NUMBER && !notes->number) {
        fail(in, item, "'%s' is used before its 'let'", declared->name);
    }
    if (!notes->number)
        notes->number = make_leaf(in, EXPR_VARIABLE, 0, variable);
    return notes->number;
}

static const expr *result_property(reader *in, const syntax *item, expr_builtin builtin, uint16_t variable) {
    const char *name = variable_at(in, variable)->name;
    if (builtin != BUILTIN_TYPE)
        fail(in, item, "'%s' is part of a result, so only its type is known", name);
    infer_solve(&in->draft->result_types, true);
    const expr *type = infer_type(&in->draft->result_types, notes_at(in, variable)->result_node);
    if (!type)
        fail(in, item, "the type of '%s' is not known yet: write it on that subterm", name);
    return type;
}

const expr *variable_property(reader *in, const syntax *item, expr_builtin builtin, uint16_t variable) {
    const rule_variable *declared = variable_at(in, variable);
    if (in->draft->result_names & variable_bit(variable))
        return result_property(in, item, builtin, variable);
    if (!(in->draft->nodes & variable_bit(variable)))
        fail(in, item, "'%s' is not a value that a pattern matches", declared->name);
    if (builtin == BUILTIN_SIGNED && declared->kind != VARIABLE_CONSTANT)
        fail(in, item, "'signed' takes a constant, and '%s' is not one", declared->name);
    return builtin == BUILTIN_TYPE ? variable_type(in, variable) : make_leaf(in, EXPR_PROPERTY, builtin, variable);
}

variable_set variables_read(reader *in, const expr *formula) {
    spend(in, 1);
    if (formula->kind == EXPR_VARIABLE || formula->kind == EXPR_PROPERTY)
        return variable_bit(formula->index);
    variable_set read = 0;
    for (uint32_t i = 0; i < formula->arg_count; i++)
        read |= variables_read(in, formula->args[i]);
    return read;
}

bool has_value(const reader *in, variable_set variables) {
    variables_each (variable, variables)
        if (variable_at(in, variable)->kind == VARIABLE_VALUE)
            return true;
    return false;
}
