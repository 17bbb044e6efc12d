/* The reader's own interfaces. A file is cut into entries (layout.c), each is repeated for the rows of its family
 * (family.c) and parsed (syntax.c), and then becomes a declaration (declare.c) or a rule (draft.h).
 *
 * All memory is in arenas, so a fault just jumps back to set.c. The limits below bound every recursion. */
#pragma once
#include "rules/expr.h"
#include "support/text.h"

#include <setjmp.h>

#define uthash_malloc(size) arena_alloc_raw(names->mem, size)
#define uthash_free(pointer, size) ((void)0)
#define HASH_FUNCTION HASH_FNV
#include "support/hash.h"

enum {
    LANGUAGE_VERSION = 1,
    MAX_NESTING = 64,           /* of parentheses */
    MAX_DEPTH = 256,            /* of a term or an expression, once abbreviations are expanded */
    MAX_WEIGHT = 16384,         /* nodes that evaluating one expression visits */
    MAX_TERM_NODES = 2048,      /* in one entry */
    MAX_COLUMNS = 64,           /* of one family */
    MAX_ROWS = 16384,           /* likewise */
    MAX_CLAUSE_BYTES = 1 << 16, /* after substitution */
    MAX_WORK = 1 << 27,         /* for one file: roughly, bytes made and nodes visited */
};

typedef enum {
    KEY_NONE,
#define KEYWORD(enumerator, spelling) KEY_##enumerator,
#include "rules/reader/keywords.def"
#undef KEYWORD
    KEY_COUNT,
} keyword;

typedef struct {
    const char *start, *end;
} span;
typedef VEC(span) span_vec;

static inline size_t span_length(span chars) {
    return (size_t)(chars.end - chars.start);
}

typedef struct syntax syntax;
typedef struct scope scope;
typedef struct rule_function rule_function;
typedef struct draft draft;
typedef struct family family;

/* A `term` or a `function`, as written. */
typedef struct {
    uint32_t arity;
    const struct word *parameters[RULE_MAX_PARAMETERS];
    const syntax *body;
} abbreviation;

typedef struct {
    VEC(const struct word *) columns;
    span_vec cells; /* row by row */
} table;

typedef enum { NUMERAL_NONE, NUMERAL_INTEGER, NUMERAL_FLOAT } numeral_kind;

/* Each spelling is stored once, with all that it names. */
typedef struct word {
    UT_hash_handle hh;
    const rule_function *function;
    const abbreviation *term;
    const table *table;
    uint32_t length;
    uint32_t field; /* its number as the name of a field; 0 until it is one */
    ir_type type;
    uint16_t op, operand_class, feature, timing; /* or RULE_NONE */
    uint16_t variable, label;                    /* in the entry being read; or RULE_NONE */
    uint8_t keyword, numeral;
    uint8_t rule_kinds; /* a bit for each kind of rule that has this name */
    bool is_read;       /* as the path of a file */
    int128 number;      /* a float's bits as an f64 */
    char chars[];
} word;

/* The types of a defined operator: slot 0 is its result, and the others are its operands. */
typedef struct {
    const expr *types[1 + IR_MAX_ARITY]; /* whose parameters are slots; NULL where a type is free */
} signature;

struct rule_names {
    arena *mem;
    word *words;
    const embedded_file *files;
    VEC(signature) signatures;                            /* from IR_GENERIC_OPS on */
    const rule *first_operands[RULE_MAX_OPERAND_CLASSES]; /* of each kind */
    uint32_t field_count;
    const expr *numbers[256]; /* recent ones, to share */
};

typedef enum { SYNTAX_WORD, SYNTAX_STRING, SYNTAX_LIST } syntax_kind;

/* `label=#item:type`, where all but the item are optional. A clause is a list. */
struct syntax {
    uint8_t kind; /* a syntax_kind */
    bool has_hash;
    bool has_label;  /* here or in an item */
    bool starts_row; /* a comma or a line break precedes it */
    uint32_t count;
    word *word, *label;
    const syntax *type, *first, *next;
    span text;
};
typedef VEC(const syntax *) syntax_vec;

#define syntax_each(item, start) for (const syntax *(item) = (start); (item); (item) = (item)->next)

/* What the parameters of an abbreviation stand for. NULL is an entry's own scope. */
struct scope {
    const abbreviation *of;
    const syntax *arguments; /* the first; NULL while a function is compiled */
    const scope *outer;      /* of the arguments */
    bool is_closed;          /* the entry's variables are hidden */
    term **patterns;         /* each argument as a pattern, once it is read */
};

