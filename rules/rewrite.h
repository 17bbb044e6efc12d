/* Applying a set's rewrites to a graph, and finding the tiles that cover its classes. */
#pragma once
#include "rules/graph.h"

/* A set's patterns, compiled for matching. Read-only, so threads share it. */
typedef struct rule_matchers rule_matchers;

/* `disabled` has a flag for each of set->rules, or is NULL. */
rule_matchers *rule_matchers_new(arena *mem, const rule_set *set, const bool *disabled);

/* Counts across the graphs of one run. */
typedef struct {
    uint64_t steps;      /* optional rewrites that changed a graph */
    uint64_t step_limit; /* no more are made once `steps` reaches it */
    const rule *last;    /* the last of them */
    uint32_t *fired;     /* for each of set->rules, how often it changed a graph; or NULL */
    /* Sees each rewrite that changed a graph, before it is rebuilt; or NULL. Its new nodes start at `first_new`. */
    void (*watch)(void *context, const value_graph *graph, const rule *entry, const rule_binding *bindings,
                  enode_id first_new);
    void *context;
} rewrite_log;

/* The budget limits optional rules only: `lower` rules run to the end. May be called again after the graph has grown.
 */
saturation_report rewrite_saturate(value_graph *graph, const rule_matchers *matchers, saturation_budget budget,
                                   rewrite_log *log);
/* Applies the `expand` rules to these classes. True if the graph changed; saturate it before matching. */
bool rewrite_expand(value_graph *graph, const rule_matchers *matchers, const eclass *classes, uint32_t count,
                    rewrite_log *log);

/* `env` lasts only for the call. Each binding's `value` is a canonical class. */
typedef void tile_visitor(void *context, const rule *tile, uint32_t output, const rule_env *env);

/* Visits each way in which an available tile can give `value` in `operand_class`, with all its guards checked. A tile's
 * other outputs are matched only where they bind variables that this one does not. The graph must be saturated. */
void match_tiles(const value_graph *graph, const rule_matchers *matchers, eclass value, uint16_t operand_class,
                 tile_visitor *visit, void *context);

/* Makes the bindings of a visit again, from the `value` of each. */
rule_binding *bind_tile(arena *mem, const value_graph *graph, const rule *tile, uint32_t output, const eclass *values);

/* True only if every tile that gives `value` in `operand_class` just moves it there from `source`. */
bool only_moves_give(const value_graph *graph, const rule_matchers *matchers, eclass value, uint16_t operand_class,
                     uint16_t source);

/* Builds result terms in some other structure than a graph, such as an IR function. */
typedef struct {
    uint32_t (*constant)(void *context, ir_type type, uint128 lane);
    uint32_t (*node)(void *context, ir_op op, ir_type type, const uint32_t *args);
    void *context;
} term_builder;

/* Whether a result is well-typed under `env`; binds the types of the subterms that it names. */
bool term_is_well_typed(const rule_set *set, const term *result, const rule_env *env);
/* Likewise, but gives its type, or IR_NO_TYPE. */
ir_type term_checked_type(const rule_set *set, const term *result, const rule_env *env);
/* Binds the variables of a `define` for one use of its operator. False if it does not accept that use. */
bool definition_bind(const rule *definition, ir_type result, const rule_binding *operands, const rule_env *env);
/* The result must be well-typed. Binds the subterms that it names. */
uint32_t term_build(const term *result, const rule_env *env, const term_builder *builder);
/* Whether a result uses the value of this variable. */
bool term_mentions(const term *result, uint16_t variable);
