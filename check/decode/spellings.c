/* Every way in which the templates can write an opcode. */
#include "check/decode/parts.h"
#include "mir/print.h"
#include "select/hooks.h"
#include "select/target.h"

#include <ctype.h>
#include <stdlib.h>

#define uthash_malloc(size) arena_alloc_raw(state->mem, size)
#define uthash_free(pointer, size) ((void)0)
#include "support/hash.h"

struct opcode_spellings {
    spellings list;
    UT_hash_handle hh;
};

typedef struct {
    const decoder *state;
    spelling *made;
    text lines;
    bool in_name, has_opcode;
    const char *separator; /* before the next operand */
    uint8_t flags;         /* of the next register */
} speller;

static operand_class_kind kind_of(const decoder *state, const rule *tile, uint32_t variable) {
    uint16_t operand_class = tile->variables.items[variable].operand_class;
    return operand_class == RULE_NONE ? OPERAND_CLASS_STATE
                                      : state->ours->rules->operand_classes.items[operand_class].kind;
}

parsed_operand spelled_register(const spelling *pattern, uint32_t use, uint32_t variable) {
    return (parsed_operand){.kind = PARSED_REGISTER,
                            .name = PARSED_FIRST_VIRTUAL + pattern->uses[use].registers + variable};
}

static void start_operand(speller *out) {
    text_puts(&out->lines, out->separator);
    mir_print_register_flags(out->has_opcode ? out->flags : out->flags & ~(uint32_t)MIR_DEFINES, &out->lines);
    out->separator = ", ";
    out->in_name = false;
    out->flags = 0;
}

static void spell_operand(speller *out, const char *prefix, const char *name) {
    start_operand(out);
    text_printf(&out->lines, "%s%s", prefix, name ? name : "");
    out->in_name = !name;
}

static void spell_hole(speller *out, uint32_t use, const expr *value, parsed_operand_kind kind) {
    text_printf(&out->lines, "%s#%u", kind == PARSED_SYMBOL ? "@" : "", out->made->holes.count);
    vec_push(out->state->mem, &out->made->holes, (hole){use, value, kind});
}

static void spell_opcode(speller *out, const char *name) {
    text_printf(&out->lines, "%s%s", *out->separator ? " = " : "", name ? name : "");
    out->separator = " ";
    out->has_opcode = true;
    out->in_name = !name;
}

/* One without arguments depends only on the function, so it can be run. */
static void spell_printer(speller *out, const template_item *item) {
    arena *mem = out->state->mem;
    const machine_function *ours = out->state->ours;
    const template_printer *known =
        printer_named(ours->target->hooks->printers, ours->rules->printers.items[item->index]);
    if (known && !strcmp(known->signature.name, "fence")) {
        out->made->accesses |= (uint64_t)1 << item->args[0]->index;
        spell_operand(out, "*, *", "");
    }
    if (!known || *known->signature.parameters)
        return;
    mir_function code = {mem, ours->ir, .blocks = ARENA_NEW(mem, mir_block)};
    emitter trial = {.mem = mem, .function = ours, .out = &code};
    const mir_instruction *made = emit_instruction(&trial, "");
    emit_open_name(&trial, ITEM_OPCODE);
    known->print(&trial, NULL);
    text_append(&out->lines, trial.name, trial.name_length);
    vec_each (operand, &made->operands) {
        start_operand(out);
        mir_print_operand(&code, operand, &out->lines);
    }
}

static void spell_template(speller *out, uint32_t use, const rule_template *template);

static void spell_field(speller *out, uint32_t use, const template_item *item) {
    const spelling *made = out->made;
    uint32_t operand = use + 1;
    while (made->uses[operand].parent != use || made->uses[operand].variable != item->variable)
        operand++;
    vec_each (field, &made->uses[operand].tile->fields)
        if (field->field == item->index)
            spell_template(out, operand, field);
}

static void spell_number(speller *out, uint32_t use, const template_item *item) {
    if (!out->in_name)
        start_operand(out);
    if (item->kind == ITEM_LITERAL)
        text_int(&out->lines, item->number);
    else
        spell_hole(out, use, item->args[0], PARSED_NUMBER);
}

