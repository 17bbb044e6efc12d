/* Proving the rewrites of files and targets, each once. */
#pragma once
#include "rules/prove/prove.h"
#include "select/select.h"

typedef struct {
    string_vec files;     /* none for every built-in rule */
    const target *target; /* NULL for all */
    string_vec only;      /* shell patterns for names; none for all */
    const char *cache;    /* a folder; NULL for none */
    uint32_t effort, threads;
    void (*progress)(void *context, uint32_t done, uint32_t all);
} proof_options;

/* One entry of a file, with each target's different reading of it. */
typedef struct {
    const char *name;
    source_position where;
    VEC(rule_reading) readings;
    proof outcome;
    double seconds;
    bool fired; /* by some test, for a caller that counts that */
} rule_proof;
typedef VEC(rule_proof) rule_proofs;

/* Whether `entry` is some target's reading of the item. */
bool is_entry_of(const rule_proof *item, const rule *entry);

/* A target's rules together with the files. */
typedef struct {
    const target *target; /* NULL if the files are read alone */
    const rule_set *rules;
    rule_list chosen; /* by the files and names */
} chosen_rules;
typedef VEC(chosen_rules) chosen_rule_sets;

bool is_built_in_file(const char *path);
/* A file replaces the built-in one of the same path, so an edit needs no rebuild. Any other is read after each target
 * that has the names it uses. */
bool choose_rules(arena *mem, const proof_options *options, chosen_rule_sets *sets, diag *error);

/* The chosen rewrites in the order of their files, without verdicts. */
rule_proofs list_rewrites(arena *mem, const chosen_rule_sets *sets);
/* The same, with verdicts. */
rule_proofs prove_rules(arena *mem, const chosen_rule_sets *sets, const proof_options *options);

/* eqsel's folder in the user's cache, which this makes; NULL if it cannot. */
const char *proof_cache_folder(arena *mem);
