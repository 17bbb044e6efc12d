/* One function in SSA form over the generic operators. It needs nothing of LLVM's.
 *
 * Blocks are in reverse post-order, and all are reachable. A block's nodes are one run of `nodes`, in program order,
 * so an operand always precedes its user; only a phi's inputs do not. Memory is a chain of states from each block's
 * `start` node to its `state`. Constants are nodes of the block that uses them. */
#pragma once
#include "ir/aliasing.h"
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
    bool undefined; /* a constant 0 that stands for undef or poison */
    uint32_t block;
    uint32_t location; /* an index into the module's source locations, from 1; 0 for none */
    uint32_t source;   /* the LLVM instruction that it came from, counted from 0 within the function */
    /* For parameter, phi and call: an index into their table. For result: which of the call's results. */
    uint32_t entry;
    union {
        ir_value args[IR_MAX_ARITY];
        uint128 constant;
    };
} ir_node;

enum {
    IR_SIGNEXT = 1 << 0,
    IR_ZEROEXT = 1 << 1,
    IR_INREG = 1 << 2,
    IR_SRET = 1 << 3,
    IR_BYVAL = 1 << 4,
    IR_BYREF = 1 << 5,
    IR_VARIADIC = 1 << 6, /* passed in the place of "..." */
    IR_POINTER = 1 << 7,
    IR_ONE_LANE = 1 << 8, /* a vector of one lane, which is imported as its scalar */
    IR_NOALIAS = 1 << 9,
    IR_RETURNED_ARGUMENT = 1 << 10,
    IR_IN_ARRAY = 1 << 11, /* its aggregate is an array: conventions keep its members together */
};

/* One scalar or vector that a call or a return passes. An aggregate is flattened into several. */
typedef struct {
    ir_value value; /* IR_NONE for a result that nothing reads */
    ir_type type;
    uint16_t attributes;
    uint16_t position;  /* which LLVM argument it is part of */
    uint32_t offset;    /* in bytes, within that argument */
    uint32_t size;      /* of the object behind a byval, byref or elementtype pointer */
    uint32_t alignment; /* of that object; otherwise the alignstack attribute, or 0 */
    uint32_t start;     /* of a parameter's LLVM argument, were all of them the fields of a structure */
} ir_argument;
typedef VEC(ir_argument) ir_arguments;

typedef struct {
    uint32_t convention; /* LLVM's number for it */
    bool variadic;
    ir_arguments arguments, results;
    uint32_t size, alignment; /* of a function's parameters as a structure, without padding at its end */
} ir_signature;

typedef struct {
    const char *key, *value; /* the value is "" if it has none; "align" is the function's own alignment */
} ir_attribute;

typedef struct {
    ir_signature signature;
    ir_value callee;       /* a symbol node if the call is direct; IR_NONE for an intrinsic */
    const char *intrinsic; /* its full name, if the importer has no operators for it */
    /* An intrinsic that neither touches memory nor is convergent. It is not part of the chain of states. */
    bool pure;
    ir_flags flags; /* an intrinsic's fast-math flags */
    bool tail;      /* may become a jump: it is its block's last effect, and the block returns just what it gives */
    bool must_tail;
    bool returns_twice;
    VEC(ir_attribute) attributes; /* the string attributes of the call and its callee, if the target asks for them */
} ir_call;

typedef struct {
    ir_value value;
    uint32_t block;
} ir_phi_input;

typedef struct {
    ir_value node;
    VEC(ir_phi_input) inputs; /* one for each predecessor */
} ir_phi;

typedef enum {
    IR_END_JUMP,
    IR_END_BRANCH,   /* to the first successor if `condition` holds, else to the second */
    IR_END_DISPATCH, /* to table[condition]; the index has the width of a pointer, and is in range.
                      * With no table, to the successor whose address `condition` is. */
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
    /* The LLVM block that it is, or is a piece of, as Machine IR spells it after "%ir-block.". */
    const char *name;
    uint32_t layout; /* sorting by it gives the order in which llc would first lay the blocks out */
    bool address_taken;
    bool is_piece;       /* made by lowering a switch or splitting a condition */
    bool uniform_branch; /* LLVM marked its branch !amdgpu.uniform */

    index_vec predecessors;
    uint32_t dominator;  /* the immediate one; IR_NONE for the entry */
    uint32_t loop;       /* the header of its innermost loop, or IR_NONE */
    uint32_t outer_loop; /* for a header: that of the loop around its own, or IR_NONE */
    float frequency;     /* runs for each call of the function */
} ir_block;

/* What Machine IR's memory operands say of an access. Strings are in its syntax. */
typedef struct {
    const char *pointer;   /* "%ir.p" or "@g"; NULL if it has no name */
    const char *scope;     /* the sync scope's name; NULL for the default */
    const char *metadata;  /* such as ", !tbaa !5"; NULL for none */
    uint32_t scope_number; /* as LLVM numbers an atomic access's scope when it reads the module's text */
    ir_ordering failure_ordering;
    bool dereferenceable, nontemporal;
    ir_aliasing aliasing;
} ir_access_entry;

typedef struct {
    const char *name;     /* as the linker sees it */
    const char *spelling; /* in Machine IR: "@f", or "&memcpy" for one that the module does not declare */
    int64_t absolute;     /* its address, if !absolute_symbol fixes one; else -1 */
} ir_symbol;

typedef enum { IR_SLOT_LOCAL, IR_SLOT_DYNAMIC, IR_SLOT_INCOMING } ir_slot_kind;

typedef struct {
    ir_slot_kind kind;
    const char *name; /* of its alloca, safe to print in YAML; NULL if it has none */
    uint64_t size;
    uint32_t alignment;
    int64_t offset;  /* of an incoming one, from the stack pointer on entry */
    bool has_array;  /* stack protectors place these next to the guard */
    bool is_guard;   /* holds the stack protector's value */
    bool is_mutable; /* an incoming one that the function may write */
} ir_slot;

/* What holds of a parameter, a result or a loaded value on pain of undefined behaviour. */
typedef struct {
    ir_value value;
    ir_facts facts;
} ir_promise;

typedef struct {
    arena *mem;
    const char *name;
    uint32_t pointer_bits;  /* in address space 0 */
    ir_signature signature; /* arguments' values are parameter nodes; results have none */
    VEC(ir_attribute) attributes;
    VEC(ir_node) nodes;
    VEC(ir_block) blocks;
    VEC(ir_phi) phis;
    VEC(ir_call) calls;
    VEC(ir_access_entry) accesses;
    VEC(ir_symbol) symbols;
    VEC(ir_slot) slots;
    VEC(ir_promise) promises; /* ordered by value */
} ir_function;

/* A copy with the same blocks, attributes, accesses, symbols and slots, for a pass to fill with nodes of its own. */
ir_function *ir_function_without_code(arena *mem, const ir_function *in);

/* NULL if the function does not have it. */
const char *ir_function_attribute(const ir_function *function, const char *key);

/* Fills in each block's predecessors, dominator, loops and frequency from its successors. */
void ir_analyse_control_flow(ir_function *function);
/* The same without the frequencies, so that it needs no probabilities. */
void ir_find_loops(ir_function *function);
/* Whether `block` is in the loop that `header` heads, or in one inside it. */
bool ir_loop_contains(const ir_function *function, uint32_t header, uint32_t block);

/* The facts of every node, found across the whole function. They have no taints. */
ir_facts *ir_function_facts(arena *mem, const ir_function *function);

/* `defined_names` names the operators from IR_GENERIC_OPS on; it may be NULL if the function has none. */
void ir_function_print(const ir_function *function, const char *const *defined_names, text *out);
