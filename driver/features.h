/* Which of a rule set's features a function may use. */
#pragma once
#include "rules/rule.h"
#include "llvm/host.h"

/* Those of the function's processor. This may ask LLVM's disassembler, so keep the answer. */
feature_set features_of_processor(arena *mem, const rule_set *rules, host_function *host);
/* Those named like one of its attributes, and FEATURE_OPTSIZE. */
feature_set features_of_attributes(const rule_set *rules, const ir_function *function);
