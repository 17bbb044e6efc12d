/* Rule files after reading: docs/rule-language.md says what they mean. Families, abbreviations and literals' types are
 * resolved. A finished set is read-only, so threads share it. rules/save.c must know of every pointer here. */
#pragma once
#include "ir/facts.h"
#include "support/diag.h"
#include "support/vec.h"

enum { RULE_MAX_FILE_BYTES = 8 << 20, RULE_MAX_PARAMETERS = 16, RULE_MAX_PRINTERS = 64 };
enum { RULE_MAX_VARIABLES = 64, RULE_MAX_FEATURES = 64, RULE_MAX_OUTPUTS = 5, RULE_NONE = UINT16_MAX };

typedef uint64_t feature_set; /* a bit for each of rule_set.features */
enum { FEATURE_PIC = 1 << 0, FEATURE_OPTSIZE = 1 << 1 };

/* A function for expressions that a target writes in C. Proofs cannot read it. */
typedef struct {
    const char *name;
    uint8_t arity;
    int128 (*call)(const int128 *arguments);
} rule_native;

typedef enum {
    EXPR_NUMBER,    /* `number`; a type too */
    EXPR_VARIABLE,  /* the number of variable `index`: a constant's lane, a type, or a let */
    EXPR_PARAMETER, /* parameter `index` of the function being evaluated */
    EXPR_PROPERTY,  /* `builtin` (type, signed, zeros, …) of variable `index` */
    EXPR_FEATURE,   /* feature `index` */
    EXPR_BUILTIN,   /* `builtin` of `args`; chains and long lists are nested pairs */
    EXPR_FOLD,      /* operator `index` of `args`: result type, operand type, operands */
    EXPR_CALL,      /* `body`, with `args` as its parameters */
    EXPR_NATIVE,    /* `native` of `args` */
} expr_kind;

typedef struct expr {
    uint8_t kind;    /* an expr_kind */
    uint8_t builtin; /* an expr_builtin: see rules/expr.h */
    uint16_t index;
    uint16_t arg_count;
    uint16_t weight; /* evaluating it visits at most this many nodes */
    const struct expr *const *args;
    union {
        int128 number;
        const struct expr *body;
        const rule_native *native;
    };
} expr;

typedef enum {
    TERM_OPERATOR,
    TERM_VARIABLE, /* any value; in a result, also a constant variable at its own type, or a named subterm */
    TERM_CONSTANT, /* in a pattern, any constant; in a result, `value` truncated to `type` */
} term_kind;

/* Every node of a pattern has a variable, named or not; a repeated name is a repeated variable, and a subterm that is
 * named twice is one term. What else a pattern demands (a literal's value, types that must agree) is in its guards.
 *
 * A pattern can also be evaluated forwards from its leaves: bind those, check rule.leaf_guards, and use each node's
 * `type` and each literal's `value`. */
typedef struct term {
    uint8_t kind; /* a term_kind */
    uint8_t arity;
    ir_op op;
    ir_flags flags;
    uint16_t variable;  /* in a result's operator or constant: the name that it gets, or RULE_NONE */
    ir_type fixed_type; /* its type, if the text fixes it; else IR_NO_TYPE. Matchers check it. */
    /* In a pattern, matchers ignore these two. `type` is then in terms of leaves and numbers, or NULL if they do not
     * determine it; `value` is NULL for `#c`, and for a literal or `#(…)` is its lane before truncation. */
    const expr *type;
    const expr *value;
    const struct term *args[IR_MAX_ARITY];
} term;
typedef VEC(const term *) term_vec;

typedef enum {
    VARIABLE_VALUE,
    VARIABLE_CONSTANT,
    VARIABLE_NUMBER,   /* a type variable or a let */
    VARIABLE_REGISTER, /* an `out` or a `temp` */
} variable_kind;

typedef struct {
    const char *name;           /* NULL if the text gives none */
    uint8_t kind;               /* a variable_kind */
    uint16_t operand_class;     /* for an `in` or `out`, an index into rule_set.operand_classes; else RULE_NONE */
    const char *register_class; /* of a temp */
    VEC(int128) examples;
} rule_variable;

