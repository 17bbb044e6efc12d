/* From LLVM's IR to ours. Parameters, calls and returns arrive as LLVM's target lowers them: registers, and accesses
 * to the stack.
 *
 * Two intrinsics are the importer's own. "alloca" takes a size in bytes and a constant alignment, and gives a pointer.
 * "addrspacecast.FROM.TO" is pure, and converts a pointer between two numbered address spaces.
 *
 * It refuses values of more than 8,192 bits, aggregate values of more than 4,096 members, switches on more than 128
 * bits, and loops nested more than 256 deep. */
#pragma once
#include "select/target.h"
#include "llvm/host.h"

/* Runs the passes that are part of the import. NULL, with the construct named in `why_not`, if the function has
 * something that our IR cannot say. */
ir_function *ir_import(arena *mem, host_function *host, const target *chosen, const rule_set *rules,
                       const ir_pipeline *pipeline, diag *why_not);
