/* A target with its rules and cost models loaded. Any number of modules and threads may share one. */
#pragma once
#include "select/select.h"

typedef struct {
    string_vec rule_files; /* read after the built-in rules */
    const char *included;  /* a built-in file that the target leaves out, read after those; or NULL */
    string_vec disabled_rules;
    const char *cost_file; /* serves every processor; or NULL */
    bool greedy;           /* as in selector */
    bool skip_proofs;      /* uses `rule_files` unproved: only for commands that write no code */
} session_options;

typedef struct {
    const char *cpu;
    const cost_model *model;
} cpu_costs;

typedef struct {
    const target *target;
    const rule_set *rules;
    selector selector;
    const cost_model *default_costs;
    VEC(cpu_costs) other_costs;
    text users_costs;       /* a cost file for every processor; or empty */
    cost_sections sections; /* those of that file */
    double load_seconds;
} session;

/* Just the rules: the target's own, then those in `files`. */
rule_set *session_read_rules(arena *mem, const target *chosen, string_vec files, diag *error);
/* Lives in `mem`. Fails if the prover refutes one of the user's rules. Threads may call this at once. */
session *session_new(arena *mem, const target *chosen, const session_options *options, diag *error);
/* Whether the function's section turns off choose-induction, so that LLVM's strength reduction must run. */
bool session_leaves_induction(const session *loaded, const char *function);
/* The built-in model of a processor, or the target's default. `cpu` may be NULL. */
const cost_model *session_costs(const session *loaded, const char *cpu);
