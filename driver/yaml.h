/* The little YAML that frames a Machine IR file: a document of LLVM IR, then one for each function. */
#pragma once
#include "support/text.h"
#include "support/vec.h"

/* Moves the IR to the start of `file` and terminates it. Gives the later documents, or NULL if this is no such file. */
const char *yaml_unindent_ir(char *file, size_t *ir_size);
void yaml_print_ir(text *out, const char *ir);
void yaml_print_string(text *out, const char *string);

typedef struct {
    const char *name;
    uint32_t bytes;
} yaml_function_alignment;
typedef VEC(yaml_function_alignment) yaml_alignments;

yaml_alignments yaml_read_alignments(arena *mem, const char *documents);
/* A function whose name llc does not print exactly gets the alignment of another. */
uint32_t yaml_alignment(const yaml_alignments *alignments, const char *name);
