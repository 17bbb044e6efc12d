/* Reads any bytes as a rule file, and checks the guards of whatever rules they give. */
#include "rules/expr.h"

#include <stdlib.h>

static void check_guards(const rule *entry, ir_type type, int128 number) {
    rule_binding bindings[RULE_MAX_VARIABLES];
    for (uint32_t i = 0; i < entry->variables.count; i++)
        bindings[i] = (rule_binding){.number = number, .type = type};
    rule_check_guards(entry, &(rule_env){.bindings = bindings});
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const embedded_file files[] = {
        {"rules/prelude.rules", "version 1\nterm (not x) (xor x -1)\nfunction (wide T) (with-bits T (* 2 (bits T)))\n"
                                "bank gpr\nbank flags\n physical\ntiming alu\n"},
        {0},
    };
    arena *mem = arena_new();
    rule_set *set = rule_set_new(mem, files, NULL);
    diag error = {0};
    if (rule_set_read(set, "fuzz.rules", (const char *)bytes, size, &error)) {
        vec_each (entry, &set->rules) {
            check_guards(*entry, IR_I32, 1);
            check_guards(*entry, ir_int(256), -1);
        }
    } else if (!error.line || !error.message[0]) {
        abort();
    }
    arena_free(mem);
    return 0;
}
