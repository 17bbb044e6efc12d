/* The state of importing one function, and what the importer's files offer each other. */
#pragma once
#include "ir/passes/switch.h"
#include "llvm/import.h"
#include "llvm/import/pointer_map.h"

#include <llvm-c/Target.h>
#include <setjmp.h>

enum { MAX_PARTS = 4096, MAX_LOG_ALIGNMENT = 15 };

/* One scalar or vector of a flattened type. */
typedef struct {
    ir_type type;
    uint32_t offset;
    bool is_pointer;
} part;
typedef VEC(part) shape;

/* What an LLVM value became. */
typedef struct {
    ir_value *parts; /* one for each part of its shape */
    ir_value single; /* where `parts` points if there is just one */
    uint32_t first_phi;
    uint32_t block;      /* the last one that `parts` was made valid for */
    bool remade;         /* a constant or a static alloca: each block has nodes of its own for it */
    bool absorbed;       /* a condition that became control flow */
    uint32_t delay;      /* how many of its block's branches come before it */
    uint64_t descriptor; /* of a static alloca */

    /* Of a pointer. */
    bool read_only;
    uint32_t access;   /* 1 + the entry that its ordinary accesses share, or 0 */
    uint64_t readable; /* this many bytes can always be read */
} binding;

/* A phi's input, kept with the block that it comes from. */
typedef struct {
    LLVMValueRef value;
    const binding *phi;
    struct source_block *target;
} phi_move;

typedef struct source_block {
    LLVMBasicBlockRef ref;
    uint32_t first, last; /* its instructions */
    uint32_t subblock;    /* its first one; IR_NONE if it is unreachable */
    VEC(phi_move) moves;
} source_block;

/* One load or store of a block move. */
typedef struct {
    uint64_t offset;
    uint32_t bytes;
} move_chunk;
typedef VEC(move_chunk) move_vec;

/* What a copy to a temporary has loaded, and keeps in registers for the copy out of it. */
typedef struct {
    LLVMValueRef reader; /* or NULL */
    move_vec moves;
    ir_value *values;
} held_copy;

typedef struct {
    host_function *host;
    const host_summary *source;
    const import_options *options;
    const ir_pipeline *pipeline;
    LLVMTargetDataRef layout;
    arena *mem, *scratch;
    diag *why_not;
    jmp_buf refusal;
    ir_function *function;
    bool for_size, for_min_size;

    pointer_map known; /* values to bindings, blocks to source_blocks, and types to shapes */
    binding *bindings; /* of the instructions */
    VEC(source_block) blocks;
    plan flow;
    uint32_t guard_failure; /* the subblock that reports a smashed stack; 0 for none */
    VEC(bool) frozen;       /* by node: it, and all that it is computed from, cannot be poison */

    uint32_t block, instruction, location; /* where new nodes are from */
    ir_value start, state;
    held_copy held;
    bool has_jumped;         /* a tail call has ended the current block */
    bool checks_guard;       /* returns check the stack protector's value */
    uint32_t guard_slot;     /* holds that value */
    ir_value result_address; /* IR_NONE unless results return through memory */
} importer;

