#include "driver/targets.h"

#include "targets/aarch64/aarch64.h"
#include "targets/amdgpu/amdgpu.h"
#include "targets/arm/arm.h"

const target *const all_targets[] = {
    &aarch64_target,
    &arm_target,
    &amdgpu_target,
    NULL,
};

const target *target_find(const char *name, diag *error) {
    for (const target *const *each = all_targets; *each; each++)
        if (!strcmp((*each)->name, name) || (*each)->has_triple(name))
            return *each;
    diag_fail(error, "unsupported target '%s'; eqsel selects for", name);
    for (const target *const *each = all_targets; *each; each++)
        diag_fail(error, "%s%s %s", error->message, each == all_targets ? "" : ",", (*each)->name);
    return NULL;
}
