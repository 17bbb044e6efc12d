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
    const rule *first = in->names->first_operands[variable_at(in, operand)->place];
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
    if (variable->place == RULE_NONE && variable->kind != VARIABLE_REGISTER) {
        if (variable->kind == VARIABLE_VALUE)
            fail_at(in, inside.start, "'%s' has no 'in', so it is in no register", name->chars);
        return false;
    }
    if (variable->place == STATE_PLACE)
        fail_at(in, inside.start, "'%s' is a state, so it is in no register", name->chars);
    word *part = dot ? word_intern(in->names, dot + 1, (size_t)(inside.end - dot - 1)) : NULL;
    if (variable->place != RULE_NONE && in->set->places.items[variable->place].kind == PLACE_OPERAND)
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

static uint8_t memory_direction(const rule *form) {
    uint8_t direction = ITEM_LOADS;
    vec_each (output, &form->outputs) {
        if (output->meaning->op == IR_RMW || output->meaning->op == IR_CMPXCHG || output->meaning->op == IR_RETURNED)
            return ITEM_LOADS | ITEM_STORES;
        if (output->place == STATE_PLACE)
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

static template_item read_printer(reader *in, const syntax *name, uint32_t count) {
    for (size_t i = 0; i < COUNT_OF(common_printers); i++) {
        if (strcmp(common_printers[i].name, name->word->chars) != 0)
            continue;
        if (count != common_printers[i].item.arg_count)
            fail(in, name, "expected '{%s%s}'", name->word->chars, common_printers[i].usage);
        template_item item = with_arguments(in, common_printers[i].item, name->next, count);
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
