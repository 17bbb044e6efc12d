/* Every way in which the templates can write an opcode. */
#include "check/decode/parts.h"
#include "targets/amdgpu/internal.h"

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
} speller;

static place_kind kind_of(const decoder *state, const rule *form, uint32_t variable) {
    uint16_t place = form->variables.items[variable].place;
    return place == RULE_NONE ? PLACE_STATE : state->ours->rules->places.items[place].kind;
}

mir_operand spelled_register(const spelling *pattern, uint32_t use, uint32_t variable) {
    return (mir_operand){.kind = MIR_REGISTER, .name = MIR_FIRST_VIRTUAL + pattern->uses[use].registers + variable};
}

static void spell_hole(speller *out, uint32_t use, const expr *value, mir_operand_kind kind) {
    text_printf(&out->lines, "%s#%u", kind == MIR_SYMBOL ? "@" : "", out->made->holes.count);
    vec_push(out->state->mem, &out->made->holes, (hole){use, value, kind});
}

static void spell_special(speller *out, uint32_t use, const template_piece *piece) {
    bool is_fence = !strcmp(piece->text, "fence");
    if (is_fence || !strcmp(piece->text, "memory")) {
        out->made->accesses |= (uint64_t)1 << piece->args[0]->index;
        text_puts(&out->lines, is_fence ? "*, *" : "");
    } else if (!strcmp(piece->text, "slot") || !strcmp(piece->text, "symbol")) {
        spell_hole(out, use, piece->args[0], strcmp(piece->text, "slot") ? MIR_SYMBOL : MIR_SLOT);
    } else if (!strcmp(piece->text, "taken") || !strcmp(piece->text, "other")) {
        text_printf(&out->lines, "%%bb.%d", !strcmp(piece->text, "other"));
    } else if (!piece->arg_count) {
        amdgpu_print_special(&(printer){.out = &out->lines, .function = out->state->ours}, piece->text, NULL);
    }
}

static void spell_template(speller *out, uint32_t use, const rule_template *template);

static void spell_variable(speller *out, uint32_t use, const template_piece *piece) {
    const spelling *made = out->made;
    if (kind_of(out->state, made->uses[use].form, piece->variable) != PLACE_OPERAND) {
        text_printf(&out->lines, "%%%u%s%s", made->uses[use].registers + piece->variable, piece->text ? "." : "",
                    piece->text ? piece->text : "");
        return;
    }
    uint32_t operand = use + 1;
    while (made->uses[operand].parent != use || made->uses[operand].variable != piece->variable)
        operand++;
    vec_each (field, &made->uses[operand].form->fields)
        if (!strcmp(field->name, piece->text ? piece->text : "text"))
            spell_template(out, operand, field);
}

static void spell_template(speller *out, uint32_t use, const rule_template *template) {
    vec_each (piece, &template->pieces) {
        if (piece->kind == PIECE_TEXT)
            text_append(&out->lines, piece->text, piece->length);
        else if (piece->kind == PIECE_NUMBER)
            spell_hole(out, use, piece->args[0], MIR_NUMBER);
        else if (piece->kind == PIECE_PRINTER)
            spell_special(out, use, piece);
        else
            spell_variable(out, use, piece);
    }
}

