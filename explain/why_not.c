/* Matches one entry slowly, remembering how far it got at each value. */
#include "explain/parts.h"
#include "rules/match/backtrack.h"
#include "rules/match/patterns.h"

#include <stdlib.h>

enum { MOST_ATTEMPTS = 8, MOST_SHOWN_NODES = 4, EFFORT = 20000 };
/* Progress counts the pattern's nodes that matched, and then the guards that held. */
enum { PATTERN_MATCHED = 1 << 10, GUARDS_HELD = 1 << 20 };

typedef struct {
    eclass root;
    uint32_t progress;
    const char *stage, *failed, *detail;
} verdict;

typedef struct {
    term_match match;
    const named_classes *named;
    const ir_flags *flags; /* by node, in a graph of the input; else NULL */
    const rule *entry;
    const guard_vec *guards;
    verdict best;
} attempt;

static void print_pattern(const attempt *self, const term *pattern, text *out) {
    const char *name = self->entry->variables.items[pattern->variable].name;
    if (pattern->kind == TERM_OPERATOR) {
        text_printf(out, "(%s", graph_rules(self->named->graph)->operators.items[pattern->op].info.name);
        for (uint32_t rest = pattern->flags; rest; rest &= rest - 1)
            text_printf(out, ".%s", ir_flag_names[__builtin_ctz(rest)]);
    } else if (pattern->kind == TERM_CONSTANT && pattern->value && pattern->value->kind == EXPR_NUMBER) {
        text_int(out, (int64_t)pattern->value->number);
    } else {
        text_printf(out, "%s%s", pattern->kind == TERM_CONSTANT ? "#" : "", name ? name : "_");
    }
    if (pattern->fixed_type != IR_NO_TYPE)
        text_printf(out, ":%s", ir_type_name(pattern->fixed_type).chars);
    for (uint32_t index = 0; pattern->kind == TERM_OPERATOR && index < pattern->arity; index++) {
        text_putc(out, ' ');
        print_pattern(self, pattern->args[index], out);
    }
    text_puts(out, pattern->kind == TERM_OPERATOR ? ")" : "");
}

static const char *class_contents(const named_classes *named, eclass value) {
    text out = {.mem = named->mem};
    text_printf(&out, "found %s:%s", class_name(named, value),
                ir_type_name(graph_info(named->graph, value)->type).chars);
    uint32_t shown = 0;
    for (enode_id id = egraph_first_node(named->classes, value); id != ENODE_NONE && shown < MOST_SHOWN_NODES;
         id = egraph_next_node(named->classes, id))
        if (egraph_node(named->classes, id)->arity)
            text_printf(&out, "%s %s", shown++ ? " or" : ", which is", node_text(named, id));
    return text_string(&out);
}

static uint32_t progress_of(const attempt *self) {
    return 1 + (uint32_t)__builtin_popcountll(self->match.bound);
}

static void fail_pattern(term_match *match, const match_goal *work) {
    attempt *self = (attempt *)match;
    if (progress_of(self) <= self->best.progress)
        return;
    const named_classes *named = self->named;
    text pattern = {.mem = named->mem};
    print_pattern(self, work->pattern, &pattern);
    const char *detail =
        work->value == MATCH_ANYWHERE ? "the block has no such value" : class_contents(named, work->value);
    if (self->match.bound >> work->pattern->variable & 1)
        detail = arena_printf(named->mem, "it is already %s; %s",
                              class_name(named, self->match.bindings[work->pattern->variable].value), detail);
    self->best = (verdict){self->best.root, progress_of(self), "subpattern", text_string(&pattern), detail};
}

static const char *bindings_text(const attempt *self) {
    text out = {.mem = self->named->mem};
    for (uint64_t rest = self->match.bound; rest; rest &= rest - 1) {
        const char *name = self->entry->variables.items[__builtin_ctzll(rest)].name;
        const rule_binding *binding = &self->match.bindings[__builtin_ctzll(rest)];
        if (name)
            text_printf(&out, "%s%s = %s:%s", out.length ? ", " : "", name, class_name(self->named, binding->value),
                        ir_type_name(binding->type).chars);
    }
    return text_string(&out);
}

static bool check_guards(term_match *match) {
    attempt *self = (attempt *)match;
    const rule_env env = {self->match.bindings, graph_features(self->named->graph)};
    const rule_guard *failed = guards_check(self->guards, &env);
    verdict found = {self->best.root, GUARDS_HELD + 1, .stage = "matched"};
    if (failed)
        found = (verdict){found.root, PATTERN_MATCHED + (uint32_t)(failed - self->guards->items), "guard",
                          .failed = failed->text};
    vec_each (result, &self->entry->results)
        if (!failed && !term_is_well_typed(graph_rules(self->named->graph), *result, &env))
            found = (verdict){found.root, GUARDS_HELD, .stage = "result"};
    if (found.progress > self->best.progress) {
        self->best = found;
        self->best.detail = bindings_text(self);
    }
    return false;
}

