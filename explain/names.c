/* Names and spellings of values, classes and nodes. */
#include "explain/parts.h"

#include <inttypes.h>

const char *listing_line(const listing *source, uint32_t number) {
    if (number >= source->count)
        return "";
    if (!source->lines[number]) {
        const char *line = host_instruction_text(source->host, source->mem, number);
        const char *metadata = strstr(line, ", !");
        char *shown = arena_strndup(source->mem, line, metadata ? (size_t)(metadata - line) : strlen(line));
        shown[strcspn(shown, "\n")] = '\0';
        source->lines[number] = shown;
    }
    return source->lines[number];
}

/* The name that a line defines, or NULL. LLVM escapes the quotation marks within a name. */
static const char *defined_name(arena *mem, const char *line) {
    if (line[0] != '%')
        return NULL;
    return arena_strndup(mem, line, line[1] == '"' ? 3 + strcspn(line + 2, "\"") : strcspn(line, " "));
}

static const char *described_name(const listing *source, const ir_function *function, const ir_node *node) {
    uint64_t bits = (uint64_t)function->nodes.items[node->args[0]].constant;
    if (node->op == IR_SYMBOL)
        return arena_printf(source->mem, "@%s",
                            function->symbols.items[((ir_symbol_descriptor){.bits = bits}).index].name);
    uint32_t slot = ((ir_slot_descriptor){.bits = bits}).index;
    void *alloca = function->slots.items[slot].alloca;
    return alloca ? host_value_name(source->host, source->mem, alloca) : arena_printf(source->mem, "slot%u", slot);
}

const char **name_values(const listing *source, const ir_function *function) {
    const char **names = ARENA_ARRAY(source->mem, const char *, function->nodes.count);
    bool *taken = ARENA_ARRAY(source->mem, bool, source->count);
    /* An instruction may become several nodes, of which the last is its value. */
    for (ir_value value = function->nodes.count; value-- > 0;) {
        const ir_node *node = &function->nodes.items[value];
        if (node->op == IR_PARAMETER) {
            uint32_t position = function->signature.arguments.items[node->entry].position;
            names[value] = position ? host_parameter_text(source->host, source->mem, position - 1) : NULL;
        } else if (node->op == IR_SYMBOL || node->op == IR_SLOT) {
            names[value] = described_name(source, function, node);
        } else if (node->type != IR_STATE && node->op != IR_CONST && node->source < source->count &&
                   !taken[node->source]) {
            taken[node->source] = true;
            names[value] = defined_name(source->mem, listing_line(source, node->source));
        }
    }
    return names;
}

static void name_class(const block_selection *block, named_classes *named, ir_value value, const char *name) {
    const value_state *state = &block->function->values[value];
    if (state->visit == block->index + 1 && state->in_graph != NO_CLASS && !named->names[block_class_of(block, value)])
        named->names[block_class_of(block, value)] = name;
}

named_classes name_block_classes(const listing *source, const block_selection *block, const char *const *input_names) {
    const egraph *classes = graph_egraph(block->graph);
    named_classes named = {block->mem, block->graph, classes,
                           ARENA_ARRAY(block->mem, const char *, egraph_id_limit(classes))};
    const lowering *lower = block->function->lower;
    for (ir_value old = 0; old < lower->in->nodes.count; old++) {
        if (!input_names[old])
            continue;
        const ir_node *node = &lower->out->nodes.items[lower->lowered[old]];
        name_class(block, &named, lower->lowered[old], input_names[old]);
        for (uint32_t side = 0; node->op == IR_EITHER && side < node->arity; side++)
            name_class(block, &named, node->args[side], input_names[old]);
    }
    vec_each (value, &block->imported) {
        const ir_node *node = &lower->out->nodes.items[*value];
        if (node->op == IR_SYMBOL || node->op == IR_SLOT)
            name_class(block, &named, *value, described_name(source, lower->out, node));
    }
    return named;
}

static const char *constant_text(arena *mem, const value_info *info) {
    enum { LARGEST_DECIMAL = 1 << 20 };
    int128 number =
        ir_bits(info->type) < 8 ? (int128)info->constant : ir_sign_extend(info->constant, ir_bits(info->type));
    if (ir_is_int(info->type) && number >= -LARGEST_DECIMAL && number <= LARGEST_DECIMAL)
        return arena_printf(mem, "%d", (int)number);
    uint64_t high = (uint64_t)(info->constant >> 64);
    return high ? arena_printf(mem, "0x%" PRIx64 "%016" PRIx64, high, (uint64_t)info->constant)
                : arena_printf(mem, "0x%" PRIx64, (uint64_t)info->constant);
}

const char *class_name(const named_classes *named, eclass value) {
    value = egraph_find(named->classes, value);
    const value_info *info = graph_info(named->graph, value);
    if (info->is_constant)
        return constant_text(named->mem, info);
    if (info->type == IR_STATE)
        return "memory";
    return named->names[value] ? named->names[value] : arena_printf(named->mem, "t%u", value);
}

uint32_t shown_operands(ir_op op, uint32_t arity) {
    return op == IR_LOAD || op == IR_STORE || op == IR_SYMBOL || op == IR_SLOT ? arity - 1 : arity;
}

const char *node_text(const named_classes *named, enode_id node) {
    const enode *key = egraph_node(named->classes, node);
    text out = {.mem = named->mem};
    text_printf(&out, "(%s", graph_rules(named->graph)->operators.items[key->op].info.name);
    for (uint32_t index = 0; index < shown_operands(key->op, key->arity); index++)
        text_printf(&out, " %s", class_name(named, key->args[index]));
    text_putc(&out, ')');
    return text_string(&out);
}

static bool has_operands(const egraph *classes, const enode *key, const term *pattern, const rule_binding *bindings,
                         bool swapped) {
    for (uint32_t index = 0; index < key->arity; index++) {
        eclass bound = bindings[pattern->args[swapped && index < 2 ? 1 - index : index]->variable].value;
        if (bound == NO_CLASS || egraph_find(classes, bound) != egraph_find(classes, key->args[index]))
            return false;
    }
    return true;
}

enode_id matched_node(const egraph *classes, const term *pattern, const rule_binding *bindings) {
    eclass value = bindings[pattern->variable].value;
    enode_id found = ENODE_NONE;
    if (value == NO_CLASS)
        return found;
    for (enode_id id = egraph_first_node(classes, value); id != ENODE_NONE; id = egraph_next_node(classes, id)) {
        const enode *key = egraph_node(classes, id);
        if (id < found && key->op == pattern->op && key->arity == pattern->arity &&
            (has_operands(classes, key, pattern, bindings, false) ||
             (key->commutes && has_operands(classes, key, pattern, bindings, true))))
            found = id;
    }
    return found;
}

json_t *rule_reference(const rule *entry) {
    return json_pack("{s:o, s:o, s:i}", "name", json_any_string(entry->name), "file",
                     json_any_string(entry->where.file), "line", (int)entry->where.line);
}
