/* What a template has between braces: a register, a field, an expression or a printer. */
#include "mir/mir.h"
#include "rules/reader/draft.h"

/* The printers that every target has. */
static const struct {
    const char *name, *usage;
    template_item item;
} common_printers[] = {
    {"@memory", " ACCESS TYPE", {ITEM_MEMORY, .arg_count = 2, .index = MIR_FROM_ACCESS}},
    {"@symbol", " SYMBOL", {ITEM_SYMBOL, .arg_count = 1}},
    {"@slot", " SLOT", {ITEM_SLOT, .arg_count = 1}},
    {"@pool", " BITS TYPE", {ITEM_POOL, .arg_count = 2}},
    {"@taken", "", {ITEM_SUCCESSOR, .index = 0}},
    {"@other", "", {ITEM_SUCCESSOR, .index = 1}},
    {"@table", "", {.kind = ITEM_TABLE}},
};

uint32_t field_number(reader *in, word *name) {
    if (!name->field)
        name->field = ++in->names->field_count;
    return name->field;
}

static template_item read_field_use(reader *in, const char *where, uint16_t operand, word *name) {
    template_item item = {ITEM_FIELD, .variable = (uint8_t)operand, .index = field_number(in, name)};
    const rule *first = in->names->first_operands[variable_at(in, operand)->operand_class];
    if (!first)
        return item;
    spend(in, first->fields.count);
    vec_each (each, &first->fields)
        if (each->field == item.index)
            return item;
    fail_at(in, where, "the operand '%s' has no field '%s'", first->name, name->chars);
}

/* False unless the text is a register or an operand, perhaps with `.name` after it. */
static bool read_reference(reader *in, span inside, template_item *item) {
    const char *dot = memchr(inside.start, '.', span_length(inside));
    const word *name = word_find(in->names, inside.start, (size_t)((dot ? dot : inside.end) - inside.start));
    if (!name || name->variable == RULE_NONE)
        return false;
    const rule_variable *variable = variable_at(in, name->variable);
    if (variable->operand_class == RULE_NONE && variable->kind != VARIABLE_REGISTER) {
        if (variable->kind == VARIABLE_VALUE)
            fail_at(in, inside.start, "'%s' has no 'in', so it is in no register", name->chars);
        return false;
    }
    if (variable->operand_class == STATE_OPERAND_CLASS)
        fail_at(in, inside.start, "'%s' is a state, so it is in no register", name->chars);
    word *part = dot ? word_intern(in->names, dot + 1, (size_t)(inside.end - dot - 1)) : NULL;
    if (variable->operand_class != RULE_NONE &&
        in->set->operand_classes.items[variable->operand_class].kind == OPERAND_CLASS_COMPLEX)
        *item = read_field_use(in, inside.start, name->variable, part ? part : word_of(in->names, "text"));
    else
        *item = (template_item){ITEM_REGISTER, .variable = (uint8_t)name->variable, .text = part ? part->chars : NULL};
    return true;
}

static template_item with_arguments(reader *in, template_item item, const syntax *first, uint32_t count) {
    if (count > RULE_MAX_PARAMETERS)
        fail(in, first, "a printer may have at most %d operands", RULE_MAX_PARAMETERS);
    const expr **args = count ? ARENA_ARRAY(in->set->mem, const expr *, count) : NULL;
    for (item.arg_count = 0; item.arg_count < count; first = first->next) {
        args[item.arg_count] = read_expr(in, first, NULL);
        in->draft->printed |= variables_read(in, args[item.arg_count++]);
    }
    item.args = args;
    return item;
}

static uint8_t memory_direction(const rule *tile) {
    uint8_t direction = ITEM_LOADS;
    vec_each (output, &tile->outputs) {
        if (output->meaning->op == IR_RMW || output->meaning->op == IR_CMPXCHG || output->meaning->op == IR_RETURNED)
            return ITEM_LOADS | ITEM_STORES;
        if (output->operand_class == STATE_OPERAND_CLASS)
            direction = ITEM_STORES;
    }
    return direction;
}

static uint32_t printer_number(reader *in, const syntax *name) {
    string_vec *known = &in->set->printers;
    const char *spelling = name->word->chars + 1;
    for (uint32_t index = 0; index < known->count; index++)
        if (known->items[index] == spelling)
            return index;
    if (known->count == RULE_MAX_PRINTERS)
        fail(in, name, "a target may have at most %d printers", RULE_MAX_PRINTERS);
    vec_push(in->set->mem, known, spelling);
    return known->count - 1;
}

