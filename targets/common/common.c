#include "targets/common/common.h"

/* An attribute is refused if it starts with one of these, unless its value turns it off. */
static const char *const unsupported_attributes[] = {
    "aarch64_",
    "branch-protection-",
    "branch-target-enforcement",
    "cmse_",
    "function-instrument",
    "guarded-control-stack",
    "interrupt",
    "naked",
    "probe-stack",
    "ptrauth-",
    "safestack",
    "sanitize_hwaddress",
    "sanitize_memtag",
    "shadowcallstack",
    "sign-return-address",
    "speculative_load_hardening",
    "split-stack",
    "strictfp",
    "trap-func-name",
    "use-soft-float",
    "xray-",
    "zero-call-used-regs",
};

static bool is_off(const char *value) {
    return !strcmp(value, "false") || !strcmp(value, "none") || !strcmp(value, "skip");
}

bool accepts_attributes(const ir_function *function, diag *why_not) {
    vec_each (attribute, &function->attributes) {
        for (size_t i = 0; i < COUNT_OF(unsupported_attributes); i++) {
            const char *prefix = unsupported_attributes[i];
            if (prefix[0] == attribute->key[0] && !strncmp(attribute->key, prefix, strlen(prefix)) &&
                !is_off(attribute->value))
                return diag_fail(why_not, "the attribute %s", attribute->key);
        }
    }
    return true;
}

uint32_t end_of_argument(const ir_arguments *parts, uint32_t first) {
    uint32_t end = first + 1;
    while (end < parts->count && parts->items[end].position == parts->items[first].position)
        end++;
    return end;
}

ir_value copy_words(lowering *lower, ir_value state, ir_value to, ir_value from, uint32_t size) {
    uint32_t word = lower->out->pointer_bits / 8;
    ir_value before = state;
    for (uint32_t at = 0; at < size; at += word) {
        ir_value read = lower_load(lower, before, lower_offset(lower, from, at), ir_int(8 * word), word);
        state = lower_store(lower, state, lower_offset(lower, to, at), read, word);
    }
    return state;
}
