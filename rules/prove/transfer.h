/* Testing the transfer functions of ir/facts.h: exhaustively at three bits, and at random for wider types. */
#pragma once
#include "rules/prove/prove.h"

proof test_transfer_functions(arena *mem);

/* Whether one lane's value is among those that the facts allow. */
bool facts_allow(const ir_facts *facts, ir_type type, uint128 value);
/* The facts of a non-empty set of 3-bit numbers, which is given as a bit mask. */
ir_facts facts_of_set(uint32_t members, ir_type type);