static void spell_offset(speller *out, uint32_t use, const expr *offset) {
    text_puts(&out->lines, " + ");
    spell_hole(out, use, offset, PARSED_NUMBER);
}

static void spell_item(speller *out, uint32_t use, const template_item *item) {
    out->flags |= item->kind == ITEM_MEMORY ? 0 : item->flags;
    switch (item->kind) {
    case ITEM_OPCODE: spell_opcode(out, item->text); break;
    case ITEM_PHYSICAL: spell_operand(out, "$", item->text); break;
    case ITEM_SUBREGISTER: spell_operand(out, "%subreg.", item->text); break;
    case ITEM_FRAGMENT: text_puts(&out->lines, item->text); break;
    case ITEM_BREAK: out->in_name = false; break;
    case ITEM_LITERAL:
    case ITEM_NUMBER: spell_number(out, use, item); break;
    case ITEM_FIELD: spell_field(out, use, item); break;
    case ITEM_PRINTER: spell_printer(out, item); break;
    case ITEM_REGISTER:
        start_operand(out);
        text_printf(&out->lines, "%%%u%s%s", out->made->uses[use].registers + item->variable, item->text ? "." : "",
                    item->text ? item->text : "");
        break;
    case ITEM_EXTERNAL: spell_operand(out, "&", item->text); break;
    case ITEM_MASK: spell_operand(out, "", item->text); break;
    case ITEM_SYMBOL:
    case ITEM_SLOT:
        start_operand(out);
        spell_hole(out, use, item->args[0], item->kind == ITEM_SLOT ? PARSED_SLOT : PARSED_SYMBOL);
        break;
    case ITEM_SUCCESSOR: spell_operand(out, "%bb.", item->index ? "1" : "0"); break;
    case ITEM_ANY: spell_operand(out, "*", ""); break;
    case ITEM_TARGET_FLAGS:
        start_operand(out);
        mir_print_target_flags(item->names, &out->lines);
        out->separator = "";
        break;
    case ITEM_OFFSET: spell_offset(out, use, item->args[0]); break;
    case ITEM_MEMORY:
        out->made->accesses |= item->args[0]->kind == EXPR_NUMBER ? 0 : (uint64_t)1 << item->args[0]->index;
        break;
    default: break;
    }
}

static void spell_template(speller *out, uint32_t use, const rule_template *template) {
    vec_each (item, &template->items)
        spell_item(out, use, item);
}

static void spell_lines(speller *out, uint32_t use) {
    const spelled_use *spelled = &out->made->uses[use];
    vec_each (input, &spelled->tile->inputs)
        if (kind_of(out->state, spelled->tile, *input) == OPERAND_CLASS_PHYSICAL)
            text_printf(&out->lines, "$scc = COPY %%%u\n", spelled->registers + *input);
    vec_each (line, &spelled->tile->lines) {
        out->separator = "";
        out->has_opcode = out->in_name = false;
        spell_template(out, use, line);
        text_putc(&out->lines, '\n');
    }
}

static void describe_term(text *out, const term *node) {
    text_printf(out, " %u.%u.%u.%u", node->kind, node->op, node->variable, node->fixed_type);
    if (node->value && node->value->kind == EXPR_NUMBER)
        text_int(out, (int64_t)node->value->number);
    for (uint32_t i = 0; node->kind == TERM_OPERATOR && i < node->arity; i++)
        describe_term(out, node->args[i]);
}

static uint32_t next_register(const spelling *partial) {
    const spelled_use *last = &partial->uses[partial->use_count - 1];
    return last->registers + last->tile->variables.count;
}

static void finish_spelling(const decoder *state, const spelling *chosen, spellings *list) {
    spelling *made = arena_copy(state->mem, chosen, sizeof *chosen);
    speller out = {state, made, .lines = {.mem = state->mem}};
    for (uint32_t use = made->use_count; use-- > 0;)
        spell_lines(&out, use);
    made->code = parsed_read(state->mem, text_string(&out.lines), next_register(made),
                             state->made->code->registers.items[PARSED_EXEC].bits);
    vec_each (line, &made->code->instructions)
        made->root = parsed_only_moves(line) || parsed_is(line, "IMPLICIT_DEF") ? made->root : line;
    for (uint32_t use = 0; use < made->use_count; use++)
        vec_each (output, &made->uses[use].tile->outputs)
            describe_term(&out.lines, output->meaning);
    made->identity = text_string(&out.lines);
    if (made->root && made->code->instructions.count <= MOST_LINES)
        vec_push(state->mem, list, made);
}

