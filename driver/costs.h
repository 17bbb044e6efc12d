/* The costs of a processor: its built-in file, or else LLVM's scheduling model over the target's default file. */
#pragma once
#include "driver/session.h"

/* Sets each timing class that the model knows, and names the others in `lacking`, which may be NULL. `features` may be
 * too. False if LLVM has no model of the processor. */
bool costs_from_llvm(arena *mem, const rule_set *rules, const char *triple, const char *cpu, const char *features,
                     cost_model *costs, string_vec *lacking);

/* NULL for the default processor, and for one with neither a file nor a model. */
const cost_model *costs_of_processor(arena *mem, const session *loaded, const char *triple, const char *cpu);
/* The user's cost file, if there is one, with what it leaves out taken from `base`. */
const cost_model *costs_with_users(arena *mem, const session *loaded, const cost_model *base);

/* A line for each of the target's processors, with where its costs come from. */
void costs_list_processors(const session *loaded, const char *triple, text *out);
