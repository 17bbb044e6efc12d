/* Reading rules from a string, after the prelude and a few declarations. */
#pragma once
#include "rules/expr.h"
#include "support/file.h"
#include "tests/unit/test.h"

static const char declarations[] = "version 1\n"
                                   "bank gpr\n  class gpr32 32\n  class gpr64 64 (has? pic)\n"
                                   "bank flags\n  physical\n"
                                   "feature lse\n  cpus big\n"
                                   "timing alu\n"
                                   "timing shifted\n  over alu\n"
                                   "timing long-call\n  bytes 8\n"
                                   "operand imm\n  means #c\n  when (<= 0 c 4095)\n  field text \"{c}\"\n";

static inline rule_set *declared_set(arena *mem) {
    diag error;
    text prelude = {.mem = mem};
    assert_true(file_read("rules/prelude.rules", RULE_MAX_FILE_BYTES, &prelude, &error));
    embedded_file *files = ARENA_ARRAY(mem, embedded_file, 3);
    files[0] = (embedded_file){"rules/prelude.rules", text_string(&prelude)};
    files[1] = (embedded_file){"declarations.rules", declarations};
    rule_set *set = rule_set_new(mem, files, NULL);
    if (!rule_set_include(set, "declarations.rules", &error))
        fail_msg("%s:%u: %s", error.file, error.line, error.message);
    return set;
}

static inline void assert_fault(const diag *error, uint32_t line, uint32_t column, const char *cause) {
    if (error->line != line || error->column != column || !strstr(error->message, cause))
        fail_msg("expected %u:%u: %s, but got %u:%u: %s", line, column, cause, error->line, error->column,
                 error->message);
}