typedef struct {
    rule_set *set;
    rule_names *names;
    arena *entry_mem, *row_mem; /* scratch, for an entry with all its rows and for one row */
    const char *path;
    span file, entry;
    const char *cursor;
    uint32_t line, entry_line;
    bool has_version;
    const family *family; /* NULL outside one */
    const syntax *header; /* of the entry, once it is parsed */
    draft *draft;
    const char *site; /* the outermost use of an abbreviation, for faults in its body */
    uint32_t depth;
    bool needs_variables; /* the function being compiled asks for a property of a parameter */
    size_t work;
    diag *error;
    jmp_buf failed;
} reader;

/* fault.c */
_Noreturn void fail_at(reader *in, const char *where, const char *format, ...) __attribute__((format(printf, 3, 4)));
uint32_t line_of(reader *in, const char *where);
#define fail(in, item, ...) fail_at((in), (item)->text.start, __VA_ARGS__)

static inline void spend(reader *in, size_t work) {
    in->work += work;
    if (in->work > MAX_WORK)
        fail_at(in, in->entry.start, "the file expands to too much: split it, or shrink its families");
}

/* Brackets a recursion that abbreviations can deepen. */
static inline void descend(reader *in, const syntax *item) {
    spend(in, 16);
    if (++in->depth > MAX_DEPTH)
        fail(in, item, "this expands to more than %d levels", MAX_DEPTH);
}

static inline void ascend(reader *in) {
    in->depth--;
}

/* word.c */
word *word_find(const rule_names *names, const char *chars, size_t length);
word *word_intern(rule_names *names, const char *chars, size_t length);
word *word_of(rule_names *names, const char *string);

/* syntax.c */
const syntax *parse_clause(reader *in, arena *mem, span source);
/* The next four fail unless the item is as they expect. `what` describes it: "a bank". */
word *expect_word(reader *in, const syntax *item, const char *what);
char *expect_string(reader *in, const syntax *item, const char *what);
uint32_t expect_count(reader *in, const syntax *item, uint32_t most, const char *what);
/* Gives the item after the clause's keyword. `usage` shows the clause: "let NAME EXPRESSION". */
const syntax *expect_items(reader *in, const syntax *clause, uint32_t least, uint32_t most, const char *usage);
keyword clause_keyword(const syntax *clause);
/* The number of the parameter that the item names, or -1. */
int scope_parameter(const scope *within, const syntax *item);
const syntax *scope_argument(const scope *within, int parameter);
/* Replaces a parameter by its argument, as often as possible. */
const syntax *scope_resolve(const scope **within, const syntax *item);

/* layout.c: the text of the next entry's clauses, header first; empty at the end of the file. */
span_vec next_entry(reader *in);
bool starts_with_word(span chars, const char *spelling);

/* family.c */
void read_family(reader *in, span_vec clauses);
void declare_table(reader *in, const syntax *header);
/* Where some substituted text was written: the clause's own text or its <NAME>, and for the latter the cell's text. */
typedef struct {
    const char *in_clause, *in_cell;
} text_origin;
/* Both are NULL if the text is not the current row's. */
text_origin family_origin(reader *in, const char *where);
void family_describe_row(const family *rows, text *out);

/* declare.c: reads one entry, of any kind. */
void read_entry(reader *in, syntax_vec clauses);
/* Each fails if there is none of that name. */
uint16_t expect_feature(reader *in, const syntax *item, const word *name);
uint16_t expect_operand_class(reader *in, const syntax *item);
uint16_t expect_timing(reader *in, const syntax *item);
uint16_t declare_operand_class(reader *in, const syntax *item, operand_class_kind kind);
_Noreturn void fail_clause(reader *in, const syntax *clause);

/* read_rule.c */
void read_rule(reader *in, rule_kind kind, syntax_vec clauses);

/* set.c */
void include_file(reader *in, const syntax *item, const char *path);

/* make_expr.c: these fold what is constant. */
const expr *make_number(reader *in, int128 number);
const expr *make_leaf(reader *in, expr_kind kind, expr_builtin builtin, uint16_t index);
const expr *make_node(reader *in, expr node);
const expr *make_unary(reader *in, expr_builtin builtin, const expr *operand);
const expr *make_binary(reader *in, expr_builtin builtin, const expr *left, const expr *right);
const expr *make_if(reader *in, const expr *condition, const expr *then, const expr *otherwise);
/* The bits of a float literal at a type. */
const expr *make_float(reader *in, const word *literal, const expr *type);

static inline bool is_number(const expr *formula) {
    return formula->kind == EXPR_NUMBER;
}

/* read_expr.c */
void declare_builtins(rule_names *names, const rule_native *natives);
void declare_function(reader *in, const syntax *name, const abbreviation *written);
const expr *read_expr(reader *in, const syntax *item, const scope *within);
/* Passes over the item's own label and type, which belong to a term. */
const expr *read_bare_expr(reader *in, const syntax *item, const scope *within);
/* Fails unless the expression is constant. */
int128 read_constant(reader *in, const syntax *item);
