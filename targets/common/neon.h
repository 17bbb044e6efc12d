/* NEON's immediates, which AArch64 and ARM encode alike. */
#pragma once
#include "ir/type.h"

/* For rules. Of a 128-bit pattern: the `op:cmode:imm8` field of the move that makes it, or -1. */
int128 neon_immediate(const int128 *arguments);
