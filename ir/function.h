/* One function in SSA form over the generic operators. It needs nothing of LLVM's.
 *
 * Blocks are in reverse post-order, and all are reachable. A block's nodes are one run of `nodes`, in program order,
 * so an operand always precedes its user; only a phi's inputs do not. Memory is a chain of states from each block's
 * `start` node to its `state`. Constants are nodes of the block that uses them. */
#pragma once
#include "ir/descriptor.h"
#include "ir/facts.h"
#include "support/text.h"
#include "support/vec.h"

typedef uint32_t ir_value; /* an index into ir_function.nodes */
#define IR_NONE UINT32_MAX

typedef struct {
    ir_op op;
    ir_flags flags;
    ir_type type;
    uint8_t arity;
    bool undefined;     /* a constant 0 that stands for undef or poison */
    bool uniform_index; /* an extract or an insert whose index LLVM found the same for a whole wave */
    uint32_t block;
    uint32_t location; /* 1 + the LLVM instruction whose source location it has; 0 for none */
    uint32_t source;   /* the LLVM instruction that it came from, counted from 0 within the function */
    /* For parameter, phi and call: an index into their table. For result: which of the call's results. */
    uint32_t entry;
    union {
        ir_value args[IR_MAX_ARITY];
        uint128 constant;
    };
} ir_node;

enum {
    IR_UNIFORM_REGISTER = 1 << 0, /* its register is one for a whole wave, as all are on a CPU */
    IR_POINTER = 1 << 1,
};

/* What one register passes to or from a call or a function; or one argument or result of an intrinsic. */
typedef struct {
    ir_value value; /* IR_NONE for a result that nothing reads */
    ir_type type;
    uint16_t attributes;
    uint16_t position; /* of a parameter: 1 + the LLVM argument that it is the whole of; else 0 */
    uint32_t reg;      /* LLVM's number for the register */
    uint32_t size;     /* of the object behind an intrinsic's elementtype pointer */
} ir_argument;
typedef VEC(ir_argument) ir_arguments;

/* Whatever the convention passes in memory is loaded and stored by ordinary nodes. */
typedef struct {
    ir_arguments arguments, results;
} ir_signature;

typedef struct {
    const char *key, *value; /* the value is "" if it has none */
} ir_attribute;

/* How a call or a return passes control, as LLVM's target lowered it. */
typedef struct {
    const char *kind; /* the name of the target's node, such as "CALL"; NULL if control stays */
    uint32_t site;    /* as in mir_instruction */
    uint32_t symbol;  /* the callee, if the instruction names it; else IR_NONE */
} ir_transfer;

/* One of the two markers around a call, between which the stack has room for its arguments. */
typedef struct {
    bool present;
    int64_t amounts[2];
} ir_frame_marker;

/* An intrinsic or a call. One without a transfer is just a marker, or reads the registers of its results. */
typedef struct {
    ir_signature signature;
    ir_value callee;       /* its address, if that is in a register; else IR_NONE */
    const char *intrinsic; /* its full name, if the importer has no operators for it */
    /* It neither touches memory nor is convergent. It is not part of the chain of states. */
    bool pure;
    ir_flags flags; /* an intrinsic's fast-math flags */
    bool tail;      /* it is a jump, and ends its block in place of the return */
    bool leaves;    /* it may leave its block, so only what needs its results comes after it */
    ir_transfer transfer;
    ir_frame_marker setup, destroy;
} ir_call;

typedef struct {
    ir_value value;
    uint32_t block;
} ir_phi_input;

typedef struct {
    ir_value node;
    VEC(ir_phi_input) inputs; /* one for each predecessor */
    bool uniform;             /* LLVM found it the same for a whole wave */
} ir_phi;

typedef enum {
    IR_END_JUMP,
    IR_END_BRANCH,   /* to the first successor if `condition` holds, else to the second */
    IR_END_DISPATCH, /* to table[condition]; the index has the width of a pointer, and is in range.
                      * With no table, to the successor whose address `condition` is. */
    IR_END_CALL,     /* to the first successor, unless the call that `leaves` unwinds or jumps to another */
    IR_END_RETURN,
    IR_END_UNREACHABLE,
} ir_end;

typedef struct {
    uint32_t block;
    float probability;
} ir_edge;

