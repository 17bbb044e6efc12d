/* Prints each instruction of a module whose value the AMDGPU target takes to be divergent, for test_amdgpu.py. */
#include "driver/input.h"
#include "driver/session.h"
#include "targets/amdgpu/amdgpu.h"
#include "targets/amdgpu/internal.h"

#include <stdio.h>

static bool print_function(arena *mem, const rule_set *rules, const ir_module *module, uint32_t index, diag *error) {
    ir_import_options options = amdgpu_target.import_options(rules, 0);
    const ir_function *function = ir_import(mem, module, index, &options, error);
    if (!function)
        return false;
    const uint8_t *taints = amdgpu_divergence(mem, rules, function, amdgpu_find_parking(mem, function));
    for (ir_value value = 0; value < function->nodes.count; value++) {
        const ir_node *node = &function->nodes.items[value];
        if (node->type != IR_STATE && node->op != IR_PARAMETER && node->op != IR_CONST)
            printf("%s\t%d\t%s\n", function->name, taints[value] & TAINT_DIVERGENT,
                   ir_module_instruction_text(mem, module, index, node->source));
    }
    return true;
}

int main(int count, char **arguments) {
    arena *mem = arena_new();
    diag error = {0};
    ir_input input;
    const rule_set *rules = session_read_rules(mem, &amdgpu_target, (string_vec){0}, &error);
    ir_module *module = count == 2 && rules && input_read(mem, arguments[1], &input, &error)
                            ? ir_module_parse(input.name, input.bytes, input.size, &error)
                            : NULL;
    bool ok = module != NULL;
    for (uint32_t index = 0; ok && index < ir_module_function_count(module); index++)
        ok = print_function(mem, rules, module, index, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    if (module)
        ir_module_free(module);
    arena_free(mem);
    return !ok;
}
