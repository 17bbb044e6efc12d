/* Selects one function under observation, and puts the document together. */
#include "explain/parts.h"

enum { DOCUMENT_VERSION = 1 };

typedef struct {
    const explain_request *request;
    listing source;
    history past;
    rule_list asked; /* the entries that have the name in `why_not` */
    bool disabled;
    const char **input_names;
    json_t *blocks;
} explainer;

static void note_refinement(void *context, const rule *entry, const ir_node *replaced) {
    history *past = &((explainer *)context)->past;
    vec_push(past->mem, &past->refinements, (refinement){entry, replaced->block, replaced->source});
}

static json_t *describe_node(const block_view *view, enode_id id) {
    const enode *node = egraph_node(view->named.classes, id);
    json_t *operands = json_array();
    for (uint32_t index = 0; index < shown_operands(node->op, node->arity); index++)
        json_array_append_new(operands, json_integer(egraph_find(view->named.classes, node->args[index])));
    const char *op = graph_rules(view->block->graph)->operators.items[node->op].info.name;
    json_t *made = json_pack("{s:i, s:o, s:o, s:b}", "id", (int)id, "op", json_any_string(op), "operands", operands,
                             "chosen", view->chosen_nodes[id]);
    const rule *maker = graph_node_rule(view->block->graph, id);
    if (maker && node->arity)
        json_object_set_new(made, "rule", json_any_string(maker->name));
    return made;
}

static json_t *describe_classes(const block_view *view) {
    const egraph *classes = view->named.classes;
    json_t *list = json_array();
    for (eclass value = 0; value < egraph_id_limit(classes); value++) {
        if (egraph_find(classes, value) != value)
            continue;
        json_t *nodes = json_array();
        for (enode_id id = egraph_first_node(classes, value); id != ENODE_NONE; id = egraph_next_node(classes, id))
            json_array_append_new(nodes, describe_node(view, id));
        const value_info *info = graph_info(view->block->graph, value);
        json_array_append_new(list,
                              json_pack("{s:i, s:o, s:s, s:b, s:o}", "id", (int)value, "name",
                                        json_any_string(class_name(&view->named, value)), "type",
                                        ir_type_name(info->type).chars, "constant", info->is_constant, "nodes", nodes));
    }
    return list;
}

static const char *block_label(const explainer *self, const block_selection *block) {
    return host_value_name(self->source.host, block->mem, block->ir->source) + strlen("%");
}

static bool is_requested(const explainer *self, const block_selection *block, const char *wanted) {
    if (!wanted)
        return true;
    wanted += wanted[0] == '%';
    return !strcmp(wanted, block_label(self, block)) ||
           !strcmp(arena_printf(block->mem, "\"%s\"", wanted), block_label(self, block)) ||
           !strcmp(wanted, arena_printf(block->mem, "bb.%u", block->index));
}

static json_t *describe_block(explainer *self, const block_selection *block) {
    static const char *const stops[] = {"saturated", "node limit", "match limit", "round limit"};
    if (!self->input_names)
        self->input_names = name_values(&self->source, block->function->lower->in);
    block_view view = {block, &self->source, &self->past, name_block_classes(&self->source, block, self->input_names),
                       .candidates = ARENA_ARRAY(block->mem, index_vec, block->goals.count)};
    for (uint32_t node = 0; node < block->costed.nodes.count; node++)
        vec_push(block->mem, &view.candidates[block->costed.nodes.items[node].eclass], node);
    json_t *instructions = describe_instructions(&view);
    json_t *why_not = json_array();
    vec_each (entry, &self->asked)
        json_array_append_new(why_not, explain_why_not(&view, *entry, self->disabled, self->input_names));
    return json_pack("{s:i, s:o, s:f, s:f, s:s, s:i, s:o, s:o, s:o}", "index", (int)block->index, "label",
                     json_any_string(block_label(self, block)), "frequency", (double)block->ir->frequency, "cost",
                     block->chosen.cost, "stop", block->function->greedy ? "greedy" : stops[block->stop], "nodes",
                     (int)egraph_node_count(view.named.classes), "instructions", instructions, "why_not", why_not,
                     "classes", describe_classes(&view));
}

static void note_block(void *context, const block_selection *block) {
    explainer *self = context;
    if (is_requested(self, block, self->request->block))
        json_array_insert_new(self->blocks, 0, describe_block(self, block));
    self->past.steps.count = 0;
}

static bool find_entries(explainer *self, const explain_subject *subject, diag *error) {
    const selector *loaded = subject->job->selector;
    const char *name = self->request->why_not;
    if (!name)
        return true;
    vec_each (entry, &loaded->rules->rules)
        if ((*entry)->kind != RULE_DEFINE && !strcmp((*entry)->name, name))
            vec_push(self->past.mem, &self->asked, *entry);
    vec_each (disabled, &subject->disabled_rules)
        self->disabled |= !strcmp(*disabled, name);
    return self->asked.count ||
           diag_fail(error, "%s has no rule, instruction or operand named '%s'", loaded->target->name, name);
}

static bool observe(explainer *self, const explain_subject *subject, diag *error) {
    const char *name = subject->job->function->name;
    rewrite_log log = {.step_limit = UINT64_MAX, .watch = history_watch, .context = &self->past};
    select_stats stats = {0};
    select_observer observer = {note_refinement, note_block, self};
    select_job job = *subject->job;
    diag why_not;
    job.log = &log;
    job.stats = &stats;
    job.observer = &observer;
    source_position where = {.file = subject->file};
    if (!select_function(self->past.mem, &job, &why_not))
        return diag_fail_at(error, where, "function '%s' is left to LLVM: %s", name, why_not.message);
    return json_array_size(self->blocks) ||
           diag_fail_at(error, where, "function '%s' has no block '%s'; give a label, or bb.0 to bb.%u", name,
                        self->request->block, job.function->blocks.count - 1);
}

json_t *explain(arena *mem, const explain_subject *subject, const explain_request *request, diag *error) {
    uint32_t count = host_describe(subject->host)->instruction_count;
    explainer self = {
        request, {mem, subject->host, count, ARENA_ARRAY(mem, const char *, count)}, .past = {.mem = mem}};
    if (!find_entries(&self, subject, error))
        return NULL;
    self.blocks = json_array();
    if (!observe(&self, subject, error)) {
        json_decref(self.blocks);
        return NULL;
    }
    return json_pack("{s:i, s:o, s:s, s:o}", "version", DOCUMENT_VERSION, "function",
                     json_any_string(subject->job->function->name), "target", subject->job->selector->target->name,
                     "blocks", self.blocks);
}
