/* The nodes of results, and their types.
 *
 * Types flow from the patterns into the results, never back. Where two sources might disagree, each node keeps the type
 * that it was given, so the result is then ill-typed and the rule does not fire. */
#include "rules/reader/draft.h"

typedef struct {
    typed_term root;
    const syntax *item;
    const expr *required;
} placed_result;

static typed_term add_node(reader *in, const syntax *item, const term *shape) {
    if (in->draft->results.count == MAX_TERM_NODES)
        fail(in, item, "the results have more than %d nodes: name the subterms that repeat", MAX_TERM_NODES);
    spend(in, sizeof *shape);
    term *made = arena_copy(in->set->mem, shape, sizeof *shape);
    vec_push(in->row_mem, &in->draft->results, (result_notes){.made = made, .item = item});
    return (typed_term){made, infer_node(&in->draft->result_types)};
}

typed_term result_name(reader *in, const syntax *item, uint16_t variable) {
    typed_term made = add_node(in, item, &(term){.kind = TERM_VARIABLE, .variable = variable});
    if (in->draft->result_names & variable_bit(variable))
        infer_same(&in->draft->result_types, made.node, notes_at(in, variable)->result_node, item);
    else
        infer_give(&in->draft->result_types, made.node, variable_type(in, variable), item);
    return made;
}

typed_term result_constant(reader *in, const syntax *item, const scope *within) {
    const word *name = item->word;
    bool is_float = name && name->numeral == NUMERAL_FLOAT;
    const expr *value = is_float ? NULL : read_bare_expr(in, item, within);
    typed_term made = add_node(in, item, &(term){.kind = TERM_CONSTANT, .variable = RULE_NONE, .value = value});
    result_notes *notes = &vec_last(&in->draft->results);
    notes->float_literal = is_float ? name : NULL;
    if (name && name->variable != RULE_NONE && variable_at(in, name->variable)->kind == VARIABLE_CONSTANT)
        notes->default_type = variable_type(in, name->variable);
    return made;
}

/* The node of the value that an rmw operates on, if `state` is one; else UINT32_MAX. */
static type_node rmw_operand(const reader *in, const term *state) {
    const draft *so_far = in->draft;
    if (state->kind == TERM_VARIABLE && so_far->result_names & variable_bit(state->variable))
        state = so_far->results.items[notes_at(in, state->variable)->result_node].made;
    for (type_node node = 0; state->op == IR_RMW && node < so_far->results.count; node++)
        if (so_far->results.items[node].made == state->args[2])
            return node;
    return UINT32_MAX;
}

typed_term result_operator(reader *in, const syntax *item, const term *shape) {
    typed_term made = add_node(in, item, shape);
    type_node operand = shape->op == IR_RETURNED ? rmw_operand(in, shape->args[0]) : UINT32_MAX;
    if (operand != UINT32_MAX)
        infer_same(&in->draft->result_types, made.node, operand, item);
    return made;
}

void result_label(reader *in, const syntax *item, typed_term named) {
    if (named.made->variable == RULE_NONE) {
        named.made->variable = add_variable(in, item, NULL, VARIABLE_VALUE);
        in->draft->result_names |= variable_bit(named.made->variable);
        notes_at(in, named.made->variable)->result_node = named.node;
    }
    name_variable(in, item, item->label, named.made->variable);
}

static void solve(reader *in) {
    inference *types = &in->draft->result_types;
    infer_solve(types, true);
    for (type_node node = 0; node < types->cells.count; node++) {
        const result_notes *notes = &in->draft->results.items[node];
        if (notes->default_type && !infer_type(types, node)) {
            infer_give(types, node, notes->default_type, notes->item);
            infer_solve(types, true);
        }
    }
}

/* The node is ill-typed unless the condition holds. */
static void guard_type(reader *in, term *made, const expr *condition) {
    made->type = make_if(in, condition, made->type, make_number(in, IR_NO_TYPE));
    if (!is_number(made->type) || !made->type->number)
        made->fixed_type = IR_NO_TYPE;
}

static void finish_float(reader *in, const result_notes *notes) {
    term *made = notes->made;
    if (made->fixed_type && !ir_is_float(made->fixed_type))
        fail(in, notes->item, "a float cannot be an %s", ir_type_name(made->fixed_type).chars);
    made->value = make_float(in, notes->float_literal, made->type);
    guard_type(in, made, make_unary(in, BUILTIN_IS_FLOAT, made->type));
}

static void finish_node(reader *in, type_node node) {
    const result_notes *notes = &in->draft->results.items[node];
    term *made = notes->made;
    bool is_reference = made->kind == TERM_VARIABLE && in->draft->result_names & variable_bit(made->variable);
    made->type = infer_type(&in->draft->result_types, is_reference ? notes_at(in, made->variable)->result_node : node);
    if (!made->type)
        fail(in, notes->item, "cannot infer this type: write it after the %s, as in %s",
             made->kind == TERM_OPERATOR ? "operator" : "constant", made->kind == TERM_OPERATOR ? "(zext:T x)" : "0:T");
    made->fixed_type = is_number(made->type) ? expr_number_type(made->type->number) : IR_NO_TYPE;
    check_kind(in, made, notes->item);
}

/* Where a result has a type of its own, that must also be the type of what it replaces. */
static void require_type(reader *in, const placed_result *result, bool is_alternative) {
    term *root = result->root.made;
    if (root->type == result->required)
        return;
    const expr *agrees = make_binary(in, BUILTIN_EQ, root->type, result->required);
    if (is_number(agrees) && agrees->number)
        return;
    if (is_alternative)
        guard_type(in, root, agrees);
    else
        vec_push(in->row_mem, &in->draft->entry->guards,
                 (rule_guard){RULE_NONE, agrees, "the result must have the type of what it replaces"});
}

static placed_result place_result(reader *in, const syntax *clause, const expr *required, const char *usage) {
    const syntax *item = expect_items(in, clause, 1, 1, usage);
    typed_term root = read_term(in, item);
    infer_give(&in->draft->result_types, root.node, required, item);
    return (placed_result){root, item, required};
}

void read_results(reader *in) {
    draft *so_far = in->draft;
    rule *entry = so_far->entry;
    keyword key = entry->kind == RULE_DEFINE ? KEY_MEANS : KEY_TO;
    const syntax *effect = only_clause(in, KEY_EFFECT);
    VEC(placed_result) placed = {0};
    so_far->reads_results = true;
    clauses_each (clause, in, key)
        note_labels(in, clause);
    if (effect) {
        note_labels(in, effect);
        vec_push(in->row_mem, &placed, place_result(in, effect, make_number(in, IR_STATE), "effect TERM"));
        entry->effect = vec_last(&placed).root.made;
    }
    clauses_each (clause, in, key) {
        uint32_t replaced =
            entry->gives.count ? entry->gives.items[entry->results.count] : entry->patterns.items[0]->variable;
        const expr *required = variable_type(in, (uint16_t)replaced);
        vec_push(in->row_mem, &placed, place_result(in, clause, required, key == KEY_TO ? "to TERM" : "means TERM"));
        vec_push(in->row_mem, &entry->results, vec_last(&placed).root.made);
    }
    solve(in);
    for (type_node node = 0; node < so_far->results.count; node++)
        finish_node(in, node);
    vec_each (result, &placed)
        require_type(in, result, !entry->gives.count && entry->results.count > 1);
    vec_each (notes, &so_far->results)
        if (notes->float_literal)
            finish_float(in, notes);
}
