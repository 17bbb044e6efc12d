/* E-graphs for Graphviz. A class is a table with a row for each node; constants are written where they are used. */
#include "explain/formats.h"
#include "support/process.h"

/* Graphviz takes minutes over more, and nobody could read the result. */
enum { MOST_DRAWN_NODES = 600 };
#define CHOSEN_FILL "#b7e4c7"
#define CHOSEN_LINE "#1b7a43"

void print_escaped(text *out, const char *string) {
    for (; *string; string++) {
        if (strchr("<>&\"'[]", *string))
            text_printf(out, "&#%d;", *string);
        else
            text_putc(out, *string);
    }
}

/* Graphviz gives a backslash a meaning of its own, as in \N. */
static void print_label(text *out, const char *string) {
    for (; *string; string++)
        print_escaped(out, *string == '\\' ? "\\\\" : (char[]){*string, '\0'});
}

typedef struct {
    text *out;
    int block;
    const json_t **classes; /* by id */
} drawing;

static bool is_inlined(const json_t *value) {
    return json_is_true(json_object_get(value, "constant")) && json_array_size(json_object_get(value, "nodes")) == 1;
}

static bool is_chosen(const json_t *node) {
    return json_is_true(json_object_get(node, "chosen"));
}

static void draw_node(const drawing *self, const json_t *node) {
    text *out = self->out;
    text_printf(out, "<tr><td port=\"n%.0f\" align=\"left\" bgcolor=\"%s\">%s", number_at(node, "id"),
                is_chosen(node) ? CHOSEN_FILL : "white", is_chosen(node) ? "<b>" : "");
    print_label(out, string_at(out->mem, node, "op"));
    each_member (operand, node, "operands") {
        text_putc(out, ' ');
        print_label(out, string_at(out->mem, self->classes[json_integer_value(operand)], "name"));
    }
    text_puts(out, is_chosen(node) ? "</b>" : "");
    if (json_object_get(node, "rule")) {
        text_puts(out, "<br align=\"left\"/><font point-size=\"8\" color=\"#555555\">");
        print_label(out, string_at(out->mem, node, "rule"));
        text_puts(out, "</font><br align=\"left\"/>");
    }
    text_puts(out, "</td></tr>");
}

static void draw_class(const drawing *self, const json_t *value) {
    text *out = self->out;
    int id = (int)number_at(value, "id");
    text_printf(out,
                "    b%dc%d [label=<<table border=\"0\" cellborder=\"1\" cellspacing=\"0\" cellpadding=\"4\" "
                "color=\"#888888\"><tr><td bgcolor=\"#eeeeee\">",
                self->block, id);
    print_label(out, string_at(out->mem, value, "name"));
    text_printf(out, " : %s</td></tr>", string_at(out->mem, value, "type"));
    each_member (node, value, "nodes")
        draw_node(self, node);
    text_puts(out, "</table>>]\n");
    each_member (node, value, "nodes")
        each_member (operand, node, "operands")
            if (!is_inlined(self->classes[json_integer_value(operand)]))
                text_printf(out, "    b%dc%d:n%.0f -> b%dc%d%s\n", self->block, id, number_at(node, "id"), self->block,
                            (int)json_integer_value(operand),
                            is_chosen(node) ? " [color=\"" CHOSEN_LINE "\" penwidth=2 weight=4]" : "");
}

static void draw_classes(const json_t *block, text *out) {
    const json_t *classes = json_object_get(block, "classes");
    size_t ids = 1 + (size_t)number_at(json_array_get(classes, json_array_size(classes) - 1), "id");
    drawing self = {out, (int)number_at(block, "index"), ARENA_ARRAY(out->mem, const json_t *, ids)};
    each_member (value, block, "classes")
        self.classes[(size_t)number_at(value, "id")] = value;
    each_member (value, block, "classes")
        if (!is_inlined(value))
            draw_class(&self, value);
}

static void start_graph(text *out) {
    text_puts(out, "digraph egraph {\n"
                   "  graph [rankdir=RL nodesep=0.2 ranksep=0.45 fontname=\"Helvetica\" labelloc=t]\n"
                   "  node [shape=plain fontname=\"Helvetica\" fontsize=11]\n"
                   "  edge [color=\"#aaaaaa\" arrowsize=0.6]\n");
}

void explanation_print_dot(const json_t *document, text *out) {
    start_graph(out);
    text_puts(out, "  label=<function ");
    print_label(out, string_at(out->mem, document, "function"));
    text_puts(out, ">\n");
    each_member (block, document, "blocks") {
        text_printf(out, "  subgraph cluster_%zu {\n    color=\"#cccccc\"\n    label=<", block_index);
        print_label(out, block_title(out->mem, block));
        text_puts(out, ">\n");
        draw_classes(block, out);
        text_puts(out, "  }\n");
    }
    text_puts(out, "}\n");
}

static bool run_dot(const text *source, text *out, diag *error) {
    text errors = {.mem = out->mem};
    process dot = {.input = text_string(source), .input_size = source->length, .output = out, .errors = &errors};
    words_add(out->mem, &dot.words, "dot", "-Tsvg", NULL);
    int status = 0;
    return process_run(&dot, &status, error) && (!status || diag_fail(error, "dot failed: %s", text_string(&errors)));
}

bool explanation_print_svg(const json_t *document, text *out, diag *error) {
    double nodes = 0;
    each_member (block, document, "blocks")
        nodes += number_at(block, "nodes");
    if (nodes > (double)MOST_DRAWN_NODES)
        return diag_fail(error, "%.0f nodes are too many to draw (at most %d): choose a block, or write DOT", nodes,
                         MOST_DRAWN_NODES);
    text source = {.mem = out->mem};
    explanation_print_dot(document, &source);
    return run_dot(&source, out, error);
}

bool draw_block(const json_t *block, text *out, diag *error) {
    if (number_at(block, "nodes") > (double)MOST_DRAWN_NODES) {
        text_printf(out, "<p>A graph of more than %d nodes is not drawn.</p>\n", MOST_DRAWN_NODES);
        return true;
    }
    text source = {.mem = out->mem};
    text picture = {.mem = out->mem};
    start_graph(&source);
    draw_classes(block, &source);
    text_puts(&source, "}\n");
    if (!run_dot(&source, &picture, error))
        return false;
    const char *element = strstr(text_string(&picture), "<svg");
    if (element)
        text_puts(out, element);
    return element || diag_fail(error, "dot gave no picture");
}
