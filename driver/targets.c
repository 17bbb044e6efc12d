#include "driver/targets.h"

#define TARGET(name, backend) extern const target name##_target;
#include "targets/targets.def"
#undef TARGET

const target *const all_targets[] = {
#define TARGET(name, backend) &name##_target,
#include "targets/targets.def"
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
