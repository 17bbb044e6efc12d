#include "extract/serialize.h"

#include "support/json.h"

#include <math.h>

#define MOST_COST 1e100

typedef struct {
    arena *mem;
    const char *path;
    const text *contents;
    json_t *nodes;
    json_t *class_numbers; /* by name */
    named_graph *result;
    diag *error;
} reader;

/* Jansson keeps no positions, so look for the key in the text. */
static source_position position_of_key(const reader *self, const char *key) {
    const char *start = text_string(self->contents);
    const char *quoted = arena_printf(self->mem, "\"%s\"", key);
    for (const char *found = start; (found = strstr(found, quoted)); found++) {
        const char *after = found + strlen(quoted);
        if (after[strspn(after, " \t\r\n")] != ':')
            continue;
        uint32_t line = 1;
        for (const char *next = start; next < found; next++)
            line += *next == '\n';
        return (source_position){self->path, line, 0};
    }
    return (source_position){.file = self->path};
}

#define FAIL_AT_KEY(self, key, ...) diag_fail_at((self)->error, position_of_key(self, key), __VA_ARGS__)

static const char *class_name_of(const json_t *node) {
    return json_string_value(json_object_get(node, "eclass"));
}

static uint32_t find_class(const reader *self, const char *name) {
    const json_t *number = json_object_get(self->class_numbers, name);
    return number ? (uint32_t)json_integer_value(number) : EXTRACT_NONE;
}

static bool number_classes(reader *self) {
    const char *id;
    json_t *node;
    json_object_foreach (self->nodes, id, node) {
        const char *name = class_name_of(node);
        if (!name)
            return FAIL_AT_KEY(self, id, "node '%s' needs an \"eclass\" that is a string", id);
        if (find_class(self, name) != EXTRACT_NONE)
            continue;
        json_object_set_new(self->class_numbers, name, json_integer(self->result->graph.class_count++));
        vec_push(self->mem, &self->result->class_names, arena_strdup(self->mem, name));
    }
    return true;
}

static bool read_children(reader *self, const char *id, const json_t *children) {
    if (children && !json_is_array(children))
        return FAIL_AT_KEY(self, id, "the \"children\" of node '%s' must be a list of node names", id);
    for (size_t i = 0; i < json_array_size(children); i++) {
        const char *name = json_string_value(json_array_get(children, i));
        if (!name)
            return FAIL_AT_KEY(self, id, "child %zu of node '%s' must be a node's name, as a string", i + 1, id);
        const json_t *child = json_object_get(self->nodes, name);
        if (!child)
            return FAIL_AT_KEY(self, id, "node '%s' has the child '%s', but no node has that name%s", id, name,
                               find_class(self, name) == EXTRACT_NONE ? ""
                                                                      : "\nnote: children name nodes, not classes");
        vec_push(self->mem, &self->result->graph.children, find_class(self, class_name_of(child)));
    }
    return true;
}

static bool read_node(reader *self, const char *id, const json_t *node) {
    extract_graph *graph = &self->result->graph;
    const json_t *given = json_object_get(node, "cost");
    /* JSON has no infinity, so egglog writes null. */
    bool forbidden = json_is_null(given) || json_is_true(json_object_get(node, "subsumed"));
    if (given && !json_is_number(given) && !json_is_null(given))
        return FAIL_AT_KEY(self, id, "the cost of node '%s' is not a number", id);
    double cost = given ? json_number_value(given) : 1;
    if (cost < 0)
        return FAIL_AT_KEY(self, id, "node '%s' has the negative cost %g", id, cost);
    if (cost > MOST_COST)
        return FAIL_AT_KEY(self, id, "node '%s' costs %g, and the limit is %g", id, cost, MOST_COST);
    uint32_t first = graph->children.count;
    if (!read_children(self, id, json_object_get(node, "children")))
        return false;
    vec_push(self->mem, &graph->nodes,
             (extract_node){find_class(self, class_name_of(node)), first, graph->children.count - first,
                            forbidden ? INFINITY : cost});
    vec_push(self->mem, &self->result->node_names, arena_strdup(self->mem, id));
    return true;
}

static bool list_roots(reader *self, const json_t *listed, string_vec *roots) {
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const char *name = json_string_value(json_array_get(listed, i));
        if (!name)
            return FAIL_AT_KEY(self, "root_eclasses", "root %zu must be a class's name, as a string", i + 1);
        vec_push(self->mem, roots, name);
    }
    return roots->count || FAIL_AT_KEY(self, "root_eclasses", "no roots: \"root_eclasses\" must list a class or more");
}

