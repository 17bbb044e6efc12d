/* The function that LLVM's code generator has in hand: what its C interface cannot tell of it, how its target lowers
 * the function's boundaries, and the way back. */
#pragma once
#include "mir/mir.h"
#include "select/platform.h"

#include <llvm-c/Core.h>

typedef struct host_function host_function;

platform *host_platform(host_function *host);

/* questions.cpp */

typedef struct {
    LLVMValueRef function;
    const char *name;
    const LLVMValueRef *instructions; /* in order */
    uint32_t instruction_count;
    const void *processor;    /* the same for functions that have the same triple, cpu and features */
    const char *triple, *cpu; /* normalised; "generic" if it names none */
    uint32_t level;           /* of optimisation, from 0 to 3 */
    bool position_independent;
    double started;          /* the time that its thread had run when the pass got it */
    uint32_t min_jump_table; /* the fewest cases for a table; 0 for no tables */
    uint32_t max_jump_table, min_jump_table_density;
} host_summary;

const host_summary *host_describe(host_function *host);
/* Why the function is not for eqsel, whatever its instructions are; or NULL. */
const char *host_refusal(host_function *host);
/* As they were given, followed by all that those imply, such as "+lse,-neon"; and "+large-model" for that code
 * model. */
const char *host_features(host_function *host, arena *mem);
/* Whether the processor has the instruction with this encoding. */
bool host_decodes(host_function *host, uint32_t word);
/* Appends the function's attributes, and as lists of numbers the metadata that says how a GPU kernel starts. */
void host_list_attributes(host_function *host, ir_function *function);

/* From `low` up to, but not including, `high`. It may wrap. There is none if they are equal. */
typedef struct {
    uint64_t low, high;
} value_range;

/* What attributes or metadata say of a value. */
typedef struct {
    value_range range;
    uint64_t alignment, dereferenceable;
    uint32_t element_size; /* by the elementtype attribute */
    bool noundef;
} value_notes;

/* `owner` is a function or a call; a call also has those of its callee. */
value_notes host_parameter_notes(LLVMValueRef owner, unsigned position);
/* Of a call or a load. */
value_notes host_result_notes(LLVMValueRef instruction);

typedef struct {
    ir_access_entry entry;
    bool invariant, unclobbered;
    bool orders_local; /* a fence that orders only a GPU's local memory */
} access_notes;

access_notes host_access_notes(host_function *host, LLVMValueRef instruction);

typedef struct {
    bool unpredictable, uniform;
    bool checks_guard; /* a return that must first check the stack protector's value */
    bool traps;        /* an `unreachable` */
} terminator_notes;

terminator_notes host_terminator_notes(host_function *host, LLVMValueRef terminator);
float host_edge_probability(host_function *host, LLVMBasicBlockRef block, unsigned successor);
/* Runs for each call of the function. */
float host_block_frequency(host_function *host, LLVMBasicBlockRef block);
bool host_traps_after_noreturn(host_function *host);
/* The variable that holds the stack protector's value; NULL if the target has an instruction that loads it. */
LLVMValueRef host_guard_variable(host_function *host);

/* Whether LLVM finds a value the same in all the lanes of a GPU's wave. */
bool host_is_uniform(host_function *host, LLVMValueRef value);
/* Whether a cast between two address spaces leaves a pointer as it is. */
bool host_spaces_agree(host_function *host, uint32_t from, uint32_t to);
/* Whether the function may take the call, by its name and type, for one to the C library. */
bool host_is_builtin(host_function *host, LLVMValueRef call);
/* Whether the system's libraries have a routine that a code generator may call. */
bool host_has_routine(host_function *host, const char *name);
/* Whether the call or its callee has the attribute with this name. */
bool host_call_has(LLVMValueRef call, const char *attribute);
/* The value of a string attribute of the call, or NULL. */
const char *host_call_attribute(LLVMValueRef call, const char *key);
/* Whether all its operand bundles are ones that LLVM's target takes care of. */
bool host_has_known_bundles(LLVMValueRef call);
bool host_accesses_no_memory(LLVMValueRef function_or_call);
/* Without its type suffixes; NULL if the function is no intrinsic. */
const char *host_intrinsic_name(LLVMValueRef function);
/* The bits of an integer or a float. Sets at least two words. */
void host_constant_bits(LLVMValueRef constant, uint64_t *words, uint32_t room);
/* A value as LLVM prints it, by its place among the function's instructions, or among its parameters. */
const char *host_instruction_text(host_function *host, arena *mem, uint32_t index);
const char *host_parameter_text(host_function *host, arena *mem, uint32_t position);
const char *host_value_name(host_function *host, arena *mem, void *value);

/* boundary.cpp: LLVM's target lowers these into a scratch SelectionDAG, which is read and thrown away. Values are the
 * scalars and vectors of flattened types. Each gives false, with the reason, if the DAG has a node that we lack. */

/* How the nodes that only a target has become ours. */
typedef struct {
    /* The operator that stands for the node of that name, or IR_MAX_OPS. */
    ir_op (*find_operator)(const void *context, const char *name);
    const void *context;
    /* The shapes of the DAGs for an address that the rules for `symbol` make themselves: without a GOT entry, and with
     * one. Each list ends with NULL. */
    const char *const *direct_addresses, *const *indirect_addresses;
} target_vocabulary;

void host_set_vocabulary(host_function *host, const target_vocabulary *vocabulary);
/* Sets IR_NONE for a parameter that nothing uses. `result_address` is IR_NONE unless results return through memory. */
bool host_lower_entry(host_function *host, ir_builder *at, ir_value *parameters, ir_value *result_address,
                      diag *why_not);
bool host_lower_return(host_function *host, ir_builder *at, const ir_value *results, ir_block *block, diag *why_not);

typedef struct {
    LLVMValueRef instruction;
    const char *routine; /* if not NULL, this is called in the instruction's place, with other arguments */
    ir_value callee;     /* IR_NONE for a routine, or if the instruction names a global */
    const ir_value *arguments;
    uint32_t argument_count;
    ir_value *results; /* left as they are for a routine, if nothing uses them, and after a jump */
    bool may_jump;     /* becomes whether the call is a jump */
} call_request;

bool host_lower_call(host_function *host, ir_builder *at, call_request *request, diag *why_not);
/* Of a global or a block. */
bool host_lower_address(host_function *host, ir_builder *at, LLVMValueRef constant, ir_value *address, diag *why_not);
/* `va_arg`, or a call of an intrinsic that concerns the frame or the convention. */
bool host_lower_instruction(host_function *host, ir_builder *at, LLVMValueRef instruction, const ir_value *operands,
                            ir_value *result, diag *why_not);

/* assembly.cpp: a call of inline assembly, or a `callbr`. */
bool host_lower_assembly(host_function *host, ir_builder *at, LLVMValueRef instruction, const ir_value *arguments,
                         ir_value *results, diag *why_not);
/* The call of `llvm.callbr.landingpad` that gives a label the outputs of a `callbr`. */
bool host_lower_assembly_landing(host_function *host, ir_builder *at, LLVMValueRef instruction, ir_value *results,
                                 diag *why_not);

/* unwinding.cpp */

bool host_lower_landing_pad(host_function *host, ir_builder *at, LLVMValueRef instruction, ir_value *results,
                            diag *why_not);
/* The selector that a landing pad receives for exceptions of a type. */
uint32_t host_exception_type_number(host_function *host, LLVMValueRef type_info);

/* build.cpp */

/* Makes the MachineInstrs. False if LLVM has no such instruction as an entry spells. */
bool host_build(host_function *host, const mir_function *function, diag *error);
