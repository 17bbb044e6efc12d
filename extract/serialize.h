/* The egraph-serialize JSON format, which egg and egglog write. */
#pragma once
#include "extract/extract.h"
#include "support/diag.h"
#include "support/text.h"

typedef struct {
    extract_graph graph;
    string_vec class_names, node_names;
} named_graph;

/* `roots`, unless it is empty, replaces the file's. Succeeds only if every root has an acyclic term. */
bool egraph_json_read(arena *mem, const char *path, const text *contents, string_vec roots, named_graph *result,
                      diag *error);

/* Writes {"cost", "lower_bound", "optimal", "choices": {CLASS: NODE}}. */
void extraction_write_json(text *out, const named_graph *source, const extraction *result);

typedef struct {
    const extract_graph *graph;
    const char *const *operators;   /* a label for each node */
    const char *const *class_types; /* a label or NULL for each class; may itself be NULL */
} labelled_graph;

/* Writes the graphs as one, in which class C of graph G is named "G.C". The format has no forbidden nodes, so they are
 * left out, along with whatever has no term without them. */
void egraph_json_write(text *out, const labelled_graph *graphs, size_t count);
