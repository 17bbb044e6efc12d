#include "bench/discover/closure.h"

enum { MOST_DEPTH = 3 };

static const saturation_budget BUDGET = {.nodes = 400, .matches = 3200, .rounds = 16};

static eclass class_of(const closure *self, const expression *code, uint32_t index) {
    if (index < self->classes.count)
        return egraph_find(graph_egraph(self->graph), self->classes.items[index]);
    const expression_node *node = &code->items[index];
    if (node->op == IR_CONST)
        return graph_constant(self->graph, node->type, node->number);
    if (node->op == IR_INPUT) {
        ir_facts facts = node->facts;
        ir_facts_tighten(&facts, node->type);
        return graph_leaf(self->graph, IR_INPUT, node->type, index, &facts);
    }
    eclass args[IR_MAX_ARITY] = {0};
    for (uint32_t arg = 0; arg < node->arity; arg++)
        args[arg] = class_of(self, code, node->args[arg]);
    return egraph_find(graph_egraph(self->graph), graph_add(self->graph, node->op, node->type, args));
}

closure closure_new(arena *mem, const select_job *job, const expression *code) {
    closure self = {.graph = graph_new(mem, job->selector->rules, job->features)};
    for (uint32_t index = 0; index < code->count; index++)
        vec_push(mem, &self.classes, class_of(&self, code, index));
    rewrite_saturate(self.graph, job->selector->matchers, BUDGET, &(rewrite_log){.step_limit = UINT64_MAX});
    return self;
}

/* IR_NONE unless each operand is a constant or has a term. */
static uint32_t add_term(arena *mem, const closure *self, const enode *source, const uint32_t *terms,
                         expression *code) {
    const egraph *graph = graph_egraph(self->graph);
    for (uint32_t arg = 0; arg < source->arity; arg++)
        if (terms[egraph_find(graph, source->args[arg])] == IR_NONE &&
            !graph_info(self->graph, source->args[arg])->is_constant)
            return IR_NONE;
    expression_node node = {.op = source->op, .arity = source->arity, .type = source->sort};
    for (uint32_t arg = 0; arg < node.arity; arg++) {
        const value_info *info = graph_info(self->graph, source->args[arg]);
        node.args[arg] = info->is_constant ? expression_constant(mem, code, info->type, info->constant)
                                           : terms[egraph_find(graph, source->args[arg])];
    }
    return expression_add(mem, code, node);
}

void closure_add_values(arena *mem, const closure *self, expression *code, uint32_t most) {
    const egraph *graph = graph_egraph(self->graph);
    size_t size = egraph_id_limit(graph) * sizeof(uint32_t);
    uint32_t *terms = memset(arena_alloc_raw(mem, size), 0xff, size);
    for (uint32_t index = self->classes.count; index-- > 0;)
        terms[egraph_find(graph, self->classes.items[index])] = index;
    uint32_t limit = code->count + most;
    for (uint32_t depth = 0; depth < MOST_DEPTH; depth++) {
        const uint32_t *shallower = arena_copy(mem, terms, size);
        for (enode_id id = 0; id < egraph_id_limit(graph) && code->count < limit; id++) {
            eclass value = egraph_find(graph, id);
            if (terms[value] == IR_NONE && egraph_node(graph, id)->arity &&
                !graph_info(self->graph, value)->is_constant)
                terms[value] = add_term(mem, self, egraph_node(graph, id), shallower, code);
        }
    }
}

bool closure_has(const closure *self, const equation *claim) {
    return class_of(self, &claim->code, claim->to) == class_of(self, &claim->code, claim->from);
}
