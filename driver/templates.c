#include "driver/templates.h"

#include "select/hooks.h"
#include "targets/tools.h"
#include "llvm/opcodes.h"

static bool has_tiles(const rule_set *rules, uint32_t first) {
    for (uint32_t index = first; index < rules->rules.count; index++)
        if (rules->rules.items[index]->kind == RULE_INST || rules->rules.items[index]->kind == RULE_OPERAND)
            return true;
    return false;
}

bool check_templates(const rule_set *rules, uint32_t first, const target *chosen, diag *error) {
    if (!has_tiles(rules, first))
        return true;
    arena *mem = arena_new();
    uint16_t from_llc = rule_set_feature(rules, "from-llc");
    template_target known = {llvm_describe_target(mem, chosen->name, tools_of(chosen)->triple),
                             .own_class = chosen->hooks->own_class,
                             .never_selected = from_llc == RULE_NONE ? 0 : (feature_set)1 << from_llc};
    for (uint32_t index = 0; index < rules->printers.count; index++) {
        const template_printer *found = printer_named(chosen->hooks->printers, rules->printers.items[index]);
        known.printers[index] = found ? &found->signature : NULL;
    }
    bool is_right = known.machine ? templates_fit(rules, first, &known, error)
                                  : diag_fail(error, "this LLVM was built without %s", chosen->name);
    arena_free(mem);
    return is_right;
}
