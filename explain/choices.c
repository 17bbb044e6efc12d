/* Each chosen instruction, with the IR that it covers and the rules that led to it. */
#include "explain/parts.h"

bool is_operand_goal(const block_selection *block, uint32_t goal_index) {
    const goal *wanted = &block->goals.items[goal_index];
    return wanted->value != NO_CLASS && operand_class_kind_of(block, wanted->operand_class) == OPERAND_CLASS_COMPLEX;
}

static void print_meaning(const block_view *view, uint32_t node, const term *meaning, const uint32_t *choices,
                          text *out) {
    const block_selection *block = view->block;
    const candidate *way = &block->candidates.items[node];
    for (uint32_t index = 0; choices && index < way->tile->inputs.count; index++) {
        uint32_t child = node_children(block, &block->costed.nodes.items[node])[index];
        if (way->tile->inputs.items[index] == meaning->variable && is_operand_goal(block, child)) {
            const rule *operand = block->candidates.items[choices[child]].tile;
            print_meaning(view, choices[child], operand->outputs.items[0].meaning, choices, out);
            return;
        }
    }
    eclass value = way->values[meaning->variable];
    if (meaning->kind != TERM_OPERATOR || (value != NO_CLASS && !shown_operands(meaning->op, meaning->arity))) {
        text_puts(out, value == NO_CLASS ? "_" : class_name(&view->named, value));
        return;
    }
    text_printf(out, "(%s", graph_rules(block->graph)->operators.items[meaning->op].info.name);
    for (uint32_t index = 0; index < shown_operands(meaning->op, meaning->arity); index++) {
        text_putc(out, ' ');
        print_meaning(view, node, meaning->args[index], choices, out);
    }
    text_putc(out, ')');
}

static void print_tile_meaning(const block_view *view, uint32_t node, const uint32_t *choices, text *out) {
    const candidate *way = &view->block->candidates.items[node];
    vec_each (output, &way->tile->outputs) {
        eclass value = way->values[output->meaning->variable];
        if (value == NO_CLASS)
            continue;
        text_puts(out, out->length ? "; " : "");
        if (output->operand_class != STATE_OPERAND_CLASS && output->meaning->kind == TERM_OPERATOR &&
            shown_operands(output->meaning->op, output->meaning->arity))
            text_printf(out, "%s = ", class_name(&view->named, value));
        print_meaning(view, node, output->meaning, choices, out);
    }
}

static void print_call_meaning(const block_view *view, ir_value node, text *out) {
    const ir_function *ir = view->block->function->ir;
    const ir_call *call = &ir->calls.items[ir->nodes.items[node].entry];
    if (!call->transfer.kind)
        text_puts(out, call->signature.results.count ? "(read-register" : "(frame-marker");
    else if (call->callee == IR_NONE)
        text_printf(out, "(call @%s", text_printable(out->mem, ir->symbols.items[call->transfer.symbol].name));
    else
        text_printf(out, "(call %s", class_name(&view->named, block_class_of(view->block, call->callee)));
    vec_each (argument, &call->signature.arguments)
        text_printf(out, " %s", class_name(&view->named, block_class_of(view->block, argument->value)));
    text_putc(out, ')');
}

const char *candidate_meaning(const block_view *view, uint32_t node, const uint32_t *choices) {
    const block_selection *block = view->block;
    const extract_node *costed = &block->costed.nodes.items[node];
    text out = {.mem = block->mem};
    if (block->candidates.items[node].kind == CANDIDATE_TILE) {
        print_tile_meaning(view, node, choices, &out);
    } else if (block->candidates.items[node].kind == CANDIDATE_CALL) {
        print_call_meaning(view, block->candidates.items[node].value, &out);
    } else {
        text_puts(&out, class_name(&view->named, block->goals.items[costed->eclass].value));
    }
    return text_string(&out);
}

const char *candidate_name(const block_selection *block, uint32_t node) {
    static const char *const names[] = {[CANDIDATE_CALL] = "call",
                                        [CANDIDATE_ARRIVES] = "incoming",
                                        [CANDIDATE_PROJECTION] = "result",
                                        [CANDIDATE_FORWARD] = "either",
                                        [CANDIDATE_KEEP] = "keep"};
    const candidate *way = &block->candidates.items[node];
    return way->kind == CANDIDATE_TILE ? way->tile->name : names[way->kind];
}

/* What one instruction is made of. */
typedef struct {
    index_vec goals;         /* that it reaches itself: its results, its operands, and what it passes on for free */
    index_vec nodes, leaves; /* of the graph */
    index_vec classes;       /* of those nodes */
    index_vec values;        /* of the IR */
    index_vec steps;         /* of the history */
    double cost;
} footprint;