typedef struct {
    ir_value first, end; /* its nodes: the start state, then phis or parameters, then the rest */
    ir_value state;      /* memory at its end */
    ir_end ending;
    ir_value condition;
    VEC(ir_edge) successors; /* all different */
    index_vec table;
    index_vec returned; /* values, one for each of the function's results */
    uint32_t location;  /* of its last instruction */
    ir_transfer exit;   /* of one that returns without a tail call */
    void *source;       /* the LLVM block that it is, or is a subblock of */
    uint32_t layout;    /* sorting by it gives the order in which llc would first lay the blocks out */
    bool address_taken;
    bool is_split;       /* made by lowering a switch or splitting a condition */
    bool uniform_branch; /* LLVM found that a whole wave takes the same edge */

    index_vec predecessors;
    uint32_t dominator;  /* the immediate one; IR_NONE for the entry */
    uint32_t loop;       /* the header of its innermost loop, or IR_NONE */
    uint32_t outer_loop; /* for a header: that of the loop around its own, or IR_NONE */
    float frequency;     /* runs for each call of the function */
} ir_block;

/* LLVM's alias metadata: by type, by scope, against scopes, and against address spaces. */
typedef struct {
    void *nodes[4];
} ir_alias_tags;

/* What Machine IR's memory operands say of an access. */
typedef struct {
    void *pointer; /* LLVM's value, or NULL */
    void *operand; /* instead, LLVM's memory operand, if its target made the access */
    uint64_t size; /* the most bytes past the pointer that are accessed */
    ir_alias_tags tags;
    uint32_t scope; /* LLVM's number for an atomic access's sync scope */
    ir_ordering failure_ordering;
    uint16_t target_flags;
    bool dereferenceable, nontemporal;
} ir_access_entry;

typedef struct {
    const char *name;
    uint32_t operand; /* LLVM's, among those that the function's host keeps */
} ir_symbol;

typedef enum { IR_SLOT_LOCAL, IR_SLOT_DYNAMIC, IR_SLOT_EXISTING } ir_slot_kind;

typedef struct {
    ir_slot_kind kind;
    void *alloca; /* LLVM's, or NULL */
    uint64_t size;
    uint32_t alignment;
    int32_t frame_index; /* of an existing one, which LLVM's target made */
    bool is_guard;       /* holds the stack protector's value */
} ir_slot;

/* What holds of a parameter, a result or a loaded value on pain of undefined behaviour. */
typedef struct {
    ir_value value;
    ir_facts facts;
} ir_promise;

/* A node that a debugger may ask for, as it has the bits of one of LLVM's values from `first_bit` on. It is no use of
 * the node. A pass that copies the function carries over those whose nodes it keeps. */
typedef struct {
    void *original;
    ir_value value;
    uint32_t first_bit;
} ir_watch;

typedef struct {
    arena *mem;
    const char *name;
    uint32_t pointer_bits;  /* in address space 0 */
    uint32_t convention;    /* LLVM's number for it */
    ir_signature signature; /* arguments' values are parameter nodes; those of results mean nothing */
    VEC(ir_attribute) attributes;
    VEC(ir_node) nodes;
    VEC(ir_block) blocks;
    VEC(ir_phi) phis;
    VEC(ir_call) calls;
    VEC(ir_access_entry) accesses;
    VEC(ir_symbol) symbols;
    VEC(ir_slot) slots;
    VEC(ir_promise) promises; /* ordered by value */
    VEC(ir_watch) watches;    /* none without debug information */
} ir_function;

/* A copy with the same blocks, attributes, accesses, symbols and slots, for a pass to fill with nodes of its own. */
ir_function *ir_function_without_code(arena *mem, const ir_function *in);

/* NULL if the function does not have it. */
const char *ir_function_attribute(const ir_function *function, const char *key);

/* Fills in each block's predecessors, dominator and loops from its successors. */
void ir_find_loops(ir_function *function);
/* Whether `block` is in the loop that `header` heads, or in one inside it. */
bool ir_loop_contains(const ir_function *function, uint32_t header, uint32_t block);

/* The facts of every node, found across the whole function. They have no taints. */
ir_facts *ir_function_facts(arena *mem, const ir_function *function);

/* `defined_names` names the operators from IR_GENERIC_OPS on; it may be NULL if the function has none. */
void ir_function_print(const ir_function *function, const char *const *defined_names, text *out);