/* Once its patterns match, a rule checks its guards in order, and applies if it gets through them. */
typedef struct {
    uint16_t variable; /* set to `value`; or RULE_NONE, and `value` must hold */
    const expr *value;
    const char *text; /* for people: the clause as written, or what the pattern demands */
} rule_guard;
typedef VEC(rule_guard) guard_vec;

/* A template is a flat list, so that a field or a printer can supply any stretch of a line. The three kinds of name
 * are whole if they have `text`. Otherwise they stay open, and collect fragments and digits up to a break or an
 * operand. Registers that precede the opcode are results. */
typedef enum {
    ITEM_OPCODE,
    ITEM_PHYSICAL,
    ITEM_SUBREGISTER,
    ITEM_FRAGMENT, /* `text` */
    ITEM_BREAK,
    ITEM_LITERAL,      /* `number`: digits within a name, and else an immediate */
    ITEM_NUMBER,       /* args[0], likewise */
    ITEM_FIELD,        /* field `index` of the operand `variable` */
    ITEM_PRINTER,      /* printer `index` of rule_set.printers, given `args` */
    ITEM_REGISTER,     /* `variable`; `text` is a subregister, or NULL */
    ITEM_EXTERNAL,     /* `text` */
    ITEM_MASK,         /* `text` */
    ITEM_SYMBOL,       /* the descriptor args[0] */
    ITEM_SLOT,         /* likewise */
    ITEM_POOL,         /* the bits args[0], of type args[1] */
    ITEM_SUCCESSOR,    /* `index` */
    ITEM_TABLE,        /* the block's jump table */
    ITEM_ANY,          /* `*`, in a tile that only describes what llc selects */
    ITEM_TARGET_FLAGS, /* `names`, which end with NULL, for the next operand */
    ITEM_OFFSET,       /* args[0], added to the last operand */
    ITEM_TIED,         /* the last operand is tied to that at position `number` */
    ITEM_NO_FP_EXCEPT,
    ITEM_MEMORY, /* the access args[0], of type args[1]; `index` is a mir_memory_source */
} item_kind;

enum { ITEM_LOADS = 1 << 0, ITEM_STORES = 1 << 1, ITEM_DEREFERENCEABLE = 1 << 2 };

typedef struct {
    uint8_t kind;  /* an item_kind */
    uint8_t flags; /* of the first register that it gives, as in mir_operand; for ITEM_MEMORY, those above */
    uint8_t arg_count;
    uint8_t variable;
    uint32_t index;
    const char *text;
    union {
        const expr *const *args;
        const char *const *names;
        int64_t number;
    };
} template_item;

typedef struct {
    const char *name; /* of a field; NULL for a line */
    uint32_t field;   /* the same number for every field of that name */
    uint32_t line;    /* in the entry's file */
    VEC(template_item) items;
} rule_template;

typedef struct {
    uint16_t variable; /* its register; RULE_NONE for an operand's meaning */
    uint16_t operand_class;
    const term *meaning; /* a pattern */
    /* A bit for each other output that must be matched along with this one, as it binds a leaf that this one lacks. */
    uint8_t joins;
    /* All the guards for a match of this output, those that it joins and the `with`s. They read no other node. */
    guard_vec guards;
} rule_output;

typedef struct {
    uint16_t timing;
    const expr *count; /* NULL for 1 */
} rule_cost;

typedef enum {
    RULE_OPTIONAL,
    RULE_LOWER,
    RULE_EXPAND,
    RULE_REFINE,
    RULE_INTRINSIC,
    RULE_DEFINE,
    RULE_INST,
    RULE_OPERAND,
} rule_kind;

/* Which vectors an entry may match: see rules/lengths.h. */
typedef enum { LENGTHS_FIXED, LENGTHS_ANY, LENGTHS_SCALABLE } rule_lengths;

