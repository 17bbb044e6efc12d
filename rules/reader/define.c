/* Operators that rule files define. */
#include "rules/reader/draft.h"

static const syntax *define_head(reader *in) {
    const char *usage = "define (NAME:TYPE PARAMETER:TYPE ...)";
    const syntax *head = expect_items(in, in->header, 1, 1, usage);
    if (!head->first || !head->first->word)
        fail(in, head, "expected '%s'", usage);
    return head;
}

void read_define_patterns(reader *in) {
    rule *entry = in->draft->entry;
    const syntax *head = define_head(in);
    const word *name = head->first->word;
    entry->name = name->chars;
    if (name->op != RULE_NONE || name->term)
        fail(in, head->first, "there is already an operator or a term '%s'", name->chars);
    if (head->count - 1 > IR_MAX_ARITY)
        fail(in, head, "an operator may have at most %d operands", IR_MAX_ARITY);
    if (in->set->operators.count == IR_MAX_OPS)
        fail(in, head, "there may be at most %d operators", IR_MAX_OPS);
    syntax_each (parameter, head->first->next) {
        if (!parameter->word || parameter->word->numeral || parameter->word->variable != RULE_NONE)
            fail(in, parameter, "expected a new name for a parameter");
        vec_push(in->row_mem, &entry->patterns, read_term(in, parameter).made);
    }
    vec_push(in->row_mem, &entry->gives, add_given(in, head->first, head->first->type));
    only_clause(in, KEY_MEANS);
}

/* Whether the type is in terms of the signature's own type variables alone. */
static bool is_closed(const reader *in, const syntax *type, const scope *slots) {
    if (type->word)
        return type->word->variable == RULE_NONE || scope_parameter(slots, type) >= 0;
    syntax_each (inner, type->first ? type->first->next : NULL)
        if (!is_closed(in, inner, slots))
            return false;
    return true;
}

/* A type variable becomes the parameter for the first slot that has it. */
static signature read_signature(reader *in, const syntax *head) {
    const rule *entry = in->draft->entry;
    abbreviation slots = {0};
    syntax_each (slot, head->first) {
        const word *name = slot->type ? slot->type->word : NULL;
        bool binds = name && name->variable != RULE_NONE && in->draft->type_variables & variable_bit(name->variable);
        slots.parameters[slots.arity++] = binds ? name : NULL;
    }
    const scope within = {.of = &slots, .is_closed = true};
    signature made = {0};
    uint32_t i = 0;
    syntax_each (slot, head->first) {
        ir_type fixed =
            infer_fixed(&in->draft->pattern_types, i ? entry->patterns.items[i - 1]->variable : entry->gives.items[0]);
        if (fixed)
            made.types[i] = make_number(in, fixed);
        else if (slot->type && is_closed(in, slot->type, &within))
            made.types[i] = read_expr(in, slot->type, &within);
        i++;
    }
    return made;
}

static bool is_state(const expr *type) {
    return type && is_number(type) && type->number == IR_STATE;
}

void declare_operator(reader *in) {
    const rule *entry = in->draft->entry;
    const syntax *head = define_head(in);
    signature types = read_signature(in, head);
    bool is_effect = is_state(types.types[0]) && is_state(types.types[1]);
    bool commutes = has_flag(in, KEY_COMMUTES, "commutes");
    bool stays = has_flag(in, KEY_STAYS, "stays") || is_effect;
    if (commutes && entry->patterns.count < 2)
        fail(in, only_clause(in, KEY_COMMUTES), "an operator needs two operands to commute");
    ir_op_info info = {entry->name, (uint8_t)entry->patterns.count, is_effect ? TYPING_EFFECT : TYPING_FREE,
                       (uint8_t)((commutes ? OP_COMMUTES : 0) | (stays ? OP_STAYS : 0))};
    head->first->word->op = (ir_op)in->set->operators.count;
    vec_push(in->set->mem, &in->set->operators, (rule_operator){info, entry});
    vec_push(in->set->mem, &in->names->signatures, types);
}
