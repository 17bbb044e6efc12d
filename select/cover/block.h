/* The stages that select one block: graph, cover, extract, order, emit. */
#pragma once
#include "extract/extract.h"
#include "select/legalize/prepare.h"

#define NO_CLASS UINT32_MAX

/* What selection keeps for each node of the prepared function. */
typedef struct {
    uint32_t uses;         /* by live nodes, phis and the ends of blocks */
    uint32_t address_uses; /* those as the address of a load or a store */
    uint32_t uses_left;    /* those in blocks that are not yet selected */
    vreg reg;              /* set once a selected block reads it from another */
    uint32_t visit;        /* the block, plus 1, that the next three fields describe */
    eclass in_graph;
    uint32_t uses_here;
    bool needed;
    bool moves_loads; /* it is the next value of a loop's variable, which a load's address is made from */
    bool recurs;      /* the next iteration of a short loop waits for it */
    uint16_t home;    /* the bank that holds it between blocks */
} value_state;

/* Selection of a whole function. */
typedef struct {
    arena *mem;
    const select_job *job;
    lowering *lower;
    const ir_function *ir;
    machine_function *machine;
    const ir_facts *facts;
    value_state *values;
    const double *prices;           /* for each timing class */
    const double *early_prices;     /* likewise, one cycle sooner */
    const double *recurring_prices; /* likewise, for a value that recurs */
    const double *loop_prices;      /* likewise, in a loop of a function that is optimised for size; else NULL */
    double unit_price;              /* of the first timing class, which is the simplest instruction */
    index_vec same_as;              /* for each register, the one that turned out to hold its value, or VREG_NONE */
    uint16_t physical;              /* the physical bank, or RULE_NONE */
    uint16_t general;               /* the bank of integers */
    bool *high_pressure;            /* for each loop's header: it has no general register to spare; or NULL */
    bool *costs_waves;              /* for each block: more registers would lower a GPU's occupancy; or NULL */
    uint16_t register_timing;       /* the surcharge for taking a register, if the target has one */
    instruction_limits limits;
    double phase_start;
    const struct greedy_plan *greedy; /* NULL unless the selection is greedy */
} function_selection;

/* A value that the block must leave in a register, and the register's name for those who read it. */
typedef struct {
    ir_value value;
    uint16_t operand_class;
    vreg *reader;
    uint32_t goal;
    ir_value feeds; /* the phi that it is an input of, or IR_NONE */
} block_root;

/* An e-class in an operand class; or, with no class, all the results of one instruction. */
typedef struct {
    eclass value;
    uint16_t operand_class;
    uint32_t next; /* another goal of the same class */
    bool has_tile; /* some candidate does more than move it between operand classes */
} goal;

typedef enum {
    CANDIDATE_TILE,
    CANDIDATE_CALL,       /* the IR call `value` */
    CANDIDATE_ARRIVES,    /* the IR node `value` is there when the block starts */
    CANDIDATE_PROJECTION, /* result `output` of its child */
    CANDIDATE_FORWARD,    /* its child: the value behind a pin, or one side of an either */
    CANDIDATE_KEEP,       /* a state that needs its second child computed */
} candidate_kind;

/* One way to reach a goal. A tile's children are its inputs; a call's are its state, callee and arguments. */
typedef struct {
    uint8_t kind; /* a candidate_kind */
    uint8_t output;
    bool pays_for_copy; /* its price includes copying an input that it destroys */
    ir_value value;
    const rule *tile;
    const eclass *values; /* for each of the tile's variables: its class, or the low word of its number */
} candidate;

/* An instruction in its place in the block. One that sets the flags may be there more than once. */
typedef struct {
    uint32_t goal;
    bool flags_read; /* those that it sets */
    bool flags_idle; /* none are live across it */
} scheduled;

typedef struct block_selection {
    arena *mem; /* reset after each block */
    function_selection *function;
    uint32_t index;
    const ir_block *ir;
    VEC(block_root) roots;
    index_vec imported; /* the values that the graph has classes for */
    value_graph *graph;
    double invariant_share; /* of its price that a loop-invariant instruction pays */
    saturation_stop stop;
    index_vec replaced; /* the nodes that greedy rewriting has hidden */

    VEC(goal) goals;           /* the classes of `costed` */
    VEC(candidate) candidates; /* its nodes */
    extract_graph costed;
    uint32_t *first_goal; /* for each class of the graph */
    bool *wanted;         /* for each class of the graph: the input uses it other than as an address */
    uint32_t state_goal;
    extraction chosen;
    VEC(scheduled) schedule; /* last to first */
} block_selection;

