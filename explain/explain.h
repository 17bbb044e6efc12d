/* Why a function got its instructions. docs/explain.md describes the document that every format is made from. */
#pragma once
#include "driver/compile.h"
#include "support/json.h"

typedef struct {
    const char *function;
    const char *block;   /* an IR label or "bb.N"; NULL for all */
    const char *why_not; /* the name of a rule, an instruction or an operand; or NULL */
} explain_request;

/* The caller releases the document. */
json_t *explain(const ir_input *input, const compile_options *options, const explain_request *request, diag *error);

void explanation_print_text(const json_t *document, text *out);
/* The e-graphs of all its blocks. */
void explanation_print_dot(const json_t *document, text *out);
/* These two run Graphviz's `dot`. */
bool explanation_print_svg(const json_t *document, text *out, diag *error);
bool explanation_print_html(const json_t *document, text *out, diag *error);
