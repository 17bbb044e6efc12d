/* Which entries may match a scalable vector. Most were written and proved for fixed lengths, and take the number of
 * lanes that a type states for the number that it has. So an entry matches one only if
 * - LENGTHS_SCALABLE: its conditions or types speak of scalable vectors; or
 * - LENGTHS_ANY: it is no tile, has only operators that treat all lanes alike, and never asks how many there are. */
#pragma once
#include "rules/rule.h"

rule_lengths rule_find_lengths(const rule_set *set, const rule *entry);

bool guards_mention_scalable(const guard_vec *guards);
