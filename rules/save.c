/* Each function here gives a copy in which every pointer is a stand-in. */
#include "rules/save.h"

#include "egraph/save.h"
#include "rules/match/patterns.h"

typedef struct {
    compiled_rules rules;
    VEC(rule_native *) natives; /* their functions are filled in on loading */
} image_root;

typedef struct {
    image *saved;
    const rule_native *natives;
    image_root root;
    const rule **rules; /* stand-ins, by index */
} saver;

static const char *save_string(saver *self, const char *string) {
    return image_add_string(self->saved, string);
}

static const expr *save_expr(saver *self, const expr *formula);

static const expr *const *save_exprs(saver *self, const expr *const *formulas, uint32_t count) {
    const expr **copies = ARENA_ARRAY(self->saved->bytes.mem, const expr *, count);
    for (uint32_t index = 0; index < count; index++)
        copies[index] = save_expr(self, formulas[index]);
    return (const expr *const *)image_add(self->saved, (const void *)copies, count * sizeof *copies);
}

static const expr *save_expr(saver *self, const expr *formula) {
    if (!formula)
        return NULL;
    expr copy = *formula;
    copy.args = save_exprs(self, formula->args, formula->arg_count);
    copy.number = formula->kind == EXPR_NUMBER ? formula->number : 0;
    if (formula->kind == EXPR_CALL)
        copy.body = save_expr(self, formula->body);
    if (formula->kind == EXPR_NATIVE)
        copy.native = self->root.natives.items[formula->native - self->natives];
    return IMAGE_OBJECT(self->saved, copy);
}

static const term *save_term(saver *self, const term *source) {
    if (!source)
        return NULL;
    term copy = *source;
    copy.type = save_expr(self, source->type);
    copy.value = save_expr(self, source->value);
    for (uint32_t index = 0; index < source->arity; index++)
        copy.args[index] = save_term(self, source->args[index]);
    return IMAGE_OBJECT(self->saved, copy);
}

static rule_guard save_guard(saver *self, rule_guard guard) {
    guard.value = save_expr(self, guard.value);
    guard.text = save_string(self, guard.text);
    return guard;
}

static guard_vec save_guards(saver *self, guard_vec guards) {
    IMAGE_VEC(self->saved, guards, save_guard, self);
    return guards;
}

static rule_variable save_variable(saver *self, rule_variable variable) {
    variable.name = save_string(self, variable.name);
    variable.register_class = save_string(self, variable.register_class);
    IMAGE_FLAT_VEC(self->saved, variable.examples);
    return variable;
}

static const char *const *save_names(saver *self, const char *const *names) {
    string_vec copies = {0};
    do
        vec_push(self->saved->bytes.mem, &copies, save_string(self, *names));
    while (*names++);
    IMAGE_FLAT_VEC(self->saved, copies);
    return copies.items;
}

static template_item save_item(saver *self, template_item item) {
    item.text = save_string(self, item.text);
    if (item.arg_count)
        item.args = save_exprs(self, item.args, item.arg_count);
    if (item.kind == ITEM_TARGET_FLAGS)
        item.names = save_names(self, item.names);
    return item;
}

static rule_template save_template(saver *self, rule_template line) {
    line.name = save_string(self, line.name);
    IMAGE_VEC(self->saved, line.items, save_item, self);
    return line;
}

static rule_output save_output(saver *self, rule_output output) {
    output.meaning = save_term(self, output.meaning);
    output.guards = save_guards(self, output.guards);
    return output;
}

static rule_cost save_cost(saver *self, rule_cost cost) {
    cost.count = save_expr(self, cost.count);
    return cost;
}

static const rule *save_rule(saver *self, const rule *entry) {
    rule copy = *entry;
    copy.name = save_string(self, entry->name);
    copy.where.file = save_string(self, entry->where.file);
    copy.call = save_string(self, entry->call);
    copy.guards = save_guards(self, entry->guards);
    copy.leaf_guards = save_guards(self, entry->leaf_guards);
    copy.effect = save_term(self, entry->effect);
    copy.bytes = save_expr(self, entry->bytes);
    copy.percent = save_expr(self, entry->percent);
    IMAGE_VEC(self->saved, copy.variables, save_variable, self);
    IMAGE_VEC(self->saved, copy.patterns, save_term, self);
    IMAGE_VEC(self->saved, copy.results, save_term, self);
    IMAGE_VEC(self->saved, copy.outputs, save_output, self);
    IMAGE_VEC(self->saved, copy.lines, save_template, self);
    IMAGE_VEC(self->saved, copy.fields, save_template, self);
    IMAGE_VEC(self->saved, copy.costs, save_cost, self);
    IMAGE_FLAT_VEC(self->saved, copy.gives);
    IMAGE_FLAT_VEC(self->saved, copy.inputs);
    return self->rules[entry->index] = IMAGE_OBJECT(self->saved, copy);
}

