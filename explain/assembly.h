/* A function's final assembly, with the source lines that it came from. */
#pragma once
#include "support/json.h"

/* Adds to the document's `assembly`, under the selector's name, the labels and instructions of its function, taken from
 * the assembly of the whole module. Adds the source lines that they name to its `source`. */
void explanation_add_assembly(arena *mem, json_t *document, const char *selector, const char *assembly,
                              const char *comment_start);
