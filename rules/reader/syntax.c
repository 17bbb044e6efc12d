/* Parsing a clause into words, strings and lists. */
#include "rules/reader/reader.h"

#include <ctype.h>

typedef struct {
    reader *in;
    arena *mem;
    const char *at, *end;
    uint32_t depth;
} parser;

static char peek(const parser *from) {
    return *(from->at < from->end ? from->at : "");
}

static bool is_word_character(char character) {
    const uint64_t punctuation =
        1ULL << '(' | 1ULL << ')' | 1ULL << '"' | 1ULL << ';' | 1ULL << ',' | 1ULL << ':' | 1ULL << '#' | 1ULL << '=';
    unsigned char code = (unsigned char)character;
    return code >= 64 ? code < 127 : code > ' ' && !(punctuation >> code & 1);
}

/* True if it passed a comma or a line break. */
static bool skip_blanks(parser *from) {
    bool ends_row = false;
    for (;; from->at++) {
        char next = peek(from);
        if (next == '\n' || next == ',') {
            ends_row = true;
        } else if (next == ';') {
            while (from->at + 1 < from->end && from->at[1] != '\n')
                from->at++;
        } else if (next != ' ' && next != '\t' && next != '\r' && next != '\f') {
            return ends_row;
        }
    }
}

_Noreturn static void fail_unexpected(const parser *from) {
    unsigned char found = (unsigned char)peek(from);
    if (found >= 127 || (found && iscntrl(found) && !isspace(found)))
        fail_at(from->in, from->at, "unexpected byte 0x%02x: only strings and comments may have other than ASCII",
                found);
    if (found > ' ')
        fail_at(from->in, from->at, "unexpected '%c'", found);
    fail_at(from->in, from->at, "something must follow '%c' directly", from->at[-1]);
}

/* `=` ends a name, but is part of a symbol such as `<=`. */
static word *parse_word(parser *from) {
    const char *start = from->at;
    bool is_name = peek(from) == '_' || isalpha((unsigned char)peek(from));
    const char *at = start;
    while (at < from->end && (is_word_character(*at) || (!is_name && *at == '=')))
        at++;
    from->at = at;
    if (from->at == start)
        fail_unexpected(from);
    return word_intern(from->in->names, start, (size_t)(from->at - start));
}

static void parse_string(parser *from) {
    const char *start = from->at++;
    for (; peek(from) != '"'; from->at++) {
        if (peek(from) == '\\')
            from->at++;
        if (!peek(from) || peek(from) == '\n')
            fail_at(from->in, start, "this string is not closed on its line");
    }
    from->at++;
}

static syntax *parse_item(parser *from);

static void parse_items(parser *from, syntax *list) {
    list->kind = SYNTAX_LIST;
    for (const syntax **link = &list->first;; list->count++) {
        bool starts_row = skip_blanks(from);
        if (!peek(from) || peek(from) == ')')
            return;
        syntax *item = parse_item(from);
        item->starts_row = starts_row;
        list->has_label |= item->has_label;
        *link = item;
        link = &item->next;
    }
}

static void parse_core(parser *from, syntax *item) {
    item->has_hash = peek(from) == '#';
    from->at += item->has_hash;
    if (peek(from) == '(') {
        const char *open = from->at++;
        parse_items(from, item);
        if (!peek(from))
            fail_at(from->in, open, "this '(' is never closed");
        from->at++;
    } else if (peek(from) == '"') {
        item->kind = SYNTAX_STRING;
        parse_string(from);
    } else {
        item->word = parse_word(from);
    }
}

static syntax *parse_item(parser *from) {
    if (++from->depth > MAX_NESTING)
        fail_at(from->in, from->at, "nested more than %d deep", MAX_NESTING);
    syntax *item = arena_alloc_raw(from->mem, sizeof *item);
    *item = (syntax){.text.start = from->at};
    parse_core(from, item);
    if (item->word && !item->has_hash && peek(from) == '=') {
        *item = (syntax){.text = item->text, .label = item->word, .has_label = true};
        from->at++;
        parse_core(from, item);
    }
    if (peek(from) == ':') {
        from->at++;
        item->type = parse_item(from);
    }
    item->text.end = from->at;
    from->depth--;
    return item;
}

const syntax *parse_clause(reader *in, arena *mem, span source) {
    spend(in, 64 + 4 * span_length(source));
    parser from = {.in = in, .mem = mem, .at = source.start, .end = source.end};
    syntax *clause = arena_alloc_raw(mem, sizeof *clause);
    *clause = (syntax){.text = source};
    parse_items(&from, clause);
    if (peek(&from))
        fail_at(in, from.at, "this ')' closes nothing");
    return clause;
}

static bool is_plain(const syntax *item, syntax_kind kind) {
    return item->kind == kind && !item->has_hash && !item->label && !item->type;
}

word *expect_word(reader *in, const syntax *item, const char *what) {
    if (!is_plain(item, SYNTAX_WORD))
        fail(in, item, "expected %s", what);
    return item->word;
}

char *expect_string(reader *in, const syntax *item, const char *what) {
    if (!is_plain(item, SYNTAX_STRING))
        fail(in, item, "expected %s, in quotation marks", what);
    char *string = arena_alloc_raw(in->set->mem, span_length(item->text));
    char *out = string;
    for (const char *each = item->text.start + 1; each < item->text.end - 1; each++) {
        if (each[0] == '\\' && (each[1] == '"' || each[1] == '\\'))
            each++;
        *out++ = *each;
    }
    *out = '\0';
    return string;
}

uint32_t expect_count(reader *in, const syntax *item, uint32_t most, const char *what) {
    int128 number = read_constant(in, item);
    if (number < 0 || number > most)
        fail(in, item, "expected %s, from 0 to %u", what, most);
    return (uint32_t)number;
}

const syntax *expect_items(reader *in, const syntax *clause, uint32_t least, uint32_t most, const char *usage) {
    uint32_t count = clause->count - 1;
    if (count < least || count > most)
        fail(in, clause, "too %s: expected '%s'", count < least ? "little here" : "much here", usage);
    return clause->first->next;
}

keyword clause_keyword(const syntax *clause) {
    return clause->first && is_plain(clause->first, SYNTAX_WORD) ? clause->first->word->keyword : KEY_NONE;
}

int scope_parameter(const scope *within, const syntax *item) {
    for (uint32_t i = 0; within && item->word && i < within->of->arity; i++)
        if (within->of->parameters[i] == item->word)
            return (int)i;
    return -1;
}

const syntax *scope_argument(const scope *within, int parameter) {
    const syntax *argument = within->arguments;
    for (; parameter > 0; parameter--)
        argument = argument->next;
    return argument;
}

const syntax *scope_resolve(const scope **within, const syntax *item) {
    for (;;) {
        int parameter = scope_parameter(*within, item);
        if (parameter < 0 || !(*within)->arguments)
            return item;
        item = scope_argument(*within, parameter);
        *within = (*within)->outer;
    }
}
