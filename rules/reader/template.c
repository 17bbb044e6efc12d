/* The strings of `emit` and `field`: lines of Machine IR, or stretches of them, with holes. */
#include "mir/mir.h"
#include "rules/reader/draft.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

typedef struct {
    reader *in;
    const char *at, *end;
    rule_template made;
} parser;

typedef struct {
    const char *spelling;
    uint8_t value;
} named_value;

/* LLVM works out for itself where a register dies. */
static const named_value register_flags[] = {
    {"implicit", MIR_IMPLICIT}, {"implicit-def", MIR_IMPLICIT | MIR_DEFINES}, {"def", MIR_DEFINES}, {"dead", MIR_DEAD},
    {"undef", MIR_UNDEF},       {"early-clobber", MIR_EARLY_CLOBBER},         {"killed", 0},        {0},
};

static const named_value memory_sources[] = {
    {"constant-pool", MIR_FROM_POOL},
    {"got", MIR_FROM_GOT},
    {"jump-table", MIR_FROM_TABLE},
    {"@__stack_chk_guard", MIR_FROM_GUARD},
    {0},
};

static void push(parser *p, template_item item) {
    vec_push(p->in->row_mem, &p->made.items, item);
}

static char peek(const parser *p) {
    return p->at < p->end ? *p->at : '\0';
}

