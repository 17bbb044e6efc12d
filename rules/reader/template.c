/* The strings of `emit` and `field`. */
#include "rules/reader/draft.h"

static void check_field(reader *in, const char *where, const rule_variable *operand, const char *field) {
    const rule *first = in->names->first_operands[operand->place];
    if (!first)
        return;
    spend(in, first->fields.count);
    vec_each (each, &first->fields)
        if (strcmp(each->name, field) == 0)
            return;
    fail_at(in, where, "the operand '%s' has no field '%s'", first->name, field);
}

static template_piece with_arguments(reader *in, template_piece piece, const syntax *first, uint32_t count) {
    if (count > RULE_MAX_PARAMETERS)
        fail(in, first, "a printer may have at most %d operands", RULE_MAX_PARAMETERS);
    const expr **args = ARENA_ARRAY(in->set->mem, const expr *, count);
    syntax_each (item, first) {
        args[piece.arg_count] = read_expr(in, item, NULL);
        in->draft->printed |= variables_read(in, args[piece.arg_count++]);
    }
    piece.args = args;
    return piece;
}

/* False unless the text is a register or an operand, perhaps with `.name` after it. */
static bool read_reference(reader *in, span inside, template_piece *piece) {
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
    *piece = (template_piece){.kind = PIECE_VARIABLE, .variable = name->variable};
    if (dot) {
        const word *field = word_intern(in->names, dot + 1, (size_t)(inside.end - dot - 1));
        piece->text = field->chars;
        piece->length = field->length;
    }
    if (variable->place != RULE_NONE)
        check_field(in, inside.start, variable, dot ? piece->text : "text");
    return true;
}

static template_piece read_hole(reader *in, span inside) {
    template_piece piece = {.kind = PIECE_NUMBER, .variable = RULE_NONE};
    if (read_reference(in, inside, &piece))
        return piece;
    const syntax *items = parse_clause(in, in->row_mem, inside);
    const word *name = items->first ? items->first->word : NULL;
    if (name && name->chars[0] == '@') {
        piece.kind = PIECE_PRINTER;
        piece.text = name->chars + 1;
        piece.length = name->length - 1;
        return with_arguments(in, piece, items->first->next, items->count - 1);
    }
    if (items->count != 1)
        fail_at(in, inside.start, "expected a name, an expression or a printer between the braces");
    return with_arguments(in, piece, items->first, 1);
}

/* Copies text up to the next hole, without its escapes. */
static const char *copy_text(reader *in, span rest, char **out) {
    const char *at = rest.start;
    for (; at < rest.end; at++) {
        if (*at == '{' && at[1] != '{')
            break;
        if (*at == '}' && at[1] != '}')
            fail_at(in, at, "this '}' closes nothing: write '}}' for a plain brace");
        if (*at == '{' || *at == '}' || (*at == '\\' && (at[1] == '"' || at[1] == '\\')))
            at++;
        *(*out)++ = *at;
    }
    return at;
}

rule_template read_template(reader *in, const syntax *string) {
    if (string->kind != SYNTAX_STRING || string->has_hash || string->label || string->type)
        fail(in, string, "expected text in quotation marks");
    rule_template made = {0};
    span rest = {string->text.start + 1, string->text.end - 1};
    spend(in, span_length(rest));
    char *out = arena_alloc_raw(in->set->mem, span_length(rest) + 1);
    while (rest.start < rest.end) {
        const char *chars = out;
        const char *open = copy_text(in, rest, &out);
        if (out > chars) {
            vec_push(
                in->row_mem, &made.pieces,
                (template_piece){PIECE_TEXT, .variable = RULE_NONE, .length = (uint32_t)(out - chars), .text = chars});
            *out++ = '\0';
        }
        if (open == rest.end)
            break;
        const char *close = memchr(open, '}', (size_t)(rest.end - open));
        if (!close)
            fail_at(in, open, "this '{' is never closed: write '{{' for a plain brace");
        vec_push(in->row_mem, &made.pieces, read_hole(in, (span){open + 1, close}));
        rest.start = close + 1;
    }
    vec_keep(in, &made.pieces);
    return made;
}