/* function.c */
/* Abandons the function. The message names the construct. */
_Noreturn void import_refuse(importer *im, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A builder at the current place. `import_resume` takes its state back, and refuses the function unless `ok`. */
ir_builder import_builder(const importer *im);
void import_resume(importer *im, const ir_builder *at, bool ok);
/* Where the current instruction puts its values. */
ir_value *import_results(importer *im, uint32_t count);
/* Makes the nodes of the current instruction, which is no terminator. */
void import_instruction(importer *im);

/* types.c */
const shape *import_shape(importer *im, LLVMTypeRef type);
/* The type of a value that is no aggregate. */
ir_type import_type_of(importer *im, LLVMValueRef value);
uint32_t import_address_space(importer *im, LLVMValueRef pointer);
/* How many parts come before the member that an extractvalue or insertvalue names. */
uint32_t import_member_start(importer *im, LLVMValueRef instruction);
/* Refuses a type whose size is known only at run time. */
void import_check_fixed_size(importer *im, LLVMTypeRef type);

/* constants.c */
/* Its parts are valid in the current block. */
binding *import_binding(importer *im, LLVMValueRef value);
/* The low 128 bits of an integer constant. */
uint128 import_integer(LLVMValueRef constant);

/* bfloat.c */
/* False unless the instruction computes on `bfloat`. One that only moves its bits is imported like any other. */
bool import_bfloat(importer *im, LLVMValueRef instruction, LLVMOpcode opcode);

/* arithmetic.c */
/* `value` is an instruction or a constant expression. */
ir_value import_operation(importer *im, LLVMValueRef value, LLVMOpcode opcode, binding *bound);
/* Of two `operands`, or if that is NULL of the instruction's own. */
ir_value import_float_comparison(importer *im, LLVMValueRef value, const ir_value *operands);
ir_flags import_fast_math(LLVMValueRef instruction);
/* Truncates, or extends by `extension`. */
ir_value import_resize(importer *im, ir_value value, ir_type type, ir_op extension);
/* Splats a scalar if `like` is a vector. */
ir_value import_spread(importer *im, ir_value value, ir_type like);
ir_value import_scale(importer *im, ir_value value, uint64_t factor);
void import_select(importer *im, LLVMValueRef instruction);
void import_freeze(importer *im, LLVMValueRef instruction);

/* addresses.c */
ir_value import_element_address(importer *im, LLVMValueRef gep, binding *bound);
ir_value import_space_cast(importer *im, LLVMValueRef cast);
void import_alloca(importer *im, LLVMValueRef alloca);

/* vectors.c */
ir_value import_lane(importer *im, ir_value vector, uint32_t lane);
ir_value import_with_lane(importer *im, ir_value vector, ir_value scalar, uint32_t lane);
/* Of scalable vectors. `first` counts lanes as their types do, and is a multiple of the subvector's. */
ir_value import_subvector(importer *im, ir_value whole, ir_type type, uint32_t first);
ir_value import_with_subvector(importer *im, ir_value whole, ir_value inserted, uint32_t first);
ir_value import_lane_access(importer *im, LLVMValueRef value, LLVMOpcode opcode);
ir_value import_shuffle(importer *im, LLVMValueRef instruction);

/* memory.c */
typedef struct {
    ir_value address;
    ir_access access;
    uint32_t alignment;
} memory_ref;

/* For accesses to the `size` bytes at `pointer`. */
memory_ref import_memory_ref(importer *im, LLVMValueRef pointer, uint32_t alignment, uint64_t size);
ir_value import_load_at(importer *im, const memory_ref *base, uint64_t offset, ir_type type);
void import_store_at(importer *im, const memory_ref *base, uint64_t offset, ir_value value);
void import_memory_instruction(importer *im, LLVMValueRef instruction, LLVMOpcode opcode);

/* library.c */
/* False if the call is not to an intrinsic that such a routine implements. */
bool import_pointer_routine(importer *im, LLVMValueRef call);
/* llvm.fma of doubles, as a call for each lane. */
ir_value import_fma_call(importer *im, LLVMValueRef call);

/* llvm/passes/moves.c */
typedef enum { MOVE_COPY, MOVE_OVERLAPPING, MOVE_FILL } move_kind;
void import_block_move(importer *im, LLVMValueRef call, move_kind kind, bool always_inline);
/* The widest chunks that make up an object. */
void import_plan_chunks(importer *im, uint64_t size, uint32_t alignment, shape *chunks);
/* False unless it is a call to bcmp that a few loads can replace. */
bool import_block_comparison(importer *im, LLVMValueRef call);

/* llvm/passes/temporaries.c */
/* If a memcpy fills a local variable only for another to copy it out soon after, that one; else NULL. */
LLVMValueRef import_sole_reader(LLVMValueRef copy);

/* calls.c */
/* Records the range and the alignment, if a breach of them is undefined behaviour. */
void import_promise(importer *im, ir_value value, const value_notes *notes);
void import_parameters(importer *im);
/* The function that a call names, if it has the call's type. */
LLVMValueRef import_direct_callee(LLVMValueRef call);
/* Whether the call is to that routine of the C library, and the function may treat it as such. */
bool import_calls_builtin(const importer *im, LLVMValueRef call, const char *name);
void import_call(importer *im, LLVMValueRef instruction);
/* An `invoke` or a `callbr`. */
void import_leaving_call(importer *im, LLVMValueRef instruction);
void import_landing_pad(importer *im, LLVMValueRef instruction);
/* Leaves a call of an intrinsic for the target's rules. */
void import_intrinsic_call(importer *im, LLVMValueRef instruction);
/* Takes the instruction as LLVM's target lowers it. */
void import_lowered(importer *im, LLVMValueRef instruction);
/* Calls one of our own intrinsics, whose `name` must last as long as the function. IR_NO_TYPE is no result. */
ir_value import_own_intrinsic(importer *im, const char *name, bool pure, ir_type type, const ir_value *arguments,
                              uint32_t count);
ir_value import_library_call(importer *im, const char *name, ir_type type, const ir_value *arguments, uint32_t count);
/* Calls a routine in the place of the current instruction, and ignores its result. */
void import_routine(importer *im, const char *name, const ir_value *arguments, uint32_t count);
void import_return(importer *im, LLVMValueRef instruction, ir_block *block);

/* guard.c */
void import_store_guard(importer *im, LLVMValueRef call);
ir_value import_guard(importer *im);
/* Whether the stack protector's slot has been overwritten. */
ir_value import_guard_is_broken(importer *im);
void import_guard_failure(importer *im);

/* intrinsics.c */
/* Translates the call as one to the intrinsic `name`. False if only a target's rules know that one. */
bool import_generic_intrinsic(importer *im, LLVMValueRef call, const char *name);

/* plan.c */
/* Makes the plan, whose blocks are in the order of the subblocks. */
void plan_function(importer *im);

/* llvm/passes/conditions.c */
/* Takes an edge for each label of the branch. */
void plan_condition(importer *im, uint32_t block, LLVMValueRef branch, const ir_edge *edges);

/* blocks.c */
void import_blocks(importer *im);

static inline LLVMValueRef instruction_at(const importer *im, uint32_t index) {
    return im->source->instructions[index];
}

static inline ir_node *node_of(const importer *im, ir_value value) {
    return &im->function->nodes.items[value];
}

static inline ir_type type_of(const importer *im, ir_value value) {
    return node_of(im, value)->type;
}

static inline ir_value value_of(importer *im, LLVMValueRef value) {
    return import_binding(im, value)->parts[0];
}

static inline ir_value operand_of(importer *im, LLVMValueRef user, unsigned index) {
    return value_of(im, LLVMGetOperand(user, index));
}

static inline ir_value emit(importer *im, ir_node node) {
    node.block = im->block;
    node.location = im->location;
    node.source = im->instruction;
    vec_push(im->mem, &im->function->nodes, node);
    return im->function->nodes.count - 1;
}

static inline ir_value emit_constant(importer *im, ir_type type, uint128 value) {
    return emit(im, (ir_node){.op = IR_CONST, .type = type, .constant = value & ir_low_bits(ir_bits(type))});
}

static inline ir_value emit_undefined(importer *im, ir_type type) {
    return emit(im, (ir_node){.op = IR_CONST, .type = type, .undefined = true, .constant = 0});
}

static inline ir_value emit1(importer *im, ir_op op, ir_type type, ir_value a) {
    return emit(im, (ir_node){.op = op, .type = type, .arity = 1, .args = {a}});
}

static inline ir_value emit2(importer *im, ir_op op, ir_type type, ir_value a, ir_value b) {
    return emit(im, (ir_node){.op = op, .type = type, .arity = 2, .args = {a, b}});
}

static inline ir_value emit3(importer *im, ir_op op, ir_type type, ir_value a, ir_value b, ir_value c) {
    return emit(im, (ir_node){.op = op, .type = type, .arity = 3, .args = {a, b, c}});
}

static inline ir_value emit_binary(importer *im, ir_op op, ir_value a, ir_value b) {
    return emit2(im, op, type_of(im, a), a, b);
}

static inline ir_value emit_with_constant(importer *im, ir_op op, ir_value a, uint128 b) {
    return emit_binary(im, op, a, emit_constant(im, type_of(im, a), b));
}

static inline ir_value emit_test(importer *im, ir_op op, ir_value a, ir_value b) {
    return emit2(im, op, ir_mask_type(type_of(im, a)), a, b);
}

static inline ir_value emit_test_constant(importer *im, ir_op op, ir_value a, uint128 b) {
    return emit_test(im, op, a, emit_constant(im, type_of(im, a), b));
}

static inline ir_value emit_vscale(importer *im, ir_type type, uint128 factor) {
    return emit1(im, IR_VSCALE, type, emit_constant(im, type, factor));
}

static inline ir_value emit_bitcast(importer *im, ir_type type, ir_value value) {
    return type_of(im, value) == type ? value : emit1(im, IR_BITCAST, type, value);
}

static inline ir_value with_flags(importer *im, ir_value value, ir_flags flags) {
    node_of(im, value)->flags = flags;
    return value;
}

static inline bool has_one_use(LLVMValueRef value) {
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use);
}

/* For a descriptor's field. */
static inline uint8_t log_alignment_of(uint64_t alignment) {
    return (uint8_t)(alignment ? __builtin_ctzll(alignment | 1U << MAX_LOG_ALIGNMENT) : 0);
}