static bool add_roots(reader *self, string_vec roots, source_position where) {
    const bool *feasible = extract_feasible(self->mem, &self->result->graph);
    vec_each (name, &roots) {
        uint32_t root = find_class(self, *name);
        if (root == EXTRACT_NONE)
            return diag_fail_at(self->error, where, "the root '%s' is not the class of any node", *name);
        if (!feasible[root])
            return diag_fail_at(self->error, where,
                                "the root '%s' has no acyclic term: every choice leads to a cycle or a subsumed node, "
                                "or to one whose cost is null",
                                *name);
        vec_push(self->mem, &self->result->graph.roots, root);
    }
    return true;
}

static bool read_graph(reader *self, const json_t *document, string_vec roots) {
    self->nodes = json_object_get(document, "nodes");
    if (!json_is_object(self->nodes))
        return FAIL_AT_KEY(self, "nodes", "not an e-graph: expected an object with \"nodes\" by name");
    if (!number_classes(self))
        return false;
    const char *id;
    json_t *node;
    json_object_foreach (self->nodes, id, node)
        if (!read_node(self, id, node))
            return false;
    if (roots.count)
        return add_roots(self, roots, (source_position){.file = self->path});
    return list_roots(self, json_object_get(document, "root_eclasses"), &roots) &&
           add_roots(self, roots, position_of_key(self, "root_eclasses"));
}

bool egraph_json_read(arena *mem, const char *path, const text *contents, string_vec roots, named_graph *result,
                      diag *error) {
    json_t *document = json_parse(path, contents, error);
    if (!document)
        return false;
    *result = (named_graph){0};
    reader self = {mem, path, contents, NULL, json_object(), result, error};
    bool read = read_graph(&self, document, roots);
    json_decref(self.class_numbers);
    json_decref(document);
    return read;
}

void extraction_write_json(text *out, const named_graph *source, const extraction *result) {
    json_t *choices = json_object();
    for (uint32_t i = 0; i < source->graph.class_count; i++)
        if (result->choices[i] != EXTRACT_NONE)
            json_object_set_new(choices, source->class_names.items[i],
                                json_string(source->node_names.items[result->choices[i]]));
    json_append(out,
                json_pack("{s:f, s:f, s:b, s:o}", "cost", result->cost, "lower_bound", result->lower_bound, "optimal",
                          result->optimal, "choices", choices),
                JSON_INDENT(2));
}

static bool has_term(const extract_graph *graph, const extract_node *node, const bool *feasible) {
    for (uint32_t i = 0; i < node->child_count; i++)
        if (!feasible[graph->children.items[node->first_child + i]])
            return false;
    return node->cost < INFINITY;
}

static void add_graph(arena *mem, json_t *document, const labelled_graph *source, size_t number) {
    const extract_graph *graph = source->graph;
    const bool *feasible = extract_feasible(mem, graph);
    const char **class_names = ARENA_ARRAY(mem, const char *, graph->class_count);
    uint32_t *sizes = ARENA_ARRAY(mem, uint32_t, graph->class_count);
    for (uint32_t i = 0; i < graph->class_count; i++) {
        class_names[i] = arena_printf(mem, "%zu.%u", number, i);
        if (feasible[i] && source->class_types && source->class_types[i])
            json_object_set_new(json_object_get(document, "class_data"), class_names[i],
                                json_pack("{s:o}", "type", json_any_string(source->class_types[i])));
    }
    vec_each (node, &graph->nodes) {
        if (!has_term(graph, node, feasible))
            continue;
        json_t *children = json_array();
        for (uint32_t i = 0; i < node->child_count; i++)
            json_array_append_new(children,
                                  json_sprintf("%s.0", class_names[graph->children.items[node->first_child + i]]));
        const char *eclass = class_names[node->eclass];
        json_object_set_new(
            json_object_get(document, "nodes"), arena_printf(mem, "%s.%u", eclass, sizes[node->eclass]++),
            json_pack("{s:o, s:o, s:s, s:f}", "op", json_any_string(source->operators[node - graph->nodes.items]),
                      "children", children, "eclass", eclass, "cost", node->cost));
    }
    vec_each (root, &graph->roots)
        json_array_append_new(json_object_get(document, "root_eclasses"), json_string(class_names[*root]));
}

void egraph_json_write(text *out, const labelled_graph *graphs, size_t count) {
    json_t *document = json_pack("{s:{}, s:[], s:{}}", "nodes", "root_eclasses", "class_data");
    arena *mem = arena_new();
    for (size_t i = 0; i < count; i++) {
        add_graph(mem, document, &graphs[i], i);
        arena_reset(mem);
    }
    arena_free(mem);
    json_append(out, document, JSON_INDENT(1));
}
