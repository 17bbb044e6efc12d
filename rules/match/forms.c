/* Finding the instructions and operands that can give a class. */
#include "rules/match/patterns.h"

typedef struct {
    const value_info *infos;
    rule_env env;
    form_visitor *visit;
    void *context;
} form_search;

static void try_form(void *context, const ematch_shape *shape, const eclass *registers) {
    const form_search *search = context;
    const rule_query *query = shape->owner;
    const flat_steps *steps = filter_match(search->infos, shape, registers, search->env.features);
    if (!steps)
        return;
    const rule *form = query->entry;
    for (uint32_t variable = 0; form->outputs.count > 1 && variable < form->variables.count; variable++) {
        search->env.bindings[variable].value = ENODE_NONE;
        search->env.bindings[variable].type = IR_NO_TYPE;
    }
    bind_match(search->infos, shape, registers, search->env.bindings);
    if (flat_steps_pass(steps, &search->env))
        search->visit(search->context, form, query->output, &search->env);
}

void match_forms(const value_graph *graph, const rule_matchers *matchers, eclass value, uint16_t place,
                 form_visitor *visit, void *context) {
    if (!matchers->forms[place])
        return;
    const egraph *classes = graph_egraph(graph);
    rule_binding bindings[RULE_MAX_VARIABLES];
    form_search search = {egraph_data(classes), {bindings, graph_features(graph)}, visit, context};
    ematch_class(classes, matchers->forms[place], value, try_form, &search);
}

rule_binding *bind_form(arena *mem, const value_graph *graph, const rule *form, uint32_t output, const eclass *values) {
    rule_binding *bindings = ARENA_ARRAY(mem, rule_binding, form->variables.count);
    for (uint32_t index = 0; index < form->variables.count; index++) {
        uint8_t kind = form->variables.items[index].kind;
        bindings[index].value = ENODE_NONE;
        if ((kind == VARIABLE_VALUE || kind == VARIABLE_CONSTANT) && values[index] != ENODE_NONE)
            bind_class(egraph_data(graph_egraph(graph)), values[index], &bindings[index]);
    }
    const rule_env env = {bindings, graph_features(graph)};
    vec_each (step, &form->outputs.items[output].steps)
        if (step->variable != RULE_NONE)
            bindings[step->variable].number = expr_eval(step->value, &env);
    return bindings;
}

bool only_moves_give(const value_graph *graph, const rule_matchers *matchers, eclass value, uint16_t place,
                     uint16_t source) {
    return matchers->moved_from[place] == (uint64_t)1 << source && !graph_info(graph, value)->is_constant &&
           !ematch_is_possible(graph_egraph(graph), matchers->forms[place], value);
}
