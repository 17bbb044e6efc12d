/* The nodes of patterns, their types, and what their literals demand. */
#include "rules/reader/draft.h"

static typed_term add_node(reader *in, const syntax *item, word *name, const term *shape) {
    uint16_t variable = add_variable(in, item, name, shape->kind == TERM_CONSTANT ? VARIABLE_CONSTANT : VARIABLE_VALUE);
    variable_notes *notes = notes_at(in, variable);
    notes->pattern = arena_alloc_raw(in->set->mem, sizeof *shape);
    *notes->pattern = *shape;
    notes->pattern->variable = variable;
    notes->below = variable_bit(variable);
    notes->size = 1;
    in->draft->nodes |= notes->below;
    return (typed_term){notes->pattern, variable};
}

typed_term pattern_name(reader *in, const syntax *item, bool is_constant) {
    uint16_t variable = item->word->variable;
    if (variable == RULE_NONE) {
        variable = add_node(in, item, item->word, &(term){.kind = TERM_VARIABLE}).made->variable;
        in->draft->leaves |= variable_bit(variable);
    }
    term *made = notes_at(in, variable)->pattern;
    if (!made || (is_constant && made->kind == TERM_OPERATOR))
        fail(in, item, "the name '%s' is already in use", item->word->chars);
    if (is_constant) {
        made->kind = TERM_CONSTANT;
        variable_at(in, variable)->kind = VARIABLE_CONSTANT;
    }
    return (typed_term){made, variable};
}

typed_term pattern_literal(reader *in, const syntax *item, const scope *within) {
    typed_term made = add_node(in, item, NULL, &(term){.kind = TERM_CONSTANT});
    vec_push(in->row_mem, &in->draft->literals, (deferred_item){made.made->variable, item, within, NULL});
    return made;
}

typed_term pattern_operator(reader *in, const syntax *item, const term *shape) {
    typed_term made = add_node(in, item, NULL, shape);
    variable_notes *notes = notes_at(in, made.node);
    for (uint32_t i = 0; i < shape->arity; i++) {
        notes->below |= notes_at(in, shape->args[i]->variable)->below;
        notes->size += notes_at(in, shape->args[i]->variable)->size;
    }
    if (notes->size > MAX_TERM_NODES)
        fail(in, item, "this pattern has more than %d nodes when it is written out", MAX_TERM_NODES);
    if (shape->op == IR_RETURNED && shape->args[0]->op == IR_RMW)
        infer_same(&in->draft->pattern_types, made.node, shape->args[0]->args[2]->variable, item);
    return made;
}

void pattern_annotate(reader *in, uint16_t variable, const syntax *type, const scope *within) {
    draft *so_far = in->draft;
    type = scope_resolve(&within, type);
    word *name = type->word;
    if (name && name->type) {
        infer_fix(&so_far->pattern_types, variable, name->type, type);
    } else if (name && name->variable == RULE_NONE) {
        uint16_t bound = add_variable(in, type, name, VARIABLE_NUMBER);
        so_far->type_variables |= variable_bit(bound);
        infer_same(&so_far->pattern_types, bound, variable, type);
    } else if (name && so_far->type_variables & variable_bit(name->variable)) {
        so_far->repeats_type = true;
        infer_same(&so_far->pattern_types, name->variable, variable, type);
    } else {
        vec_push(in->row_mem, &so_far->annotations, (deferred_item){variable, type, within, NULL});
    }
}

static bool uses_let(reader *in, const syntax *item, const scope *within) {
    item = scope_resolve(&within, item);
    descend(in, item);
    uint16_t variable = item->word ? item->word->variable : RULE_NONE;
    bool found = variable != RULE_NONE && variable_at(in, variable)->kind == VARIABLE_NUMBER &&
                 !(in->draft->type_variables & variable_bit(variable));
    syntax_each (inner, item->first)
        found = found || uses_let(in, inner, within);
    ascend(in);
    return found;
}

/* An annotation that turns out constant fixes types, which may make others constant. */
void infer_patterns(reader *in, bool is_final) {
    inference *types = &in->draft->pattern_types;
    for (bool changed = true; changed;) {
        changed = false;
        infer_solve(types, is_final && is_tile(in->draft->entry) && !in->draft->annotations.count);
        vec_each (annotation, &in->draft->annotations) {
            if (annotation->value && is_number(annotation->value))
                continue;
            if (!is_final && uses_let(in, annotation->item, annotation->within))
                continue;
            annotation->value = read_expr(in, annotation->item, annotation->within);
            if (is_number(annotation->value)) {
                infer_give(types, annotation->variable, annotation->value, annotation->item);
                changed = true;
            }
        }
    }
}

