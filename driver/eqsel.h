/* libeqsel: compiles LLVM IR, with instructions selected by equality saturation.
 *
 * Nothing here prints or exits, though running out of memory aborts. Threads may compile at once. LLVM's code
 * generator runs in the calling process. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { EQSEL_O2, EQSEL_O1, EQSEL_O3, EQSEL_OS } eqsel_level;
typedef enum { EQSEL_ASSEMBLY, EQSEL_OBJECT, EQSEL_MACHINE_IR } eqsel_output_kind;

/* Zero is every field's default. */
typedef struct {
    const char *triple, *cpu, *features; /* as llc's -mtriple, -mcpu and -mattr */
    eqsel_level level;
    eqsel_output_kind output;
    bool position_independent;
    bool forbid_fallback;          /* fail, instead of leaving a function to LLVM */
    const char *const *rule_files; /* paths of more rules, ending with NULL */
    const char *cost_file;         /* the path of a cost model for every function */
    unsigned threads;              /* the most that it may use; it uses one */
} eqsel_options;

/* Owns every string that is read from it. */
typedef struct eqsel_result eqsel_result;

/* `ir` is text or bitcode, and `name` stands for it in messages. `options` may be NULL. Never gives NULL. */
eqsel_result *eqsel_compile(const char *name, const void *ir, size_t size, const eqsel_options *options);
void eqsel_free(eqsel_result *result);

/* NULL on success; else "FILE:LINE:COLUMN: cause", without the parts of the place that are unknown. */
const char *eqsel_error(const eqsel_result *result);
/* Followed by a zero, which `size` does not count. `size` may be NULL. Empty after a failure. */
const char *eqsel_output(const eqsel_result *result, size_t *size);
/* One for each reason why functions are left to LLVM, and LLVM's own. NULL past the last. */
const char *eqsel_warning(const eqsel_result *result, size_t index);
/* The JSON that `eqsel opt --stats` writes. Empty after a failure. */
const char *eqsel_stats(const eqsel_result *result);

const char *eqsel_version(void);

#ifdef __cplusplus
}
#endif
