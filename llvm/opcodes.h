/* LLVM's description of a target's instructions. */
#pragma once
#ifdef __cplusplus
extern "C" {
#endif
#include "mir/description.h"
#include "support/arena.h"

/* `target` is a folder of targets/, and `triple` one of its own. NULL if this LLVM lacks that target. */
const mir_description *llvm_describe_target(arena *mem, const char *target, const char *triple);

#ifdef __cplusplus
}
#endif
