/* The stages of the pass choose-induction, which takes one loop at a time.
 *
 * A value that gains the same amount in each iteration is a progression. Any one of them gives any other whose step is
 * a multiple of its own, as ratio * variable + invariant. The pass finds the places that read progressions, chooses the
 * cheapest set of variables that gives them all, and rewrites them. It is all modular arithmetic, so it holds whatever
 * the values are, and needs no count of iterations. */
#pragma once
#include "ir/edit.h"
#include "ir/passes/induction/linear.h"
#include "ir/passes/passes.h"

/* A loop with more groups is left as it is. */
enum { MAX_GROUPS = 48, MAX_VARIABLES = 64 };

/* start + step * the number of iterations done. The atoms are invariants; wider ones are truncated. */
typedef struct {
    linear start, step;
    ir_type type;
    ir_value basis; /* the phi that the input computes it from; IR_NONE if there are several */
} progression;

typedef struct {
    ir_use use;
    int64_t offset;                /* from its group's value */
    const ir_address_modes *modes; /* NULL unless it is read as an address */
    uint32_t bytes;                /* that are accessed there */
} reader;

/* Readers in one block whose values differ by constants. Or one test of equality, whose value is the difference. */
typedef struct {
    progression value;
    VEC(reader) readers;
    uint32_t block; /* where it is computed */
    ir_value first; /* the earliest node there that needs it; IR_NONE for the block's end */
    float weight;
    bool is_test;
    ir_op test;      /* IR_EQ or IR_NE */
    bool is_address; /* of all its readers */
} reader_group;

typedef struct {
    progression value;  /* of its phi */
    uint32_t block;     /* of its increment */
    ir_value phi, next; /* IR_NONE until a new one is made */
    bool is_original;
} induction_variable;

/* A group's value as ratio * variable + rest. */
typedef struct {
    int64_t ratio; /* 0 if the variable cannot give it */
    linear rest;
    bool reads_next; /* the variable after its increment */
} derivation;

/* The node that stands for all the invariants that are `root` plus a constant. */
typedef struct {
    ir_value root, atom;
    int64_t offset; /* of the atom from the root */
} invariant_family;

typedef struct {
    linear sum;
    ir_type type;
    ir_value value;
} made_invariant;

typedef VEC(ir_use) ir_uses;

typedef struct {
    ir_editor edit;
    const ir_pass_options *options;
    bool for_size;
    ir_uses *uses;                    /* of each node that may be a progression */
    const progression **progressions; /* for each node of the loop's own blocks, or NULL */
    uint32_t *counted;                /* for each node, the last loop that counted its register, plus 1 */

    uint32_t header, preheader;
    index_vec blocks; /* not those of inner loops */
    uint32_t tail;    /* the last of them that every iteration runs */
    bool has_inner_loop;
    VEC(invariant_family) families;
    VEC(induction_variable) variables; /* the input's come first */
    VEC(reader_group) groups;
    VEC(made_invariant) made; /* in the preheader */
    uint32_t first_insertion; /* of this loop's, among the editor's */
    float setup_weight;       /* of an instruction before the loop */
    float spare_registers;    /* for variables and their invariants */
    bool has_call;
} loop_state;

static inline const ir_node *node_at(const loop_state *loop, ir_value value) {
    return ir_edited_node(&loop->edit, value);
}

static inline const ir_block *block_at(const loop_state *loop, uint32_t block) {
    return &loop->edit.function->blocks.items[block];
}

static inline bool in_loop(const loop_state *loop, uint32_t block) {
    return ir_loop_contains(loop->edit.function, loop->header, block);
}

/* What the input promises of a node holds only where its own readers run, so it must go before others read it. */
static inline void forget_flags(loop_state *loop, ir_value value) {
    if (!ir_is_inserted(&loop->edit, value))
        loop->edit.function->nodes.items[value].flags = 0;
}

/* Each block has its own nodes for these. */
static inline bool is_leaf(const ir_node *node) {
    return node->op == IR_CONST || node->op == IR_SYMBOL || node->op == IR_SLOT;
}

/* progressions.c */

bool may_be_progression(const ir_function *function, const ir_node *node);
/* False if the value is not known to be an invariant. */
bool invariant_form(loop_state *loop, ir_value value, linear *form);
/* Finds the input's variables, and all that is linear in them. */
void find_progressions(loop_state *loop);

/* readers.c */

/* It gives up, and says false, on blocks that are far apart. */
bool dominates(const loop_state *loop, uint32_t upper, uint32_t lower);
/* Whether a variable's increment can be in the block. */
bool can_increment_in(const loop_state *loop, uint32_t block);
/* False if there are too many. */
bool group_readers(loop_state *loop);

/* variables.c */

void propose_variables(loop_state *loop);
/* NULL if no reader is one. */
const reader *last_access(const reader_group *group);
/* The offset that a variable must have from the group, for the last access to write its increment back. */
int64_t writeback_offset(const loop_state *loop, const reader_group *group);

/* prices.c */

typedef struct {
    derivation how;
    float price;
    linear held;       /* the invariant that it keeps in a register; 0 for none */
    bool writes_back;  /* one of its accesses can do the variable's increment */
    bool delays_loads; /* that is a store, so it will not if any load reads the variable */
    bool loads;
} offer;

void weigh_loop(loop_state *loop);
offer best_offer(const loop_state *loop, const reader_group *group, const induction_variable *variable);
float setup_price(const loop_state *loop, const linear *invariant);
/* Of its start and its increment. */
float variable_price(const loop_state *loop, const induction_variable *variable);
float writeback_saving(const loop_state *loop, const induction_variable *variable);
float register_price(const loop_state *loop, float registers);

/* search.c */

typedef struct {
    uint32_t variable;
    derivation how;
} group_choice;

/* One for each group; NULL if some group has no variable. */
const group_choice *choose_variables(arena *mem, const loop_state *loop);

/* rewrite.c */

/* Computes an invariant at the end of the preheader. */
ir_value make_invariant(loop_state *loop, const linear *sum, ir_type type);
ir_value make_product(loop_state *loop, const linear *left, const linear *right, ir_type type);
void rewrite_readers(loop_state *loop, const group_choice *choices);