/* Any entry with patterns. An `inst` or an `operand` is a tile, as it covers part of a graph. */
typedef struct {
    rule_kind kind;
    uint32_t index; /* in rule_set.rules */
    const char *name;
    source_position where;
    feature_set needs, forbids;
    bool replaces;   /* the node at the root of its match is hidden afterwards */
    bool finite;     /* what it makes starts no new generation */
    uint8_t lengths; /* a rule_lengths */
    VEC(rule_variable) variables;
    guard_vec guards; /* for a match of every pattern and output */
    /* Of a tile: the guards that read only leaves, which are the variables with an operand class and each `#c`. They
     * bind every number, unless a type is written only on an operator; they then read the type of that operator's
     * variable. */
    guard_vec leaf_guards;
    /* A rewrite's `from`, then each `with`; a tile's `with`s; an intrinsic's `takes`; a define's parameters. */
    term_vec patterns;
    term_vec results; /* each `to`; a define's `means` */

    /* Of an intrinsic or a define: for each result, a value variable of which only the type is bound. */
    index_vec gives;
    uint16_t memory, access; /* an intrinsic's variables, or RULE_NONE */
    const term *effect;      /* built before the results, which may use the subterms that it names */
    const char *call;        /* also of an inst */

    /* Of a tile. A match of one output leaves unbound the operators and literals of those that it does not join. */
    index_vec inputs; /* variables with an operand class, in the order of `in`, then states */
    VEC(rule_output) outputs;
    VEC(rule_template) lines, fields;
    VEC(rule_cost) costs;
    const expr *bytes;   /* its size; NULL if that is the sum of its timing classes' */
    const expr *percent; /* how often it has that size and not the sum; NULL for always */
    uint16_t same;       /* a variable, or RULE_NONE */
    uint64_t clobbers;   /* a bit for each operand class */
    bool flushes;        /* takes subnormal single-precision operands and results for zero */
    uint64_t destroys;   /* a bit for each input variable whose register a result takes over */
} rule;

typedef struct {
    const char *name;
    uint32_t bits;
    const expr *condition; /* of features only; NULL for none */
} register_class;

typedef enum {
    OPERAND_CLASS_STATE,
    OPERAND_CLASS_BANK,
    OPERAND_CLASS_PHYSICAL,
    OPERAND_CLASS_COMPLEX
} operand_class_kind;
enum { STATE_OPERAND_CLASS = 0, RULE_MAX_OPERAND_CLASSES = 64 };

/* Where a value can be: a bank, or a kind of operand. */
typedef struct {
    const char *name;
    operand_class_kind kind;
    VEC(register_class) classes; /* the first that fits is used */
} rule_operand_class;

typedef struct {
    const char *name;
    bool has_probe;
    uint32_t probe;
    string_vec cpus;
} rule_feature;

typedef struct {
    const char *name, *sample;
    uint32_t bytes;
    uint16_t over; /* another timing, or RULE_NONE */
} rule_timing;

typedef struct {
    ir_op_info info;
    const rule *definition; /* NULL for a generic one */
} rule_operator;

/* A file that the build embeds. */
typedef struct {
    const char *path, *contents;
} embedded_file;

typedef struct rule_names rule_names;

typedef struct {
    arena *mem;
    VEC(const rule *) rules;
    VEC(rule_operator) operators; /* by ir_op: the generic ones, then the defined */
    VEC(rule_operand_class) operand_classes;
    VEC(rule_feature) features;
    VEC(rule_timing) timings;
    string_vec printers; /* the names of the target's that templates use */
    rule_names *names;   /* the reader's own tables */
} rule_set;

/* Both arrays end with a zeroed entry. `files` are those that `include` can name; if rules/prelude.rules is among
 * them, it is read before any other. */
rule_set *rule_set_new(arena *mem, const embedded_file *files, const rule_native *natives);
/* After a failure the set must not be used. */
bool rule_set_read(rule_set *set, const char *path, const char *contents, size_t size, diag *error);
bool rule_set_include(rule_set *set, const char *path, diag *error);

/* Each gives RULE_NONE if there is none of that name. */
uint16_t rule_set_operator(const rule_set *set, const char *name);
/* Of the operators from IR_GENERIC_OPS on. */
const char *const *rule_set_defined_names(arena *mem, const rule_set *set);
uint16_t rule_set_operand_class(const rule_set *set, const char *name);
uint16_t rule_set_feature(const rule_set *set, const char *name);
uint16_t rule_set_timing(const rule_set *set, const char *name);

static inline bool rule_available(const rule *entry, feature_set features) {
    return (entry->needs & ~features) == 0 && (entry->forbids & features) == 0;
}
