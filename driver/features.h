/* Which of a rule set's features a processor has. */
#pragma once
#include "rules/rule.h"

/* `features` is LLVM's string, such as "+lse,-neon"; it and `cpu` may be empty. The result has neither FEATURE_PIC nor
 * FEATURE_OPTSIZE. This asks LLVM's disassembler, so keep the answer. */
feature_set features_of_processor(const rule_set *rules, const char *triple, const char *cpu, const char *features);
