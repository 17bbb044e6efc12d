/* Generated functions of any size, each kind hard for a different part of selection. */
#pragma once
#include "support/text.h"

#include <stdbool.h>

/* Ends with NULL. */
extern const char *const shape_names[];

/* Writes @f as LLVM text, with about that many instructions. Every one of them is live. */
void shape_write(uint32_t shape, uint32_t instructions, bool many_blocks, text *out);
