/* Shared libraries that few runs need, loaded on first use so that the others do not pay for them. */
#pragma once
#include "support/diag.h"

#include <stddef.h>

/* For a list of functions written as `#define LIST(X) X(first) X(second)`: `struct { LIST(LIBRARY_FIELD) }` is a table
 * of them with their declared types, and `LIST(LIBRARY_NAME)` gives their names. */
#define LIBRARY_FIELD(function) __typeof__(function) *(function);
#define LIBRARY_NAME(function) #function,

/* Fills the table. `names` ends with NULL. The library stays loaded, so later calls are quick. */
bool library_load(const char *soname, const char *const *names, void *table, diag *error);
