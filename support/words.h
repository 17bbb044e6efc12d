/* Command lines as lists of words. */
#pragma once
#include "support/diag.h"
#include "support/vec.h"

/* Appends the strings, up to a NULL. */
void words_add(arena *mem, string_vec *words, ...) __attribute__((sentinel));

/* Splits at white space, as LLVM's tools split a response file: either kind of quotes groups, a backslash escapes the
 * next character even inside them, and an empty word is dropped. `line` may be NULL. */
string_vec words_split(arena *mem, const char *line);

/* Replaces each word @FILE with the words of that file, which may name more files. As in llc and clang, paths start at
 * the working folder, and the word stays if no such file exists. */
bool words_expand_response_files(arena *mem, string_vec *words, diag *error);
