/* From LLVM's IR to ours.
 *
 * Two intrinsics are the importer's own. "alloca" takes a size in bytes and a constant alignment, and gives a pointer.
 * "addrspacecast.FROM.TO" is pure, and converts a pointer between two numbered address spaces.
 *
 * It refuses values of more than 8,192 bits, aggregate values of more than 4,096 members, switches on more than 128
 * bits, and loops nested more than 256 deep. */
#pragma once
#include "ir/function.h"
#include "support/diag.h"

/* How a target wants switches, conditions and block moves laid out. */
typedef struct {
    uint32_t min_jump_table;     /* the fewest cases for a table; 0 for no tables */
    bool split_conditions;       /* branch twice on an `and` or `or` of comparisons */
    float min_early_exit;        /* but only if the edge that either test can take is at least this likely */
    bool split_edges;            /* make the constants for phis only on the edges that need them */
    uint32_t paired_bytes;       /* the narrowest accesses that llc pairs with their neighbours; 0 for none */
    uint32_t move_bytes;         /* the widest access of an inlined memcpy or memset; 16 uses v16i8 */
    uint32_t max_moves;          /* the most stores of one; longer ones call the library, and UINT32_MAX never does */
    uint32_t max_moves_for_size; /* the same under optsize */
    bool unaligned_moves;        /* whether they may be unaligned, and overlap at the end */
    bool position_independent;
    bool call_attributes; /* fill in ir_call.attributes */
} ir_import_options;

typedef struct ir_module ir_module;

/* Reads LLVM's text. The module keeps `source`, which must outlive it. */
ir_module *ir_module_parse(const char *name, const char *source, size_t size, diag *error);
void ir_module_free(ir_module *module);

/* Functions are the defined ones, in the module's order. */
typedef struct {
    const char *name;
    uint32_t instructions;
    const char *cpu, *features; /* its attributes, or NULL */
} ir_function_summary;

uint32_t ir_module_function_count(const ir_module *module);
ir_function_summary ir_module_function(const ir_module *module, uint32_t index);
const char *ir_module_triple(const ir_module *module);

/* NULL, with the construct named in `why_not`, if the function has something that our IR cannot say.
 * Threads may import different functions of one module at once. */
ir_function *ir_import(arena *mem, const ir_module *module, uint32_t index, const ir_import_options *options,
                       diag *why_not);

/* For each ir_node.location, the number of its metadata node in the text that ir_module_print gives. */
const uint32_t *ir_module_locations(const ir_module *module);
/* Undoes what llc's IR passes did to a function that they would do again: call it on those left to LLVM. */
void ir_module_leave_to_llvm(ir_module *module, uint32_t index);
/* The IR that heads the Machine IR file. Every name and number that imported functions mention is valid in it. */
void ir_module_print(ir_module *module, text *out);
/* The text of one instruction, by ir_node.source. */
const char *ir_module_instruction_text(arena *mem, const ir_module *module, uint32_t index, uint32_t source);
/* The name of one parameter, such as "%a". */
const char *ir_module_parameter_text(arena *mem, const ir_module *module, uint32_t index, uint32_t position);