static bool has_result(const rule *tile, ir_op op) {
    vec_each (output, &tile->outputs)
        if (output->meaning->kind == TERM_OPERATOR && output->meaning->op == op)
            return true;
    return false;
}

/* The constants that the operators from `first` to `last` take as their last operand, and any that a defined operator
 * takes. */
static variable_set descriptors(const reader *in, ir_op first, ir_op last) {
    variable_set found = 0;
    variables_each (variable, in->draft->nodes) {
        const term *node = notes_at(in, variable)->pattern;
        for (uint32_t i = 0; node && node->kind == TERM_OPERATOR && i < node->arity; i++) {
            bool is_descriptor = node->op >= first && node->op <= last && i + 1 == node->arity;
            if (node->args[i]->kind == TERM_CONSTANT && (is_descriptor || node->op >= IR_GENERIC_OPS))
                found |= variable_bit(node->args[i]->variable);
        }
    }
    return found;
}

static bool derives_from_access(reader *in, const expr *formula) {
    variable_set accesses = descriptors(in, IR_LOAD, IR_CMPXCHG);
    spend(in, in->draft->conditions.count);
    vec_each (each, &in->draft->conditions)
        if (each->guard.variable != RULE_NONE && each->reads & accesses)
            accesses |= variable_bit(each->guard.variable);
    return variables_read(in, formula) & accesses;
}

static bool is_one_of(const expr *formula, variable_set variables) {
    return formula->kind == EXPR_VARIABLE && variables & variable_bit(formula->index);
}

/* What a common printer names must be there wherever the tile matches. */
static void check_meaning(reader *in, const syntax *name, const template_item *item) {
    const rule *tile = in->draft->entry;
    if (item->kind == ITEM_SUCCESSOR && !has_result(tile, IR_BRANCH))
        fail(in, name, "only an instruction whose result is a 'branch' has '%s'", name->word->chars);
    if (item->kind == ITEM_TABLE && !has_result(tile, IR_DISPATCH))
        fail(in, name, "only an instruction whose result is a 'dispatch' has '@table'");
    if (item->kind == ITEM_SYMBOL && !is_one_of(item->args[0], descriptors(in, IR_SYMBOL, IR_SYMBOL)))
        fail(in, name->next, "expected the 's' of a '(symbol #s)' in the meaning");
    if (item->kind == ITEM_SLOT && !is_one_of(item->args[0], descriptors(in, IR_SLOT, IR_SLOT) |
                                                                 descriptors(in, IR_LIFETIME_START, IR_LIFETIME_END)))
        fail(in, name->next, "expected the 's' of a '(slot #s)' in the meaning");
    if (item->kind == ITEM_MEMORY && !derives_from_access(in, item->args[0]))
        fail(in, name->next, "expected the access descriptor of an operator in the meaning, or an expression of it");
    if (item->kind == ITEM_MEMORY && is_number(item->args[1]) && !rule_is_sized(item->args[1]->number))
        fail(in, name->next->next, "expected the type that is loaded or stored");
    if (item->kind == ITEM_POOL && is_number(item->args[1]) && !rule_fits_pool(item->args[1]->number))
        fail(in, name->next->next, "expected a type of 8, 16, 32, 64 or 128 bits");
}

static template_item read_printer(reader *in, const syntax *name, uint32_t count) {
    for (size_t i = 0; i < COUNT_OF(common_printers); i++) {
        if (strcmp(common_printers[i].name, name->word->chars) != 0)
            continue;
        if (count != common_printers[i].item.arg_count)
            fail(in, name, "expected '{%s%s}'", name->word->chars, common_printers[i].usage);
        template_item item = with_arguments(in, common_printers[i].item, name->next, count);
        check_meaning(in, name, &item);
        if (item.kind == ITEM_MEMORY)
            item.flags = memory_direction(in->draft->entry);
        return item;
    }
    return with_arguments(in, (template_item){ITEM_PRINTER, .index = printer_number(in, name)}, name->next, count);
}

template_item read_hole(reader *in, span inside) {
    template_item item = {.kind = ITEM_NUMBER};
    if (read_reference(in, inside, &item))
        return item;
    const syntax *items = parse_clause(in, in->row_mem, inside);
    if (items->first && items->first->word && items->first->word->chars[0] == '@')
        return read_printer(in, items->first, items->count - 1);
    if (items->count != 1)
        fail_at(in, inside.start, "expected a name, an expression or a printer between the braces");
    return with_arguments(in, item, items->first, 1);
}
