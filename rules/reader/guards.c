/* A rule's guards: reading its conditions, and putting them in order with what its patterns demand. */
#include "rules/reader/draft.h"

const char *guard_text(reader *in, const char *prefix, span written) {
    size_t length = strlen(prefix);
    spend(in, span_length(written));
    char *joined = arena_alloc_raw(in->set->mem, length + span_length(written) + 1);
    char *out = mempcpy(joined, prefix, length);
    for (const char *each = written.start; each < written.end; each++)
        if ((unsigned char)*each > ' ')
            *out++ = *each;
        else if (out > joined && out[-1] != ' ')
            *out++ = ' ';
    *out = '\0';
    return joined;
}

void add_guard(reader *in, draft_guard_vec *guards, uint16_t variable, const expr *value, const char *description) {
    if (variable != RULE_NONE || !is_number(value) || !value->number)
        vec_push(in->row_mem, guards, (draft_guard){{variable, value, description}, variables_read(in, value)});
}

static void read_let(reader *in, const syntax *clause) {
    const syntax *name = clause->first->next;
    uint16_t variable = expect_variable(in, name);
    const expr *value = read_expr(in, name->next, NULL);
    notes_at(in, variable)->number = is_number(value) ? value : make_leaf(in, EXPR_VARIABLE, 0, variable);
    add_guard(in, &in->draft->conditions, variable, value, guard_text(in, "", clause->text));
}

static void read_for(reader *in, const syntax *clause) {
    const char *usage = "for VARIABLE in TYPE ...";
    const syntax *name = expect_items(in, clause, 3, UINT32_MAX, usage);
    if (!name->next->word || name->next->word->keyword != KEY_IN)
        fail(in, name->next, "expected '%s'", usage);
    uint16_t variable = expect_variable(in, name);
    const expr *subject = variable_number(in, name, variable);
    const expr *allowed = make_number(in, 0);
    syntax_each (type, name->next->next)
        allowed = make_binary(in, BUILTIN_OR, allowed, make_binary(in, BUILTIN_EQ, subject, read_expr(in, type, NULL)));
    add_guard(in, &in->draft->demands, RULE_NONE, allowed, guard_text(in, "", clause->text));
}

void read_conditions(reader *in) {
    vec_each (each, &in->draft->clauses) {
        const syntax *clause = *each;
        keyword key = clause->first->word->keyword;
        if (key == KEY_LET)
            read_let(in, clause);
        else if (key == KEY_WHEN)
            syntax_each (item, expect_items(in, clause, 1, UINT32_MAX, "when EXPRESSION ..."))
                add_guard(in, &in->draft->conditions, RULE_NONE, read_expr(in, item, NULL),
                          guard_text(in, "when ", item->text));
    }
    clauses_each (clause, in, KEY_FOR)
        read_for(in, clause);
}

/* What is true of any match: its operators are well-typed, and matchers check the fixed types. */
static inference implied_types(reader *in, variable_set matched) {
    inference implied = {.in = in};
    for (uint32_t i = 0; i < in->draft->variable_count; i++)
        infer_node(&implied);
    variables_each (variable, matched) {
        const term *node = notes_at(in, variable)->pattern;
        ir_type fixed = infer_fixed(&in->draft->pattern_types, variable);
        if (fixed)
            infer_fix(&implied, variable, fixed, in->header);
        if (!node || node->kind != TERM_OPERATOR || notes_at(in, variable)->below & ~matched)
            continue;
        type_node nodes[1 + IR_MAX_ARITY] = {variable};
        for (uint32_t i = 0; i < node->arity; i++)
            nodes[1 + i] = node->args[i]->variable;
        infer_operator(&implied, node->op, nodes, in->header);
    }
    return implied;
}

static bool share_part(inference *types, type_part part, type_node a, type_node b) {
    uint32_t fixed = infer_fixed_part(types, part, a);
    return fixed ? fixed == infer_fixed_part(types, part, b) : infer_root(types, part, a) == infer_root(types, part, b);
}

static bool share_type(inference *types, type_node a, type_node b) {
    return share_part(types, PART_SHAPE, a, b) && share_part(types, PART_LANE, a, b);
}

static const expr *part_of(reader *in, type_part part, uint16_t variable) {
    const expr *type = matched_type(in, variable);
    return part == PART_SHAPE ? make_binary(in, BUILTIN_WITH_LANE, type, make_number(in, IR_I1))
                              : make_unary(in, BUILTIN_LANE, type);
}