typedef struct {
    block_view *view;
    const block_selection *block;
    footprint *of_goal;
    uint32_t *owners;  /* for each class, a goal whose instruction covers it, plus 1 */
    index_vec *values; /* for each class, its IR values */
    bool *claimed;     /* for each value from the block's first on */
} surveyor;

static void cover_node(surveyor *self, uint32_t owner, enode_id node) {
    footprint *print = &self->of_goal[owner];
    eclass value = egraph_find(self->view->named.classes, node);
    self->view->chosen_nodes[node] = true;
    vec_push(self->block->mem, egraph_node(self->view->named.classes, node)->arity ? &print->nodes : &print->leaves,
             node);
    vec_push(self->block->mem, &print->classes, value);
    self->owners[value] = owner + 1;
}

static enode_id leaf_of(const egraph *classes, eclass value) {
    enode_id id = egraph_first_node(classes, value);
    while (id != ENODE_NONE && egraph_node(classes, id)->arity)
        id = egraph_next_node(classes, id);
    return id;
}

static void cover_pattern(surveyor *self, uint32_t owner, const term *pattern, const rule_binding *bindings) {
    const egraph *classes = self->view->named.classes;
    eclass value = bindings[pattern->variable].value;
    if (pattern->kind == TERM_VARIABLE || value == NO_CLASS)
        return;
    enode_id node = pattern->kind == TERM_CONSTANT ? leaf_of(classes, value) : matched_node(classes, pattern, bindings);
    if (node != ENODE_NONE)
        cover_node(self, owner, node);
    for (uint32_t index = 0; pattern->kind == TERM_OPERATOR && index < pattern->arity; index++)
        cover_pattern(self, owner, pattern->args[index], bindings);
}

/* Operands nest only as deep as the target declares them. */
static void cover_goal(surveyor *self, uint32_t owner, uint32_t goal_index) {
    const block_selection *block = self->block;
    const candidate *chosen = chosen_candidate(block, goal_index);
    const extract_node *node = chosen_node(block, goal_index);
    eclass value = block->goals.items[goal_index].value;
    self->of_goal[owner].cost += node->cost;
    if (value != NO_CLASS)
        vec_push(block->mem, &self->of_goal[owner].goals, goal_index);
    if (chosen->kind != CANDIDATE_TILE) {
        bool of_tile = chosen->kind == CANDIDATE_PROJECTION && chosen_candidate(block, owner)->kind == CANDIDATE_TILE;
        if (!of_tile && leaf_of(self->view->named.classes, value) != ENODE_NONE)
            cover_node(self, owner, leaf_of(self->view->named.classes, value));
        return;
    }
    self->view->used_rules[chosen->tile->index] = true;
    vec_each (output, &chosen->tile->outputs)
        cover_pattern(self, owner, output->meaning, candidate_bindings(block->mem, block, chosen));
    for (uint32_t index = 0; index < node->child_count; index++)
        if (is_operand_goal(block, node_children(block, node)[index]))
            cover_goal(self, owner, node_children(block, node)[index]);
}

typedef struct {
    surveyor *self;
    footprint *print;
} claimant;

/* An operand that no instruction computes has been rewritten away, so it goes with its user. */
static void claim_vanished(void *context, ir_value value) {
    const claimant *claim = context;
    const block_selection *block = claim->self->block;
    if (value < block->ir->first || value >= block->ir->end || block->function->values[value].in_graph == NO_CLASS)
        return;
    bool *claimed = &claim->self->claimed[value - block->ir->first];
    if (!*claimed && !claim->self->owners[block_class_of(block, value)])
        vec_push(block->mem, &claim->print->values, value);
    *claimed = true;
}

static void find_values(surveyor *self, footprint *print) {
    const block_selection *block = self->block;
    const ir_function *ir = block->function->ir;
    vec_each (value, &print->classes) {
        const value_info *info = graph_info(block->graph, *value);
        if (info->inherited && !info->is_constant && info->origin != IR_NONE)
            vec_push(block->mem, &print->values, info->origin);
        vec_each (equal, &self->values[*value])
            vec_push(block->mem, &print->values, *equal);
    }
    for (uint32_t index = 0; index < print->values.count; index++)
        if (ir->nodes.items[print->values.items[index]].block == block->index)
            each_operand(ir, &ir->nodes.items[print->values.items[index]], claim_vanished, &(claimant){self, print});
}

