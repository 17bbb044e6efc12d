#include "check/emulate/emulator.h"

const emulator *emulator_of(const target *chosen) {
    static const emulator emulators[] = {
        {"aarch64", "aarch64-linux-gnu", "generic", "", "qemu-aarch64"},
        {"arm", "armv7a-linux-gnueabihf", "generic", "+neon", "qemu-arm"},
        {"amdgpu", "amdgcn-amd-amdhsa", "gfx900", "", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(emulators); i++)
        if (!strcmp(emulators[i].name, chosen->name))
            return &emulators[i];
    return NULL;
}
