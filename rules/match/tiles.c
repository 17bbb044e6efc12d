/* Finding the instructions and operands that can give a class. */
#include "rules/match/patterns.h"

typedef struct {
    const value_info *infos;
    rule_env env;
    tile_visitor *visit;
    void *context;
    bool has_scalable;
    failed_matches *failures;
} tile_search;

static void try_tile(void *context, const ematch_shape *shape, const eclass *registers) {
    const tile_search *search = context;
    const rule_query *query = shape->owner;
    const flat_guards *guards = filter_match(search->infos, shape, registers, search->env.features);
    if (!guards || (search->has_scalable && mistakes_length(search->infos, shape, registers)))
        return;
    const rule *tile = query->entry;
    for (uint32_t variable = 0; tile->outputs.count > 1 && variable < tile->variables.count; variable++) {
        search->env.bindings[variable].value = ENODE_NONE;
        search->env.bindings[variable].type = IR_NO_TYPE;
    }
    if (passes_guards(search->infos, shape, registers, guards, &search->env, search->failures))
        search->visit(search->context, tile, query->output, &search->env);
}

void match_tiles(const value_graph *graph, const rule_matchers *matchers, eclass value, uint16_t operand_class,
                 tile_visitor *visit, void *context) {
    if (!matchers->tiles[operand_class])
        return;
    const egraph *classes = graph_egraph(graph);
    rule_binding bindings[RULE_MAX_VARIABLES];
    tile_search search = {
        egraph_data(classes), {bindings, graph_features(graph)}, visit, context, graph_has_scalable(graph),
        graph_failures(graph)};
    ematch_class(classes, matchers->tiles[operand_class], value, try_tile, &search);
}

rule_binding *bind_tile(arena *mem, const value_graph *graph, const rule *tile, uint32_t output, const eclass *values) {
    rule_binding *bindings = ARENA_ARRAY(mem, rule_binding, tile->variables.count);
    for (uint32_t index = 0; index < tile->variables.count; index++) {
        uint8_t kind = tile->variables.items[index].kind;
        bindings[index].value = ENODE_NONE;
        if ((kind == VARIABLE_VALUE || kind == VARIABLE_CONSTANT) && values[index] != ENODE_NONE)
            bind_class(egraph_data(graph_egraph(graph)), values[index], &bindings[index]);
    }
    const rule_env env = {bindings, graph_features(graph)};
    vec_each (guard, &tile->outputs.items[output].guards)
        if (guard->variable != RULE_NONE)
            bindings[guard->variable].number = expr_eval(guard->value, &env);
    return bindings;
}

bool only_moves_give(const value_graph *graph, const rule_matchers *matchers, eclass value, uint16_t operand_class,
                     uint16_t source) {
    return matchers->moved_from[operand_class] == (uint64_t)1 << source && !graph_info(graph, value)->is_constant &&
           !ematch_is_possible(graph_egraph(graph), matchers->tiles[operand_class], value);
}
