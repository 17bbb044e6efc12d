/* Instructions in the syntax of LLVM's Machine IR, for people. */
#pragma once
#include "mir/mir.h"
#include "support/text.h"

/* Without its location or a line break. */
void mir_print_instruction(const mir_function *function, const mir_instruction *instruction, text *out);
void mir_print_operand(const mir_function *function, const mir_operand *operand, text *out);
/* Each of these ends with a space, if it prints anything. */
void mir_print_register_flags(uint32_t flags, text *out);
void mir_print_target_flags(const char *const *names, text *out);