/* Gives each node a type in terms of the leaves; failing that, of the annotations and type variables. */
static void type_forwards(reader *in) {
    draft *so_far = in->draft;
    inference types = so_far->pattern_types;
    types.cells.items = arena_copy(in->row_mem, types.cells.items, types.cells.count * sizeof(type_cell));
    types.relations.items =
        arena_copy(in->row_mem, types.relations.items, types.relations.count * sizeof(type_relation));
    variables_each (leaf, so_far->leaves)
        infer_give(&types, leaf, matched_type(in, leaf), notes_at(in, leaf)->where);
    infer_solve(&types, false);
    variables_each (variable, so_far->type_variables)
        notes_at(in, variable)->derived = infer_type(&types, variable);
    variables_each (variable, so_far->type_variables)
        if (!notes_at(in, variable)->derived)
            infer_give(&types, variable, variable_number(in, in->header, variable), in->header);
    vec_each (annotation, &so_far->annotations)
        if (!infer_type(&types, annotation->variable))
            infer_give(&types, annotation->variable, annotation->value, annotation->item);
    infer_solve(&types, true);
    variables_each (variable, so_far->nodes)
        if (notes_at(in, variable)->pattern)
            notes_at(in, variable)->pattern->type = infer_type(&types, variable);
}

static const expr *float_demand(reader *in, const deferred_item *literal, const expr *lane, const expr *type) {
    term *made = notes_at(in, literal->variable)->pattern;
    if (made->fixed_type && !ir_is_float(made->fixed_type))
        fail(in, literal->item, "a float cannot be an %s", ir_type_name(made->fixed_type).chars);
    made->value = make_float(in, literal->item->word, made->type ? made->type : type);
    return make_binary(in, BUILTIN_AND, make_binary(in, BUILTIN_EQ, lane, make_float(in, literal->item->word, type)),
                       make_unary(in, BUILTIN_IS_FLOAT, type));
}

/* A lane past 128 bits is zero-extended from its constant, so it is never a negative number. */
static const expr *make_fits(reader *in, const expr *value, const expr *type) {
    const expr *is_natural = make_binary(in, BUILTIN_LE, make_number(in, 0), value);
    if (is_number(is_natural) && is_natural->number)
        return is_natural;
    const expr *is_narrow = make_binary(in, BUILTIN_LE, make_unary(in, BUILTIN_BITS, type), make_number(in, 128));
    return make_binary(in, BUILTIN_OR, is_narrow, is_natural);
}

static const expr *integer_demand(reader *in, const deferred_item *literal, const expr *lane, const expr *type) {
    const expr *value = read_bare_expr(in, literal->item, literal->within);
    notes_at(in, literal->variable)->pattern->value = value;
    if (is_number(value) && (value->number == 0 || value->number == 1))
        return make_binary(in, BUILTIN_EQ, lane, value);
    const expr *bits = make_unary(in, BUILTIN_BITS, type);
    const expr *mask = make_unary(in, BUILTIN_MASK, bits);
    bool is_all_ones = is_number(value) && value->number == -1;
    const expr *wrapped = is_all_ones ? mask : make_binary(in, BUILTIN_BIT_AND, value, mask);
    return make_binary(in, BUILTIN_AND, make_binary(in, BUILTIN_EQ, lane, wrapped), make_fits(in, value, type));
}

static void demand_literal(reader *in, const deferred_item *literal) {
    const expr *lane = make_leaf(in, EXPR_VARIABLE, 0, literal->variable);
    const expr *type = matched_type(in, literal->variable);
    bool is_float = literal->item->word && literal->item->word->numeral == NUMERAL_FLOAT;
    const expr *demand = is_float ? float_demand(in, literal, lane, type) : integer_demand(in, literal, lane, type);
    add_guard(in, &in->draft->demands, RULE_NONE, demand, guard_text(in, "a constant must be ", literal->item->text));
}

static void fix_node(reader *in, uint16_t variable, ir_type type) {
    const variable_notes *notes = notes_at(in, variable);
    if (type && !expr_number_type(type))
        fail(in, notes->where, "this needs a type that cannot exist");
    if (notes->pattern) {
        notes->pattern->fixed_type = type;
        notes->pattern->type = type ? make_number(in, type) : NULL;
        check_kind(in, notes->pattern, notes->where);
    } else if (type && variable != in->draft->entry->memory && variable != in->draft->entry->access) {
        const expr *actual = make_leaf(in, EXPR_PROPERTY, BUILTIN_TYPE, variable);
        add_guard(in, &in->draft->demands, RULE_NONE, make_binary(in, BUILTIN_EQ, actual, make_number(in, type)),
                  guard_text(in, "the result must have the type of ", notes->where->text));
    }
}

void finish_patterns(reader *in) {
    draft *so_far = in->draft;
    bool all_fixed = true;
    variables_each (variable, so_far->nodes) {
        ir_type type = infer_fixed(&so_far->pattern_types, variable);
        fix_node(in, variable, type);
        all_fixed &= type != IR_NO_TYPE;
    }
    if (!all_fixed)
        type_forwards(in);
    vec_each (literal, &so_far->literals)
        demand_literal(in, literal);
}