static rule_operator save_operator(saver *self, rule_operator entry) {
    entry.info.name = save_string(self, entry.info.name);
    entry.definition = entry.definition ? self->rules[entry.definition->index] : NULL;
    return entry;
}

static register_class save_class(saver *self, register_class entry) {
    entry.name = save_string(self, entry.name);
    entry.condition = save_expr(self, entry.condition);
    return entry;
}

static rule_operand_class save_operand_class(saver *self, rule_operand_class operand_class) {
    operand_class.name = save_string(self, operand_class.name);
    IMAGE_VEC(self->saved, operand_class.classes, save_class, self);
    return operand_class;
}

static rule_feature save_feature(saver *self, rule_feature feature) {
    feature.name = save_string(self, feature.name);
    IMAGE_VEC(self->saved, feature.cpus, save_string, self);
    return feature;
}

static rule_timing save_timing(saver *self, rule_timing timing) {
    timing.name = save_string(self, timing.name);
    timing.sample = save_string(self, timing.sample);
    return timing;
}

static const rule_set *save_set(saver *self, rule_set set) {
    set.mem = NULL;
    set.names = NULL;
    IMAGE_VEC(self->saved, set.rules, save_rule, self);
    IMAGE_VEC(self->saved, set.operators, save_operator, self);
    IMAGE_VEC(self->saved, set.operand_classes, save_operand_class, self);
    IMAGE_VEC(self->saved, set.features, save_feature, self);
    IMAGE_VEC(self->saved, set.timings, save_timing, self);
    IMAGE_VEC(self->saved, set.printers, save_string, self);
    return IMAGE_OBJECT(self->saved, set);
}

static flat_operation save_operation(saver *self, flat_operation operation) {
    if (operation.kind == FLAT_TREE)
        operation.tree = save_expr(self, operation.tree);
    return operation;
}

static const void *save_query(void *context, const void *owner) {
    saver *self = context;
    rule_query query = *(const rule_query *)owner;
    query.entry = self->rules[query.entry->index];
    IMAGE_VEC(self->saved, query.remaining, save_operation, self);
    IMAGE_VEC(self->saved, query.all_guards, save_operation, self);
    IMAGE_FLAT_VEC(self->saved, query.tests);
    return IMAGE_OBJECT(self->saved, query);
}

static const rule_matchers *save_matchers(saver *self, rule_matchers matchers) {
    const pattern_saver patterns = {self->saved, save_query, self};
    matchers.rewrites = pattern_set_save(&patterns, matchers.rewrites);
    matchers.expansions = pattern_set_save(&patterns, matchers.expansions);
    for (uint32_t operand_class = 0; operand_class < RULE_MAX_OPERAND_CLASSES; operand_class++)
        matchers.tiles[operand_class] = pattern_set_save(&patterns, matchers.tiles[operand_class]);
    return IMAGE_OBJECT(self->saved, matchers);
}

text rules_save(arena *mem, compiled_rules rules, const rule_native *natives, uint8_t number) {
    image saved = {.bytes = {.mem = mem}};
    saver self = {&saved, natives, .rules = ARENA_ARRAY(mem, const rule *, rules.set->rules.count)};
    for (const rule_native *native = natives; native && native->name; native++) {
        rule_native copy = {.name = save_string(&self, native->name), .arity = native->arity};
        vec_push(mem, &self.root.natives, IMAGE_OBJECT(&saved, copy));
    }
    self.root.rules.set = save_set(&self, *rules.set);
    self.root.rules.matchers = save_matchers(&self, *rules.matchers);
    IMAGE_FLAT_VEC(&saved, self.root.natives);
    image_finish(&saved, IMAGE_OBJECT(&saved, self.root), number);
    return saved.bytes;
}

compiled_rules rules_load(arena *mem, const void *bytes, size_t size, const rule_native *natives) {
    const image_root *root = image_map(bytes, size);
    root = root ? root : image_load(mem, bytes, size);
    for (uint32_t index = 0; index < root->natives.count; index++)
        root->natives.items[index]->call = natives[index].call;
    return root->rules;
}