/* Whether each block computes the value for itself, as it does constants and the addresses of symbols and slots. */
static inline bool is_rematerialised(const ir_node *node) {
    return node->op == IR_CONST || node->op == IR_SYMBOL || node->op == IR_SLOT || node->op == IR_VSCALE;
}

/* Calls `visit` for each operand of a node, a call's callee and arguments included. */
void each_operand(const ir_function *function, const ir_node *node, void (*visit)(void *context, ir_value operand),
                  void *context);
/* The call that ends the block in place of its return, or NULL. */
const ir_call *block_tail_call(const ir_function *function, const ir_block *block);

void mark_recurrences(function_selection *function);
void mark_high_pressure_loops(function_selection *function);
void mark_scarce_registers(function_selection *function);

/* Needs `mem`, `function`, `index`, `ir` and `roots`. */
bool select_block(block_selection *block, diag *why_not);

/* Imports what the roots and effects need, and the expressions behind the values that come from other blocks. */
void block_build_graph(block_selection *block);
eclass block_class_of(const block_selection *block, ir_value value);
/* What the register of a value from another block costs this one. */
double block_incoming_price(const block_selection *block, ir_value value);

/* Whether the function's limits rule out a match of one output of an instruction. */
bool exceeds_limits(const function_selection *function, const rule *tile, uint32_t output, const rule_env *env);
/* Finds the candidates for every goal that the roots can need. */
void block_cover(block_selection *block);
/* Expands the classes that nothing covers. False, naming one of them, if no rule can. */
bool block_expand(block_selection *block, diag *why_not);
/* Whether some candidate does more than move the class between banks. */
bool block_has_tile(const block_selection *block, eclass value);
/* For block_expand: makes a goal, and covers it and those that it needs. */
void block_cover_class(block_selection *block, eclass value, uint16_t operand_class);

typedef enum {
    ORDER_DONE,
    ORDER_REPRICED,   /* there is a schedule, but it showed that some candidates cost more than they seemed to */
    ORDER_IMPOSSIBLE, /* there is none; the candidates to blame are now forbidden */
} order_outcome;

/* The chosen instruction, call or arrival that gives a goal, and which of its results that is. */
typedef struct {
    uint32_t goal, output;
} producer;

producer producer_of(const block_selection *block, uint32_t goal_index);

/* With `may_reprice`, a destroyed input that is still needed makes its instruction dearer. */
order_outcome block_order(block_selection *block, bool may_reprice);
void block_emit(block_selection *block);

/* Tells debuggers where the block's values are. `held` has a register or VREG_NONE for each class, and is changed. */
void block_note_holders(const block_selection *block, vreg *held);
/* The same for the values that cross blocks, and for constants. */
void note_lasting_holders(function_selection *function);

vreg new_register(function_selection *function, ir_type type, uint16_t operand_class);
/* The register in which other blocks find a value. */
vreg register_of(function_selection *function, ir_value value);
/* Replaces each register by the one that turned out to hold its value. */
void resolve_registers(function_selection *function);

static inline const extract_node *chosen_node(const block_selection *block, uint32_t goal_index) {
    return &block->costed.nodes.items[block->chosen.choices[goal_index]];
}

static inline const candidate *chosen_candidate(const block_selection *block, uint32_t goal_index) {
    return &block->candidates.items[block->chosen.choices[goal_index]];
}

static inline rule_binding *candidate_bindings(arena *mem, const block_selection *block, const candidate *way) {
    return bind_tile(mem, block->graph, way->tile, way->output, way->values);
}

static inline const uint32_t *node_children(const block_selection *block, const extract_node *node) {
    return block->costed.children.items + node->first_child;
}

static inline operand_class_kind operand_class_kind_of(const block_selection *block, uint16_t operand_class) {
    return block->function->lower->rules->operand_classes.items[operand_class].kind;
}