static void describe_class(const term_match *match, uint32_t value, rule_binding *binding) {
    bind_class(egraph_data(((const attempt *)match)->named->classes), value, binding);
}

static bool enter_class(term_match *match, const match_goal *goal) {
    const attempt *self = (const attempt *)match;
    const egraph *classes = self->named->classes;
    for (enode_id id = egraph_first_node(classes, goal->value); id != ENODE_NONE; id = egraph_next_node(classes, id)) {
        const enode *node = egraph_node(classes, id);
        if (node->op == goal->pattern->op && node->arity == goal->pattern->arity)
            match_operands(match, goal, (match_node){node->args, self->flags ? self->flags[id] : 0, node->commutes});
    }
    return false;
}

static bool has_operator(const egraph *classes, eclass value, const term *pattern) {
    enode_id id = egraph_first_node(classes, value);
    while (id != ENODE_NONE &&
           egraph_node(classes, id)->op != (pattern->kind == TERM_CONSTANT ? IR_CONST : pattern->op))
        id = egraph_next_node(classes, id);
    return id != ENODE_NONE || pattern->kind == TERM_VARIABLE;
}

/* A `with` fails as a whole: that some unrelated value fits half of it says nothing. */
static bool search_block(term_match *match, const match_goal *goal) {
    attempt *self = (attempt *)match;
    const egraph *classes = self->named->classes;
    verdict before = self->best;
    for (eclass value = 0; value < egraph_id_limit(classes); value++)
        if (egraph_find(classes, value) == value && has_operator(classes, value, goal->pattern))
            match_goals(match, &(match_goal){goal->pattern, value, goal->next});
    if (self->best.progress < PATTERN_MATCHED) {
        self->best = before;
        fail_pattern(match, goal);
    }
    return false;
}

/* It accepts nothing, so that every way is tried. */
static const match_subject block_subject = {describe_class, enter_class, check_guards, fail_pattern, search_block};

typedef VEC(verdict) verdict_vec;

/* Tries the first pattern at every value that has its operator. */
static void try_everywhere(attempt *self, const term_vec *patterns, verdict_vec *verdicts) {
    const egraph *classes = self->named->classes;
    match_goal *work = ARENA_ARRAY(self->named->mem, match_goal, patterns->count);
    for (uint32_t index = 0; index < patterns->count; index++)
        work[index] =
            (match_goal){patterns->items[index], MATCH_ANYWHERE, index + 1 < patterns->count ? &work[index + 1] : NULL};
    for (eclass value = 0; value < egraph_id_limit(classes); value++) {
        if (egraph_find(classes, value) != value || !has_operator(classes, value, patterns->items[0]))
            continue;
        work[0].value = value;
        self->best = (verdict){.root = value};
        match_start(&self->match, &block_subject, EFFORT);
        match_goals(&self->match, work);
        if (self->best.stage)
            vec_push(self->named->mem, verdicts, self->best);
    }
}

static void try_outputs(attempt *self, verdict_vec *verdicts) {
    const rule *tile = self->entry;
    vec_each (output, &tile->outputs) {
        term_vec patterns = {0};
        vec_push(self->named->mem, &patterns, output->meaning);
        for (uint32_t other = 0; other < tile->outputs.count; other++)
            if (output->joins >> other & 1)
                vec_push(self->named->mem, &patterns, tile->outputs.items[other].meaning);
        vec_each (pattern, &tile->patterns)
            vec_push(self->named->mem, &patterns, *pattern);
        self->guards = &output->guards;
        try_everywhere(self, &patterns, verdicts);
    }
}