static bool is_name_char(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static bool looks_at(const parser *p, const char *chars) {
    return peek(p) == *chars && (size_t)(p->end - p->at) >= strlen(chars) && !memcmp(p->at, chars, strlen(chars));
}

/* Comments count as spaces. */
static void skip_spaces(parser *p) {
    for (;;) {
        const char *close = looks_at(p, "/*") ? memmem(p->at, (size_t)(p->end - p->at), "*/", 2) : NULL;
        if (close)
            p->at = close + 2;
        else if (peek(p) == ';')
            p->at = p->end;
        else if (isspace((unsigned char)peek(p)))
            p->at++;
        else
            return;
    }
}

static bool accept(parser *p, const char *chars) {
    if (!looks_at(p, chars))
        return false;
    p->at += strlen(chars);
    return true;
}

/* A whole word, and the spaces after it. The string's closing quotation mark stops the look ahead. */
static bool accept_word(parser *p, const char *spelling) {
    if (!looks_at(p, spelling) || is_name_char(p->at[strlen(spelling)]) || p->at[strlen(spelling)] == '-')
        return false;
    p->at += strlen(spelling);
    skip_spaces(p);
    return true;
}

static const named_value *accept_one_of(parser *p, const named_value *words) {
    for (; words->spelling; words++)
        if (accept_word(p, words->spelling))
            return words;
    return NULL;
}

static void expect(parser *p, const char *chars) {
    skip_spaces(p);
    if (!accept(p, chars))
        fail_at(p->in, p->at, "expected '%s'", chars);
    skip_spaces(p);
}

/* Letters, digits, underscores and any of `others`. */
static const char *read_word(parser *p, const char *others, const char *what) {
    const char *start = p->at;
    while (is_name_char(peek(p)) || (peek(p) && strchr(others, peek(p))))
        p->at++;
    if (p->at == start)
        fail_at(p->in, start, "expected %s", what);
    return word_intern(p->in->names, start, (size_t)(p->at - start))->chars;
}

/* One that is too large to be signed gives its bits. */
static int64_t read_literal(parser *p) {
    const char *start = p->at;
    char *end = NULL;
    if (!isdigit((unsigned char)start[*start == '-']))
        fail_at(p->in, start, "expected a number");
    errno = 0;
    int64_t number = *start == '-' ? strtoll(start, &end, 10) : (int64_t)strtoull(start, &end, 10);
    if (errno || is_name_char(*end))
        fail_at(p->in, start, "expected a decimal number of at most 64 bits");
    p->at = end;
    return number;
}

static template_item next_hole(parser *p) {
    const char *open = p->at;
    const char *close = memchr(open, '}', (size_t)(p->end - open));
    if (!close)
        fail_at(p->in, open, "this '{' is never closed");
    p->at = close + 1;
    return read_hole(p->in, (span){open + 1, close});
}

static const expr *read_number(parser *p) {
    const char *start = p->at;
    if (peek(p) != '{')
        return make_number(p->in, read_literal(p));
    template_item hole = next_hole(p);
    if (hole.kind != ITEM_NUMBER)
        fail_at(p->in, start, "expected a number");
    return hole.args[0];
}

static template_item with_exprs(const parser *p, template_item item, const expr *const *args, uint8_t count) {
    item.arg_count = count;
    item.args = (const expr *const *)arena_copy(p->in->set->mem, (const void *)args, count * sizeof *args);
    return item;
}

static const expr *negated(const parser *p, const expr *number) {
    return make_binary(p->in, BUILTIN_SUB, make_number(p->in, 0), number);
}

static bool is_splice(const template_item *item) {
    return item->kind == ITEM_FIELD || item->kind == ITEM_PRINTER;
}

/* Fragments and holes that touch, up to a hole that can only be an operand. */
static void read_fragments(parser *p) {
    for (;;) {
        const char *start = p->at;
        if (is_name_char(peek(p))) {
            push(p, (template_item){ITEM_FRAGMENT, .text = read_word(p, "", "a name")});
            continue;
        }
        if (peek(p) != '{')
            return;
        template_item hole = next_hole(p);
        if (hole.kind != ITEM_NUMBER && !is_splice(&hole)) {
            p->at = start;
            return;
        }
        push(p, hole);
    }
}

static void read_name(parser *p, template_item item, const char *what) {
    uint32_t first = p->made.items.count;
    push(p, item);
    read_fragments(p);
    if (p->made.items.count == first + 1)
        fail_at(p->in, p->at, "expected %s", what);
    if (p->made.items.count == first + 2 && vec_last(&p->made.items).kind == ITEM_FRAGMENT)
        p->made.items.items[first].text = vec_pop(&p->made.items).text;
    else
        push(p, (template_item){.kind = ITEM_BREAK});
}

static void read_target_flags(parser *p) {
    const char **names = ARENA_ARRAY(p->in->set->mem, const char *, MIR_MAX_TARGET_FLAGS + 1);
    uint32_t count = 0;
    do {
        skip_spaces(p);
        if (count == MIR_MAX_TARGET_FLAGS)
            fail_at(p->in, p->at, "an operand may have at most %d target flags", MIR_MAX_TARGET_FLAGS);
        names[count++] = read_word(p, "-", "a target flag");
        skip_spaces(p);
    } while (accept(p, ","));
    expect(p, ")");
    push(p, (template_item){ITEM_TARGET_FLAGS, .names = names});
}

static template_item read_value(parser *p) {
    if (peek(p) == '{')
        return next_hole(p);
    if (looks_at(p, "-{") && accept(p, "-"))
        return with_exprs(p, (template_item){.kind = ITEM_NUMBER}, &(const expr *){negated(p, read_number(p))}, 1);
    if (peek(p) == '-' || isdigit((unsigned char)peek(p)))
        return (template_item){ITEM_LITERAL, .number = read_literal(p)};
    if (accept(p, "&") || accept(p, "@"))
        return (template_item){ITEM_EXTERNAL, .text = read_word(p, ".$", "the name of a symbol")};
    if (looks_at(p, "csr_"))
        return (template_item){ITEM_MASK, .text = read_word(p, "", "a register mask")};
    if (accept(p, "*"))
        return (template_item){.kind = ITEM_ANY};
    if (accept(p, "$"))
        return (template_item){.kind = ITEM_PHYSICAL};
    if (accept(p, "%subreg."))
        return (template_item){.kind = ITEM_SUBREGISTER};
    fail_at(p->in, p->at, "expected an operand, such as {name}, $register or a number");
}

static bool may_be_register(const template_item *item) {
    return item->kind == ITEM_REGISTER || item->kind == ITEM_PHYSICAL || is_splice(item);
}

/* Gives the item that starts it. */
static template_item read_operand(parser *p, bool is_result) {
    const char *start = p->at;
    uint8_t flags = 0;
    for (const named_value *flag; (flag = accept_one_of(p, register_flags));)
        flags |= flag->value;
    bool needs_register = is_result || p->at != start;
    if (accept(p, "target-flags("))
        read_target_flags(p);
    const char *value = p->at;
    template_item item = read_value(p);
    if (needs_register && !may_be_register(&item))
        fail_at(p->in, value, "expected a register");
    item.flags |= flags;
    if (item.kind == ITEM_PHYSICAL || item.kind == ITEM_SUBREGISTER)
        read_name(p, item, item.kind == ITEM_PHYSICAL ? "the name of a register" : "the name of a subregister");
    else
        push(p, item);
    return item;
}

/* An offset or a tie, after the operand that starts with `last`. */
static void read_suffix(parser *p, const template_item *last) {
    skip_spaces(p);
    bool is_address = last->kind == ITEM_SYMBOL || last->kind == ITEM_POOL || last->kind == ITEM_FIELD;
    if (is_address && (peek(p) == '+' || looks_at(p, "- "))) {
        bool subtracts = *p->at++ == '-';
        skip_spaces(p);
        const expr *offset = subtracts ? negated(p, read_number(p)) : read_number(p);
        push(p, with_exprs(p, (template_item){.kind = ITEM_OFFSET}, &offset, 1));
    } else if (may_be_register(last) && accept(p, "(tied-def ")) {
        const char *start = p->at;
        push(p, (template_item){ITEM_TIED, .number = read_literal(p)});
        if (vec_last(&p->made.items).number < 0)
            fail_at(p->in, start, "expected the position of a result");
        expect(p, ")");
    }
    skip_spaces(p);
}

static uint32_t read_bounded(parser *p, int64_t most, const char *what) {
    const char *start = p->at;
    int64_t number = read_literal(p);
    if (number < 0 || number > most)
        fail_at(p->in, start, "%s may be at most %d", what, (int)most);
    skip_spaces(p);
    return (uint32_t)number;
}

/* Gives whether there is an alignment. */
static bool read_memory_options(parser *p, ir_access *access) {
    bool is_aligned = false;
    while (accept(p, ",")) {
        skip_spaces(p);
        if (accept_word(p, "addrspace")) {
            access->space = read_bounded(p, 15, "an address space") & 15;
            continue;
        }
        if (!accept_word(p, "align") && !accept_word(p, "basealign"))
            fail_at(p->in, p->at, "expected 'align' or 'addrspace'");
        const char *start = p->at;
        uint32_t bytes = read_bounded(p, 1 << 15, "an alignment");
        if (__builtin_popcount(bytes) != 1)
            fail_at(p->in, start, "an alignment must be a power of two");
        access->log_alignment = (uint32_t)__builtin_ctz(bytes) & 15;
        is_aligned = true;
    }
    return is_aligned;
}

/* The access with the alignment that LLVM assumes: the size, rounded up to a power of two. */
static const expr *naturally_aligned(reader *in, ir_access access, const expr *bits) {
    const expr *last_byte =
        make_binary(in, BUILTIN_LSHR, make_binary(in, BUILTIN_SUB, bits, make_number(in, 1)), make_number(in, 3));
    const expr *log = make_binary(in, BUILTIN_ADD, make_unary(in, BUILTIN_LOG2, last_byte), make_number(in, 1));
    const expr *field = make_binary(in, BUILTIN_MUL, log, make_number(in, ((ir_access){.log_alignment = 1}).bits));
    return make_binary(in, BUILTIN_ADD, field, make_number(in, access.bits));
}

static uint8_t read_memory_flags(parser *p, ir_access *access) {
    uint8_t flags = 0;
    for (;;) {
        if (accept_word(p, "volatile"))
            access->is_volatile = true;
        else if (accept_word(p, "invariant"))
            access->invariant = true;
        else if (accept_word(p, "dereferenceable"))
            flags |= ITEM_DEREFERENCEABLE;
        else
            break;
    }
    flags |= accept_word(p, "load") ? ITEM_LOADS : 0;
    flags |= accept_word(p, "store") ? ITEM_STORES : 0;
    if (!(flags & (ITEM_LOADS | ITEM_STORES)))
        fail_at(p->in, p->at, "expected 'load' or 'store'");
    return flags;
}

/* What follows `::`. */
static void read_memory(parser *p) {
    ir_access access = {.index = IR_UNNAMED_ACCESS};
    expect(p, "(");
    template_item item = {ITEM_MEMORY, read_memory_flags(p, &access), .index = MIR_FROM_ACCESS};
    if (accept_word(p, "unknown-size")) {
        /* A scalable type has no size that a memory operand could state. */
        const expr *args[] = {make_number(p->in, access.bits), make_number(p->in, ir_vector(IR_I8, 2) | IR_SCALABLE)};
        expect(p, ")");
        push(p, with_exprs(p, item, args, 2));
        return;
    }
    expect(p, "(s");
    const char *size = p->at;
    const expr *bits = read_number(p);
    if (is_number(bits) && (bits->number < 1 || bits->number > IR_MAX_TYPE_BITS))
        fail_at(p->in, size, "an access has from 1 to %d bits", IR_MAX_TYPE_BITS);
    expect(p, ")");
    if (accept_word(p, "from") || accept_word(p, "into") || accept_word(p, "on")) {
        const named_value *source = accept_one_of(p, memory_sources);
        if (!source)
            fail_at(p->in, p->at, "expected 'constant-pool', 'got', 'jump-table' or '@__stack_chk_guard'");
        item.index = source->value;
    }
    const expr *args[] = {read_memory_options(p, &access) ? make_number(p->in, access.bits)
                                                          : naturally_aligned(p->in, access, bits),
                          make_unary(p->in, BUILTIN_INT, bits)};
    expect(p, ")");
    push(p, with_exprs(p, item, args, 2));
}

/* A field or a printer may bring its own commas, or nothing at all, so none is needed beside one. */
static void read_operands(parser *p, bool are_results) {
    bool needs_comma = false;
    const char *comma = NULL; /* one that still awaits its operand */
    for (skip_spaces(p); peek(p) && !looks_at(p, are_results ? "=" : "::");) {
        const char *start = p->at;
        if (!comma && accept(p, ",")) {
            comma = start;
            needs_comma = false;
            skip_spaces(p);
            continue;
        }
        template_item item = read_operand(p, are_results);
        if (item.kind == ITEM_MEMORY)
            return;
        if (needs_comma && !is_splice(&item))
            fail_at(p->in, start, "expected ','");
        read_suffix(p, &item);
        needs_comma = !is_splice(&item);
        comma = NULL;
    }
    if (comma && !p->made.name)
        fail_at(p->in, comma, "expected an operand after this ','");
    if (!are_results && accept(p, "::"))
        read_memory(p);
}

static bool has_results(parser ahead) {
    for (; skip_spaces(&ahead), peek(&ahead) && peek(&ahead) != '='; ahead.at++) {
        if (peek(&ahead) == '{')
            ahead.at = memchr(ahead.at, '}', (size_t)(ahead.end - ahead.at));
        if (!ahead.at)
            return false;
    }
    return peek(&ahead) == '=';
}

static void read_instruction_flags(parser *p) {
    /* These only give LLVM freedom, so they can be dropped. */
    static const named_value freedoms[] = {{"nsw", 0},  {"nuw", 0},      {"exact", 0},   {"disjoint", 0},
                                           {"nnan", 0}, {"ninf", 0},     {"nsz", 0},     {"arcp", 0},
                                           {"afn", 0},  {"contract", 0}, {"reassoc", 0}, {0}};
    do
        if (accept_word(p, "nofpexcept"))
            push(p, (template_item){.kind = ITEM_NO_FP_EXCEPT});
    while (accept_one_of(p, freedoms));
}

static void read_line(parser *p) {
    skip_spaces(p);
    if (!peek(p))
        return;
    if (has_results(*p)) {
        read_operands(p, true);
        expect(p, "=");
    }
    read_instruction_flags(p);
    if (looks_at(p, "INLINEASM"))
        fail_at(p->in, p->at, "a template cannot hold inline assembly: emit the instructions themselves");
    read_name(p, (template_item){.kind = ITEM_OPCODE}, "an opcode");
    read_operands(p, false);
}

/* Whether a field starts with what can only be an operand. */
static bool starts_operand(parser ahead) {
    return accept_one_of(&ahead, register_flags) || looks_at(&ahead, "csr_") || looks_at(&ahead, "target-flags(");
}

/* Its start may continue a name. Digits there are an immediate if no name is open. */
static void read_field_text(parser *p) {
    read_instruction_flags(p);
    const char *start = p->at;
    size_t digits = strspn(start, "0123456789");
    if (digits && !is_name_char(start[digits]) && (digits == 1 || *start != '0'))
        push(p, (template_item){ITEM_LITERAL, .number = read_literal(p)});
    if (!starts_operand(*p))
        read_fragments(p);
    if (peek(p) && (p->at != start || strchr(" ,", peek(p)))) {
        template_item last = p->at != start ? vec_last(&p->made.items) : (template_item){.kind = ITEM_BREAK};
        push(p, (template_item){.kind = ITEM_BREAK});
        read_suffix(p, &last);
    }
    read_operands(p, false);
}

rule_template read_template(reader *in, const syntax *string, word *field) {
    if (string->kind != SYNTAX_STRING || string->has_hash || string->label || string->type)
        fail(in, string, "expected text in quotation marks");
    parser p = {in, string->text.start + 1, string->text.end - 1, {.line = line_of(in, string->text.start)}};
    spend(in, 4 * span_length(string->text));
    if (field) {
        p.made.name = field->chars;
        p.made.field = field_number(in, field);
        read_field_text(&p);
    } else {
        read_line(&p);
    }
    skip_spaces(&p);
    if (peek(&p))
        fail_at(in, p.at, "nothing may follow the memory operand");
    vec_keep(in, &p.made.items);
    return p.made;
}