static void spell_lines(speller *out, uint32_t use) {
    const spelled_use *spelled = &out->made->uses[use];
    vec_each (input, &spelled->form->inputs)
        if (kind_of(out->state, spelled->form, *input) == PLACE_PHYSICAL)
            text_printf(&out->lines, "$scc = COPY %%%u\n", spelled->registers + *input);
    vec_each (line, &spelled->form->lines) {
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
    return last->registers + last->form->variables.count;
}

static void finish_spelling(const decoder *state, const spelling *chosen, spellings *list) {
    spelling *made = arena_copy(state->mem, chosen, sizeof *chosen);
    speller out = {state, made, {.mem = state->mem}};
    for (uint32_t use = made->use_count; use-- > 0;)
        spell_lines(&out, use);
    made->code = mir_read(state->mem, text_string(&out.lines), next_register(made),
                          state->made->code->registers.items[MIR_EXEC].bits);
    vec_each (line, &made->code->instructions)
        made->root = mir_only_moves(line) || mir_is(line, "IMPLICIT_DEF") ? made->root : line;
    for (uint32_t use = 0; use < made->use_count; use++)
        vec_each (output, &made->uses[use].form->outputs)
            describe_term(&out.lines, output->meaning);
    made->identity = text_string(&out.lines);
    if (made->root && made->code->instructions.count <= MOST_LINES)
        vec_push(state->mem, list, made);
}

/* Any register or number can stand where a form has a register, so one such alternative serves for the others. */
static bool is_plain(const rule *operand) {
    return operand->fields.count == 1 && operand->outputs.items[0].meaning->kind != TERM_OPERATOR;
}

static void choose_operands(const decoder *state, spelling *partial, uint32_t use, uint32_t input, spellings *list) {
    if (use == partial->use_count) {
        finish_spelling(state, partial, list);
        return;
    }
    const rule *form = partial->uses[use].form;
    if (input == form->inputs.count || kind_of(state, form, form->inputs.items[input]) != PLACE_OPERAND) {
        bool is_last = input == form->inputs.count;
        choose_operands(state, partial, use + is_last, is_last ? 0 : input + 1, list);
        return;
    }
    uint16_t variable = (uint16_t)form->inputs.items[input];
    bool has_plain = false;
    vec_each (entry, &state->ours->rules->rules) {
        const rule *operand = *entry;
        if (operand->kind != RULE_OPERAND || operand->outputs.items[0].place != form->variables.items[variable].place ||
            !rule_available(operand, state->made->forms.features) || (has_plain && is_plain(operand)) ||
            partial->use_count == MOST_USES)
            continue;
        has_plain |= is_plain(operand) && operand->inputs.count;
        partial->uses[partial->use_count] = (spelled_use){operand, use, variable, next_register(partial)};
        partial->use_count++;
        choose_operands(state, partial, use, input + 1, list);
        partial->use_count--;
    }
}

/* Whether some line has a word in capitals that is part of the opcode. It spares spelling out most forms. */
static bool may_write(const rule *form, const char *opcode) {
    enum { SHORTEST = 3 };
    vec_each (line, &form->lines)
        vec_each (piece, &line->pieces)
            for (uint32_t at = 0, end = 0; piece->kind == PIECE_TEXT && at < piece->length; at = end + 1) {
                for (end = at; end < piece->length && !strchr(" ,", piece->text[end]);)
                    end++;
                if (end - at >= SHORTEST && memmem(opcode, strlen(opcode), piece->text + at, end - at))
                    return true;
            }
    return false;
}

bool opcode_matches(const char *pattern, const char *opcode, mir_operand *holes) {
    while (*pattern) {
        if (*pattern == '#' && isdigit((unsigned char)*opcode)) {
            char *pattern_end = NULL;
            char *opcode_end = NULL;
            unsigned long index = strtoul(pattern + 1, &pattern_end, 10);
            mir_operand number = {.kind = MIR_NUMBER, .number = strtol(opcode, &opcode_end, 10)};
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
        const rule *form = *entry;
        if (form->kind != RULE_INST || !rule_available(form, state->made->forms.features) || !may_write(form, opcode))
            continue;
        if (!state->by_form[form->index]) {
            state->by_form[form->index] = ARENA_NEW(state->mem, spellings);
            choose_operands(state, &(spelling){.uses = {{.form = form}}, .use_count = 1}, 0, 0,
                            state->by_form[form->index]);
        }
        vec_each (each, state->by_form[form->index])
            if (opcode_matches((*each)->root->opcode, opcode, NULL))
                vec_push(state->mem, &known->list, *each);
    }
    return &known->list;
}
