#include "ir/passes/passes.h"

#include "ir/verify.h"

typedef enum { REQUIRED, OPTIONAL } pass_need;

static const struct {
    const char *name;
    pass_need need;
    ir_pass whole;
    void (*run)(ir_function *function, const ir_pass_options *options);
} passes[PASS_COUNT] = {
#define PASS(enumerator, name, need, function) {name, need, PASS_##enumerator, function},
#define PART(enumerator, name, need, whole) {name, need, PASS_##whole, NULL},
#define MAKE(enumerator, name) {name, REQUIRED, PASS_##enumerator, NULL},
#include "ir/passes/passes.def"
};

const char *ir_pass_name(ir_pass pass) {
    return passes[pass].name;
}

ir_pass ir_pass_named(const char *name) {
    ir_pass pass = 0;
    while (pass < PASS_COUNT && strcmp(passes[pass].name, name) != 0)
        pass++;
    return pass;
}

ir_pass_set ir_optional_passes(void) {
    ir_pass_set optional = 0;
    for (ir_pass pass = 0; pass < PASS_COUNT; pass++)
        optional |= passes[pass].need == OPTIONAL ? PASS_BIT(pass) : 0;
    return optional;
}

bool ir_pass_runs(const ir_pipeline *pipeline, ir_pass pass) {
    ir_pass_set disabled = pipeline->monitor ? pipeline->monitor->requests.disabled : 0;
    return !((pipeline->options.skipped | disabled) & PASS_BIT(pass));
}

static void print_after(ir_pass_monitor *monitor, ir_pass pass, const ir_function *function) {
    for (ir_pass part = 0; part < PASS_COUNT; part++) {
        if (passes[part].whole != pass || !(monitor->requests.printed & PASS_BIT(part)))
            continue;
        text_printf(&monitor->printout, "; after %s\n", passes[part].name);
        ir_function_print(function, monitor->defined_names, &monitor->printout);
    }
}

bool ir_pass_finish(const ir_pipeline *pipeline, ir_pass pass, const ir_function *function, diag *error) {
    ir_pass_monitor *monitor = pipeline->monitor;
    if (!monitor)
        return true;
    print_after(monitor, pass, function);
    diag fault;
    if (!monitor->requests.verify || ir_verify(function, &fault))
        return true;
    monitor->broken = true;
    return diag_fail(error, "broken IR after the pass %s: %s", passes[pass].name, fault.message);
}

bool ir_run_passes(const ir_pipeline *pipeline, ir_function *function, diag *error) {
    if (!ir_pass_finish(pipeline, PASS_IMPORT, function, error))
        return false;
    for (ir_pass pass = 0; pass < PASS_COUNT; pass++) {
        if (!passes[pass].run)
            continue;
        if (ir_pass_runs(pipeline, pass))
            passes[pass].run(function, &pipeline->options);
        if (!ir_pass_finish(pipeline, pass, function, error))
            return false;
    }
    return true;
}
