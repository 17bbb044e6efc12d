/* Explaining one function of a file. */
#pragma once
#include "driver/compile.h"
#include "explain/explain.h"

/* `name` may be NULL if there is only one function. The caller releases the document. */
json_t *explain_input(const ir_input *input, const compile_options *options, const char *name,
                      const explain_request *request, diag *error);
