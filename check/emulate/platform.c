#include "check/emulate/platform.h"

const platform *platform_of(const target *chosen) {
    static const platform platforms[] = {
        {"aarch64", "aarch64-linux-gnu", "generic", "", "qemu-aarch64"},
        {"arm", "armv7a-linux-gnueabihf", "generic", "+neon", "qemu-arm"},
        {"amdgpu", "amdgcn-amd-amdhsa", "gfx900", "", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(platforms); i++)
        if (!strcmp(platforms[i].name, chosen->name))
            return &platforms[i];
    return NULL;
}