/* The block as `refine` rules see it: before any rewriting, and with its flags. */
static named_classes input_graph(const block_selection *block, const char *const *names, const ir_flags **flags) {
    const lowering *lower = block->function->lower;
    const ir_block *range = &lower->in->blocks.items[block->index];
    const ir_facts *facts = ir_function_facts(block->mem, lower->in);
    value_graph *graph = graph_new(block->mem, lower->rules, lower->job->features);
    size_t most = 2 * (size_t)(1 + IR_MAX_ARITY) * (range->end - range->first);
    named_classes named = {block->mem, graph, graph_egraph(graph), ARENA_ARRAY(block->mem, const char *, most)};
    ir_flags *node_flags = ARENA_ARRAY(block->mem, ir_flags, most);
    eclass *made = ARENA_ARRAY(block->mem, eclass, lower->in->nodes.count);
    for (ir_value value = range->first; value < range->end; value++) {
        const ir_node *node = &lower->in->nodes.items[value];
        eclass args[IR_MAX_ARITY] = {0};
        for (uint32_t index = 0; index < node->arity; index++) {
            ir_value operand = node->args[index];
            if (operand < range->first)
                made[operand] =
                    graph_leaf(graph, IR_INPUT, lower->in->nodes.items[operand].type, operand, &facts[operand]);
            args[index] = made[operand];
            named.names[args[index]] = names[operand];
        }
        if (node->op == IR_CONST)
            made[value] = graph_constant(graph, node->type, node->constant);
        else if (node->arity && node->op != IR_CALL && node->op != IR_RESULT)
            made[value] = graph_add(graph, node->op, node->type, args);
        else
            made[value] = graph_leaf(graph, IR_INPUT, node->type, value, &facts[value]);
        node_flags[made[value]] |= node->flags;
        named.names[made[value]] = names[value];
        graph_info(graph, made[value])->shared = lower->uses[value] > 1;
    }
    egraph_rebuild(graph_egraph(graph));
    *flags = node_flags;
    return named;
}

static int furthest_first(const void *left, const void *right) {
    const verdict *a = left;
    const verdict *b = right;
    if (a->progress != b->progress)
        return a->progress > b->progress ? -1 : 1;
    return (a->root > b->root) - (a->root < b->root);
}

static json_t *try_entry(const block_view *view, const rule *entry, const char *const *input_names) {
    named_classes named = view->named;
    attempt self = {.named = &named, .entry = entry, .guards = &entry->guards};
    if (entry->kind == RULE_REFINE)
        named = input_graph(view->block, input_names, &self.flags);
    verdict_vec verdicts = {0};
    if (entry->outputs.count)
        try_outputs(&self, &verdicts);
    else if (entry->kind != RULE_INTRINSIC)
        try_everywhere(&self, &entry->patterns, &verdicts);
    if (verdicts.count)
        qsort(verdicts.items, verdicts.count, sizeof(verdict), furthest_first);
    json_t *attempts = json_array();
    for (uint32_t index = 0; index < verdicts.count && index < MOST_ATTEMPTS; index++) {
        const verdict *found = &verdicts.items[index];
        json_array_append_new(
            attempts, json_pack("{s:o, s:s, s:o, s:o}", "value", json_any_string(class_name(&named, found->root)),
                                "stage", found->stage, "failed", json_any_string(found->failed ? found->failed : ""),
                                "detail", json_any_string(found->detail)));
    }
    return attempts;
}

static bool was_applied(const block_view *view, const rule *entry) {
    bool applied = false;
    vec_each (rewrite, &view->past->steps)
        applied |= rewrite->entry == entry;
    vec_each (way, &view->block->candidates)
        applied |= way->tile == entry;
    vec_each (refined, &view->past->refinements)
        applied |= refined->entry == entry && refined->block == view->block->index;
    return applied;
}

/* As a `needs` clause spells them. */
static json_t *missing_features(const block_view *view, const rule *entry) {
    feature_set present = graph_features(view->block->graph);
    json_t *missing = json_array();
    for (feature_set rest = (entry->needs & ~present) | (entry->forbids & present); rest; rest &= rest - 1) {
        uint32_t bit = (uint32_t)__builtin_ctzll(rest);
        const char *name = graph_rules(view->block->graph)->features.items[bit].name;
        json_array_append_new(
            missing, json_any_string(arena_printf(view->block->mem, "%s%s", present >> bit & 1 ? "!" : "", name)));
    }
    return missing;
}

json_t *explain_why_not(const block_view *view, const rule *entry, bool disabled, const char *const *input_names) {
    const char *outcome = "unapplied";
    if (view->used_rules[entry->index])
        outcome = "used";
    else if (was_applied(view, entry))
        outcome = "lost";
    else if (disabled)
        outcome = "disabled";
    else if (!rule_available(entry, graph_features(view->block->graph)))
        outcome = "unavailable";
    static const char *const kinds[] = {"rule", "lower", "expand", "refine", "intrinsic", "define", "inst", "operand"};
    json_t *made = rule_reference(entry);
    json_object_update_new(made,
                           json_pack("{s:s, s:s, s:o, s:o}", "kind", kinds[entry->kind], "outcome", outcome, "needs",
                                     missing_features(view, entry), "places", try_entry(view, entry, input_names)));
    return made;
}