static void demand_part(reader *in, draft_guard_vec *guards, inference *implied, type_part part, uint16_t variable,
                        variable_set earlier) {
    inference *required = &in->draft->pattern_types;
    uint32_t fixed = infer_fixed_part(required, part, variable);
    const expr *wanted = NULL;
    if (fixed && !infer_fixed_part(implied, part, variable)) {
        wanted = make_number(in, fixed);
        infer_fix_part(implied, part, variable, fixed, in->header);
    }
    variables_each (other, fixed ? 0 : earlier)
        if (share_part(required, part, variable, other) && !share_part(implied, part, variable, other)) {
            wanted = part_of(in, part, other);
            infer_share(implied, part, variable, other, in->header);
            break;
        }
    if (wanted)
        add_guard(in, guards, RULE_NONE, make_binary(in, BUILTIN_EQ, part_of(in, part, variable), wanted),
                  part == PART_SHAPE ? "numbers of lanes must agree" : "types of lanes must agree");
}

/* If so, what was demanded of that one holds of this one too. */
static bool follows_earlier(inference *implied, uint16_t variable, variable_set earlier) {
    variables_each (other, earlier)
        if (share_type(implied, variable, other))
            return true;
    return false;
}

static void demand_agreement(reader *in, draft_guard_vec *guards, variable_set matched) {
    inference *required = &in->draft->pattern_types;
    variable_set open = 0;
    variables_each (variable, matched)
        open |= infer_fixed(required, variable) ? 0 : variable_bit(variable);
    if (!open || (matched == in->draft->nodes && !in->draft->repeats_type))
        return;
    spend(in, 8 * (size_t)in->draft->variable_count * in->draft->variable_count);
    inference implied = implied_types(in, matched);
    variables_each (variable, open) {
        variable_set earlier = open & (variable_bit(variable) - 1);
        if (follows_earlier(&implied, variable, earlier))
            continue;
        variables_each (other, earlier)
            if (share_type(required, variable, other) && !share_type(&implied, variable, other)) {
                add_guard(in, guards, RULE_NONE,
                          make_binary(in, BUILTIN_EQ, matched_type(in, variable), matched_type(in, other)),
                          "types must agree");
                infer_same(&implied, variable, other, in->header);
            }
        for (type_part part = 0; part < PART_COUNT; part++)
            demand_part(in, guards, &implied, part, variable, earlier);
    }
}

static void bind_type_variables(reader *in, draft_guard_vec *guards, variable_set matched, bool for_leaves) {
    variables_each (variable, in->draft->type_variables) {
        const expr *type = type_from(in, variable, matched);
        if (!type)
            type = notes_at(in, variable)->derived;
        if (!type && !for_leaves)
            fail(in, notes_at(in, variable)->where,
                 "a match of another 'out' would not bind this type: write it on a leaf, or in terms of one");
        if (!type)
            type = type_from(in, variable, in->draft->nodes);
        vec_push(in->row_mem, guards, (draft_guard){{variable, type, variable_at(in, variable)->name}, .reads = 0});
    }
}

static void demand_annotations(reader *in, draft_guard_vec *guards, variable_set matched) {
    vec_each (annotation, &in->draft->annotations) {
        const expr *actual = is_number(annotation->value) ? NULL : type_from(in, annotation->variable, matched);
        if (actual)
            add_guard(in, guards, RULE_NONE, make_binary(in, BUILTIN_EQ, actual, annotation->value),
                      guard_text(in, "a type must be ", annotation->item->text));
    }
}

typedef struct {
    guard_vec guards;
    variable_set bound;
} schedule;

static bool take_if_ready(reader *in, schedule *order, const draft_guard *guard) {
    if (guard->reads & ~order->bound)
        return false;
    vec_push(in->row_mem, &order->guards, guard->guard);
    if (guard->guard.variable != RULE_NONE)
        order->bound |= variable_bit(guard->guard.variable);
    return true;
}

/* Leaves in `waiting` those that are not ready, or are heavier than `most`. */
static void take_ready(reader *in, schedule *order, draft_guard_vec *waiting, uint32_t most) {
    uint32_t left = 0;
    spend(in, waiting->count);
    vec_each (guard, waiting)
        if (guard->guard.value->weight > most || !take_if_ready(in, order, guard))
            waiting->items[left++] = *guard;
    waiting->count = left;
}

/* Each demand is tested as soon as it can be. One that reads an unmatched node never can, and is left out. */
guard_vec order_guards(reader *in, variable_set matched, bool for_leaves, variable_set *bound) {
    enum { CHEAP = 16 };
    schedule order = {.bound = matched};
    draft_guard_vec waiting = {0};
    draft_guard_vec types = {0};
    vec_each (demand, &in->draft->demands)
        vec_push(in->row_mem, &waiting, *demand);
    take_ready(in, &order, &waiting, CHEAP);
    demand_agreement(in, &types, matched);
    bind_type_variables(in, &types, matched, for_leaves);
    take_ready(in, &order, &types, MAX_WEIGHT);
    demand_annotations(in, &waiting, matched);
    take_ready(in, &order, &waiting, MAX_WEIGHT);
    vec_each (condition, &in->draft->conditions)
        if (take_if_ready(in, &order, condition) && condition->guard.variable != RULE_NONE)
            take_ready(in, &order, &waiting, MAX_WEIGHT);
    *bound = order.bound;
    return order.guards;
}
