/* Reads any bytes as a cost file. What is accepted must read back the same once it is written. */
#include "rules/cost_file.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    rule_timing classes[] = {{"alu", .bytes = 4, .over = RULE_NONE}, {"shifted", .over = 0}};
    timing_figures figures[COUNT_OF(classes)] = {0};
    const rule_set set = {.timings = {classes, COUNT_OF(classes), COUNT_OF(classes)}};
    const cost_model base = {.name = "base", .timings = figures};
    arena *mem = arena_new();
    diag error;
    const cost_model *model = cost_model_read(mem, &set, &base, "fuzz.costs", (const char *)bytes, size, &error);
    if (model) {
        text file = {.mem = mem};
        cost_model_write(model, &set, "", &file);
        const cost_model *again = cost_model_read(mem, &set, NULL, "written.costs", file.chars, file.length, &error);
        if (!again || again->sections.count != model->sections.count ||
            cost_model_price(again, &set, 0, false) != cost_model_price(model, &set, 0, false))
            abort();
    }
    arena_free(mem);
    return 0;
}
