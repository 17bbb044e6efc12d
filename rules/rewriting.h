/* Accepting a match and building its results, for the two ways of rewriting in this folder. */
#pragma once
#include "rules/match/patterns.h"

typedef struct {
    value_graph *graph;
    egraph *classes;
    rewrite_log *log;
    failed_matches *failures; /* or NULL */
    rule_env env;
    uint8_t generation; /* of what the match that was accepted last would make */
    bool unfolded;      /* the rule gives a way to compute a constant, so its nodes must not fold */
    bool has_scalable;  /* the graph has such a vector */
    enode last;         /* the node that was built last */
} rewriting;

rewriting rewriting_start(value_graph *graph, rewrite_log *log, rule_binding *bindings);
/* Whether the conditions hold and the results are well-typed. If so, `env` has the match's bindings. */
bool rewriting_accepts(rewriting *run, const ematch_shape *shape, const eclass *registers);
/* Adds the results of the accepted match to the graph, without merging them. Gives their number. */
uint32_t rewriting_build(rewriting *run, const rule *entry, const rule_binding *root,
                         eclass values[RULE_MAX_VARIABLES]);
/* Logs a match that changed the graph. Its new nodes start at `first_new`. */
void rewriting_record(const rewriting *run, const rule *entry, enode_id first_new);