/* A rewrite that makes no node shows only in that two values of the input share a class. */
static void find_merges(surveyor *self) {
    const history *past = self->view->past;
    for (uint32_t index = 0; index < past->steps.count; index++) {
        const rewrite_step *step = &past->steps.items[index];
        eclass value = egraph_find(self->view->named.classes, step->root);
        if (step->first_new == step->end_new && self->owners[value] && self->values[value].count > 1)
            vec_push(self->block->mem, &self->of_goal[self->owners[value] - 1].steps, index);
    }
}

void append_unless_present(json_t *list, json_t *item) {
    for (size_t index = 0; index < json_array_size(list); index++)
        if (json_equal(json_array_get(list, index), item)) {
            json_decref(item);
            return;
        }
    json_array_append_new(list, item);
}

static void add_rule(block_view *view, json_t *rules, const rule *entry) {
    view->used_rules[entry->index] = true;
    append_unless_present(rules, rule_reference(entry));
}

/* A block's ending has the source of whatever came before it. */
static bool comes_from_instruction(const ir_node *node) {
    return node->op != IR_CONST && node->op != IR_PARAMETER && node->op != IR_START && node->op != IR_PHI &&
           node->op != IR_BRANCH && node->op != IR_DISPATCH;
}

static void describe_origins(surveyor *self, footprint *print, json_t *covers, json_t *rules) {
    block_view *view = self->view;
    find_values(self, print);
    sort_numbers(&print->values);
    vec_each (value, &print->values) {
        const ir_node *node = &self->block->function->ir->nodes.items[*value];
        if (!comes_from_instruction(node) || !*listing_line(view->source, node->source))
            continue;
        append_unless_present(covers, json_any_string(listing_line(view->source, node->source)));
        vec_each (refined, &view->past->refinements)
            if (refined->source == node->source)
                add_rule(view, rules, refined->entry);
    }
    /* The rule that first used a constant has nothing to do with its other users. */
    history_trace(view->past, print->nodes.count ? &print->nodes : &print->leaves, &print->steps);
    vec_each (step, &print->steps)
        add_rule(view, rules, view->past->steps.items[*step].entry);
}

static void describe_goal(surveyor *self, uint32_t goal_index, json_t *list) {
    const block_selection *block = self->block;
    footprint *print = &self->of_goal[goal_index];
    json_t *covers = json_array();
    json_t *rules = json_array();
    describe_origins(self, print, covers, rules);
    uint32_t node = block->chosen.choices[goal_index];
    const candidate *chosen = &block->candidates.items[node];
    if (chosen->kind == CANDIDATE_KEEP || (chosen->kind == CANDIDATE_ARRIVES && !json_array_size(rules))) {
        json_decref(covers);
        json_decref(rules);
        return;
    }
    json_t *made =
        chosen->tile ? rule_reference(chosen->tile) : json_pack("{s:s}", "name", candidate_name(block, node));
    json_object_update_new(made, json_pack("{s:o, s:f, s:o, s:o, s:o}", "meaning",
                                           json_any_string(candidate_meaning(self->view, node, block->chosen.choices)),
                                           "cost", print->cost, "covers", covers, "rules", rules, "alternatives",
                                           describe_alternatives(self->view, &print->goals)));
    json_array_append_new(list, made);
}

json_t *describe_instructions(block_view *view) {
    const block_selection *block = view->block;
    uint32_t ids = egraph_id_limit(view->named.classes);
    view->chosen_nodes = ARENA_ARRAY(block->mem, bool, ids);
    view->used_rules = ARENA_ARRAY(block->mem, bool, graph_rules(block->graph)->rules.count);
    surveyor self = {view,
                     block,
                     ARENA_ARRAY(block->mem, footprint, block->goals.count),
                     ARENA_ARRAY(block->mem, uint32_t, ids),
                     ARENA_ARRAY(block->mem, index_vec, ids),
                     ARENA_ARRAY(block->mem, bool, block->ir->end - block->ir->first)};
    vec_each (value, &block->imported)
        if (!is_rematerialised(&block->function->ir->nodes.items[*value]))
            vec_push(block->mem, &self.values[block_class_of(block, *value)], *value);
    for (uint32_t index = 0; index < block->goals.count; index++)
        if (block->chosen.choices[index] != EXTRACT_NONE && !is_operand_goal(block, index))
            cover_goal(&self, producer_of(block, index).goal, index);
    find_merges(&self);
    json_t *list = json_array();
    for (uint32_t at = block->schedule.count; at-- > 0;)
        describe_goal(&self, block->schedule.items[at].goal, list);
    return list;
}
