/* A rule while it is being read. Its patterns come first, then their types, its guards, and its results or templates.
 */
#pragma once
#include "rules/reader/infer.h"

typedef uint64_t variable_set;

static inline variable_set variable_bit(uint32_t variable) {
    return (variable_set)1 << variable;
}

static inline uint16_t first_variable(variable_set set) {
    return (uint16_t)__builtin_ctzll(set);
}

/* The first member from `start` on, or RULE_MAX_VARIABLES. */
static inline uint16_t next_variable(variable_set set, uint32_t start) {
    return start < RULE_MAX_VARIABLES && set >> start ? (uint16_t)(start + first_variable(set >> start))
                                                      : RULE_MAX_VARIABLES;
}

#define variables_each(variable, set)                                                                                  \
    for (uint16_t variable = next_variable((set), 0); (variable) != RULE_MAX_VARIABLES;                                \
         (variable) = next_variable((set), (variable) + 1U))

/* What the reader knows of a variable besides its rule_variable. Its number is also its node in `pattern_types`. */
typedef struct {
    const syntax *where;
    term *pattern;
    variable_set below; /* the nodes of its pattern, itself included */
    uint32_t size;      /* of that pattern as a tree */
    type_node result_node;
    const expr *number;  /* of a let or a type variable; NULL until it is bound */
    const expr *type_of; /* (type x), shared so that equal types are one pointer */
    const expr *derived; /* a type variable's value in terms of leaves, or NULL */
} variable_notes;

/* An item whose reading waits for the variables that it may use. */
typedef struct {
    uint16_t variable;
    const syntax *item;
    const scope *within;
    const expr *value;
} deferred_item;
typedef VEC(deferred_item) deferred_vec;

typedef struct {
    const syntax *item;
    const scope *within;
    bool is_open, is_read;
} label;

typedef struct {
    rule_guard guard;
    variable_set reads;
} draft_guard;
typedef VEC(draft_guard) draft_guard_vec;

typedef struct {
    term *made;
    const syntax *item;
    const expr *default_type; /* of `#c` */
    const word *float_literal;
} result_notes;

struct draft {
    rule *entry; /* its arrays are scratch until it is finished */
    syntax_vec clauses;
    uint64_t keywords; /* a bit for each kind of clause that it has */
    rule_variable *variables;
    variable_notes *notes;
    uint16_t variable_count;
    VEC(word *) named; /* the words that have a variable or a label */
    VEC(label) labels;

    variable_set nodes;          /* all that a match binds */
    variable_set leaves;         /* those that are neither operators nor literals */
    variable_set type_variables; /* those that the patterns bind */
    variable_set result_names;
    bool repeats_type; /* a type variable is written twice */
    inference pattern_types, result_types;
    deferred_vec annotations, literals;
    draft_guard_vec demands;    /* of the patterns, in no required order */
    draft_guard_vec conditions; /* each `let` and `when`, in order */
    variable_set printed;       /* what templates and costs read */
    bool reads_results;
    VEC(result_notes) results; /* by node of `result_types` */
};

static inline rule_variable *variable_at(const reader *in, uint32_t variable) {
    return &in->draft->variables[variable];
}

static inline variable_notes *notes_at(const reader *in, uint32_t variable) {
    return &in->draft->notes[variable];
}

static inline bool is_tile(const rule *entry) {
    return entry->kind == RULE_INST || entry->kind == RULE_OPERAND;
}

/* Moves an array from scratch memory to the set's, at its exact size. */
#define vec_keep(in, vec)                                                                                              \
    do {                                                                                                               \
        size_t size_ = (vec)->count * sizeof(__typeof__(*(vec)->items));                                               \
        spend((in), size_);                                                                                            \
        (vec)->items =                                                                                                 \
            size_ ? (__typeof__((vec)->items))arena_copy((in)->set->mem, (const void *)(vec)->items, size_) : NULL;    \
        (vec)->capacity = (vec)->count;                                                                                \
    } while (0)