/* Any register or number can stand where a tile has a register, so one such alternative serves for the others. */
static bool is_plain(const rule *operand) {
    return operand->fields.count == 1 && operand->outputs.items[0].meaning->kind != TERM_OPERATOR;
}

static void choose_operands(const decoder *state, spelling *partial, uint32_t use, uint32_t input, spellings *list) {
    if (use == partial->use_count) {
        finish_spelling(state, partial, list);
        return;
    }
    const rule *tile = partial->uses[use].tile;
    if (input == tile->inputs.count || kind_of(state, tile, tile->inputs.items[input]) != OPERAND_CLASS_COMPLEX) {
        bool is_last = input == tile->inputs.count;
        choose_operands(state, partial, use + is_last, is_last ? 0 : input + 1, list);
        return;
    }
    uint16_t variable = (uint16_t)tile->inputs.items[input];
    bool has_plain = false;
    vec_each (entry, &state->ours->rules->rules) {
        const rule *operand = *entry;
        if (operand->kind != RULE_OPERAND ||
            operand->outputs.items[0].operand_class != tile->variables.items[variable].operand_class ||
            !rule_available(operand, state->made->tiles.features) || (has_plain && is_plain(operand)) ||
            partial->use_count == MOST_USES)
            continue;
        has_plain |= is_plain(operand) && operand->inputs.count;
        partial->uses[partial->use_count] = (spelled_use){operand, use, variable, next_register(partial)};
        partial->use_count++;
        choose_operands(state, partial, use, input + 1, list);
        partial->use_count--;
    }
}

/* Whether some line has a word in capitals that is part of the opcode. It spares spelling out most tiles. */
static bool may_write(const rule *tile, const char *opcode) {
    enum { SHORTEST = 3 };
    vec_each (line, &tile->lines)
        vec_each (item, &line->items)
            if ((item->kind == ITEM_OPCODE || item->kind == ITEM_FRAGMENT) && item->text &&
                strlen(item->text) >= SHORTEST && strstr(opcode, item->text))
                return true;
    return false;
}

bool opcode_matches(const char *pattern, const char *opcode, parsed_operand *holes) {
    while (*pattern) {
        if (*pattern == '#' && isdigit((unsigned char)*opcode)) {
            char *pattern_end = NULL;
            char *opcode_end = NULL;
            unsigned long index = strtoul(pattern + 1, &pattern_end, 10);
            parsed_operand number = {.kind = PARSED_NUMBER, .number = strtol(opcode, &opcode_end, 10)};
            if (holes)
                holes[index] = number;
            pattern = pattern_end;
            opcode = opcode_end;
        } else if (*pattern++ != *opcode++) {
            return false;
        }
    }
    return !*opcode;
}

const spellings *spellings_of(decoder *state, const char *opcode) {
    opcode_spellings *known = NULL;
    HASH_FIND_STR(state->by_opcode, opcode, known);
    if (known)
        return &known->list;
    known = ARENA_NEW(state->mem, opcode_spellings);
    HASH_ADD_KEYPTR(hh, state->by_opcode, opcode, strlen(opcode), known);
    vec_each (entry, &state->ours->rules->rules) {
        const rule *tile = *entry;
        if (tile->kind != RULE_INST || !rule_available(tile, state->made->tiles.features) || !may_write(tile, opcode))
            continue;
        if (!state->by_tile[tile->index]) {
            state->by_tile[tile->index] = ARENA_NEW(state->mem, spellings);
            choose_operands(state, &(spelling){.uses = {{.tile = tile}}, .use_count = 1}, 0, 0,
                            state->by_tile[tile->index]);
        }
        vec_each (each, state->by_tile[tile->index])
            if (opcode_matches((*each)->root->opcode, opcode, NULL))
                vec_push(state->mem, &known->list, *each);
    }
    return &known->list;
}
