/* Why a function got its instructions. docs/explain.md describes the document that every format is made from. */
#pragma once
#include "select/select.h"
#include "support/json.h"
#include "llvm/host.h"

typedef struct {
    const char *block;   /* an IR label or "bb.N"; NULL for all */
    const char *why_not; /* the name of a rule, an instruction or an operand; or NULL */
} explain_request;

typedef struct {
    const char *file;
    host_function *host;
    const select_job *job; /* needs no `log` and no `stats` */
    string_vec disabled_rules;
} explain_subject;

/* The caller releases the document. */
json_t *explain(arena *mem, const explain_subject *subject, const explain_request *request, diag *error);

void explanation_print_text(const json_t *document, text *out);
/* The e-graphs of all its blocks. */
void explanation_print_dot(const json_t *document, text *out);
/* These two run Graphviz's `dot`. */
bool explanation_print_svg(const json_t *document, text *out, diag *error);
bool explanation_print_html(const json_t *document, text *out, diag *error);