/* variable.c. `name` may be NULL or `_`, for none. */
uint16_t add_variable(reader *in, const syntax *item, word *name, variable_kind kind);
void name_variable(reader *in, const syntax *item, word *name, uint16_t variable);
uint16_t expect_variable(reader *in, const syntax *item);
_Noreturn void fail_unbound(reader *in, const syntax *item);
const expr *variable_number(reader *in, const syntax *item, uint16_t variable);
const expr *variable_property(reader *in, const syntax *item, expr_builtin builtin, uint16_t variable);
/* The type of that very node, and an equal type read from some of `sources`; NULL if they do not give it. */
const expr *matched_type(reader *in, uint16_t variable);
const expr *type_from(reader *in, uint16_t variable, variable_set sources);
/* The same pointer for variables whose types are known to be equal. */
const expr *variable_type(reader *in, uint16_t variable);
/* Whether any of them is a value other than a constant. */
bool has_value(const reader *in, variable_set variables);
variable_set variables_read(reader *in, const expr *formula);

/* read_term.c */
typedef struct {
    term *made;
    type_node node;
} typed_term;

void declare_term(reader *in, const syntax *name, const abbreviation *written);
/* Lets the names in a clause be used before the subterms that they name. */
void note_labels(reader *in, const syntax *item);
typed_term read_term(reader *in, const syntax *item);

/* pattern.c and result.c make the nodes that read_term.c finds. */
typed_term pattern_name(reader *in, const syntax *item, bool is_constant);
typed_term pattern_literal(reader *in, const syntax *item, const scope *within);
typed_term pattern_operator(reader *in, const syntax *item, const term *shape);
void pattern_annotate(reader *in, uint16_t variable, const syntax *type, const scope *within);
/* Reads the annotations that are expressions. Until `is_final`, those that use a let are put off. */
void infer_patterns(reader *in, bool is_final);
void finish_patterns(reader *in);

typed_term result_name(reader *in, const syntax *item, uint16_t variable);
typed_term result_constant(reader *in, const syntax *item, const scope *within);
typed_term result_operator(reader *in, const syntax *item, const term *shape);
void result_label(reader *in, const syntax *item, typed_term named);
void read_results(reader *in);
/* Fails if a fixed type is an integer where the operator needs a float, or the reverse. */
void check_kind(reader *in, const term *node, const syntax *item);

/* guards.c */
const char *guard_text(reader *in, const char *prefix, span written);
void add_guard(reader *in, draft_guard_vec *guards, uint16_t variable, const expr *value, const char *description);
void read_conditions(reader *in);
/* The guards for a match that binds `matched`. `bound` gets those and the numbers that the guards bind. */
guard_vec order_guards(reader *in, variable_set matched, bool for_leaves, variable_set *bound);

/* read_tile.c: before inference, and after it. */
void read_tile_patterns(reader *in);
void finish_tile(reader *in);

/* template.c */
/* `field` is the name of the field that it is, or NULL for a line. */
rule_template read_template(reader *in, const syntax *string, word *field);

/* hole.c: what is between a pair of braces. */
template_item read_hole(reader *in, span inside);
uint32_t field_number(reader *in, word *name);

/* define.c */
void read_define_patterns(reader *in);
void declare_operator(reader *in);

/* read_rule.c */
/* A value variable of which a match binds only the type. */
uint16_t add_given(reader *in, const syntax *item, const syntax *type);
/* `earlier` are the nodes of the patterns before them. */
void read_withs(reader *in, variable_set earlier);
/* NULL if there is none. Fails if there are two. */
const syntax *only_clause(reader *in, keyword key);
/* Whether the entry has this clause, which takes nothing. */
bool has_flag(reader *in, keyword key, const char *usage);

/* The next clause of that kind, from `*position` on; NULL after the last. */
static inline const syntax *next_clause(const reader *in, keyword key, uint32_t *position) {
    const draft *so_far = in->draft;
    while (so_far->keywords >> key & 1 && *position < so_far->clauses.count) {
        const syntax *clause = so_far->clauses.items[(*position)++];
        if (clause->first->word->keyword == key)
            return clause;
    }
    return NULL;
}

#define clauses_each(clause, in, key)                                                                                  \
    for (uint32_t position_ = 0; position_ != UINT32_MAX; position_ = UINT32_MAX)                                      \
        for (const syntax *(clause); ((clause) = next_clause((in), (key), &position_));)
