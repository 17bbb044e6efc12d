#include "targets/tools.h"

const target_tools *const all_tools[] = {
#define TARGET(name, backend) &name##_tools,
#include "targets/targets.def"
    NULL,
};

const target_tools *tools_of(const target *chosen) {
    const target_tools *const *each = all_tools;
    while (*each && (*each)->target != chosen)
        each++;
    return *each;
}

const target_tools *tools_for_triple(const char *triple) {
    const target_tools *const *each = all_tools;
    while (*each && !(*each)->target->has_triple(triple))
        each++;
    return *each;
}
