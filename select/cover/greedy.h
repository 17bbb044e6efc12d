/* The stages that `--greedy` puts in the place of saturation and extraction. */
#pragma once
#include "select/cover/block.h"

const struct greedy_plan *greedy_plan_new(const function_selection *function);

saturation_report greedy_rewrite(block_selection *block);
/* Chooses among the candidates. False if some root has no cover. */
bool greedy_cover(block_selection *block);
/* Like block_expand, but also takes back the rewrites whose results no instruction covers. */
bool greedy_expand(block_selection *block, diag *why_not);
